//! The raw layer: what the owner and the assistant said, one file a day under `vault/raw/`.
//!
//! ```text
//! <!-- otolith:message host=openclaw conversation=c3b1 id=0ba0 role=owner time=2026-05-11T09:30:00Z -->
//! **Owner** 09:30
//! > The text, quoted, so that it can't pass for a marker or a heading.
//!
//! ```

mod days;
mod marker;
mod projects;
pub(crate) mod steps;

use std::ops::Range;

use jiff::Timestamp;

use jiff::tz::TimeZone;

pub(crate) use days::{DayFile, append, complete, ends_in_scrap, parts, trim_scrap};
pub(crate) use marker::{Marker, markers};
pub(crate) use projects::{conversations_in_projects, with_projects};

use super::root;
use crate::messages::Language;
use crate::text::vocabulary::vocabulary;
use crate::text::{markdown, marks};

const MARKER: &str = "<!-- otolith:message ";
const PRIVATE: &str = " private=yes";

vocabulary! {
    pub enum Role as "role" {
        Owner = "owner" | "user",
        Assistant = "assistant",
        Actions = "actions",
    }
}

impl Role {
    pub fn label(self, language: Language) -> &'static str {
        match self {
            Self::Owner => language.pick("Owner", "主人"),
            Self::Assistant => language.pick("Assistant", "助手"),
            Self::Actions => language.pick("Actions", "操作"),
        }
    }
}

#[derive(Debug, Clone, PartialEq)]
pub(crate) struct Message {
    pub host: String,
    pub conversation: String,
    /// Unique within its conversation only.
    pub id: String,
    pub role: Role,
    pub time: Timestamp,
    /// The project that a coding agent was working in.
    pub project: Option<String>,
    /// The git branch that it was on.
    pub branch: Option<String>,
    /// Tool results or web pages may have shaped it, so it is never a preference or an instruction.
    pub tainted: bool,
    /// It goes to no judge's model, and whatever is made of it is a private item.
    pub private: bool,
    /// Whether a reply ended the agent's turn. Not every host says.
    pub is_final: Option<bool>,
    /// For a list of [`steps`]: how many calls' results it had when it was made.
    pub results: u32,
    pub text: String,
}

impl Message {
    /// How memories cite it, and how the list of forgotten messages names it.
    pub fn citation(&self) -> String {
        citation(&self.conversation, &self.id)
    }

    /// The message as it is stored, ending with a blank line.
    pub fn render(&self, zone: &TimeZone, language: Language) -> String {
        let (host, conversation, id) =
            (encode(&self.host), encode(&self.conversation), encode(&self.id));
        let mut text = format!("{MARKER}host={host} conversation={conversation} id={id}");
        text += &format!(" role={} time={}", self.role, self.time);
        text.extend(self.project.iter().map(|project| format!(" project={}", encode(project))));
        text.extend(self.branch.iter().map(|branch| branch_mark(branch)));
        text.extend((self.results > 0).then(|| format!(" results={}", self.results)));
        text.extend(
            self.is_final.map(|is_final| if is_final { " final=yes" } else { " final=no" }),
        );
        text.extend(self.private.then_some(PRIVATE));
        text += if self.tainted { " tainted=yes -->\n" } else { " -->\n" };
        text += &format!(
            "**{}** {}\n",
            self.role.label(language),
            zone.to_datetime(self.time).strftime("%H:%M")
        );
        for line in markdown::escape_comments(&markdown::tidy(&self.text)).lines() {
            text += &if line.is_empty() { ">\n".to_string() } else { format!("> {line}\n") };
        }
        text + "\n"
    }
}

/// A message and its place in a file. Lines count from 0.
#[derive(Debug, Clone)]
pub(crate) struct StoredMessage {
    pub message: Message,
    /// From its marker to the blank line after it, if there is one.
    pub lines: Range<usize>,
    /// One for each line of `message.text`.
    pub text_lines: Range<usize>,
}

impl StoredMessage {
    /// Whether the blank line that ends it is there. If not, a crash may have cut it short.
    pub fn is_terminated(&self) -> bool {
        self.lines.end > self.text_lines.end
    }
}

/// Whether `path` is in the raw layer, otolith's or an older skill's.
pub(crate) fn is_raw_path(path: &str) -> bool {
    root::is_under(path, root::RAW) || root::is_under(path, "memory/raw")
}

pub(crate) fn citation(conversation: &str, id: &str) -> String {
    format!("{}/{}", encode(conversation), encode(id))
}

/// What names a branch in a marker.
pub(crate) fn branch_mark(branch: &str) -> String {
    format!(" branch={}", encode(branch))
}

/// The first line of the notes on a conversation.
pub(crate) fn note_marker(conversation: &str) -> String {
    format!("{} {} -->", marks::DIGEST, citation(conversation, ""))
}

