//! Claude Code's auto-memory: a folder for each project, with one fact to a file and an index.

use std::collections::HashMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use jiff::Timestamp;
use jiff::tz::TimeZone;
use regex::Regex;

use super::assistants::{self, CLAUDE_CODE};
use super::{Content, SourceFile, folder};
use crate::store::item::{Item, Kind};
use crate::store::{files, root};
use crate::text::front_matter::{self, FrontMatter};
use crate::text::{dates, markdown, preference};

static NESTED_TYPE: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r#"(?i)^metadata:.*\btype["']?\s*:\s*["']?(\w+)"#).unwrap());
static INDEX_LINE: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"(?i)\]\([^():]+\.md\)|^\s*[-*] \W*[\w-]+\.md\b").unwrap());
static LINK: LazyLock<Regex> = LazyLock::new(|| Regex::new(r"\[\[([^\[\]]+)\]\]").unwrap());

/// One project's folder of memories.
pub(crate) struct AutoMemory {
    pub folder: PathBuf,
    /// The name of the project that its memories will belong to.
    pub project: Option<String>,
}

impl AutoMemory {
    /// The memory folder at `path` or, in Claude Code's own folders, those below `path`.
    pub fn at(path: &Path) -> Vec<Self> {
        let Ok(path) = fs::canonicalize(path) else { return Vec::new() };
        let own = |folder: PathBuf| Self { folder, project: None };
        if own(path.clone()).slug().is_some() || has_typed_notes(&path) {
            return vec![own(path)];
        }
        let projects = [children(&path), children(&path.join("projects")), vec![path]].concat();
        let below = projects.into_iter().map(|project| own(project.join("memory")));
        below.filter(|it| it.slug().is_some() && it.notes() > 0).collect()
    }

    /// How many Markdown files the folder has, its index included.
    pub fn notes(&self) -> usize {
        notes_in(&self.folder).count()
    }

    /// Claude Code names a project's folder after its path, with a dash for all but letters and digits.
    pub fn slug(&self) -> Option<&str> {
        let project = self.folder.parent().filter(|_| self.folder.ends_with("memory"))?;
        let slug = project.file_name()?.to_str()?;
        let is_a_path = slug.starts_with('-') || slug.get(1..3) == Some("--");
        (is_a_path && self.folder.is_dir()).then_some(slug)
    }

    /// Reads the folder's files. `prefix` sets them apart from those of other projects.
    pub(super) fn read(&self, prefix: &str, zone: &TimeZone) -> Vec<SourceFile> {
        let (mut found, mut ids) = (Vec::new(), HashMap::new());
        for (path, entry) in folder::walk(&self.folder) {
            let read = |file: PathBuf| {
                if !root::is_markdown(&path) {
                    return Err(t!("not Markdown").to_string());
                }
                let text = files::read_text(&file).map_err(|error| error.to_string())?;
                let (name, mut items) = self.note(&path, &text.unwrap_or_default())?;
                let modified = file.metadata().and_then(|metadata| metadata.modified()).ok();
                let modified = modified.and_then(|time| Timestamp::try_from(time).ok());
                let day = modified.map(|time| zone.to_datetime(time).date());
                items.iter_mut().for_each(|item| item.date = item.date.or(day));
                let names = name.into_iter().chain([root::file_stem(&path).into()]);
                ids.extend(names.filter_map(|name| Some((name, items.first()?.id.clone()))));
                Ok(Content::Items { items, original: None })
            };
            let content = entry.and_then(read).unwrap_or_else(Content::Skipped);
            found.push(SourceFile { path: format!("{prefix}{path}"), content });
        }
        for SourceFile { content, .. } in &mut found {
            let Content::Items { items, .. } = content else { continue };
            for Item { text, links, .. } in items {
                links.extend(LINK.captures_iter(text).filter_map(|it| ids.get(&it[1]).cloned()));
            }
        }
        found
    }

