//! open-memory-system's long-term files: a heading, `**label**: value` lines, and labelled sections.

use std::collections::BTreeMap;
use std::ops::Range;

use jiff::civil::Date;

use super::record::{Namer, RecordPart, SkillRecord};
use crate::store::item::{Item, Kind, read_date, split_tags};
use crate::store::root;
use crate::text::vocabulary::vocabulary;
use crate::text::{dates, markdown, passages, secrets};

pub(crate) const FOLDERS: [(&str, Kind); 5] = [
    ("memory/user/preferences", Kind::Preference),
    ("memory/user/entities", Kind::Relationship),
    ("memory/user/events", Kind::Event),
    ("memory/agent/episodic", Kind::Lesson),
    ("memory/agent/persona", Kind::Persona),
];
const SOURCE: &str = "open-memory-system";
/// The expiry that the skill's script gives a preference when the owner names none.
const DEFAULT_EXPIRY_DAYS: i32 = 90;

vocabulary! {
    /// The labels, in the order that an item's text has them.
    pub(crate) enum Label as "label" {
        Value = "value" | "值",
        Lesson = "lesson" | "lessons" | "教训",
        Body = "description" | "details" | "detail" | "content" | "描述" | "详情" | "内容",
        Outcome = "outcome" | "result" | "结果",
        Context = "context" | "上下文",
        Reason = "reason" | "原因",
        Attributes = "attributes" | "属性",
        Type = "type" | "类型",
        Tags = "tags" | "标签",
        Time = "time" | "date" | "时间" | "日期",
        Expires = "expires" | "expiry" | "expiration" | "过期" | "过期日期" | "过期时间",
    }
}

impl Label {
    /// A line of an item's text, labelled in the language of its value.
    pub fn line(self, value: &str) -> String {
        let (english, chinese) = match self {
            Self::Outcome => ("Outcome", "结果"),
            Self::Context => ("Context", "上下文"),
            Self::Reason => ("Reason", "原因"),
            Self::Attributes => ("Attributes", "属性"),
            _ => return value.to_string(),
        };
        let is_chinese = value.chars().any(|c| ('\u{4e00}'..='\u{9fff}').contains(&c));
        format!("{}: {value}", if is_chinese { chinese } else { english })
    }
}

pub(crate) fn kind_of(path: &str) -> Option<Kind> {
    let (_, kind) = FOLDERS.iter().find(|(folder, _)| root::is_under(path, folder))?;
    (root::is_markdown(path) && !super::is_boilerplate(path)).then_some(*kind)
}

/// Whether the whole file is the value of one key. Other files collect a day's entries.
pub(crate) fn holds_one(path: &str) -> bool {
    kind_of(path).is_some_and(|kind| !matches!(kind, Kind::Event | Kind::Lesson))
}

/// An entity's type as a tag. `public` would open the item to guests, which nobody asked for.
pub(crate) fn type_tags(entity_type: &str) -> Vec<String> {
    let tags = split_tags(&markdown::one_line(entity_type)).into_iter();
    tags.filter(|tag| !tag.eq_ignore_ascii_case("public")).collect()
}

pub(super) fn records(path: &str, kind: Kind, text: &str) -> Vec<SkillRecord> {
    let mut namer = Namer::new(path);
    let record = |entry: LabelledEntry| {
        let mut record = entry.record(path, kind)?;
        let time = entry.text(Label::Time).and_then(|time| time.split_whitespace().last());
        let key = format!("{} {}", record.item.title, time.unwrap_or(""));
        namer.name(&mut record.item, if holds_one(path) { "" } else { &key });
        Some(record)
    };
    entries(text, holds_one(path)).into_iter().filter_map(record).collect()
}

#[derive(Default)]
struct LabelledEntry {
    /// The heading's line number and text.
    title: Option<(usize, String)>,
    blocks: BTreeMap<Label, (Range<usize>, String)>,
    bytes: Range<usize>,
    /// The labelled section that the next line is in.
    section: Option<Label>,
    /// The field that the next line continues.
    field: Option<Label>,
}

