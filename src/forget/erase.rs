//! Taking what is to be forgotten out of one file's text.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

use super::Scope;
use crate::store::raw::{self, Role, Stored};
use crate::store::root;
use crate::text::{abbreviation, markdown, marks, passages};

/// A file's text, less some of its lines.
#[derive(Debug, Default)]
pub(super) struct Erased {
    pub text: String,
    /// The first line, counted from 1, and the text of each piece that went.
    pub pieces: Vec<(usize, String)>,
    /// The citations of the raw messages that lost anything.
    pub messages: Vec<String>,
}

struct Eraser<'a> {
    lines: Vec<&'a str>,
    gone: BTreeSet<usize>,
    /// What stands in place of some of the lines that are gone.
    shortened: BTreeMap<usize, String>,
    erased: Erased,
}

pub(super) fn erase(path: &str, text: &str, scope: &Scope) -> Erased {
    let with_line_feeds = markdown::with_line_feeds(text);
    let (original, text) = (text, &*with_line_feeds);
    let mut eraser = Eraser {
        lines: text.lines().collect(),
        gone: BTreeSet::new(),
        shortened: BTreeMap::new(),
        erased: Erased::default(),
    };
    let mut rest = eraser.lines.clone();
    if root::is_under(path, root::RAW) {
        let messages = raw::parse(text);
        eraser.messages(&messages, scope);
        messages.iter().for_each(|stored| rest[stored.lines.clone()].fill(""));
    }
    for origin in scope.origins.iter().filter(|origin| origin.path == path) {
        origin.find_in(&rest).into_iter().for_each(|lines| eraser.remove(lines));
    }
    eraser.notes(&rest, scope, root::is_under(path, root::REPORTS));
    eraser.keep_sections_apart();
    let mut kept = String::new();
    let line_end = if original.contains('\n') { '\n' } else { '\r' };
    for (number, line) in original.split_inclusive(line_end).enumerate() {
        if !eraser.gone.contains(&number) {
            kept += line;
        } else if let Some(shortened) = eraser.shortened.get(&number) {
            kept.extend([shortened, &line[line.trim_end_matches(['\r', '\n']).len()..]]);
        }
    }
    Erased { text: kept, ..eraser.erased }
}

/// The sentences of a line that go, and those that stay. If no one of them is hit, all go.
fn part_sentences(line: &str, is_hit: impl Fn(&str) -> bool) -> (String, String) {
    let line = line.trim_start_matches(['>', ' ']);
    let sentences = sentences(line);
    let (gone, kept): (Vec<&str>, Vec<&str>) = sentences.into_iter().partition(|text| is_hit(text));
    if gone.is_empty() {
        (line.into(), String::new())
    } else {
        (gone.concat(), kept.concat().trim().into())
    }
}

/// With the spaces after them.
fn sentences(line: &str) -> Vec<&str> {
    let mut sentences: Vec<Range<usize>> = Vec::new();
    let pieces = line.split_inclusive(['。', '！', '？', '；']);
    let pieces = [". ", "! ", "? "].into_iter().fold(Vec::from_iter(pieces), |pieces, end| {
        pieces.into_iter().flat_map(|piece| piece.split_inclusive(end)).collect()
    });
    let goes_on = |text: &str, next: &str| {
        text.strip_suffix(". ").is_some_and(|text| abbreviation::goes_on(text, next))
    };
    for piece in pieces {
        let start = sentences.last().map_or(0, |last| last.end);
        match sentences.last_mut().filter(|last| goes_on(&line[(*last).clone()], piece)) {
            Some(last) => last.end += piece.len(),
            None => sentences.push(start..start + piece.len()),
        }
    }
    sentences.into_iter().map(|span| &line[span]).collect()
}

