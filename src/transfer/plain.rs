//! A plain Markdown file as items: one if it is short, else one for each section.

use std::ops::Range;

use crate::store::item::{Item, Kind, split_tags};
use crate::store::root;
use crate::text::front_matter::{self, FrontMatter};
use crate::text::{dates, host_notes, markdown, marks, secrets};

/// Past this a file is split at its headings, and a section between its paragraphs.
const ITEM_BYTES: usize = 2000;

pub(super) fn items(path: &str, text: &str) -> Vec<Item> {
    let text = markdown::tidy(text);
    let text = secrets::mask(&text).text;
    let text = host_notes::unwrapped(&text);
    let mut lines: Vec<&str> = text.lines().collect();
    let front = front_matter::take(&mut lines);
    marks::blank_machinery(&mut lines);
    let first = lines.iter().position(|line| !line.trim().is_empty());
    let on_top = first.and_then(|first| {
        Some((first, markdown::heading(lines[first]).filter(|(level, _)| *level == 1)?.1))
    });
    let title =
        on_top.map(|(_, title)| title).or(front.name.as_deref()).unwrap_or(root::file_stem(path));
    on_top.iter().for_each(|(line, _)| lines[*line] = "");
    front.described.iter().for_each(|(line, text)| lines[*line] = text);

    let mut heading = "";
    let mut items = Vec::new();
    for section in sections(&lines) {
        let mut body = &lines[section.clone()];
        if let Some((_, own)) = markdown::heading(body[0]).filter(|_| section.len() < lines.len()) {
            heading = own;
            // A heading with nothing under it is a note in itself.
            body =
                if body[1..].iter().all(|line| line.trim().is_empty()) { body } else { &body[1..] };
        }
        let title =
            if heading.is_empty() { title.to_string() } else { format!("{title} > {heading}") };
        items.extend(item(path, &front, &title, &body.join("\n")));
    }
    if items.is_empty() && on_top.is_some() {
        items.extend(item(path, &front, title, title));
    }
    items
}

fn item(path: &str, front: &FrontMatter, title: &str, text: &str) -> Option<Item> {
    let mut item =
        Item::blank(front.topic_type.as_deref().and_then(Kind::named).unwrap_or(Kind::Knowledge));
    item.text =
        Some(markdown::tidy(text)).filter(|text| text.chars().any(char::is_alphanumeric))?;
    item.title = markdown::one_line(title);
    item.date = dates::in_path(path).or(front.date).or_else(|| dates::find(title));
    // Only declared tags: a `#public` in running text must open nothing.
    item.add_tags(front.tags.iter().flat_map(|tag| split_tags(tag)));
    (item.source, item.path) = (Some(path.into()), path.into());
    Some(item)
}

/// Runs of lines, never cut inside a code fence.
fn sections(lines: &[&str]) -> Vec<Range<usize>> {
    let is_long = lines.iter().map(|line| line.len()).sum::<usize>() > ITEM_BYTES;
    let (mut starts, mut bytes, mut in_code) = (vec![0], 0, false);
    for (number, line) in lines.iter().enumerate() {
        let is_gap = line.is_empty() || markdown::after_list_marker(line).is_some();
        if is_long
            && !in_code
            && number > 0
            && (markdown::heading(line).is_some() || is_gap && bytes > ITEM_BYTES)
        {
            starts.push(number);
            bytes = 0;
        }
        in_code ^= line.trim_start().starts_with("```");
        bytes += line.len();
    }
    starts.push(lines.len());
    starts.windows(2).map(|pair| pair[0]..pair[1]).filter(|section| !section.is_empty()).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_long_file_is_split_at_its_headings_and_a_short_one_is_not() {
        let titles = |filler: &str| -> Vec<String> {
            let text =
                format!("# Bees\nIntro\n## Hive\n{filler}\n```\n# comment\n```\n## Honey\nJuly\n");
            items("bees.md", &text).into_iter().map(|item| item.title).collect()
        };
        assert_eq!(titles("Oak"), ["Bees"]);
        assert_eq!(titles(&"oak ".repeat(600)), ["Bees", "Bees > Hive", "Bees > Honey"]);
    }
}
