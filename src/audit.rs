//! The audit log: who read or changed which files, and when. It never holds text.

use std::fs::{self, File};
use std::io::Write;

use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use crate::Result;
use crate::error::IoContext;
use crate::store::files;
use crate::store::lock::JobLock;
use crate::store::root::{self, Root};

const VERSION: u32 = 1;
const ROTATE_AT_BYTES: u64 = 1 << 20;
const OLD_LOGS: usize = 4;
const MOST_PATHS: usize = 50;

/// One line of the log.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct AuditEntry {
    version: u32,
    pub time: Timestamp,
    pub profile: String,
    /// The name of the token that a client over HTTP came with.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub token: Option<String>,
    pub operation: String,
    pub paths: Vec<String>,
}

impl AuditEntry {
    /// Whether the operation may have changed a file. One that is not known to only read counts.
    pub fn is_change(&self) -> bool {
        const READS: &str = "agenda,context,doctor,export,get,history,judge batch,list,\
            preview forget,read,review,search,send agenda,status,summary,tags,verify,working";
        !READS.split(',').any(|read| read == self.operation)
    }

    /// The profile, and the token if there was one.
    pub fn who(&self) -> String {
        match &self.token {
            Some(token) => format!("{} (token {token})", self.profile),
            None => self.profile.clone(),
        }
    }
}

/// A path with an item's file name cut to its ID, since the name holds the title.
fn without_title(path: &str) -> String {
    let name = root::file_name(path);
    match crate::store::item::id_in_name(name) {
        Some(id) => format!("{}{id}", &path[..path.len() - name.len()]),
        None => path.to_string(),
    }
}

/// Appends an entry with no sync: a search shouldn't wait for the disk, and no memory is at stake.
pub(crate) fn record(
    root: &Root,
    time: Timestamp,
    profile: &str,
    token: Option<&str>,
    operation: &str,
    paths: &[&str],
) -> Result<()> {
    let mut kept: Vec<String> = Vec::new();
    for path in paths.iter().map(|path| without_title(path)) {
        if kept.len() < MOST_PATHS && !kept.contains(&path) {
            kept.push(path);
        }
    }
    let entry = AuditEntry {
        version: VERSION,
        time,
        profile: profile.into(),
        token: token.map(String::from),
        operation: operation.into(),
        paths: kept,
    };
    let path = root.prepare(&log_path(0))?;
    let write = || {
        let mut file = File::options().append(true).create(true).open(&path)?;
        file.write_all((serde_json::to_string(&entry)? + "\n").as_bytes())?;
        file.metadata()
    };
    if write().cannot("write", &path)?.len() > ROTATE_AT_BYTES { rotate(root) } else { Ok(()) }
}

/// Oldest first. A line that a crash cut short is passed over.
pub(crate) fn entries(root: &Root) -> Result<Vec<AuditEntry>> {
    let mut entries = Vec::new();
    for age in (0..=OLD_LOGS).rev() {
        let text = files::read(&root.join(&log_path(age)))?.map(|log| log.text).unwrap_or_default();
        entries.extend(text.lines().filter_map(|line| serde_json::from_str(line).ok()));
    }
    Ok(entries)
}

/// The newest `most` that are `wanted`, newest first. Older logs are read only if need be.
pub(crate) fn latest(
    root: &Root,
    most: usize,
    wanted: impl Fn(&AuditEntry) -> bool,
) -> Result<Vec<AuditEntry>> {
    let mut found = Vec::new();
    for age in 0..=OLD_LOGS {
        if found.len() < most
            && let Some(log) = files::read(&root.join(&log_path(age)))?
        {
            let entries = log.text.lines().rev().filter_map(|line| serde_json::from_str(line).ok());
            found.extend(entries.filter(&wanted).take(most - found.len()));
        }
    }
    Ok(found)
}

/// What stands in the log for a forgotten file, whose name was part of what it said.
pub(crate) fn veiled(path: &str) -> String {
    let folder = &path[..path.len() - root::file_name(path).len()];
    format!("{folder}forgotten-{}", crate::hash::short_hash(path))
}

/// Takes the names of these files out of every entry.
pub(crate) fn veil(root: &Root, paths: &[&str]) -> Result<()> {
    let quoted = |path: &str| serde_json::Value::from(path).to_string();
    for age in (0..=OLD_LOGS).filter(|_| !paths.is_empty()) {
        files::update(&root.join(&log_path(age)), |text| {
            let mut new = text.to_string();
            for path in paths {
                new = new.replace(&quoted(path), &quoted(&veiled(path)));
            }
            Ok((new != text).then_some(new))
        })?;
    }
    Ok(())
}

fn rotate(root: &Root) -> Result<()> {
    let Some(_rotating) = JobLock::try_acquire(root, "audit")? else { return Ok(()) };
    if fs::metadata(root.join(&log_path(0))).is_ok_and(|log| log.len() > ROTATE_AT_BYTES) {
        for age in (0..OLD_LOGS).rev() {
            let (from, to) = (root.join(&log_path(age)), root.join(&log_path(age + 1)));
            files::unless_missing(fs::rename(&from, to)).cannot("rotate", &from)?;
        }
    }
    Ok(())
}

fn log_path(age: usize) -> String {
    match age {
        0 => format!("{}/audit.jsonl", root::STATE),
        _ => format!("{}/audit.{age}.jsonl", root::STATE),
    }
}
