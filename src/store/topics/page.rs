//! A topic as a page: its names, the owner's decisions about it, and otolith's block.
//!
//! ```text
//! ---
//! name: Ines
//! aliases: [Nes, my sister] # otolith: 9bc1
//! kept-by: otolith
//! ---
//! <!-- otolith:start -->
//! > Ines lives in Porto. [[R-20260304-001]]
//!
//! ## Now
//! - My sister Ines moved to Porto [[R-20260304-001]]
//! ```
//!
//! The comment after the aliases has a hash of each that otolith learned. The others are the owner's.

use super::{PREFIX, is_topic_path, scalar, with_line};
use crate::Result;
use crate::store::document::{self, Document, Links, Listed, Passage};
use crate::store::item::looks_like_id;
use crate::store::root::{self, Root};
use crate::store::source::{Source, exact_hash};
use crate::text::marks::block;
use crate::text::{dates, front_matter, markdown, secrets};

const SEAL: &str = " # otolith:";
pub(crate) const FOUNDED: &str = "kept-by";
pub(crate) const ALIASES: &str = "aliases";
pub(crate) const WITH: &str = "memories";
pub(crate) const WITHOUT: &str = "except";
/// The type of the page about the owner.
pub(crate) const OWNER: &str = "owner";
/// The label of a guess, in English and in Chinese.
pub(crate) const GUESS: [&str; 2] = ["(guess) ", "（推测）"];

#[derive(Debug, Clone, Default)]
pub(crate) struct Page {
    pub path: String,
    pub text: String,
    pub name: String,
    /// The aliases that the owner gave the page.
    pub aliases: Vec<String>,
    /// The aliases that otolith learned.
    pub learned: Vec<String>,
    seal: Vec<String>,
    /// The IDs of the memories that the owner put on the page; `without` has those they took off.
    pub with: Vec<String>,
    pub without: Vec<String>,
    /// Whether otolith made the file, and so removes it once it says nothing.
    pub is_founded: bool,
    /// Whether the owner wants no block in it.
    pub is_off: bool,
    pub is_about_owner: bool,
}

/// One of otolith's lines that cites memories.
#[derive(Debug, Clone, PartialEq)]
pub(crate) struct CitingLine {
    /// Counted from 0.
    pub number: usize,
    pub text: String,
    pub ids: Vec<String>,
    pub listed: Listed,
}

/// Every topic that can be read, and why the others can't.
pub(crate) fn all(root: &Root) -> Result<(Vec<Page>, Vec<String>)> {
    let (mut pages, mut problems) = (Vec::new(), Vec::new());
    for path in root.files_in(root::MEMORY)?.into_iter().filter(|path| is_topic_path(path)) {
        match root.read_text(&path) {
            Ok(text) => pages.extend(text.map(|text| Page::read(&path, &text))),
            Err(error) => problems.push(error.to_string()),
        }
    }
    Ok((pages, problems))
}