impl Eraser<'_> {
    /// A message loses the sentences that hold the text, so that what else it said is kept.
    fn messages(&mut self, messages: &[Stored], scope: &Scope) {
        // Conversations whose latest owner message was hit: the replies to it may say it back.
        let mut answering: BTreeSet<&str> = BTreeSet::new();
        for Stored { message, lines, text_lines } in messages {
            let is_source = scope.sources.contains(&message.citation());
            let is_reply = message.role == Role::Assistant
                && answering.contains(message.conversation.as_str());
            let holds = |text: &str| match (is_reply, is_source) {
                (true, _) => scope.wordings.iter().any(|wording| wording.is_echoed_by(text)),
                (false, true) => scope.touches(text),
                (false, false) => scope.holds(text),
            };
            let hit: BTreeMap<usize, (String, String)> = text_lines
                .clone()
                .filter(|number| holds(self.lines[*number]))
                .map(|number| {
                    (
                        number,
                        part_sentences(self.lines[number], |text| {
                            holds(text) || scope.touches(text)
                        }),
                    )
                })
                .collect();
            let left =
                |number: usize| hit.get(&number).map_or(self.lines[number], |(_, kept)| kept);
            let left = text_lines.clone().map(left).collect::<Vec<_>>().join("\n");
            let whole = scope.conversations.contains(&message.conversation)
                || scope.withdrawn.contains(&message.citation())
                || scope.holds(&left)
                || if hit.is_empty() { is_source } else { !left.contains(char::is_alphanumeric) };
            if whole {
                self.erased.pieces.push((text_lines.start + 1, message.text.clone()));
                self.gone.extend(lines.clone());
            } else {
                for (number, (gone, kept)) in &hit {
                    self.erased.pieces.push((number + 1, gone.clone()));
                    self.gone.insert(*number);
                    self.shortened
                        .extend((!kept.is_empty()).then(|| (*number, format!("> {kept}"))));
                }
            }
            let was_hit = whole || !hit.is_empty();
            self.erased.messages.extend(was_hit.then(|| message.citation()));
            match (message.role, was_hit) {
                (Role::Owner, true) => drop(answering.insert(&message.conversation)),
                (Role::Owner, false) => drop(answering.remove(message.conversation.as_str())),
                (Role::Assistant, _) => {}
            }
        }
    }

    /// A list item goes whole. Prose loses sentences, unless the text is wrapped across lines.
    fn notes(&mut self, lines: &[&str], scope: &Scope, is_report: bool) {
        let is_hit = |text: &str| {
            let (text, cites) = marks::split_citations(text);
            scope.covers(&text, &cites)
                || is_report && !cites.is_empty() && scope.is_quoted_in(&text)
        };
        let entries = entries(lines);
        entries
            .iter()
            .filter(|entry| is_hit(&lines[(*entry).clone()].join("\n")))
            .for_each(|entry| self.remove(entry.clone()));
        // Our own markers stay, or the block that they fence would become the owner's text.
        let is_marker =
            |line: &str| [marks::BLOCK_START, marks::BLOCK_END, "---"].contains(&line.trim());
        for number in
            (0..lines.len()).filter(|number| !is_marker(lines[*number]) && is_hit(lines[*number]))
        {
            let (gone, kept) = part_sentences(lines[number], is_hit);
            let is_prose =
                lines[number].starts_with(char::is_alphanumeric) && !lines[number].contains("<!--");
            if is_prose && !kept.is_empty() && !is_hit(&kept) && self.gone.insert(number) {
                self.erased.pieces.push((number + 1, gone));
                self.shortened.insert(number, kept);
            } else {
                self.remove(number..number + 1);
            }
        }
        for block in passages::split(lines) {
            let left = |number: usize| match self.shortened.get(&number) {
                Some(kept) => Some(kept.as_str()),
                None => (!self.gone.contains(&number)).then_some(lines[number]),
            };
            let left = Vec::from_iter(block.lines.clone().filter_map(left));
            if left.len() > 1 && scope.holds(&left.join("\n")) {
                self.shortened.retain(|number, _| !block.lines.contains(number));
                self.remove(block.lines);
            }
        }
    }

    /// A heading that goes leaves a blank one, or what stood under it would join the section above.
    fn keep_sections_apart(&mut self) {
        let (mut has_section, mut lost) = (false, None);
        for (number, line) in self.lines.iter().enumerate() {
            let is_gone = self.gone.contains(&number) && !self.shortened.contains_key(&number);
            match markdown::heading(line) {
                Some((level, _)) if is_gone => lost = has_section.then_some((number, level)),
                Some(_) => (has_section, lost) = (true, None),
                None if is_gone || line.trim().is_empty() => {}
                None => self
                    .shortened
                    .extend(lost.take().map(|(at, level)| (at, "#".repeat(level) + " …"))),
            }
        }
    }

    fn remove(&mut self, lines: Range<usize>) {
        let new: Vec<usize> = lines.filter(|number| self.gone.insert(*number)).collect();
        let text: Vec<&str> =
            new.iter().map(|number| self.lines[*number].trim_start_matches(['>', ' '])).collect();
        self.erased.pieces.extend(
            new.first().map(|first| (first + 1, marks::split_citations(&text.join("\n")).0)),
        );
    }
}

/// List items, each with the lines that continue it. One that ends in a citation is ours, inner lists and all.
fn entries(lines: &[&str]) -> Vec<Range<usize>> {
    let is_item = |line: &str| markdown::after_list_marker(line.trim_start()).is_some();
    let mut entries = Vec::new();
    for start in (0..lines.len()).filter(|number| is_item(lines[*number])) {
        let is_inner = lines[start].starts_with([' ', '\t']);
        let inside = |line: &&&str| !is_inner && line.is_empty() || line.starts_with([' ', '\t']);
        let below = || lines[start + 1..].iter().take_while(inside);
        let continued = below().take_while(|line| !line.is_empty() && !is_item(line)).count();
        let cited = || {
            below().position(|line| !marks::split_citations(line).1.is_empty()).map(|last| last + 1)
        };
        let length = if is_inner { continued } else { cited().unwrap_or(continued) };
        entries.push(start..start + 1 + length);
    }
    entries
}
