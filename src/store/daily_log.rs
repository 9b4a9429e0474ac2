//! The daily log, `memory/YYYY-MM-DD.md`, which the owner, the agent and the host also write.

mod tail;

use std::collections::HashMap;

use jiff::civil::Date;

pub(crate) use self::tail::tail;
use super::lock::WriteLock;
use super::{document, files, root};
use crate::text::language::Language;
use crate::text::similar::fingerprint;
use crate::text::vocabulary::vocabulary;
use crate::text::{markdown, marks, words};
use crate::{Config, Result};

vocabulary! {
    /// What a captured or logged memory is. The last two become items; the rest go to the daily log.
    #[non_exhaustive]
    pub enum Category as "category" {
        /// Finished work.
        Done = "done" | "completed" | "完成" | "今日完成" | "已完成" | "完成事项" | "done today",
        /// Something settled.
        Decision = "decision" | "decisions" | "决策" | "决定" | "重要决定" | "key decisions",
        /// Something found out.
        Finding = "finding" | "findings" | "发现",
        /// What a mistake taught.
        Lesson = "lesson" | "lessons" | "教训" | "教训/发现" | "经验教训" | "lessons learned"
            | "lesson learned" | "learnings",
        /// A changed setting.
        Config = "config" | "config changes" | "settings" | "配置" | "配置变更",
        /// Something still open.
        Pending = "pending" | "todo" | "open" | "待确认" | "待办" | "待办事项"
            | "todos" | "to do" | "to-do" | "next steps" | "action items" | "open items" | "open loops"
            | "follow-ups" | "follow ups" | "明日计划" | "跟进事项" | "待跟进",
        /// How the owner wants things.
        Preference = "preference" | "preferences" | "偏好",
        /// A lasting fact.
        Fact = "fact" | "facts" | "事实",
    }
}

impl Category {
    /// The Chinese ones are xiazun's, so that its logs and ours read alike.
    #[doc(hidden)]
    pub fn heading(self, language: Language) -> &'static str {
        let (english, chinese) = match self {
            Self::Done => ("Done", "今日完成"),
            Self::Decision => ("Decisions", "决策"),
            Self::Finding => ("Findings", "发现"),
            Self::Lesson => ("Lessons", "教训/发现"),
            Self::Config => ("Config", "配置变更"),
            Self::Pending => ("Pending", "待确认"),
            Self::Preference => ("Preferences", "偏好"),
            Self::Fact => ("Facts", "事实"),
        };
        language.pick(english, chinese)
    }

    /// Reads past decoration and remarks, as in `✅ Done` or `决策（10:15 新增）`.
    pub(crate) fn from_heading(heading: &str) -> Option<Self> {
        let name = heading.split(['(', '（', ':', '：']).next()?;
        Self::named(&words::simplified(name.trim_matches(|c: char| !c.is_alphabetic())))
    }
}

/// One bullet of a log. Its text is already masked.
#[derive(Debug, Clone)]
pub(crate) struct Entry {
    pub category: Option<Category>,
    pub text: String,
    pub cites: Vec<String>,
}

impl Entry {
    /// With its line end.
    pub fn line(&self) -> String {
        format!("{}{}\n", markdown::bullet(&self.text), marks::citation_comment(&self.cites))
    }
}

/// What a note already says, to keep the same thing from being written to it twice.
pub(crate) struct Written(HashMap<String, Vec<Option<Category>>>);

impl Written {
    pub fn read(path: &str, text: &str) -> Self {
        let mut written = Self(HashMap::new());
        for passage in document::read(path, text).passages {
            written.note(&passage.text, category_of(&passage));
        }
        // An entry of several paragraphs, or a very long one, is several passages.
        let text = text.replace("\r\n", "\n");
        for bullet in text.split("\n- ").skip(1) {
            let inside =
                |(at, line): &(usize, &str)| *at == 0 || line.is_empty() || line.starts_with("  ");
            let lines: Vec<&str> =
                bullet.lines().enumerate().take_while(inside).map(|(_, line)| line).collect();
            written
                .0
                .entry(Self::key(&marks::split_citations(&lines.join("\n")).0))
                .or_insert_with(|| vec![None]);
        }
        written
    }

