//! The exact words that the owner gave, recognised in another letter case, wrapped or escaped.

use std::ops::Range;

use crate::text::plain::{Sieve, plain};
use crate::text::{dates, secrets, sentences};

#[derive(Debug, Clone)]
pub(crate) struct Words {
    plain: String,
    sieve: Sieve,
}

impl Words {
    /// `None` if there is nothing in it to look for.
    pub fn new(text: &str) -> Option<Self> {
        let plain = plain(text).trim_end_matches(['.', '。', '!', ' ']).to_string();
        let has_words = plain.chars().any(|c| c.is_alphanumeric() || !c.is_ascii());
        let words = has_words.then_some(Self { plain, sieve: Sieve::default() })?;
        Some(Self { sieve: Sieve::new([words.unmasked()]), ..words })
    }

    /// What a text must have to hold the words, since a mask stands for any secret.
    pub(super) fn unmasked(&self) -> String {
        self.plain.replace(secrets::MASK, " ")
    }

    pub fn are_in(&self, text: &str) -> bool {
        // A memory has dates written into the words that it was made from.
        let undated =
            || text.contains(['(', '（']) && self.are_in_plain(&plain(&dates::without_notes(text)));
        // What a search showed may be pasted back with its secret masked.
        let masked = || {
            self.plain.contains(secrets::MASK)
                && self.are_in_plain(&plain(&secrets::mask(text).text))
        };
        self.sieve.passes(text) && (self.are_in_plain(&plain(text)) || undated() || masked())
    }

    /// Matches whole words only: `cat` is not in `education`, nor `212` in `2120`.
    pub(super) fn are_in_plain(&self, text: &str) -> bool {
        let joins = |a: Option<char>, b: Option<char>| {
            a.zip(b).is_some_and(|(a, b)| a.is_ascii_alphanumeric() && b.is_ascii_alphanumeric())
        };
        text.match_indices(&self.plain).any(|(at, found)| {
            !joins(text[..at].chars().next_back(), found.chars().next())
                && !joins(found.chars().next_back(), text[at + found.len()..].chars().next())
        })
    }

    /// The sentences of `text` that hold the words, alone or together, in order.
    pub fn sentences_in(&self, text: &str) -> Vec<Range<usize>> {
        if !self.are_in(text) {
            return Vec::new();
        }
        let (mut hit, mut rest): (Vec<_>, Vec<_>) =
            sentences::ranges(text).into_iter().partition(|span| self.are_in(&text[span.clone()]));
        let holds = |spans: &[Range<usize>]| {
            let (Some(first), true) = (spans.first(), spans.len() > 1) else { return false };
            let mut joined = text[first.clone()].to_string();
            for pair in spans.windows(2) {
                let gap = &text[pair[0].end..pair[1].start];
                joined.extend([
                    if gap.trim().is_empty() { gap } else { " " },
                    &text[pair[1].clone()],
                ]);
            }
            self.are_in(&joined)
        };
        while holds(&rest) {
            let counts = Vec::from_iter(0..=rest.len());
            let end = counts.partition_point(|end| !holds(&rest[..*end]));
            let start = counts[..end].partition_point(|start| holds(&rest[*start..end])) - 1;
            hit.extend(rest.drain(start..end));
        }
        hit.sort_by_key(|span| span.start);
        hit
    }

    /// `text` less those sentences, and less the lines that they leave empty.
    pub fn erased_from(&self, text: &str) -> String {
        let cuts = super::cut::cut_lines(text, &self.sentences_in(text));
        let kept = text.lines().enumerate().filter_map(|(number, line)| match cuts.get(&number) {
            Some((_, kept)) => (!kept.is_empty()).then_some(kept.as_str()),
            None => Some(line),
        });
        Vec::from_iter(kept).join("\n").trim().into()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_sentences_that_hold_the_words_go() {
        let erased = |words: &str, text: &str| Words::new(words).unwrap().erased_from(text);
        assert_eq!(
            erased("212", "- Mine is 212. Hers is 2120.\n- Other"),
            "- Hers is 2120.\n- Other"
        );
        assert_eq!(erased("under the POT", "Hi.\nIt is under\nthe pot. Bye."), "Hi.\nBye.");
        assert_eq!(erased("门禁密码", "早。门禁密码是四位数。再见。"), "早。再见。");
    }
}