pub(crate) fn conversation_of(citation: &str) -> String {
    decode(citation.split_once('/').map_or(citation, |(conversation, _)| conversation))
}

/// The messages of a file. Lines that belong to none, such as the owner's own, are passed over.
pub(crate) fn parse(text: &str) -> Vec<StoredMessage> {
    parse_where(text, |_| true)
}

/// The messages that are `wanted`, which is called before their text is filled in.
pub(crate) fn parse_where(text: &str, wanted: impl Fn(&Message) -> bool) -> Vec<StoredMessage> {
    parse_if(text, wanted, |_| true)
}

/// The messages that have a line which is `wanted`.
pub(crate) fn parse_saying(text: &str, wanted: impl Fn(&str) -> bool) -> Vec<StoredMessage> {
    parse_if(text, |_| true, |lines| lines.iter().any(|line| wanted(&line[1..])))
}

fn parse_if(
    text: &str,
    is_wanted: impl Fn(&Message) -> bool,
    are_wanted: impl Fn(&[&str]) -> bool,
) -> Vec<StoredMessage> {
    let lines: Vec<&str> = text.lines().collect();
    let mut stored = Vec::new();
    for (start, line) in lines.iter().enumerate().filter(|(_, line)| line.starts_with(MARKER)) {
        let labelled = lines.get(start + 1).is_some_and(|line| line.starts_with("**"));
        let first = start + 1 + usize::from(labelled);
        let quoted = &lines[first..];
        let quoted = &quoted[..quoted.iter().take_while(|line| line.starts_with('>')).count()];
        let message = are_wanted(quoted).then(|| parse_marker(line)).flatten();
        let Some(mut message) = message.filter(&is_wanted) else { continue };
        let unquoted: Vec<&str> =
            quoted.iter().map(|line| line.strip_prefix("> ").unwrap_or(&line[1..])).collect();
        message.text = markdown::unescape_comments(&unquoted.join("\n")).into_owned();
        let end = first + quoted.len();
        let spaced = lines.get(end).is_some_and(|line| line.trim().is_empty());
        stored.push(StoredMessage {
            message,
            lines: start..end + usize::from(spaced),
            text_lines: first..end,
        });
    }
    stored
}

/// A file's text with `message` in place of its stored form, which stays private if it was.
pub(crate) fn with_replaced(
    text: &str,
    message: &Message,
    render: impl Fn(&Message) -> String,
) -> Option<String> {
    let stored =
        parse(text).into_iter().find(|old| old.message.citation() == message.citation())?;
    let new = Message { private: message.private || stored.message.private, ..message.clone() };
    let lines = Vec::from_iter(text.split_inclusive('\n'));
    Some(lines[..stored.lines.start].concat() + &render(&new) + &lines[stored.lines.end..].concat())
}

/// A file's text with the `chosen` messages marked private. `None` if that changes nothing.
pub(crate) fn with_private(text: &str, chosen: impl Fn(&Message) -> bool) -> Option<String> {
    let marked = |line: &str| match parse_marker(line) {
        Some(message) if !message.private && chosen(&message) => {
            line.replacen(" -->", &format!("{PRIVATE} -->"), 1)
        }
        _ => line.to_string(),
    };
    Some(String::from_iter(text.split_inclusive('\n').map(marked))).filter(|new| new != text)
}

fn parse_marker(line: &str) -> Option<Message> {
    Marker::read(line)?.message()
}

/// Percent-encodes a value, since a host's IDs must not be able to end a comment or a citation.
fn encode(value: &str) -> String {
    const RESERVED: &percent_encoding::AsciiSet =
        &percent_encoding::NON_ALPHANUMERIC.remove(b'-').remove(b'_').remove(b'.').remove(b':');
    percent_encoding::utf8_percent_encode(value, RESERVED).to_string()
}

fn decode(value: &str) -> String {
    percent_encoding::percent_decode_str(value).decode_utf8_lossy().into_owned()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn neither_text_nor_ids_can_forge_a_message() {
        let mut message = Message {
            host: "openclaw".into(),
            conversation: "a b --> c".into(),
            id: "1/2".into(),
            role: Role::Owner,
            time: "2026-05-11T09:30:00Z".parse().unwrap(),
            project: Some("花园".into()),
            branch: Some("fix/a --> b".into()),
            results: 3,
            tainted: true,
            is_final: Some(false),
            private: true,
            text: "first".into(),
        };
        message.text =
            format!("look:\n\n{}# end", message.render(&TimeZone::UTC, Language::English));
        let stored =
            parse(&format!("# Day\n\n{}", message.render(&TimeZone::UTC, Language::Chinese)));
        assert_eq!(stored.len(), 1);
        assert_eq!(stored[0].message, message);
        assert_eq!((stored[0].lines.clone(), stored[0].text_lines.clone()), (2..12, 4..11));
    }
}
