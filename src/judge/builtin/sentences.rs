//! Finds the sentences of a message that are prose, leaving out code, logs, tables and quotations.

use super::sections::{Section, is_heading};
use super::words::{closing_quote, is_han};
use super::{abbreviation, dictation};

/// A run-on sentence is cut at its next comma after this many characters.
const RUN_ON: usize = 240;
/// With no comma to cut at either, more bytes than this are data and not a sentence.
const LONGEST_SENTENCE: usize = 1_500;
/// How far a closing quotation mark is looked for, in characters, which keeps the time linear.
const LONGEST_QUOTATION: usize = 600;

const LOG_STARTS: &str = "ERROR|WARN|INFO|DEBUG|FATAL|TRACE|Traceback|File \"|$ |//|/*|{|}|<|@@|\
    error:|error[|warning:|npm ERR|def |import |SELECT ";
const QUESTION_STARTS: &str = "what |what's |whats |how |which one|where should|where can|why |\
    any |can you|could you|can u |can i |would you|should i|should we|shall i|do you|do i |\
    is that|is it|is there|are there|does that|want me";
const QUESTION_MARKERS: &str = "要不要|会不会|能不能|有没有|有什么|有啥|请问|怎么办|咋办|怎么样|\
    行不行|哪个";

#[derive(Clone, Copy, Debug)]
pub(super) struct Span<'a> {
    pub text: &'a str,
    /// The line of the message that it is on.
    pub line: usize,
    pub listed: bool,
    pub section: Section,
}

pub(super) fn split(message: &str) -> Vec<Span<'_>> {
    let mut spans: Vec<Span> = Vec::new();
    let mut fence = None;
    let (mut section, mut opened) = (Section::None, 0);
    for (line, raw) in message.lines().enumerate() {
        let text = raw.trim().trim_start_matches('\u{feff}');
        let marker = ["```", "~~~", "\"\"\""]
            .into_iter()
            .find(|marker| text.matches(marker).count() % 2 == 1);
        match (fence, marker) {
            (None, Some(_)) => fence = marker,
            (Some(_), _) if fence == marker => fence = None,
            (None, None) => {
                let item = list_item(text);
                let indented = item.is_none() && (raw.starts_with("    ") || raw.starts_with('\t'));
                let text = item.unwrap_or(text);
                let listed = item.is_some();
                // Prose after a list is the message's closing word, and no part of the section.
                if !listed
                    && !indented
                    && spans.last().is_some_and(|last| last.listed && last.line > opened)
                    && !text.is_empty()
                {
                    section = Section::None;
                }
                if !indented && is_prose(text) {
                    spans.extend(split_line(text).map(|text| Span { text, line, listed, section }));
                }
                if let Some(next) = Section::opened_by(text).filter(|_| !listed && !indented) {
                    (section, opened) = (next, line);
                }
            }
            _ => {}
        }
    }
    spans
}

fn list_item(line: &str) -> Option<&str> {
    let numbered = line.trim_start_matches(|letter: char| letter.is_ascii_digit());
    let item = match line.len() - numbered.len() {
        0 => ["- [x] ", "- [ ] ", "- ", "* ", "+ ", "•", "·"]
            .iter()
            .find_map(|mark| line.strip_prefix(mark)),
        1 | 2 => [". ", ") ", "、", "）"].iter().find_map(|mark| numbered.strip_prefix(mark)),
        _ => None,
    };
    item.map(str::trim_start)
}

fn is_prose(line: &str) -> bool {
    let is_time = |word: &str| {
        word.trim_start_matches('[').starts_with(|first: char| first.is_ascii_digit())
            && word.matches(':').count() >= 2
    };
    let stamped = line.split(' ').take(2).any(is_time);
    !(is_heading(line)
        || stamped
        || line.starts_with(['>', '|', '│', '├', '└'])
        || line.ends_with(['{', '}'])
        || line.ends_with(");")
        || LOG_STARTS.split('|').any(|start| line.starts_with(start)))
}

fn split_line(line: &str) -> impl Iterator<Item = &str> {
    let mut rest = line;
    std::iter::from_fn(move || {
        let (sentence, tail) = rest.split_at(sentence_length(rest));
        rest = tail.trim_start();
        (!sentence.is_empty()).then_some(sentence)
    })
    .filter(|sentence| sentence.len() <= LONGEST_SENTENCE)
    .flat_map(dictation::thoughts)
    .flat_map(part_question)
    .map(str::trim)
    .filter(|sentence| sentence.contains(char::is_alphanumeric) && !is_caption(sentence))
}

/// "[image: a crowd at a concert]" is nobody's words.
fn is_caption(sentence: &str) -> bool {
    sentence
        .strip_prefix('[')
        .is_some_and(|rest| rest.find(']') == Some(rest.len().saturating_sub(1)))
}

fn sentence_length(text: &str) -> usize {
    let mut quoted_until = 0;
    for (count, (at, letter)) in text.char_indices().enumerate() {
        let end = at + letter.len_utf8();
        if at < quoted_until {
            continue;
        }
        let after = &text[end..];
        if let Some(closing) = closing_quote(letter) {
            let found =
                after.char_indices().take(LONGEST_QUOTATION).find(|&(_, next)| next == closing);
            quoted_until = found.map_or(0, |(offset, _)| end + offset + closing.len_utf8());
            continue;
        }
        let spaced = after.starts_with(|next: char| next.is_whitespace() || is_han(next));
        let ends = match letter {
            '。' | '！' | '？' => !after.starts_with(['。', '！', '？', '）']),
            '!' | '?' => spaced,
            '.' => spaced && !abbreviation::goes_on(&text[..at], after),
            ',' | ';' => spaced && count > RUN_ON,
            '，' | '；' => count > RUN_ON,
            _ => false,
        };
        if ends {
            return end;
        }
    }
    text.len()
}

/// Parts "I'm allergic to nuts, what can I bake?" into the statement and the question.
fn part_question(sentence: &str) -> [&str; 2] {
    let marked = sentence.ends_with(['?', '？']);
    if sentence.ends_with(['.', '。', '!', '！']) || sentence.contains(['"', '“']) {
        return [sentence, ""];
    }
    let mut start = 0;
    for clause in sentence.split_inclusive([',', '，', ';', '；', '—']) {
        let last = start + clause.len() == sentence.len();
        if asks(clause) || last && marked && clause.contains(is_han) {
            // A head of a word or two ("ok, ...") is no statement.
            let (statement, question) = sentence.split_at(if start > 12 { start } else { 0 });
            return [statement, question];
        }
        start += clause.len();
    }
    [sentence, ""]
}

fn asks(clause: &str) -> bool {
    let lower = clause.trim().to_lowercase();
    let bare =
        ["so ", "but ", "and "].iter().find_map(|link| lower.strip_prefix(link)).unwrap_or(&lower);
    QUESTION_STARTS.split('|').any(|start| bare.starts_with(start))
        || QUESTION_MARKERS.split('|').any(|marker| bare.contains(marker))
        || bare.trim_end_matches(['？', '?', '，']).ends_with('吗')
}
