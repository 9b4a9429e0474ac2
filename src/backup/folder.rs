//! The backups on disk: their names, and which are good.

use std::collections::HashMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use jiff::civil::DateTime;
use jiff::{Timestamp, ZonedDateTime};
use regex::Regex;
use serde::Serialize;
use xxhash_rust::xxh3::xxh3_128;

use super::archive::Source;
use super::keys::Opener;
use super::scope::skill_backups;
use super::{Contents, Format, owner, prune};
use crate::error::IoContext;
use crate::store::lock::WriteLock;
use crate::store::{files, root};
use crate::text::plain::plain;
use crate::{Config, Error, Result, limits};

const OURS: &str = "otolith";
/// An encrypted backup has the start of its own hash in its name, so it can be checked with no key.
const CHECK_DIGITS: usize = 8;

static NAME: LazyLock<Regex> = LazyLock::new(|| {
    let pattern = r"(?x) ^(?<maker>otolith|memory|memory-auto-before-restore|auto-backup)
        -(?<day>[0-9]{8}) (?:-(?<time>[0-9]{6}))? (?:_(?<turn>[0-9]+))? 
        (?:-(?<reason>[a-z-]+?))?? (?:-of-(?<tag>[a-z]{8}))? (?<empty>-empty)?
        (?:\.(?<check>[0-9a-f]{8}))? \.(?:tar\.gz|zip) (?<age>\.age)?$";
    Regex::new(pattern).expect("the pattern is valid")
});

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
    /// Its place among those of the same second.
    #[serde(skip)]
    turn: u32,
    #[serde(skip)]
    check: Option<String>,
    #[serde(skip)]
    reason: Option<String>,
    /// Whether its name has a workspace's tag.
    #[serde(skip)]
    is_tagged: bool,
    /// That tag, unless it is this workspace's.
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
    /// Encrypted or unreadable, so they may.
    pub unchecked: Vec<String>,
}

