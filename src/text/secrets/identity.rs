//! Numbers that identify a person to the state. Their owner needs them back, so they are kept
//! private rather than masked.

use std::ops::Range;

use super::{Spans, behind, leading, numbers, table};
use crate::text::languages::lists;

/// Whether `text` holds a Chinese resident ID, a US social security number, or a number that is
/// labelled as that of a passport, an identity card, a driving licence or a taxpayer.
pub(crate) fn holds_identity_number(text: &str) -> bool {
    !find(text).is_empty()
}

fn find(text: &str) -> Spans {
    const FEWEST_DIGITS: usize = 6;
    if text.bytes().filter(u8::is_ascii_digit).nth(FEWEST_DIGITS - 1).is_none() {
        return Spans::new();
    }
    let mut spans: Spans = numbers::starts(text).filter_map(|at| by_shape(text, at)).collect();
    let lower = text.to_ascii_lowercase();
    let in_word = |c: char| c.is_ascii_alphabetic();
    let mut labels: Spans = lists::IDENTITY_LABEL
        .iter()
        .flat_map(|label| lower.match_indices(label).map(|(at, label)| at..at + label.len()))
        .filter(|label| {
            !text[label.clone()].is_ascii()
                || !(text[..label.start].ends_with(in_word)
                    || lower[label.end..].starts_with(in_word)
                        && !text[label.end..].starts_with(['N', 's']))
        })
        .collect();
    labels.sort_unstable_by_key(|label| label.start);
    spans.extend(labels.iter().filter_map(|label| after_label(text, label.end)));
    let cells = table::cells_under(text, &labels);
    spans.extend(cells.into_iter().filter_map(|cell| number(text, cell.span.start)));
    spans
}

fn by_shape(text: &str, start: usize) -> Option<Range<usize>> {
    let groups = numbers::groups(text, start);
    let span = |count: usize| start..groups[count - 1].end;
    let resident = (1..=groups.len()).find_map(|count| {
        let span = span(count);
        let end = span.end + usize::from(text[span.end..].starts_with(['X', 'x']));
        let id = text[start..end].replace([' ', '-'], "");
        (numbers::is_resident_id(&id) && numbers::ends_at(text, end)).then_some(start..end)
    });
    let is_social = groups.iter().map(Range::len).take(3).eq([3, 2, 4])
        && text[span(3)].matches('-').count() == 2
        && numbers::ends_at(text, groups[2].end)
        && !text[start..].starts_with("000");
    resident.or_else(|| is_social.then(|| span(3)))
}

/// The first long number in the label's sentence, or at the start of the answer to it.
fn after_label(text: &str, start: usize) -> Option<Range<usize>> {
    const REACH: usize = 64;
    let window = &text[start..text.floor_char_boundary(start + REACH)];
    let starts_word = |at: &usize| !text[..*at].ends_with(|c: char| c.is_ascii_alphanumeric());
    let mut starts = window.char_indices().map(|(at, _)| start + at).filter(starts_word);
    let found = starts.find_map(|at| number(text, at))?;
    let gap = &text[start..found.start];
    let is_other = gap
        .split(|c: char| !c.is_ascii_alphabetic())
        .any(|w| lists::OTHER_NUMBER.has_in_any_case(w))
        || lists::OTHER_NUMBER.is_in_unspaced(gap)
        || behind(text, found.start, 4).ends_with(['$', '€', '£', '¥', '+', '/', '-', '.']);
    let past_sentence = gap.rsplit_once(['\n', '。', '!', '！']).or(gap.rsplit_once(". "));
    let is_near = past_sentence.is_none_or(|(_, rest)| rest.chars().count() <= 12);
    (is_near && !is_other).then_some(found)
}

/// Reads a number of capitals and digits, such as `E1234567` or `QQ 12 34 56 C`, but not a date.
fn number(text: &str, start: usize) -> Option<Range<usize>> {
    let window = &text[start..text.floor_char_boundary(start + 32)];
    let run = leading(window, |c| c.is_ascii_alphanumeric() || " -".contains(c));
    let is_part = |part: &&str| {
        let part = part.trim_end_matches([' ', '-']);
        part.contains(|c: char| c.is_ascii_digit())
            || (1..=2).contains(&part.len()) && part.bytes().all(|byte| byte.is_ascii_uppercase())
    };
    let length: usize = run.split_inclusive([' ', '-']).take_while(is_part).map(str::len).sum();
    let number = run[..length].trim_end_matches([' ', '-']);
    let parts: Vec<&str> = number.split([' ', '-']).collect();
    let is_year = |part: &&str| part.len() == 4 && ("1900".."2100").contains(part);
    let is_date = parts.iter().any(is_year)
        && parts.iter().all(|part| is_year(part) || part.len() <= 2 || part.contains('T'));
    let digits = number.bytes().filter(u8::is_ascii_digit).count();
    (digits >= 6 && !is_date).then(|| start..start + number.len())
}
