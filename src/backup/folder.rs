//! The backups on disk: listing them, naming a new one, and telling which are good.

use std::collections::HashMap;
use std::fs;
use std::path::{Path, PathBuf};

use jiff::civil::DateTime;
use jiff::{Timestamp, ZonedDateTime};
use serde::Serialize;
use xxhash_rust::xxh3::xxh3_128;

use super::archive::Source;
use super::keys::Opener;
use super::name::{DAILY, NAME, OURS, is_backup_name};
use super::{Contents, Format, Site, owner};
use crate::error::IoContext;
use crate::store::lock::WriteLock;
use crate::store::{files, root};
use crate::text::plain::{Sieve, plain};
use crate::{Error, Result, limits};

/// An encrypted backup has the start of its own hash in its name, so it can be checked with no key.
const CHECK_DIGITS: usize = 8;

/// A backup on disk.
#[derive(Debug, Clone, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Backup {
    pub name: String,
    /// Relative to the workspace if it lies there.
    pub path: String,
    pub time: Timestamp,
    pub bytes: u64,
    pub encrypted: bool,
    /// `otolith`, `memU-lite` or `Lobster`.
    pub made_by: &'static str,
    #[serde(skip)]
    pub(crate) file: PathBuf,
    /// Its rank among the backups made in the same second.
    #[serde(skip)]
    turn: u32,
    #[serde(skip)]
    check: Option<String>,
    #[serde(skip)]
    reason: Option<String>,
    /// Whether its name has a workspace's tag.
    #[serde(skip)]
    is_tagged: bool,
    /// The tag in its name, if that is another workspace's.
    #[serde(skip)]
    pub(super) other_workspace: Option<String>,
    /// Whether its name says that it holds no notes.
    #[serde(skip)]
    is_empty: bool,
}

/// The backups that still hold a text, by path.
#[derive(Debug, Clone, Default, Serialize)]
pub struct BackupsHolding {
    pub holding: Vec<String>,
    /// The backups that are encrypted or unreadable, and so may hold the text.
    pub unchecked: Vec<String>,
}

impl Backup {
    fn at(site: Site, file: PathBuf, tag: Option<&str>, now: &ZonedDateTime) -> Option<Self> {
        let name = file.file_name()?.to_str()?;
        if !is_backup_name(name) {
            return None;
        }
        let parts = NAME.captures(name)?;
        let part = |name| parts.name(name).map(|part| part.as_str());
        let stamp = format!("{}{}", &parts["day"], part("time").unwrap_or("000000"));
        let time = DateTime::strptime("%Y%m%d%H%M%S", stamp).ok()?;
        Some(Self {
            name: name.into(),
            path: site.shown(&file),
            time: now.time_zone().to_timestamp(time).ok()?,
            bytes: fs::metadata(&file).ok().filter(fs::Metadata::is_file)?.len(),
            encrypted: part("age").is_some(),
            made_by: match &parts["maker"] {
                OURS => OURS,
                "auto-backup" => "Lobster",
                _ => "memU-lite",
            },
            turn: part("turn").and_then(|turn| turn.parse().ok()).unwrap_or(1),
            check: part("check").map(String::from),
            reason: part("reason").map(String::from),
            is_tagged: part("tag").is_some(),
            other_workspace: part("tag").filter(|found| Some(*found) != tag).map(String::from),
            is_empty: part("empty").is_some(),
            file: file.clone(),
        })
    }

    pub(crate) fn is_ours(&self) -> bool {
        self.made_by == OURS
    }

    pub(super) fn is_of_this_workspace(&self) -> bool {
        self.is_ours() && self.other_workspace.is_none()
    }

    /// Whether this workspace's tick made it. Elsewhere, an untagged backup may be anyone's.
    pub(super) fn is_own_daily(&self, site: Site) -> bool {
        self.is_of_this_workspace()
            && self.reason.as_deref() == Some(DAILY)
            && (self.is_tagged || self.file.parent().is_some_and(|folder| is_inside(site, folder)))
    }

