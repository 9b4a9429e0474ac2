//! `memory/improvement_log.md`: lessons, and the owner's corrections of the agent, by day.

use std::collections::{BTreeMap, BTreeSet};

use jiff::civil::Date;
use serde::{Deserialize, Serialize};

use super::Candidate;
use crate::hash::short_hash;
use crate::migrate::fingerprint::fingerprint;
use crate::store::daily_log::{self, Category, Entry};
use crate::store::lock::WriteLock;
use crate::store::root::Root;
use crate::store::state::State;
use crate::store::{document, files, topics};
use crate::text::markdown;
use crate::text::sameness::{Gist, restates};
use crate::{Config, Result};

const PATH: &str = "memory/improvement_log.md";
/// A repeat is looked for among this many of the latest entries.
const LATEST: usize = 200;

/// The days on which an entry had to be said again. The log has it once, and the report counts them.
#[derive(Debug, Default, Serialize, Deserialize)]
struct Repeats {
    days: BTreeMap<String, BTreeSet<Date>>,
}

impl State for Repeats {
    const FILE: &str = "repeats.json";
}

/// Appends those that it doesn't have yet.
pub(crate) fn append(config: &Config, lock: &WriteLock, lessons: &[(Date, Entry)]) -> Result<()> {
    if lessons.is_empty() {
        return Ok(());
    }
    if !config.root.join(PATH).exists() {
        files::append(
            &config.root.prepare(PATH)?,
            config.language.pick("# Improvement log\n", "# 改进记录\n"),
        )?;
    }
    let unlabelled = |(day, entry): &(Date, Entry)| {
        (*day, Entry { text: daily_log::without_label(&entry.text).into(), ..entry.clone() })
    };
    topics::extend(config, lock, PATH, &Vec::from_iter(lessons.iter().map(unlabelled))).map(drop)
}

/// Notes the day of each of `repeated` against the entry that it says again.
pub(super) fn note_repeats(root: &Root, _: &WriteLock, repeated: &[&Candidate]) -> Result<()> {
    if repeated.is_empty() {
        return Ok(());
    }
    let entries = entries(root)?;
    let latest: Vec<(&Candidate, Gist)> =
        entries.iter().rev().take(LATEST).map(|entry| (entry, Gist::of(&entry.text))).collect();
    let mut repeats = Repeats::load_or_start_over(root)?;
    let mut changed = false;
    for candidate in repeated {
        let gist = Gist::of(&candidate.text);
        let first = latest.iter().find(|(_, logged)| restates(&gist, logged));
        if let Some((entry, _)) = first.filter(|(entry, _)| entry.date != candidate.date) {
            changed |= repeats.days.entry(key(&entry.text)).or_default().insert(candidate.date);
        }
    }
    if changed {
        repeats.save(root)?;
    }
    Ok(())
}

/// Each entry, once for every day on which it was said.
pub(crate) fn occasions(root: &Root) -> Result<Vec<Candidate>> {
    let repeats = Repeats::load_or_start_over(root)?;
    let mut occasions = Vec::new();
    for entry in entries(root)? {
        for date in repeats.days.get(&key(&entry.text)).into_iter().flatten() {
            occasions.push(Candidate { date: *date, ..entry.clone() });
        }
        occasions.push(entry);
    }
    Ok(occasions)
}

/// Those that have a date, whoever wrote them.
fn entries(root: &Root) -> Result<Vec<Candidate>> {
    let text = root.read_text(PATH)?.unwrap_or_default();
    let mut entries = Vec::new();
    for passage in document::read(PATH, &text).passages {
        if let (Some(date), false) = (passage.date, passage.is_code) {
            let text = markdown::one_line(markdown::without_closing_tags(&passage.text));
            entries.push(Candidate {
                cites: passage.cites,
                ..Candidate::new(Category::Lesson, text, date)
            });
        }
    }
    Ok(entries)
}

/// Short enough that it can't be turned back into a text that was forgotten.
fn key(text: &str) -> String {
    short_hash(&fingerprint(text))[..8].to_string()
}
