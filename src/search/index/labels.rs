//! Terms that are not words: what filters and the search for copies look up.
//!
//! Each starts with a control character, which no word of a text or a query can.

use xxhash_rust::xxh3::xxh3_64;

use crate::store::document::{Layer, Passage};
use crate::store::item::Kind;
use crate::text::similar::fingerprint;

pub(crate) fn tag(tag: &str) -> String {
    label('t', &tag.trim().trim_start_matches(['#', '＃']).to_lowercase())
}

pub(crate) fn kind(kind: Kind) -> String {
    label('k', kind.name())
}

/// On what was made from that raw message.
pub(crate) fn cites(message: &str) -> String {
    label('c', message)
}

/// On an item that says just this.
pub(crate) fn says(text: &str) -> String {
    label('f', &format!("{:016x}", xxh3_64(fingerprint(text).as_bytes())))
}

fn label(class: char, value: &str) -> String {
    format!("\u{1}{class}{}", value.replace(char::is_whitespace, "\u{1}"))
}

pub(super) fn append(terms: &mut String, passage: &Passage, layer: Layer) {
    let tags = passage.tags.iter().map(|name| tag(name));
    let cited = passage.cites.iter().filter(|_| layer < Layer::Raw).map(|message| cites(message));
    let said = (layer == Layer::Item).then(|| says(&passage.text));
    for label in tags.chain(passage.kind.map(kind)).chain(cited).chain(said) {
        terms.push(' ');
        terms.push_str(&label);
    }
}
