//! Terms that are not words: what filters and the search for copies look up.
//!
//! Each starts with a control character, which no word of a text or a query can.

use xxhash_rust::xxh3::xxh3_64;

use crate::store::document::{Document, Layer, Listed, Passage};
use crate::store::item::{Kind, tag_key};
use crate::store::place;
use crate::store::raw::Role;
use crate::store::source::Origin;
use crate::store::to_do::{self, ToDo};
use crate::text::names;
use crate::text::sameness::identity;

pub(crate) fn tag(tag: &str) -> String {
    label('t', &tag_key(tag))
}

pub(crate) fn kind(kind: Kind) -> String {
    label('k', kind.name())
}

/// Labels the passages of the memory with this ID.
pub(crate) fn id(id: &str) -> String {
    label('i', &id.trim().to_ascii_uppercase())
}

/// Labels the memories that were made from this message, file or entry.
pub(crate) fn cites(origin: &Origin) -> String {
    label('c', &origin.to_string())
}

/// Labels the passages of one of the owner's raw messages.
pub(crate) fn message(citation: &str) -> String {
    label('m', citation)
}

/// Labels the lists of what the agent did.
pub(crate) fn actions() -> String {
    label('a', "")
}

/// Labels the guesses that contradict the memory with this ID.
pub(crate) fn conflicts_with(id: &str) -> String {
    label('x', id)
}

/// Labels an item that says exactly this text.
pub(crate) fn says(text: &str) -> String {
    label('f', &format!("{:016x}", xxh3_64(identity(text).as_bytes())))
}

/// Labels the open to-dos in notes.
pub(crate) fn to_do() -> String {
    label('o', "")
}

/// Labels the ticked to-dos that have exactly these words.
pub(crate) fn ticked(words: &str) -> String {
    label('o', &says(words))
}

/// Labels what belongs to the project with this ID.
pub(crate) fn project(id: &str) -> String {
    label('p', id)
}

pub(crate) fn in_a_project() -> String {
    label('q', "project")
}

/// Labels guesses, and copies, which are only as sure as their originals.
pub(crate) fn unsure() -> String {
    label('q', "unsure")
}

/// Labels the raw messages that the owner asked to keep private.
pub(crate) fn private() -> String {
    label('q', "private")
}

/// Labels the passages with a name that starts with this term. `""` labels all that have a name.
pub(crate) fn name(term: &str) -> String {
    label('n', term)
}

/// Labels the sentences of the pages' summaries.
pub(crate) fn summary() -> String {
    label('s', "")
}

fn label(class: char, value: &str) -> String {
    format!("\u{1}{class}{}", value.replace(char::is_whitespace, "\u{1}"))
}

pub(super) fn append(terms: &mut String, passage: &Passage, document: &Document) {
    let links = &passage.links;
    let tags = passage.tags.iter().map(|name| tag(name));
    let cited = links.sources.iter().map(|source| cites(&source.origin));
    let linked = [
        links.id.as_deref().map(id),
        links.message.as_deref().filter(|_| passage.role == Some(Role::Owner)).map(message),
        links.conflicts_with.as_deref().map(conflicts_with),
        (document.layer == Layer::Item).then(|| says(&passage.text)),
        passage.kind.map(kind),
        (links.listed == Some(Listed::Summary)).then(summary),
        links.names.first().map(|_| name("")),
        links.project.as_deref().map(|name| project(place::id(name))),
        links.project.is_some().then(in_a_project),
        (links.guess || links.copy_of.is_some() || links.listed.is_some()).then(unsure),
        passage.private.then(private),
        passage.to_do.map(|state| match state {
            ToDo::Open => to_do(),
            ToDo::Ticked => ticked(to_do::words(&passage.text)),
        }),
        (passage.role == Some(Role::Actions)).then(actions),
    ];
    let named =
        links.names.iter().filter_map(|own| names::terms(&names::key(own)).next().map(name));
    for label in tags.chain(named).chain(cited).chain(linked.into_iter().flatten()) {
        terms.push(' ');
        terms.push_str(&label);
    }
}
