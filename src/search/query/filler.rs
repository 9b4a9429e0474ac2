//! Words that frame a question or a request, and say nothing of its subject.

use std::ops::Range;

use crate::text::languages::lists;

/// The length in characters of the longest Chinese framing word.
const LONGEST_FRAME: usize = 4;

/// Where Chinese question words and particles stand.
pub(super) fn chinese_frames(text: &str) -> Vec<Range<usize>> {
    let mut frames = Vec::new();
    let mut next = 0;
    for (start, _) in text.match_indices(|c: char| !c.is_ascii()) {
        let rest = &text[start..];
        let words = rest.char_indices().map(|(at, c)| &rest[..at + c.len_utf8()]);
        let is_listed = |word: &&str| lists::FRAME.has(word) || lists::NO_FRAME.has(word);
        if start >= next
            && let Some(word) = words.take(LONGEST_FRAME).filter(is_listed).last()
        {
            next = start + word.len();
            frames.extend(lists::FRAME.has(word).then_some(start..next));
        }
    }
    frames
}

/// Whether a character or a pair has nothing but pronouns and particles, as 我 and 我能 have.
pub(super) fn is_bound(characters: &str) -> bool {
    characters.chars().all(|c| lists::BOUND.has_char(c))
}

/// The spans of Chinese small talk of several characters, sorted by their ends.
pub(super) fn chinese_small_words(text: &str) -> Vec<Range<usize>> {
    if text.is_ascii() {
        return Vec::new();
    }
    let mut spans = Vec::from_iter(lists::SMALL_PHRASE.places(text));
    spans.sort_by_key(|span| span.end);
    spans
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_particle_inside_a_word_is_no_frame() {
        let text = "这次的目的地是什么";
        let frames: Vec<_> =
            chinese_frames(text).into_iter().map(|span| (span.start, &text[span])).collect();
        assert_eq!(frames, [(6, "的"), (18, "是什么")]);
    }
}
