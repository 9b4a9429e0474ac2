//! Folding a sync tool's conflict copy into the file that it is a copy of.

use std::collections::HashSet;

use super::{Settler, notes, working};
use crate::Result;
use crate::store::root::{self, Root};
use crate::store::{conflict_copy, daily_log, files, memory_file, raw, shelf};
use crate::text::sameness::{Gist, resembles};
use crate::text::{front_matter, markdown, marks};

fn original(copy: &str) -> String {
    conflict_copy::original(copy).unwrap_or_else(|| copy.into())
}

pub(super) fn is_of_records(copy: &str) -> bool {
    [root::DECISIONS, root::HISTORY].iter().any(|folder| root::is_under(copy, folder))
}

pub(super) fn is_of_item(copy: &str) -> bool {
    shelf::is_item_path(&original(copy))
}

/// Adds the records that only the copy has. Records are only ever added, except by `forget`.
pub(super) fn records(root: &Root, copy: &str) -> Result<()> {
    let path = original(copy);
    let text =
        |path: &str| Ok(files::read(&root.join(path))?.map(|it| it.text).unwrap_or_default());
    let (own, theirs): (String, String) = (text(&path)?, text(copy)?);
    // `forget` may have changed a record, and then it is still that record.
    let key = |line: &str| match serde_json::from_str::<serde_json::Value>(line) {
        Ok(record) if record["key"].is_string() => record["key"].to_string(),
        _ => line.to_string(),
    };
    let known = HashSet::<String>::from_iter(own.lines().map(key));
    let new = theirs.lines().filter(|line| !known.contains(&key(line)));
    let new = String::from_iter(new.map(|line| format!("{line}\n")));
    if new.is_empty() || root::has_extension(&path, "json") {
        return Ok(());
    }
    files::append(&root.join(&path), &new)
}

/// Whether the copy is of a file that otolith generates again.
fn is_disposable(root: &Root, copy: &str) -> bool {
    let is_digest = |text: Option<String>| text.is_some_and(|text| text.starts_with(marks::DIGEST));
    root::is_under(copy, root::OWN) && original(copy) != root::CONFIG
        || crate::store::indexes::paths().contains(&original(copy))
        || root::is_under(copy, root::REPORTS) && root.read_text(copy).is_ok_and(is_digest)
}

/// Whether the copy can be folded in without the owner's judgement.
pub(crate) fn can_fold(root: &Root, copy: &str) -> bool {
    let texts = || root.read_text(&original(copy)).ok().zip(root.read_text(copy).ok()?);
    is_disposable(root, copy)
        || texts().is_some_and(|(own, theirs)| {
            is_of_records(copy)
                || is_of_item(copy)
                || folded(&original(copy), &own.unwrap_or_default(), &theirs).is_some()
        })
}

impl Settler<'_> {
    /// Folds a copy in, and returns the path of the note that may have gained lines.
    pub(super) fn fold(&mut self, copy: &str) -> Result<Option<String>> {
        let (root, path) = (self.reviser.root, original(copy));
        if is_disposable(root, copy) {
            self.settled.reports.extend(notes::week_of_report(&path));
            self.settled.folded.push(copy.into());
            return Ok(None);
        }
        let theirs = root.read_text(copy)?.unwrap_or_default();
        let mut is_folded = false;
        root.refuse_link_out(&path)?;
        files::update(&root.join(&path), |own| {
            let text = folded(&path, own, &theirs);
            is_folded = text.is_some();
            Ok(text)
        })?;
        if !is_folded {
            self.settled.warnings.push(t!(
                "{copy} is another machine's version of {path}; take what you want from it, and delete it", copy, path
            ));
            return Ok(None);
        }
        self.settled.folded.push(copy.into());
        self.settled.needs_erasing |= root::is_under(&path, root::RAW);
        Ok(notes::is_shared_note(&path).then_some(path))
    }
}

/// `own` with what only `theirs` has. `None` if that takes a person's judgement.
fn folded(path: &str, own: &str, theirs: &str) -> Option<String> {
    let theirs = &*markdown::with_line_feeds(theirs);
    match () {
        () if markdown::with_line_feeds(own).starts_with(theirs) => Some(own.into()),
        () if path == root::WORKING => working::merged(own, theirs),
        () if root::is_under(path, root::RAW) => with_messages(own, theirs),
        () if !notes::is_shared_note(path) => None,
        () if own.trim().is_empty() => Some(theirs.into()),
        () => with_lines(daily_log::is_log_path(path), own, &memory_file::without_block(theirs)),
    }
}

