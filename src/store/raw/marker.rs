//! The line that opens a message, and says whose it is.

use std::borrow::Cow;

use super::{MARKER, Message, Role};

/// A marker's values as written, in the order of `KEYS`. They are decoded only when asked for.
#[derive(Default)]
pub(crate) struct Marker<'a>([Option<&'a str>; KEYS.len()]);

const KEYS: [&str; 11] = [
    "host",
    "conversation",
    "id",
    "role",
    "time",
    "project",
    "branch",
    "results",
    "tainted",
    "private",
    "final",
];

/// A file's markers, for a caller that has to know what it holds without parsing it.
pub(crate) fn markers(text: &str) -> impl Iterator<Item = Marker<'_>> {
    memchr::memmem::find_iter(text.as_bytes(), MARKER).filter_map(|at| {
        let end = memchr::memchr(b'\n', &text.as_bytes()[at..]).map_or(text.len(), |end| at + end);
        Marker::read(&text[at..end])
    })
}

impl<'a> Marker<'a> {
    pub(super) fn read(line: &'a str) -> Option<Self> {
        let pairs = line.strip_prefix(MARKER)?.trim_end().strip_suffix("-->")?;
        let (mut marker, mut start) = (Self::default(), 0);
        for end in memchr::memchr_iter(b' ', pairs.as_bytes()).chain([pairs.len()]) {
            let pair = &pairs[start..end];
            if let Some(equals) = pair.bytes().position(|byte| byte == b'=')
                && let Some(slot) = slot(&pair[..equals])
            {
                marker.0[slot].get_or_insert(&pair[equals + 1..]);
            }
            start = end + 1;
        }
        Some(marker)
    }

    pub fn value(&self, key: &str) -> Option<Cow<'a, str>> {
        let value = self.written(key)?;
        let decode = || percent_encoding::percent_decode_str(value).decode_utf8_lossy();
        Some(if value.contains('%') { decode() } else { value.into() })
    }

    fn written(&self, key: &str) -> Option<&'a str> {
        self.0[slot(key)?]
    }

    /// The message that the marker opens, with an empty text.
    pub(super) fn message(&self) -> Option<Message> {
        let value = |key| self.value(key).map(String::from);
        Some(Message {
            host: value("host")?,
            conversation: value("conversation")?,
            id: value("id")?,
            role: Role::named(self.written("role")?)?,
            time: self.written("time")?.parse().ok()?,
            project: value("project"),
            branch: value("branch"),
            results: self.written("results").and_then(|count| count.parse().ok()).unwrap_or(0),
            tainted: self.written("tainted").is_some(),
            private: self.written("private").is_some(),
            is_final: self.written("final").map(|mark| mark == "yes"),
            text: String::new(),
        })
    }
}

#[inline]
fn slot(key: &str) -> Option<usize> {
    KEYS.iter().position(|known| *known == key)
}
