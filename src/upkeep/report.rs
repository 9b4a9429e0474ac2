//! The weekly report in `memory/reports/`.

use std::collections::HashSet;
use std::ops::RangeInclusive;

use jiff::ToSpan;
use jiff::civil::Date;
use serde::Serialize;

use super::entries;
use super::mistakes::{self, Mistake};
use crate::Result;
use crate::messages::Language;
use crate::promote::{Candidate, improvement_log};
use crate::store::copies::Retold;
use crate::store::daily_log::Category;
use crate::store::item::{Item, Kind, Status};
use crate::store::lock::WriteLock;
use crate::store::root::Root;
use crate::store::{files, root};
use crate::text::sameness::identity;
use crate::text::{dates, marks};

const ENTRIES_PER_SECTION: usize = 30;
/// How long before the week a mistake still counts as the same one coming back.
const EARLIER_DAYS: i64 = 56;
const SUGGESTIONS: usize = 5;

#[derive(Debug, Clone, Serialize)]
pub struct Report {
    pub path: String,
    /// Monday and Sunday.
    pub from: Date,
    pub to: Date,
    pub text: String,
    pub warnings: Vec<String>,
}

/// Writes the report on the week that holds `day`. `items` are all of the workspace's, masked.
pub(crate) fn write(root: &Root, _: &WriteLock, items: &[Item], day: Date) -> Result<Report> {
    let from = day.saturating_sub(i64::from(day.weekday().to_monday_zero_offset()).days());
    let week = from..=from.saturating_add(6.days());
    let (language, mut warnings) = (root.language(), Vec::new());
    let lately = from.saturating_sub(EARLIER_DAYS.days())..=*week.end();
    let mut logged: Vec<Candidate> = Vec::new();
    for (day, path) in entries::dated_files(root, &lately)? {
        logged.extend(
            entries::read(root, &path, day)
                .map_err(|error| warnings.push(error.to_string()))
                .unwrap_or_default(),
        );
    }
    entries::as_they_stand(&mut logged, items);
    let lessons = lessons_of(root, &logged, items, &lately, &mut warnings);
    logged.retain(|entry| week.contains(&entry.date));
    let items: Vec<&Item> = items.iter().filter(|item| !item.is_private()).collect();
    let is_new = |item: &&&Item| item.date.is_some_and(|date| week.contains(&date));
    let (new_items, entries) = (items.iter().filter(is_new).count(), logged.len());
    let name = day.strftime("%G-W%V").to_string();
    let mut text = format!(
        "{} -->\n# {} {name} · {from} – {}",
        marks::DIGEST,
        t!(in language, "Week"),
        week.end()
    );
    text += &t!(in language, " · {entries} logged, {new_items} new items\n", entries, new_items);

    let mut said = HashSet::new();
    let mut section = |heading: &str, copies: &mut dyn Iterator<Item = Retold>| {
        let new = copies.filter(|copy| said.insert(identity(&copy.text))).take(ENTRIES_PER_SECTION);
        let bullets: String = new
            .map(|copy| {
                copy.line()
                    + "
"
            })
            .collect();
        text.extend((!bullets.is_empty()).then(|| format!("\n## {heading}\n{bullets}")));
    };
    for category in [Category::Done, Category::Decision, Category::Finding, Category::Config] {
        let heading = if category == Category::Done {
            t!(in language, "Done")
        } else {
            category.heading(language)
        };
        let of_category = logged.iter().filter(|entry| entry.category == category);
        section(heading, &mut of_category.filter_map(Candidate::retold));
    }
    let of_week = lessons.iter().filter(|lesson| week.contains(&lesson.date));
    section(t!(in language, "Lessons and corrections"), &mut of_week.filter_map(Candidate::retold));
    let active = || items.iter().filter(|item| item.status == Status::Active && !item.is_guess());
    let learned =
        active().filter(is_new).filter(|item| !matches!(item.kind, Kind::Event | Kind::Task));
    section(t!(in language, "Learned"), &mut learned.map(|item| Retold::of(item)));
    let open = active().rev().filter(|item| {
        item.kind == Kind::Task && item.holds(day) && item.date <= Some(*week.end())
    });
    section(t!(in language, "Open at the end of the week"), &mut open.map(|item| Retold::of(item)));
    text += &advice(root, &lessons, &week);

    let path = format!("{}/{name}.md", root::REPORTS);
    if root.read_text(&path)?.is_some_and(|old| !old.starts_with(marks::DIGEST)) {
        return Err(crate::Error::conflict(t!("{path} was not written by otolith", path))
            .hint(t!("rename it")));
    }
    crate::store::roll::sign(root)?;
    files::replace(&root.prepare(&path)?, text.as_bytes())?;
    Ok(Report { path, from, to: *week.end(), text: marks::without_links(&text), warnings })
}