fn with_messages(own: &str, theirs: &str) -> Option<String> {
    let known =
        HashSet::<String>::from_iter(raw::parse(own).iter().map(|it| it.message.citation()));
    let (mut lines, mut text) = (Vec::from_iter(theirs.split_inclusive('\n')), own.to_string());
    let mut private = HashSet::new();
    for raw::StoredMessage { message, lines: span, .. } in raw::parse(theirs) {
        if !known.contains(&message.citation()) {
            text += if text.is_empty() || text.ends_with('\n') { "" } else { "\n" };
            text += &lines[span.clone()].concat();
        }
        private.extend(message.private.then(|| message.citation()));
        lines[span].fill("");
    }
    let has_all = lines.iter().all(|line| line.starts_with("# ") || own.contains(line.trim()));
    has_all.then(|| raw::with_private(&text, |it| private.contains(&it.citation())).unwrap_or(text))
}

/// A line that is not indented, with those that belong to it, and the heading above it.
struct LineGroup<'a> {
    heading: &'a str,
    text: String,
    follows_a_gap: bool,
}

impl LineGroup<'_> {
    /// The group's first line, with its box unticked.
    fn opening(&self) -> String {
        let line = self.text.lines().next().unwrap_or_default().trim_end();
        line.replacen("[x]", "[ ]", 1).replacen("[X]", "[ ]", 1)
    }
}

/// The lines of the front matter, and the blocks below it.
fn blocks(text: &str) -> (Vec<&str>, Vec<LineGroup<'_>>) {
    let lines = Vec::from_iter(text.lines());
    let (front, body) = lines.split_at(front_matter::take(&mut lines.clone()).lines.end);
    let (mut blocks, mut heading, mut gap, mut is_fenced) = (Vec::<LineGroup>::new(), "", 0, false);
    for line in body {
        match blocks.last_mut() {
            _ if line.trim().is_empty() => {
                gap += 1;
                continue;
            }
            Some(block) if is_fenced || line.starts_with([' ', '\t']) => {
                block.text += &format!("{}{line}\n", "\n".repeat(gap));
            }
            _ if markdown::heading(line).is_some() => heading = line.trim_end(),
            _ => blocks.push(LineGroup {
                heading,
                text: format!("{line}\n"),
                follows_a_gap: gap > 0,
            }),
        }
        (gap, is_fenced) = (0, is_fenced ^ (line.starts_with("```") || line.starts_with("~~~")));
    }
    (front.to_vec(), blocks)
}

/// `own` with the lines that only `theirs` has. In a log two similar lines are two events;
/// elsewhere one may correct the other, which gives `None`.
fn with_lines(is_log: bool, own: &str, theirs: &str) -> Option<String> {
    let outside = memory_file::without_block(own);
    let ((own_front, mut unmatched), (front, blocks)) = (blocks(&outside), blocks(theirs));
    let is_generated =
        |line: &&str| line.starts_with("created:") || line.starts_with("description:");
    if !front.iter().all(|line| own_front.contains(line) || is_generated(line)) {
        return None;
    }
    let (mut text, mut new) = (own.to_string(), Vec::new());
    for block in blocks {
        let is_it = |own: &LineGroup| {
            let is_marked = block.text.contains("<!-- otolith:");
            let is_placed = !is_log || is_marked || own.heading == block.heading;
            let details =
                |block: &LineGroup| block.text.split_once('\n').unwrap_or_default().1.to_string();
            let (mine, other) = (details(own), details(&block));
            is_placed
                && own.opening() == block.opening()
                && (mine.starts_with(&other) || other.starts_with(&mine))
        };
        match unmatched.iter().position(is_it).map(|at| unmatched.remove(at)) {
            // Their version has been ticked, or has gained details.
            Some(own) if (block.text.len(), &block.text) > (own.text.len(), &own.text) => {
                text = text.replacen(&own.text, &block.text, 1);
            }
            Some(_) => {}
            None => new.push(block),
        }
    }
    let gists = |blocks: &[LineGroup]| {
        let owners = blocks.iter().filter(|block| !is_log && !block.text.contains("<!-- otolith:"));
        Vec::from_iter(owners.map(|block| Gist::of(&block.text)))
    };
    let (own_gists, new_gists) = (gists(&unmatched), gists(&new));
    if new_gists.iter().any(|new| own_gists.iter().any(|own| resembles(own, new))) {
        return None;
    }
    let is_heading = |line: &&str| !line.starts_with(' ') && markdown::heading(line).is_some();
    let mut open = outside.lines().rfind(is_heading).unwrap_or_default().trim_end();
    for LineGroup { heading, text: lines, follows_a_gap } in new {
        text += if text.ends_with('\n') { "" } else { "\n" };
        if heading != open && heading.starts_with("##") {
            text += &format!("\n{heading}\n");
        } else if heading != open && open.starts_with("##") {
            // What stood under no section must not join the last one.
            text += "\n## …\n";
        } else if follows_a_gap && markdown::after_list_marker(&lines).is_none() {
            text += "\n";
        }
        (open, text) = (heading, text + &lines);
    }
    Some(text)
}
