//! A JSON array of any length, one element at a time.

use std::cell::Cell;
use std::fmt;
use std::io::{self, BufRead, BufReader, Read};

use serde::de::{self, Deserialize, Deserializer, SeqAccess, Visitor};
use serde_json::Value;
use serde_json::value::RawValue;

use super::conversation::ExportedChat;

use super::{chatgpt, claude};
use crate::hosts::lines;
use crate::{Error, Progress, Result};

/// The limit on one element, which is held whole: the live branch is known only at its end.
const ELEMENT_BYTES: u64 = 128 << 20;

pub(super) fn damaged(name: &str, cause: impl fmt::Display) -> Error {
    Error::damaged(t!("{name} is damaged, so nothing was imported: {cause}", name, cause))
        .hint(t!("download the export again"))
}

/// One element, not yet parsed.
pub(super) struct Element<'a> {
    file: &'a str,
    /// Counted from 1.
    number: usize,
    pub json: &'a str,
}

impl Element<'_> {
    /// `parse` says what is wrong as the end of a sentence about the element.
    fn parsed<T>(&self, parse: impl FnOnce(&str) -> Result<T, String>) -> Result<T> {
        let flawed =
            |flaw| damaged(self.file, t!("entry {number} {flaw}", flaw, number = self.number));
        parse(self.json).map_err(flawed)
    }

    pub fn value(&self) -> Result<Value> {
        self.parsed(|json| Ok(lines::parse(json.as_bytes())?))
    }

    pub fn conversation(&self) -> Result<ExportedChat> {
        self.parsed(|json| {
            let fields = super::conversation::fields(json)?;
            match (fields.get("mapping"), fields.get("chat_messages")) {
                (Some(mapping), _) => chatgpt::read(&fields, mapping),
                (_, Some(messages)) => claude::read(&fields, messages),
                _ => Err(t!("is not a conversation of ChatGPT's or Claude's").into()),
            }
        })
    }
}

/// Hands over each element of a JSON array. A file that is one object counts as one element.
pub(super) fn each_element(
    file: &str,
    bytes: impl Read,
    progress: &dyn Progress,
    mut take: impl FnMut(Element) -> Result<()>,
) -> Result<()> {
    let (in_element, mut number, mut failure) = (Cell::new(0), 0, None);
    let metered = Metered { bytes, in_element: &in_element, progress };
    let mut text = BufReader::with_capacity(64 << 10, lines::as_utf8(metered));
    let mut visit = |json: Box<RawValue>| {
        in_element.set(0);
        number += 1;
        failure = take(Element { file, number, json: json.get() }).err();
        failure.is_none()
    };
    let read = is_object(&mut text).map_err(serde_json::Error::io).and_then(|is_object| {
        let mut parser = serde_json::Deserializer::from_reader(text);
        if is_object {
            visit(Deserialize::deserialize(&mut parser)?);
        } else {
            parser.deserialize_seq(Elements(visit))?;
        }
        // Reading to the end also has a zip compare its checksum.
        parser.end()
    });
    match (failure, read) {
        (Some(failure), _) => Err(failure),
        (None, Ok(())) => Ok(()),
        (None, Err(_)) if in_element.get() > ELEMENT_BYTES => Err(Error::invalid(t!(
            "{file}: entry {number} is larger than the limit of {element_bytes} MiB, so nothing was imported",
            file,
            number = number + 1,
            element_bytes = ELEMENT_BYTES >> 20
        ))),
        (None, Err(cause)) if cause.is_eof() => Err(damaged(file, t!("it is cut short"))),
        (None, Err(cause)) => Err(damaged(file, cause)),
    }
}

fn is_object(text: &mut impl BufRead) -> io::Result<bool> {
    loop {
        let buffer = text.fill_buf()?;
        match (buffer.trim_ascii_start().first(), buffer.len()) {
            (None, blank @ 1..) => text.consume(blank),
            (first, _) => return Ok(first == Some(&b'{')),
        }
    }
}

/// Hands each element to a function, which says whether to go on.
struct Elements<F>(F);

impl<'de, F: FnMut(Box<RawValue>) -> bool> Visitor<'de> for Elements<F> {
    type Value = ();

    fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str("a list")
    }

    fn visit_seq<A: SeqAccess<'de>>(mut self, mut elements: A) -> Result<(), A::Error> {
        while let Some(element) = elements.next_element()? {
            if !(self.0)(element) {
                return Err(de::Error::custom("stopped"));
            }
        }
        Ok(())
    }
}

/// Reports progress, and fails once an element has outgrown the limit.
struct Metered<'a, R> {
    bytes: R,
    in_element: &'a Cell<u64>,
    progress: &'a dyn Progress,
}

impl<R: Read> Read for Metered<'_, R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = self.bytes.read(buffer)?;
        self.progress.advance(count as u64);
        self.in_element.set(self.in_element.get() + count as u64);
        if self.in_element.get() > ELEMENT_BYTES {
            return Err(io::ErrorKind::FileTooLarge.into());
        }
        Ok(count)
    }
}
