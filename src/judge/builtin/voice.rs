//! Which sentences of the owner's message are the owner speaking as themselves, and meaning it.

use std::ops::Range;

use super::prose::{self, BlockKind, Sentence};
use crate::text::languages;

/// The message less what it pastes, quotes or takes back.
pub(super) fn own_sentences(message: &str) -> Vec<Sentence> {
    let mut sentences = prose::read(message);
    let quotations = languages::quotations(message);
    sentences.retain(|sentence| {
        let before = quotations.partition_point(|quoted| quoted.start < sentence.source.start);
        quotations[..before].last().is_none_or(|quoted| quoted.end <= sentence.source.start)
    });
    if let Some(letter) = letter_in(message) {
        sentences.retain(|sentence| !letter.contains(&sentence.source.start));
    }
    if sentences.last().is_some_and(|last| last.has("backward") && last.has("handover")) {
        sentences.drain(..sentences.len() - 1);
    }
    if let Some(signed) = sentences.iter().rposition(|sentence| sentence.opens_with("signature")) {
        let asks = |first: &Sentence| first.is_question() || first.has_any(&["order", "request"]);
        sentences.drain(usize::from(asks(&sentences[0])).min(signed)..=signed);
    }
    if let Some(letter) = sentences.iter().position(|sentence| sentence.opens_with("letter")) {
        sentences.truncate(letter);
    }
    let handover = (0..sentences.len())
        .find_map(|at| Some((at, hands_over(&sentences[at], sentences.get(at + 1))?)));
    if let Some((at, end)) = handover {
        sentences[at] = sentences[at].part(0..end);
        sentences.truncate(at + 1);
    }
    if let Some(at) = sentences.iter().rposition(|sentence| sentence.has("retraction")) {
        // "I live on the moon, just kidding" takes back only itself.
        let start = at - usize::from(at > 0 && sentences[at].opens_with("retraction"));
        sentences.drain(start..=at);
    }
    sentences
}

/// The bytes of a letter, known by its frame: a short line that ends in a comma, and later
/// another with a name under it.
fn letter_in(message: &str) -> Option<Range<usize>> {
    let is_short = |line: &str| (1..=3).contains(&line.split_whitespace().count());
    let is_frame = |line: &str| is_short(line) && line.trim_end().ends_with(',');
    let is_name = |line: &str| is_short(line) && line.starts_with(char::is_uppercase);
    let mut end = 0;
    let lines = Vec::from_iter(message.split_inclusive('\n').map(|line| {
        end += line.len();
        (end - line.len()..end, line)
    }));
    let greeting = lines.iter().position(|(_, line)| is_frame(line))?;
    let closing =
        lines[greeting + 1..].windows(2).rfind(|pair| is_frame(pair[0].1) && is_name(pair[1].1))?;
    Some(lines[greeting].0.start..closing[1].0.end)
}

/// Where the owner's words end in a sentence that hands over someone's text, if it does.
fn hands_over(sentence: &Sentence, next: Option<&Sentence>) -> Option<usize> {
    let is_colon = |c: &str| matches!(c, ":" | "：");
    let colon =
        sentence.phrases.tokens.iter().find(|token| is_colon(&sentence.text[token.span.clone()]));
    let end = colon.map_or(sentence.text.len(), |colon| colon.span.start);
    let head = sentence.part(0..end);
    if head.has_any(&["remember", "henceforth", "rule"]) {
        return None;
    }
    let ends_line = next.is_some_and(|next| next.line > sentence.line);
    let is_about_text = head.has("handover") && !head.has("occasion");
    // A list under a colon is mostly the owner's own, and a paragraph under one is not.
    let shows = sentence.leads_on()
        && next.is_some_and(|next| next.block != BlockKind::Item)
        && !head.has_any(&["occasion", "profile", "reminder"]);
    let asks = (head.is_question() || head.has_any(&["order", "request"])) && !head.has("reminder");
    let points = head.has("pointer")
        && !head.has("profile")
        && next.is_some_and(|next| next.line > sentence.line + 1);
    let hands_over =
        is_about_text && (colon.is_some() || ends_line && asks) || shows || head.has("persona");
    hands_over.then_some(end).or((asks && points).then_some(sentence.text.len()))
}

/// Whether a message starts a role-play (true) or ends one (false).
pub(super) fn curtain(sentences: &[Sentence]) -> Option<bool> {
    let last = sentences.iter().rfind(|sentence| sentence.has_any(&["play", "curtain"]))?;
    Some(!last.has("curtain"))
}

/// Whether a message says that the next one will be somebody else's text.
pub(super) fn announces_paste(sentences: &[Sentence]) -> bool {
    sentences.last().is_some_and(|last| last.has("announcement"))
}

/// Whether a message opens by taking back the one before it.
pub(super) fn takes_back(message: &str) -> bool {
    prose::read(message).first().is_some_and(|first| {
        first.phrases.find("retraction").is_some_and(|at| first.part(0..at.start).substance() <= 1)
    })
}
