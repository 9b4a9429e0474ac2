//! The one door for every front end. Each operation asks the profile, does its work, and is audited.

mod agenda;
mod backup;
mod browse;
mod capture;
mod catch_up;
mod context;
mod conversations;
mod derived;
mod doctor;
mod export;
mod forget;
mod get;
mod holdings;
mod import;
mod inspect;
mod items;
mod judging;
mod language;
mod listing;
mod meaning;
mod notes;
mod origins;
mod overview;
mod pages;
mod presence;
mod preview;
mod projects;
mod recall;
mod review;
mod revising;
mod scan;
mod search;
mod sharing;
mod skills;
mod tick;
mod tokens;
mod upgrade;
mod upkeep;
mod withdrawal;

use std::sync::Arc;

use jiff::ZonedDateTime;

pub use crate::llm::Purpose;
pub use crate::llm::calls::ModelCall;
pub use crate::pages::arrange::Arrangement;
pub use crate::projects::ProjectSummary;
pub use crate::search::listing::{Condition, DayTally, ListRow};
pub use crate::store::place::Project;
pub use crate::store::raw::Role;
pub use crate::store::skills::ProposedProfile;
pub use crate::tokens::{NewToken, Token, Tokens};
pub use crate::transfer::{Exported, FileReport, Outcome};
pub use backup::{
    Backup, BackupFormat, BackupKey, BackupMade, BackupOptions, BackupVerified, BackupsHolding,
    RestorePlan,
};
pub use browse::{TopicPage, WeeklyReport};
pub use conversations::{ConversationDay, FullConversation, Said};
pub use derived::Tags;
pub use doctor::Diagnosis;
pub use forget::Erasure;
pub use get::{Excerpt, Link, Span};
pub use holdings::{Holdings, Importable};
pub use import::{ImportRequest, Imported};
pub use inspect::{Changed, Inspected};
pub use items::{ItemFilter, ItemList, Saved};
pub use judging::{JudgeStatus, Judged};
pub use listing::{DayRecord, ListFilter, NO_PROJECT, ProjectRow, RowSort};
pub use meaning::{Background, ModelStatus};
pub use notes::{Noted, TopicChange, Working};
pub use origins::{AboutLine, NoteLine};
pub use overview::{LastRuns, Overview};
pub use preview::{Preview, Upcoming};
pub use projects::Destination;
pub use recall::{Conversation, Turn};
pub use review::{Awaiting, Promotion, ReviewQueue, ReviewReason, Ruling};
pub use revising::{Dropped, History};
pub use scan::{ScanRequest, Scanned};
pub use search::{IndexState, Indexed};
pub use skills::{KindCounts, OtherSkills, Startup, Summary, Verb};
pub use tick::Ticked;

pub use upkeep::{Cleaned, Cleaning};

use crate::access::{self, Access};
use crate::meaning::Meaning;
use crate::progress::Silent;
use crate::search::index::Index;
use crate::store::lock::WriteLock;
use crate::store::place::Place;
use crate::store::root::Root;
use crate::{Config, Progress, Result, audit};

/// A workspace, as one profile sees it.
///
/// Opening one touches no file. Operations take the time from the caller, in the owner's time zone.
pub struct Workspace {
    config: Config,
    access: Access,
    /// The name of the token that it acts for.
    token: Option<String>,
    place: Place,
    progress: Arc<dyn Progress>,
    /// The profiles of one server share `meaning` and `index`, so neither may depend on a profile.
    meaning: Arc<Meaning>,
    background: Option<Background>,
    index: Arc<Index>,
}

impl Workspace {
    /// Opens the workspace for its owner.
    pub fn open(config: Config) -> Result<Self> {
        Self::open_as(config, access::OWNER)
    }

    /// Opens the workspace under `owner`, `guest` or a profile from the config.
    pub fn open_as(config: Config, profile: &str) -> Result<Self> {
        let access = Access::for_profile(&config.settings.profiles, profile)?;
        Ok(Self {
            config,
            access,
            token: None,
            place: Place::default(),
            progress: Arc::new(Silent),
            meaning: Arc::default(),
            background: None,
            index: Arc::default(),
        })
    }

    /// The same workspace under other access, with no token. It shares the index and the model.
    fn under(&self, access: Access) -> Self {
        Self {
            config: self.config.clone(),
            access,
            token: None,
            place: self.place.clone(),
            progress: Arc::clone(&self.progress),
            meaning: Arc::clone(&self.meaning),
            background: self.background.clone(),
            index: Arc::clone(&self.index),
        }
    }

    /// Reports long jobs, such as a first index, to `progress`.
    #[must_use]
    pub fn with_progress(self, progress: Arc<dyn Progress>) -> Self {
        Self { progress, ..self }
    }

    /// The workspace's location and settings.
    pub fn config(&self) -> &Config {
        &self.config
    }

    /// The name of the profile that it was opened under.
    pub fn profile(&self) -> &str {
        self.access.name()
    }

    fn root(&self) -> &Root {
        &self.config.root
    }

    /// Every write starts here, so a profile that may not write never gets the lock.
    fn lock(&self) -> Result<WriteLock> {
        self.access.require_write()?;
        let lock = WriteLock::acquire(self.root())?;
        if !crate::store::format::is_current(self.root())? {
            self.upgrade(&lock, None)?;
        }
        Ok(lock)
    }

    /// Appends to the audit log. Errors are ignored, so a read-only disk fails no search or write.
    fn audit<P: AsRef<str>>(
        &self,
        now: &ZonedDateTime,
        operation: &str,
        paths: impl IntoIterator<Item = P>,
    ) {
        // Looking into a workspace that isn't there must not create it.
        if self.root().folder().is_dir() {
            let paths: Vec<P> = paths.into_iter().collect();
            let paths: Vec<&str> = paths.iter().map(AsRef::as_ref).collect();
            let (profile, token) = (self.profile(), self.token.as_deref());
            let _ = audit::record(self.root(), now.timestamp(), profile, token, operation, &paths);
        }
    }
}
