//! Items: one lasting fact to a file, in memU-lite's format.

mod derived;
pub(crate) mod due;
mod fields;
pub(super) mod id;
mod layout;
mod mask;
mod parse;
pub(crate) mod render;
mod request;
mod sides;
pub(super) mod stamp;

use std::collections::HashSet;
use std::ops::RangeInclusive;

use jiff::civil::Date;
use serde::Serialize;

pub use crate::text::dates::Every;
pub(crate) use derived::{DerivedMemo, term_key, wording};
pub(crate) use due::read_date;
pub use id::looks_like_id;
pub(crate) use id::{derived_id, id_in_name, is_derived_id, renumbered};
pub(crate) use mask::mask_by_title;
pub(crate) use parse::{ItemFile, parse, split_tags};
pub use request::ItemFields;
pub(crate) use sides::sides;
pub(crate) use stamp::Trail;

use super::category::Category;
use super::root;
use super::source::{self, Source};
use crate::messages::Language;
use crate::text::markdown;
use crate::text::vocabulary::vocabulary;

vocabulary! {
    /// What an item is about.
    #[non_exhaustive]
    pub enum Kind as "kind" {
        /// How the owner wants things.
        Preference = "preference" | "preferences" | "pref" | "偏好",
        /// A fact.
        Knowledge = "knowledge" | "fact" | "facts" | "知识" | "事实",
        /// A person or an organisation.
        Relationship = "relationship" | "relationships" | "entity" | "person" | "关系" | "人物",
        /// Something to do.
        Task = "task" | "tasks" | "todo" | "任务" | "待办",
        /// How to do something.
        Skill = "skill" | "skills" | "技能",
        /// Something that happened or was decided.
        Event = "event" | "events" | "事件",
        /// What a mistake taught.
        Lesson = "lesson" | "lessons" | "episode" | "教训" | "经验",
        /// How the agent should be.
        Persona = "persona" | "personas" | "人设" | "人格",
    }
}

vocabulary! {
    /// Where an item is in its life.
    #[non_exhaustive]
    pub enum Status as "status" {
        /// The item still holds.
        Active = "active" | "open" | "pending" | "in progress" | "进行中" | "有效" | "活跃" | "待办",
        /// A task that is done.
        Completed = "completed" | "complete" | "done" | "完成" | "已完成",
        /// A newer item took its place.
        Replaced = "replaced" | "superseded" | "已替换" | "已取代",
        /// Moved to the archive.
        Archived = "archived" | "归档" | "已归档",
    }
}

vocabulary! {
    /// How sure its source was.
    #[non_exhaustive]
    pub enum Confidence as "confidence" {
        /// Saved on purpose, or kept in review.
        High = "high" | "高",
        /// Made by the judge or by upkeep, and taken as sure.
        Medium = "medium" | "中",
        /// A guess, which is found but not told.
        Low = "low" | "低",
    }
}

impl Kind {
    pub(crate) fn letter(self) -> char {
        self.facts().0
    }

    /// The kind's folder. The plural names are those that memU-lite's installer makes.
    pub(crate) fn folder(self) -> &'static str {
        self.facts().1
    }

    /// The heading over a list of items of this kind.
    #[doc(hidden)]
    pub fn heading(self, language: Language) -> &'static str {
        language.pick(self.facts().2, self.facts().3)
    }

    fn facts(self) -> (char, &'static str, &'static str, &'static str) {
        match self {
            Self::Preference => ('P', "preferences", "Preferences", "偏好"),
            Self::Knowledge => ('K', "knowledge", "Knowledge", "知识"),
            Self::Relationship => ('R', "relationships", "People", "人物"),
            Self::Task => ('T', "tasks", "Tasks", "任务"),
            Self::Skill => ('S', "skills", "Skills", "技能"),
            Self::Event => ('E', "events", "Events", "事件"),
            Self::Lesson => ('L', "lessons", "Lessons", "教训"),
            Self::Persona => ('A', "persona", "Persona", "人设"),
        }
    }
}

