//! Folding the week into topics, and into our block of `MEMORY.md`.

use std::collections::BTreeMap;

use jiff::ToSpan;
use jiff::civil::Date;
use serde::{Deserialize, Serialize};

use super::entries;
use super::filing::Filing;
use super::schedule::Runs;
use crate::Result;
use crate::promote::Candidate;
use crate::store::copies::{self, Retold};
use crate::store::daily_log::Category;
use crate::store::item::{Item, Kind};
use crate::store::lock::WriteLock;
use crate::store::root::Root;
use crate::store::source::Source;
use crate::store::state::State;
use crate::store::topics::{self, Heading};
use crate::store::{memory_file, root};
use crate::text::language::Language;

const WEEK_DAYS: i64 = 7;
const MOST_FIRST_DAYS: i64 = 30;

/// What a merge did, in counts alone.
#[derive(Debug, Clone, Default, Serialize)]
pub struct Merged {
    /// Entries added to topics.
    pub entries: usize,
    /// The topics that gained some.
    pub topics: usize,
    /// Items made since the last merge.
    pub items: usize,
    /// The lines of our block in `MEMORY.md`.
    pub hooks: usize,
    /// Whether there is anything to tell that an earlier notice has not told.
    pub news: bool,
    /// All of that in a sentence.
    pub notice: String,
    pub warnings: Vec<String>,
}

#[derive(Debug, Default, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Folded {
    last_day: Option<Date>,
}

impl State for Folded {
    const FILE: &str = "merged.json";
}

/// `items` are all of the workspace's, masked.
pub(crate) fn run(root: &Root, lock: &WriteLock, items: &[Item], today: Date) -> Result<Merged> {
    // The last merge's own day is read again, since it may have gone on after it.
    let last_day = Folded::load_or_start_over(root)?.last_day;
    let week_ago = today.saturating_sub(WEEK_DAYS.days());
    // The first merge may be weeks late too.
    let began = Runs::load(root).ok().and_then(|runs| runs.began).unwrap_or(week_ago);
    let earliest = today.saturating_sub(MOST_FIRST_DAYS.days());
    let first = last_day.unwrap_or(began.clamp(earliest, week_ago)).min(today);
    let mut merged = Merged::default();
    let (week, read_until) = week_entries(root, items, first, today, &mut merged.warnings)?;
    let existing = topics::all(root)?;
    let filing = Filing::new(&existing, &week, root.language());
    let mut by_topic: BTreeMap<String, (String, Vec<(Date, Retold)>)> = BTreeMap::new();
    for entry in &week {
        let Some(((name, description), line)) = filing.topic_for(entry).zip(entry.retold()) else {
            continue;
        };
        by_topic.entry(name).or_insert((description, Vec::new())).1.push((entry.date, line));
    }
    for (name, (description, entries)) in by_topic {
        match fold(root, lock, &name, &description, &entries, today) {
            Ok(added) => {
                (merged.entries, merged.topics) =
                    (merged.entries + added, merged.topics + usize::from(added > 0))
            }
            Err(error) if error.kind() == crate::ErrorKind::Io => return Err(error),
            Err(error) => merged.warnings.push(error.to_string()),
        }
    }
    let refusal = root.refuse_link_out(root::MEMORY_FILE).err();
    let (mut changed, mut file) = (merged.entries > 0, String::new());
    if refusal.is_none() {
        changed |= memory_file::refresh(root, lock, today)?;
        file = root.read_text(root::MEMORY_FILE)?.unwrap_or_default();
    }
    merged.warnings.extend(refusal.map(|refusal| refusal.to_string()));
    merged.hooks =
        memory_file::block_lines(&file).iter().filter(|line| line.starts_with("- ")).count();
    merged.items = items
        .iter()
        .filter(|item| !item.is_private() && item.date.is_some_and(|date| date >= first))
        .count();
    merged.news = changed || merged.items > 0 && last_day != Some(today);
    merged.notice = notice(&merged, root.language());
    Folded { last_day: Some(read_until) }.save(root)?;
    Ok(merged)
}

/// The week's log entries and new items, less what is private or no longer holds, and the day
/// from which the next merge must go on: today, unless the disk failed on an earlier one.
fn week_entries(
    root: &Root,
    items: &[Item],
    first: Date,
    today: Date,
    warnings: &mut Vec<String>,
) -> Result<(Vec<Candidate>, Date)> {
    let (mut week, mut read_until) = (Vec::new(), today);
    for (day, path) in entries::dated_files(root, &(first..=today))? {
        match entries::read(root, &path, day) {
            Ok(entries) => week.extend(entries),
            Err(error) => {
                if error.kind() == crate::ErrorKind::Io {
                    read_until = read_until.min(day);
                }
                warnings.push(error.to_string());
            }
        }
    }
    entries::as_they_stand(&mut week, items);
    week.retain(|entry| {
        entry.category != Category::Pending && !entry.guess && entry.project.is_none()
    });
    let open =
        items.iter().filter(|item| item.holds(today) && !item.is_private() && !item.is_guess());
    // One that was lifted from an entry is there as that entry.
    let facts = open.filter(|item| {
        matches!(item.kind, Kind::Knowledge | Kind::Skill | Kind::Relationship)
            && item.entry_id().is_none()
            && item.project.is_none()
    });
    week.extend(facts.filter_map(|item| {
        Some(Candidate {
            sources: vec![Source::memory(&item.id)],
            tags: item.tags.clone(),
            ..Candidate::new(
                Category::Fact,
                item.summary(),
                item.date.filter(|date| *date >= first)?,
            )
        })
    }));
    week.sort_by_key(|entry| entry.date);
    Ok((week, read_until))
}

fn fold(
    root: &Root,
    lock: &WriteLock,
    name: &str,
    description: &str,
    entries: &[(Date, Retold)],
    today: Date,
) -> Result<usize> {
    let path = topics::path_for(root, name)?;
    if !root.join(&path).exists() {
        topics::set_heading(
            root,
            lock,
            &path,
            name,
            &Heading { description: Some(description), topic_type: None },
            today,
        )?;
    }
    copies::extend(root, lock, &path, entries)
}

fn notice(Merged { entries, topics, items, hooks, .. }: &Merged, language: Language) -> String {
    language.pick(
        format!("otolith merged the week. New items: {items}. Entries filed: {entries}. Topics extended: {topics}. Lines in MEMORY.md: {hooks}."),
        format!("otolith 已合并本周记忆。新记忆 {items} 条，归入主题 {entries} 条，涉及主题 {topics} 个，MEMORY.md 中 {hooks} 行。"),
    )
}
