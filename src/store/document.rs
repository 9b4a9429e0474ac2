//! Any file of the workspace, as dated passages: what search and upkeep read.

use jiff::civil::Date;

use super::daily_log::{Category, category_under, entries};
use super::item::{self, Item, Kind};
use super::skills::{self, RecordPart, SkillRecord};
use super::source::{self, Source};
use super::to_do::ToDo;
use super::{copies, raw, root, shelf};
use crate::limits::{self, LABELS_PER_ITEM};
use crate::text::passages::{self, Block};
use crate::text::turns::{self, Party};
use crate::text::{dates, front_matter, host_notes, markdown, marks, secrets};

/// How much of the owner's request is used as the heading of its list of actions.
const REQUEST_CHARACTERS: usize = 120;

/// The layer that a passage is in. Of several copies of a fact, the earliest layer's is shown.
#[derive(
    Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, serde::Serialize, serde::Deserialize,
)]
pub(crate) enum Layer {
    Item,
    /// Daily logs, topics, `MEMORY.md` and whatever else people write.
    Note,
    Raw,
    /// Retold from other files: conversation notes and reports.
    Digest,
}

#[derive(Debug, Clone)]
pub(crate) struct Document {
    pub layer: Layer,
    /// Set when the file is an item.
    pub item: Option<Item>,
    /// The records of another skill that the file holds, each with the index of its first passage.
    pub records: Vec<(usize, Item)>,
    pub passages: Vec<Passage>,
    /// What could not be understood. Each warning names the file.
    pub warnings: Vec<String>,
}

/// A list item, a paragraph or a piece of a long one. Secrets are masked.
#[derive(Debug, Clone, Default)]
pub(crate) struct Passage {
    /// Counted from 1, as an editor does. Pieces of one long line share its number.
    pub start_line: usize,
    pub end_line: usize,
    pub text: String,
    /// The headings and outer list items above it, outermost first.
    pub headings: Vec<String>,
    /// Who said it, in the raw layer or a saved chat.
    pub role: Option<raw::Role>,
    /// In the raw layer or a saved chat: a number that a request and its reply share in the file.
    pub exchange: Option<usize>,
    /// Whether it is part of a raw message that outside text may have shaped.
    pub tainted: bool,
    /// Whether it is part of a raw message that the owner asked to keep private.
    pub private: bool,
    /// From the path or the text, never the modification time, which a clone resets.
    pub date: Option<Date>,
    pub kind: Option<Kind>,
    pub tags: Vec<String>,
    pub links: Links,
    pub is_code: bool,
    /// Set if the passage is a to-do in a note or a log.
    pub to_do: Option<ToDo>,
}

impl Passage {
    /// The category of the section of a log that it is in.
    pub fn category(&self) -> Option<Category> {
        category_under(&self.headings)
    }
}

