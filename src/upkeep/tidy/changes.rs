//! Checking and making the changes that a model asks for. It names memories, and writes no text.

use std::collections::BTreeSet;

use serde_json::Value;

use super::Tidied;
use crate::Result;
use crate::promote::Known;
use crate::revise::Reviser;
use crate::store::decisions;
use crate::store::item::{Item, Kind, Status};
use crate::store::place;
use crate::text::fence;
use crate::text::vocabulary::vocabulary;

/// A cap on one reply's changes, so that the owner can read through them however wrong they are.
const MOST_CHANGES: usize = 20;

vocabulary! {
    pub(super) enum TidyAct as "act" {
        Merge = "merge",
        Replace = "replace",
        Retire = "retire",
    }
}

/// Makes each change that passes the checks, and returns the memories as they were. Each other
/// change gives a warning.
pub(crate) fn apply(
    changes: &[Value],
    tidied: &Tidied,
    known: &Known,
    reviser: &Reviser,
    warnings: &mut Vec<String>,
) -> Result<Vec<Item>> {
    let records = decisions::load(reviser.root, |_| true, |line| line.contains("undone"))?;
    let undone = records.into_iter().filter(|record| record.act == decisions::Act::Undone);
    let undone = BTreeSet::from_iter(undone.map(|record| record.id));
    let (mut gone, mut kept) = (Vec::<Item>::new(), BTreeSet::new());
    for (number, change) in (1..).zip(changes.iter().take(MOST_CHANGES)) {
        let named = |field: &str| {
            let id = change[field].as_str().map(str::trim).unwrap_or_default();
            let memory = tidied.still_as_shown(known, id, reviser.author.today);
            let memory = memory.filter(|_| gone.iter().all(|gone| gone.id != id));
            memory.ok_or(t!("it names a memory that was not shown, or has changed since"))
        };
        let checked = || {
            let act =
                change["act"].as_str().and_then(TidyAct::named).ok_or(t!("it has no known act"))?;
            let old = named("id")?;
            let by = (act != TidyAct::Retire).then(|| named("by")).transpose()?;
            if undone.contains(&old.id) {
                return Err(t!("the owner has undone a change to that memory"));
            }
            if kept.contains(&old.id) {
                return Err(t!("that memory has just taken another's place"));
            }
            let today = reviser.author.today;
            let ends_it = by.is_none_or(|by| old.every.is_some() && by.every.is_none());
            let is_fixture = old.every.is_some() || matches!(old.kind, Kind::Task | Kind::Event);
            if ends_it
                && is_fixture
                && old.next_date(today).is_some_and(|next| next >= today || old.every.is_some())
            {
                return Err(t!("it is still to fall due"));
            }
            by.map_or(Ok(()), |by| check_successor(act, old, by)).map(|()| (old, by))
        };
        match checked() {
            Ok((old, by)) => {
                make(reviser, old, by)?;
                kept.extend(by.map(|by| by.id.clone()));
                gone.push(old.clone());
            }
            Err(reason) => warnings.push(t!(
                "change {number} of the model's was not made: {reason}",
                number,
                reason
            )),
        }
    }
    if changes.len() > MOST_CHANGES {
        warnings.push(t!(
            "the model's changes after the first {most_changes} were not made",
            most_changes = MOST_CHANGES
        ));
    }
    Ok(gone)
}

fn check_successor(act: TidyAct, old: &Item, by: &Item) -> Result<(), &'static str> {
    let is_rule = |memory: &Item| matches!(memory.kind, Kind::Preference | Kind::Persona);
    let is_outside = |memory: &Item| memory.text.contains(fence::OUTSIDE.trim_end());
    let (is_task, by_task) = (old.kind == Kind::Task, by.kind == Kind::Task);
    let refusals = [
        (old.id == by.id, t!("a memory can't take its own place")),
        (by.is_guess() && !old.is_guess() && !is_task, t!("a guess can't overturn what is sure")),
        (is_outside(by) && !is_outside(old), t!("text from outside can't overturn a memory")),
        (is_rule(old) && !is_rule(by), t!("only a preference can overturn a preference")),
        (
            by_task && !is_task || act == TidyAct::Merge && is_task != by_task,
            t!("only one is a task"),
        ),
        (
            by.is_entry() && !old.is_entry() && !is_task,
            t!("a log's entry can't take an item's place"),
        ),
        (
            act == TidyAct::Replace && by.date < old.date,
            t!("an older memory can't overturn a newer"),
        ),
        (
            !place::same(by.project.as_deref(), old.project.as_deref()),
            t!("they belong to different projects"),
        ),
    ];
    refusals.into_iter().find(|(applies, _)| *applies).map_or(Ok(()), |(_, reason)| Err(reason))
}

fn make(reviser: &Reviser, old: &Item, by: Option<&Item>) -> Result<()> {
    let change = |change: &dyn Fn(&mut Item)| reviser.change(old, None, change).map(drop);
    match by {
        Some(by) if old.kind == Kind::Task && by.kind != Kind::Task => {
            change(&|task| (task.status, task.closed_by) = (Status::Completed, Some(by.id.clone())))
        }
        Some(by) => reviser.replace(old, &by.id).map(drop),
        // A log's entry stays in its log, marked as out of date.
        None if old.is_entry() => change(&|entry| entry.status = Status::Replaced),
        None => change(&|item| item.status = Status::Archived),
    }
}
