//! Some lines of a file, each block with its line's number, which is a link to it.

use std::ops::Range;

use pulldown_cmark::{CodeBlockKind, Event, Tag, TagEnd};

use super::inert::{Inert, markup};
use super::source::PreparedText;
use super::{is_block, written};
use crate::web::page::Page;

/// Where the HTML is split. No source has it.
const SPLIT: &str = "\0";

pub struct RenderedFile {
    /// Each line of the front matter, as its key and its value.
    pub front: Vec<(String, String)>,
    /// The HTML up to the end of the chosen line's block, and after it.
    pub above: String,
    pub below: String,
    pub has_more: bool,
}

impl RenderedFile {
    /// All of `text` is parsed, since `lines` may start inside a list or a block of code.
    pub fn new(page: &Page, path: &str, text: &str, lines: Range<usize>, chosen: usize) -> Self {
        let is_markdown = [".md", ".markdown"].iter().any(|end| path.to_lowercase().ends_with(end));
        let (front, text) =
            if is_markdown { front_matter(text) } else { (Vec::new(), text.into()) };
        let source = PreparedText::new(&text);
        let window = source.start_of(lines.start)..source.start_of(lines.end);
        let mut events = match is_markdown {
            true => Vec::from_iter(source.events(true)),
            false => verbatim(&source.text),
        };
        events.retain(|(event, range)| {
            let is_comment = matches!(event, Event::Html(_) | Event::InlineHtml(_))
                || matches!(event, Event::Start(Tag::HtmlBlock) | Event::End(TagEnd::HtmlBlock));
            range.start < window.end
                && window.start < range.end
                && !(is_comment && is_machine_comment(&source.text[range.clone()]))
        });
        let marked = chosen_events(&events, source.start_of(chosen)..source.start_of(chosen + 1));
        let (mut inert, mut last_number) = (Inert::new(page, &source), 0);
        let mut number = |inert: &mut Inert, offset: usize| {
            let line = source.line_at(offset.max(window.start));
            if line > last_number && lines.contains(&line) {
                last_number = line;
                let href = page.to_line(path, &line).replace('&', "&amp;");
                let label = t!("Line {line}", line);
                inert.events.push(markup(format!(
                    "<a class=\"number\" href=\"{href}\" aria-label=\"{label}\" data-line=\"{line}\"></a>"
                )));
            }
        };
        for (at, (event, range)) in events.into_iter().enumerate() {
            if marked.as_ref().is_some_and(|marked| marked.start == at) {
                let opening = format!("<div class=\"chosen\" id=\"L{chosen}\" tabindex=\"-1\">");
                inert.events.push(markup(opening));
            }
            let numbered_after = match &event {
                Event::Start(Tag::CodeBlock(_) | Tag::Table(_)) => {
                    number(&mut inert, range.start);
                    None
                }
                Event::Start(tag) if has_lines(tag) => Some(range.start),
                Event::SoftBreak | Event::HardBreak => Some(range.end),
                _ => None,
            };
            let shown = range.start.max(window.start)..range.end.min(window.end);
            match event {
                Event::Text(text) if shown != range && *text == source.text[range.clone()] => {
                    inert.text(&source.text[shown]);
                }
                event => inert.push(event, range),
            }
            numbered_after.into_iter().for_each(|offset| number(&mut inert, offset));
            if marked.as_ref().is_some_and(|marked| marked.end == at + 1) {
                inert.events.push(markup(format!("{SPLIT}</div>")));
            }
        }
        let html = written(inert.events);
        let (above, below) = html.split_once(SPLIT).unwrap_or((&html, ""));
        Self {
            front: if lines.start <= 1 { front } else { Vec::new() },
            above: above.into(),
            below: below.into(),
            has_more: window.end < source.text.len(),
        }
    }
}

fn has_lines(tag: &Tag) -> bool {
    is_block(tag.to_end()) && !matches!(tag, Tag::List(_) | Tag::BlockQuote(_))
}

/// The events of the innermost block that has `line`. Of a list's item, only its own text.
fn chosen_events(events: &[(Event, Range<usize>)], line: Range<usize>) -> Option<Range<usize>> {
    let start = events.iter().rposition(|(event, range)| {
        matches!(event, Event::Start(tag) if has_lines(tag))
            && range.start < line.end
            && line.start < range.end
            && !line.is_empty()
    })?;
    let is_edge = |(event, _): &(Event, _)| match event {
        Event::Start(tag) => is_block(tag.to_end()),
        Event::End(tag) => is_block(*tag),
        _ => false,
    };
    let edge = start + 1 + events[start + 1..].iter().position(is_edge)?;
    let is_item = events[start].0 == Event::Start(Tag::Item);
    Some(if is_item { start + 1..edge } else { start..edge + 1 }).filter(|it| !it.is_empty())
}

fn verbatim(text: &str) -> Vec<(Event<'_>, Range<usize>)> {
    let code = Tag::CodeBlock(CodeBlockKind::Indented);
    let events = [Event::Start(code), Event::Text(text.into()), Event::End(TagEnd::CodeBlock)];
    events.map(|event| (event, 0..text.len())).into()
}

/// One by which otolith or a host marks its own part of a file.
fn is_machine_comment(html: &str) -> bool {
    let inside = html.trim().strip_prefix("<!-- ").and_then(|rest| rest.strip_suffix("-->"));
    inside.is_some_and(|it| {
        (it.starts_with("otolith:") || it.starts_with("openclaw")) && !it.contains("-->")
    })
}

/// The lines of the front matter, and the text with blank lines in its place.
fn front_matter(text: &str) -> (Vec<(String, String)>, String) {
    let block = text.strip_prefix("---\n").and_then(|rest| rest.split_once("\n---\n"));
    let opens_with_key = |(block, _): &(&str, &str)| block.lines().next().is_some_and(is_keyed);
    let Some((block, rest)) = block.filter(opens_with_key) else {
        return (Vec::new(), text.into());
    };
    let row = |line: &str| {
        let line = line.split(" # otolith:").next().unwrap_or(line);
        let (key, value) = line.split_once(':').filter(|_| is_keyed(line)).unwrap_or(("", line));
        (key.to_string(), value.trim().to_string())
    };
    (block.lines().map(row).collect(), "\n".repeat(block.split('\n').count() + 2) + rest)
}

fn is_keyed(line: &str) -> bool {
    let is_key = |key: &str| key.chars().all(|c| c.is_alphanumeric() || "-_".contains(c));
    line.split_once(':').is_some_and(|(key, _)| !key.is_empty() && is_key(key))
}
