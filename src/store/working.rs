//! Working memory: scratch values for the task in hand, in open-memory-system's `working.json`.

use jiff::civil::{Date, DateTime};
use serde_json::{Map, Value, json};

use super::files;
use super::lock::WriteLock;
use super::root::{self, Root};
use crate::text::secrets;
use crate::{Error, Result};

/// Keys and values in the file's order, masked.
pub(crate) fn read(root: &Root) -> Result<Vec<(String, String)>> {
    read_since(root, Date::MIN)
}

/// As [`read`], without the values that were last set before `day`.
pub(crate) fn read_since(root: &Root, day: Date) -> Result<Vec<(String, String)>> {
    let mut values = parse(&root.read_text(root::WORKING)?.unwrap_or_default())?;
    let updated = |entry: &Value| entry.get("updated")?.as_str()?.get(..10)?.parse::<Date>().ok();
    values.retain(|_, entry| updated(entry).is_none_or(|updated| updated >= day));
    let pair = |(key, entry): (String, Value)| {
        let is_wrapper =
            entry.get("updated").is_some() || entry.as_object().is_some_and(|it| it.len() == 1);
        let value = entry.get("value").filter(|_| is_wrapper).unwrap_or(&entry);
        let text = value.as_str().map_or_else(|| value.to_string(), String::from);
        (secrets::mask(&key).text.into_owned(), secrets::mask_under(&key, &text).0)
    };
    Ok(values.into_iter().map(pair).collect())
}

pub(crate) fn set(
    root: &Root,
    lock: &WriteLock,
    key: &str,
    value: &str,
    now: DateTime,
) -> Result<()> {
    let updated = now.strftime("%Y-%m-%dT%H:%M:%S").to_string();
    change(root, lock, |values| {
        drop(values.insert(key.into(), json!({ "value": value, "updated": updated })))
    })
    .map(drop)
}

/// Applies `change`, and returns whether the file changed. Untouched entries keep all their fields.
pub(crate) fn change(
    root: &Root,
    _: &WriteLock,
    change: impl Fn(&mut Map<String, Value>),
) -> Result<bool> {
    let is_changed = files::update(&root.prepare(root::WORKING)?, |text| {
        let old = parse(text)?;
        let mut new = old.clone();
        change(&mut new);
        Ok((new != old).then(|| format!("{:#}\n", Value::Object(new))))
    })?;
    if is_changed {
        super::roll::sign(root)?;
    }
    Ok(is_changed)
}

fn parse(text: &str) -> Result<Map<String, Value>> {
    if text.trim().is_empty() {
        return Ok(Map::new());
    }
    serde_json::from_str(text).map_err(|cause| {
        let place =
            t!("line {line}, column {column}", line = cause.line(), column = cause.column());
        Error::damaged(t!(
            "{working} is not a JSON object ({place})",
            place,
            working = root::WORKING
        ))
        .hint(t!("mend it or move it away"))
    })
}
