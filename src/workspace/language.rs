//! Which language the owner writes in.

use super::Workspace;
use crate::Result;
use crate::messages::Language;
use crate::store::raw::{self, Role};
use crate::store::{daily_log, root};
use crate::text::names::is_han;

/// How many of the newest daily logs, and of the newest raw files, are read.
const NEWEST_FILES: usize = 10;

#[doc(hidden)]
impl Workspace {
    /// Chinese if most of the owner's recent messages and lines of notes have Chinese in them.
    pub fn written_language(&self) -> Result<Language> {
        self.access.require_owner(t!("see what was captured"))?;
        let root = self.root();
        let read = |path: &str| root.read_text(path).ok().flatten().unwrap_or_default();
        let mut logs = root.files_in(root::MEMORY)?;
        logs.retain(|path| daily_log::is_log_path(path));
        let notes = logs.iter().rev().take(NEWEST_FILES).map(String::as_str);
        let mut texts = Vec::new();
        for note in notes.chain([root::MEMORY_FILE]).map(read) {
            let lines = note.lines().filter(|line| !line.starts_with(['#', '<']));
            texts.extend(lines.filter(|line| line.contains(char::is_alphabetic)).map(String::from));
        }
        for part in raw::parts(root)?.iter().rev().take(NEWEST_FILES) {
            let said = raw::parse_where(&read(&part.path), |message| message.role == Role::Owner);
            texts.extend(said.into_iter().map(|stored| stored.message.text));
        }
        let chinese = texts.iter().filter(|text| text.contains(is_han)).count();
        // Japanese has those characters too.
        let japanese =
            texts.iter().filter(|text| text.contains(|c| matches!(c, 'ぁ'..='ヿ'))).count();
        Ok(match 2 * chinese.saturating_sub(japanese) > texts.len() {
            true => Language::Chinese,
            false => Language::English,
        })
    }
}
