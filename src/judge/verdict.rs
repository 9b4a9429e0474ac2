//! The rules that hold for every judge's proposals, whoever made them.

use super::backlog::Run;
use super::{Category, Proposal, Role};
use crate::promote::Candidate;
use crate::store::raw::Message;
use crate::store::source::Source;
use crate::store::told::EVERYWHERE;
use crate::text::{dates, fence, markdown, preference, secrets};

/// What a judge made of one run.
#[derive(Debug, Default)]
pub(crate) struct Verdict {
    /// The proposals, each with the ID of the item that the judge says it replaces or finishes.
    pub proposals: Vec<(Proposal, Option<String>)>,
}

impl Verdict {
    /// The proposals that their sources entitle to be memories, in their final wording.
    pub fn candidates(&self, run: &Run, is_forgotten: impl Fn(&Message) -> bool) -> Vec<Candidate> {
        let candidate = |(proposal, settles): &(Proposal, Option<String>)| {
            let cited: Vec<&Message> =
                proposal.cites.iter().filter_map(|at| run.messages.get(*at)).collect();
            // What the owner forwarded is in someone else's first person.
            let from_owner =
                cited.iter().any(|message| message.role == Role::Owner && !message.tainted);
            let trusted = cited.iter().any(|message| !message.tainted);
            let allowed = match proposal.category {
                Category::Preference | Category::Fact => from_owner,
                // These categories tell the agent what to do next, which a web page must not.
                Category::Decision | Category::Lesson | Category::Pending => trusted,
                Category::Done | Category::Finding | Category::Config => !cited.is_empty(),
            };
            let text = dates::make_absolute(&markdown::one_line(&proposal.text), run.day);
            let origin =
                if cited.iter().any(|message| message.tainted) { fence::OUTSIDE } else { "" };
            let is_preference = proposal.category == Category::Preference;
            let everywhere =
                proposal.everywhere || is_preference && preference::is_about_answers(&text);
            // A tag keeps the model's "everywhere" when our own word lists wouldn't recognise it.
            let needs_tag = everywhere
                && is_preference
                && run.opening.project.is_some()
                && !preference::is_for_any_agent(&text);
            (allowed && !cited.iter().any(|message| is_forgotten(message))).then(|| Candidate {
                source: run.opening.host.clone(),
                sources: proposal
                    .cites
                    .iter()
                    .filter_map(|at| source(proposal, *at, run))
                    .collect(),
                project: run.opening.project.clone().filter(|_| !everywhere),
                tags: Vec::from_iter(needs_tag.then(|| EVERYWHERE.into())),
                keywords: proposal.keywords.clone(),
                guess: proposal.guess,
                from_owner,
                private: cited.iter().any(|message| message.private),
                correction: proposal.correction && from_owner,
                settles: settles.clone().filter(|_| trusted),
                ..Candidate::new(
                    proposal.category,
                    format!("{origin}{}", secrets::mask(&text).text),
                    run.day,
                )
            })
        };
        self.proposals.iter().filter_map(candidate).collect()
    }
}

/// The sentences of one message that a proposal came from. A model doesn't name them, so they are looked for.
fn source(proposal: &Proposal, at: usize, run: &Run) -> Option<Source> {
    let message = run.messages.get(at)?;
    let spans = Vec::from_iter(
        proposal.sources.iter().filter(|(turn, _)| *turn == at).map(|(_, span)| span.clone()),
    );
    Some(match proposal.sources.is_empty() {
        true => Source::behind(message, &proposal.text),
        false => Source::spanning(message, &spans),
    })
}
