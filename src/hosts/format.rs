//! Telling a format that has changed from a conversation in which nothing was said.
//!
//! Hosts add kinds of bookkeeping all the time, so a record that is merely unknown proves nothing.
//! One that is unknown and has a speaker and words is a message that would be lost.

use serde_json::Value;

use super::lines::{JsonLine, Lines};
use super::{Host, event};

/// How deep in a record hosts put the speaker, at most.
const SPEAKER_DEPTH: usize = 2;

impl Host {
    /// Whether a record is a message that this host's reader can't read.
    pub(super) fn misreads(self, record: &Value) -> bool {
        !(self.description().knows)(record)
            // A reader of tables makes each record out of a message's rows.
            && (self.description().tables.is_some() || is_speech(record))
    }
}

/// Watches the records of one reading.
pub(crate) struct Watch {
    /// The number of the first message that was misread.
    misread: Option<u64>,
    /// The number of the first line that was no JSON, or was unknown and had words.
    strange: Option<u64>,
    /// Whether the reading began at the transcript's start, and has yet to meet a message.
    is_silent: bool,
}

impl Watch {
    pub fn new(is_from_start: bool) -> Self {
        Self { misread: None, strange: None, is_silent: is_from_start }
    }

    /// Notes one line. `host` is `None` while no record has shown it.
    pub fn see(&mut self, host: Option<Host>, line: &JsonLine, number: u64) {
        match line {
            Ok(record) if host.is_some_and(|host| (host.description().knows)(record)) => {
                self.is_silent = self.is_silent && !has_speaker(record, SPEAKER_DEPTH);
            }
            Ok(record) if host.map_or_else(|| is_speech(record), |host| host.misreads(record)) => {
                self.misread.get_or_insert(number);
            }
            Ok(record) if !has_words(record) => {}
            _ => self.strange = self.strange.or(Some(number)),
        }
    }

    /// Notes the file's end, since a file that is not JSON Lines at all may have no line end.
    pub fn see_end(&mut self, lines: &Lines) {
        self.strange = self.strange.or((lines.offset == 0 && lines.has_scrap).then_some(1));
    }

    /// The number of the first record that was not understood. In a transcript with no message that
    /// could be read, any unknown words may be one.
    pub fn first_lost(&self) -> Option<u64> {
        self.misread.or(self.strange.filter(|_| self.is_silent))
    }
}

/// What `scan` and `doctor` say. `cause` names the transcript and what is wrong with it.
pub(crate) fn changed(host: Option<Host>, cause: &str) -> String {
    t!(
        "{host}'s format has changed, so some conversations are not captured: {cause}; \
         upgrade otolith, and its next scan will read them",
        cause,
        host = host.map_or("a host", Host::title)
    )
}

/// Whether a message's content is text, or only parts of kinds that are known to hold no words.
pub(super) fn is_content(content: &Value, is_users: bool) -> bool {
    let is_wordless = |part: &Value| match part["type"].as_str().map(str::to_ascii_lowercase) {
        Some(kind) if is_users => {
            let kinds = ["image", "audio", "video", "file", "document", "tool", "skill", "mention"];
            kinds.iter().any(|known| kind.contains(known))
        }
        // Models gain new kinds of blocks often.
        Some(kind) => kind == "reasoning" || kind != "text" && part["text"].is_null(),
        None => false,
    };
    let is_text = |part: &Value| event::text_in(part).is_some();
    let parts = event::parts(content);
    is_text(content)
        || parts.iter().any(is_text)
        || content.is_array() && parts.iter().all(is_wordless)
}

fn is_speech(record: &Value) -> bool {
    has_speaker(record, SPEAKER_DEPTH) && has_words(record)
}

/// Whether a role or a kind of record is named as a message would be.
pub(super) fn names_speaker(name: &str) -> bool {
    let name = name.trim().to_ascii_lowercase();
    name == "message" || ["user", "human", "assistant"].iter().any(|it| name.starts_with(it))
}

fn has_speaker(value: &Value, depth: usize) -> bool {
    const KEYS: [&str; 7] = ["role", "type", "kind", "sender", "author", "speaker", "from"];
    value.as_object().into_iter().flatten().any(|(key, value)| match value.as_str() {
        Some(name) => KEYS.contains(&key.as_str()) && names_speaker(name),
        None => depth > 0 && has_speaker(value, depth - 1),
    })
}

/// Whether a value holds words: IDs, times and kinds are ASCII with no space, and `cwd` is skipped.
fn has_words(value: &Value) -> bool {
    match value {
        Value::String(text) => !text.is_ascii() || text.trim().contains(' '),
        Value::Array(items) => items.iter().any(has_words),
        Value::Object(fields) => fields.iter().any(|(key, it)| key != "cwd" && has_words(it)),
        _ => false,
    }
}
