//! Where the last conversation stopped: what was asked, how it ended, and any next step.

mod memories;
mod wording;

use std::collections::BTreeMap;

use jiff::ToSpan;
use jiff::civil::Date;
use jiff::tz::TimeZone;

pub(crate) use memories::LaterMemories;
pub(crate) use wording::Asks;

use super::Section;
use crate::Result;
use crate::messages::Language;
use crate::store::raw::{self, Message, Role};
use crate::store::root::{self, Root};
use crate::store::{files, place};
use crate::text::{fence, markdown, secrets};

/// How far back to look, so that a new project's first conversation needn't read all of history.
const MOST_DAYS: i64 = 180;
/// Once a conversation is found, how many more files are read for how it began.
const EARLIER_FILES: usize = 2;
const REQUEST_BYTES: usize = 200;
const ENDING_BYTES: usize = 320;
/// How many exchanges from the end are searched for a next step.
const CLOSING_EXCHANGES: usize = 3;

/// The latest stored messages that are `wanted`, oldest first: enough to hold a conversation's end.
pub(crate) fn latest(
    root: &Root,
    today: Date,
    may_read: impl Fn(&str) -> bool,
    wanted: impl Fn(&Message) -> bool,
) -> Result<Vec<Message>> {
    let first = today.saturating_sub(MOST_DAYS.days());
    let parts = raw::parts(root)?;
    let (mut found, mut days) = (Vec::<Vec<Message>>::new(), Vec::new());
    for part in parts.iter().rev().filter(|part| part.day >= first && may_read(&part.path)) {
        // Each machine has files of its own, so a day is read whole.
        if days.len() > EARLIER_FILES && days.last() != Some(&part.day) {
            break;
        }
        let Ok(Some(file)) = files::read(&root.join(&part.path)) else { continue };
        let mut messages = raw::parse_where(&file.text, &wanted);
        messages.retain(|stored| !stored.message.private);
        let is_enough = || messages.iter().any(|stored| has_subject(&stored.message));
        if !days.is_empty() || is_enough() {
            days.push(part.day);
        }
        found.push(messages.into_iter().map(|stored| stored.message).collect());
    }
    Ok(found.into_iter().rev().flatten().collect())
}

fn has_subject(message: &Message) -> bool {
    message.role == Role::Actions
        || message.role == Role::Owner && wording::has_subject(&message.text)
}

/// The section on the conversation `own` if it has anything to tell, or else on the last to end.
pub(crate) fn section(
    messages: Vec<Message>,
    memories: &LaterMemories,
    own: Option<&str>,
    zone: &TimeZone,
    language: Language,
) -> Option<Section> {
    let mut conversations = BTreeMap::<String, Vec<Message>>::new();
    for message in memories.still_holding(messages).filter(|message| !message.private) {
        conversations.entry(message.conversation.clone()).or_default().push(message);
    }
    let end = |messages: &[Message]| messages.iter().map(|message| message.time).max();
    let telling = conversations.iter().filter(|(_, messages)| messages.iter().any(has_subject));
    let (name, messages) =
        telling.max_by_key(|(name, all)| (Some(name.as_str()) == own, end(all)))?;

    let exchanges = Vec::from_iter(messages.chunk_by(|_, next| next.role != Role::Owner));
    let last = exchanges.iter().rposition(|exchange| exchange.iter().any(has_subject))?;
    let mut requests = messages.iter().filter(|it| it.role == Role::Owner && has_subject(it));
    let (began, asked) = (requests.next(), requests.next_back());
    let ending = final_reply(exchanges[last]);
    let next = next_step(&exchanges);

    let line = |label: &'static str, from: &Message, text: &str, most: usize| {
        let mark = if from.tainted { fence::OUTSIDE } else { "" };
        let text = wording::brief(&secrets::mask(text).text, most);
        (!text.is_empty()).then(|| format!("- {label}{mark}{text}"))
    };
    let request = |label, it: Option<&Message>| {
        line(label, it?, &memories.unsaid_by_items(it?), REQUEST_BYTES)
    };
    let closing = ending.map(|reply| match &next {
        Some((from, step)) if from.id == reply.id => {
            (reply, reply.text.replace(step.whole.as_str(), ""))
        }
        _ => (reply, reply.text.clone()),
    });
    let facts = [
        end(messages).map(|time| zone.to_datetime(time).strftime("%Y-%m-%d %H:%M").to_string()),
        Some(messages[0].host.clone()),
        messages[0].project.as_deref().map(|name| place::short_name(name).into()),
        (messages.iter().rev().find_map(|message| message.branch.as_ref()))
            .map(|branch| format!("{}{branch}", t!(in language, "on branch "))),
    ];
    let facts = markdown::one_line(&Vec::from_iter(facts.into_iter().flatten()).join(", "));
    let unanswered = t!(in language, "- Ended: with no final reply");
    let lines = [
        Some(format!("- {}{facts}", t!(in language, "When: "))),
        request(t!(in language, "Asked: "), began),
        request(t!(in language, "Asked last: "), asked),
        match closing {
            Some((reply, text)) => line(t!(in language, "Ended: "), reply, &text, ENDING_BYTES),
            None => Some(unanswered.into()),
        },
        next.and_then(|(from, step)| {
            line(t!(in language, "Next: "), from, &step.text, ENDING_BYTES)
        }),
    ];
    let heading = match Some(name.as_str()) == own {
        true => t!(in language, "Where this conversation stopped"),
        false => t!(in language, "Where the last conversation stopped"),
    };
    Some(Section {
        heading: heading.into(),
        place: root::RAW.into(),
        lines: lines.into_iter().flatten().collect(),
        keeps_end: true,
        weight: 6,
    })
}

fn final_reply(exchange: &[Message]) -> Option<&Message> {
    let reply = exchange.iter().rfind(|message| message.role == Role::Assistant);
    reply.filter(|reply| reply.is_final != Some(false))
}

/// The last next step that was named, unless the agent has been at work since.
fn next_step<'a>(exchanges: &[&'a [Message]]) -> Option<(&'a Message, wording::NextStep)> {
    for exchange in exchanges.iter().rev().take(CLOSING_EXCHANGES) {
        let has_worked = exchange.iter().any(|message| message.role == Role::Actions);
        let request = exchange.first().filter(|it| it.role == Role::Owner && !has_worked);
        let mut said = final_reply(exchange).into_iter().chain(request);
        let named = said.find_map(|message| Some((message, wording::next_step(&message.text)?)));
        if named.is_some() || exchange.iter().any(has_subject) {
            return named;
        }
    }
    None
}
