//! A secret that is known only because someone has just asked for it.

use std::ops::Range;

use super::label::{LabelKind, SecretLabel};
use super::value::{Binding, Value};
use super::{Spans, ahead, behind, is_listed, labels, leading, looks, statement, words};
use crate::text::languages::lists;

/// A message's request for a secret. It holds none of the message's text.
#[derive(Clone, Copy)]
pub(crate) struct SecretRequest {
    kind: LabelKind,
    /// Whether it asked for the secret outright, so that even a plain word answers it.
    is_outright: bool,
}

impl SecretRequest {
    /// The request for a secret in the last part of a message.
    pub fn ending(message: &str) -> Option<Self> {
        const REACH: usize = 600;
        let end = &message[message.ceil_char_boundary(message.len().saturating_sub(REACH))..];
        let asked = labels(end).into_iter().filter_map(|label| Some(Self::at(end, &label)?.0));
        asked.max_by_key(|question| question.is_outright)
    }

    /// The secrets with which `reply` answers.
    pub fn answers(self, reply: &str) -> Vec<String> {
        let start = reply.len() - reply.trim_start_matches(['`', '\r', '\n', ' ']).len();
        self.answer_at(reply, start).into_iter().map(|span| reply[span].to_string()).collect()
    }

    /// The question that a label is in, and where its sentence ends.
    fn at(text: &str, label: &SecretLabel) -> Option<(Self, usize)> {
        let is_end = |c: char| "?？。!！".contains(c);
        let before = behind(text, label.span.start, 100);
        let before = before.rsplit(is_end).next()?.rsplit(". ").next()?;
        let line = ahead(text, label.span.end, 100);
        let after = leading(line, |c| !is_end(c)).split(". ").next()?;
        let next = leading(after.trim_start(), |c| c.is_ascii_alphabetic());
        let is_code = [before, after].iter().any(|part| part.contains(['=', '{', ';']));
        let in_chinese = lists::SECRET_REQUEST.is_in_unspaced(before)
            || lists::SECRET_REQUEST.is_in_unspaced(after);
        let is_request = in_chinese
            || before.split([' ', '"']).any(|word| lists::SECRET_REQUEST.has_in_any_case(word));
        let is_asked = line[after.len()..].starts_with(['?', '？']);
        let is_alone = is_asked && before.split_whitespace().count() <= 3 && after.is_empty();
        let is_outright = (is_request || is_alone)
            && (next.is_empty() || lists::AFTER_LABEL.has_in_any_case(next));
        let opens_door = label.kind != LabelKind::CardCode
            && [before, after].into_iter().any(statement::names_lock);
        ((is_outright || is_asked) && !is_code && !opens_door)
            .then_some((Self { kind: label.kind, is_outright }, label.span.end + after.len()))
    }

    fn answer_at(self, text: &str, start: usize) -> Spans {
        const MOST_WORDS: usize = 16;
        let line = ahead(text, start, 300);
        let said: Spans = words(text, start..start + line.len()).collect();
        let is_lead_in =
            |word: &&Range<usize>| lists::LEAD_IN.has_in_any_case(&text[(*word).clone()]);
        let rest = &said[said.iter().take_while(is_lead_in).count()..];
        let is_secret = |word: &Range<usize>| match self.kind {
            LabelKind::Password => looks::is_like_password(&text[word.clone()]),
            LabelKind::Pin | LabelKind::CardCode if !self.is_outright || rest.len() > 3 => false,
            kind => Value::read(text, word.start)
                .and_then(|value| value.secret(text, kind, Binding::Prose))
                .is_some(),
        };
        let mut found = Spans::new();
        if said.len() <= MOST_WORDS && (self.is_outright || rest.len() == 1) {
            found.extend(rest.iter().filter(|word| is_secret(word)).cloned());
        }
        if !found.is_empty() || !self.is_outright {
            return found;
        }
        // A plain word answers only if it is all that its clause says.
        let is_filler =
            |c: char| !c.is_ascii() && lists::LEAD_IN.has_char(c) || " ,，:：\"'`*“「".contains(c);
        let first = match rest.first() {
            Some(word) if rest.len() < said.len() => word.start,
            _ => start + leading(line, is_filler).len(),
        };
        let clause = leading(&text[first..start + line.len()], |c| !",，。(（".contains(c));
        let clause =
            clause.split(". ").next().unwrap_or(clause).split(" - ").next().unwrap_or(clause);
        let clause = clause.trim_end_matches(|c| " .!！\"'`*”」吧".contains(c));
        let is_answer = match self.kind {
            LabelKind::Password => looks::may_be_password(clause) || looks::is_passphrase(clause),
            LabelKind::SeedPhrase => {
                clause.split(' ').count() >= 12 && looks::is_passphrase(clause)
            }
            _ => false,
        };
        Vec::from_iter(is_answer.then_some(first..first + clause.len()))
    }
}

/// Questions and their answers within one text, such as a saved chat.
pub(super) fn find(text: &str, label: &SecretLabel, spans: &mut Spans) {
    let Some((question, end)) = SecretRequest::at(text, label) else { return };
    let rest = ahead(text, end, 300);
    if let Some(answer) = rest.strip_prefix(['?', '？']).filter(|answer| answer.len() < 40) {
        spans.extend(question.answer_at(text, end + rest.len() - answer.len()));
    }
    let speaker = speaker_of(behind(text, label.span.start, 2000)).map(|(name, _)| name);
    if let Some((start, is_turn)) = next_turn(text, end + rest.len(), speaker) {
        // A line with no speaker answers only a question that ends the line above.
        if is_turn || matches!(rest.trim_end_matches([' ', '*', '"']), "?" | "？") {
            spans.extend(question.answer_at(text, start));
        }
    }
}

/// Where the next speaker's words start, or else the next line's, and whether a speaker was named.
fn next_turn(text: &str, end: usize, asker: Option<&str>) -> Option<(usize, bool)> {
    const REACH: usize = 1500;
    let window = &text[end..text.floor_char_boundary(end + REACH)];
    let (mut next_line, mut in_turn, mut in_metadata) = (None, false, false);
    for line in window.split(['\r', '\n']).skip(1) {
        let named = speaker_of(line).filter(|(name, _)| Some(*name) != asker && !in_metadata);
        in_turn |= named.is_some();
        let said = named.map_or(line, |(_, said)| said).trim_start_matches(['>', '-', ' ', '"']);
        // Hosts put a fenced block of metadata, and the time, before what a person typed.
        let stamped = said.strip_prefix('[').and_then(|rest| rest.split_once("] "));
        let said = stamped.map_or(said, |(_, said)| said);
        let is_fence = said.starts_with("```");
        in_metadata = if is_fence { said.starts_with("```json") } else { in_metadata };
        if is_fence || in_metadata || said.is_empty() || said.trim_end().ends_with("):") {
            continue;
        }
        let start = super::offset_in(text, said);
        if in_turn {
            return Some((start, true));
        }
        next_line = next_line.or(Some((start, false)));
    }
    next_line
}

/// The name and the words in `user: …`, `**Ines**: …` or `答：…`.
fn speaker_of(line: &str) -> Option<(&str, &str)> {
    let (name, said) = line[..line.floor_char_boundary(300)].split_once([':', '：'])?;
    let name = name.trim_matches(['>', '-', '*', ' ']);
    let is_role = is_listed("user assistant human ai agent me you q a 用户 助手 我 问 答", name);
    let is_name = name.len() <= 12
        && name.chars().all(char::is_alphabetic)
        && name.starts_with(|c: char| !c.is_lowercase());
    (is_role || is_name).then(|| (name, said.trim_start_matches('*')))
}
