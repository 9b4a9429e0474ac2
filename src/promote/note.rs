//! The note that each conversation leaves in `short-term/`: what it came to.

use jiff::SignedDuration;
use jiff::tz::TimeZone;

use super::Memory;
use crate::store::daily_log::{Entry, Written};
use crate::store::lock::WriteLock;
use crate::store::raw::{self, Message};
use crate::store::{files, root};
use crate::text::markdown;
use crate::{Config, Result};

/// A chat channel is one endless session to its host. After this much silence, it is a new conversation to us.
const PAUSE: SignedDuration = SignedDuration::from_hours(1);

pub(crate) fn starts_anew(before: &Message, message: &Message) -> bool {
    message.time.duration_since(before.time) > PAUSE
}

/// Adds `memories` to the note on the conversation that began with `opening`, starting it if need be.
pub(crate) fn extend(
    config: &Config,
    _: &WriteLock,
    opening: &Message,
    raw_path: &str,
    zone: &TimeZone,
    memories: &[Memory],
) -> Result<()> {
    let began = zone.to_datetime(opening.time);
    let marker = raw::note_marker(&opening.conversation);
    let stem = format!("{}/{}", root::SHORT_TERM, began.strftime("%Y-%m-%d-%H%M"));
    // Others may have begun in the same minute. Each of those gets a name that only it would try.
    let own_name = format!("{stem}-{}.md", &crate::hash::short_hash(&opening.conversation)[..6]);
    let plain_name = format!("{stem}.md");
    let is_free = |text: Option<String>| text.is_none_or(|text| text.starts_with(&marker));
    let keeps_plain = !config.root.join(&own_name).exists()
        && config.root.read_text(&plain_name).is_ok_and(is_free);
    let path = if keeps_plain { plain_name } else { own_name };

    let existing = config.root.read_text(&path)?.unwrap_or_default();
    let mut text = String::new();
    if existing.is_empty() {
        let place = [Some(opening.host.as_str()), opening.project.as_deref()]
            .into_iter()
            .flatten()
            .collect::<Vec<_>>()
            .join(", ");
        let (began, place) = (began.strftime("%Y-%m-%d %H:%M"), markdown::escape_inline(&place));
        text += &format!("{marker}\n# {began} · {place} · {raw_path}\n\n");
    }
    let mut written = Written::read(&path, &existing);
    let entries = memories.iter().filter(|memory| !memory.is_private());
    let entries = entries.map(|memory| Entry {
        category: None,
        text: memory.text.clone(),
        cites: memory.cites.clone(),
    });
    text.extend(entries.filter(|entry| written.insert(entry)).map(|entry| entry.line()));
    if text.is_empty() { Ok(()) } else { files::append(&config.root.prepare(&path)?, &text) }
}
