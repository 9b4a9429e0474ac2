//! The key of the table of function words. The build script, which makes the table, has this file too.

/// FNV-1a. Letter case makes no difference in ASCII.
pub(super) fn key(word: &str) -> u64 {
    word.bytes().fold(0xcbf2_9ce4_8422_2325, |sum, byte| {
        (sum ^ u64::from(byte.to_ascii_lowercase())).wrapping_mul(0x0100_0000_01b3)
    })
}