    /// Reads the whole backup to tell what it is worth.
    pub(super) fn worth(&self, site: Site) -> Worth {
        let holds_notes = match self.check.as_ref().filter(|_| self.encrypted) {
            Some(check) => {
                let hash = files::hash(&self.file).ok().flatten();
                hash.filter(|hash| hash.starts_with(check)).map(|_| !self.is_empty)
            }
            None => Contents::verify(site, &self.file, &Opener::default())
                .ok()
                .map(|contents| holds_notes(&contents)),
        };
        match holds_notes {
            None => Worth::Damaged,
            Some(true) if !self.name.contains("-before-restore") => Worth::Memory,
            Some(_) => Worth::Whole,
        }
    }
}

fn holds_notes(contents: &Contents) -> bool {
    contents.files.keys().any(|path| is_note(path))
}

/// Whether a folder is really in the workspace, and not by way of a link or `..`.
fn is_inside(site: Site, folder: &Path) -> bool {
    let real = fs::canonicalize(folder).ok().zip(fs::canonicalize(site.root.folder()).ok());
    real.is_some_and(|(folder, workspace)| folder.starts_with(workspace))
}

/// Whether a path is a note, unlike the indexes and reports that even an empty workspace gets.
fn is_note(path: &str) -> bool {
    let under = |folder| root::is_under(path, folder);
    root::is_markdown(path)
        && (under(root::MEMORY) || under(root::VAULT))
        && !under(root::INDEXES)
        && !under(root::REPORTS)
}

#[derive(PartialEq)]
pub(super) enum Worth {
    Damaged,
    /// Intact, but maybe of a wrecked workspace: it has no notes, or was made before a restore.
    Whole,
    Memory,
}

/// A folder that is ready for a new backup.
pub(super) struct BackupFolder {
    pub folder: PathBuf,
    /// This workspace's tag, if others may use the folder too.
    tag: Option<String>,
}

impl BackupFolder {
    /// The prefix of this workspace's unfinished archives. Another workspace's may still be in use.
    pub fn temporary_prefix(&self) -> String {
        format!("{}{}", files::TEMPORARY_PREFIX, self.tag.as_deref().unwrap_or_default())
    }

    /// What follows the time in a name. With no key, only the name shows an archive to be empty.
    pub fn label(&self, reason: Option<&str>, sealed: Option<&Contents>) -> String {
        let tag = reason.and(self.tag.as_ref()).map(|tag| format!("of-{tag}"));
        let empty = sealed.filter(|contents| !holds_notes(contents)).map(|_| "empty");
        [reason, tag.as_deref(), empty].iter().flatten().flat_map(|part| ["-", part]).collect()
    }
}

/// Makes the folder, and clears away what an interrupted backup left in it.
pub(super) fn prepare(site: Site, lock: &WriteLock) -> Result<BackupFolder> {
    let folder = site.destination();
    if folder == site.root.join(root::BACKUPS) {
        site.root.guard(root::BACKUPS)?;
    } else {
        // A folder that the owner made may be shared, so it keeps its mode. Archives are private.
        files::make_folder(&folder)?;
        files::ignore(&folder, &root::BACKUP_RULES)?;
    }
    let tag = if is_inside(site, &folder) { None } else { owner::make_tag(site.root, lock)? };
    let destination = BackupFolder { folder, tag };
    files::remove_leftovers(&destination.folder, &destination.temporary_prefix())?;
    Ok(destination)
}

/// A free name. `sealed` is the hash of an encrypted archive.
pub(super) fn next_name(
    site: Site,
    label: &str,
    format: Format,
    sealed: Option<&str>,
    now: &ZonedDateTime,
) -> Result<String> {
    let start = format!("{OURS}-{}", now.strftime("%Y%m%d-%H%M%S"));
    let same_second = list(site, now)?.into_iter().filter(|backup| backup.name.starts_with(&start));
    let turn = same_second.map(|backup| backup.turn.saturating_add(1)).max();
    let turn = turn.map(|turn| format!("_{turn}")).unwrap_or_default();
    Ok(match sealed {
        Some(hash) => format!("{start}{turn}{label}.{}.{format}.age", &hash[..CHECK_DIGITS]),
        None => format!("{start}{turn}{label}.{format}"),
    })
}

