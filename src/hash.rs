//! A short name for a text, the same in every release.

use sha2::{Digest, Sha256};

/// Sixteen hex digits.
pub(crate) fn short_hash(text: &str) -> String {
    hex::encode(&Sha256::digest(text)[..8])
}
