//! Topics: a file on one subject, with front matter, as xiaoxing keeps them.

pub(crate) mod page;
mod people;

use std::collections::HashSet;

use jiff::civil::Date;

use super::item::{Item, wording};
use super::lock::WriteLock;
use super::root::{self, Root};
use super::written::Written;
use super::{daily_log, files};
use crate::text::{front_matter, markdown, names, secrets};
use crate::{Error, Result};

const PREFIX: &str = "topic-";
const NAME_CHARACTERS: usize = 60;

#[derive(Debug, Clone)]
pub(crate) struct Topic {
    pub path: String,
    pub name: String,
    /// From the front matter or, failing that, the first thing that the topic says, or its other names.
    pub description: String,
}

/// The front matter to set. Its texts are already masked.
#[derive(Debug, Default)]
pub(crate) struct Heading<'a> {
    pub description: Option<&'a str>,
    pub topic_type: Option<&'a str>,
}

/// Every `topic-*.md`, masked. An unreadable topic keeps its name, and so its hook.
pub(crate) fn all(root: &Root) -> Result<Vec<Topic>> {
    let paths = root.files_in(root::MEMORY)?.into_iter().filter(|path| is_topic_path(path));
    Ok(paths
        .map(|path| describe(&path, &root.read_text(&path).ok().flatten().unwrap_or_default()))
        .collect())
}

/// As [`all`], but none is described by the words of an item that no longer holds.
pub(crate) fn current(root: &Root, items: &[Item], today: Date) -> Result<Vec<Topic>> {
    let mut topics = all(root)?;
    if !topics.is_empty() {
        let retired = items.iter().filter(|item| !item.holds(today));
        let retired: HashSet<u64> = retired.map(|item| item.wordings()[0]).collect();
        let outdated = |topic: &&mut Topic| retired.contains(&wording(&topic.description));
        topics.iter_mut().filter(outdated).for_each(|topic| topic.description.clear());
    }
    Ok(topics)
}

pub(crate) fn is_topic_path(path: &str) -> bool {
    root::is_markdown(path) && root::file_name(path).to_lowercase().starts_with(PREFIX)
}

pub(crate) fn describe(path: &str, text: &str) -> Topic {
    let text = secrets::mask(text).text;
    let front = front_matter::take(&mut text.lines().collect::<Vec<_>>());
    let name = front.name.unwrap_or_else(|| root::file_stem(path).to_string());
    let first = || {
        super::document::read(path, &text).passages.into_iter().next().map(|passage| passage.text)
    };
    let other_names = || page::Page::read(path, &text).other_names().join(", ");
    let description = front.description.or_else(first).unwrap_or_else(other_names);
    Topic {
        path: path.into(),
        name: name.strip_prefix(PREFIX).unwrap_or(&name).into(),
        description,
    }
}

fn key(name: &str) -> String {
    let name = name.trim().trim_end_matches(".md").replace('+', "p").replace('#', "sharp");
    let slug = markdown::slug(&name, NAME_CHARACTERS);
    slug.strip_prefix(PREFIX).map(String::from).unwrap_or(slug)
}

/// The file that a new topic of this name would get.
pub(crate) fn file_for(name: &str) -> Result<String> {
    match key(name).as_str() {
        "" => Err(Error::invalid(t!("the topic name {name:?} has no letters or digits", name))
            .hint(t!("choose another"))),
        key => Ok(format!("{}/{PREFIX}{key}.md", root::MEMORY)),
    }
}

/// The file of the topic that this name leads to, in any letter case, whether or not it exists yet.
pub(crate) fn path_for(root: &Root, name: &str) -> Result<String> {
    let (new, wanted) = (file_for(name)?, key(name));
    let notes = root.files_in(root::MEMORY)?;
    let mut notes =
        notes.iter().filter(|path| root::is_markdown(path) && !daily_log::is_log_path(path));
    let by_file_name =
        notes.clone().find(|path| is_topic_path(path) && key(root::file_stem(path)) == wanted);
    // xiaoxing's agents give topics other file names too, and then the front matter has the name.
    let is_named = |path: &&String| {
        let text = root.read_text(path).ok().flatten().unwrap_or_default();
        front_matter::take(&mut text.lines().collect::<Vec<_>>())
            .name
            .is_some_and(|name| key(&name) == wanted)
    };
    if let Some(found) = by_file_name.or_else(|| notes.find(is_named)) {
        return Ok(found.clone());
    }
    let (pages, wanted) = (page::all(root)?.0, names::key(name));
    let answers_to_it = |page: &page::Page| {
        page.own_names().chain(&page.learned).any(|name| names::key(name) == wanted)
    };
    Ok(pages.into_iter().find(answers_to_it).map_or(new, |page| page.path))
}

