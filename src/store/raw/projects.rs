//! The projects that the raw layer's messages are marked with.

use std::collections::BTreeMap;

use jiff::civil::Date;

use super::{Message, encode, parse_marker, parts};
use crate::Result;
use crate::store::files;
use crate::store::root::Root;

/// Each pair of a project and a conversation in it, with its last day. A file that can't be read is passed over.
pub(crate) fn conversations_in_projects(root: &Root) -> Result<BTreeMap<(String, String), Date>> {
    let mut found = BTreeMap::new();
    for part in parts(root)? {
        let Ok(Some(file)) = files::read(&root.join(&part.path)) else { continue };
        let messages = file.text.lines().filter_map(parse_marker);
        found.extend(messages.filter_map(|it| Some(((it.project?, it.conversation), part.day))));
    }
    Ok(found)
}

/// A file's text with each message that has a project given the one that `choose` returns.
pub(crate) fn with_projects(text: &str, choose: impl Fn(&Message) -> Option<String>) -> String {
    let pair = |project: Option<&String>| project.map(|name| format!(" project={}", encode(name)));
    let marked = |line: &str| {
        let message = parse_marker(line)?;
        let (old, new) = (pair(message.project.as_ref())?, pair(choose(&message).as_ref()));
        Some(line.replacen(&old, &new.unwrap_or_default(), 1))
    };
    text.split_inclusive('\n').map(|line| marked(line).unwrap_or_else(|| line.into())).collect()
}