/// The lessons of the logs and the entries of the improvement log, oldest first, less what is
/// private or was replaced.
fn lessons_of(
    root: &Root,
    logged: &[Candidate],
    items: &[Item],
    days: &RangeInclusive<Date>,
    warnings: &mut Vec<String>,
) -> Vec<Candidate> {
    let mut lessons: Vec<Candidate> = improvement_log::occasions(root)
        .map_err(|error| warnings.push(error.to_string()))
        .unwrap_or_default();
    // A note with no date in its name would pass for a new occasion every week.
    let is_dated = |entry: &Candidate| {
        entry.source.rsplit_once(':').is_some_and(|(path, _)| dates::in_path(path).is_some())
    };
    let dated = logged.iter().filter(|entry| entry.category == Category::Lesson && is_dated(entry));
    lessons.extend(dated.cloned());
    let withdrawn =
        items.iter().filter(|item| item.is_private() || item.status == Status::Replaced);
    let withdrawn = HashSet::<&str>::from_iter(
        withdrawn.flat_map(|item| [item.id.as_str()].into_iter().chain(item.entry_id())),
    );
    lessons.retain(|lesson| {
        days.contains(&lesson.date)
            && !lesson
                .sources
                .iter()
                .filter_map(|source| source.id())
                .any(|id| withdrawn.contains(id))
    });
    lessons.sort_by_key(|lesson| lesson.date);
    lessons
}

/// The sections on the week's mistakes that recur, and on the rules that `SOUL.md` lacks.
fn advice(root: &Root, lessons: &[Candidate], week: &RangeInclusive<Date>) -> String {
    let language = root.language();
    // If `SOUL.md` can't be read, the only harm is suggesting a rule that it has already.
    let soul = root.read_text("SOUL.md").ok().flatten().unwrap_or_default();
    let soul = Vec::from_iter(soul.lines().map(mistakes::subject));
    let (mut recurring, mut rules) = (Vec::new(), Vec::new());
    // `SOUL.md` is the personal agent's, and a project's rule holds only there.
    let lessons = Vec::from_iter(lessons.iter().filter(|lesson| lesson.project.is_none()).cloned());
    for mistake in mistakes::group(&lessons) {
        if !mistake.days.iter().any(|day| week.contains(day)) {
            continue;
        }
        let Some(line) = mistake.lesson.retold().map(|copy| copy.line()) else { continue };
        if mistake.recurs() {
            recurring.push(format!("{line} {}\n", days_of(&mistake, language)));
        }
        if rules.len() < SUGGESTIONS && mistake.deserves_rule() && !mistake.is_covered_by(&soul) {
            rules.push(
                line + "
",
            );
        }
    }
    recurring.truncate(ENTRIES_PER_SECTION);
    let sections: [(&str, Vec<String>); 2] = [
        (t!(in language, "Recurring mistakes"), recurring),
        (t!(in language, "Suggested changes to SOUL.md"), rules),
    ];
    let shown = sections.iter().filter(|(_, lines)| !lines.is_empty());
    shown.map(|(heading, lines)| format!("\n## {heading}\n{}", lines.concat())).collect()
}

fn days_of(mistake: &Mistake<'_>, language: Language) -> String {
    let days = Vec::from_iter(mistake.days.iter().map(Date::to_string)).join(", ");
    t!(in language, "(came up on {days})", days)
}
