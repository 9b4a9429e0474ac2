//! Which lists of what the agent did are recalled.

use crate::search::Hit;
use crate::store::raw::steps::{Deed, WorkStep};
use crate::store::raw::{self, Role};
use crate::text::failure;
use crate::text::words;

/// The most lists recalled, since they are long and share many words with any prompt by chance.
const MOST_LISTS: usize = 2;
const ERROR_BYTES: usize = 400;

/// The error that a prompt holds, which the rest of a paste would drown in a search.
pub(crate) fn error_in(prompt: &str) -> Option<String> {
    let error = failure::named(prompt).filter(|line| line.len() < prompt.trim().len())?;
    Some(error[..error.floor_char_boundary(ERROR_BYTES)].into())
}

/// The lists that met `error`, then the other hits, less what the conversation did itself.
pub(crate) fn with_fixes(
    error: Option<(String, Vec<Hit>)>,
    mut found: Vec<Hit>,
    conversation: Option<&str>,
) -> Vec<Hit> {
    let (error, mut hits) = error.unwrap_or_default();
    hits.retain(|hit| is_list(hit) && has_met(hit, &error));
    let is_own = |hit: &Hit| {
        conversation.is_some()
            && hit.message.as_deref().map(raw::conversation_of).as_deref() == conversation
    };
    found.retain(|hit| !(is_list(hit) && (is_own(hit) || hits.iter().any(|it| it.key == hit.key))));
    hits.extend(found);
    let mut lists = 0;
    hits.retain(|hit| {
        lists += usize::from(is_list(hit));
        !is_list(hit) || lists <= MOST_LISTS
    });
    hits
}

fn is_list(hit: &Hit) -> bool {
    hit.speaker.as_deref() == Some(Role::Actions.name())
}

/// Whether a list met `error`. Most of the words are enough, since paths and numbers vary.
fn has_met(hit: &Hit, error: &str) -> bool {
    let asked = words::keywords(error);
    let errors =
        hit.snippet.lines().filter_map(WorkStep::parse).filter(|step| step.deed == Deed::Error);
    errors.map(|step| words::keywords(&step.text)).any(|met| {
        let shared = met.intersection(&asked).count();
        shared > 1 && 3 * shared >= 2 * met.len().min(asked.len())
    })
}
