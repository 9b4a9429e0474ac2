//! Checksums of what `forget` erased from notes and messages, which has no ID to record.
//!
//! They recognise an erased line that a merge with another machine's version brings back. They are
//! kept in `vault/`, out of git, and are too short to confirm a guess at the words.

use std::collections::HashSet;

use super::lock::WriteLock;
use super::root::{self, Root};
use super::{files, source::Origin};
use crate::Result;
use crate::hash::stable_hash;

#[derive(Debug, Default)]
pub(crate) struct Erasures(HashSet<String>);

fn prefix() -> String {
    format!("{}/lines.", root::HISTORY)
}

fn checksum(place: &str, text: &str) -> String {
    format!("{:06x}", stable_hash(&format!("{place} {}", text.trim())) >> 40)
}

impl Erasures {
    /// Loads one machine's checksums, or every machine's if `machine` is empty.
    pub fn load(root: &Root, machine: &str) -> Result<Self> {
        let (mut all, prefix) = (Self::default(), prefix() + machine);
        for path in root.files_in(root::HISTORY)?.iter().filter(|path| path.starts_with(&prefix)) {
            let text = files::read(&root.join(path))?.map(|file| file.text).unwrap_or_default();
            all.0.extend(text.lines().map(String::from));
        }
        Ok(all)
    }

    /// Notes the lines that a note loses, except headings and lines that otolith marked.
    pub fn note_lines(&mut self, path: &str, before: &str, after: &str) {
        let kept = HashSet::<&str>::from_iter(after.lines());
        let is_plain = |line: &&str| {
            line.contains(char::is_alphanumeric)
                && !line.starts_with('#')
                && !line.contains("<!-- otolith:")
        };
        let gone = before.lines().filter(|line| !kept.contains(line)).filter(is_plain);
        self.0.extend(gone.map(|line| checksum(path, line)));
    }

    pub fn note_part(&mut self, origin: &Origin, part: &str) {
        self.0.insert(checksum(&origin.to_string(), part));
    }

    pub fn has_line(&self, path: &str, line: &str) -> bool {
        !self.0.is_empty() && self.0.contains(&checksum(path, line))
    }

    pub fn has_part(&self, origin: &Origin, part: &str) -> bool {
        self.has_line(&origin.to_string(), part)
    }

    /// Appends the new checksums to this machine's list.
    pub fn record(&self, root: &Root, _: &WriteLock) -> Result<()> {
        let known = Self::load(root, root.machine())?;
        let mut new = Vec::from_iter(self.0.difference(&known.0).map(|sum| format!("{sum}\n")));
        new.sort();
        let path = format!("{}{}.sums", prefix(), root.machine());
        if new.is_empty() { Ok(()) } else { files::append(&root.prepare(&path)?, &new.concat()) }
    }
}
