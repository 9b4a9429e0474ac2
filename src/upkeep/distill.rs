//! Making items of what lasts in the day's notes: decisions, settings, milestones, lessons and open tasks.

use std::collections::HashSet;

use jiff::ToSpan;
use jiff::civil::Date;
use serde::{Deserialize, Serialize};

use super::entries::{self, LASTING_TAGS, LEARNINGS};
use crate::Result;
use crate::promote::{Candidate, Known, Promoter};
use crate::store::daily_log::Category;
use crate::store::decisions::Author;
use crate::store::item::{Kind, Status};
use crate::store::lock::WriteLock;
use crate::store::root::{self, Root};
use crate::store::state::State;
use crate::text::sameness::identity;

/// How many days before the last run are read. Older logs stay searchable, and make no stale tasks.
const DAYS: i64 = 30;

/// What someone listed in a log longer ago than this may well have lapsed, so it is only a guess.
const RECENT_DAYS: i32 = 14;

/// The first run finds notes that were written without otolith in mind, and takes only the newest.
const FIRST_ITEMS: usize = 30;
const FIRST_TASKS: usize = 15;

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
    /// The file and line that the item came from.
    pub source: String,
    pub guess: bool,
}

#[derive(Debug, Default, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Seen {
    last_run: Option<Date>,
}

impl State for Seen {
    const FILE: &str = "distilled.json";
}

/// With `everything`, logs of any age are read, and the first run is no different from the rest.
pub(crate) fn run(
    root: &Root,
    lock: &WriteLock,
    author: Author,
    known: &mut Known,
    everything: bool,
) -> Result<Distilled> {
    let (today, before) = (author.today, Seen::load_or_start_over(root)?);
    let first = match everything {
        true => Date::MIN,
        false => before.last_run.map_or(today, |day| day.min(today)).saturating_sub(DAYS.days()),
    };
    let mut files = entries::dated_files(root, &(first..=today))?;
    let learnings = root.files_under(LEARNINGS)?.into_iter().filter(|path| root::is_markdown(path));
    files.extend(learnings.map(|path| (today, path)));

    let (mut distilled, mut candidates) = (Distilled::default(), Vec::new());
    for (day, path) in files {
        match entries::read(root, &path, day) {
            Ok(entries) => candidates.extend(entries),
            Err(error) => distilled.warnings.push(error.to_string()),
        }
    }
    for candidate in &mut candidates {
        candidate.guess |= candidate.entry.is_none()
            && (today - candidate.date).get_days() > RECENT_DAYS
            && !is_still_ahead(candidate, today);
    }
    let mut promoter = Promoter::new(root, lock, author, known)?;
    let is_first = !promoter.read_all_claims()? && before.last_run.is_none() && !everything;
    let chosen = is_first.then(|| first_choice(&candidates));

    for candidate in &candidates {
        let entry = candidate.entry.as_ref().map(|entry| entry.id.as_str());
        if candidate.category.kind() == Kind::Event && candidate.category != Category::Finding {
            promoter.close_tasks(candidate, entry)?;
        }
        if !lasts(candidate) || promoter.is_claimed(candidate) {
            continue;
        } else if chosen
            .as_ref()
            .is_some_and(|chosen| !chosen.contains(&identity(&candidate.summary())))
            && !is_still_ahead(candidate, today)
        {
            promoter.pass_over(candidate);
            continue;
        }
        let kind = candidate.category.kind();
        distilled.items.extend(promoter.keep_item(candidate, kind)?.map(|item| DistilledItem {
            guess: item.is_guess(),
            text: item.summary(),
            source: candidate.source.clone(),
            id: item.id,
            kind,
            path: item.path,
        }));
    }
    promoter.flush()?;
    distilled.settled = promoter.finish();
    let seen = Seen { last_run: Some(today) };
    if seen != before {
        seen.save(root)?;
    }
    Ok(distilled)
}

/// What is yet to fall due has not lapsed, however old its log.
fn is_still_ahead(candidate: &Candidate, today: Date) -> bool {
    let matter = candidate.matter().filter(|_| candidate.category == Category::Pending);
    matter.is_some_and(|matter| matter.last >= today || matter.every.is_some())
}

/// Whether an entry should become an item. The rest stay in their logs, where search finds them.
fn lasts(candidate: &Candidate) -> bool {
    let is_marked = candidate.tags.iter().any(|tag| LASTING_TAGS.contains(&tag.as_str()));
    let holds = candidate.entry.as_ref().is_none_or(|entry| entry.status != Status::Replaced);
    holds
        && match candidate.category {
            Category::Done | Category::Finding => is_marked,
            Category::Config => is_marked || !candidate.guess,
            _ => true,
        }
}

/// The identities of the newest texts, with room kept for those that are not tasks.
fn first_choice(candidates: &[Candidate]) -> HashSet<String> {
    let mut lasting = Vec::from_iter(candidates.iter().rev().filter(|candidate| lasts(candidate)));
    lasting.sort_by_key(|candidate| (candidate.entry.is_none(), std::cmp::Reverse(candidate.date)));
    let (mut chosen, mut tasks) = (HashSet::new(), 0);
    let is_crowded = lasting.len() > FIRST_ITEMS;
    for candidate in lasting {
        let is_task = candidate.category == Category::Pending && candidate.entry.is_none();
        let has_room =
            chosen.len() < FIRST_ITEMS && !(is_crowded && is_task && tasks == FIRST_TASKS);
        if has_room || candidate.entry.is_some() {
            tasks += usize::from(chosen.insert(identity(&candidate.summary())) && is_task);
        }
    }
    chosen
}
