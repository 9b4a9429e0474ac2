//! Which backups may go.

use std::collections::HashMap;

use jiff::{SignedDuration, ZonedDateTime};

use super::Site;
use super::folder::{self, Backup, Worth};
use crate::Result;
use crate::store::files;
use crate::store::lock::WriteLock;

/// How many daily backups stay at any age, since a clock can be wrong or a machine off for weeks.
const DAILY_KEPT: usize = 5;

/// Removes the old backups that this workspace's ticks made, and no others.
pub(crate) fn daily(site: Site, _: &WriteLock, now: &ZonedDateTime) -> Result<Vec<Backup>> {
    let mut backups = folder::list(site, now)?;
    backups.retain(|backup| backup.is_own_daily(site));
    remove_old(site, backups, site.settings.keep_days, DAILY_KEPT, now)
}

/// Removes any backups older than `days`, but for each workspace's newest good one.
pub(crate) fn older_than(
    site: Site,
    _: &WriteLock,
    days: u32,
    now: &ZonedDateTime,
) -> Result<Vec<Backup>> {
    remove_old(site, folder::list(site, now)?, days, 1, now)
}

/// How many of one maker's backups are staying.
#[derive(Default)]
struct Kept {
    with_memory: usize,
    only_whole: usize,
}

/// Removes old backups, given newest first. Each maker keeps its newest `keep` that hold memory,
/// and as many newer ones that are only intact. Another skill's stay until otolith has a newer one.
fn remove_old(
    site: Site,
    backups: Vec<Backup>,
    days: u32,
    keep: usize,
    now: &ZonedDateTime,
) -> Result<Vec<Backup>> {
    let age = SignedDuration::from_hours(24 * i64::from(days));
    let is_due = |backup: &Backup| now.timestamp().duration_since(backup.time) >= age;
    if !backups.iter().any(is_due) {
        return Ok(Vec::new());
    }
    let maker = |backup: &Backup| (backup.made_by, backup.other_workspace.clone());
    let mut kept: HashMap<_, Kept> = HashMap::new();
    let (mut removed, mut damaged, mut has_ours) = (Vec::new(), Vec::new(), false);
    for backup in backups {
        let kept = kept.entry(maker(&backup)).or_default();
        if kept.with_memory >= keep || has_ours && !backup.is_ours() {
            removed.push(backup);
            continue;
        }
        match backup.worth(site) {
            Worth::Memory => {
                kept.with_memory += 1;
                has_ours |= backup.is_of_this_workspace();
            }
            Worth::Whole if kept.only_whole >= keep => removed.push(backup),
            Worth::Whole => kept.only_whole += 1,
            Worth::Damaged => damaged.push(backup),
        }
    }
    // With no good one to fall back on, even a damaged backup is worth having.
    removed.extend(damaged.into_iter().filter(|backup| {
        let Kept { with_memory, only_whole } = kept[&maker(backup)];
        with_memory + only_whole >= keep
    }));
    removed.retain(is_due);
    removed.iter().try_for_each(|backup| files::remove(&backup.file))?;
    Ok(removed)
}
