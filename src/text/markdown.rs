//! Small pieces of Markdown: putting users' text in as text, and reading labels back out.

use std::borrow::Cow;

/// Line ends become `\n`, and control characters, which could drive a terminal, go.
pub(crate) fn tidy(text: &str) -> String {
    let text = text.replace("\r\n", "\n").replace('\r', "\n");
    let kept = |c: &char| matches!(c, '\n' | '\t') || !(c.is_control() || *c == '\u{feff}');
    text.chars().filter(kept).collect::<String>().trim().to_string()
}

/// A file whose lines end in a lone CR, with `\n` in its place. Every byte keeps its position.
pub(crate) fn with_line_feeds(text: &str) -> Cow<'_, str> {
    if text.contains('\n') { text.into() } else { text.replace('\r', "\n").into() }
}

/// Keeps text from opening a comment, which would hide what follows or pass for a marker.
pub(crate) fn escape_comments(text: &str) -> Cow<'_, str> {
    if text.contains("<!--") { text.replace("<!--", "<\\!--").into() } else { text.into() }
}

/// Undoes [`escape_comments`].
pub(crate) fn unescape_comments(text: &str) -> Cow<'_, str> {
    if text.contains("<\\!--") { text.replace("<\\!--", "<!--").into() } else { text.into() }
}

/// A text on one line, for a heading, a field or a table cell.
pub(crate) fn one_line(text: &str) -> String {
    let is_odd = |c: char| c != ' ' && (c.is_whitespace() || c.is_control() || c == '\u{feff}');
    if !text.contains(is_odd) && !text.contains("  ") {
        return text.trim().into();
    }
    tidy(text).split_whitespace().collect::<Vec<_>>().join(" ")
}

/// Text for the inside of a link's brackets or a table's cell.
pub(crate) fn escape_inline(text: &str) -> String {
    let mut escaped = String::new();
    for c in one_line(text).chars() {
        if matches!(c, '\\' | '[' | ']' | '|' | '<') {
            escaped.push('\\');
        }
        escaped.push(c);
    }
    escaped.replace("<!--", "<\\!--")
}

/// A link's destination, which ends at a space or a bracket unless they are encoded.
pub(crate) fn link_target(path: &str) -> String {
    path.replace('%', "%25")
        .replace(' ', "%20")
        .replace('(', "%28")
        .replace(')', "%29")
        .replace('<', "%3C")
}

/// A text as a single list item, with no line end, whatever headings or fences it holds.
pub(crate) fn bullet(text: &str) -> String {
    let text = tidy(text);
    let lines: Vec<String> = escape_comments(&text).lines().map(escape_block_start).collect();
    format!("- {}", indent(&lines.join("\n")).trim_start())
}

/// Two spaces before every line that has anything on it.
pub(crate) fn indent(text: &str) -> String {
    let indented =
        |line: &str| if line.trim().is_empty() { String::new() } else { format!("  {line}") };
    text.lines().map(indented).collect::<Vec<_>>().join("\n")
}

fn escape_block_start(line: &str) -> String {
    let start = line.trim_start();
    let is_underline =
        |mark: char| !start.is_empty() && start.trim_end().chars().all(|c| c == mark);
    if heading(start).is_some() || is_underline('-') || is_underline('=') {
        format!("{}\\{start}", &line[..line.len() - start.len()])
    } else {
        line.to_string()
    }
}

/// The level and text of a `#` heading.
pub(crate) fn heading(line: &str) -> Option<(usize, &str)> {
    let text = line.trim_start_matches('#');
    let level = line.len() - text.len();
    let spaced = text.is_empty() || text.starts_with(char::is_whitespace);
    ((1..=6).contains(&level) && spaced).then(|| (level, text.trim()))
}

/// The words of a line that is only `**Lessons learned:**` or `**Notes**:`, and its colon if it has one.
pub(crate) fn bold_line(line: &str) -> Option<(&str, Option<char>)> {
    let is_colon = |c: char| matches!(c, ':' | '：');
    let line = line.trim_end();
    let inside = line.strip_prefix("**")?.trim_end_matches(is_colon).strip_suffix("**")?;
    let colon = line.trim_end_matches('*').chars().next_back().filter(|&c| is_colon(c));
    (!inside.contains("**")).then_some((inside.trim_end_matches(is_colon), colon))
}

