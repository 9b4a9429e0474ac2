//! Making every link follow the items that an import renumbers, and the notes that it sets aside.

use std::sync::LazyLock;

use regex::{Captures, Regex};

use super::ImportPlan;
use crate::store::item::Item;
use crate::store::source::{Origin, Source};

static ID: LazyLock<Regex> = LazyLock::new(|| Regex::new("[A-Z]-[0-9]{8}-[0-9]+").unwrap());
/// The links in a note. Only they are rewritten: elsewhere, an ID may be anyone's.
static LINK: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"<!-- otolith:(?:entry|copy) [^>]*>|\[\[[^\[\]]*\]\]").unwrap());

pub(super) fn follow(plan: &mut ImportPlan) {
    let ImportPlan { renamed, moved, items, entries, notes, decided, .. } = plan;
    let id = |id: &mut String| *id = renamed.get(id).unwrap_or(id).clone();
    let in_text = |text: &str| {
        ID.replace_all(text, |found: &Captures| {
            renamed.get(&found[0]).cloned().unwrap_or_else(|| found[0].into())
        })
        .into_owned()
    };
    let source = |source: &mut Source| match &mut source.origin {
        Origin::Memory(own) => id(own),
        Origin::File(path) => *path = moved.get(path).unwrap_or(path).clone(),
        Origin::Message(_) => {}
    };
    for memory in items.iter_mut().map(|(_, item)| item).chain(entries) {
        let Item { links, replaces, replaced_by, closed_by, conflicts_with, sources, .. } = memory;
        links
            .iter_mut()
            .chain([replaces, replaced_by, closed_by, conflicts_with].into_iter().flatten())
            .for_each(id);
        sources.iter_mut().for_each(source);
    }
    for (_, text) in notes.values_mut() {
        *text = LINK.replace_all(text, |link: &Captures| in_text(&link[0])).into_owned();
        for (old, new) in moved.iter() {
            let [old, new] = [old, new].map(|path| format!(" of={}#", Origin::File(path.clone())));
            *text = text.replace(&old, &new);
        }
    }
    for record in &mut decided.records {
        id(&mut record.id);
        record.from.iter_mut().for_each(source);
        for snapshot in &mut record.before {
            (snapshot.path, snapshot.text) = (in_text(&snapshot.path), in_text(&snapshot.text));
        }
    }
}
