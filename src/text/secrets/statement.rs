//! From a label to its value: `key: v`, `--key v`, "the key for the NAS is v", "密码改成 v".

use std::ops::Range;

use super::assignment::{assignment, closing, on_next_line};
use super::compound::{cookies, credentials, seed_phrase};
use super::label::{LabelKind, SecretLabel};
use super::nearby::{next_cell, paired_value, unmistakable_nearby};
use super::value::{Binding, Value};
use super::{Spans, ahead, behind, is_listed, leading, skip};
use crate::text::languages::lists;
use crate::text::markdown;

pub(super) fn find(text: &str, label: &SecretLabel, spans: &mut Spans) {
    if label.kind == LabelKind::Password {
        spans.extend(unmistakable_nearby(text, label));
    }
    let mut offer = |start: usize, link: Binding| {
        let secret = match label.kind {
            LabelKind::Cookie if link != Binding::Prose => cookies(text, start),
            LabelKind::Authorization => credentials(text, start),
            LabelKind::SeedPhrase => seed_phrase(text, start),
            _ => None,
        }
        .or_else(|| Value::read(text, start)?.secret(text, label.kind, link))
        .filter(|secret| !is_door_code(text, label, secret));
        spans.extend(secret);
    };
    let start = label.span.end + closing(text, label.span.end);
    if let Some((start, link)) = paired_value(text, label).or_else(|| assignment(text, start)) {
        offer(start, link);
    } else if let Some(start) = next_cell(text, label, start) {
        offer(start, Binding::Colon);
    } else if let Some(start) = chinese_link(text, start) {
        offer(start, Binding::Prose);
        // In 从 abc123 改成 def456, both are passwords.
        let old_end = start + leading(ahead(text, start, 64), |c| c.is_ascii_graphic()).len();
        if let Some(start) =
            chinese_link(text, old_end).filter(|_| text[label.span.end..start].contains('从'))
        {
            offer(start, Binding::Prose);
        }
    } else {
        let is_flag = text[label.span.clone()].starts_with('-');
        let is_element = text[start..].starts_with('>') && ahead(text, start, 200).contains("</");
        let next = skip(text, start + usize::from(is_element), " \t|(（,");
        // After a comma only a quoted pair such as `("password", "x")` counts.
        let is_apart = next > start || !text[label.span.clone()].is_ascii();
        if (is_apart && !text[start..next].contains([',', '(']))
            || text[next..].starts_with(['"', '\''])
        {
            offer(next, if is_flag || is_element { Binding::Equals } else { Binding::Beside });
        }
        let line = behind(text, label.span.start, 80);
        let line = markdown::after_list_marker(line.trim_start()).unwrap_or(line);
        if (line.starts_with('#') || line.starts_with("**"))
            && let Some(start) = on_next_line(text, start)
        {
            offer(start, Binding::Beside);
        }
        english_links(text, label, start, &mut offer);
        if let Some(start) = value_before(text, label) {
            offer(start, Binding::Beside);
        }
    }
}

fn chinese_link(text: &str, start: usize) -> Option<usize> {
    let gap =
        leading(ahead(text, start, 48), |c| lists::SECRET_LINK.has_char(c) || " :：".contains(c));
    let verb = gap.trim_end_matches([' ', '了', '，']);
    let end = start + gap.len();
    verb.ends_with(['是', '为', '為', '成', '到', '叫', '从', '用', ':', '：'])
        .then(|| on_next_line(text, end).unwrap_or(end))
}