    pub fn has_text(&self, text: &str) -> bool {
        self.0.contains_key(&Self::key(text))
    }

    /// False if it was there. The same words under Pending and then under Done are news.
    pub fn insert(&mut self, entry: &Entry) -> bool {
        let agrees = |known: &Option<Category>| {
            known.is_none() || entry.category.is_none() || *known == entry.category
        };
        let is_new =
            !self.0.get(&Self::key(&entry.text)).is_some_and(|known| known.iter().any(agrees));
        self.note(&entry.text, entry.category);
        is_new
    }

    fn note(&mut self, text: &str, category: Option<Category>) {
        self.0.entry(Self::key(text)).or_default().push(category);
    }

    /// Backslashes go, since `bullet` adds some.
    fn key(text: &str) -> String {
        fingerprint(&text.replace('\\', ""))
    }
}

/// The category of the section that a passage of a log is in.
pub(crate) fn category_of(passage: &document::Passage) -> Option<Category> {
    category_under(&passage.headings)
}

/// The nearest heading decides, but "Config" under "Pending" only says what is pending.
pub(crate) fn category_under(headings: &[String]) -> Option<Category> {
    let named = || headings.iter().rev().filter_map(|heading| Category::from_heading(heading));
    let is_to_do = named().any(|category| category == Category::Pending);
    named().find(|category| !is_to_do || *category != Category::Config)
}

/// An entry less a label such as `TODO:`, which its item's kind says. "Decision: Postgres" needs its own.
pub(crate) fn without_label(entry: &str) -> &str {
    let is_said_by_kind = |label: &str| {
        !label.eq_ignore_ascii_case("open")
            && matches!(
                Category::named(label),
                Some(Category::Pending | Category::Lesson | Category::Config)
            )
    };
    let labelled =
        markdown::field(entry).filter(|(label, value)| is_said_by_kind(label) && !value.is_empty());
    labelled.map_or(entry, |(_, value)| value)
}

/// An entry's words as its item has them.
pub(crate) fn bare(entry: &str) -> &str {
    without_label(markdown::without_closing_tags(entry))
}

pub(crate) fn is_log_path(path: &str) -> bool {
    root::file_stem(path).parse().is_ok_and(|day| path_for(day) == path)
}

pub(crate) fn path_for(day: Date) -> String {
    format!("{}/{day}.md", root::MEMORY)
}

/// Appends entries in one synced write, grouped by category, and returns the log's path.
///
/// A heading is repeated rather than an earlier section reopened, so no earlier byte moves.
pub(crate) fn append(
    config: &Config,
    _: &WriteLock,
    day: Date,
    entries: &[Entry],
) -> Result<String> {
    let path = path_for(day);
    let existing = tail(&config.root, &path)?;
    let last_heading =
        existing.lines().rev().find_map(markdown::heading).filter(|(level, _)| *level > 1);
    let mut section = last_heading.map(|(_, heading)| (Category::from_heading(heading), heading));
    let language = config.language;
    let mut text = String::new();
    if existing.trim().is_empty() {
        text += &format!("# {day}{}\n", language.pick("", " 工作日志"));
    }
    let mut entries: Vec<&Entry> = entries.iter().collect();
    let open_category = section.and_then(|(category, _)| category);
    entries.sort_by_key(|entry| (entry.category != open_category, entry.category));
    for entry in entries {
        let heading = entry
            .category
            .map_or(language.pick("Notes", "记录"), |category| category.heading(language));
        if !section.is_some_and(|(category, open)| {
            open == heading || category.is_some() && category == entry.category
        }) {
            text += &format!("\n## {heading}\n");
            section = Some((entry.category, heading));
        }
        text += &format!(
            "{}{}\n",
            markdown::bullet(&entry.text),
            marks::citation_comment(&entry.cites)
        );
    }
    files::append(&config.root.prepare(&path)?, &text)?;
    Ok(path)
}
