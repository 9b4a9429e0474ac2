//! Finding the memories in JSON whose shape an agent made up.
//!
//! A member of the top object is a record. Below that, the plain members of one object are one
//! record, and so is each sentence of a list.

use jiff::civil::Date;

use crate::store::item::{Item, Kind, Status, split_tags};
use crate::store::root;
use crate::store::skills::json::{self, JsonShape, Node};
use crate::store::skills::record::{Namer, RecordPart, SkillRecord};
use crate::text::{dates, markdown, secrets};
use crate::{Error, Result};

const SOURCE: &str = "Lobster Memory System";
const NAMES: [&str; 7] = ["name", "title", "topic", "key", "姓名", "名称", "标题"];
/// Keys that say nothing about their value, which is therefore shown without a label.
const TEXTS: [&str; 9] =
    ["text", "content", "value", "summary", "description", "note", "fact", "内容", "描述"];
const DATES: [&str; 10] = [
    "date",
    "created",
    "createdat",
    "timestamp",
    "time",
    "updated",
    "updatedat",
    "lastupdated",
    "日期",
    "时间",
];
const EXPIRIES: [&str; 6] = ["expires", "expiresat", "expiry", "validuntil", "过期", "过期日期"];
const TAGS: [&str; 2] = ["tags", "标签"];
/// Keys that, in the top object, describe the file rather than a memory.
const ABOUT_FILE: [&str; 8] =
    ["version", "$schema", "date", "created", "createdat", "updated", "updatedat", "lastupdated"];
/// A list whose values are all this short is one fact, as in `["en", "zh"]`.
const WORD_BYTES: usize = 16;
/// How many enclosing keys to keep. Those further out add nothing to what a value is about.
const DEEPEST: usize = 6;
const KEY_CHARACTERS: usize = 100;

pub(crate) fn records(path: &str, text: &str) -> Result<Vec<SkillRecord>> {
    let top = json::parse(text).map_err(|cause| {
        Error::damaged(t!("{path} is not valid JSON ({cause})", path, cause))
            .hint(t!("mend that line"))
    })?;
    let Some(top) = top else { return Ok(Vec::new()) };
    let mut reader = RecordReader {
        kind: super::kind_of(path),
        subject: root::file_stem(path),
        namer: Namer::new(path),
        records: Vec::new(),
    };
    // When a file was last saved is not when each thing in it was learned.
    let date = dates::in_path(path).or_else(|| date_in(&top, &["date", "日期"]));
    let place = KeyPath { keys: Vec::new(), date };
    let is_one_record = top.member(&["text", "content", "内容"]).is_some_and(is_plain);
    if top.shape == JsonShape::Object && !is_one_record {
        let is_memory = |member: &&Node| !(is_plain(member) && member.has_key(&ABOUT_FILE));
        top.children.iter().filter(is_memory).for_each(|member| reader.walk(member, &place));
    } else {
        reader.walk(&top, &place);
    }
    Ok(reader.records)
}

/// The keys above a value, and the date that it inherits.
#[derive(Clone)]
struct KeyPath {
    keys: Vec<String>,
    date: Option<Date>,
}

impl KeyPath {
    fn enter(&mut self, key: &str) {
        let key = markdown::shorten(&secrets::mask(&markdown::one_line(key)).text, KEY_CHARACTERS);
        self.date = dates::parse(&key).ok().or(self.date);
        if !key.is_empty() && self.keys.last() != Some(&key) {
            self.keys.push(key);
            self.keys.drain(..self.keys.len().saturating_sub(DEEPEST));
        }
    }
}

struct RecordReader<'a> {
    kind: Kind,
    /// The file's name, which is the outermost key.
    subject: &'a str,
    namer: Namer<'a>,
    records: Vec<SkillRecord>,
}

