//! The cells under a column's heading, in Markdown, CSV or columns lined up with tabs or spaces.

use std::ops::Range;

use super::label::{LabelKind, SecretLabel};
use super::value::{Binding, Value};
use super::{Spans, ahead, behind, looks};

const LONGEST_HEADER: usize = 400;
const LONGEST_HEADING: usize = 40;

pub(super) struct Cell {
    /// Which of the labels heads its column.
    pub label: usize,
    pub span: Range<usize>,
    /// Whether the lines can be nothing but a table, unlike two lines of prose with commas.
    pub is_certain: bool,
}

pub(super) fn find(text: &str, labels: &[SecretLabel], spans: &mut Spans) {
    // "Password changed" heads dates, and "Password (old)" passwords.
    let ends_heading = |label: &&SecretLabel| {
        let after = ahead(text, label.span.end, 8);
        let after = after.strip_prefix(' ').unwrap_or(after);
        !after.starts_with(char::is_alphabetic)
    };
    let labels: Vec<&SecretLabel> = labels.iter().filter(ends_heading).collect();
    let places: Spans = labels.iter().map(|label| label.span.clone()).collect();
    for Cell { label, span, is_certain } in cells_under(text, &places) {
        let (kind, cell) = (labels[label].kind, &text[span.clone()]);
        let is_secret = match kind {
            LabelKind::Password if cell.contains(' ') => {
                let words = super::words(text, span.clone());
                spans.extend(words.filter(|word| looks::is_like_password(&text[word.clone()])));
                is_certain && looks::is_passphrase(cell)
            }
            LabelKind::Password => {
                looks::is_like_password(cell) || is_certain && looks::may_be_password(cell)
            }
            _ => Value::read(text, span.start)
                .and_then(|value| value.secret(text, kind, Binding::Colon))
                .is_some_and(|secret| secret.end >= span.end),
        };
        spans.extend(is_secret.then_some(span));
    }
}

/// The cells under the `labels`, which are in order. Each line is read at most once.
pub(super) fn cells_under(text: &str, labels: &[Range<usize>]) -> Vec<Cell> {
    let (mut found, mut done) = (Vec::new(), 0);
    for (first, label) in labels.iter().enumerate() {
        if label.start < done {
            continue;
        }
        let start = label.start - behind(text, label.start, LONGEST_HEADER).len();
        let header = start..label.end + ahead(text, label.end, LONGEST_HEADER).len();
        done = header.end;
        let line = &text[header.clone()];
        let delimiter = ["|", "│", "\t", ",", ";", "，", "  "]
            .into_iter()
            .find(|delimiter| line.trim().contains(delimiter));
        let Some(delimiter) = delimiter.filter(|_| line.len() < LONGEST_HEADER) else { continue };
        let headings = cells(text, header.clone(), delimiter);
        let in_header = labels.iter().enumerate().skip(first).take_while(|(_, it)| it.end <= done);
        let columns: Vec<(usize, usize)> = in_header
            .filter_map(|(label, span)| {
                let column = headings.iter().position(|cell| cell.contains(&span.start))?;
                (headings[column].len() <= LONGEST_HEADING).then_some((label, column))
            })
            .collect();
        let mut rows = lines_after(text, header.end).peekable();
        let is_ruled = rows.next_if(|row| is_rule(&text[row.clone()])).is_some();
        let is_heading = |cell: &Range<usize>| {
            cell.len() <= LONGEST_HEADING && !text[cell.clone()].contains(['=', ':', '：', '{'])
        };
        if columns.is_empty() || !is_ruled && !headings.iter().skip(1).all(is_heading) {
            continue;
        }
        let is_tight = !line.contains(", ") && !line.ends_with([',', ';']) && delimiter != "  ";
        // Without a rule, a label in the first cell may head its row rather than its column.
        let first_column = headings.iter().position(|cell| !cell.is_empty());
        for row in rows {
            let cells = cells(text, row.clone(), delimiter);
            if cells.len() != headings.len() && !(is_ruled && cells.len() > 1) {
                break;
            }
            found.extend(columns.iter().filter_map(|&(label, column)| {
                let is_certain = is_ruled || is_tight && Some(column) != first_column;
                Some(Cell { label, span: cells.get(column)?.clone(), is_certain })
            }));
            done = row.end;
        }
    }
    found
}

fn lines_after(text: &str, mut end: usize) -> impl Iterator<Item = Range<usize>> {
    const LONGEST_ROW: usize = 4096;
    std::iter::from_fn(move || {
        let line_end = ["\r\n", "\n", "\r"].into_iter().find(|it| text[end..].starts_with(it))?;
        let start = end + line_end.len();
        end = start + ahead(text, start, LONGEST_ROW).len();
        Some(start..end)
    })
}

fn is_rule(line: &str) -> bool {
    line.contains(['-', '─', '=']) && line.chars().all(|c| "-=|:+> \t─┼├┤".contains(c))
}

/// Each cell's text, without the spaces, quotes and emphasis around it.
fn cells(text: &str, line: Range<usize>, delimiter: &str) -> Vec<Range<usize>> {
    let mut start = line.end - text[line.clone()].trim_start_matches(['>', ' ']).len();
    let (first, mut cells) = (start, Vec::new());
    let ends = text[first..line.end].match_indices(delimiter).map(|(at, _)| first + at);
    for end in ends.chain([line.end]) {
        let cell = &text[start..end];
        let is_quoted = delimiter != "|" && cell.starts_with('"') && !cell.ends_with('"');
        if end < line.end && (is_quoted || cell.ends_with('\\')) {
            continue;
        }
        let mut inside = cell.trim();
        for mark in ["**", "`", "\"", "'"] {
            inside =
                inside.strip_prefix(mark).and_then(|it| it.strip_suffix(mark)).unwrap_or(inside);
        }
        let at = start + cell.find(inside).unwrap_or(0);
        cells.extend((delimiter != "  " || !inside.is_empty()).then_some(at..at + inside.len()));
        start = end + delimiter.len();
    }
    cells
}
