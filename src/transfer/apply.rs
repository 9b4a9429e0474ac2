//! Carrying out a plan.
//!
//! Originals move last, so a crash leaves a record in both places, and a repeat finishes the job.

use std::collections::{HashMap, HashSet};

use jiff::ZonedDateTime;

use super::{ImportPlan, rename};
use crate::store::forgotten::{Erased, Forgotten, Mark};
use crate::store::item::{Item, Status, is_derived_id, looks_like_id, render};
use crate::store::lock::WriteLock;
use crate::store::root::Root;
use crate::store::shelf::catalog::Catalog;
use crate::store::shelf::{self, write};
use crate::store::skills::{self, IMPORTED};
use crate::store::state::State;
use crate::store::{daily_log, decisions, files, root};
use crate::{Progress, Result};

/// Returns the paths written, and the folder that the originals are now in.
pub(crate) fn apply(
    root: &Root,
    lock: &WriteLock,
    plan: &mut ImportPlan,
    progress: &dyn Progress,
    now: &ZonedDateTime,
) -> Result<(Vec<String>, Option<String>)> {
    let outdated = [outdated_keys(root, plan)?, std::mem::take(&mut plan.outdated)].concat();
    settle_ids(plan, now);
    rename::follow(plan);
    // The decisions go first, so that after a crash no scan undoes them.
    decisions::append(root, lock, &plan.decided.records)?;
    let was_behind = Erased::is_behind(root);
    Forgotten::load(root)?.record(root, lock, plan.decided.marks.iter().cloned())?;
    if !was_behind {
        Erased::outstanding(root, lock)?.1.save(root, lock)?;
    }
    progress.begin(t!("Importing"), (plan.items.len() + plan.notes.len()) as u64);
    let mut written = Vec::new();
    for (digest, item) in &mut plan.items {
        item.path = free_path(root, item);
        files::create(
            &root.prepare(&item.path)?,
            render::render(item, root.language()).as_bytes(),
        )?;
        plan.ledger.brought.insert(digest.clone(), item.id.clone());
        written.push(item.path.clone());
        progress.advance(1);
    }
    for (path, (digest, text)) in &plan.notes {
        files::create(&root.prepare(path)?, text.as_bytes())?;
        plan.ledger.brought.insert(digest.clone(), path.clone());
        written.push(path.clone());
        progress.advance(1);
    }
    for (path, messages) in &plan.messages {
        files::append(&root.prepare(path)?, messages)?;
        written.push(path.clone());
    }
    for of_day in plan.entries.chunk_by(|a, b| a.date == b.date) {
        written.push(daily_log::append(root, lock, of_day[0].date.unwrap_or(now.date()), of_day)?);
    }
    progress.end();
    for (old, new) in outdated {
        let new = &plan.items[new].1;
        let (older, newer) = if old.date <= new.date { (&old, new) } else { (new, &old) };
        write::change(root, lock, &older.path, None, |older| {
            (older.status, older.replaced_by) = (Status::Replaced, Some(newer.id.clone()));
        })?;
    }
    Catalog::discard(root)?;
    plan.ledger.save(root)?;
    Ok((written, keep_originals(root, &plan.originals, now)?))
}

/// Our items whose key open-memory-system's script has saved too, each with that record's place in the plan.
fn outdated_keys(root: &Root, plan: &ImportPlan) -> Result<Vec<(Item, usize)>> {
    let key = |item: &Item| (item.kind, item.title.to_lowercase());
    let keyed =
        plan.items.iter().enumerate().filter(|(_, (_, item))| skills::holds_one(&item.path));
    let keyed: HashMap<_, usize> = keyed.map(|(at, (_, item))| (key(item), at)).collect();
    let ours = if keyed.is_empty() { Vec::new() } else { shelf::Shelf::load(root)?.items };
    let ours = ours
        .into_iter()
        .filter(|item| item.status == Status::Active && shelf::is_item_path(&item.path));
    Ok(ours.filter_map(|item| keyed.get(&key(&item)).map(|at| (item, *at))).collect())
}

/// An item keeps its ID unless the workspace has given it out, and links follow those that change.
fn settle_ids(plan: &mut ImportPlan, now: &ZonedDateTime) {
    let mut used: HashSet<String> = plan.items.iter().map(|(_, item)| item.id.clone()).collect();
    used.extend(plan.taken.iter().cloned());
    // What the source dropped or forgot has no item, and keeps its ID all the same.
    used.extend(plan.decided.records.iter().map(|record| record.id.clone()));
    used.extend(
        plan.decided
            .marks
            .iter()
            .filter_map(|mark| if let Mark::Item(id) = mark { Some(id.clone()) } else { None }),
    );
    // A gap below the highest counter is never filled, since its numbers may be cited somewhere.
    let mut highest: HashMap<String, u64> = HashMap::new();
    for (prefix, counter) in
        used.iter().filter(|id| !is_derived_id(id)).filter_map(|id| id.rsplit_once('-'))
    {
        let known = highest.entry(prefix.into()).or_default();
        *known = counter.parse::<u32>().map_or(0, u64::from).max(*known);
    }
    for (_, item) in plan
        .items
        .iter_mut()
        .filter(|(_, item)| item.id.is_empty() || plan.taken.contains(&item.id))
    {
        let day = *item.date.get_or_insert(now.date());
        let prefix = format!("{}-{}", item.kind.letter(), day.strftime("%Y%m%d"));
        let counter = highest.entry(prefix.clone()).or_default();
        *counter += 1;
        let old = std::mem::replace(&mut item.id, format!("{prefix}-{counter:03}"));
        plan.renamed.insert(old, item.id.clone());
        item.path =
            if item.is_private() { format!("{}/item", root::PRIVATE) } else { String::new() };
    }
}

/// The item's old path, if that is an item's path and free, or else the usual one.
fn free_path(root: &Root, item: &Item) -> String {
    let usual = write::path_for(item, item.is_private());
    let folder = usual.rsplit_once('/').map_or("", |(folder, _)| folder);
    let first =
        if looks_like_id(&item.id) { usual.clone() } else { format!("{folder}/{}.md", item.id) };
    let own = Some(item.path.clone()).filter(|path| shelf::is_item_path(path));
    let numbered = (2..).map(|number| format!("{}-{number}.md", usual.trim_end_matches(".md")));
    let mut paths = own.into_iter().chain([first]).chain(numbered);
    paths.find(|path| root.join(path).symlink_metadata().is_err()).unwrap_or(usual.clone())
}

/// Moves the originals, byte for byte and under their own paths, to a folder that is not searched.
fn keep_originals(
    root: &Root,
    originals: &[String],
    now: &ZonedDateTime,
) -> Result<Option<String>> {
    let stamp = now.strftime("%Y%m%d-%H%M%S").to_string();
    let mut names =
        [stamp.clone()].into_iter().chain((2..).map(|number| format!("{stamp}-{number}")));
    let name = names.find(|name| !root.join(&format!("{IMPORTED}/{name}")).exists());
    let Some(folder) =
        name.filter(|_| !originals.is_empty()).map(|name| format!("{IMPORTED}/{name}"))
    else {
        return Ok(None);
    };
    for path in originals {
        files::rename(&root.join(path), &root.prepare(&format!("{folder}/{path}"))?)?;
    }
    Ok(Some(folder))
}
