//! Short names for values.

use std::hash::{BuildHasher, DefaultHasher, Hash, Hasher, RandomState};

use sha2::{Digest, Sha256};

/// Sixteen hex digits, the same in every release.
pub(crate) fn short_hash(text: &str) -> String {
    hex::encode(&Sha256::digest(text)[..8])
}

/// A hash that is the same from run to run, but not always from build to build: for caches only.
pub(crate) fn quick_hash(value: impl Hash) -> u64 {
    let mut hasher = DefaultHasher::new();
    value.hash(&mut hasher);
    hasher.finish()
}

/// A hash that is the same in every release.
pub(crate) fn stable_hash(text: &str) -> u64 {
    xxhash_rust::xxh3::xxh3_64(text.as_bytes())
}

/// A random number, for names that must not collide. Not fit for secrets.
pub(crate) fn random() -> u64 {
    RandomState::new().hash_one(())
}
