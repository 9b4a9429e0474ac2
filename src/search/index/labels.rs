//! Terms that are not words: what filters and the search for copies look up.
//!
//! Each starts with a control character, which no word of a text or a query can.

use xxhash_rust::xxh3::xxh3_64;

use crate::store::document::{Document, Layer, Passage};
use crate::store::item::{Item, Kind, tag_key};
use crate::text::sameness::identity;

pub(crate) fn tag(tag: &str) -> String {
    label('t', &tag_key(tag))
}

pub(crate) fn kind(kind: Kind) -> String {
    label('k', kind.name())
}

/// On what was made from that raw message.
pub(crate) fn cites(message: &str) -> String {
    label('c', message)
}

/// On an item that was distilled from that line of a note.
pub(crate) fn made_from(path: &str, line: usize) -> String {
    label('l', &format!("{path}:{line}"))
}

fn of_item(item: &Item) -> impl Iterator<Item = String> {
    const MOST_LINES: usize = 50;
    let lines = item.distilled_from().into_iter();
    let lines =
        lines.flat_map(|(path, lines)| lines.take(MOST_LINES).map(|at| made_from(path, at)));
    // Reports and topics put the title in front.
    let is_retold = item.has_own_title() && item.text.len() < 1000;
    lines.chain(is_retold.then(|| says(&item.summary())))
}

/// On an item that says just this.
pub(crate) fn says(text: &str) -> String {
    label('f', &format!("{:016x}", xxh3_64(identity(text).as_bytes())))
}

fn label(class: char, value: &str) -> String {
    format!("\u{1}{class}{}", value.replace(char::is_whitespace, "\u{1}"))
}

pub(super) fn append(terms: &mut String, passage: &Passage, document: &Document) {
    let layer = document.layer;
    let tags = passage.tags.iter().map(|name| tag(name));
    let cited = passage.cites.iter().filter(|_| layer < Layer::Raw).map(|message| cites(message));
    let said = (layer == Layer::Item).then(|| says(&passage.text));
    let source = document.item.iter().flat_map(of_item);
    for label in tags.chain(passage.kind.map(kind)).chain(cited).chain(said).chain(source) {
        terms.push(' ');
        terms.push_str(&label);
    }
}
