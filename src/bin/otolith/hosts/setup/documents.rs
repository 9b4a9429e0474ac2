//! Changing part of a JSON or TOML file that someone else owns. `None` means that nothing changed.

use indexmap::IndexMap;
use serde::Serialize;
use serde_json::ser::{PrettyFormatter, Serializer};
use serde_json::value::RawValue;
use serde_json::{Map, Value};
use toml_edit::{DocumentMut, Item, Table, TableLike};

pub type Object = Map<String, Value>;
type Members<'a> = IndexMap<String, &'a RawValue>;

#[derive(Serialize)]
#[serde(untagged)]
enum Member<'a> {
    AsWritten(&'a RawValue),
    Edited(Value),
}

/// The members named in `keys`. The others stay unread: JavaScript writes what a `Value` can't hold,
/// such as half an emoji.
pub fn parse_json(text: &str, keys: &[&str]) -> Result<Object, String> {
    parse_members(&members(text)?, keys)
}

fn parse_members(members: &Members, keys: &[&str]) -> Result<Object, String> {
    let wanted = members.iter().filter(|(key, _)| keys.contains(&key.as_str()));
    let parsed = wanted.map(|(key, written)| match serde_json::from_str(written.get()) {
        Ok(value) => Ok((key.clone(), value)),
        Err(cause) => Err(t!("its {key:?} is not valid JSON ({cause})", key, cause)),
    });
    parsed.collect()
}

fn members(text: &str) -> Result<Members<'_>, String> {
    if text.trim().is_empty() {
        return Ok(IndexMap::new());
    }
    serde_json::from_str(text).map_err(|cause| match cause.is_data() {
        true => t!("it is not a JSON object").into(),
        false => t!("it is not valid JSON ({cause})", cause),
    })
}

/// `edit` sees the member `key` alone, and may add or remove it. The others stay as they were written,
/// and so do their order, the indent and the last line end.
pub fn edit_json(
    text: &str,
    key: &str,
    edit: impl FnOnce(&mut Object) -> Result<(), String>,
) -> Result<Option<String>, String> {
    let members = members(text)?;
    let before = parse_members(&members, &[key])?;
    let mut after = before.clone();
    edit(&mut after)?;
    if after == before {
        return Ok(None);
    }
    let kept = members.into_iter().map(|(key, written)| (key, Member::AsWritten(written)));
    let mut document = IndexMap::<_, _>::from_iter(kept);
    match after.remove(key) {
        Some(value) => document.insert(key.into(), Member::Edited(value)),
        None => document.shift_remove(key),
    };
    let indent = text.lines().filter(|line| !line.trim().is_empty()).find_map(|line| {
        Some(&line[..line.len() - line.trim_start().len()]).filter(|indent| !indent.is_empty())
    });
    let formatter = PrettyFormatter::with_indent(indent.unwrap_or("  ").as_bytes());
    let mut bytes = Vec::new();
    let written = document.serialize(&mut Serializer::with_formatter(&mut bytes, formatter));
    written.map_err(|cause| cause.to_string())?;
    let end = if text.is_empty() || text.ends_with('\n') { "\n" } else { "" };
    Ok(Some(String::from_utf8_lossy(&bytes).into_owned() + end))
}

/// The object under `key`, made if it is missing.
pub fn object_at<'a>(parent: &'a mut Object, key: &str) -> Result<&'a mut Object, String> {
    let value = parent.entry(key).or_insert_with(|| Object::new().into());
    value.as_object_mut().ok_or_else(|| t!("its {key:?} is not an object", key))
}

/// Changes one top-level table, which is made if it is needed and dropped if `edit` empties it.
/// Comments and layout stay.
pub fn edit_toml_table(
    text: &str,
    name: &str,
    edit: impl FnOnce(&mut dyn TableLike) -> Result<(), String>,
) -> Result<Option<String>, String> {
    let mut document = text.parse::<DocumentMut>().map_err(|error| {
        // The parser's own display quotes the line, which may hold a token.
        let line = error.span().map_or(1, |span| text[..span.start].matches('\n').count() + 1);
        t!("it is not valid TOML (line {line}: {message})", line, message = error.message().trim())
    })?;
    let before = document.to_string();
    let is_new = !document.contains_key(name);
    let item = document.entry(name).or_insert_with(|| {
        let mut table = Table::new();
        table.set_implicit(true);
        Item::Table(table)
    });
    let table = item.as_table_like_mut().ok_or_else(|| t!("its {name:?} is not a table", name))?;
    let had_keys = !table.is_empty();
    edit(table)?;
    match (had_keys, table.is_empty()) {
        (true, true) => drop_table(&mut document, name),
        (false, false) if is_new => put_below_comments(&mut document, name),
        _ => {}
    }
    Ok(Some(document.to_string()).filter(|after| *after != before))
}

/// A file's last comments are often settings waiting to be used, and must not fall into our table.
fn put_below_comments(document: &mut DocumentMut, name: &str) {
    let comments = document.trailing().as_str().unwrap_or_default().to_string();
    let has_header = |table: &&mut Table| !table.get_values().is_empty();
    if let Some(table) = document[name].as_table_mut().filter(has_header)
        && comments.ends_with('\n')
    {
        table.decor_mut().set_prefix(comments + "\n");
        document.set_trailing("");
    }
}

/// Removes a table. The comments above its header are not ours, and stay.
fn drop_table(document: &mut DocumentMut, name: &str) {
    let table = document.remove(name).and_then(|item| item.into_table().ok()).unwrap_or_default();
    let above = table.decor().prefix().and_then(|raw| raw.as_str()).unwrap_or_default();
    if above.contains('#') {
        let below = document.trailing().as_str().unwrap_or_default();
        document.set_trailing(format!("{}\n{below}", above.trim_end()));
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_table_comes_and_goes_without_a_trace() {
        let text = "# mine\nversion = 1\n\n# language = \"en\"\n";
        let add = |table: &mut dyn TableLike| {
            table.insert("use", toml_edit::value("host"));
            Ok(())
        };
        let added = edit_toml_table(text, "judge", add).unwrap().unwrap();
        assert_eq!(added, format!("{text}\n[judge]\nuse = \"host\"\n"));
        assert_eq!(edit_toml_table(&added, "judge", add).unwrap(), None);
        let removed = edit_toml_table(&added, "judge", |table| {
            table.remove("use");
            Ok(())
        });
        assert_eq!(removed.unwrap().unwrap(), text);
    }
}
