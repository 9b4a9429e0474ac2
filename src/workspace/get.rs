//! Reading exact text, by path or by ID.

use jiff::ZonedDateTime;
use serde::Serialize;

use super::Workspace;
use crate::store::daily_log::entries;
use crate::store::item::{self, Item};
use crate::store::skills::{self, SkillRecord};
use crate::store::{files, place, raw, root, shelf, sources};
use crate::text::{markdown, marks, secrets};
use crate::{Error, ErrorKind, Result, limits};

/// Which lines [`Workspace::get`] returns. The default is all of them.
#[derive(Debug, Clone, Copy, Default)]
#[non_exhaustive]
pub struct Span {
    /// The first line, counted from 1.
    pub from: Option<usize>,
    /// How many lines.
    pub lines: Option<usize>,
    /// Stop at the last whole line within this many bytes, or inside the first if it is longer.
    pub bytes: Option<usize>,
    /// How many bytes of the first line to leave out.
    pub offset: Option<usize>,
}

/// Lines of a file as they stand, but for masked secrets and the comments that hold otolith's links.
#[derive(Debug, Clone, Serialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Excerpt {
    /// The file, relative to the workspace.
    pub path: String,
    /// The lines, with their line ends.
    pub text: String,
    /// The number of the first line.
    pub from: usize,
    /// How many lines there are.
    pub lines: usize,
    /// The line to continue from, if the file goes on.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub next_from: Option<usize>,
    /// The byte offset to continue from in line `next_from`, if that line was cut.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub next_offset: Option<usize>,
    /// The first and last line of each stretch that a web page, an outside tool or another person may have shaped.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub tainted_lines: Vec<(usize, usize)>,
    /// Whether a secret was masked.
    pub masked: bool,
    /// The item's ID, if the file is one.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub id: Option<String>,
    /// The items that it links to, replaces or was replaced by.
    pub links: Vec<Link>,
    /// The items that link to it.
    pub backlinks: Vec<Link>,
    /// What was wrong with the file.
    pub warnings: Vec<String>,
}

/// The other end of a link.
#[derive(Debug, Clone, Serialize)]
#[non_exhaustive]
pub struct Link {
    /// That item's ID.
    pub id: String,
    /// Its title.
    pub title: String,
    /// Its file, relative to the workspace.
    pub path: String,
}

impl Workspace {
    /// Reads a memory file, or an item by its ID.
    ///
    /// What lies outside the workspace, or beyond this profile, is `NotFound` like what is missing.
    pub fn get(&self, path_or_id: &str, span: Span, now: &ZonedDateTime) -> Result<Excerpt> {
        limits::check(t!("the path"), path_or_id, 4 * limits::LABEL_BYTES)?;
        let mut known = None;
        let path = match self.root().resolve(path_or_id).filter(|path| self.is_gettable(path)) {
            Some(path) => path,
            None => match self.memory(known.insert(self.shelf()?), path_or_id) {
                Err(error)
                    if error.kind() == ErrorKind::NotFound && !item::looks_like_id(path_or_id) =>
                {
                    return Err(no_such_file(path_or_id));
                }
                found => found?.path.clone(),
            },
        };
        let open_by_path = self.access.may_read(&path, &[]);
        let read = files::read(&self.root().join(&path));
        let decoded = if open_by_path { read? } else { read.ok().flatten() }
            .ok_or_else(|| no_such_file(path_or_id))?;
        let entry = entries::read(&path, &decoded.text)
            .into_iter()
            .find(|(_, entry)| entry.id.eq_ignore_ascii_case(path_or_id.trim()));
        let span = entry.filter(|_| span.from.is_none()).map_or(span, |(lines, _)| Span {
            from: Some(lines.start + 1),
            lines: Some(lines.len()),
            ..span
        });
        let record = named_record(&path, &decoded.text, path_or_id);
        let span = record.as_ref().map_or(span, |record| span.or_lines_of(record, &decoded.text));
        let own = || shelf::is_item_path(&path).then(|| item::parse(&path, &decoded.text).item);
        let item = record.map(|record| record.item).or_else(own);
        if !self.access.may_read(&path, item.as_ref().map_or(&[], skills::opening_tags))
            || self.project().is_some_and(|project| !project.may_open(&path))
        {
            return Err(no_such_file(path_or_id));
        }
        let mut text = markdown::with_line_feeds(&decoded.text).replace('\0', "");
        if let Some(project) = self.project().filter(|_| raw::is_raw_path(&path)) {
            text = place::as_heard_in(project, &text);
        }
        let mut masked = secrets::mask(&text).text;
        if shelf::is_item_path(&path) {
            masked = item::mask_by_title(&path, &masked).into();
        }
        let mut excerpt = cut(path, &marks::without_links(&masked), span);
        excerpt.masked = masked != text;
        if root::is_under(&excerpt.path, root::RAW) {
            let (first, last) = (excerpt.from, excerpt.from.saturating_add(excerpt.lines) - 1);
            let tainted = raw::parse(&masked).into_iter().filter(|stored| stored.message.tainted);
            let shown =
                tainted.map(|it| (first.max(it.text_lines.start + 1), last.min(it.text_lines.end)));
            excerpt.tainted_lines.extend(shown.filter(|(first, last)| first <= last));
        }
        excerpt.warnings.extend(decoded.flaw.iter().map(Error::to_string));
        if let Some(item) = item {
            let mut items = known.map_or_else(|| self.shelf(), Ok)?.items;
            items
                .retain(|other| self.project().is_none_or(|project| project.may_open(&other.path)));
            (excerpt.links, excerpt.backlinks) = links(&item, &items);
            excerpt.id = Some(item.id);
        }
        self.audit(now, "get", [&excerpt.path]);
        Ok(excerpt)
    }

