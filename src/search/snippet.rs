//! The part of a long passage that is shown.

use std::ops::Range;

use super::query::Query;
use crate::text::words;

pub(super) const SNIPPET_BYTES: usize = 1000;
const GAP: &str = "…";

/// Bytes kept on each side of the matches, for context.
const MARGIN: usize = 100;

/// The whole text if it fits, else the stretch that has the most different words of the query.
pub(super) fn around_match(text: &str, query: &Query, bytes: usize) -> String {
    if text.len() <= bytes {
        return text.into();
    }
    let room = bytes - 2 * GAP.len();
    let core = densest(text, query, room - 2 * MARGIN.min(room / 8));
    let start =
        core.start.saturating_sub(room.saturating_sub(core.len()) / 2).min(text.len() - room);
    let (mut start, mut end) =
        (text.ceil_char_boundary(start), text.floor_char_boundary(start + room));
    let splits_word = |at: usize| {
        let pair = text.as_bytes().get(at.wrapping_sub(1)..=at);
        pair.is_some_and(|pair| pair.iter().all(u8::is_ascii_alphanumeric))
    };
    start = (start..start + MARGIN / 2).find(|&at| !splits_word(at)).unwrap_or(start);
    end = (end - MARGIN / 2..=end).rfind(|&at| !splits_word(at)).unwrap_or(end);
    let gap = |cut: bool| if cut { GAP } else { "" };
    [gap(start > 0), text[start..end].trim(), gap(end < text.len())].concat()
}

fn densest(text: &str, query: &Query, most_bytes: usize) -> Range<usize> {
    let mut matches = Vec::new();
    words::for_each(text, |word| {
        matches.extend(query.position(&word).map(|term| (term, word.span)))
    });
    let mut counts = vec![0; query.terms.len()];
    let (mut first, mut different, mut best) = (0, 0, (0, 0..0));
    for (last, (term, span)) in matches.iter().enumerate() {
        different += usize::from(counts[*term] == 0);
        counts[*term] += 1;
        while first < last
            && (span.end - matches[first].1.start > most_bytes || counts[matches[first].0] > 1)
        {
            counts[matches[first].0] -= 1;
            different -= usize::from(counts[matches[first].0] == 0);
            first += 1;
        }
        if different > best.0 {
            best = (different, matches[first].1.start..span.end);
        }
    }
    best.1
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_long_text_is_cut_around_its_best_match_at_any_place() {
        let query = Query::parse("brass 钥匙", jiff::civil::date(2026, 1, 1));
        for (before, after) in [(0, 200), (100, 100), (200, 0), (37, 41)] {
            let text = format!(
                "brass {}the brass 钥匙 {}",
                "filler 填充 ".repeat(before),
                "padding 填充 ".repeat(after)
            );
            let snippet = around_match(&text, &query, SNIPPET_BYTES);
            assert!(
                snippet.len() <= SNIPPET_BYTES && snippet.contains("the brass 钥匙"),
                "{snippet}"
            );
        }
    }
}
