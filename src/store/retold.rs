//! The lines in which otolith retold an item: in its day's log, a conversation's note, a topic, a report.

use super::item::Item;
use super::lock::WriteLock;
use super::root::{self, Root};
use super::{daily_log, files, topics};
use crate::Result;
use crate::text::{dates, markdown, marks};

/// Gives those lines the item's `new` text, or with `None` takes them out. A line that someone
/// else wrote or added to stays as it is: the files that have such a line are returned.
pub(crate) fn follow(
    root: &Root,
    _: &WriteLock,
    old: &Item,
    new: Option<&str>,
    may_change: impl Fn(&str) -> bool,
) -> Result<Vec<String>> {
    let (was, now) = (written(&old.text), new.map(written));
    if was.is_empty() {
        return Ok(Vec::new());
    }
    let mut paths = root.files_in(root::MEMORY)?;
    paths.retain(|path| dates::in_path(path).is_none_or(|day| Some(day) == old.date));
    paths.extend([root.files_in(root::SHORT_TERM)?, root.files_in(root::REPORTS)?].concat());
    paths.retain(|path| root::is_markdown(path) && may_change(path));
    let mut holding = Vec::new();
    for path in paths {
        let file = root.join(&path);
        let Some(read) = files::read(&file)?.filter(|read| read.text.contains(&was)) else {
            continue;
        };
        let followed = |text: &str| {
            let lines = Vec::from_iter(text.split_inclusive('\n'));
            let has_details =
                |at: usize| lines.get(at + 1).is_some_and(|next| next.starts_with([' ', '\t']));
            String::from_iter(lines.iter().enumerate().map(|(at, line)| match &now {
                _ if !retells(&path, line, old, &was) || has_details(at) => line.to_string(),
                Some(now) => line.replacen(&was, now, 1),
                None => String::new(),
            }))
        };
        let left = followed(&read.text);
        if left != read.text {
            files::update(&file, |text| Ok(Some(followed(text))))?;
        }
        holding.extend(left.contains(&was).then_some(path));
    }
    Ok(holding)
}

fn written(text: &str) -> String {
    markdown::escape_comments(&markdown::one_line(text)).into_owned()
}

/// In a log, only the citation tells our line from one that the owner typed.
fn retells(path: &str, line: &str, item: &Item, text: &str) -> bool {
    let Some(entry) = line.strip_prefix("- ").filter(|entry| entry.contains(text)) else {
        return false;
    };
    let (entry, cites) = marks::split_citations(entry.trim_end());
    let is_report = root::is_under(path, root::REPORTS);
    let is_ours = cites.iter().any(|cite| item.cites.contains(cite))
        || cites.is_empty() && (is_report || topics::is_topic_path(path));
    let is_whole = |entry: &str| {
        [item.text.clone(), item.summary()].iter().any(|own| markdown::one_line(own) == entry)
    };
    // A report has words of its own in front, such as "Add a rule:".
    let quoted = entry.split_once([':', '：']).filter(|_| is_report).map(|(_, rest)| rest.trim());
    is_ours && [entry.as_str(), daily_log::bare(&entry)].into_iter().chain(quoted).any(is_whole)
}
