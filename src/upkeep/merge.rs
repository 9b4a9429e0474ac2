//! The weekly look at the pages, and at our block of `MEMORY.md`.

use jiff::ToSpan;
use jiff::civil::Date;
use serde::{Deserialize, Serialize};

use super::schedule::Runs;
use crate::messages::Language;
use crate::store::item::Item;
use crate::store::lock::WriteLock;
use crate::store::root::Root;
use crate::store::state::State;
use crate::store::{memory_file, root};
use crate::{Result, pages};

const WEEK_DAYS: i64 = 7;
const MOST_FIRST_DAYS: i64 = 30;

/// What a merge did, in counts alone.
#[derive(Debug, Clone, Default, Serialize)]
pub struct Merged {
    /// The lines on pages that are from the days since the last merge.
    pub entries: usize,
    /// The pages that have such lines.
    pub topics: usize,
    /// Items made since the last merge.
    pub items: usize,
    /// The lines of our block in `MEMORY.md`.
    pub hooks: usize,
    /// Whether there is anything to tell that an earlier notice has not told.
    pub news: bool,
    /// The counts, in a sentence.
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

/// `items` are all of the workspace's, masked. With a model, the owner gets a page too.
pub(crate) fn run(
    root: &Root,
    lock: &WriteLock,
    items: &[Item],
    has_model: bool,
    today: Date,
) -> Result<Merged> {
    // The last merge's own day counts again, since more may have happened after the merge.
    let last_day = Folded::load_or_start_over(root)?.last_day;
    let week_ago = today.saturating_sub(WEEK_DAYS.days());
    // The first merge may be weeks late too.
    let began = Runs::load(root).ok().and_then(|runs| runs.began).unwrap_or(week_ago);
    let earliest = today.saturating_sub(MOST_FIRST_DAYS.days());
    let first = last_day.unwrap_or(began.clamp(earliest, week_ago)).min(today);
    let pages = pages::merge(root, lock, has_model, first, today)?;
    let mut merged = Merged {
        entries: pages.recent.iter().sum(),
        topics: pages.recent.iter().filter(|lines| **lines > 0).count(),
        warnings: pages.warnings,
        ..Merged::default()
    };
    let refusal = root.refuse_link_out(root::MEMORY_FILE).err();
    let (mut changed, mut file) = (pages.is_changed, String::new());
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
    merged.news = changed || merged.items + merged.entries > 0 && last_day != Some(today);
    merged.notice = notice(&merged, root.language());
    Folded { last_day: Some(today) }.save(root)?;
    Ok(merged)
}

fn notice(Merged { entries, topics, items, hooks, .. }: &Merged, language: Language) -> String {
    t!(in language, "otolith merged the week. New items: {items}. Entries filed: {entries}. Topics extended: {topics}. Lines in MEMORY.md: {hooks}.", items, entries, topics, hooks)
}
