//! What there is to browse under this profile.

use jiff::civil::{Date, ISOWeekDate, Weekday};
use jiff::{ToSpan, ZonedDateTime};

use super::Workspace;
use super::judging::JudgeStatus;
use crate::audit::{self, AuditEntry};
use crate::llm::calls::{Calls, ModelCall};
use crate::store::state::State;
use crate::store::topics::page::Page;
use crate::store::{root, topics};
use crate::text::secrets;
use crate::{Result, access};

/// Where people and other skills keep topics of their own.
const TOPICS_FOLDER: &str = "memory/topics";

#[derive(Debug, Clone)]
pub struct TopicPage {
    pub path: String,
    pub name: String,
    /// Its own, or else the first thing that it says.
    pub description: String,
    /// Whether otolith keeps a block in it, and can rename and join it.
    pub is_kept: bool,
}

#[derive(Debug, Clone)]
pub struct WeeklyReport {
    pub path: String,
    /// Such as `2026-W10`.
    pub name: String,
    /// Its Monday and Sunday.
    pub week: Option<(Date, Date)>,
}

#[doc(hidden)]
impl Workspace {
    pub fn topics(&self) -> Result<Vec<TopicPage>> {
        let paths = [self.root().files_in(root::MEMORY)?, self.root().files_under(TOPICS_FOLDER)?];
        let mut found = Vec::from_iter(paths.iter().flatten().filter_map(|path| self.topic(path)));
        found.sort_by_cached_key(|topic| topic.name.to_lowercase());
        Ok(found)
    }

    /// `None` unless the file is a topic that this profile may read.
    pub fn topic(&self, path: &str) -> Option<TopicPage> {
        let is_kept = path.rsplit_once('/')?.0 == root::MEMORY && topics::is_topic_path(path);
        let is_topic = is_kept || root::is_under(path, TOPICS_FOLDER) && root::is_markdown(path);
        (is_topic && self.access.may_read(path, &[])).then_some(())?;
        let text = self.root().read_text(path).ok().flatten().unwrap_or_default();
        let topics::Topic { path, name, description } = topics::describe(path, &text);
        let page = Page::read(&path, &text);
        let has_own = !description.is_empty() && description != page.other_names().join(", ");
        let description = match page.lines().first() {
            Some(line) if !has_own => secrets::mask(&line.text).text.into_owned(),
            _ => description,
        };
        Some(TopicPage { path, name, description, is_kept })
    }

    /// Newest first.
    pub fn reports(&self) -> Result<Vec<WeeklyReport>> {
        let mut paths = self.root().files_in(root::REPORTS)?;
        paths.retain(|path| root::is_markdown(path) && self.access.may_read(path, &[]));
        let report = |path: String| {
            let name = root::file_stem(&path).to_string();
            WeeklyReport { week: week_named(&name), name, path }
        };
        Ok(paths.into_iter().rev().map(report).collect())
    }

    /// Oldest first.
    pub fn audit_log(&self) -> Result<Vec<AuditEntry>> {
        self.access.require_owner(t!("read the audit log"))?;
        audit::entries(self.root())
    }

    /// The newest `most` of the entries that are `wanted`, newest first.
    pub fn latest_audited(
        &self,
        most: usize,
        wanted: impl Fn(&AuditEntry) -> bool,
    ) -> Result<Vec<AuditEntry>> {
        self.access.require_owner(t!("read the audit log"))?;
        audit::latest(self.root(), most, wanted)
    }

    /// How the models stand today, if any judges, and the latest calls, newest first.
    pub fn model_calls(
        &self,
        now: &ZonedDateTime,
    ) -> Result<(Option<JudgeStatus>, Vec<ModelCall>)> {
        self.access.require_owner(t!("read the audit log"))?;
        let calls = Calls::load(self.root())?.latest;
        Ok((self.judge_status(now)?, calls.into_iter().rev().collect()))
    }

    /// The profiles whose view this one may borrow: all of them for the owner, else only its own.
    pub fn viewable_profiles(&self) -> Vec<&str> {
        if self.access.is_owner() {
            access::profile_names(&self.config.settings.profiles)
        } else {
            vec![self.profile()]
        }
    }

    pub fn is_owner(&self) -> bool {
        self.access.is_owner()
    }

    pub fn may_write(&self) -> bool {
        self.access.require_write().is_ok()
    }
}

fn week_named(name: &str) -> Option<(Date, Date)> {
    let (year, week) = name.split_once("-W")?;
    let monday = ISOWeekDate::new(year.parse().ok()?, week.parse().ok()?, Weekday::Monday).ok()?;
    Some((monday.date(), monday.date().saturating_add(6.days())))
}
