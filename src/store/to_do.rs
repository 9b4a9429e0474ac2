//! Things to do, as people write them in notes: boxes, lists under a heading, and `TODO:` lines.

use super::daily_log::{self, Category};
use crate::text::languages::Phrases;
use crate::text::markdown;

/// What people put before or after a thing to do, once it is done.
const DONE_MARKS: [&str; 14] = [
    "✅",
    "✓",
    "✔",
    "☑",
    "DONE",
    "Done:",
    "(done)",
    "(Done)",
    "[done]",
    "[DONE]",
    "已完成",
    "（已完成）",
    "(已完成)",
    "【已完成】",
];

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum ToDo {
    Open,
    Ticked,
}

impl ToDo {
    /// `text` is a passage without its list marker, and `section` the category of its heading.
    pub fn of(text: &str, section: Option<Category>, is_listed: bool) -> Option<Self> {
        let text = without_time(text);
        let (category, rest) = tick(text, section);
        let words = daily_log::without_label(rest);
        let is_marked = rest.len() < text.trim().len();
        let label = markdown::field(rest).filter(|_| words.len() < rest.len());
        let is_labelled =
            label.is_some_and(|(label, _)| Category::named(label) == Some(Category::Pending));
        let says_something =
            || words.contains(char::is_alphanumeric) && !Phrases::of(words).opens_with("nothing");
        match category {
            Some(Category::Done) if is_marked => Some(Self::Ticked),
            Some(Category::Pending) if is_marked || is_listed => {
                says_something().then_some(Self::Open)
            }
            _ => (is_labelled && says_something()).then_some(Self::Open),
        }
    }
}

/// A to-do's text, without its time, checkbox or label.
pub(crate) fn words(text: &str) -> &str {
    daily_log::bare(tick(without_time(text), Some(Category::Pending)).1)
}

pub(crate) fn without_time(text: &str) -> &str {
    let rest = text.trim_start_matches(|c: char| c.is_ascii_digit() || c == ':');
    let is_time = (4..=5).contains(&(text.len() - rest.len()))
        && text[..text.len() - rest.len()].contains(':');
    rest.strip_prefix(" - ").filter(|_| is_time).unwrap_or(text)
}

/// The category that a checkbox gives, or a tick in a list of things to do; else the section's.
pub(crate) fn tick(text: &str, section: Option<Category>) -> (Option<Category>, &str) {
    let boxed =
        text.strip_prefix(['[', '【', '［']).and_then(|rest| rest.split_once([']', '】', '］']));
    let boxed =
        boxed.filter(|(_, rest)| !rest.starts_with('(')).and_then(|(mark, rest)| {
            match mark.trim() {
                "" => Some((Category::Pending, rest)),
                "x" | "X" | "✓" | "✔" | "✔️" | "√" | "✅" => {
                    Some((Category::Done, rest))
                }
                _ => None,
            }
        });
    let struck = text.strip_prefix("~~").and_then(|rest| Some(rest.split_once("~~")?.0));
    let marked = DONE_MARKS.iter().find_map(|mark| {
        let after = text
            .strip_prefix(mark)
            .filter(|rest| !rest.starts_with(|c: char| c.is_ascii_alphanumeric()));
        after.map(|rest| rest.trim_start_matches([':', '：', '-', ' '])).or(text.strip_suffix(mark))
    });
    let finished = struck.or(marked).filter(|_| section == Some(Category::Pending));
    match boxed.or(finished.map(|text| (Category::Done, text))) {
        Some((category, text)) => (Some(category), text.trim()),
        None => (section, text),
    }
}