impl RecordReader<'_> {
    fn walk(&mut self, node: &Node, above: &KeyPath) {
        let mut place = above.clone();
        place.enter(&node.key);
        if node.shape == JsonShape::Object {
            self.object(node, place);
        } else if node.scalar().is_some() || is_list_of_words(node) {
            let parts = self.parts(node, "", &place);
            self.push(Item::blank(self.kind), parts, &[node], &place, !node.key.is_empty());
        } else {
            node.children.iter().for_each(|element| self.walk(element, &place));
        }
    }

    fn object(&mut self, node: &Node, mut place: KeyPath) {
        let name =
            node.member(&NAMES).filter(|name| name.scalar().is_some_and(|name| !name.is_empty()));
        // `key` names the record, but its value may as well be a secret.
        name.iter().for_each(|name| place.enter(&masked(&name.key, name.scalar().unwrap_or(""))));
        place.date = date_in(node, &DATES).or(place.date);
        let (mut plain, nested): (Vec<&Node>, Vec<&Node>) =
            node.children.iter().partition(|child| is_plain(child));
        // The name also names the nested records, so it must stay when its siblings are erased.
        plain.retain(|member| {
            nested.is_empty() || name.is_none_or(|name| name.bytes != member.bytes)
        });
        let mut item = Item::blank(self.kind);
        item.expires = date_in(node, &EXPIRIES);
        let status =
            node.member(&["status", "状态"]).and_then(Node::scalar).and_then(Status::named);
        item.status = status.filter(|_| self.kind == Kind::Task).unwrap_or(Status::Active);
        let mut parts = Vec::new();
        for member in &plain {
            if member.has_key(&TAGS) {
                item.add_tags(
                    leaves(member).flat_map(|(_, tag)| split_tags(&markdown::one_line(tag))),
                );
            }
            let label = if member.has_key(&TEXTS) { "" } else { &member.key };
            parts.extend(self.parts(member, label, &place));
        }
        let is_named = name.map_or(!node.key.is_empty(), |_| node.children.len() > 1);
        self.push(item, parts, &plain, &place, is_named);
        nested.into_iter().for_each(|child| self.walk(child, &place));
    }

    fn parts(&self, node: &Node, label: &str, place: &KeyPath) -> Vec<RecordPart> {
        let label =
            markdown::shorten(&secrets::mask(&markdown::one_line(label)).text, KEY_CHARACTERS);
        let key =
            if label.is_empty() { place.keys.last().map_or("", String::as_str) } else { &label };
        let subject =
            Some(self.subject.to_string()).filter(|subject| place.keys.first() != Some(subject));
        let headings: Vec<String> = subject.into_iter().chain(place.keys.iter().cloned()).collect();
        let part = |lines, value: &str| {
            let text = if label.is_empty() {
                masked(key, value)
            } else {
                format!("{label}: {}", masked(key, value))
            };
            RecordPart { lines, text, headings: headings.clone() }
        };
        let leaves: Vec<(usize, &str)> = leaves(node).collect();
        match (leaves.first(), leaves.last()) {
            (Some(first), Some(last)) if is_list_of_words(node) => {
                let words: Vec<String> = leaves.iter().map(|(_, word)| masked(key, word)).collect();
                vec![part(first.0..last.0 + 1, &words.join(", "))]
            }
            _ => leaves.iter().map(|(line, value)| part(*line..line + 1, value)).collect(),
        }
    }

    /// A record that `is_named` keeps its ID when its value changes.
    fn push(
        &mut self,
        mut item: Item,
        parts: Vec<RecordPart>,
        nodes: &[&Node],
        place: &KeyPath,
        is_named: bool,
    ) {
        let Some(main) = parts.iter().max_by_key(|part| part.text.len()) else { return };
        let is_container = |key: &&String| {
            key.eq_ignore_ascii_case(self.subject)
                || ["entries", "items", "data"].contains(&key.as_str())
        };
        let keys: Vec<&str> =
            place.keys.iter().skip_while(is_container).map(String::as_str).collect();
        item.title = if keys.is_empty() { Item::title_for(&main.text) } else { keys.join(" > ") };
        // Don't repeat the title: drop the name's line, or put the title's own line first.
        let is_name = |line: &&str| {
            line.split_once(": ")
                .is_some_and(|(label, name)| NAMES.contains(&label) && keys.last() == Some(&name))
        };
        let mut lines: Vec<&str> = parts.iter().map(|part| part.text.as_str()).collect();
        if let Some(name) = lines.iter().position(is_name).filter(|_| lines.len() > 1) {
            lines.remove(name);
        }
        lines.sort_by_key(|line| !(keys.is_empty() && *line == main.text));
        item.text = lines.join("\n");
        (item.date, item.source) = (place.date, Some(SOURCE.into()));
        let key = format!("{}\n{}", place.keys.join("\n"), if is_named { "" } else { &main.text });
        self.namer.name(&mut item, &key);
        let spans = nodes.iter().map(|node| node.bytes.clone()).collect();
        self.records.push(SkillRecord { item, parts, problems: Vec::new(), spans });
    }
}

