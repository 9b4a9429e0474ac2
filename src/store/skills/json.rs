//! JSON as agents write it, with the place of every value, and taking values out of it.

use std::ops::Range;

use jsonc_parser::ast::Value;
use jsonc_parser::common::Ranged;

use crate::{Error, Result};

/// A member, an element or the whole document.
#[derive(Debug)]
pub(super) struct Node {
    /// The member's key. Empty for an array's element.
    pub key: String,
    /// The node's bytes, including its key.
    pub bytes: Range<usize>,
    /// The line on which the value starts, counted from 0.
    pub line: usize,
    pub shape: JsonShape,
    pub children: Vec<Node>,
}

#[derive(Debug, PartialEq)]
pub(super) enum JsonShape {
    /// A string with its escapes decoded, a number or a boolean. Empty for `null`.
    Scalar(String),
    Array,
    Object,
}

impl Node {
    pub fn scalar(&self) -> Option<&str> {
        if let JsonShape::Scalar(text) = &self.shape { Some(text) } else { None }
    }

    /// The first child with one of these keys, in any letter case and with or without `_`.
    pub fn member(&self, keys: &[&str]) -> Option<&Node> {
        keys.iter().find_map(|key| self.children.iter().find(|child| child.has_key(&[key])))
    }

    pub fn has_key(&self, keys: &[&str]) -> bool {
        let own =
            || self.key.chars().filter(|c| !"_- ".contains(*c)).map(|c| c.to_ascii_lowercase());
        keys.iter().any(|key| own().eq(key.chars()))
    }
}

/// Comments and trailing commas are let through. An empty text is `None`.
pub(super) fn parse(text: &str) -> Result<Option<Node>, String> {
    let text = text.replace('\0', " ");
    let parsed = jsonc_parser::parse_to_ast(&text, &Default::default(), &Default::default());
    let parsed = parsed.map_err(|error| {
        t!("line {line}: {kind}", line = error.line_display(), kind = error.kind())
    })?;
    let line_ends: Vec<usize> = memchr::memchr_iter(b'\n', text.as_bytes()).collect();
    Ok(parsed.value.map(|value| node(String::new(), value.start(), value, &line_ends)))
}

fn node(key: String, start: usize, value: Value, line_ends: &[usize]) -> Node {
    let bytes = start..value.end();
    let line = line_ends.partition_point(|end| *end < value.start());
    let mut children = Vec::new();
    let shape = match value {
        Value::StringLit(text) => JsonShape::Scalar(text.value.into_owned()),
        Value::NumberLit(number) => JsonShape::Scalar(number.value.into()),
        Value::BooleanLit(flag) => JsonShape::Scalar(flag.value.to_string()),
        Value::NullKeyword(_) => JsonShape::Scalar(String::new()),
        Value::Array(array) => {
            for element in array.elements {
                children.push(node(String::new(), element.start(), element, line_ends));
            }
            JsonShape::Array
        }
        Value::Object(object) => {
            for member in object.properties {
                children.push(node(
                    member.name.into_string(),
                    member.range.start,
                    member.value,
                    line_ends,
                ));
            }
            JsonShape::Object
        }
    };
    Node { key, bytes, line, shape, children }
}

/// The JSON without each member or element whose decoded key or value `matches`, or `None` if none
/// does. It stays valid, and the other bytes stay as they were.
pub(crate) fn without(text: &str, matches: &dyn Fn(&str) -> bool) -> Result<Option<String>> {
    pruned(text, &|node| {
        let value = node.scalar().unwrap_or("");
        let labelled = format!("{}: {value}", node.key);
        [&node.key, value].iter().any(|text| !text.is_empty() && matches(text))
            || !node.key.is_empty() && matches(&labelled)
    })
}

/// As [`without`], for any choice of nodes. A container that loses all that it held goes too.
pub(super) fn pruned(text: &str, goes: &dyn Fn(&Node) -> bool) -> Result<Option<String>> {
    let invalid =
        |cause| Error::damaged(t!("it is not valid JSON ({cause})", cause)).hint(t!("mend it"));
    let Some(top) = parse(text).map_err(invalid)? else { return Ok(None) };
    let mut cuts = Vec::new();
    if plan_cuts(&top, goes, &mut cuts) {
        let empty = if top.shape == JsonShape::Array { "[]" } else { "{}" };
        return Ok(Some([&text[..top.bytes.start], empty, &text[top.bytes.end..]].concat()));
    }
    cuts.sort_by_key(|cut| cut.start);
    let (mut kept, mut from) = (String::new(), 0);
    for cut in &cuts {
        kept += &text[from..cut.start];
        from = cut.end;
    }
    Ok((!cuts.is_empty()).then(|| kept + &text[from..]))
}

/// Collects the byte ranges to cut. Returns true if the whole node goes, for its parent to cut.
fn plan_cuts(node: &Node, goes: &dyn Fn(&Node) -> bool, cuts: &mut Vec<Range<usize>>) -> bool {
    if goes(node) {
        return true;
    }
    let children = &node.children;
    let gone: Vec<bool> = children.iter().map(|child| plan_cuts(child, goes, cuts)).collect();
    let Some(last_kept) = gone.iter().rposition(|gone| !gone) else { return !children.is_empty() };
    // A child is cut with the comma after it, but the last children with the comma before.
    let before = (0..last_kept).filter(|at| gone[*at]);
    cuts.extend(before.map(|at| children[at].bytes.start..children[at + 1].bytes.start));
    let after = children[last_kept].bytes.end..children[children.len() - 1].bytes.end;
    cuts.extend(Some(after).filter(|after| !after.is_empty()));
    false
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn whatever_goes_the_rest_is_valid_and_untouched() {
        let text = "{\n  \"a\": \"\\u4e95 x\",\n  \"b\": [\"x\", 1.50, \"x\", \"x\"],\n  \"c\": {\"d\": \"x\"}\n}\n";
        let without = |word: &str| without(text, &|text| text.contains(word)).unwrap();
        assert_eq!(without("x").unwrap(), "{\n  \"b\": [1.50]\n}\n");
        assert!(without("井").unwrap().starts_with("{\n  \"b\""));
        assert_eq!(without("").unwrap(), "{}\n");
        assert_eq!(without("absent"), None);
    }
}
