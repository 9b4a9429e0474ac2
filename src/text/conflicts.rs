//! The markers that git leaves where it could not merge two versions of a file.

use std::borrow::Cow;

use super::markdown;

/// A text with both sides of each conflict kept, or borrowed if it has none. No line moves: markers
/// and the common ancestor turn blank, and the second side starts under the same heading as the
/// first.
pub(crate) fn both_sides(text: &str) -> Cow<'_, str> {
    if !text.contains("<<<<<<<") {
        return text.into();
    }
    let is = |line: &str, marker: &str| line.split_whitespace().next() == Some(marker);
    let mut lines = Vec::from_iter(text.lines());
    let (mut heading, mut is_fenced, mut is_changed) = ("", false, false);
    for start in 0..lines.len() {
        let line = lines[start];
        is_fenced ^= line.starts_with("```") || line.starts_with("~~~");
        heading =
            if line.starts_with('#') && markdown::heading(line).is_some() { line } else { heading };
        if is_fenced || !line.starts_with('<') || !is(line, "<<<<<<<") {
            continue;
        }
        let next =
            |from: usize, marker: &str| (from..lines.len()).find(|at| is(lines[*at], marker));
        let Some(middle) = next(start, "=======") else { break };
        let Some(end) = next(middle, ">>>>>>>") else { break };
        let base = (start..middle).find(|at| is(lines[*at], "|||||||")).unwrap_or(middle);
        let opens_another = lines[start..base].iter().any(|line| markdown::heading(line).is_some());
        lines[base..middle].fill("");
        (lines[start], lines[middle], lines[end]) =
            ("", if opens_another { heading } else { "" }, "");
        is_changed = true;
    }
    if is_changed { (lines.join("\n") + "\n").into() } else { text.into() }
}

pub(crate) fn has_markers(text: &str) -> bool {
    matches!(both_sides(text), Cow::Owned(_))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_side_keeps_its_heading_and_a_quoted_conflict_is_text() {
        let conflict = "<<<<<<< HEAD\n## B\n- b\n||||||| base\n- old\n=======\n- a\n>>>>>>> main\n";
        assert_eq!(
            both_sides(&format!("## A\n{conflict}")),
            "## A\n\n## B\n- b\n\n\n## A\n- a\n\n"
        );
        assert!(!has_markers(&format!("```\n{conflict}```\n")));
    }
}
