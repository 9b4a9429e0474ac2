//! Asking a language model: an endpoint, a command, or a host that fetches the question itself.
//!
//! A feature describes what it wants as a [`Question`], and [`Caller`] puts it to a [`Model`]
//! within the day's cap.

mod caller;
pub(crate) mod calls;
mod command;
mod dialect;
mod endpoint;
mod settings;
pub(crate) mod sight;

use jiff::Timestamp;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

pub(crate) use caller::{Caller, Urgency};
pub use settings::CALLS_PER_DAY;
pub(crate) use settings::{JudgeSettings, Model};

use crate::text::vocabulary::vocabulary;
use crate::{Error, Result};

/// The longest reply that is read.
pub const REPLY_BYTES: usize = 1 << 20;

vocabulary! {
    /// What a call was for. `status` counts the calls of each.
    pub enum Purpose as "purpose" {
        Judge = "judge",
        Tidy = "tidy",
        Procedure = "procedure",
        Summary = "summary",
    }
}

pub(crate) struct Request {
    pub purpose: Purpose,
    pub system: &'static str,
    pub prompt: String,
    /// The reply's schema, for servers that can enforce one. The reply is checked either way.
    pub schema: Value,
}

pub(crate) trait Question {
    type Answer;

    /// Called before each try, so that what the owner has withdrawn meanwhile is not sent again.
    fn request(&mut self) -> Result<Request>;

    /// Parses the reply. The error says why the reply is of no use, and never quotes it.
    fn read(&self, reply: &str) -> Result<Self::Answer, &'static str>;
}

/// Why there is no answer.
#[derive(Debug)]
pub(crate) struct Failure {
    pub fault: Fault,
    /// The reason in our own words, so that it is safe to store.
    cause: String,
    /// What the server or program said, masked. It may quote a message, so it is only shown.
    detail: Option<String>,
    /// The time before which the server asked to be left alone.
    not_before: Option<Timestamp>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Fault {
    /// Nothing was sent, so the try is not counted as a call.
    Unsent,
    /// The server is busy or broken, and may recover in a moment.
    Passing,
    /// No question would be answered now: a login has lapsed, say.
    Outage,
    /// This question was refused, or its reply was of no use. Another might do better.
    Unanswered,
}

impl Failure {
    fn new(fault: Fault, cause: impl Into<String>) -> Self {
        Self { fault, cause: cause.into(), detail: None, not_before: None }
    }

    fn saying(self, said: &str) -> Self {
        use crate::text::{markdown, secrets};
        let said = markdown::one_line(&secrets::mask(said).text).replace(char::is_control, "");
        Self { detail: (!said.is_empty()).then(|| markdown::shorten(&said, 300)), ..self }
    }
}

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        Self::new(Fault::Unsent, error.to_string())
    }
}

impl std::fmt::Display for Failure {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(&self.cause)?;
        self.detail.iter().try_for_each(|detail| write!(f, " ({detail})"))
    }
}

/// A token is about four characters of English, or one of Chinese.
pub(crate) fn tokens(text: &str) -> usize {
    text.chars().map(quarter_tokens).sum::<usize>().div_ceil(4)
}

fn quarter_tokens(character: char) -> usize {
    [1, 2, 4, 8][character.len_utf8() - 1]
}

/// The text, less its middle if it is longer than `most` tokens. A long message says what it is
/// about at the start, and what came of it at the end.
pub(crate) fn both_ends(text: &str, most: usize) -> String {
    fn bytes(characters: impl Iterator<Item = char>, tokens: usize) -> usize {
        let mut spent = 0;
        let fitting = characters.take_while(|character| {
            spent += quarter_tokens(*character);
            spent <= tokens * 4
        });
        fitting.map(char::len_utf8).sum()
    }
    if tokens(text) <= most {
        return text.into();
    }
    let (head, tail) = (bytes(text.chars(), most * 2 / 3), bytes(text.chars().rev(), most / 3));
    format!("{} … {}", &text[..head], &text[text.len() - tail..])
}

/// The schema of a reply that is one list, `name`, of objects with these `properties`.
pub(crate) fn list_schema(name: &str, properties: Value) -> Value {
    let object = |properties: Value| {
        let names = Vec::from_iter(properties.as_object().into_iter().flat_map(|all| all.keys()));
        json!({ "type": "object", "properties": properties, "required": names, "additionalProperties": false })
    };
    object(json!({ name: { "type": "array", "items": object(properties) } }))
}

/// The first JSON object of the wanted shape. Models put it in a fence, or think aloud around it.
pub(crate) fn json_in<T: DeserializeOwned>(reply: &str) -> Result<T, &'static str> {
    const MOST_STARTS: usize = 32;
    let answer = reply.rsplit("</think>").next().unwrap_or(reply);
    let mut starts = answer.match_indices('{').take(MOST_STARTS);
    let parse =
        |(at, _)| serde_json::Deserializer::from_str(&answer[at..]).into_iter().next()?.ok();
    starts.find_map(parse).ok_or(t!("its reply was not the JSON that was asked for"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_long_text_keeps_its_ends_in_any_script() {
        assert_eq!(both_ends("abcdefghijklmnopqrstuvwxyz", 3), "abcdefgh … wxyz");
        assert_eq!(both_ends("一二三四五六七", 3), "一二 … 七");
        assert_eq!(both_ends("一二三", 3), "一二三");
    }

    #[test]
    fn json_is_found_among_other_words() {
        #[derive(serde::Deserialize)]
        struct Reply {
            count: u8,
        }
        let reply = "<think>{\"count\":1}</think>In {braces}:\n```json\n{\"count\":2}\n```\n{done}";
        assert_eq!(json_in::<Reply>(reply).unwrap().count, 2);
        assert!(json_in::<Reply>("{\"count\":").is_err());
    }
}
