//! Words that a note may use in place of the query's.

use crate::text::languages::sections::{self, LanguageTables};
use crate::text::words::{self, WordKind};

/// What a related word's match counts for, where the word itself counts 1.
const SAME_MEANING: f32 = 0.6;
const ONE_OF_ITS_KIND: f32 = 0.35;

/// Each word of `from` finds each word of `to`. Words are stemmed lazily, as a search uses few.
struct Rule {
    from: &'static str,
    to: &'static str,
    weight: f32,
}

static RULES: LanguageTables<Vec<Rule>> = LanguageTables::new(sections::RELATED, |lines| {
    let rule = |line: &'static str| match line.split_once('>') {
        Some((from, to)) => Rule { from, to, weight: ONE_OF_ITS_KIND },
        None => Rule { from: line, to: line, weight: SAME_MEANING },
    };
    lines.lines().map(rule).collect()
});

/// The terms related to `term`, with their weights. Where one comes twice, the first counts.
pub(crate) fn related(term: &str) -> Vec<(String, f32)> {
    // Stemming seldom changes the first two letters, so most words need none.
    let start = &term[..term.ceil_char_boundary(2)];
    let is_term =
        |word: &str| word.starts_with(start) && term_of(word).is_some_and(|listed| listed == term);
    let mut found: Vec<(String, f32)> = Vec::new();
    for rule in RULES
        .of(term)
        .iter()
        .filter(|rule| rule.from.contains(start) && rule.from.split(' ').any(is_term))
    {
        for other in rule.to.split(' ').filter_map(term_of) {
            if other != term && found.iter().all(|(known, _)| *known != other) {
                found.push((other, rule.weight));
            }
        }
    }
    found
}

fn term_of(word: &str) -> Option<String> {
    let mut term = None;
    words::for_each(word, |word| {
        if term.is_none() || word.kind == WordKind::Pair {
            term = Some(word.text.to_string());
        }
    });
    term
}

#[cfg(test)]
mod tests {
    use super::*;

    fn weight(term: &str, other: &str) -> Option<f32> {
        related(term).into_iter().find(|(found, _)| found == other).map(|(_, weight)| weight)
    }

    #[test]
    fn synonyms_find_each_other_and_a_kind_finds_its_members() {
        assert_eq!(weight("movi", "film"), Some(SAME_MEANING));
        assert_eq!(weight("film", "movi"), Some(SAME_MEANING));
        assert_eq!(weight("老婆", "妻子"), Some(SAME_MEANING));
        assert_eq!(weight("instrument", "cello"), Some(ONE_OF_ITS_KIND));
        assert_eq!(weight("cello", "instrument"), None);
    }

    #[test]
    fn every_listed_word_can_be_looked_up() {
        for word in RULES.of("a").iter().chain(RULES.of("一")).flat_map(|rule| rule.from.split(' '))
        {
            if let Some(term) = term_of(word) {
                assert!(!related(&term).is_empty(), "{word}");
            }
        }
    }
}