/// The front matter of a new topic.
pub(crate) fn opening(
    name: &str,
    description: Option<&str>,
    topic_type: &str,
    day: Date,
) -> String {
    let description = description.map(|text| format!("description: {}\n", scalar(text)));
    let (name, description, topic_type) =
        (scalar(name), description.unwrap_or_default(), scalar(topic_type));
    format!("---\nname: {name}\n{description}type: {topic_type}\ncreated: {day}\n---\n")
}

/// Creates the topic, or sets what `heading` names in its front matter.
pub(crate) fn set_heading(
    root: &Root,
    _: &WriteLock,
    path: &str,
    name: &str,
    heading: &Heading,
    today: Date,
) -> Result<()> {
    super::roll::sign(root)?;
    let changed = files::update(&root.prepare(path)?, |text| {
        if text.trim().is_empty() {
            let topic_type = heading.topic_type.unwrap_or("reference");
            return Ok(Some(opening(name, heading.description, topic_type, today)));
        }
        let keys = [("description", heading.description), ("type", heading.topic_type)];
        Ok(Some(keys.into_iter().fold(text.to_string(), |text, (key, value)| match value {
            Some(value) => with_key(&text, key, value),
            None => text,
        })))
    });
    changed.map(drop)
}

/// Appends a text under its day, unless the topic says it already, and says whether it did.
pub(crate) fn extend(
    root: &Root,
    _: &WriteLock,
    path: &str,
    day: Date,
    text: &str,
) -> Result<bool> {
    let existing = root.read_text(path)?.unwrap_or_default();
    if Written::read(path, &existing).has_text(text) {
        return Ok(false);
    }
    super::roll::sign(root)?;
    let open = existing.lines().rev().find_map(markdown::heading).map(|(_, heading)| heading);
    let heading =
        if open == Some(&day.to_string()) { String::new() } else { format!("\n## {day}\n") };
    files::append(&root.join(path), &format!("{heading}{}\n", markdown::bullet(text)))
        .map(|()| true)
}

pub(crate) fn with_key(text: &str, key: &str, value: &str) -> String {
    with_line(text, key, Some(&scalar(value)))
}

/// `text` with a key of its front matter set to a value in YAML, or without that key.
fn with_line(text: &str, key: &str, yaml: Option<&str>) -> String {
    let mut lines: Vec<&str> = text.split_inclusive('\n').collect();
    let block = front_matter::take(&mut lines.clone()).lines;
    let line = yaml.map(|yaml| format!("{key}: {yaml}\n")).unwrap_or_default();
    if block.is_empty() && line.is_empty() {
        return text.into();
    } else if block.is_empty() {
        return format!("---\n{line}---\n\n{text}");
    }
    let is_key = |at: &usize| {
        markdown::field(lines[*at]).is_some_and(|(label, _)| label.eq_ignore_ascii_case(key))
    };
    let old = block.clone().find(is_key).map_or(block.end - 1..block.end - 1, |at| {
        at..at
            + 1
            + lines[at + 1..block.end - 1]
                .iter()
                .take_while(|line| line.starts_with([' ', '\t', '-']))
                .count()
    });
    lines.splice(old, [line.as_str()]);
    lines.concat()
}

/// Plain where YAML would read it back as the same string; otherwise as JSON, which YAML includes.
fn scalar(text: &str) -> String {
    let text = markdown::one_line(text);
    let is_keyword =
        ["true", "false", "null", "yes", "no", "on", "off"].contains(&text.to_lowercase().as_str());
    let is_plain =
        text.starts_with(char::is_alphabetic) && !text.contains([':', '#', '<']) && !is_keyword;
    if is_plain {
        text
    } else {
        serde_json::Value::String(text).to_string().replace('<', "\\u003c")
    }
}