fn masked(key: &str, value: &str) -> String {
    secrets::mask_under(key, &markdown::tidy(value)).0
}

/// A scalar, or a list of them.
fn is_plain(node: &Node) -> bool {
    node.shape != JsonShape::Object && node.children.iter().all(|child| child.scalar().is_some())
}

fn is_list_of_words(node: &Node) -> bool {
    let is_word = |child: &Node| child.scalar().is_some_and(|text| text.len() <= WORD_BYTES);
    node.shape == JsonShape::Array && node.children.iter().all(is_word)
}

/// The values of a plain node that say anything, each with its line.
fn leaves(node: &Node) -> impl Iterator<Item = (usize, &str)> {
    let leaves = [node]
        .into_iter()
        .chain(&node.children)
        .filter_map(|leaf| Some((leaf.line, leaf.scalar()?)));
    leaves.filter(|(_, text)| !text.trim().is_empty())
}

fn date_in(node: &Node, keys: &[&str]) -> Option<Date> {
    keys.iter().find_map(|key| dates::parse(node.member(&[key])?.scalar()?).ok())
}

#[cfg(test)]
mod tests {
    use super::*;

    const PATH: &str = "memory-system/MEMORY/long-term/people.json";

    fn summaries(text: &str) -> Vec<String> {
        records(PATH, text).unwrap().iter().map(|record| record.item.summary()).collect()
    }

    #[test]
    fn every_shape_gives_its_values() {
        assert_eq!(
            summaries(r#"{"version": 2, "boss": "Ida", "speaks": ["en", "zh"],}"#),
            ["boss: Ida", "speaks: en, zh"]
        );
        assert_eq!(
            summaries(r#"["Ida keeps the spare key", [["deep"]]]"#),
            ["Ida keeps the spare key", "deep"]
        );
        assert_eq!(
            summaries(r#"{"people": [{"name": "Ida", "age": 61, "home": {"city": "Graz"}}]}"#),
            ["Ida: age: 61", "Ida > home: city: Graz"]
        );
        assert_eq!(summaries(r#""just words""#), ["just words"]);
        assert!(
            summaries("").is_empty() && summaries(r#"{"a": null, "b": {}, "c": []}"#).is_empty()
        );
    }

    #[test]
    fn an_id_outlasts_changes_around_it() {
        let last_id = |text| records(PATH, text).unwrap().pop().unwrap().item.id;
        assert_eq!(
            last_id(r#"[{"name": "Ida", "age": 61}]"#),
            last_id(r#"[{"name": "Bo"}, {"name": "Ida", "age": 62}]"#)
        );
    }

    #[test]
    fn a_secret_is_known_by_its_key_even_when_escaped() {
        assert_eq!(
            summaries(r#"{"wifi": {"\u5bc6\u7801": "tr0ub4dor-77"}}"#),
            ["wifi: 密码: [masked]"]
        );
    }
}
