//! Setting a workspace up, and saying what is in it.

use std::collections::BTreeMap;

use jiff::{Timestamp, ZonedDateTime};
use serde::Serialize;

use super::judging::JudgeStatus;
use super::{IndexState, ModelStatus, OtherSkills, Workspace};
use crate::capture::{Host, LastCapture};
use crate::store::item::{Kind, Status};
use crate::store::state::State;
use crate::store::{daily_log, files, root, skill_files, topics};
use crate::upkeep::schedule::{LastRun, Runs, Step};
use crate::{Result, config};

/// Counts of what this profile may see.
#[derive(Debug, Clone, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Overview {
    pub workspace: String,
    pub profile: String,
    pub items: usize,
    /// How many items of each kind hold today.
    pub kinds: BTreeMap<Kind, usize>,
    pub statuses: BTreeMap<Status, usize>,
    pub expired: usize,
    pub logs: usize,
    pub topics: usize,
    pub raw_files: usize,
    /// Set only for the owner.
    #[serde(flatten)]
    pub runs: Option<LastRuns>,
    #[serde(flatten)]
    pub other_skills: OtherSkills,
    pub warnings: Vec<String>,
}

/// The state of the index, the models, capture, backups and upkeep.
#[derive(Debug, Clone, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct LastRuns {
    pub index: IndexState,
    /// Set if search by meaning is switched on.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub meaning: Option<ModelStatus>,
    /// Set if a language model is the judge.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub judge: Option<JudgeStatus>,
    pub captures: BTreeMap<Host, LastCapture>,
    pub last_backup: Option<Timestamp>,
    pub steps: BTreeMap<Step, LastRun>,
}

impl Workspace {
    /// Makes the folders, a config file, an overview and a template where they are missing, and returns what it made.
    #[doc(hidden)]
    pub fn init(&self, now: &ZonedDateTime) -> Result<Vec<String>> {
        self.access.require_owner(t!("set up the workspace"))?;
        let kinds = Kind::ALL.iter().map(|kind| format!("{}/{}", root::ITEMS, kind.folder()));
        let others = [
            root::SHORT_TERM,
            root::INDEXES,
            root::REPORTS,
            root::RAW,
            root::PRIVATE,
            root::ARCHIVE,
        ];
        let folders = kinds.chain(others.into_iter().chain(root::OWNER_ONLY).map(String::from));
        let mut missing: Vec<String> =
            folders.filter(|folder| !self.root().join(folder).is_dir()).collect();
        let has_config = self.root().join(root::CONFIG).exists();
        let lock = self.lock()?;
        for folder in &missing {
            self.root().make_folder(folder)?;
        }
        crate::store::roll::sign(self.root())?;
        if !self.root().join(root::CONFIG).exists() {
            files::create(&self.root().prepare(root::CONFIG)?, config::TEMPLATE.as_bytes())?;
        }
        missing.extend((!has_config).then(|| root::CONFIG.into()));
        missing.extend(skill_files::create_starters(self.root(), &lock, now.date())?);
        self.audit(now, "init", &missing);
        Ok(missing)
    }

    #[doc(hidden)]
    pub fn overview(&self, now: &ZonedDateTime) -> Result<Overview> {
        let shelf = self.shelf()?;
        let (mut kinds, mut statuses) = (BTreeMap::new(), BTreeMap::new());
        for item in &shelf.items {
            *statuses.entry(item.status).or_default() += 1;
            if item.holds(now.date()) {
                *kinds.entry(item.kind).or_default() += 1;
            }
        }
        let count = |folder: &str, wanted: fn(&str) -> bool| -> Result<usize> {
            let paths = self.root().files_in(folder)?;
            Ok(paths.iter().filter(|path| wanted(path) && self.access.may_read(path, &[])).count())
        };
        let mut warnings = shelf.warnings();
        let other_skills = self.other_skills(&mut warnings);
        let runs =
            self.access.is_owner().then(|| self.last_runs(&mut warnings, now)).transpose()?;
        self.audit(now, "status", [""; 0]);
        Ok(Overview {
            workspace: self.root().folder().display().to_string(),
            profile: self.profile().into(),
            items: shelf.items.len(),
            kinds,
            statuses,
            expired: shelf
                .items
                .iter()
                .filter(|item| item.status == Status::Active && item.is_expired(now.date()))
                .count(),
            logs: daily_log::paths(self.root())
                .iter()
                .filter(|(_, path)| self.access.may_read(path, &[]))
                .count(),
            topics: count(root::MEMORY, topics::is_topic_path)?,
            raw_files: count(root::RAW, root::is_markdown)?,
            runs,
            other_skills,
            warnings,
        })
    }

    /// An unreadable part is only a warning, since people run `status` when something is wrong.
    fn last_runs(&self, warnings: &mut Vec<String>, now: &ZonedDateTime) -> Result<LastRuns> {
        let mut warn = |error: crate::Error| warnings.push(error.to_string());
        let index = self.index_state()?;
        let meaning = self.model_status(false).map_err(&mut warn).ok();
        Ok(LastRuns {
            index,
            meaning: meaning.filter(|status| status.model.is_some() || status.problem.is_some()),
            judge: self.judge_status(now).map_err(&mut warn).ok().flatten(),
            captures: self.last_captures().map_err(&mut warn).unwrap_or_default(),
            last_backup: self
                .backups(now)
                .map_err(&mut warn)
                .unwrap_or_default()
                .first()
                .map(|backup| backup.time),
            steps: Runs::load(self.root()).map_err(&mut warn).unwrap_or_default().steps,
        })
    }
}
