//! The export format: JSON Lines of notes, items and their categories, after one line that gives the version.

use std::fs::File;
use std::io::{BufRead, BufReader, Read};
use std::path::Path;

use jiff::civil::Date;
use serde::{Deserialize, Serialize};

use super::decided::Decided;
use super::{Content, SourceFile, folder};
use crate::error::IoContext;
use crate::store::decisions::Record;
use crate::store::forgotten::Mark;
use crate::store::item::{Confidence, Every, Item, Kind, Status, looks_like_id};
use crate::store::source::Source;
use crate::store::{files, root};
use crate::text::markdown;
use crate::{Error, Result, limits};

pub(super) const VERSION: u32 = 2;
/// A whole file of the workspace, with room for its escapes.
const LINE_BYTES: u64 = 3 * limits::FILE_BYTES;

#[derive(Serialize, Deserialize)]
#[serde(tag = "type", rename_all = "camelCase")]
pub(super) enum ExportLine {
    Header {
        version: u32,
        /// How many lines follow, so that a file cut short is noticed.
        #[serde(default)]
        lines: usize,
        /// Identifies the workspace that the export came from. Only the owner's exports have it.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        origin: Option<String>,
    },
    /// What became of a memory, with its earlier text.
    Decision(Box<Record>),
    Forgotten {
        mark: Mark,
    },
    /// All the other lines in one object, as `export --json` prints them.
    Export {
        records: Vec<ExportLine>,
    },
    /// A note that items come from: a log, a topic, a conversation.
    Resource {
        path: String,
        text: String,
    },
    Item(Box<ItemLine>),
    /// The IDs of the items of one kind, or with one tag. It follows from the items, so import ignores it.
    Category {
        by: String,
        name: String,
        items: Vec<String>,
    },
}

#[derive(Default, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(super) struct ItemLine {
    id: String,
    kind: Option<Kind>,
    title: String,
    text: String,
    #[serde(skip_serializing_if = "String::is_empty")]
    notes: String,
    path: String,
    private: bool,
    status: Option<Status>,
    date: Option<Date>,
    tags: Vec<String>,
    links: Vec<String>,
    source: Option<String>,
    confidence: Option<Confidence>,
    expires: Option<Date>,
    due: Option<Date>,
    due_from: Option<Date>,
    every: Option<Every>,
    repeats_from: Option<Date>,
    mentioned: Option<Date>,
    replaces: Option<String>,
    replaced_by: Option<String>,
    cites: Vec<String>,
    project: Option<String>,
    closed_by: Option<String>,
    conflicts_with: Option<String>,
    sources: Vec<Source>,
    corrected: bool,
    archived_as: Option<Status>,
}

impl From<Item> for ExportLine {
    fn from(item: Item) -> Self {
        let private = item.is_private();
        let Item {
            id,
            kind,
            title,
            text,
            notes,
            path,
            status,
            date,
            tags,
            links,
            source,
            confidence,
            expires,
            due,
            due_from,
            every,
            repeats_from,
            mentioned,
            replaces,
            replaced_by,
            cites,
            project,
            closed_by,
            conflicts_with,
            sources,
            corrected,
            archived_as,
            ..
        } = item;
        let (kind, status) = (Some(kind), Some(status));
        Self::Item(Box::new(ItemLine {
            id,
            kind,
            title,
            text,
            notes,
            path,
            private,
            status,
            date,
            tags,
            links,
            source,
            confidence,
            expires,
            due,
            due_from,
            every,
            repeats_from,
            mentioned,
            replaces,
            replaced_by,
            cites,
            project,
            closed_by,
            conflicts_with,
            sources,
            corrected,
            archived_as,
        }))
    }
}

impl ItemLine {
    /// The file may have been edited or made by another program, so nothing in it is trusted.
    fn into_item(self) -> Item {
        let Self {
            id,
            kind,
            title,
            text,
            notes,
            path,
            private,
            status,
            date,
            tags,
            mut links,
            source,
            confidence,
            expires,
            due,
            due_from,
            every,
            repeats_from,
            mentioned,
            replaces,
            replaced_by,
            cites,
            project,
            closed_by,
            conflicts_with,
            sources,
            corrected,
            archived_as,
        } = self;
        let text = markdown::tidy(&text);
        let title = Some(markdown::one_line(&title))
            .filter(|title| !title.is_empty())
            .unwrap_or_else(|| Item::title_for(&text));
        let path = match is_plain(&path) {
            true if !private || root::is_private(&path) => path,
            _ if private || root::is_private(&path) => format!("{}/item", root::PRIVATE),
            _ => String::new(),
        };
        let id = match () {
            () if looks_like_id(&id) && id.len() < 32 => id.trim().to_ascii_uppercase(),
            () if id == root::file_stem(&path) => id,
            () => String::new(),
        };
        links.retain(|link| looks_like_id(link));
        let (kind, status) = (kind.unwrap_or(Kind::Knowledge), status.unwrap_or(Status::Active));
        let mut item = Item {
            id,
            kind,
            title,
            text,
            notes,
            path,
            status,
            date,
            tags,
            links,
            source,
            confidence,
            expires,
            due,
            due_from,
            every,
            repeats_from,
            mentioned,
            replaces,
            replaced_by,
            project,
            closed_by,
            conflicts_with,
            corrected,
            archived_as,
            ..Item::blank(kind)
        };
        item.cite(&sources);
        item.cite(&Vec::from_iter(cites.into_iter().map(Source::from)));
        item
    }
}

