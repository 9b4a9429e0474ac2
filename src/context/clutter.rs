//! What stands in people's files and tells a model nothing.

use crate::text::markdown;

/// Whether a file is still the host's form: several labels, and none has more than a hint in brackets.
pub(super) fn is_blank_form(text: &str) -> bool {
    let lines = Vec::from_iter(text.lines());
    let is_hint = |value: &str| {
        let value = value.trim().trim_matches(['_', '*']);
        value.is_empty() || value.starts_with('(') && value.ends_with(')')
    };
    let labelled = lines.iter().enumerate().filter(|(_, line)| line.starts_with("- **"));
    let blanks = Vec::from_iter(labelled.filter_map(|(number, line)| {
        let below = lines.get(number + 1).filter(|next| next.starts_with([' ', '\t']));
        Some(is_hint(markdown::field(line)?.1) && below.is_none_or(|below| is_hint(below)))
    }));
    blanks.len() > 2 && !blanks.contains(&false)
}

/// A line without the `data:` addresses in which editors embed images.
pub(super) fn without_embedded_files(line: &str) -> String {
    let (mut plain, mut rest) = (String::new(), line);
    while let Some((before, data)) = rest.split_once(";base64,") {
        plain += before.rfind("data:").map_or(before, |start| &before[..start]);
        rest = data.trim_start_matches(|c: char| c.is_ascii_alphanumeric() || "+/=".contains(c));
    }
    plain + rest
}
