//! Taking from an archive's config only what can do no harm.

use std::collections::BTreeMap;

use serde_json::Value;
use toml_edit::DocumentMut;

/// An allow-list, so that a setting added later is left out until someone has thought about it.
/// None of these names a command, an address, a folder, a key or a person.
const HARMLESS: [&str; 4] = ["version", "language", "timezone", "backup.format"];

pub(super) struct MergedConfig {
    pub text: String,
    /// The keys that still differ from the archive's config. Only keys, as values may be secrets.
    pub left_out: Vec<String>,
}

/// The present config with the archive's harmless settings. `None` if either text is not a config.
pub(super) fn merge(
    present: &str,
    archived: &str,
    is_config: &dyn Fn(&str) -> bool,
) -> Option<MergedConfig> {
    let (ours, theirs) = (leaves(present)?, leaves(archived)?);
    let mut differing: Vec<String> = ours.keys().chain(theirs.keys()).cloned().collect();
    differing.retain(|key| ours.get(key) != theirs.get(key));
    differing.sort();
    differing.dedup();
    let (taken, left_out): (Vec<_>, Vec<_>) =
        differing.into_iter().partition(|key| HARMLESS.contains(&key.as_str()));
    let text = if left_out.is_empty() {
        archived.to_string()
    } else {
        let mut document: DocumentMut = present.parse().ok()?;
        for key in &taken {
            let (table, name) = match key.split_once('.') {
                Some((table, name)) => (document.entry(table).or_insert(toml_edit::table()), name),
                None => (document.as_item_mut(), key.as_str()),
            };
            let table = table.as_table_like_mut()?;
            match theirs.get(key) {
                Some(Value::String(text)) => table.insert(name, toml_edit::value(text)),
                Some(number) => table.insert(name, toml_edit::value(number.as_i64()?)),
                None => table.remove(name),
            };
        }
        document.to_string()
    };
    is_config(&text).then_some(MergedConfig { text, left_out })
}

/// Each value by its dotted key. An empty table counts, as an empty profile is still a profile.
fn leaves(text: &str) -> Option<BTreeMap<String, Value>> {
    let top: serde_json::Map<String, Value> = toml_edit::de::from_str(text).ok()?;
    let mut waiting: Vec<(String, Value)> =
        top.into_iter().map(|(key, value)| (quoted(&key), value)).collect();
    let mut leaves = BTreeMap::new();
    while let Some((key, value)) = waiting.pop() {
        match value {
            Value::Object(table) if !table.is_empty() => waiting.extend(
                table.into_iter().map(|(name, value)| (format!("{key}.{}", quoted(&name)), value)),
            ),
            value => drop(leaves.insert(key, value)),
        }
    }
    Some(leaves)
}

/// Quotes a key's name, so that one with a dot in it can't pass for another key.
fn quoted(name: &str) -> String {
    toml_edit::Key::new(name).to_string()
}