/// One lasting fact.
#[derive(Debug, Clone, PartialEq, Serialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Item {
    /// Such as `K-20260511-002`.
    pub id: String,
    /// What it is about.
    pub kind: Kind,
    /// One line.
    pub title: String,
    /// The fact itself.
    pub text: String,
    /// Whatever else someone wrote in its file, outside the fields.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub notes: String,
    /// Its file, relative to the workspace.
    pub path: String,
    /// Where it is in its life. Expiry doesn't change the status.
    pub status: Status,
    /// The day that it was learned.
    pub date: Option<Date>,
    /// Without their `#`.
    pub tags: Vec<String>,
    /// The IDs of related items.
    pub links: Vec<String>,
    /// Where it came from, in words.
    pub source: Option<String>,
    /// How sure that source was. JSON also has `guess`, which is whether this is low.
    #[serde(flatten, serialize_with = "with_guess")]
    pub confidence: Option<Confidence>,
    /// The first day on which it no longer holds.
    pub expires: Option<Date>,
    /// The day that it is due or, if that is vague, the last on which it may be.
    pub due: Option<Date>,
    /// If the date is vague, as "in November" is: the first day on which it may be due.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub due_from: Option<Date>,
    /// How often it repeats.
    pub every: Option<Every>,
    /// For a task that repeats: its first due date, once `due` has moved on.
    #[serde(skip)]
    pub(crate) repeats_from: Option<Date>,
    /// For a task: the last day after `date` on which someone mentioned it.
    #[serde(skip)]
    pub(crate) mentioned: Option<Date>,
    /// The ID of the item whose place it took.
    pub replaces: Option<String>,
    /// The ID of the item that took its place.
    pub replaced_by: Option<String>,
    /// The raw messages that it came from, each as `conversation/message`.
    pub cites: Vec<String>,
    /// The project that it belongs to.
    pub project: Option<String>,
    /// For a task: the ID of the memory that reported it done.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub closed_by: Option<String>,
    /// For a guess: the ID of the sure memory that it contradicts.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub conflicts_with: Option<String>,
    /// The links behind `cites`, and those to notes and entries. Change them with [`Self::cite`].
    #[serde(skip)]
    pub(crate) sources: Vec<Source>,
    /// Whether its text is no longer the one that its sources gave.
    #[serde(skip)]
    pub(crate) corrected: bool,
    /// For a log's entry: its section.
    #[serde(skip)]
    pub(crate) category: Option<Category>,
    /// For an archived item: the status to restore, unless that is active.
    #[serde(skip)]
    pub(crate) archived_as: Option<Status>,
    /// Whether its file's heading was cut from a text that has since been changed with an editor.
    #[serde(skip)]
    pub(crate) has_stale_heading: bool,
    #[serde(skip)]
    pub(crate) trail: Trail,
    #[serde(skip)]
    pub(crate) memo: DerivedMemo,
}

fn with_guess<S: serde::Serializer>(
    confidence: &Option<Confidence>,
    serializer: S,
) -> Result<S::Ok, S::Error> {
    #[derive(Serialize)]
    struct Standing {
        confidence: Option<Confidence>,
        guess: bool,
    }
    Standing { confidence: *confidence, guess: *confidence == Some(Confidence::Low) }
        .serialize(serializer)
}

impl Category {
    /// The kind of item that a memory of this category is, or becomes.
    pub(crate) fn kind(self) -> Kind {
        match self {
            Self::Done | Self::Decision | Self::Finding | Self::Config => Kind::Event,
            Self::Lesson => Kind::Lesson,
            Self::Pending => Kind::Task,
            Self::Preference => Kind::Preference,
            Self::Fact => Kind::Knowledge,
        }
    }
}

impl Item {
    const TITLE_CHARACTERS: usize = 60;

    /// An active item that has no ID or file yet.
    pub(crate) fn draft(kind: Kind, text: &str, date: Date) -> Self {
        let text = markdown::tidy(text);
        Self { title: Self::title_for(&text), text, date: Some(date), ..Self::blank(kind) }
    }

    pub(crate) fn blank(kind: Kind) -> Self {
        Self {
            id: String::new(),
            kind,
            title: String::new(),
            text: String::new(),
            notes: String::new(),
            path: String::new(),
            status: Status::Active,
            date: None,
            tags: Vec::new(),
            links: Vec::new(),
            source: None,
            confidence: None,
            expires: None,
            due: None,
            due_from: None,
            every: None,
            repeats_from: None,
            mentioned: None,
            replaces: None,
            replaced_by: None,
            cites: Vec::new(),
            project: None,
            closed_by: None,
            conflicts_with: None,
            sources: Vec::new(),
            corrected: false,
            category: None,
            archived_as: None,
            has_stale_heading: false,
            trail: Trail::default(),
            memo: DerivedMemo::default(),
        }
    }

