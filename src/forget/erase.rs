//! Taking what is to be forgotten out of one file's text.

use std::collections::BTreeMap;
use std::ops::Range;

use super::cut::cut_lines;
use super::messages::MessageReader;
use super::scope::ForgetScope;
use crate::store::daily_log::entries;
use crate::store::forgotten::Mark;
use crate::store::source::{Origin, Source};
use crate::store::{copies, document, indexes, marked, raw, root};
use crate::text::{markdown, marks};

/// A file's text, less some of its lines.
#[derive(Debug, Default)]
pub(super) struct Remainder {
    pub text: String,
    /// The first line, counted from 1, and the text of each piece that went.
    pub pieces: Vec<(usize, String)>,
    /// The sentences and passages that went, so that no link keeps their hashes.
    pub sources: Vec<Source>,
    pub marks: Vec<Mark>,
}

struct Eraser<'a> {
    lines: Vec<&'a str>,
    /// What stands in place of each line that changes. It is empty if the line goes.
    changed: BTreeMap<usize, String>,
    erased: Remainder,
}

/// Erases from one file's text. `reader` must have read the earlier raw files.
pub(super) fn erase(
    path: &str,
    original: &str,
    scope: &ForgetScope,
    reader: &mut MessageReader,
) -> Remainder {
    let text = &*markdown::with_line_feeds(original);
    let (origin, is_raw) = (Origin::File(path.into()), root::is_under(path, root::RAW));
    let has_marks = || [entries::SORT, copies::SORT].iter().any(|sort| marked::has(text, sort));
    if is_raw && scope.parts_of(&origin).is_none() && !has_marks() && !reader.may_take_from(text) {
        return Remainder { text: original.into(), ..Remainder::default() };
    }
    let mut eraser = Eraser {
        lines: text.lines().collect(),
        changed: BTreeMap::new(),
        erased: Remainder::default(),
    };
    let mut theirs = eraser.lines.clone();
    if is_raw {
        for stored in raw::parse(text) {
            eraser.branch(&stored, scope);
            eraser.message(&stored, reader);
            theirs[stored.lines].fill("");
        }
    }
    eraser.marked_lines(path, text, scope, &mut theirs);
    let passages = || document::read(path, text).keyed();
    if let Some(keys) = scope.parts_of(&origin) {
        for (_, passage) in passages().iter().filter(|(key, _)| keys.contains(key)) {
            eraser.remove(passage.start_line - 1..passage.end_line);
        }
    }
    // An index can be megabytes long. Each of its lines stands alone, and nothing links to one.
    let is_index = indexes::paths().iter().any(|index| index == path);
    if let Some(words) = &scope.words {
        if is_index {
            theirs.iter_mut().filter(|line| !words.are_in(line)).for_each(|line| *line = "");
        }
        let theirs = theirs.join("\n");
        eraser.sentences(cut_lines(&theirs, &words.sentences_in(&theirs)));
    }
    if eraser.changed.is_empty() {
        return Remainder { text: original.into(), ..eraser.erased };
    }
    if !is_raw && !is_index {
        let is_hit = |passage: &document::Passage| {
            eraser.changed.range(passage.start_line - 1..passage.end_line).next().is_some()
        };
        let keys =
            passages().into_iter().filter(|(_, passage)| is_hit(passage)).map(|(key, _)| key);
        eraser.erased.sources.push(Source::file(path, keys.collect()));
    }
    eraser.keep_sections_apart();

    let mut kept = String::new();
    let line_end = if original.contains('\n') { '\n' } else { '\r' };
    for (number, line) in original.split_inclusive(line_end).enumerate() {
        match eraser.changed.get(&number) {
            None => kept += line,
            Some(new) if new.is_empty() => {}
            Some(new) => kept.extend([new, &line[line.trim_end_matches(['\r', '\n']).len()..]]),
        }
    }
    Remainder { text: kept, ..eraser.erased }
}

