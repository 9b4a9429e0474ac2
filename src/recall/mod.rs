//! Recall before a prompt: the few hits that bear on it, less what the model has in view.

mod clauses;
mod ledger;
pub(crate) mod presence;
pub(crate) mod work;

pub(crate) use ledger::Ledger;

use crate::search::{Hit, SearchResults};

/// `[recall]` in the config.
#[derive(Debug, Clone, serde::Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Settings {
    /// The most bytes of one recall.
    pub budget: usize,
    /// Whether a line shows the owner what was recalled or saved.
    pub show: bool,
}

impl Default for Settings {
    fn default() -> Self {
        Self { budget: 3000, show: true }
    }
}

/// The budget over this is how many hits are asked for: enough to fill it, with some to drop.
pub(crate) const SMALL_HIT_BYTES: usize = 120;

/// How much of each end of a long prompt is searched for. The question is seldom inside a paste.
const QUERY_END_BYTES: usize = 2000;

pub(crate) fn query_for(prompt: &str) -> String {
    if prompt.len() <= 2 * QUERY_END_BYTES {
        return prompt.into();
    }
    let head = &prompt[..prompt.floor_char_boundary(QUERY_END_BYTES)];
    let tail = &prompt[prompt.ceil_char_boundary(prompt.len() - QUERY_END_BYTES)..];
    format!("{head}\n{tail}")
}

/// The best hits that fit in `budget` and are news to the conversation.
///
/// Hits that were given before keep their room, so a question asked twice gets silence the second
/// time, not the runners-up.
pub(crate) fn choose(found: Vec<Hit>, ledger: &Ledger, budget: usize) -> SearchResults {
    let mut chosen = SearchResults::default();
    for hit in found.into_iter().filter(|hit| !ledger.was_said(&hit.snippet)) {
        chosen.results.push(hit);
        if chosen.to_string().len() > budget {
            chosen.results.pop();
        }
    }
    chosen.results.retain(|hit| !ledger.was_given(&hit.snippet));
    chosen
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_long_prompt_keeps_both_ends() {
        let query = query_for(&format!("开头{}结尾", "长".repeat(50_000)));
        assert!(query.starts_with("开头") && query.ends_with("结尾"));
        assert!(query.len() <= 2 * QUERY_END_BYTES + 1);
    }
}
