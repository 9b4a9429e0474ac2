//! The agents whose conversations otolith reads: a reader for each, and one table that describes them.
//!
//! A reader turns a host's records into [`event`]s. To add a host, write its module with a
//! [`Description`], and list it in [`Host`].

pub(crate) mod calls;
mod claude_code;
mod codex;
pub(crate) mod event;
pub(crate) mod forgetting;
pub(crate) mod lines;
mod memo;
pub(crate) mod openclaw;
mod speaker;

use std::io;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};
use serde_json::Value;

use self::event::{Record, Rewound};
pub(crate) use self::memo::Memo;
pub use self::speaker::{JUDGING, Occasion};
use crate::Environment;

/// A program whose transcripts can be read.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Host {
    #[serde(rename = "openclaw")]
    OpenClaw,
    ClaudeCode,
    Codex,
}

/// One host's row of the table.
struct Description {
    name: &'static str,
    title: &'static str,
    program: &'static str,
    wiring: &'static str,
    folder: fn(&Environment) -> Option<PathBuf>,
    /// Where in that folder its transcripts lie, and at most how deep.
    transcripts: &'static [(&'static str, usize)],
    /// Whether a record has a shape that this host writes.
    wrote: fn(&Value) -> bool,
    read: for<'a> fn(&'a Value, &mut Memo) -> Record<'a>,
    /// The records that a transcript takes back. It is asked when [`Memo::may_rewind`] is set.
    rewound: fn(&Path) -> io::Result<Vec<Rewound>>,
    /// This host's own part of [`Host::is_attended`] and [`Host::is_typed`].
    is_attended: fn(Occasion) -> bool,
    is_typed: fn(&str) -> bool,
}

impl Host {
    pub const ALL: [Self; 3] = [Self::OpenClaw, Self::ClaudeCode, Self::Codex];

    fn description(self) -> &'static Description {
        match self {
            Self::OpenClaw => &openclaw::DESCRIPTION,
            Self::ClaudeCode => &claude_code::DESCRIPTION,
            Self::Codex => &codex::DESCRIPTION,
        }
    }

    /// As commands and the config spell it.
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

    /// Each folder of transcripts, with the depth to which it is searched.
    pub(crate) fn transcript_folders(self, environment: &Environment) -> Vec<(PathBuf, usize)> {
        let Some(home) = self.folder(environment) else { return Vec::new() };
        let folders = self.description().transcripts.iter();
        folders.map(|(folder, depth)| (home.join(folder), *depth)).collect()
    }

    /// The host that writes records of this shape. OpenClaw's is the loosest, so it is asked last.
    pub(crate) fn of(record: &Value) -> Option<Self> {
        Self::ALL.into_iter().rev().find(|host| (host.description().wrote)(record))
    }

    /// A record by itself, out of its order.
    pub(crate) fn read(self, record: &Value) -> Record<'_> {
        self.read_next(record, &mut Memo::default())
    }

    pub(crate) fn read_next<'a>(self, record: &'a Value, memo: &mut Memo) -> Record<'a> {
        (self.description().read)(record, memo)
    }

    pub(crate) fn rewound(self, transcript: &Path) -> io::Result<Vec<Rewound>> {
        (self.description().rewound)(transcript)
    }
}