/// Offers what follows each "is", or each "to" after a verb of change, in the label's sentence.
fn english_links(
    text: &str,
    label: &SecretLabel,
    mut at: usize,
    offer: &mut impl FnMut(usize, Binding),
) {
    const MAX_WORDS: usize = 10;
    let mut changed = behind(text, label.span.start, 40)
        .split(' ')
        .any(|word| lists::SECRET_CHANGE.has_in_any_case(word));
    let (mut qualified, mut link) = (false, Binding::Prose);
    for _ in 0..MAX_WORDS {
        at = skip(text, at, " ");
        let token = leading(ahead(text, at, 64), |c| c != ' ');
        let word = token.trim_end_matches([':', ',', '.', '?', '!', ';']);
        at += token.len();
        let is_verb = is_listed("is are was 's ’s it's it’s be becomes remains =", word)
            || (changed && is_listed("to as from", word))
            || (qualified && token.ends_with(':'));
        if is_verb {
            let mut start = skip(text, at, " :");
            let next = leading(ahead(text, start, 16), |c| c != ' ');
            if is_listed("now still just currently actually simply", next.trim_end_matches(':')) {
                start = skip(text, start + next.len(), " ");
            }
            let start = on_next_line(text, start).filter(|_| token.ends_with(':')).unwrap_or(start);
            offer(
                start,
                if word == "to" || word == "from" { link.min(Binding::Aim) } else { link },
            );
            former_value(text, start).into_iter().for_each(|start| offer(start, Binding::Beside));
            qualified = changed && word != "is";
        } else if lists::SECRET_CHANGE.has_in_any_case(word) {
            changed = true;
        } else if lists::QUALIFIER.has_in_any_case(word) && link == Binding::Prose {
            qualified = true;
        } else if token.is_empty()
            || is_listed("and but because so", word)
            || !(qualified || word.is_empty() || lists::AUXILIARY.has_in_any_case(word))
        {
            return;
        }
        if word.len() < token.len() && !token.ends_with(':') {
            // Past the clause, only "it's hunter2" or "the new one is hunter2" still counts.
            (qualified, changed, link) = (false, false, Binding::Beside);
            at += if ahead(text, at, 5).eq_ignore_ascii_case(" the ") { 4 } else { 0 };
        }
    }
}

/// Where the second value of "hunter3 (was hunter2)" starts.
fn former_value(text: &str, start: usize) -> Option<usize> {
    let end = start + leading(ahead(text, start, 64), |c| c != ' ').len();
    let aside = skip(text, end, " (");
    let words =
        ["was ", "it was ", "previously ", "formerly ", "used to be ", "instead of ", "not "];
    words.iter().find(|words| text[aside..].starts_with(**words)).map(|words| aside + words.len())
}

/// The value in "hunter2 is my wifi password" and "use hunter2 as the password".
fn value_before(text: &str, label: &SecretLabel) -> Option<usize> {
    let after = ahead(text, label.span.end, 8);
    let names_another_thing = after.strip_prefix(' ').is_some_and(|rest| {
        let word = leading(rest, char::is_alphabetic);
        !word.is_empty() && !is_listed("for now and to on btw", word)
    });
    let before = behind(text, label.span.start, 100);
    let verb = [" is my ", " is the ", " is our ", " as the ", " as my ", " for my "]
        .iter()
        .filter_map(|verb| before.rfind(verb))
        .max()?;
    let value = before[..verb].rsplit(' ').next()?;
    let is_near = before[verb..].split_whitespace().count() <= 4;
    (label.kind == LabelKind::Password && is_near && !names_another_thing)
        .then(|| label.span.start - before.len() + verb - value.len())
}

/// Whether the value is a door's or a locker's code, which people save on purpose to be told later.
fn is_door_code(text: &str, label: &SecretLabel, secret: &Range<usize>) -> bool {
    let between = text.get(label.span.end..secret.start).unwrap_or("");
    let before =
        behind(text, label.span.start, 24).rsplit([',', '.', '，', '。']).next().unwrap_or("");
    text[secret.clone()].chars().all(|c| c.is_ascii_digit() || "#*".contains(c))
        && (names_lock(before) || names_lock(between))
}

pub(super) fn names_lock(words: &str) -> bool {
    words.split(|c: char| !c.is_ascii_alphabetic()).any(|word| lists::LOCK.has_in_any_case(word))
        || lists::LOCK.is_in_unspaced(words)
}
