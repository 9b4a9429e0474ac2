//! Restoring: one pass checks the archive and writes nothing, and a second unpacks what differs.

mod plan;
mod revived;
mod settings;

use std::collections::{BTreeMap, HashMap};
use std::io::Write;
use std::path::Path;

pub use plan::RestorePlan;

use super::archive::Source;
use super::keys::Opener;
use super::refusal::refused;
use super::snapshot::BackupMade;
use super::{Contents, Site};
use crate::error::IoContext;
use crate::store::journal::{self, Attributes, StagingFolder};
use crate::store::lock::WriteLock;
use crate::store::{files, forgotten, root};
use crate::{Error, Result, limits};
use plan::RestoreSteps;
use revived::Revived;

/// An archive that has passed its checks.
pub(crate) struct Restore<'a> {
    site: Site<'a>,
    /// Whether a text would load as the config.
    is_config: &'a dyn Fn(&str) -> bool,
    source: Source<'a>,
    contents: Contents,
    /// The files and folders to restore. Empty means everything.
    only: Vec<String>,
    /// The archive's config and list of the forgotten, which are merged with the present ones.
    texts: BTreeMap<String, String>,
    revived: Revived,
}

impl<'a> Restore<'a> {
    pub fn open(
        site: Site<'a>,
        is_config: &'a dyn Fn(&str) -> bool,
        path: &'a Path,
        opener: &'a Opener,
        only: &[String],
    ) -> Result<Self> {
        let only = only.iter().map(|path| in_workspace(site, path)).collect::<Result<_>>()?;
        let source = Source::new(site, path, opener);
        let mut texts = BTreeMap::new();
        let mut revived = Revived::new(site.root);
        let contents = Contents::read(&source, |member| {
            let name = member.name.clone();
            let is_merged = name == root::CONFIG || forgotten::is_list(&name);
            let is_raw = root::is_under(&name, root::RAW) && member.size <= limits::FILE_BYTES;
            if !is_merged && !is_raw {
                return member.stream(|_| Ok(()));
            }
            let (bytes, hash) = member.whole()?;
            let text = files::Decoded::new(&bytes, path).text;
            if is_merged {
                texts.insert(name, text);
            } else {
                revived.look_at_raw(&name, &text);
            }
            Ok(hash)
        })?;
        Ok(Self { site, is_config, source, contents, only, texts, revived })
    }

    pub fn preview(&self) -> Result<RestorePlan> {
        Ok(self.plan()?.shown)
    }

    /// Calls `save_present` before the first change. An error or crash leaves every file as it was.
    pub fn apply(
        &self,
        _: &WriteLock,
        save_present: impl FnOnce() -> Result<BackupMade>,
    ) -> Result<RestorePlan> {
        let RestoreSteps { mut shown, steps, merged } = self.plan()?;
        if !steps.is_empty() {
            let saved = save_present()?;
            steps.iter().try_for_each(|step| saved.require_copy_of(&step.path))?;
            shown.saved = Some(saved.path);
            let set_aside =
                journal::run(self.site.root, steps, |stage| self.unpack(stage, &merged))?;
            shown.warnings.extend(set_aside);
        }
        shown.restored = true;
        Ok(shown)
    }

    fn unpack(&self, stage: &StagingFolder, merged: &BTreeMap<String, String>) -> Result<()> {
        let mut waiting = HashMap::new();
        for (slot, path) in stage.slots() {
            match merged.get(path) {
                Some(text) => stage.write(slot, Attributes::default(), |mut file| {
                    file.write_all(text.as_bytes()).cannot("restore", Path::new(path))
                })?,
                None => {
                    waiting.insert(self.contents.files[path].member.as_str(), (slot, path));
                }
            }
        }
        let swapped = || refused(self.source.path, t!("it changed while it was being read"));
        self.source.each(|member| {
            let Some((slot, path)) = waiting.remove(member.name.as_str()) else { return Ok(()) };
            let attributes = self.contents.attributes.get(path).copied().unwrap_or_default();
            stage.write(slot, attributes, |mut file| {
                let hash = member
                    .stream(|piece| file.write_all(piece).cannot("restore", Path::new(path)))?;
                if hash == self.contents.files[path].hash { Ok(()) } else { Err(swapped()) }
            })
        })?;
        if waiting.is_empty() { Ok(()) } else { Err(swapped()) }
    }
}

fn in_workspace(site: Site, path: &str) -> Result<String> {
    let relative = Path::new(path).strip_prefix(site.root.folder()).ok().and_then(Path::to_str);
    files::plain_path(relative.unwrap_or(path)).filter(|path| !path.is_empty()).ok_or_else(|| {
        Error::invalid(t!("--only {path:?} is not a file or folder of the workspace", path))
            .hint(t!("give a path such as memory/2026-05-11.md"))
    })
}
