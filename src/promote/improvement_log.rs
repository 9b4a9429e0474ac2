//! `memory/improvement_log.md`: lessons, and the owner's corrections of the agent, by day.

use jiff::civil::Date;

use super::Candidate;
use crate::Result;
use crate::store::copies::Retold;
use crate::store::daily_log::{self, Category};
use crate::store::decisions::{self, Act};
use crate::store::lock::WriteLock;
use crate::store::root::Root;
use crate::store::source::Source;
use crate::store::{document, files, written};
use crate::text::markdown;

pub(crate) const PATH: &str = "memory/improvement_log.md";

/// Appends the lessons that the log doesn't have yet.
pub(super) fn append(root: &Root, lock: &WriteLock, lessons: &[(Date, Retold)]) -> Result<()> {
    if lessons.is_empty() {
        return Ok(());
    }
    if !root.join(PATH).exists() {
        files::append(&root.prepare(PATH)?, t!(in root.language(), "# Improvement log\n"))?;
    }
    let unlabelled = |(day, copy): &(Date, Retold)| {
        (*day, Retold { text: daily_log::without_label(&copy.text).into(), of: copy.of.clone() })
    };
    written::append_copies(root, lock, PATH, &Vec::from_iter(lessons.iter().map(unlabelled)))
        .map(drop)
}

/// Each entry that has a date, whoever wrote it, once for every day on which it was said.
pub(crate) fn occasions(root: &Root) -> Result<Vec<Candidate>> {
    let text = root.read_text(PATH)?.unwrap_or_default();
    let repeats = decisions::load(root, |_| true, |line| line.contains(Act::Repeated.name()))?;
    let mut occasions = Vec::new();
    for (key, passage) in document::read(PATH, &text).keyed() {
        let Some(date) = passage.date.filter(|_| !passage.is_code) else { continue };
        let original = passage.links.copy_of.unwrap_or_else(|| Source::file(PATH, vec![key]));
        let text = markdown::one_line(markdown::without_closing_tags(&passage.text));
        let repeats = repeats
            .iter()
            .filter(|record| record.act == Act::Repeated && original.id() == Some(&record.id));
        let days = Vec::from_iter(repeats.map(|record| record.day).chain([date]));
        let lesson =
            Candidate { sources: vec![original], ..Candidate::new(Category::Lesson, text, date) };
        occasions.extend(days.into_iter().map(|date| Candidate { date, ..lesson.clone() }));
    }
    Ok(occasions)
}