/// otolith's backups and the other skills', newest first. None is opened.
pub(crate) fn list(site: Site, now: &ZonedDateTime) -> Result<Vec<Backup>> {
    let usual = site
        .skill_backups()
        .into_iter()
        .chain([root::BACKUPS.into()])
        .map(|folder| site.root.join(&folder));
    let tag = owner::tag(site.root);
    let mut seen = Vec::new();
    let mut backups = Vec::new();
    for folder in usual.chain([site.destination()]) {
        // Listed twice, the newest good backup would be kept under one name and pruned under the other.
        let real = fs::canonicalize(&folder).ok();
        if real.is_none() || seen.contains(&real) {
            continue;
        }
        seen.push(real);
        let entries = match fs::read_dir(&folder) {
            // Another skill's folder must not stop a backup to ours.
            Err(_) if folder != site.destination() => continue,
            entries => entries.cannot("read", &folder)?,
        };
        for entry in entries {
            let file = entry.cannot("read", &folder)?.path();
            backups.extend(Backup::at(site, file, tag.as_deref(), now));
        }
    }
    backups.sort_by(|a, b| (b.time, b.turn, &b.name).cmp(&(a.time, a.turn, &a.name)));
    Ok(backups)
}

/// This workspace's newest backup that passes its checks, and the newer ones that don't.
pub(crate) fn newest_good(
    site: Site,
    now: &ZonedDateTime,
) -> Result<(Option<Backup>, Vec<Backup>)> {
    let mut damaged = Vec::new();
    for backup in list(site, now)?.into_iter().filter(Backup::is_of_this_workspace) {
        if backup.worth(site) != Worth::Damaged {
            return Ok((Some(backup), damaged));
        }
        damaged.push(backup);
    }
    Ok((None, damaged))
}

/// Finds a backup by its path, from the current folder or the workspace, or by its listed name.
pub(crate) fn find(site: Site, wanted: &Path, now: &ZonedDateTime) -> Result<PathBuf> {
    let given = site.environment.expand_home(wanted);
    if let Some(file) =
        [given.clone(), site.root.folder().join(&given)].iter().find(|file| file.is_file())
    {
        return std::path::absolute(file).cannot("read", file);
    }
    let name = wanted.to_string_lossy();
    let mut named = list(site, now)?;
    named.retain(|backup| backup.name == name || backup.name.starts_with(&format!("{name}.")));
    match &named[..] {
        [] => Err(Error::not_found(t!("there is no backup {name}", name))
            .hint(t!("see `otolith backup -l`"))),
        [only] => Ok(only.file.clone()),
        [one, other, ..] => Err(Error::conflict(t!(
            "{name} names both {path} and {path2}",
            name,
            path = one.path,
            path2 = other.path
        ))
        .hint(t!("give the path"))),
    }
}

/// The backups whose files' names or texts hold a needle, in any spelling that `forget` knows.
pub(crate) fn holding(site: Site, needles: &[&str], now: &ZonedDateTime) -> Result<BackupsHolding> {
    let sieve = Sieve::new(needles);
    let needles = needles.iter().map(|needle| plain(needle));
    let needles = aho_corasick::AhoCorasick::new(needles.filter(|needle| !needle.is_empty()))
        .map_err(|cause| Error::invalid(t!("can't search the backups: {cause}", cause)))?;
    let is_in = |text: &str| sieve.passes(text) && needles.is_match(&plain(text));
    let mut answer = BackupsHolding::default();
    // Most files are the same in every backup.
    let mut holds: HashMap<u128, bool> = HashMap::new();
    for backup in list(site, now)? {
        let (mut found, mut skipped) = (false, false);
        let read = Source::new(site, &backup.file, &Opener::default()).each(|member| {
            found |= is_in(&member.name);
            if member.size > limits::FILE_BYTES {
                skipped = true;
            } else if !found {
                let bytes = member.whole()?.0;
                found = *holds
                    .entry(xxh3_128(&bytes))
                    .or_insert_with(|| is_in(&files::Decoded::new(&bytes, &backup.file).text));
            }
            Ok(())
        });
        if found {
            answer.holding.push(backup.path);
        } else if skipped || read.is_err() {
            answer.unchecked.push(backup.path);
        }
    }
    Ok(answer)
}
