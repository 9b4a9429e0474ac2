//! Working out what a restore would change.

use std::collections::{BTreeMap, BTreeSet};

use serde::Serialize;

use super::{Restore, revived, settings};
use crate::backup::inventory::twice;
use crate::backup::legacy;
use crate::backup::refusal::refused;
use crate::backup::scope::BackupScope;
use crate::store::journal::FileChange;
use crate::store::{files, forgotten, root};
use crate::{Error, Result};

/// What a restore does, or would do.
#[derive(Debug, Clone, Default, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct RestorePlan {
    /// The backup.
    pub path: String,
    pub added: Vec<String>,
    pub changed: Vec<String>,
    pub removed: Vec<String>,
    /// Files in which forgotten text comes back.
    pub revived: Vec<String>,
    /// Settings in which the archive's config differs, and which stay as they are.
    pub settings_left_out: Vec<String>,
    /// Whether it was carried out.
    pub restored: bool,
    /// The backup that was made just before the restore.
    pub saved: Option<String>,
    pub warnings: Vec<String>,
}

impl RestorePlan {
    pub fn changes(&self) -> impl Iterator<Item = &String> {
        self.added.iter().chain(&self.changed).chain(&self.removed)
    }
}

pub(super) struct RestoreSteps {
    pub shown: RestorePlan,
    pub steps: Vec<FileChange>,
    /// The new texts that are not the archive's own, by path.
    pub merged: BTreeMap<String, String>,
}

