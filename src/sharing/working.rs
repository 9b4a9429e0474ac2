//! Two machines' working memory. Of two values for one key, the later stays.

use serde_json::{Map, Value, json};

type Values = Map<String, Value>;

fn insert(values: &mut Values, key: String, entry: Value) {
    let rank = |entry: &Value| (entry["updated"].to_string(), entry.to_string());
    if values.get(&key).is_none_or(|old| rank(old) < rank(&entry)) {
        values.insert(key, entry);
    }
}

fn written(values: Values) -> String {
    format!("{:#}\n", Value::Object(values))
}

pub(super) fn merged(own: &str, theirs: &str) -> Option<String> {
    let read = |text: &str| serde_json::from_str::<Values>(text).ok();
    let mut values = if own.is_empty() { Values::new() } else { read(own)? };
    read(theirs)?.into_iter().for_each(|(key, entry)| insert(&mut values, key, entry));
    Some(written(values))
}

/// Repairs a file in which git kept both sides' lines. `None` if it is sound, or has other lines.
pub(super) fn mended(text: &str) -> Option<String> {
    if text.trim().is_empty() || serde_json::from_str::<Values>(text).is_ok() {
        return None;
    }
    let (mut values, mut key, mut waiting) = (Values::new(), None, Vec::new());
    for line in text.lines().map(|line| line.trim().trim_end_matches(',')) {
        let value = |name: &str| serde_json::from_str::<Value>(line.strip_prefix(name)?).ok();
        if let Some(name) = line.strip_suffix(": {") {
            key = Some(serde_json::from_str::<String>(name).ok()?);
        } else if let Some(value) = value("\"value\": ") {
            waiting.push((key.clone()?, value));
        } else if let Some(updated) = value("\"updated\": ") {
            for (key, value) in waiting.drain(..) {
                insert(&mut values, key, json!({ "value": value, "updated": updated }));
            }
        } else if !["{", "}", "{}", ""].contains(&line) {
            return None;
        }
    }
    waiting.is_empty().then(|| written(values))
}