/// Whether a path is relative, with no way out of the workspace.
fn is_plain(path: &str) -> bool {
    files::plain_path(path).as_deref() == Some(path)
}

/// Any file that is not a note counts as an export, so that the error is about its contents.
pub(super) fn is_export(path: &Path) -> Result<bool> {
    let mut start = Vec::new();
    open(path)?.take(32).read_to_end(&mut start).cannot("read", path)?;
    let starts = [r#"{"type":"header","#, r#"{"type":"export","#];
    Ok(!is_text(&path.to_string_lossy())
        || starts.iter().any(|own| start.starts_with(own.as_bytes())))
}

fn is_text(path: &str) -> bool {
    root::is_markdown(path) || root::has_extension(path, "txt")
}

fn open(path: &Path) -> Result<impl Read> {
    let file = File::open(path).cannot("read", path)?;
    Ok(encoding_rs_io::DecodeReaderBytesBuilder::new().strip_bom(true).build(file))
}

/// Reads an export and its version. A bad line fails it all: half an import is hard to notice.
pub(super) fn read(
    path: &Path,
    decided: &mut Decided,
    warnings: &mut Vec<String>,
) -> Result<(Vec<SourceFile>, u32)> {
    let invalid = |cause: String| {
        Error::invalid(t!("{path} can't be imported: {cause}", cause, path = path.display()))
            .hint(t!("give a folder, or a whole file that `otolith export` wrote"))
    };
    let mut reader = BufReader::new(open(path)?);
    let (mut found, mut promised, mut seen) = (Vec::new(), 0, 0);
    let mut exported = 1;
    for number in 1.. {
        let mut text = String::new();
        let read = reader.by_ref().take(LINE_BYTES).read_line(&mut text);
        if read.map_err(|cause| invalid(t!("line {number}: {cause}", number, cause)))? == 0 {
            break;
        } else if text.trim().is_empty() {
            continue;
        }
        seen += 1;
        let line = serde_json::from_str(&text).map_err(|cause| {
            invalid(t!(
                "line {number} is no record of an export ({cause})",
                number,
                cause = without_place(&cause)
            ))
        })?;
        if let ExportLine::Header { lines, .. } = line {
            promised = lines.saturating_add(seen);
        }
        for line in if let ExportLine::Export { records } = line { records } else { vec![line] } {
            check_version(path, &line)?;
            match line {
                ExportLine::Header { version, origin, .. } => {
                    (exported, decided.origin) = (version, origin)
                }
                ExportLine::Decision(record) => decided.records.push(*record),
                ExportLine::Forgotten { mark } => decided.marks.push(mark),
                line => found.extend(contents(line, number)),
            }
        }
    }
    if seen == 0 {
        return Err(invalid(t!("it is empty").into()));
    }
    if seen < promised {
        warnings.push(t!(
            "{path} has {seen} of the {promised} lines that were exported; it may have been cut short", seen, promised,
            path = path.display()
        ));
    }
    Ok((found, exported))
}

fn check_version(path: &Path, line: &ExportLine) -> Result<()> {
    match line {
        ExportLine::Header { version, .. } if *version > VERSION => {
            let message = t!(
                "{path} has version {version}, from a newer otolith",
                version,
                path = path.display()
            );
            Err(Error::conflict(message).hint(t!("upgrade otolith")))
        }
        _ => Ok(()),
    }
}

/// The parser's message without its line number, which counts within the one line it was given.
fn without_place(cause: &serde_json::Error) -> String {
    let message = cause.to_string();
    markdown::shorten(message.rsplit_once(" at line ").map_or(&message, |(cause, _)| cause), 120)
}

fn contents(line: ExportLine, number: usize) -> Option<SourceFile> {
    let name =
        |path: &str| if path.is_empty() { t!("line {number}", number) } else { path.to_string() };
    let (path, content) = match line {
        ExportLine::Item(line) if line.text.trim().is_empty() && line.title.trim().is_empty() => {
            (name(&line.path), Content::skipped(t!("an item with no text")))
        }
        ExportLine::Item(line) => {
            (name(&line.path), Content::Items { items: vec![line.into_item()], original: None })
        }
        ExportLine::Resource { path, .. } if !is_plain(&path) => {
            (name(&path), Content::skipped(t!("its path leaves the workspace")))
        }
        ExportLine::Resource { path, text } if folder::is_note_path(&path) || is_text(&path) => {
            (path.clone(), folder::note(&path, text))
        }
        ExportLine::Resource { path, .. } => (path, Content::skipped(t!("not a note"))),
        _ => return None,
    };
    Some(SourceFile { path, content })
}
