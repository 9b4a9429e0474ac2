//! Moving memory in and out.
//!
//! An import first finds what each file of its source holds, then plans against what the workspace
//! has, and only then writes. A dry run stops after the plan.

mod apply;
mod assistants;
mod auto_memory;
mod decided;
mod export;
mod folder;
mod lines;
mod plain;
mod plan;
mod rename;
mod slug;

pub(crate) use apply::apply;
pub(crate) use auto_memory::AutoMemory;
pub use export::Exported;
pub(crate) use export::export;
pub(crate) use folder::is_workspace;
use plan::ImportPlan;
pub use plan::{FileReport, Outcome};

use std::collections::BTreeMap;
use std::path::Path;

use jiff::ZonedDateTime;

use self::decided::Decided;
use crate::Result;
use crate::chat_exports::Remembered;
use crate::error::IoContext;
use crate::migrate::{self, Rulings};
use crate::store::format;
use crate::store::item::Item;
use crate::store::root::Root;

/// Where items and notes are imported from.
pub(crate) enum ImportSource<'a> {
    /// The workspace's own foreign records.
    Own,
    /// Another workspace, Markdown, or a file from `export`.
    Path(&'a Path),
    AutoMemory(&'a [AutoMemory]),
    /// The memories in an export of Claude's, by file.
    Claude(&'a BTreeMap<String, Vec<Remembered>>),
}

/// One file of an import's source.
struct SourceFile {
    /// Relative to the source.
    path: String,
    content: Content,
}

enum Content {
    /// Items, each with its old path, or a path that only tells whether it is private.
    Items {
        items: Vec<Item>,
        /// The workspace's own file that the items are from, which must stop being searched.
        original: Option<String>,
    },
    /// A log, a topic or any other note, and where in the workspace it belongs.
    Note {
        path: String,
        text: String,
    },
    Skipped(String),
}

impl Content {
    fn skipped(reason: impl ToString) -> Self {
        Self::Skipped(reason.to_string())
    }
}

/// What importing `source` would do. It writes nothing.
pub(crate) fn plan(root: &Root, source: &ImportSource, now: &ZonedDateTime) -> Result<ImportPlan> {
    let (mut warnings, mut decided) = (Vec::new(), Decided::default());
    let found = match *source {
        ImportSource::Own => folder::of_workspace(root, &mut warnings)?,
        ImportSource::Claude(files) => assistants::of_claude(files, now.date()),
        ImportSource::AutoMemory(folders) => {
            let read = |memory: &AutoMemory| {
                let slug = memory.slug().filter(|_| folders.len() > 1);
                memory.read(
                    &slug.map(|slug| format!("{slug}/memory/")).unwrap_or_default(),
                    now.time_zone(),
                )
            };
            folders.iter().flat_map(read).collect()
        }
        ImportSource::Path(source)
            if source.metadata().cannot("import", source)?.is_file()
                && lines::is_export(source)? =>
        {
            let (mut found, version) = lines::read(source, &mut decided, &mut warnings)?;
            if version < lines::VERSION {
                upgrade(&mut found, &Rulings::default(), &mut decided);
            }
            found
        }
        ImportSource::Path(source) => {
            let mut found = folder::read(root, source, &mut warnings)?;
            if let Some(theirs) = folder::other_workspace(root, source) {
                decided = Decided::of(&theirs)?;
                if !format::is_current(&theirs)? && decided.records.is_empty() {
                    upgrade(&mut found, &Rulings::read(&theirs, true)?, &mut decided);
                }
            }
            found
        }
    };
    ImportPlan::new(root, found, decided, warnings)
}

/// Brings a source of format 1 up to date, in memory alone.
fn upgrade(found: &mut [SourceFile], rulings: &Rulings, decided: &mut Decided) {
    let (mut old, mut texts) = (Vec::new(), Vec::new());
    for SourceFile { content, .. } in found {
        match content {
            Content::Items { items, .. } => {
                old.extend(items.iter_mut().filter(|it| migrate::is_unlinked(it)))
            }
            Content::Note { path, text } => texts.push((path, text)),
            Content::Skipped(_) => {}
        }
    }
    let mut items = Vec::from_iter(old.iter().map(|item| Item::clone(item)));
    let mut notes = texts.iter().map(|(path, text)| (path.to_string(), text.to_string())).collect();
    decided.records.extend(migrate::upgrade(&mut items, &mut notes, rulings));
    decided.marks.extend(rulings.forgotten.iter().cloned());
    old.into_iter().zip(items).for_each(|(old, new)| *old = new);
    for (path, text) in texts {
        *text = notes.remove(path).unwrap_or_else(|| text.clone());
    }
}
