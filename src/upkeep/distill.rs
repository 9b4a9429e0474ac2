//! Turning the day's notes into event, lesson and task items.

use std::collections::{BTreeMap, BTreeSet};

use jiff::ToSpan;
use jiff::civil::Date;
use serde::{Deserialize, Serialize};

use super::entries::{self, LEARNINGS};
use crate::hash::short_hash;
use crate::migrate::fingerprint::fingerprint;
use crate::promote::{Candidate, Known, Promoter, improvement_log};
use crate::store::daily_log::{Category, Entry};
use crate::store::item::Kind;
use crate::store::lock::WriteLock;
use crate::store::root;
use crate::store::state::State;
use crate::{Config, Result};

/// How far back from its last run it looks. Older logs stay searchable, and make no stale tasks.
const DAYS: i64 = 30;
/// Many things get done with no word said. Their tasks are archived after this long.
const TASK_DAYS: i64 = 90;

/// What a distillation made.
#[derive(Debug, Clone, Default, Serialize)]
pub struct Distilled {
    pub items: Vec<DistilledItem>,
    /// The IDs of the items that were replaced or completed.
    pub settled: Vec<String>,
    pub warnings: Vec<String>,
}

#[derive(Debug, Clone, Serialize)]
pub struct DistilledItem {
    pub id: String,
    pub kind: Kind,
    pub text: String,
    pub path: String,
    /// The file and line that it came from.
    pub source: String,
}

/// The entries that were dealt with, so that an item which the owner edits or deletes stays that way.
#[derive(Debug, Default, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Seen {
    last_run: Option<Date>,
    entries: BTreeMap<String, BTreeSet<String>>,
}

impl State for Seen {
    const FILE: &str = "distilled.json";
}

/// With `everything`, logs of any age are read.
pub(crate) fn run(
    config: &Config,
    lock: &WriteLock,
    known: &mut Known,
    today: Date,
    everything: bool,
) -> Result<Distilled> {
    let root = &config.root;
    let before = Seen::load_or_start_over(root)?;
    let first = if everything {
        Date::MIN
    } else {
        before.last_run.map_or(today, |day| day.min(today)).saturating_sub(DAYS.days())
    };
    let mut files = entries::dated_files(root, &(first..=today))?;
    files.extend(
        root.files_under(LEARNINGS)?
            .into_iter()
            .filter(|path| root::is_markdown(path))
            .map(|path| (today, path)),
    );

    let mut seen = Seen { last_run: Some(today), ..before.clone() };
    let mut distilled = Distilled::default();
    let mut promoter = Promoter::new(config, lock, known)?;
    let mut lessons = Vec::new();
    for (day, path) in files {
        let read = entries::read(root, &path, day)
            .map_err(|error| distilled.warnings.push(error.to_string()));
        let Ok(entries) = read else { continue };
        let keys = keys(&entries);
        let is_new =
            |key: &String| before.entries.get(&path).is_none_or(|seen| !seen.contains(key));
        for (entry, _) in entries.iter().zip(&keys).filter(|(_, key)| is_new(key)) {
            let item = distill(&mut promoter, entry)?;
            if item
                .as_ref()
                .is_some_and(|item| item.kind == Kind::Lesson && !root::is_private(&item.path))
            {
                lessons.push((
                    entry.date,
                    Entry { category: None, text: entry.summary(), cites: entry.cites.clone() },
                ));
            }
            distilled.items.extend(item);
        }
        seen.entries.insert(path, keys.into_iter().collect());
    }
    distilled.settled = promoter.finish();
    improvement_log::append(config, lock, &lessons)?;
    seen.entries.retain(|path, entries| !entries.is_empty() && root.join(path).exists());
    if seen != before {
        seen.save(root)?;
    }
    Ok(distilled)
}

fn distill(promoter: &mut Promoter, entry: &Candidate) -> Result<Option<DistilledItem>> {
    let kind = match entry.category {
        Category::Done | Category::Decision | Category::Config => Kind::Event,
        Category::Lesson => Kind::Lesson,
        Category::Pending => Kind::Task,
        Category::Preference => Kind::Preference,
        Category::Fact => Kind::Knowledge,
        // Findings age quickly. They stay in the log, and the week's merge files them under a topic.
        Category::Finding => return Ok(None),
    };
    if kind == Kind::Event {
        promoter.close_tasks(entry)?;
    }
    let expires = (kind == Kind::Task).then(|| {
        let named = crate::text::dates::find(&entry.text).filter(|named| *named > entry.date);
        named.unwrap_or(entry.date).saturating_add(TASK_DAYS.days())
    });
    let memory = promoter.keep_item(entry, kind, expires)?;
    Ok(memory.and_then(|memory| {
        Some(DistilledItem {
            id: memory.id?,
            kind,
            text: memory.text,
            path: memory.path,
            source: entry.source.clone(),
        })
    }))
}

/// Each is short enough that it can't be turned back into a text that was forgotten. Headings get
/// renamed, so the same words under two of them are told apart by counting.
fn keys(entries: &[Candidate]) -> Vec<String> {
    let mut counts: BTreeMap<String, usize> = BTreeMap::new();
    let key = |entry: &Candidate| {
        let said = format!("{} {}", entry.category, fingerprint(&entry.text));
        let count = counts.entry(said.clone()).and_modify(|count| *count += 1).or_default();
        short_hash(&format!("{said} {count}"))[..8].to_string()
    };
    entries.iter().map(key).collect()
}