    /// A note's name and its items, or why it has none.
    fn note(&self, path: &str, text: &str) -> Result<(Option<String>, Vec<Item>), String> {
        let text = markdown::tidy(text);
        let mut lines = Vec::from_iter(text.lines());
        let front = front_matter::take(&mut lines);
        if path.eq_ignore_ascii_case(root::MEMORY_FILE) {
            // Earlier versions wrote the notes themselves into this file.
            let is_said =
                |line: &&&str| !line.trim().is_empty() && markdown::heading(line).is_none();
            let all = lines.iter().filter(is_said).count();
            lines.retain(|line| !INDEX_LINE.is_match(line));
            if 2 * lines.iter().filter(is_said).count() <= all {
                return Err(t!("an index of the other files").into());
            }
        }
        let body = lines.join("\n");
        let described = front.description.as_deref();
        let body = if body.trim().is_empty() { described.unwrap_or_default() } else { &body };
        let title = described.or(front.name.as_deref()).unwrap_or(root::file_stem(path));
        // The lines that follow the rule give its reasons.
        let rule = body.trim_start().lines().next().unwrap_or_default();
        let (kind, stays) = match type_of(&front).as_deref() {
            Some("feedback") => (Kind::Preference, !preference::is_about_answers(rule)),
            Some("user") if preference::is_worded_as_one(rule) => (Kind::Preference, false),
            Some("user") => (Kind::Knowledge, false),
            _ => (Kind::Knowledge, true),
        };
        let place = self.slug().map_or(self.folder.to_string_lossy(), Into::into);
        let mut items =
            assistants::items(CLAUDE_CODE, &format!("{place}/{path}"), kind, title, body);
        for item in &mut items {
            (item.date, item.project) = (front.date, self.project.clone().filter(|_| stays));
        }
        Ok((front.name, items))
    }
}

fn type_of(front: &FrontMatter) -> Option<String> {
    let nested = front.described.iter().find_map(|(_, line)| NESTED_TYPE.captures(line));
    nested.map(|found| found[1].into()).or(front.topic_type.clone()).map(|it| it.to_lowercase())
}

pub(super) fn children(folder: &Path) -> Vec<PathBuf> {
    let entries = fs::read_dir(folder).into_iter().flatten().flatten();
    let mut paths = Vec::from_iter(entries.map(|entry| entry.path()));
    paths.sort();
    paths
}

fn notes_in(folder: &Path) -> impl Iterator<Item = PathBuf> {
    children(folder).into_iter().filter(|path| root::is_markdown(&path.to_string_lossy()))
}

/// Whether a folder that was moved or copied is an auto-memory, by its front matter. A workspace's
/// topics have such front matter too, but there logs or folders lie beside them.
fn has_typed_notes(folder: &Path) -> bool {
    let name = |path: &Path| path.file_name().unwrap_or_default().to_string_lossy().into_owned();
    let is_a_workspaces = |path: &PathBuf| match name(path) {
        name if path.is_dir() => !name.starts_with('.'),
        name => {
            name.starts_with("topic-") || name.starts_with('2') && dates::in_path(&name).is_some()
        }
    };
    let is_typed = |path: &PathBuf| {
        let text = files::read_text(path).ok().flatten().unwrap_or_default();
        let front = front_matter::take(&mut Vec::from_iter(markdown::tidy(&text).lines()));
        let kind = type_of(&front).filter(|_| front.name.is_some());
        matches!(kind.as_deref(), Some("user" | "feedback" | "project" | "reference"))
    };
    if children(folder).iter().any(is_a_workspaces) {
        return false;
    }
    let notes = notes_in(folder).filter(|path| !name(path).eq_ignore_ascii_case(root::MEMORY_FILE));
    let (typed, plain): (Vec<_>, Vec<_>) = notes.partition(is_typed);
    !typed.is_empty() && typed.len() >= plain.len()
}
