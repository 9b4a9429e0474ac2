//! Which of the hosts' own files still hold what the owner asked to forget.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Read};
use std::path::{Path, PathBuf};

use serde_json::Value;

use super::cursors::Cursors;
use super::discover::Search;
use super::lines::{self, Lines};
use super::openclaw::database::Database;
use super::{Host, Intake, event};
use crate::Result;
use crate::error::IoContext;
use crate::hosts::tables::Conversations;
use crate::store::state::State;
use crate::text::plain::{Sieve, plain};

/// The longest line that is screened. A longer one is left to the reader, which streams it.
const LINE_BYTES: u64 = 8 << 20;

/// Looks through the transcripts that can be found, and those that were ever named.
///
/// One that can't be read is listed too, as it may hold anything.
pub(crate) fn transcripts_holding(
    intake: Intake,
    conversations: &[String],
    text: Option<&str>,
) -> Vec<PathBuf> {
    let text = text.map(plain).filter(|text| !text.is_empty());
    if conversations.is_empty() && text.is_none() {
        return Vec::new();
    }
    let wanted = Wanted { conversations, sieve: Sieve::new(&text), text };
    let mut search = Search::every_copy(intake);
    let cursors = Cursors::load(intake.root).unwrap_or_default();
    cursors.files.keys().for_each(|path| search.add(Path::new(path), false));
    cursors
        .databases
        .keys()
        .chain(cursors.tables.keys())
        .for_each(|path| search.add(Path::new(path), true));
    search.found.sort_by(|a, b| a.path.cmp(&b.path));
    search.found.dedup_by(|next, kept| next.path == kept.path);
    let holding = search.found.into_iter().filter(|found| {
        let holds = if found.is_database { Wanted::is_in_database } else { Wanted::is_in_file };
        holds(&wanted, &found.path).unwrap_or(true)
    });
    holding.map(|found| found.path).collect()
}

struct Wanted<'a> {
    conversations: &'a [String],
    text: Option<String>,
    sieve: Sieve,
}

impl Wanted<'_> {
    fn is_in_file(&self, path: &Path) -> Result<bool> {
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        if self.is_conversation(event::conversation_in_name(&name)) {
            return Ok(true);
        }
        if self.text.is_some() && !self.may_be_in(path).cannot("read", path)? {
            return Ok(false);
        }
        let mut lines = Lines::open(path, 0).cannot("read", path)?;
        while let Some(line) = lines.read().cannot("read", path)? {
            let record = line.unwrap_or_default();
            let conversation = Host::of(&record).and_then(|host| host.read(&record).conversation);
            if conversation.is_some_and(|id| self.is_conversation(id)) || self.is_in(&record) {
                return Ok(true);
            }
            if conversation.is_some() && self.text.is_none() {
                break;
            }
        }
        Ok(false)
    }

    /// A quick screen by letters, without parsing: false if no line can hold what is wanted.
    fn may_be_in(&self, path: &Path) -> io::Result<bool> {
        let is_as_in_json =
            |id: &String| id.bytes().all(|it| it.is_ascii_alphanumeric() || b"-_.:".contains(&it));
        let (mut file, mut line) =
            (BufReader::with_capacity(64 << 10, File::open(path)?), Vec::new());
        if !lines::is_plain(file.fill_buf()?) || !self.conversations.iter().all(is_as_in_json) {
            return Ok(true);
        }
        while (&mut file).take(LINE_BYTES).read_until(b'\n', &mut line)? > 0 {
            let json = encoding_rs::UTF_8.decode_without_bom_handling(&line).0;
            let is_named = self.conversations.iter().any(|id| json.contains(id));
            if is_named || line.len() as u64 == LINE_BYTES || self.sieve.passes_json(&json) {
                return Ok(true);
            }
            line.clear();
        }
        Ok(false)
    }

    fn is_in_database(&self, path: &Path) -> Result<bool> {
        if let Some(host) = Host::of_database(path)
            && let Some(tables) = Conversations::open(host, path)?
        {
            return self.is_in_tables(&tables);
        }
        let database = Database::open(path)?;
        let sessions = database.sessions()?;
        let mut holds = sessions.iter().any(|session| self.is_conversation(session));
        for session in &sessions {
            if holds || self.text.is_none() {
                break;
            }
            database.each_event(session, None, 0..=i64::MAX, |_, _, line| {
                holds |= line.is_ok_and(|record| self.is_in(&record));
                Ok(())
            })?;
        }
        Ok(holds)
    }

    fn is_in_tables(&self, tables: &Conversations) -> Result<bool> {
        let sessions = tables.sessions()?;
        let mut holds = sessions.iter().any(|session| self.is_conversation(&session.id));
        for session in &sessions {
            if holds || self.text.is_none() {
                break;
            }
            tables.each_record(&session.id, &mut |record, _| {
                holds |= self.is_in(&record);
                !holds
            })?;
        }
        Ok(holds)
    }

    fn is_conversation(&self, id: &str) -> bool {
        self.conversations.iter().any(|wanted| wanted == id)
    }

    fn is_in(&self, value: &Value) -> bool {
        let Some(wanted) = &self.text else { return false };
        match value {
            Value::String(text) => self.sieve.passes(text) && plain(text).contains(wanted),
            Value::Array(items) => items.iter().any(|item| self.is_in(item)),
            Value::Object(fields) => fields.values().any(|field| self.is_in(field)),
            _ => false,
        }
    }
}