    /// Whether `get` may read `path`: notes and what is searched, but no settings, keys or state.
    pub(super) fn is_gettable(&self, path: &str) -> bool {
        let hidden = path.split('/').any(|name| name.starts_with('.'))
            || root::is_under(path, root::BACKUPS)
            || skills::is_closed(path);
        let is_memory = root::is_markdown(path) && !hidden
            || path == root::WORKING
            || sources::covers(&sources::roots(self.root()), path);
        is_memory && self.root().join(path).is_file()
    }
}

/// Those of `items` that `item` points at, and those that point at it.
pub(super) fn links(item: &Item, items: &[Item]) -> (Vec<Link>, Vec<Link>) {
    let points_at = |from: &Item, to: &Item| {
        from.links.iter().chain(&from.replaces).chain(&from.replaced_by).any(|id| *id == to.id)
    };
    let links = |linked: &dyn Fn(&Item) -> bool| -> Vec<Link> {
        let others = items.iter().filter(|other| linked(other));
        others
            .map(|other| Link {
                id: other.id.clone(),
                title: other.title.clone(),
                path: other.path.clone(),
            })
            .collect()
    };
    (links(&|other| points_at(item, other)), links(&|other| points_at(other, item)))
}

/// The record of another skill's file that has this ID, or the only one that such a file can hold.
fn named_record(path: &str, text: &str, id: &str) -> Option<SkillRecord> {
    let records = skills::is_foreign(path).then(|| skills::records(path, text).ok())??;
    let is_named = |record: &SkillRecord| record.item.id.eq_ignore_ascii_case(id.trim());
    records.into_iter().find(|record| skills::holds_one(path) || is_named(record))
}

impl Span {
    /// Narrows the span to one record of a shared file, unless lines were asked for.
    fn or_lines_of(self, record: &SkillRecord, text: &str) -> Self {
        let lines = record.lines(text);
        let from = self.from.or(Some(lines.start + 1));
        Self { from, lines: self.lines.or(self.from.is_none().then_some(lines.len())), ..self }
    }
}

fn cut(path: String, whole: &str, span: Span) -> Excerpt {
    let from = span.from.unwrap_or(1).max(1);
    let room = span.bytes.unwrap_or(usize::MAX);
    let mut rest = whole.split_inclusive('\n').skip(from - 1);
    let first = rest.next();
    let offset = first.map_or(0, |line| line.floor_char_boundary(span.offset.unwrap_or(0)));
    let mut rest = first.map(|line| &line[offset..]).into_iter().chain(rest).peekable();
    let mut next_offset = None;
    let (mut text, mut lines, mut warnings) = (String::new(), 0, Vec::new());
    while let Some(line) = rest.next_if(|line| {
        span.lines != Some(lines) && (lines == 0 || text.len() + line.len() <= room)
    }) {
        text += &line[..line.floor_char_boundary(room)];
        warnings.extend(
            (line.len() > room).then(|| t!("line {from} was cut at {room} bytes", from, room)),
        );
        next_offset = (line.len() > room).then_some(offset + text.len());
        lines += 1;
    }
    let next_from = next_offset.map(|_| from).or(rest.peek().map(|_| from + lines));
    Excerpt {
        path,
        text,
        from,
        lines,
        next_from,
        next_offset,
        tainted_lines: Vec::new(),
        masked: false,
        id: None,
        links: Vec::new(),
        backlinks: Vec::new(),
        warnings,
    }
}

fn no_such_file(path: &str) -> Error {
    Error::not_found(t!(
        "the workspace has no memory file {text:?}",
        text = markdown::shorten(path, 200)
    ))
    .hint(t!("give an item's ID, or a path that a search returned"))
}
