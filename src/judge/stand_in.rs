//! The built-in judge's verdict, on all of a run or on the part that no model may see.

use super::backlog::Run;
use super::builtin;
use super::verdict::Verdict;

impl Verdict {
    pub fn built_in(run: &Run) -> Self {
        let proposals = builtin::judge(&run.turns(), run.first_new);
        Self { proposals: proposals.into_iter().map(|proposal| (proposal, None)).collect() }
    }

    /// No model sees a private message, so the built-in judge takes those.
    pub fn with_private_messages(mut self, run: &Run) -> Self {
        let is_private = |at: &usize| run.messages.get(*at).is_some_and(|message| message.private);
        if run.messages.iter().any(|message| message.private) {
            let proposals = Self::built_in(run).proposals.into_iter();
            self.proposals.extend(proposals.filter(|(made, _)| made.cites.iter().any(is_private)));
        }
        self
    }
}