fn entries(text: &str, holds_one: bool) -> Vec<LabelledEntry> {
    let (mut entries, mut entry) = (Vec::new(), LabelledEntry::default());
    let mut in_code = false;
    for (number, whole) in text.split_inclusive('\n').enumerate() {
        let line = whole.trim_end().replace('\0', "");
        in_code ^= line.trim_start().starts_with("```");
        let heading = markdown::heading(&line).filter(|_| !in_code);
        let section =
            heading.and_then(|(_, name)| Label::named(name.trim_end_matches([':', '：'])));
        let opens = |(level, _): &(usize, &str)| match holds_one {
            true => entry.blocks.is_empty() && (*level == 1 || section.is_none()),
            false => *level <= 2,
        };
        if let Some((_, title)) = heading.filter(opens) {
            if !holds_one {
                let next = LabelledEntry {
                    bytes: entry.bytes.end..entry.bytes.end,
                    ..LabelledEntry::default()
                };
                entries.push(std::mem::replace(&mut entry, next));
            }
            entry.title = Some((number, title.to_string()));
        } else if section.is_some() {
            (entry.section, entry.field) = (section, None);
        } else {
            entry.line(number, &line, in_code);
        }
        entry.bytes.end += whole.len();
    }
    entries.push(entry);
    entries
}

impl LabelledEntry {
    fn line(&mut self, number: usize, line: &str, in_code: bool) {
        // Within a section, `Time: 10 minutes` is the owner's text.
        let may_be_field = !in_code && (self.section.is_none() || line.starts_with("**"));
        let field = markdown::field(line.trim())
            .filter(|_| may_be_field)
            .and_then(|(label, value)| Some((Label::named(label)?, value)))
            .filter(|(label, _)| !self.blocks.contains_key(label));
        if let Some((label, value)) = field {
            self.blocks.insert(label, (number..number + 1, value.to_string()));
            self.field = Some(label).filter(|label| *label <= Label::Reason);
        } else if line.is_empty() || line == "---" && !in_code {
            self.field = None;
        } else {
            let label = self.field.or(self.section).unwrap_or(Label::Body);
            let (lines, text) = self.blocks.entry(label).or_insert((number..number, String::new()));
            *text += &format!("\n{line}");
            lines.end = number + 1;
        }
    }

    fn text(&self, label: Label) -> Option<&str> {
        self.blocks.get(&label).map(|(_, text)| text.trim()).filter(|text| !text.is_empty())
    }

    /// The entry's texts with their lines, without repeats: the skill's script writes most twice.
    fn said(&self, title: &str, kind: Kind) -> Vec<(Range<usize>, String)> {
        let mut said: Vec<(Range<usize>, String)> = Vec::new();
        let mut plain: Vec<&str> = Vec::new();
        for label in Label::ALL.iter().copied().filter(|label| *label <= Label::Attributes) {
            let Some(text) = self.text(label) else { continue };
            let in_body = self.text(Label::Body).is_some_and(|body| body.starts_with(text));
            let is_cut_short =
                label == Label::Value && in_body && self.text(Label::Body) != Some(text);
            if plain.contains(&text) || is_cut_short || label == Label::Body && text == title {
                continue;
            }
            let is_the_event = kind == Kind::Event && said.is_empty();
            let line = if is_the_event { text.to_string() } else { label.line(text) };
            said.push((self.blocks[&label].0.clone(), markdown::tidy(&line)));
            plain.push(text);
        }
        said
    }