/// What follows a list marker at the start of `line`, if it has one.
pub(crate) fn after_list_marker(line: &str) -> Option<&str> {
    let after_number = line.trim_start_matches(|c: char| c.is_ascii_digit());
    let rest = match line.len() - after_number.len() {
        0 => line.strip_prefix(['-', '*', '+', '•'])?,
        1..=3 => after_number.strip_prefix(['.', ')'])?,
        _ => return None,
    };
    (rest.is_empty() || rest.starts_with(char::is_whitespace)).then(|| rest.trim_start())
}

/// The label and value of `- **label**: value`, with or without bullet and bold, and with either colon.
pub(crate) fn field(line: &str) -> Option<(&str, &str)> {
    let line = after_list_marker(line).unwrap_or(line);
    let (label, value) = line.split_once([':', '：'])?;
    let colon_is_inside_bold = label.starts_with("**") && !label.trim_end().ends_with("**");
    let value = if colon_is_inside_bold { value.strip_prefix("**")? } else { value };
    Some((label.trim_matches(['*', '_', ' ']), value.trim()))
}

/// The `#tags` in running text.
pub(crate) fn hashtags(text: &str) -> impl Iterator<Item = &str> {
    text.match_indices('#').filter_map(|(at, _)| {
        let starts_word = text[..at].chars().next_back().is_none_or(char::is_whitespace);
        let mut parts =
            text[at + 1..].split(|c: char| !(c.is_alphanumeric() || matches!(c, '-' | '_' | '/')));
        parts.next().filter(|tag| starts_word && tag.chars().any(char::is_alphabetic))
    })
}

/// A log entry without its trailing `#tags`. In "moved to #ops" the tag is a word, and stays.
pub(crate) fn without_closing_tags(mut text: &str) -> &str {
    const LEADS_ON: [&str; 13] = [
        " to", " of", " in", " on", " from", " into", " as", " is", " and", "到", "为", "在", "成",
    ];
    while let Some((before, last)) = text.trim_end().rsplit_once(' ') {
        if last.strip_prefix('#').is_none_or(|tag| hashtags(last).next() != Some(tag))
            || LEADS_ON.iter().any(|word| before.ends_with(word))
        {
            break;
        }
        text = before;
    }
    text.trim_end()
}

/// At most `most` characters, ending in `…` if anything was cut, and between words where there are any.
pub(crate) fn shorten(text: &str, most: usize) -> String {
    if text.chars().nth(most).is_none() {
        return text.to_string();
    }
    let cut = text.char_indices().nth(most.saturating_sub(1)).map_or(0, |(at, _)| at);
    let end = text[..cut].rfind(' ').filter(|space| space * 3 > cut * 2).unwrap_or(cut);
    format!("{}…", text[..end].trim_end())
}

/// A part of a file name that every system accepts: letters and digits of any script, joined by hyphens.
pub(crate) fn slug(text: &str, most_characters: usize) -> String {
    let lower = text.to_lowercase();
    let words: Vec<&str> =
        lower.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty()).collect();
    let slug: String = words.join("-").chars().take(most_characters).collect();
    slug.trim_end_matches('-').to_string()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_bullet_holds_no_heading_rule_or_comment_of_its_own() {
        let text = "Plan\r\n## Done\n---\n\n<!-- otolith:end -->\u{1b}[2J";
        assert_eq!(bullet(text), "- Plan\n  \\## Done\n  \\---\n\n  <\\!-- otolith:end -->[2J");
    }

    #[test]
    fn fields_are_read_however_they_are_typed() {
        for line in ["- **Type**: task", "**Type:** task", "* Type：task", "- **Type** ： task "]
        {
            assert_eq!(field(line), Some(("Type", "task")), "{line}");
        }
    }

    #[test]
    fn hashtags_are_words_not_numbers_or_fragments() {
        let found: Vec<_> = hashtags("#home fix #12, see a.b/#top and #花园。").collect();
        assert_eq!(found, ["home", "花园"]);
    }

    #[test]
    fn slugs_and_short_forms_keep_whole_characters() {
        assert_eq!(slug("../Kiln: 窑温/nine hours?", 12), "kiln-窑温-nine");
        assert_eq!(shorten("the kiln cools for nine hours", 22), "the kiln cools for…");
        assert_eq!(shorten("窑要冷却九个小时", 5), "窑要冷却…");
    }
}
