//! Which parts of a text match a query, for a page to show.

use jiff::civil::Date;

use super::query::Query;
use super::rank::shares_start;
use crate::text::words::{self, WordKind};

/// `text` in pieces, each with whether it matches.
pub fn marked(text: &str, query: &str, today: Date) -> Vec<(String, bool)> {
    let query = Query::parse_unfinished(query, today);
    let mut matches = Vec::new();
    words::for_each(text, |word| {
        let is_near = word.kind == WordKind::Stem
            && query.terms.iter().any(|term| shares_start(word.text, term));
        let is_match = is_near || query.position(&word).is_some();
        matches.extend(is_match.then_some((word.kind, word.span)))
    });
    // Beside matching pairs, single characters that happen to be in the query are only noise.
    if matches.iter().any(|(kind, _)| *kind == WordKind::Pair) {
        matches.retain(|(kind, _)| *kind != WordKind::Character);
    }
    let mut is_match = vec![false; text.len()];
    matches.into_iter().for_each(|(_, span)| is_match[span].fill(true));
    let mut pieces: Vec<(String, bool)> = Vec::new();
    for (at, c) in text.char_indices() {
        match pieces.last_mut() {
            Some((piece, matches)) if *matches == is_match[at] => piece.push(c),
            _ => pieces.push((c.into(), is_match[at])),
        }
    }
    pieces
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn stems_and_chinese_words_are_marked_and_stop_words_are_not() {
        let pieces = marked("The Bees: 蜜蜂在蜂房", "the bee 蜜蜂", jiff::civil::date(2026, 1, 1));
        let matching: Vec<&str> =
            pieces.iter().filter(|piece| piece.1).map(|piece| piece.0.as_str()).collect();
        assert_eq!(matching, ["Bees", "蜜蜂"]);
    }
}