    fn record(&self, path: &str, kind: Kind) -> Option<SkillRecord> {
        let heading = self.title.as_ref().filter(|(_, title)| !title.is_empty());
        let key = holds_one(path).then(|| root::file_stem(path));
        let title = heading.map(|(_, title)| title.as_str()).or(key).unwrap_or("");
        let mut said = self.said(title, kind);
        if said.is_empty() {
            // A file's own title is no entry, but an event that has only a title and a time is.
            let (line, title) = heading.filter(|_| !self.blocks.is_empty())?;
            said.push((*line..line + 1, title.clone()));
        }
        said[0].1 = secrets::mask_under(title, &said[0].1).0;
        said.iter_mut().for_each(|(_, text)| *text = secrets::mask(text).text.into_owned());

        let mut item = Item::blank(kind);
        item.text = said.iter().map(|(_, text)| text.as_str()).collect::<Vec<_>>().join("\n");
        item.title = if title.is_empty() { Item::title_for(&item.text) } else { title.into() };
        item.source = Some(SOURCE.into());
        item.add_tags(self.text(Label::Type).map(type_tags).unwrap_or_default());
        item.add_tags(self.text(Label::Tags).map(split_tags).unwrap_or_default());
        let mut problems = Vec::new();
        let mut date = |label| {
            // A time of day alone says nothing of the date, and is no mistake.
            let value = self
                .text(label)
                .filter(|value| value.len() > "00:00:00".len() || !value.contains(':'))?;
            read_date(value).map_err(|problem| problems.push(problem)).ok()?
        };
        item.date = date(Label::Time).or_else(|| dates::in_path(path));
        item.expires = date(Label::Expires).filter(|expires| is_chosen(&item, *expires));
        item.mask();
        let parts = parts(&item, said);
        Some(SkillRecord { item, parts, problems, spans: Vec::from([self.bytes.clone()]) })
    }
}

/// Whether the owner chose this expiry. An undated preference's is taken for the script's default.
fn is_chosen(item: &Item, expires: Date) -> bool {
    item.kind != Kind::Preference
        || item.date.is_some_and(|date| (expires - date).get_days() != DEFAULT_EXPIRY_DAYS)
}

/// Splits a record for search. A short one stays whole, so a reason never shows without its value.
fn parts(item: &Item, mut said: Vec<(Range<usize>, String)>) -> Vec<RecordPart> {
    let headings: Vec<String> = [&item.title].into_iter().chain(&item.tags).cloned().collect();
    said.sort_by_key(|(lines, _)| lines.start);
    if passages::pieces(&item.text).len() == 1 {
        let end = said.iter().map(|(lines, _)| lines.end).max().unwrap_or(0);
        return vec![RecordPart { lines: said[0].0.start..end, text: item.text.clone(), headings }];
    }
    let part = |(lines, text)| RecordPart { lines, text, headings: headings.clone() };
    said.into_iter().map(part).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn items(path: &str, text: &str) -> Vec<Item> {
        let records = records(path, kind_of(path).unwrap(), text);
        records.into_iter().map(|record| record.item).collect()
    }

    const TEA: &str = "memory/user/preferences/tea.md";

    #[test]
    fn a_preference_typed_another_way_is_the_same() {
        let clean = "# tea\n\n**值**: no sugar\n**时间**: 2026-01-05 09:41\n**原因**: teeth\n\
                     **过期**: 2026-04-05\n\n## 详情\nno sugar\n";
        let typed =
            "\r\n# tea\r\n- **VALUE：** no sugar\r\n\r\nTime：2026年1月5日\r\nreason: teeth\r\n";
        assert_eq!(items(TEA, clean), items(TEA, typed));
        assert_eq!(items(TEA, clean)[0].text, "no sugar\nReason: teeth");
    }

    #[test]
    fn only_an_expiry_that_was_chosen_counts() {
        let expiry = |date| {
            items(TEA, &format!("# tea\n**值**: x\n**时间**: 2026-01-05 09:41\n**过期**: {date}"))
                [0]
            .expires
        };
        assert_eq!(expiry("2026-04-05"), None);
        assert_eq!(expiry("永不过期"), None);
        assert_eq!(expiry("2026-01-12"), Some(jiff::civil::date(2026, 1, 12)));
    }

    #[test]
    fn any_markdown_among_the_events_is_kept() {
        let text = "# Monday\n\n## Roof\n\n**时间**: 2026-01-05 11:20\n**结果**: Tiles came\n\n### 描述\nRoof\n\n\
                    ---\n\n## Bell\n\n**时间**: 11:30\n\n### 描述\nBell\n\n## Distilled\n- one\n```\n# two\n```\n";
        let found = items("memory/user/events/2026-01-05.md", text);
        let texts: Vec<&str> = found.iter().map(|item| item.text.as_str()).collect();
        assert_eq!(texts, ["Tiles came", "Bell", "- one\n```\n# two\n```"]);
    }
}
