//! Deciding what in a conversation is worth keeping.

pub(crate) mod backlog;
pub(crate) mod builtin;
mod endpoint;
pub(crate) mod exchange;
pub(crate) mod host;
mod settings;
mod verdict;

use std::ops::Range;

use backlog::Run;
pub(crate) use settings::{Choice, JudgeSettings};
use verdict::Verdict;

use crate::Config;
use crate::promote::Known;
pub(crate) use crate::store::daily_log::Category;
pub(crate) use crate::store::raw::Role;

/// One message, as a judge sees it.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Turn<'a> {
    pub role: Role,
    pub text: &'a str,
    /// Whether a reply ended the agent's turn, where the host says.
    pub is_final: Option<bool>,
    /// Whether it was said in a role-play, which may have begun before the turns in view.
    pub in_play: bool,
}

impl<'a> Turn<'a> {
    pub fn new(role: Role, text: &'a str) -> Self {
        Self { role, text, is_final: None, in_play: false }
    }
}

/// A memory that a judge puts forward. It is yet to be compared with what is stored.
#[derive(Debug, Clone, PartialEq)]
pub(crate) struct Proposal {
    pub category: Category,
    pub text: String,
    /// Indexes of the turns that it came from.
    pub cites: Vec<usize>,
    /// Whether it is the owner correcting the agent.
    pub correction: bool,
    /// Whether only the built-in judge's reading speaks for it. A guess is found, but not told.
    pub guess: bool,
    /// Whether it is about how the owner likes to be answered, which holds in every project.
    pub everywhere: bool,
    /// The sentences that it came from: the index of a turn, and one of `sentences::ranges` of
    /// that turn's text. A model names none.
    pub sources: Vec<(usize, Range<usize>)>,
}

/// The one interface of the three judges.
pub(crate) trait Judge {
    /// Never fails: a model that does is stood in for by the built-in judge, with a warning.
    /// Runs may come back cut into parts, in their order.
    fn judge(
        &mut self,
        runs: Vec<Run>,
        known: &Known,
        warnings: &mut Vec<String>,
    ) -> Vec<(Run, Verdict)>;
}

pub(crate) struct BuiltIn;

impl Judge for BuiltIn {
    fn judge(&mut self, runs: Vec<Run>, _: &Known, _: &mut Vec<String>) -> Vec<(Run, Verdict)> {
        let judge = |run: Run| {
            let proposals = builtin::judge(&run.turns(), run.first_new)
                .into_iter()
                .map(|proposal| (proposal, None));
            let verdict = Verdict { proposals: proposals.collect() };
            (run, verdict)
        };
        runs.into_iter().map(judge).collect()
    }
}

/// The judge that a scan calls. The host's model can't be called, only waited for.
pub(crate) fn for_scan(config: &Config, warnings: &mut Vec<String>) -> Box<dyn Judge> {
    if config.settings.judge.choice() == Choice::Endpoint {
        match endpoint::Endpoint::new(config) {
            Ok(endpoint) => return Box::new(endpoint),
            Err(error) => warnings.push(format!("the built-in judge stood in: {error}")),
        }
    }
    Box::new(BuiltIn)
}
