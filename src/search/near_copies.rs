//! Texts that are worded nearly alike, such as a daily check's. Distinct facts go before them.

use xxhash_rust::xxh3::xxh3_64;

use crate::text::words::{self, WordKind};

/// The share of the longer text's words that two texts must have in common to be alike.
const ALIKE: f32 = 0.7;
/// How many alike texts keep their score. Two may be an old value and its correction.
const SHOWN_AT_ONCE: usize = 2;
/// The share of its score that the next alike text keeps. Later ones keep less.
const KEPT_SHARE: f32 = 0.5;
/// The most distinct texts to compare with. Past that it is slow, and the answer is a listing.
const MOST_COMPARED: usize = 200;

#[derive(Default)]
pub(super) struct NearCopies {
    /// For each group of alike texts: the first text's sorted words, and how many texts it has.
    sorts: Vec<(Vec<u64>, usize)>,
}

impl NearCopies {
    /// Notes a text, and gives the share of its score that it keeps. A guess that was cut from an
    /// earlier text adds nothing to it.
    pub fn share(&mut self, text: &str, is_guess: bool) -> f32 {
        let words = vocabulary(text);
        if is_guess && self.sorts.iter().any(|(first, _)| shared(&words, first) == words.len()) {
            return KEPT_SHARE;
        }
        let Some((_, count)) = self.sorts.iter_mut().find(|(first, _)| is_alike(first, &words))
        else {
            if self.sorts.len() < MOST_COMPARED {
                self.sorts.push((words, 1));
            }
            return 1.0;
        };
        *count += 1;
        match count.saturating_sub(SHOWN_AT_ONCE) {
            0 => 1.0,
            further => KEPT_SHARE / (further as f32).sqrt(),
        }
    }
}

/// The sorted hashes of a text's words, without numbers, which differ from one check to the next.
fn vocabulary(text: &str) -> Vec<u64> {
    let mut hashes = Vec::new();
    words::for_each(text, |word| {
        let counts = matches!(word.kind, WordKind::Stem | WordKind::Character);
        if counts && !word.text.starts_with(|c: char| c.is_ascii_digit()) {
            hashes.push(xxh3_64(word.text.as_bytes()));
        }
    });
    hashes.sort_unstable();
    hashes.dedup();
    hashes
}

fn is_alike(a: &[u64], b: &[u64]) -> bool {
    let needed = ALIKE * a.len().max(b.len()) as f32;
    a.len().min(b.len()) as f32 >= needed.max(1.0) && shared(a, b) as f32 >= needed
}

fn shared(a: &[u64], b: &[u64]) -> usize {
    a.iter().filter(|word| b.binary_search(word).is_ok()).count()
}