impl Eraser<'_> {
    /// Removes a message's branch if it has the words, as branches are often named after the work.
    fn branch(&mut self, stored: &raw::StoredMessage, scope: &ForgetScope) {
        if let Some((branch, words)) = stored.message.branch.as_ref().zip(scope.words.as_ref())
            && words.are_in(branch)
        {
            let (number, mark) = (stored.lines.start, raw::branch_mark(branch));
            self.erased.pieces.push((number + 1, branch.clone()));
            self.changed.insert(number, self.lines[number].replacen(&mark, "", 1));
        }
    }

    /// A message loses only some sentences, so that what else it said is kept.
    fn message(&mut self, stored: &raw::StoredMessage, reader: &mut MessageReader) {
        let Some(loss) = reader.read(&stored.message) else { return };
        let first = stored.text_lines.start;
        if loss.is_whole {
            self.erased.pieces.push((first + 1, stored.message.text.clone()));
            self.changed.extend(stored.lines.clone().map(|number| (number, String::new())));
        } else {
            for (number, (gone, kept)) in cut_lines(&stored.message.text, &loss.spans) {
                self.erased.pieces.push((first + number + 1, gone));
                let quoted =
                    (!kept.is_empty()).then(|| format!("> {}", markdown::escape_comments(&kept)));
                self.changed.insert(first + number, quoted.unwrap_or_default());
            }
        }
        self.erased.sources.push(loss.source);
        self.erased.marks.extend(loss.marks);
    }

    /// Erases entries and copies. An entry that stays is trimmed as a memory, so `theirs` skips it.
    fn marked_lines(&mut self, path: &str, text: &str, scope: &ForgetScope, theirs: &mut [&str]) {
        let is_report = root::is_under(path, root::REPORTS);
        let mut take = |marked: &marked::Marked| {
            self.remove(marked.lines.clone());
            let added = marked.added;
            if !added.is_empty()
                && !is_report
                && scope.words.as_ref().is_none_or(|words| !words.are_in(added))
            {
                self.changed.insert(marked.lines.start, format!("- {added}"));
            }
        };
        for entry in marked::find(text, entries::SORT) {
            let holds = scope.words.as_ref().is_some_and(|words| words.are_in(entry.added));
            match entry.value("id") {
                Some(id) if scope.has(&id) => take(&entry),
                _ if !holds
                    && !entry.lines.is_empty()
                    && crate::store::daily_log::is_log_path(path) =>
                {
                    theirs[entry.lines].fill("")
                }
                _ => {}
            }
        }
        let mut reworded = Vec::new();
        for copy in marked::find(text, copies::SORT) {
            match copy.value("of").map(Source::from).filter(|original| scope.is_behind(original)) {
                Some(_) if copy.is_as_written() => take(&copy),
                Some(_) => reworded.push(copy.lines.end - 1),
                None => {}
            }
        }
        // A reworded copy is someone else's now, but its mark still has a hash of the old words.
        for number in reworded {
            let line = self.lines[number];
            let indent = &line[..line.len() - line.trim_start().len()];
            self.changed.insert(number, format!("{indent}{}", marks::split_citations(line).0));
        }
    }

    /// Prose and list items lose sentences. Any other line goes whole, since half of one would be broken.
    fn sentences(&mut self, cuts: BTreeMap<usize, (String, String)>) {
        // Half a line of otolith's block would pass for the owner's, and stay for good.
        let blocks = marks::block::find(&self.lines, &|_| false);
        let is_ours = |number: usize| {
            blocks
                .iter()
                .any(|block| block.lines.contains(&number) && !block.theirs.contains(&number))
        };
        for (number, (gone, kept)) in cuts {
            let line = self.lines[number].trim_start();
            let is_item = markdown::after_list_marker(line).is_some();
            let is_prose =
                (is_item || line.starts_with(char::is_alphanumeric)) && !line.contains("<!--");
            if self.changed.get(&number).is_some_and(String::is_empty)
                || [marks::BLOCK_START, marks::BLOCK_END, "---"].contains(&line.trim_end())
            {
                continue;
            } else if is_prose && !kept.is_empty() && !is_ours(number) {
                self.erased.pieces.push((number + 1, gone));
                self.changed.insert(number, kept);
            } else {
                let goes_on = |line: &&&str| {
                    is_item
                        && line.starts_with([' ', '\t'])
                        && markdown::after_list_marker(line.trim_start()).is_none()
                };
                self.remove(
                    number
                        ..number + 1 + self.lines[number + 1..].iter().take_while(goes_on).count(),
                );
            }
        }
    }

    /// Leaves a blank heading for one that goes, or its lines would join the section above.
    fn keep_sections_apart(&mut self) {
        let (mut has_section, mut lost) = (false, None);
        for (number, line) in self.lines.iter().enumerate() {
            let is_gone = self.changed.get(&number).is_some_and(String::is_empty);
            match markdown::heading(line) {
                Some((level, _)) if is_gone => lost = has_section.then_some((number, level)),
                Some(_) => (has_section, lost) = (true, None),
                None if is_gone || line.trim().is_empty() => {}
                None => self
                    .changed
                    .extend(lost.take().map(|(at, level)| (at, "#".repeat(level) + " …"))),
            }
        }
    }

    fn remove(&mut self, lines: Range<usize>) {
        let is_new = |number: &usize| {
            self.changed.insert(*number, String::new()).is_none_or(|old| !old.is_empty())
        };
        let new: Vec<usize> = lines.filter(is_new).collect();
        let text = Vec::from_iter(
            new.iter().map(|number| self.lines[*number].trim_start_matches(['>', ' '])),
        );
        self.erased.pieces.extend(
            new.first().map(|first| (first + 1, marks::split_citations(&text.join("\n")).0)),
        );
    }
}
