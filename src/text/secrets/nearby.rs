//! Values that stand apart from their label: in another field, the next cell or the same sentence.

use std::ops::Range;

use super::assignment::{assignment, closing};
use super::label::SecretLabel;
use super::value::Binding;
use super::{ahead, behind, looks, skip, words};

/// The values near a password's label that are passwords in any wording: those with letters, digits
/// and a symbol, and those that an arrow leads to or from.
pub(super) fn unmistakable_nearby(
    text: &str,
    label: &SecretLabel,
) -> impl Iterator<Item = Range<usize>> {
    const ARROWS: [&str; 3] = ["→", "->", "=>"];
    let before = behind(text, label.span.start, 60).rsplit(". ").next().unwrap_or("");
    let after = ahead(text, label.span.end, 120).split(". ").next().unwrap_or("");
    let around = [
        label.span.start - before.len()..label.span.start,
        label.span.end..label.span.end + after.len(),
    ];
    around.into_iter().flat_map(|part| words(text, part)).filter(|word| {
        let value = &text[word.clone()];
        let by_arrow = ARROWS.iter().any(|arrow| {
            behind(text, word.start, 8).trim_end_matches([' ', '`']).ends_with(arrow)
                || ahead(text, word.end, 8).trim_start_matches([' ', '`']).starts_with(arrow)
        });
        let is_whole = !text[..word.start].ends_with(|c: char| c.is_ascii_alphanumeric())
            && !text[word.end..].starts_with(|c: char| c.is_ascii_alphanumeric());
        (looks::has_symbol(value) && !value.starts_with(['#', '$', '@', '%', '&']) || by_arrow)
            && looks::has_digit(value)
            && is_whole
            && !value.contains([':', '"', '\'', ',', '*'])
            && looks::is_like_password(value)
    })
}

/// The value of a record that the label names: `name: DB_PASSWORD` with `value: …`, in any syntax.
pub(super) fn paired_value(text: &str, label: &SecretLabel) -> Option<(usize, Binding)> {
    let before = behind(text, label.span.start, 60);
    let field = before.trim_end_matches(|c: char| c.is_ascii_alphanumeric() || "/._-".contains(c));
    let field = field.trim_end_matches(|c| " \"'\\:=>".contains(c)).to_ascii_lowercase();
    ["name", "key"].iter().any(|name| field.ends_with(name)).then_some(())?;
    let after = &text[label.span.end..text.floor_char_boundary(label.span.end + 160)];
    let after = after.to_ascii_lowercase();
    let in_record = |at: &usize| {
        let between = after[..*at].replace("</name>", "").replace("</key>", "");
        !["name", "key", "}", "/>", "- ", "\n\n"].iter().any(|next| between.contains(next))
    };
    let value_at = |field: usize| {
        let end = field + "value".len();
        match assignment(text, end + closing(text, end)) {
            Some((start, link)) => {
                Some((start, if link == Binding::Colon { Binding::Equals } else { link }))
            }
            None if text[end..].starts_with('>') || text[..field].ends_with("--") => {
                Some((skip(text, end, "> "), Binding::Equals))
            }
            None => None,
        }
    };
    let below = after.find("value").filter(in_record).and_then(|at| value_at(label.span.end + at));
    below.or_else(|| {
        // A YAML record may give its value first.
        let line = behind(text, label.span.start, 200);
        let end =
            text[..label.span.start - line.len()].strip_suffix('\n')?.trim_end_matches('\r').len();
        let above = behind(text, end, 200).trim_start().strip_prefix("- ")?;
        let is_same_record = above.starts_with("value") && !line.trim_start().starts_with('-');
        is_same_record.then(|| value_at(end - above.len()))?
    })
}

/// The second cell of `| password | … |`, unless that row is a header.
pub(super) fn next_cell(text: &str, label: &SecretLabel, end: usize) -> Option<usize> {
    let rest = ahead(text, end, 400);
    let is_first = behind(text, label.span.start, 60).matches('|').count() == 1;
    let below = text[end + rest.len()..].trim_start_matches(['\r', '\n']);
    let is_header = ahead(below, 0, 12).contains("--") || ahead(below, 0, 4).contains("|-");
    (is_first && !is_header && rest.trim_start().starts_with('|')).then(|| skip(text, end, " |"))
}