impl Page {
    pub fn read(path: &str, text: &str) -> Self {
        let front =
            front_matter::take(&mut markdown::with_line_feeds(text).lines().collect::<Vec<_>>());
        let values = |key: &'static str| {
            front.page.iter().filter(move |(own, _)| own == key).map(|(_, value)| value.as_str())
        };
        let list = |key| Vec::from_iter(values(key).flat_map(elements));
        let seals = values(ALIASES).filter_map(|value| Some(value.rsplit_once(SEAL)?.1));
        let seal = Vec::from_iter(seals.flat_map(str::split_whitespace).map(String::from));
        let (learned, aliases) =
            list(ALIASES).into_iter().partition(|name| seal.contains(&hash(name)));
        let name = front.name.as_deref().unwrap_or(root::file_stem(path));
        Self {
            path: path.into(),
            text: text.into(),
            name: name.strip_prefix(PREFIX).unwrap_or(name).into(),
            aliases,
            learned,
            seal,
            with: list(WITH),
            without: list(WITHOUT),
            is_founded: values(FOUNDED).next().is_some(),
            is_off: values("block").next().is_some(),
            is_about_owner: front.topic_type.as_deref() == Some(OWNER),
        }
    }

    /// The page's name, then the owner's aliases for it.
    pub fn own_names(&self) -> impl Iterator<Item = &String> {
        [&self.name].into_iter().chain(&self.aliases)
    }

    pub fn other_names(&self) -> Vec<String> {
        [&self.aliases[..], &self.learned].concat()
    }

    /// Whether the owner took this name out after otolith had learned it.
    pub fn refuses(&self, name: &str) -> bool {
        self.seal.contains(&hash(name)) && !self.learned.iter().any(|own| hash(own) == hash(name))
    }

    pub fn has_block(&self) -> bool {
        !block::find(&block::lines_with_ends(&self.text), &|_| false).is_empty()
    }

    /// Whether the file holds any words or decision of the owner's.
    pub fn is_owners(&self) -> bool {
        let is_arranged =
            [&self.aliases, &self.with, &self.without].iter().any(|it| !it.is_empty());
        let has_text = || !document::read(&self.path, &self.text).passages.is_empty();
        !self.is_founded || self.is_off || is_arranged || has_text()
    }

    /// The page's text with these aliases. The line is rewritten only if they differ.
    pub fn with_aliases(&self, aliases: &[String], learned: &[String]) -> String {
        let seal = Vec::from_iter(learned.iter().map(|name| hash(name)));
        if aliases == self.aliases && seal == self.seal {
            return self.text.clone();
        }
        let names = aliases.iter().chain(learned.iter().filter(|name| !self.refuses(name)));
        let comment =
            if seal.is_empty() { String::new() } else { format!("{SEAL} {}", seal.join(" ")) };
        let is_empty = aliases.is_empty() && learned.is_empty();
        with_line(&self.text, ALIASES, (!is_empty).then(|| flow_list(names) + &comment).as_deref())
    }

    /// The lines of its block that are still as otolith wrote them.
    pub fn lines(&self) -> Vec<CitingLine> {
        let lines = block::lines_with_ends(&self.text);
        let blocks = block::find(&lines, &|_| false).into_iter();
        let ours =
            blocks.flat_map(|block| block.lines.filter(move |at| !block.theirs.contains(at)));
        ours.filter_map(|number| CitingLine::read(number, lines[number].trim())).collect()
    }

    /// Adds what only search reads of a page: its names, and the lines of its block.
    pub fn list_in(&self, document: &mut Document) {
        let masked = |text: &str| secrets::mask(text).text.into_owned();
        let names = Vec::from_iter(self.own_names().chain(&self.learned).map(|name| masked(name)));
        let passage = |number: usize, text: &str, links: Links| Passage {
            start_line: number + 1,
            end_line: number + 1,
            text: masked(text),
            links,
            ..Passage::default()
        };
        let is_aliases = |line: &str| markdown::field(line).is_some_and(|(key, _)| key == ALIASES);
        if names.len() > 1 {
            let number = self.text.lines().position(is_aliases).unwrap_or(0);
            let text = format!("{} ({})", names[0], names[1..].join(", "));
            document.passages.push(passage(number, &text, Links::default()));
        }
        for CitingLine { number, text, ids, listed } in self.lines() {
            let is_line = listed == Listed::Line;
            let links = Links {
                copy_of: is_line.then(|| Source::memory(&ids[0])),
                listed: Some(listed),
                ..Links::default()
            };
            let text = if is_line { text } else { format!("{text} ({})", ids.join(", ")) };
            document.passages.push(Passage {
                date: dates::in_path(&ids[0]).filter(|_| is_line),
                headings: names.clone(),
                ..passage(number, &text, links)
            });
        }
        document.passages.sort_by_key(|passage| passage.start_line);
        if let Some(first) = document.passages.first_mut().filter(|_| !self.is_about_owner) {
            first.links.names = names;
        }
    }
}

impl CitingLine {
    pub fn read(number: usize, line: &str) -> Option<Self> {
        let (listed, mut text) = match line.strip_prefix("> ") {
            Some(sentence) => (Listed::Summary, sentence),
            None => (Listed::Line, markdown::after_list_marker(line)?),
        };
        let mut ids = Vec::new();
        while let Some((before, id)) =
            text.strip_suffix("]]").and_then(|rest| rest.rsplit_once(" [["))
            && (ids.is_empty() || listed == Listed::Summary && looks_like_id(id))
        {
            ids.insert(0, id.to_string());
            text = before;
        }
        (!ids.is_empty()).then(|| Self { number, text: text.into(), ids, listed })
    }
}

/// `text` with a list under that key of its front matter, or without the key if the list is empty.
pub(crate) fn with_list(text: &str, key: &str, values: &[String]) -> String {
    with_line(text, key, (!values.is_empty()).then(|| flow_list(values.iter())).as_deref())
}

fn flow_list<'a>(values: impl Iterator<Item = &'a String>) -> String {
    let element =
        |value: &String| scalar(&value.replace([',', '，', '、', '[', ']', '{', '}', '"'], " "));
    format!("[{}]", Vec::from_iter(values.map(element)).join(", "))
}

fn elements(value: &str) -> impl Iterator<Item = String> {
    let list = value.rsplit_once(SEAL).map_or(value, |(list, _)| list);
    let parts =
        list.split([',', '，', '、']).map(|part| part.trim_matches([' ', '[', ']', '"', '\'']));
    parts.filter(|part| !part.is_empty()).map(String::from)
}

fn hash(name: &str) -> String {
    exact_hash(&name.to_lowercase())[..4].into()
}
