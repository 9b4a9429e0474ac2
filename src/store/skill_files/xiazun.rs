//! xiazun-memory-auto's two state files, which heartbeats read to see whether memory is being kept.
//!
//! They are kept current where they exist, and never trusted: its cursor passes over messages.

use jiff::ZonedDateTime;
use serde_json::{Map, Value, json};

use super::memu;
use crate::store::files;
use crate::store::lock::WriteLock;
use crate::store::root::Root;
use crate::store::skills::LAST_WRITE;
use crate::text::{dates, markdown};
use crate::{Error, Result};

const SCAN_STATE: &str = "memory/scan-state.json";
const SUMMARY_CHARACTERS: usize = 80;

/// Notes the masked texts that were just `written`, and that a scan ran. Returns warnings.
pub(crate) fn after_capture(
    root: &Root,
    lock: &WriteLock,
    now: &ZonedDateTime,
    written: &[&str],
    scanned: bool,
) -> Vec<String> {
    let mut steps = Vec::new();
    if scanned {
        steps.push(change(root, SCAN_STATE, |state| {
            state.insert("last_scan_ts".into(), json!(now.timestamp().as_millisecond()));
            state.insert(
                "last_scan_time".into(),
                json!(now.strftime("%Y-%m-%dT%H:%M:%S").to_string()),
            );
        }));
        steps.extend((!written.is_empty()).then(|| memu::refresh_table(root, lock)));
    }
    if let Some(last) = written.last() {
        steps.push(change(root, LAST_WRITE, |state| {
            let day = state
                .get("lastDailyWrite")
                .and_then(Value::as_str)
                .and_then(|time| dates::parse(time).ok());
            let before = state
                .get("todayEntries")
                .and_then(Value::as_u64)
                .filter(|_| day == Some(now.date()));
            state.insert("lastDailyWrite".into(), with_offset(now));
            state.insert(
                "todayEntries".into(),
                json!(before.unwrap_or(0).saturating_add(written.len() as u64)),
            );
            state.insert(
                "lastEntry".into(),
                json!(markdown::shorten(&markdown::one_line(last), SUMMARY_CHARACTERS)),
            );
        }));
    }
    warnings(steps)
}

/// Notes the time of the merge and refreshes memU-lite's table. Returns warnings.
pub(crate) fn after_merge(root: &Root, lock: &WriteLock, now: &ZonedDateTime) -> Vec<String> {
    let noted = change(root, LAST_WRITE, |state| {
        drop(state.insert("lastMemoryMerge".into(), with_offset(now)))
    });
    warnings(vec![noted, memu::refresh_table(root, lock)])
}

fn with_offset(now: &ZonedDateTime) -> Value {
    json!(now.strftime("%Y-%m-%dT%H:%M:%S%:z").to_string())
}

fn warnings(steps: Vec<Result<()>>) -> Vec<String> {
    steps.into_iter().filter_map(|step| Some(step.err()?.to_string())).collect()
}

fn change(root: &Root, path: &str, change: impl Fn(&mut Map<String, Value>)) -> Result<()> {
    if root.read_text(path)?.is_none() {
        return Ok(());
    }
    let updated = files::update(&root.join(path), |text| {
        let mut state = serde_json::from_str(if text.trim().is_empty() { "{}" } else { text })
            .map_err(|_| {
                Error::damaged(t!("{path} is not a JSON object, so it is not kept current", path))
                    .hint(t!("mend or delete it"))
            })?;
        change(&mut state);
        Ok(Some(format!("{:#}\n", Value::Object(state))))
    });
    updated.map(drop)
}