    /// Adds links to where it came from.
    pub(crate) fn cite(&mut self, sources: &[Source]) {
        source::merge(&mut self.sources, sources);
        self.cites = self.sources.iter().filter_map(Source::message).map(String::from).collect();
    }

    /// Whether the item is a guess: search finds it, but the context doesn't state it as fact.
    pub fn is_guess(&self) -> bool {
        self.confidence == Some(Confidence::Low)
    }

    /// Whether someone saved it on purpose, or kept it in review.
    pub(crate) fn is_kept(&self) -> bool {
        self.confidence == Some(Confidence::High)
    }

    pub(crate) fn title_for(text: &str) -> String {
        markdown::shorten(
            &markdown::one_line(text.lines().next().unwrap_or("")),
            Self::TITLE_CHARACTERS,
        )
    }

    /// Whether the title says something that the text doesn't start with.
    #[doc(hidden)]
    pub fn has_own_title(&self) -> bool {
        let title = self.title.trim_end_matches('…');
        if self.text.starts_with(title) {
            return false;
        }
        let (mut words, mut wanted) =
            (self.text.split_whitespace(), title.split_whitespace().peekable());
        // Word by word, as the text may be long and this is asked for each of its passages.
        while let Some(word) = wanted.next() {
            let is_last = wanted.peek().is_none();
            if !words.next().is_some_and(|own| own == word || is_last && own.starts_with(word)) {
                return true;
            }
        }
        false
    }

    /// The title, if it adds anything, and the text, on one line.
    #[doc(hidden)]
    pub fn summary(&self) -> String {
        let text = markdown::one_line(&self.text);
        match (self.has_own_title(), text.is_empty()) {
            (true, false) => format!("{}: {text}", self.title),
            (true, true) => self.title.clone(),
            (false, _) => text,
        }
    }

    /// The note and its lines, if its source is `path:4` or `path:4-6`, as that of a distilled item is.
    pub(crate) fn distilled_from(&self) -> Option<(&str, RangeInclusive<usize>)> {
        let (path, lines) = self.source.as_ref()?.rsplit_once(':')?;
        let (first, last) = lines.split_once('-').unwrap_or((lines, lines));
        Some((path, first.parse().ok()?..=last.parse().ok()?)).filter(|_| root::is_markdown(path))
    }

    /// The title of a distilled item, if it is the heading that the item stood under.
    pub(crate) fn subject(&self) -> Option<&str> {
        (self.distilled_from().is_some() && self.has_own_title()).then_some(&self.title)
    }

    /// The item's name in a list. A title that is only a subject may be shared, so text is added.
    #[doc(hidden)]
    pub fn caption(&self) -> String {
        self.subject().map_or_else(|| self.title.clone(), |_| Self::title_for(&self.summary()))
    }

    #[doc(hidden)]
    pub fn is_expired(&self, today: Date) -> bool {
        self.expiry().is_some_and(|expires| expires <= today)
    }

    /// Active, and neither expired nor over.
    pub(crate) fn holds(&self, today: Date) -> bool {
        self.status == Status::Active && !self.is_expired(today) && !self.is_over(today)
    }

    #[doc(hidden)]
    pub fn is_private(&self) -> bool {
        root::is_private(&self.path)
    }

    /// Whether a second item was typed into this item's file, and would be lost with the file.
    pub(crate) fn shares_its_file(&self) -> bool {
        self.notes.lines().any(|line| layout::id_in_heading(line).is_some())
    }

    pub(crate) fn has_tag(&self, tag: &str) -> bool {
        self.tags.iter().any(|own| same_tag(own, tag))
    }

    pub(crate) fn add_tags(&mut self, tags: impl IntoIterator<Item = String>) {
        let mut known = HashSet::<String>::from_iter(self.tags.iter().map(|tag| tag_key(tag)));
        self.tags.extend(tags.into_iter().filter(|tag| known.insert(tag_key(tag))));
    }

    /// memU-lite's installer plants made-up facts about the user, marked in both these ways.
    pub(crate) fn is_planted_example(&self) -> bool {
        self.source.as_deref() == Some("示例记忆") && self.has_tag("示例")
    }
}

/// Tags are the same whatever their letter case, and with or without `#`.
pub(crate) fn same_tag(a: &str, b: &str) -> bool {
    tag_key(a) == tag_key(b)
}

pub(crate) fn tag_key(tag: &str) -> String {
    tag.trim().trim_start_matches(['#', '＃']).to_lowercase()
}
