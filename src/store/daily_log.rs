//! The daily log, `memory/YYYY-MM-DD.md`, which the owner, the agent and the host also write.

pub(crate) mod entries;
mod tail;

use jiff::civil::Date;

pub(crate) use self::tail::tail;
pub use super::category::Category;
use super::item::Item;
use super::lock::WriteLock;
use super::root::{self, Root};
use super::{files, git, roll};
use crate::Result;
use crate::messages::Language;
use crate::text::markdown;

/// The category of the nearest heading that names one. "Config" under "Pending" is still pending.
pub(crate) fn category_under(headings: &[String]) -> Option<Category> {
    let named = || headings.iter().rev().filter_map(|heading| Category::from_heading(heading));
    let is_to_do = named().any(|category| category == Category::Pending);
    named().find(|category| !is_to_do || *category != Category::Config)
}

/// Strips a label such as `TODO:`, which the item's kind already says. "Decision:" is kept.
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

/// An entry's text without its label and closing tags.
pub(crate) fn bare(entry: &str) -> &str {
    without_label(markdown::without_closing_tags(entry))
}

/// The folders of `memory/` whose dated files are not daily logs.
const NOT_LOGS: [&str; 11] = [
    "items",
    "short-term",
    "reports",
    "indexes",
    "imported",
    "dreaming",
    "raw",
    "archive",
    "user",
    "agent",
    "private",
];

/// `memory/DAY.md`, or the same in a folder such as `memory/daily/`.
pub(crate) fn is_log_path(path: &str) -> bool {
    let stem = root::file_stem(path);
    stem.parse().is_ok_and(|day: Date| day.to_string() == stem)
        && root::is_under(path, root::MEMORY)
        && root::is_markdown(path)
        && path.split('/').all(may_hold_logs)
}

fn may_hold_logs(folder: &str) -> bool {
    !folder.starts_with('.') && !NOT_LOGS.iter().any(|other| other.eq_ignore_ascii_case(folder))
}

pub(crate) fn path_for(day: Date) -> String {
    format!("{}/{day}.md", root::MEMORY)
}

/// Every log with its day, oldest first. A folder that can't be read is passed over.
pub(crate) fn paths(root: &Root) -> Vec<(Date, String)> {
    let (files, _) = root.walk(root::MEMORY, |name| name.to_str().is_some_and(may_hold_logs));
    let logs = files.into_iter().filter(|path| is_log_path(path));
    let mut logs =
        Vec::from_iter(logs.filter_map(|path| Some((root::file_stem(&path).parse().ok()?, path))));
    logs.sort();
    logs
}

fn heading(category: Option<Category>, language: Language) -> &'static str {
    category.map_or(language.pick("Notes", "记录"), |category| category.heading(language))
}

/// Appends entries in one synced write, grouped by category, and returns the log's path.
///
/// A heading is repeated rather than an earlier section reopened, so no earlier byte moves.
pub(crate) fn append(root: &Root, _: &WriteLock, day: Date, entries: &[Item]) -> Result<String> {
    let (path, language) = (path_for(day), root.language());
    let existing = tail(root, &path)?;
    roll::sign(root)?;
    let is_in_git = git::carries_memory(root);
    let last_heading =
        existing.lines().rev().find_map(markdown::heading).filter(|(level, _)| *level > 1);
    let mut section = last_heading.map(|(_, heading)| (Category::from_heading(heading), heading));
    let mut text = String::new();
    if existing.trim().is_empty() {
        text += &format!("# {day}{}\n", language.pick("", " 工作日志"));
    }
    let mut entries: Vec<&Item> = entries.iter().collect();
    let open_category = section.and_then(|(category, _)| category);
    entries.sort_by_key(|entry| (entry.category != open_category, entry.category));
    for entry in entries {
        let heading = heading(entry.category, language);
        if !section.is_some_and(|(category, open)| {
            open == heading || category.is_some() && category == entry.category
        }) {
            text += &format!("\n## {heading}\n");
            section = Some((entry.category, heading));
        }
        let section = is_in_git.then(|| entries::section(entry.category));
        text += &(entries::line_in(entry, section) + "\n");
    }
    files::append(&root.prepare(&path)?, &text)?;
    Ok(path)
}