impl Backup {
    fn at(config: &Config, file: PathBuf, tag: Option<&str>, now: &ZonedDateTime) -> Option<Self> {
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
            path: shown(config, &file),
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

    /// Outside the workspace, one with no tag could be anyone's.
    pub(super) fn is_own_daily(&self, config: &Config) -> bool {
        self.is_of_this_workspace()
            && self.reason.as_deref() == Some(prune::DAILY)
            && (self.is_tagged
                || self.file.parent().is_some_and(|folder| is_inside(config, folder)))
    }

    /// Reads all of it.
    pub(super) fn worth(&self, config: &Config) -> Worth {
        let holds_notes = match self.check.as_ref().filter(|_| self.encrypted) {
            Some(check) => {
                let hash = files::hash(&self.file).ok().flatten();
                hash.filter(|hash| hash.starts_with(check)).map(|_| !self.is_empty)
            }
            None => Contents::verify(config, &self.file, &Opener::default())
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
fn is_inside(config: &Config, folder: &Path) -> bool {
    let real = fs::canonicalize(folder).ok().zip(fs::canonicalize(config.folder()).ok());
    real.is_some_and(|(folder, workspace)| folder.starts_with(workspace))
}

/// Not what upkeep writes into an empty workspace too.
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
    /// But maybe of a workspace that was wrecked: it has no notes, or was made before a restore.
    Whole,
    Memory,
}

/// Where new backups go.
pub(super) fn path(config: &Config) -> PathBuf {
    config.path_from_setting(config.settings.backup.folder.as_deref().unwrap_or(root::BACKUPS))
}

/// A folder that is ready for a new backup.
pub(super) struct Destination {
    pub folder: PathBuf,
    /// This workspace's tag, if others may use the folder too.
    tag: Option<String>,
}

impl Destination {
    /// How this workspace's unfinished archives start. Another's may be being written.
    pub fn temporary_prefix(&self) -> String {
        format!("{}{}", files::TEMPORARY_PREFIX, self.tag.as_deref().unwrap_or_default())
    }

    /// What follows the time in a name. With no key, only its name can say that an archive is empty.
    pub fn label(&self, reason: Option<&str>, sealed: Option<&Contents>) -> String {
        let tag = reason.and(self.tag.as_ref()).map(|tag| format!("of-{tag}"));
        let empty = sealed.filter(|contents| !holds_notes(contents)).map(|_| "empty");
        [reason, tag.as_deref(), empty].iter().flatten().flat_map(|part| ["-", part]).collect()
    }
}

/// Makes the folder, and clears away what an interrupted backup left in it.
pub(super) fn prepare(config: &Config, lock: &WriteLock) -> Result<Destination> {
    let folder = path(config);
    if folder == config.root.join(root::BACKUPS) {
        config.root.guard(root::BACKUPS)?;
    } else {
        // A folder that the owner made may be shared, so it keeps its mode. The archives are closed.
        files::make_folder(&folder)?;
        files::ignore(&folder, &root::BACKUP_RULES)?;
    }
    let tag = if is_inside(config, &folder) { None } else { owner::make_tag(&config.root, lock)? };
    let destination = Destination { folder, tag };
    files::remove_leftovers(&destination.folder, &destination.temporary_prefix())?;
    Ok(destination)
}

pub(super) fn is_backup_name(name: &str) -> bool {
    // The test of the ending spares most callers the regex.
    [".gz", ".zip", ".age"].iter().any(|ending| name.ends_with(ending)) && NAME.is_match(name)
}

pub(super) fn is_ours(file: &Path) -> bool {
    let name = file.file_name().and_then(|name| name.to_str());
    name.is_some_and(|name| name.starts_with(OURS) && is_backup_name(name))
}

/// A free name. `sealed` is the hash of an encrypted archive.
pub(super) fn next_name(
    config: &Config,
    label: &str,
    format: Format,
    sealed: Option<&str>,
    now: &ZonedDateTime,
) -> Result<String> {
    let start = format!("{OURS}-{}", now.strftime("%Y%m%d-%H%M%S"));
    let same_second =
        list(config, now)?.into_iter().filter(|backup| backup.name.starts_with(&start));
    let turn = same_second.map(|backup| backup.turn.saturating_add(1)).max();
    let turn = turn.map(|turn| format!("_{turn}")).unwrap_or_default();
    Ok(match sealed {
        Some(hash) => format!("{start}{turn}{label}.{}.{format}.age", &hash[..CHECK_DIGITS]),
        None => format!("{start}{turn}{label}.{format}"),
    })
}

pub(crate) fn shown(config: &Config, file: &Path) -> String {
    match file.strip_prefix(config.folder()) {
        Ok(relative) => relative.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/"),
        Err(_) => file.display().to_string(),
    }
}

/// Ours and the other skills', newest first. It opens none of them.
pub(crate) fn list(config: &Config, now: &ZonedDateTime) -> Result<Vec<Backup>> {
    let usual = skill_backups(&config.root)
        .into_iter()
        .chain([root::BACKUPS.into()])
        .map(|folder| config.root.join(&folder));
    let tag = owner::tag(&config.root);
    let mut seen = Vec::new();
    let mut backups = Vec::new();
    for folder in usual.chain([path(config)]) {
        // Listed twice, the newest good backup would be kept under one name and pruned under the other.
        let real = fs::canonicalize(&folder).ok();
        if real.is_none() || seen.contains(&real) {
            continue;
        }
        seen.push(real);
        let entries = match fs::read_dir(&folder) {
            // Another skill's folder must not stop a backup to ours.
            Err(_) if folder != path(config) => continue,
            entries => entries.cannot("read", &folder)?,
        };
        for entry in entries {
            let file = entry.cannot("read", &folder)?.path();
            backups.extend(Backup::at(config, file, tag.as_deref(), now));
        }
    }
    backups.sort_by(|a, b| (b.time, b.turn, &b.name).cmp(&(a.time, a.turn, &a.name)));
    Ok(backups)
}

/// The newest of this workspace's that passes its checks, and the newer ones that don't.
pub(crate) fn newest_good(
    config: &Config,
    now: &ZonedDateTime,
) -> Result<(Option<Backup>, Vec<Backup>)> {
    let mut damaged = Vec::new();
    for backup in list(config, now)?.into_iter().filter(Backup::is_of_this_workspace) {
        if backup.worth(config) != Worth::Damaged {
            return Ok((Some(backup), damaged));
        }
        damaged.push(backup);
    }
    Ok((None, damaged))
}

/// A path, from the current folder or the workspace, or a listed name with or without its extension.
pub(crate) fn find(config: &Config, wanted: &Path, now: &ZonedDateTime) -> Result<PathBuf> {
    let given = config.environment.expand_home(wanted);
    if let Some(file) =
        [given.clone(), config.folder().join(&given)].iter().find(|file| file.is_file())
    {
        return std::path::absolute(file).cannot("read", file);
    }
    let name = wanted.to_string_lossy();
    let mut named = list(config, now)?;
    named.retain(|backup| backup.name == name || backup.name.starts_with(&format!("{name}.")));
    match &named[..] {
        [] => {
            Err(Error::not_found(format!("there is no backup {name}"))
                .hint("see `otolith backup -l`"))
        }
        [only] => Ok(only.file.clone()),
        [one, other, ..] => {
            Err(Error::conflict(format!("{name} names both {} and {}", one.path, other.path))
                .hint("give the path"))
        }
    }
}

/// Looks in the files' names and texts, in any spelling that `forget` knows.
pub(crate) fn holding(
    config: &Config,
    needles: &[&str],
    now: &ZonedDateTime,
) -> Result<BackupsHolding> {
    let needles = needles.iter().map(|needle| plain(needle));
    let needles = aho_corasick::AhoCorasick::new(needles.filter(|needle| !needle.is_empty()))
        .map_err(|cause| Error::invalid(format!("can't search the backups: {cause}")))?;
    let mut answer = BackupsHolding::default();
    // Most files are the same in every backup.
    let mut holds: HashMap<u128, bool> = HashMap::new();
    for backup in list(config, now)? {
        let (mut found, mut skipped) = (false, false);
        let read = Source::new(config, &backup.file, &Opener::default()).each(|member| {
            found |= needles.is_match(&plain(&member.name));
            if member.size > limits::FILE_BYTES {
                skipped = true;
            } else if !found {
                let bytes = member.whole()?.0;
                found = *holds.entry(xxh3_128(&bytes)).or_insert_with(|| {
                    needles.is_match(&plain(&files::Decoded::new(&bytes, &backup.file).text))
                });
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
