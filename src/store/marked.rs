//! The list items that otolith wrote into files that others write too. Each ends in a mark.
//!
//! ```text
//! - The rota moved to Thursdays. <!-- otolith:entry id=D-20260304-48291307 text=77aa01bc -->
//! ```

use std::ops::Range;

use percent_encoding::{AsciiSet, CONTROLS, percent_decode_str, utf8_percent_encode};

use super::source::exact_hash;
use crate::text::markdown;

const RESERVED: &AsciiSet = &CONTROLS.add(b' ').add(b'%').add(b'<').add(b'>');

/// One such list item. Lines count from 0.
#[derive(Debug, Clone)]
pub(crate) struct Marked<'a> {
    pub lines: Range<usize>,
    pub text: String,
    /// What someone typed after the mark.
    pub added: &'a str,
    /// The mark's `key=value` pairs.
    pub pairs: &'a str,
}

/// What becomes of a marked list item.
pub(crate) enum Fate {
    Stays,
    Goes,
    /// The new list item, with no line end.
    Becomes(String),
}

impl Marked<'_> {
    pub fn value(&self, key: &str) -> Option<String> {
        value(self.pairs, key)
    }

    /// Whether its words are still those that otolith wrote.
    pub fn is_as_written(&self) -> bool {
        self.value("text") == Some(text_hash(&self.text))
    }
}

/// The value of `key` among `key=value` pairs.
pub(crate) fn value(pairs: &str, key: &str) -> Option<String> {
    let value = pairs.split(' ').find_map(|pair| pair.strip_prefix(key)?.strip_prefix('='))?;
    Some(percent_decode_str(value).decode_utf8_lossy().into())
}

/// The comment for a `sort` of thing, with those of the pairs that have a value.
pub(crate) fn mark(sort: &str, pairs: &[(&str, Option<String>)]) -> String {
    let pairs = pairs.iter().filter_map(|(key, value)| {
        let value = value.as_ref().filter(|value| !value.is_empty())?;
        Some(format!(" {key}={}", encoded(value)))
    });
    format!("<!-- otolith:{sort}{} -->", String::from_iter(pairs))
}

/// Percent-encodes a value. Letters of any script stay, so that people and `forget` can read them.
fn encoded(value: &str) -> String {
    let encode = |c: char| match c.is_alphanumeric() {
        true => c.to_string(),
        false => utf8_percent_encode(&c.to_string(), RESERVED).to_string(),
    };
    value.chars().map(encode).collect()
}

/// Hashes a text without its backslashes, since writing a list item adds some.
pub(crate) fn text_hash(text: &str) -> String {
    exact_hash(&text.replace('\\', ""))
}

pub(crate) fn has(text: &str, sort: &str) -> bool {
    memchr::memmem::find(text.as_bytes(), opening(sort).as_bytes()).is_some()
}

fn opening(sort: &str) -> String {
    format!("<!-- otolith:{sort} ")
}

/// The list items of a file that have a mark of this sort.
pub(crate) fn find<'a>(text: &'a str, sort: &str) -> Vec<Marked<'a>> {
    if !has(text, sort) {
        return Vec::new();
    }
    let opening = opening(sort);
    let lines = Vec::from_iter(text.lines());
    let (mut found, mut start) = (Vec::new(), None);
    for (number, line) in lines.iter().enumerate() {
        if !line.is_empty() && !line.starts_with([' ', '\t']) {
            start = markdown::after_list_marker(line).map(|_| number);
        }
        let Some((last, rest)) = line.split_once(&opening) else { continue };
        let Some((pairs, added)) = rest.split_once("-->") else { continue };
        // An editor may have indented it under a list item of the owner's.
        let first = start.take().unwrap_or(number);
        let body = lines[first..number].iter().copied().chain([last]);
        let text =
            Vec::from_iter(body.map(|line| line.strip_prefix("  ").unwrap_or(line))).join("\n");
        let text = markdown::after_list_marker(text.trim()).unwrap_or(text.trim());
        found.push(Marked {
            lines: first..number + 1,
            text: markdown::unescape_comments(text).into(),
            added: added.trim(),
            pairs: pairs.trim(),
        });
    }
    found
}

/// `text` with each marked list item changed as `fate` says. Words that someone added after a mark stay.
pub(crate) fn rewrite(text: &str, sort: &str, mut fate: impl FnMut(&Marked) -> Fate) -> String {
    let mut lines = Vec::from_iter(text.split_inclusive('\n').map(String::from));
    for marked in find(text, sort) {
        let new = match (fate(&marked), marked.added) {
            (Fate::Stays, _) => continue,
            (Fate::Goes, "") => String::new(),
            (Fate::Goes, added) => format!("- {added}\n"),
            (Fate::Becomes(item), added) => format!("{item} {added}").trim_end().to_string() + "\n",
        };
        lines[marked.lines.clone()].fill(String::new());
        lines[marked.lines.start] = new;
    }
    lines.concat()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_list_item_of_several_paragraphs_is_read_back_whole() {
        let said = "First <!-- not a mark -->\n\n- inner\n# no heading";
        let pairs = [("of", Some("a b-->".into())), ("text", Some(text_hash(said)))];
        let file = format!(
            "- theirs\n{} {} mine\n  - detail\n",
            markdown::bullet(said),
            mark("copy", &pairs)
        );
        let found = find(&file, "copy");
        assert_eq!(found.len(), 1);
        assert_eq!((found[0].lines.clone(), found[0].value("of")), (1..5, Some("a b-->".into())));
        assert!(found[0].is_as_written());
        assert_eq!(rewrite(&file, "copy", |_| Fate::Goes), "- theirs\n- mine\n  - detail\n");
    }
}