/// How a passage is tied to others.
#[derive(Debug, Clone, Default, PartialEq, serde::Serialize, serde::Deserialize)]
pub(crate) struct Links {
    /// The ID of the item or entry that it is part of.
    pub id: Option<String>,
    pub sources: Vec<Source>,
    /// Whether that memory no longer says what its sources do.
    pub corrected: bool,
    pub replaced: bool,
    pub guess: bool,
    pub conflicts_with: Option<String>,
    pub project: Option<String>,
    /// The original, if the passage is a copy that otolith wrote.
    pub copy_of: Option<Source>,
    /// The raw message that it is part of.
    pub message: Option<String>,
    /// For a reply: the owner's message that it answers.
    pub answers: Option<String>,
    /// Set if the passage is in otolith's block of a topic page. Only search reads those blocks.
    pub listed: Option<Listed>,
    /// The names of the page that the passage opens, or of the people that its memory names.
    pub names: Vec<String>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub(crate) enum Listed {
    /// A line that lists one memory.
    Line,
    /// A sentence that a model wrote about several memories.
    Summary,
}

impl Links {
    fn of(memory: &Item) -> Self {
        Self {
            id: Some(memory.id.clone()),
            sources: memory.sources.clone(),
            corrected: memory.corrected,
            replaced: memory.status == item::Status::Replaced,
            guess: memory.is_guess(),
            conflicts_with: memory.conflicts_with.clone(),
            project: memory.project.clone(),
            ..Self::default()
        }
    }
}

impl Document {
    /// Each passage with the key by which a memory cites it.
    pub fn keyed(self) -> Vec<(String, Passage)> {
        let keys = source::keys(self.passages.iter().map(|passage| passage.text.as_str()));
        keys.into_iter().zip(self.passages).collect()
    }
}

pub(crate) fn read(path: &str, text: &str) -> Document {
    if skills::is_foreign(path) || skills::is_searched_json(path) {
        return match skills::records(path, text) {
            Ok(records) => read_records(path, records),
            // JSON that doesn't parse still has its words.
            Err(error) => {
                Document { warnings: vec![error.to_string()], ..read_note(path, &masked(text)) }
            }
        };
    }
    if shelf::is_item_path(path) {
        read_item(path, &item::mask_by_title(path, &masked(text)))
    } else {
        read_note(path, &masked(text))
    }
}

/// `search --tag` finds a project's passages by its short name.
fn project_tag(project: &Option<String>) -> Option<String> {
    project.as_deref().map(|name| super::place::short_name(name).into())
}

fn masked(text: &str) -> String {
    secrets::mask(&markdown::with_line_feeds(text).replace('\0', "")).text.into_owned()
}

fn read_note(path: &str, text: &str) -> Document {
    let under = |folder| root::is_under(path, folder);
    let layer = match () {
        () if raw::is_raw_path(path) => Layer::Raw,
        () if under(root::REPORTS) || text.starts_with(marks::DIGEST) => Layer::Digest,
        () => Layer::Note,
    };
    let text = &*crate::text::conflicts::both_sides(text);
    let unwrapped = if under(root::RAW) { text.into() } else { host_notes::unwrapped(text) };
    let mut lines: Vec<&str> = unwrapped.lines().collect();
    let mut passages = Vec::new();
    if path == skills::OVERVIEW {
        skills::blank_boilerplate(&mut lines);
    } else if under(root::RAW) {
        let mut asked = std::collections::HashMap::new();
        for stored in raw::parse(text) {
            lines[stored.lines.clone()].fill("");
            let message = &stored.message;
            if message.role == raw::Role::Owner {
                asked.insert(message.conversation.clone(), (stored.lines.start, message.clone()));
            }
            let request = asked.get(&message.conversation);
            let exchange = Some(request.map_or(stored.lines.start, |(line, _)| *line));
            let request = request.map(|(_, request)| request).filter(|it| it.id != message.id);
            passages
                .extend(message_passages(&stored, request).map(|it| Passage { exchange, ..it }));
        }
    }
    let front = front_matter::take(&mut lines);
    let date = dates::in_path(path).or(front.date);
    passages.extend(front.described.iter().map(|(line, text)| Passage {
        start_line: line + 1,
        end_line: line + 1,
        text: text.clone(),
        ..Passage::default()
    }));
    marks::blank_machinery(&mut lines);
    passages.extend(take_saved_chat(&mut lines));
    passages.extend(passages::split(&lines).into_iter().map(|block| note_passage(block, 0)));
    passages.sort_by_key(|passage| passage.start_line);
    for passage in
        passages.iter_mut().filter(|it| layer == Layer::Note && !it.is_code && it.role.is_none())
    {
        let line = lines.get(passage.start_line - 1).map_or("", |line| line.trim());
        let is_listed = markdown::after_list_marker(line).is_some();
        passage.to_do = ToDo::of(&passage.text, passage.category(), is_listed);
    }
    let of_entries = entries::read(path, text)
        .into_iter()
        .map(|(lines, entry)| (lines, Links::of(&entry), Some(entry)));
    let of_copies = copies::in_text(text)
        .map(|(copy, of)| (copy.lines, Links { copy_of: Some(of), ..Links::default() }, None));
    for (lines, links, entry) in of_entries.chain(of_copies) {
        let first = passages.partition_point(|passage| passage.start_line <= lines.start);
        for passage in
            passages[first..].iter_mut().take_while(|passage| passage.start_line <= lines.end)
        {
            passage.tags.extend(project_tag(&links.project));
            passage.links = links.clone();
            let holds = entry.as_ref().is_some_and(|entry| entry.status == item::Status::Active);
            passage.to_do = passage.to_do.filter(|to_do| holds || *to_do == ToDo::Ticked);
            passage.headings.extend(entry.as_ref().and_then(Item::keywords));
        }
    }
    let promoted: Vec<Option<Date>> = text.lines().map(host_notes::promoted_from).collect();
    let mut warnings = Vec::new();
    let tags = within_limit(path, &front.tags, &mut warnings);
    for passage in &mut passages {
        let copied_from = promoted.get(passage.start_line - 1).copied().flatten();
        // A log's own date stands, whatever dates its headings mention.
        let by_heading = || passage.headings.iter().rev().find_map(|heading| dates::find(heading));
        let opening = || dates::find(&markdown::shorten(&passage.text, 16));
        passage.date =
            dates::in_path(path).or(copied_from).or_else(opening).or_else(by_heading).or(date);
        passage.headings.splice(..0, front.name.clone());
        passage.tags.extend_from_slice(tags);
    }
    Document { layer, item: None, records: Vec::new(), passages, warnings }
}

fn note_passage(block: Block, first_line: usize) -> Passage {
    let text = marks::split_citations(&block.text).0;
    let tags = if block.is_code {
        Vec::new()
    } else {
        markdown::hashtags(&text).map(String::from).collect()
    };
    Passage {
        start_line: first_line + block.lines.start + 1,
        end_line: first_line + block.lines.end,
        text,
        headings: block.headings,
        tags,
        is_code: block.is_code,
        ..Passage::default()
    }
}

/// Blanks the lines of a chat in a note, and gives their passages.
fn take_saved_chat(lines: &mut [&str]) -> Vec<Passage> {
    let (mut passages, mut exchange) = (Vec::new(), None);
    for turn in turns::find(lines) {
        let role = if turn.party == Party::Owner { raw::Role::Owner } else { raw::Role::Assistant };
        if role == raw::Role::Owner || exchange.is_none() {
            exchange = Some(turn.lines.start);
        }
        let first = turn.lines.start + usize::from(turn.is_headed);
        for mut block in passages::split_message(&lines[first..turn.lines.end]) {
            block.headings.splice(..0, turn.headings.iter().cloned());
            passages.push(Passage { role: Some(role), exchange, ..note_passage(block, first) });
        }
        lines[turn.lines].fill("");
    }
    passages
}

fn message_passages(
    stored: &raw::StoredMessage,
    request: Option<&raw::Message>,
) -> impl Iterator<Item = Passage> {
    let message = &stored.message;
    // Escaped as on disk, so that what was said can't pass for one of our comments.
    let text = markdown::escape_comments(&message.text);
    let is_fit = |request: &&raw::Message| !request.tainted && request.private <= message.private;
    let blocks =
        match message.role {
            // The steps belong together, and only the request says what they were for.
            raw::Role::Actions => vec![Block {
                lines: 0..stored.text_lines.len(),
                text: text.into(),
                headings: Vec::from_iter(request.filter(is_fit).map(|it| {
                    markdown::shorten(&markdown::one_line(&it.text), REQUEST_CHARACTERS)
                })),
                is_code: true,
            }],
            _ => passages::split_message(&text.lines().collect::<Vec<_>>()),
        };
    let answers = request.map(raw::Message::citation);
    blocks.into_iter().map(move |block| {
        let mut passage = note_passage(block, stored.text_lines.start);
        passage.tags.extend(project_tag(&message.project));
        Passage {
            role: Some(message.role),
            tainted: message.tainted,
            private: message.private,
            links: Links {
                message: Some(message.citation()),
                answers: answers.clone(),
                project: message.project.clone(),
                ..Links::default()
            },
            ..passage
        }
    })
}

fn read_item(path: &str, text: &str) -> Document {
    let item::ItemFile { mut item, problems, content, notes, heading, .. } =
        item::parse(path, text);
    item.tags = skills::opening_tags(&item).to_vec();
    let (body, lines) = match heading.filter(|_| item.text.is_empty()) {
        Some(heading) => (&item.title, heading..heading + 1),
        None => (&item.text, content),
    };
    let mut warnings = Vec::from_iter(problems.iter().map(|problem| format!("{path}: {problem}")));
    let tags = within_limit(path, &item.tags, &mut warnings);
    let mut headings: Vec<String> = item
        .has_own_title()
        .then(|| markdown::shorten(&item.title, limits::LABEL_BYTES))
        .into_iter()
        .collect();
    headings.extend(tags.iter().cloned().chain(item.keywords()));
    let of_body = passages::pieces(body).into_iter().map(|(within, text)| {
        let line = |number: usize| (lines.start + number).min(lines.end);
        (line(within.start + 1), line(within.end), text)
    });
    let of_notes = notes.iter().zip(item.notes.lines()).flat_map(|(number, line)| {
        passages::pieces(line).into_iter().map(move |(_, text)| (number + 1, number + 1, text))
    });
    let pieces = of_body.chain(of_notes).filter(|_| !item.is_planted_example());
    let passages = pieces.map(|(start_line, end_line, text)| Passage {
        start_line,
        end_line,
        text,
        headings: headings.clone(),
        date: item.date,
        kind: Some(item.kind),
        tags: tags.iter().cloned().chain(project_tag(&item.project)).collect(),
        links: Links::of(&item),
        ..Passage::default()
    });
    let passages = passages.collect();
    Document { layer: Layer::Item, item: Some(item), records: Vec::new(), passages, warnings }
}

/// Each passage carries its file's tags, so their number must be bounded.
fn within_limit<'a>(path: &str, tags: &'a [String], warnings: &mut Vec<String>) -> &'a [String] {
    if tags.len() > LABELS_PER_ITEM {
        warnings.push(t!(
            "{path} has {tags} tags; only the first {labels_per_item} are searched",
            path,
            labels_per_item = LABELS_PER_ITEM,
            tags = tags.len()
        ));
    }
    &tags[..tags.len().min(LABELS_PER_ITEM)]
}

