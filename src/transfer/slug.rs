//! From the name that Claude Code gives a project back to the project's folder.

use std::path::{Path, PathBuf};

use super::auto_memory::{AutoMemory, children};
use crate::hosts::lines::Lines;

/// A transcript names its folder within this many records.
const FIRST_RECORDS: usize = 50;
/// A longer name is cut here, and ends in a hash.
const LONGEST: usize = 200;

impl AutoMemory {
    /// The folder that the memories are about. Many paths give one slug, so the transcripts beside
    /// them are asked first, and the disk counts only if one folder fits.
    pub fn worked_in(&self) -> Option<PathBuf> {
        let (slug, home) = (self.slug()?, self.folder.parent()?);
        let is_transcript = |path: &PathBuf| path.extension().is_some_and(|it| it == "jsonl");
        let transcripts = children(home).into_iter().filter(is_transcript);
        let mut named = transcripts.filter(|path| path.is_file()).filter_map(|path| {
            let mut records = Lines::open(&path, 0).ok()?.records().take(FIRST_RECORDS);
            records.find_map(|record| record["cwd"].as_str().map(PathBuf::from))
        });
        let start = &slug[..slug.floor_char_boundary(LONGEST)];
        named.find(|folder| slug_of(folder).starts_with(start)).or_else(|| {
            let top = slug.split_once("--").filter(|(drive, _)| drive.len() == 1 && cfg!(windows));
            let top = top.map_or("/".into(), |(drive, _)| format!("{drive}:\\"));
            <[PathBuf; 1]>::try_from(fitting(Path::new(&top), slug)).ok().map(|[only]| only)
        })
    }
}

fn slug_of(folder: &Path) -> String {
    let letter = |unit: u16| u8::try_from(unit).ok().filter(u8::is_ascii_alphanumeric);
    folder
        .to_string_lossy()
        .encode_utf16()
        .map(|unit| letter(unit).map_or('-', char::from))
        .collect()
}

/// The folders at or below `folder` that have this slug.
fn fitting(folder: &Path, slug: &str) -> Vec<PathBuf> {
    match slug.strip_prefix(&slug_of(folder)) {
        Some(_) if !folder.is_dir() => Vec::new(),
        Some("") => vec![folder.into()],
        Some(_) => children(folder).iter().flat_map(|child| fitting(child, slug)).collect(),
        None => Vec::new(),
    }
}
