//! Cutting sentences out of lines.

use std::collections::BTreeMap;
use std::ops::Range;

use crate::text::markdown;

/// For each line that loses any of `spans`, which are in order: what goes, and what is left of it.
/// A line keeps its list marker, and is empty if no word is left.
pub(super) fn cut_lines(text: &str, spans: &[Range<usize>]) -> BTreeMap<usize, (String, String)> {
    let (mut cuts, mut spans, mut start) = (BTreeMap::new(), spans.iter().peekable(), 0);
    for (number, line) in text.split('\n').enumerate() {
        let body = line.trim_start_matches(['>', ' ', '\t']);
        let marker = line.len() - markdown::after_list_marker(body).unwrap_or(body).len();
        let (mut gone, mut kept, mut from) = (Vec::new(), String::new(), marker);
        while let Some(span) = spans.next_if(|span| span.start < start + line.len()) {
            let (first, end) = ((span.start - start).max(from), (span.end - start).max(from));
            gone.push(&line[first..end]);
            kept += &line[from..first];
            from = line.len() - line[end..].trim_start().len();
        }
        if !gone.is_empty() {
            kept += &line[from..];
            let has_words = kept.contains(char::is_alphanumeric);
            let kept = if has_words {
                format!("{}{}", &line[..marker], kept.trim_end())
            } else {
                String::new()
            };
            cuts.insert(number, (gone.join(" "), kept));
        }
        start += line.len() + 1;
    }
    cuts
}
