//! What both services' conversations come down to: the messages of the live branch.

use std::collections::HashMap;

use jiff::tz::TimeZone;
use serde_json::Value;
use serde_json::value::RawValue;

use crate::hosts::event::{self, Event};
use crate::hosts::lines;

pub(crate) struct ExportedChat {
    /// As the raw layer names the service.
    pub host: &'static str,
    pub id: String,
    /// Whose it is, where the export says.
    pub account: Option<String>,
    /// When it began, which the messages with no time of their own take.
    pub started: Value,
    pub messages: Vec<ExportedMessage>,
}

#[derive(Default)]
pub(crate) struct ExportedMessage {
    pub id: String,
    /// As the service wrote it.
    pub time: Value,
    pub events: Vec<Event>,
    /// Whether its reply is the last before the owner speaks again.
    pub is_final: bool,
    /// Whether it has otolith forget something.
    pub forgets: bool,
    /// Whether it gives nothing because its author or content is of a kind that is not known.
    pub is_unknown: bool,
}

/// An object whose values are parsed only when they are needed.
pub(super) type Fields<'a> = HashMap<String, &'a RawValue>;

pub(super) fn fields(json: &str) -> Result<Fields<'_>, String> {
    serde_json::from_str(json).map_err(|_| t!("is not an object").into())
}

/// Parses one field. `Null` if it is missing.
pub(super) fn field(fields: &Fields, key: &str) -> Result<Value, String> {
    fields.get(key).map_or(Ok(Value::Null), |json| parsed(json))
}

/// Parses JSON within the limits of a transcript's record.
pub(super) fn parsed(json: &RawValue) -> Result<Value, String> {
    lines::parse(json.get().as_bytes()).map_err(|flaw| t!("has a part that {flaw}", flaw))
}

/// The messages from the root to `current` or, without one, to the newest leaf. An edited prompt
/// or a reply that was made again starts another branch. `parents` has a place for each message.
pub(super) fn live_branch(
    mut messages: Vec<ExportedMessage>,
    parents: &[Option<usize>],
    current: Option<usize>,
) -> Result<Vec<ExportedMessage>, String> {
    let mut children = vec![0_usize; parents.len()];
    parents.iter().flatten().for_each(|parent| children[*parent] += 1);
    let leaves = Vec::from_iter((0..parents.len()).filter(|at| children[*at] == 0));
    // Removing leaves until there are none clears a tree, but not a cycle.
    let mut bare = leaves.clone();
    while let Some(leaf) = bare.pop() {
        if let Some(parent) = parents[leaf] {
            children[parent] -= 1;
            bare.extend((children[parent] == 0).then_some(parent));
        }
    }
    if children.iter().any(|count| *count > 0) {
        return Err(t!("has a cycle, in which a message is its own ancestor").into());
    }
    let time = |at: &usize| event::parse_time(&messages[*at].time, &TimeZone::UTC);
    let end = current.or_else(|| leaves.into_iter().max_by_key(time));
    let (mut branch, mut is_answered) = (Vec::new(), false);
    for at in std::iter::successors(end, |at| parents[*at]) {
        let mut said = std::mem::take(&mut messages[at]);
        for event in &said.events {
            match event {
                Event::Prompt(_) => is_answered = false,
                Event::Reply(text) if !text.trim().is_empty() => {
                    said.is_final = !std::mem::replace(&mut is_answered, true);
                }
                _ => {}
            }
        }
        branch.push(said);
    }
    branch.reverse();
    Ok(branch)
}
