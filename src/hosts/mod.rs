//! The agents whose conversations otolith reads: a reader for each, and one table that describes them.
//!
//! A reader turns a host's records into [`event`]s. To add a host, write its module with a
//! [`Description`], and list it in [`Host`]. A host keeps its records in files of JSON [`lines`],
//! or in [`tables`].

pub(crate) mod calls;
mod claude_code;
mod codex;
pub(crate) mod event;
pub(crate) mod forgetting;
pub(crate) mod format;
mod hermes;
pub(crate) mod lines;
mod memo;
pub(crate) mod openclaw;
mod opencode;
pub(crate) mod pi;
mod speaker;
pub(crate) mod tables;

use std::io;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};
use serde_json::Value;

use self::event::{Event, Rewound, TranscriptRecord};
pub use self::hermes::{Audience, HermesTurn};
pub(crate) use self::memo::Memo;
pub use self::speaker::{JUDGING, Occasion};
use self::tables::Tables;
use crate::Environment;

/// A program whose transcripts can be read.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Host {
    #[serde(rename = "openclaw")]
    OpenClaw,
    ClaudeCode,
    Codex,
    #[serde(rename = "opencode")]
    OpenCode,
    Hermes,
    Pi,
}

/// One host's row of the table.
struct Description {
    name: &'static str,
    title: &'static str,
    program: &'static str,
    wiring: &'static str,
    folder: fn(&Environment) -> Option<PathBuf>,
    /// The folders that its files of conversations lie in, and at most how deep.
    transcripts: fn(&Environment) -> Vec<(PathBuf, usize)>,
    /// How the host's database is read. With one, its files only show that it has conversations.
    tables: Option<&'static Tables>,
    /// Whether a record has a shape that this host writes, and no other.
    wrote: fn(&Value) -> bool,
    /// Whether `read` understands a record, or passes over its kind on purpose.
    knows: fn(&Value) -> bool,
    read: for<'a> fn(&'a Value, &mut Memo) -> TranscriptRecord<'a>,
    /// The records that a transcript takes back. It is asked when [`Memo::may_rewind`] is set.
    rewound: fn(&Path) -> io::Result<Vec<Rewound>>,
    /// This host's own part of [`Host::is_attended`] and [`Host::is_typed`].
    is_attended: fn(Occasion) -> bool,
    is_typed: fn(&str) -> bool,
}

impl Host {
    pub const ALL: [Self; 6] =
        [Self::OpenClaw, Self::ClaudeCode, Self::Codex, Self::OpenCode, Self::Hermes, Self::Pi];

    fn description(self) -> &'static Description {
        match self {
            Self::OpenClaw => &openclaw::DESCRIPTION,
            Self::ClaudeCode => &claude_code::DESCRIPTION,
            Self::Codex => &codex::DESCRIPTION,
            Self::OpenCode => &opencode::DESCRIPTION,
            Self::Hermes => &hermes::DESCRIPTION,
            Self::Pi => &pi::DESCRIPTION,
        }
    }

    /// The host's name, as commands and the config spell it.
    pub fn name(self) -> &'static str {
        self.description().name
    }

    pub fn title(self) -> &'static str {
        self.description().title
    }

    /// The command that starts it.
    pub fn program(self) -> &'static str {
        self.description().program
    }

    /// What `setup` adds to it, in a few words.
    pub fn wiring(self) -> &'static str {
        self.description().wiring
    }

    /// Where it keeps its settings and transcripts. `None` if there is no home to look in.
    pub fn folder(self, environment: &Environment) -> Option<PathBuf> {
        (self.description().folder)(environment)
    }

    /// Folders within [`Self::folder`], each searched to `depth`.
    fn within(
        self,
        environment: &Environment,
        names: &[&str],
        depth: usize,
    ) -> Vec<(PathBuf, usize)> {
        let Some(home) = self.folder(environment) else { return Vec::new() };
        names.iter().map(|name| (home.join(name), depth)).collect()
    }

    /// Each folder of transcripts, with the depth to which it is searched.
    pub(crate) fn transcript_folders(self, environment: &Environment) -> Vec<(PathBuf, usize)> {
        (self.description().transcripts)(environment)
    }

    pub(crate) fn has_tables(self) -> bool {
        self.description().tables.is_some()
    }

    /// The host that writes records of this shape. OpenClaw's is the loosest, so it is asked last.
    pub(crate) fn of(record: &Value) -> Option<Self> {
        Self::ALL.into_iter().rev().find(|host| (host.description().wrote)(record))
    }

    /// Reads a record by itself, without the records before it.
    pub(crate) fn read(self, record: &Value) -> TranscriptRecord<'_> {
        self.read_next(record, &mut Memo::default())
    }

    pub(crate) fn read_next<'a>(self, record: &'a Value, memo: &mut Memo) -> TranscriptRecord<'a> {
        let mut read = (self.description().read)(record, memo);
        // Nobody knows who spoke in a message that can't be read, so the replies to it wait too.
        if self.misreads(record) {
            read.events = vec![Event::Noise];
        }
        read
    }

    pub(crate) fn rewound(self, transcript: &Path) -> io::Result<Vec<Rewound>> {
        (self.description().rewound)(transcript)
    }
}
