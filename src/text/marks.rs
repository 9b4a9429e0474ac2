//! The comments by which otolith and the host mark their own parts of shared files.

pub(crate) mod block;

use super::markdown;

pub(crate) const BLOCK_START: &str = "<!-- otolith:start -->";
pub(crate) const BLOCK_END: &str = "<!-- otolith:end -->";
/// Opens a file that only retells other files.
pub(crate) const DIGEST: &str = "<!-- otolith:digest";
const CITATION: &str = "<!-- otolith:from ";

/// The text as a reader sees it, without marks, and the messages that it cites.
pub(crate) fn split_citations(text: &str) -> (String, Vec<String>) {
    let (mut plain, mut cites, mut rest) = (String::new(), Vec::new(), text);
    while let Some((before, from_comment)) = rest.find("<!--").map(|start| rest.split_at(start)) {
        let Some((comment, after)) = from_comment.split_once("-->") else { break };
        plain += before;
        if let Some(cited) = comment.strip_prefix(CITATION) {
            cites.extend(cited.split_whitespace().map(String::from));
        } else if let Some(pairs) = comment.strip_prefix("<!-- otolith:entry ") {
            let links = pairs
                .split(' ')
                .filter_map(|pair| pair.strip_prefix("from="))
                .flat_map(|links| links.split(','));
            cites.extend(
                links
                    .filter_map(|link| link.split('#').next())
                    .map(|cite| cite.replace("%25", "%")),
            );
        } else if !is_machine_comment(comment) {
            plain += &from_comment[..comment.len() + "-->".len()];
        }
        rest = after;
    }
    plain += rest;
    (markdown::unescape_comments(plain.trim()).into_owned(), cites)
}

/// Whether a comment is otolith's or the host's. The owner's own are notes, and stay findable.
fn is_machine_comment(comment: &str) -> bool {
    let inside = comment.trim_start_matches("<!--").trim_start();
    ["otolith:", "openclaw", "trigger:", "importance:", "project:"]
        .iter()
        .any(|prefix| inside.starts_with(prefix))
}

/// Blanks what is not a memory: our lines of our block, the host's dreaming scratch, and bare marks.
pub(crate) fn blank_machinery(lines: &mut [&str]) {
    for block::MarkedBlock { lines: range, theirs } in block::find(lines, &|_| false) {
        range.filter(|number| !theirs.contains(number)).for_each(|number| lines[number] = "");
    }
    let mut open: Option<(&str, usize)> = None;
    for number in 0..lines.len() {
        let line = lines[number].trim();
        match dreaming_marker(line) {
            Some((phase, "start")) => open = Some((phase, number)),
            Some((phase, _)) => {
                let start = open
                    .take()
                    .filter(|(opened, _)| *opened == phase)
                    .map_or(number, |(_, start)| start);
                lines[start..number].fill("");
            }
            None => {}
        }
        let is_sleep_heading = matches!(
            markdown::heading(line),
            Some((_, "Light Sleep" | "REM Sleep" | "Deep Sleep"))
        );
        let is_bare_mark = line.starts_with("<!--")
            && is_machine_comment(line)
            && line.find("-->") == Some(line.len() - 3);
        if is_bare_mark && !line.starts_with(CITATION) || is_stock_scratch(line) {
            lines[number] = "";
        } else if is_sleep_heading {
            // Ends the section above, without lending its words to the notes below.
            lines[number] = "##";
        }
    }
    blank_stray_candidates(lines);
}

/// What dreaming writes when it has nothing to say, which outlives a lost marker.
fn is_stock_scratch(line: &str) -> bool {
    let stock = [
        "- No notable updates.",
        "- No strong patterns surfaced.",
        "- No strong candidate truths surfaced.",
        "### Possible Lasting Truths",
    ];
    stock.contains(&line)
        || line.starts_with("- Theme: `") && line.contains("kept surfacing across")
}

fn dreaming_marker(line: &str) -> Option<(&str, &str)> {
    line.strip_prefix("<!-- openclaw:dreaming:")?.strip_suffix(" -->")?.split_once(':')
}

/// Blanks dreaming scratch that has lost its markers, by its shape. Real notes around it stay.
fn blank_stray_candidates(lines: &mut [&str]) {
    let is_score = |line: &str| {
        let label = markdown::field(line.trim()).map(|(label, _)| label);
        line.starts_with([' ', '\t'])
            && matches!(label, Some("confidence" | "evidence" | "status" | "recalls" | "note"))
    };
    let mut number = 0;
    while number < lines.len() {
        let scores = lines[number + 1..].iter().take_while(|line| is_score(line)).count();
        let has =
            |label| lines[number + 1..=number + scores].iter().any(|line| line.contains(label));
        if lines[number].starts_with("- Candidate:") && scores > 0
            || has("confidence:") && has("evidence:")
        {
            lines[number..=number + scores].fill("");
        }
        number += scores + 1;
    }
}

/// A file's text without the comments that hold otolith's links. No line moves.
pub(crate) fn without_links(text: &str) -> String {
    let (mut plain, mut rest) = (String::new(), text);
    while let Some((before, after)) = rest.split_once("<!-- otolith:") {
        let is_link = ["entry ", "copy ", "wrote ", "from ", "lines "]
            .iter()
            .any(|sort| after.starts_with(sort));
        match after.split_once("-->").filter(|(inside, _)| is_link && !inside.contains('\n')) {
            Some((_, after)) => (plain, rest) = (plain + before.trim_end_matches(' '), after),
            None => (plain, rest) = (plain + before + "<!-- otolith:", after),
        }
    }
    plain + rest
}

#[cfg(test)]
mod tests {
    use super::*;

    fn kept(text: &str) -> Vec<&str> {
        let mut lines: Vec<&str> = text.lines().collect();
        blank_machinery(&mut lines);
        lines.into_iter().filter(|line| !line.is_empty()).collect()
    }

    #[test]
    fn scratch_goes_and_a_stray_marker_hides_nothing() {
        let (start, end) =
            ("<!-- openclaw:dreaming:light:start -->", "<!-- openclaw:dreaming:light:end -->");
        let scratch = "- Candidate: rain\n  - confidence: 0.5";
        assert_eq!(kept(&format!("- a\n{start}\nmusing\n{scratch}\n{end}\n- b")), ["- a", "- b"]);
        assert_eq!(kept(&format!("- a\n{start}\n{scratch}\n- b")), ["- a", "- b"]);
        assert_eq!(
            kept(&format!("- a\n{scratch}\n{end}\n- b\n{BLOCK_START}\n- c")),
            ["- a", "- b", "- c"]
        );
    }
}