impl Restore<'_> {
    pub(super) fn plan(&self) -> Result<RestoreSteps> {
        let scope = BackupScope::of(self.site);
        let shown = RestorePlan { path: self.site.shown(self.source.path), ..Default::default() };
        let mut plan = RestoreSteps { shown, steps: Vec::new(), merged: BTreeMap::new() };
        let present = scope.walk()?;
        // A file that can't be backed up first is not restored over, since that couldn't be undone.
        let unsaved = |path: &str| {
            let mut parts = path.match_indices('/').map(|(end, _)| &path[..end]).chain([path]);
            let (part, why) = parts.find_map(|part| present.left_out.get_key_value(part))?;
            Some(t!("{part} can't be backed up first, as {why}", part, why))
        };
        let wanted = self.wanted(&scope, &mut plan.shown.warnings)?;
        let mut blocked = Vec::new();
        for &path in &wanted {
            if let Some(obstacle) = scope.obstacle(path).or_else(|| unsaved(path)) {
                blocked.push(t!("can't restore {path}: {obstacle}", path, obstacle));
                continue;
            }
            let hash = match self.merge(path, &mut plan.shown)? {
                Some(text) => {
                    let hash = files::hash_of(text.as_bytes());
                    plan.merged.insert(path.clone(), text);
                    hash
                }
                None if path == root::CONFIG => continue,
                None => self.contents.files[path].hash.clone(),
            };
            blocked.extend(
                self.step(&mut plan, path, Some(hash)).err().map(|error| error.to_string()),
            );
        }
        if let Some(first) = blocked.first().filter(|_| blocked.len() == wanted.len()) {
            return Err(Error::conflict(first.clone()).hint(t!("move that away and restore again")));
        }
        if self.only.is_empty() {
            for path in present.files.keys().filter(|path| self.came_later(path)) {
                blocked
                    .extend(self.step(&mut plan, path, None).err().map(|error| error.to_string()));
            }
            let odd: BTreeSet<_> = present.left_out.keys().chain(&self.contents.left_out).collect();
            blocked.extend(
                odd.iter().map(|path| t!("{path} is not backed up, and stays as it is", path)),
            );
        }
        plan.shown.warnings.extend(blocked);

        let shown = &mut plan.shown;
        let written = shown.added.iter().chain(&shown.changed);
        if written.clone().any(|path| path.contains(&format!("{}/CONFIG/", legacy::LOBSTER))) {
            shown.warnings.push(
                t!("this replaces Lobster's CONFIG/; read it before Lobster runs again").into(),
            );
        }
        shown.revived = self.revived.among(self.site.root, self.contents.created, written)?;
        Ok(plan)
    }

    /// The archive's files that were asked for and that may be written.
    fn wanted(&self, scope: &BackupScope, warnings: &mut Vec<String>) -> Result<Vec<&String>> {
        let all = || self.contents.files.keys();
        if let Some(absent) =
            self.only.iter().find(|only| !all().any(|path| root::is_under(path, only)))
        {
            return Err(Error::not_found(t!(
                "{absent} is not in {path}",
                absent,
                path = self.source.path.display()
            ))
            .hint(t!("give its path from the top of the workspace")));
        }
        let mut wanted = Vec::new();
        let mut unknown = BTreeSet::new();
        for path in all() {
            let asked =
                self.only.is_empty() || self.only.iter().any(|only| root::is_under(path, only));
            if scope.covers(path) {
                wanted.extend(Some(path).filter(|_| asked && !is_kept_as_it_is(path)));
            } else if let Some(folder) = self.named_folder(path).filter(|_| !scope.excludes(path)) {
                unknown.extend(Some(folder).filter(|_| asked));
            } else if self.contents.created.is_some() {
                return Err(refused(
                    self.source.path,
                    t!("{path} is outside what a backup holds", path),
                ));
            }
        }
        warnings.extend(unknown.into_iter().map(|folder| {
            let remedy = if is_lobsters(folder) {
                t!("make that folder")
            } else {
                t!("add it to `folders` in the config")
            };
            t!("{folder} was left out; to have it, {remedy} and restore again", folder, remedy)
        }));
        Ok(wanted)
    }

    /// The folder that holds `path`, if the archive's own workspace had a reason to back it up.
    fn named_folder(&self, path: &str) -> Option<&String> {
        let folder = self.contents.roots.iter().find(|folder| root::is_under(path, folder))?;
        let config = || self.texts.get(root::CONFIG)?.parse::<toml_edit::DocumentMut>().ok();
        (is_lobsters(folder) || config()?.contains_key("folders")).then_some(folder)
    }

    /// The new text of a file that is not simply replaced.
    fn merge(&self, path: &str, shown: &mut RestorePlan) -> Result<Option<String>> {
        let Some(archived) = self.texts.get(path) else { return Ok(None) };
        let present =
            files::read(&self.site.root.join(path))?.map(|file| file.text).unwrap_or_default();
        if forgotten::is_list(path) {
            return Ok(Some(revived::union(&present, archived)));
        }
        let Some(merged) = settings::merge(&present, archived, self.is_config) else {
            shown.warnings.push(t!("the backup's {path} was left out, as it is not valid", path));
            return Ok(None);
        };
        shown.settings_left_out = merged.left_out;
        Ok(Some(merged.text).filter(|text| *text != present))
    }

    /// Whether a file was made after the backup, and so is removed by a full restore.
    fn came_later(&self, path: &str) -> bool {
        let stays = path == root::CONFIG || forgotten::is_list(path) || is_kept_as_it_is(path);
        !stays
            && !self.contents.files.contains_key(path)
            && !self.contents.left_out.iter().any(|left_out| root::is_under(path, left_out))
            && self.contents.roots.iter().any(|folder| root::is_under(path, folder))
    }

    fn step(&self, plan: &mut RestoreSteps, path: &str, new: Option<String>) -> Result<()> {
        let old = twice(|| files::hash(&self.site.root.join(path)))?;
        let list = match (&old, &new) {
            _ if old == new => return Ok(()),
            (None, _) => &mut plan.shown.added,
            (_, None) => &mut plan.shown.removed,
            _ => &mut plan.shown.changed,
        };
        list.push(path.into());
        plan.steps.push(FileChange { path: path.into(), old, new });
        Ok(())
    }
}

/// Lobster's folder may lie beside the installed skill.
fn is_lobsters(folder: &str) -> bool {
    root::file_name(folder) == legacy::LOBSTER
}

/// Whether a restore leaves a file alone: the audit log, and the record of what was erased.
fn is_kept_as_it_is(path: &str) -> bool {
    forgotten::is_progress(path)
        || root::is_under(path, root::STATE)
            && root::file_name(path).to_lowercase().starts_with("audit.")
}
