//! Finds the transcripts that belong to this workspace.

use std::fs::{self, Metadata};
use std::io::ErrorKind;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use super::owners::Owners;
use super::{CaptureRequest, Intake};
use crate::error::IoContext;
use crate::hosts::event::Sender;
use crate::hosts::lines::{self, Lines};
use crate::hosts::openclaw::database::{self, Database};
use crate::hosts::openclaw::install::OpenClaw;
use crate::hosts::tables::Conversations;
use crate::hosts::{Host, format, pi};
use crate::{Environment, Error, Result};

#[derive(Debug)]
pub(super) struct Transcript {
    pub path: PathBuf,
    pub metadata: Metadata,
    pub is_database: bool,
    /// The host, if the path or the file as a whole shows it. Otherwise the first records do.
    pub host: Option<Host>,
    /// Whether the owner named the file, and so vouches for its direct messages.
    pub named: bool,
    pub owners: Rc<Owners>,
}

impl Transcript {
    /// The database's conversations. `None` for a file, and for OpenClaw's database.
    pub fn tables(&self) -> Result<Option<Conversations<'_>>> {
        let host = self.host.filter(|_| self.is_database);
        host.map_or(Ok(None), |host| Conversations::open(host, &self.path))
    }

    pub fn key(&self) -> String {
        self.path.to_string_lossy().into_owned()
    }
}

/// Transcripts, and what stood in the way of finding more.
pub(super) struct Search {
    pub found: Vec<Transcript>,
    pub warnings: Vec<String>,
    /// Whether an OpenClaw answers other people with the owner's chat in view.
    pub shares_direct_messages: bool,
    owners: Rc<Owners>,
}

impl Search {
    /// Finds the transcripts: databases first, as they say what was forgotten, then oldest files.
    pub fn run(intake: Intake, request: &CaptureRequest) -> Result<Self> {
        let (mut search, installs) = Self::start(intake);
        for (paths, named) in [(&request.transcripts, true), (&request.reported, false)] {
            paths.iter().try_for_each(|path| search.add_given(path, named))?;
        }
        if search.found.is_empty() {
            search.add_all(intake, &installs, is_live);
        }
        search.found.sort_by_cached_key(|found| {
            (!found.is_database, found.metadata.modified().ok(), found.path.clone())
        });
        search.found.dedup_by(|next, kept| next.path == kept.path);
        Ok(search)
    }

    /// Whether a sender is the owner, by otolith's config or OpenClaw's.
    pub fn is_owner(intake: Intake, sender: &Sender) -> bool {
        Self::start(intake).0.owners.include(sender)
    }

    /// As `run`, with the copies that are never captured from, like deleted and migrated sessions.
    pub fn every_copy(intake: Intake) -> Self {
        let (mut search, installs) = Self::start(intake);
        let is_copy = |name: &str| name.contains(".jsonl");
        search.add_all(intake, &installs, is_copy);
        for agent in installs.iter().flat_map(|install| &install.agents) {
            if agent.uses(intake.root.folder()) {
                search.add_folder(
                    &agent.sessions.with_file_name("session-sqlite-import-archive"),
                    3,
                    is_copy,
                );
            }
        }
        search
    }

    fn start(intake: Intake) -> (Self, Vec<OpenClaw>) {
        let environment = intake.environment;
        let mut installs = vec![OpenClaw::find(environment)];
        if OpenClaw::state_folder(environment).as_deref() != intake.root.folder().parent() {
            installs.push(OpenClaw::around(intake.root.folder(), environment));
        }
        let warnings =
            installs.iter().filter_map(|found| Some(found.as_ref().err()?.to_string())).collect();
        let installs: Vec<OpenClaw> = installs.into_iter().flatten().flatten().collect();
        let mut owners = intake.owners.to_vec();
        owners.extend(installs.iter().flat_map(|install| install.owners.clone()));
        let shares_direct_messages = installs.iter().any(OpenClaw::shares_direct_messages);
        let owners = Rc::new(Owners(owners));
        (Self { found: Vec::new(), warnings, shares_direct_messages, owners }, installs)
    }

    fn add_all(&mut self, intake: Intake, installs: &[OpenClaw], wanted: fn(&str) -> bool) {
        let agents = installs.iter().flat_map(|install| &install.agents);
        for agent in agents.filter(|agent| agent.uses(intake.root.folder())) {
            self.add(&agent.database, true);
            self.add_folder(&agent.sessions, 1, wanted);
            if let Some(moved) = &agent.moved_database {
                let before = self.found.len();
                self.add(moved, true);
                self.add_folder(moved.parent().unwrap_or(moved), 1, wanted);
                if self.found.len() == before {
                    self.warnings.push(t!(
                        "OpenClaw's session.store leads to {moved}, which is not there, so no new \
                         conversation of agent {id} is captured; name its database with `scan --transcript`",
                        moved = moved.display(),
                        id = agent.id
                    ));
                }
            }
        }
        for host in &intake.settings.hosts {
            self.add_host(*host, intake.environment, wanted);
        }
    }

