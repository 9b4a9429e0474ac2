//! The weekly report in `memory/reports/`.

use jiff::ToSpan;
use jiff::civil::Date;
use serde::Serialize;

use super::entries;
use crate::store::daily_log::Category;
use crate::store::item::{Item, Kind, Status};
use crate::store::lock::WriteLock;
use crate::store::{files, root};
use crate::text::similar::fingerprint;
use crate::text::{markdown, marks};
use crate::{Config, Result};

const ENTRIES_PER_SECTION: usize = 30;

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
pub(crate) fn write(config: &Config, _: &WriteLock, items: &[Item], day: Date) -> Result<Report> {
    let from = day.saturating_sub(i64::from(day.weekday().to_monday_zero_offset()).days());
    let week = from..=from.saturating_add(6.days());
    let (language, mut warnings) = (config.language, Vec::new());
    let mut logged = Vec::new();
    for (day, path) in entries::dated_files(&config.root, &week)? {
        logged.extend(
            entries::read(&config.root, &path, day)
                .map_err(|error| warnings.push(error.to_string()))
                .unwrap_or_default(),
        );
    }
    let items: Vec<&Item> = items.iter().filter(|item| !item.is_private()).collect();
    let is_new = |item: &&&Item| item.date.is_some_and(|date| week.contains(&date));
    let (new_items, entries) = (items.iter().filter(is_new).count(), logged.len());
    let name = day.strftime("%G-W%V").to_string();
    let mut text = format!(
        "{} -->\n# {} {name} · {from} – {}",
        marks::DIGEST,
        language.pick("Week", "周报"),
        week.end()
    );
    text += &language.pick(
        format!(" · {entries} logged, {new_items} new items\n"),
        format!(" · 日志 {entries} 条，新记忆 {new_items} 条\n"),
    );

    let mut said = std::collections::HashSet::new();
    let mut section = |heading: &str, lines: &mut dyn Iterator<Item = (String, &[String])>| {
        let new =
            lines.filter(|(line, _)| said.insert(fingerprint(line))).take(ENTRIES_PER_SECTION);
        let bullets: String = new
            .map(|(line, cites)| {
                format!("{}{}\n", markdown::bullet(&line), marks::citation_comment(cites))
            })
            .collect();
        text.extend((!bullets.is_empty()).then(|| format!("\n## {heading}\n{bullets}")));
    };
    for category in
        [Category::Done, Category::Decision, Category::Finding, Category::Config, Category::Lesson]
    {
        let heading = if category == Category::Done {
            language.pick("Done", "完成")
        } else {
            category.heading(language)
        };
        let of_category = logged.iter().filter(|entry| entry.category == category);
        section(heading, &mut of_category.map(|entry| (entry.text.clone(), &entry.cites[..])));
    }
    let active = || items.iter().filter(|item| item.status == Status::Active);
    let learned =
        active().filter(is_new).filter(|item| !matches!(item.kind, Kind::Event | Kind::Task));
    section(
        language.pick("Learned", "新记住的"),
        &mut learned.map(|item| (item.summary(), &item.cites[..])),
    );
    let open = active().rev().filter(|item| item.kind == Kind::Task && item.holds(day));
    section(
        language.pick("Open at the end of the week", "周末仍未完成"),
        &mut open.map(|item| (item.summary(), &item.cites[..])),
    );

    let path = format!("{}/{name}.md", root::REPORTS);
    if config.root.read_text(&path)?.is_some_and(|old| !old.starts_with(marks::DIGEST)) {
        return Err(
            crate::Error::conflict(format!("{path} was not written by otolith")).hint("rename it")
        );
    }
    files::replace(&config.root.prepare(&path)?, text.as_bytes())?;
    Ok(Report { path, from, to: *week.end(), text, warnings })
}
