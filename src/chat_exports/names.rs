//! Telling an export from other files, and its parts from one another.

use std::fs;
use std::io::Read;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use regex::Regex;
use walkdir::WalkDir;

use crate::hosts::lines;
use crate::store::root;

/// An export lies at most this deep in the folder that it was unpacked to.
const DEPTH: usize = 4;
/// A file shows which service it is from within this many bytes.
const OPENING_BYTES: u64 = 256 << 10;

static NUMBERED_ZIP: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"(?i)^(conversations|memories|projects|light_metadata)([-_].*)?-0\d\d.*\.zip$")
        .expect("a valid pattern")
});

/// What a JSON file of an export holds.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) enum Holds {
    Conversations,
    Memories,
    Projects,
    Users,
}

impl Holds {
    /// What a file holds, by its name or its folder's. Exports and browsers add numbers to names.
    pub fn by_name(path: &str) -> Option<Self> {
        let path = path.to_lowercase();
        let mut names = path.rsplit('/');
        let name = names.next().filter(|name| name.ends_with(".json") && !name.starts_with('.'))?;
        let in_folder = || Self::opening(names.next()?).filter(|it| *it != Self::Conversations);
        Self::opening(name).or_else(in_folder)
    }

    fn opening(name: &str) -> Option<Self> {
        match name.split(|c: char| !c.is_ascii_alphabetic()).next()? {
            "conversations" => Some(Self::Conversations),
            "memories" => Some(Self::Memories),
            "projects" => Some(Self::Projects),
            "users" => Some(Self::Users),
            _ => None,
        }
    }

    /// What a renamed file holds, by the keys near its start.
    pub fn by_content(file: &Path) -> Option<Self> {
        let mut start = Vec::new();
        let text = lines::as_utf8(fs::File::open(file).ok()?);
        text.take(OPENING_BYTES).read_to_end(&mut start).ok()?;
        let has = |keys: [&str; 2]| {
            keys.iter().any(|key| memchr::memmem::find(&start, key.as_bytes()).is_some())
        };
        match start.trim_ascii_start().first()? {
            b'[' | b'{' if has([r#""mapping""#, r#""chat_messages""#]) => Some(Self::Conversations),
            b'[' | b'{' if has([r#""conversations_memory""#, r#""memory_files""#]) => {
                Some(Self::Memories)
            }
            _ => None,
        }
    }
}

pub(super) fn is_zip(name: &str) -> bool {
    root::has_extension(name, "zip") && !root::file_name(name).starts_with('.')
}

/// Whether a zip is named like one of an export's numbered parts, rather than like an upload.
pub(super) fn is_numbered_zip(name: &str) -> bool {
    NUMBERED_ZIP.is_match(root::file_name(name))
}

/// Whether a file with this name holds conversations or memories.
pub(super) fn has_chats(name: &str) -> bool {
    let in_zip = || Holds::opening(&root::file_name(name).to_lowercase());
    let holds = if is_numbered_zip(name) { in_zip() } else { Holds::by_name(name) };
    matches!(holds, Some(Holds::Conversations | Holds::Memories))
}

/// Claude's mail leads to this list of links, which is easily taken for the export itself.
pub(super) fn is_manifest(name: &str) -> bool {
    root::has_extension(name, "json") && root::file_name(name).starts_with("manifest-")
}

pub(super) fn starts_as_zip(file: &Path) -> bool {
    lines::bytes_at(file, 0, 4).is_ok_and(|start| start == b"PK\x03\x04")
}

/// A folder's plain files, each with its path from there.
pub(super) fn files_in(folder: &Path) -> Vec<(String, PathBuf)> {
    let entries = WalkDir::new(folder).max_depth(DEPTH).sort_by_file_name().into_iter();
    let shown = entries.filter_entry(|entry| {
        entry.depth() == 0 || !entry.file_name().to_string_lossy().starts_with('.')
    });
    let named = |path: PathBuf| {
        let name = path.strip_prefix(folder).unwrap_or(&path).to_string_lossy().replace('\\', "/");
        (name, path)
    };
    shown.flatten().map(|entry| entry.into_path()).filter(|it| it.is_file()).map(named).collect()
}

/// Whether a file or folder is to be read as an export. A folder of notes is not, whatever zip or
/// JSON lies among them. Markdown beside an export's conversations counts as an upload.
pub(crate) fn is_export(path: &Path) -> bool {
    if path.is_file() {
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        let is_renamed = || root::has_extension(&name, "json") && Holds::by_content(path).is_some();
        return is_zip(&name)
            || has_chats(&name)
            || is_manifest(&name)
            || starts_as_zip(path)
            || is_renamed();
    }
    let files = files_in(path);
    let is_proven = |(name, file): &&(String, PathBuf)| {
        has_chats(name) && (is_zip(name) || Holds::by_content(file).is_some())
    };
    let proven = files.iter().filter(is_proven);
    let homes = Vec::from_iter(proven.filter_map(|(_, file)| file.parent()));
    let has_notes = files.iter().any(|(name, file)| {
        root::is_markdown(name) && !homes.iter().any(|home| file.starts_with(home))
    });
    !has_notes && files.iter().any(|(name, _)| has_chats(name) || is_zip(name) || is_manifest(name))
}