    fn add_host(&mut self, host: Host, environment: &Environment, wanted: fn(&str) -> bool) {
        let (before, folders) = (self.found.len(), host.transcript_folders(environment));
        host.databases(environment).iter().for_each(|path| self.add(path, true));
        for (folder, depth) in folders.iter().filter(|_| !host.has_tables()) {
            self.add_folder(folder, *depth, wanted);
        }
        self.found[before..].iter_mut().for_each(|found| found.host = Some(host));
        if self.found.len() == before
            && let Some(path) = folders.iter().find_map(|(folder, depth)| stray_in(folder, *depth))
        {
            let cause =
                t!("it has {path}, and nothing of a kind that is read", path = path.display());
            self.warnings.push(format::changed(Some(host), &cause));
        }
    }

    fn add_folder(&mut self, folder: &Path, depth: usize, wanted: fn(&str) -> bool) {
        for entry in walkdir::WalkDir::new(folder).min_depth(1).max_depth(depth) {
            match entry {
                Ok(entry) if wanted(&entry.file_name().to_string_lossy()) => {
                    self.add(entry.path(), false)
                }
                Ok(_) => {}
                Err(error) => {
                    let path = error.path().unwrap_or(folder).to_path_buf();
                    self.warn(&path, &error.into());
                }
            }
        }
    }

    pub fn add(&mut self, path: &Path, is_database: bool) {
        match fs::metadata(path) {
            Ok(metadata) if metadata.is_file() => {
                let owners = Rc::clone(&self.owners);
                self.found.push(Transcript {
                    path: path.into(),
                    metadata,
                    is_database,
                    host: None,
                    named: false,
                    owners,
                });
            }
            Ok(_) => {}
            Err(error) => self.warn(path, &error),
        }
    }

    fn warn(&mut self, path: &Path, error: &std::io::Error) {
        if error.kind() != ErrorKind::NotFound {
            self.warnings.push(Error::io("read", path, error).to_string());
        }
    }

    fn add_given(&mut self, path: &Path, named: bool) -> Result<()> {
        let path = std::path::absolute(path).cannot("read the transcript", path)?;
        let metadata = fs::metadata(&path).cannot("read the transcript", &path)?;
        let refusal = |cause: &str| {
            Error::invalid(t!("{path} is not a transcript: {cause}", cause, path = path.display()))
                .hint(t!(
                    "name a session file or the database of a host that `otolith setup` knows"
                ))
        };
        if !metadata.is_file() {
            return Err(refusal(t!("it is not a plain file")));
        }
        let start = lines::bytes_at(&path, 0, 16).cannot("read the transcript", &path)?;
        let is_database = start == database::MAGIC;
        let mut host = (!is_database && pi::wrote_file(&path)).then_some(Host::Pi);
        if is_database && !Database::open(&path)?.has_transcripts() {
            let lack = t!("the database has no table of events, nor any other host's tables");
            host = Some(Host::of_database(&path).ok_or_else(|| refusal(lack))?);
        }
        if !is_database
            && !start.trim_ascii().is_empty()
            && !has_records(&path).cannot("read", &path)?
        {
            return Err(refusal(t!("it has no line of JSON that a known host writes")));
        }
        self.found.push(Transcript {
            path,
            metadata,
            is_database,
            host,
            named,
            owners: Rc::clone(&self.owners),
        });
        Ok(())
    }
}

/// A file that is named as a conversation would be, with an ID or a date.
fn stray_in(folder: &Path, depth: usize) -> Option<PathBuf> {
    let entries = walkdir::WalkDir::new(folder).min_depth(1).max_depth(depth).into_iter().flatten();
    let mut files = entries.filter(|entry| entry.file_type().is_file());
    let has_id = |name: &str| name.contains(|c: char| c.is_ascii_digit()) && !name.starts_with('.');
    files.find(|file| has_id(&file.file_name().to_string_lossy())).map(|file| file.into_path())
}

/// Whether a name is `<id>.jsonl`, even reset or compressed, and no lock, backup or deleted one.
fn is_live(name: &str) -> bool {
    let Some((_, suffix)) = name.split_once(".jsonl") else { return false };
    let is_side_file =
        [".deleted.", ".checkpoint.", ".trajectory."].iter().any(|mark| name.contains(mark));
    !is_side_file && (matches!(suffix, "" | ".zst") || suffix.starts_with(".reset."))
}

/// Whether a known host's record is among the first lines, or the first is still being written.
fn has_records(path: &Path) -> std::io::Result<bool> {
    const FIRST_LINES: usize = 1000;
    let mut lines = Lines::open(path, 0)?;
    for _ in 0..FIRST_LINES {
        match lines.read()? {
            Some(Ok(record)) if Host::of(&record).is_some() => return Ok(true),
            Some(_) => {}
            None => return Ok(lines.unfinished && lines.offset == 0),
        }
    }
    Ok(false)
}