fn read_records(path: &str, records: Vec<SkillRecord>) -> Document {
    let (mut passages, mut warnings, mut items) = (Vec::new(), Vec::new(), Vec::new());
    for SkillRecord { item, parts, problems, .. } in records {
        let first = passages.len();
        let tags = within_limit(path, &item.tags, &mut warnings);
        passages.extend(parts.iter().flat_map(|part| part_passages(part, &item, tags)));
        warnings.extend(problems.iter().map(|problem| format!("{path}: {problem}")));
        items.push((first, item));
    }
    let item = items.pop_if(|_| skills::holds_one(path)).map(|(_, item)| item);
    if skills::is_core(path) {
        items.clear();
    }
    Document {
        layer: if item.is_some() { Layer::Item } else { Layer::Note },
        item,
        records: items,
        passages,
        warnings,
    }
}

fn part_passages(part: &RecordPart, item: &Item, tags: &[String]) -> impl Iterator<Item = Passage> {
    passages::pieces(&part.text).into_iter().map(|(_, text)| Passage {
        start_line: part.lines.start + 1,
        end_line: part.lines.end,
        text,
        headings: part.headings.clone(),
        date: item.date,
        kind: Some(item.kind),
        tags: tags.to_vec(),
        ..Passage::default()
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn lines_of(path: &str, text: &str) -> Vec<(usize, String)> {
        read(path, text)
            .passages
            .into_iter()
            .map(|passage| (passage.start_line, passage.text))
            .collect()
    }

    #[test]
    fn front_matter_gives_a_date_and_its_description() {
        let text = "---\nname: well\ndescription: depth: and pump\ncreated: 2026/5/8\n---\n\nTen metres.\n";
        assert_eq!(
            read("memory/topic-well.md", text).passages[1].date,
            Some(jiff::civil::date(2026, 5, 8))
        );
        assert_eq!(
            lines_of("memory/topic-well.md", text),
            [(3, "depth: and pump".into()), (7, "Ten metres.".into())]
        );
    }

    #[test]
    fn tags_past_the_limit_are_named_and_not_copied_to_each_passage() {
        let tags = Vec::from_iter((0..150).map(|number| format!("t{number}"))).join(", ");
        for path in ["memory/a.md", "memory/items/tasks/a.md"] {
            let document = read(path, &format!("---\ntags: [{tags}]\n---\n- Dug it\n"));
            assert_eq!(document.passages[0].tags.len(), 100);
            assert!(document.warnings[0].contains("150 tags"));
        }
    }

    #[test]
    fn a_log_entry_keeps_its_citations_out_of_its_text() {
        let passage = &read(
            "memory/2026-05-08.md",
            "## Done\n- Dug it #garden <!-- otolith:entry id=D-20260508-01 from=c/1#0a -->\n",
        )
        .passages[0];
        assert_eq!(
            (passage.text.as_str(), &passage.headings),
            ("Dug it #garden", &vec!["Done".to_string()])
        );
        assert_eq!(
            (&passage.links.sources, &passage.tags),
            (&vec!["c/1#0a".into()], &vec!["garden".into()])
        );
    }
}
