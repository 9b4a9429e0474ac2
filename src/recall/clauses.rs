//! Knowing a text again inside other text, from hashes alone.
//!
//! The same words reach a model as a log line, an item with its ID behind it, or part of a message.
//! What these share is their clauses, in order.

use crate::hash::quick_hash;

/// A hash for each clause, and for each two that follow one another on a line.
///
/// A text whose marks are all among another's says nothing more than that one.
pub(super) fn marks(text: &str) -> impl Iterator<Item = u64> {
    text.lines().flat_map(|line| {
        let clauses: Vec<u64> = line.split(ends_clause).filter_map(mark).collect();
        let pairs: Vec<u64> = clauses.windows(2).map(quick_hash).collect();
        clauses.into_iter().chain(pairs)
    })
}

fn ends_clause(c: char) -> bool {
    ".,;:!?()[]<>—。，、；：！？（）【】".contains(c)
}

fn mark(clause: &str) -> Option<u64> {
    let letters = clause.chars().filter(|c| c.is_alphanumeric()).flat_map(char::to_lowercase);
    Some(letters.collect::<String>()).filter(|letters| !letters.is_empty()).map(quick_hash)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn holds(whole: &str, part: &str) -> bool {
        marks(part).all(|mark| marks(whole).any(|other| other == mark))
    }

    #[test]
    fn a_text_is_known_under_any_dressing() {
        assert!(holds("- Gate: the code is **4471** (K-20260304-001)", "The code is 4471."));
        assert!(holds("好的。豆包七点吃药，别忘了", "- 豆包七点吃药,别忘了。"));
    }

    #[test]
    fn the_same_clauses_paired_otherwise_are_news() {
        assert!(!holds("staging: 5433\nlive: 6544", "staging: 6544"));
        assert!(!holds("The code is 4471", "The code is 4471, until Friday"));
    }
}
