//! The sentences of a message that are prose, without its code, logs, tables and block quotes.

use std::ops::Range;
use std::sync::LazyLock;

use regex::Regex;

use crate::text::languages::Phrases;
use crate::text::{markdown, sentences};

/// The sentences read from each end of a message. The middle of a longer one is a document.
const MOST_FROM_EACH_END: usize = 60;
/// More bytes than this with no full stop are data.
const LONGEST_SENTENCE: usize = 2_000;
/// The classes whose words could be said of any subject.
const EMPTY_WORDS: [&str; 5] = ["common", "filler", "link", "worked", "result"];

static LINK: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"\[([^\[\]]+)\]\([^() ]+\)").expect("the pattern is valid"));

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum BlockKind {
    Paragraph,
    Item,
    Heading,
}

pub(super) struct Sentence {
    /// Where it stands in its message, with its Markdown.
    pub source: Range<usize>,
    pub text: String,
    pub phrases: Phrases,
    pub block: BlockKind,
    /// The index of its line.
    pub line: usize,
}

impl Sentence {
    /// The same source, with only these bytes of the text.
    pub fn part(&self, bytes: Range<usize>) -> Self {
        let is_edge = |c: char| c.is_whitespace() || ",，、;；:：—".contains(c);
        let text =
            self.text[bytes].trim_matches(is_edge).trim_start_matches(['.', '。', '!', '！']);
        let text = text.trim_start().to_owned();
        Self { source: self.source.clone(), phrases: Phrases::of(&text), text, ..*self }
    }

    /// The sentence without its opening punctuation and phrases of these classes.
    pub fn without_opening(&self, classes: &[&str]) -> Self {
        let start = match self.phrases.after(classes) {
            0 => 0,
            words => self.phrases.tokens[words - 1].span.end,
        };
        self.part(start..self.text.len())
    }

    pub fn has(&self, class: &str) -> bool {
        self.phrases.has(class)
    }

    pub fn has_any(&self, classes: &[&str]) -> bool {
        self.phrases.has_any(classes)
    }

    pub fn opens_with(&self, class: &str) -> bool {
        self.phrases.opens_with(class)
    }

    pub fn is_question(&self) -> bool {
        self.text.ends_with(['?', '？'])
            || self.has("question") && !self.text.ends_with(['.', '。'])
    }

    pub fn leads_on(&self) -> bool {
        self.text.ends_with([':', '：'])
    }

    /// The stems of the words that name its subject.
    pub fn topic(&self) -> impl Iterator<Item = u32> {
        self.phrases.words_outside(&EMPTY_WORDS).map(|token| token.stem)
    }

    /// How many words name its subject. Two Chinese characters count as one.
    pub fn substance(&self) -> usize {
        self.phrases.half_words_outside(&EMPTY_WORDS).div_ceil(2)
    }
}

pub(super) fn read(message: &str) -> Vec<Sentence> {
    let mut places = Vec::new();
    let (mut offset, mut closing) = (0, None);
    for (line, raw) in message.split_inclusive('\n').enumerate() {
        let start = offset;
        offset += raw.len();
        let was_fenced = closing.is_some();
        closing = match closing {
            Some(mark) => Some(mark).filter(|mark| !raw.contains(mark)),
            None => opened_fence(raw),
        };
        // What stands before a fence on its line is still prose.
        let fence =
            ["```", "~~~", "\"\"\"", "<pasted", "<think"].iter().filter_map(|mark| raw.find(mark));
        let prose = fence.min().unwrap_or(raw.len());
        if let Some(block) = block_of(raw).filter(|_| !was_fenced) {
            let ranges = sentences::ranges(raw).into_iter().filter(|range| range.start < prose);
            places.extend(ranges.filter(|range| range.len() <= LONGEST_SENTENCE).map(|range| {
                let text = &raw[range.start..range.end.min(prose)];
                (start + range.start..start + range.end, text, block, line)
            }));
        }
    }
    if places.len() > 2 * MOST_FROM_EACH_END {
        places.drain(MOST_FROM_EACH_END..places.len() - MOST_FROM_EACH_END);
    }
    let sentence = |(source, text, block, line)| {
        let text = without_markup(text);
        Sentence { source, phrases: Phrases::of(&text), text, block, line }
    };
    let has_words = |sentence: &Sentence| sentence.text.contains(char::is_alphanumeric);
    places.into_iter().map(sentence).filter(has_words).collect()
}

/// The mark that will close the block of code or pasted text that this line leaves open.
fn opened_fence(line: &str) -> Option<&'static str> {
    let tag = [("<pasted", "</pasted"), ("<think", "</think")]
        .into_iter()
        .find(|(opening, closing)| line.rfind(opening) > line.rfind(closing));
    let fence =
        ["```", "~~~", "\"\"\""].into_iter().find(|mark| line.matches(mark).count() % 2 == 1);
    tag.map(|(_, closing)| closing).or(fence)
}

fn block_of(raw: &str) -> Option<BlockKind> {
    let line = raw.trim().trim_start_matches('\u{feff}');
    if markdown::after_list_marker(line).is_some() {
        return Some(BlockKind::Item);
    }
    if markdown::heading(line).is_some() {
        return Some(BlockKind::Heading);
    }
    let is_time =
        |word: &str| word.contains(|c: char| c.is_ascii_digit()) && word.matches(':').count() >= 2;
    let is_data = raw.starts_with("    ")
        || raw.starts_with(['\t'])
        || line.starts_with(['>', '|', '│', '├', '└', '{', '}', '<', '$', '➜'])
        || line.starts_with('[') && line.ends_with(']')
        || line.starts_with("//")
        || line.ends_with(['{', '}'])
        || line.ends_with(");")
        || line.split(' ').take(2).any(is_time);
    (!is_data).then_some(BlockKind::Paragraph)
}

fn without_markup(sentence: &str) -> String {
    let text = markdown::heading(sentence).map_or(sentence, |(_, text)| text);
    let text = markdown::after_list_marker(text).unwrap_or(text);
    let text = LINK.replace_all(text, "$1").replace("**", "");
    let is_picture =
        |c: char| matches!(c, '\u{2600}'..='\u{27bf}' | '\u{fe0f}' | '\u{1f300}'..='\u{1faff}');
    text.trim_matches(|c: char| c.is_whitespace() || is_picture(c)).to_owned()
}
