//! The note that each conversation leaves in `short-term/`: copies of the memories made from it.

use jiff::SignedDuration;
use jiff::tz::TimeZone;

use super::Memory;
use crate::Result;
use crate::store::lock::WriteLock;
use crate::store::raw::{self, Message};
use crate::store::root::{self, Root};
use crate::store::{files, written};
use crate::text::markdown;

/// A chat channel is one endless session to its host. After this much silence, it is a new conversation to us.
const PAUSE: SignedDuration = SignedDuration::from_hours(1);

pub(crate) fn starts_anew(before: &Message, message: &Message) -> bool {
    message.time.duration_since(before.time) > PAUSE
}

/// Adds `memories` to the note on the conversation that began with `opening`, starting it if need be.
pub(crate) fn extend(
    root: &Root,
    lock: &WriteLock,
    opening: &Message,
    raw_path: &str,
    zone: &TimeZone,
    memories: &[Memory],
) -> Result<()> {
    let began = zone.to_datetime(opening.time);
    let marker = raw::note_marker(&opening.conversation);
    let stem = format!("{}/{}", root::SHORT_TERM, began.strftime("%Y-%m-%d-%H%M"));
    // Other conversations may have begun in the same minute. Each falls back on a name of its own.
    let own_name = format!("{stem}-{}.md", &crate::hash::short_hash(&opening.conversation)[..6]);
    let plain_name = format!("{stem}.md");
    let is_free = |text: Option<String>| text.is_none_or(|text| text.starts_with(&marker));
    let keeps_plain = crate::store::roll::sign(root)?.is_none()
        && !root.join(&own_name).exists()
        && root.read_text(&plain_name).is_ok_and(is_free);
    let path = if keeps_plain { plain_name } else { own_name };

    if root.read_text(&path)?.unwrap_or_default().is_empty() {
        let place = [Some(opening.host.as_str()), opening.project.as_deref()];
        let place =
            markdown::escape_inline(&Vec::from_iter(place.into_iter().flatten()).join(", "));
        let began = began.strftime("%Y-%m-%d %H:%M");
        files::append(
            &root.prepare(&path)?,
            &format!("{marker}\n# {began} · {place} · {raw_path}\n\n"),
        )?;
    }
    let copies = memories.iter().filter_map(Memory::retold).map(|copy| (began.date(), copy));
    written::append_copies(root, lock, &path, &Vec::from_iter(copies)).map(drop)
}
