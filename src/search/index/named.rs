//! A file as search reads it: with the lines of a page's block, and with the names that it makes known.

use crate::store::document::{self, Document};
use crate::store::topics::{self, page::Page};
use crate::text::names::{self, Evidence, Mention};

pub(super) fn read(path: &str, text: &str) -> Document {
    let mut document = document::read(path, text);
    if let Some((item, first)) = document.item.as_ref().zip(document.passages.first_mut()) {
        first.links.names = people(item.mentions());
    } else if topics::is_topic_path(path) {
        Page::read(path, text).list_in(&mut document);
    } else {
        for entry in document.passages.iter_mut().filter(|passage| passage.links.id.is_some()) {
            entry.links.names = people(names::mentions(&entry.text));
        }
    }
    document
}

/// The people mentioned, each by full name and by first name.
fn people(mentions: Vec<Mention>) -> Vec<String> {
    let people = mentions.into_iter().filter(|mention| mention.evidence == Evidence::Person);
    let mut found = Vec::from_iter(people.flat_map(|person| person.names));
    let first_names =
        found.iter().filter(|name| name.contains(' ')).map(|name| names::first_name(name));
    found.extend(Vec::from_iter(
        first_names.filter(|name| !names::is_general(name)).map(String::from),
    ));
    found
}
