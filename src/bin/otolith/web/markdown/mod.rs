//! Markdown as HTML that can do nothing. HTML, links and images in a text are shown as text.
//!
//! The only links are ours: a line's number, and a memory's ID in double brackets.

mod inert;
mod numbered;
mod source;

use pulldown_cmark::{Event, Tag, TagEnd, html};

pub use numbered::RenderedFile;

use super::page::Page;
use inert::{Inert, markup};
use source::PreparedText;

/// A whole text, such as a memory's or a message's.
pub fn blocks(page: &Page, text: &str) -> String {
    let source = PreparedText::new(text);
    let mut inert = Inert::new(page, &source);
    for (event, range) in source.events(true) {
        inert.push(event, range);
    }
    written(inert.events)
}

/// For the inside of a link or a heading, with what matches `query` marked. Blocks become lines.
pub fn inline(page: &Page, text: &str, query: &str) -> String {
    let source = PreparedText::new(text);
    let mut inert = Inert::new(page, &source);
    (inert.query, inert.links_memories) = (query, false);
    let mut has_marker = false;
    for (event, range) in source.events(false) {
        let opens_block = matches!(&event, Event::Start(tag) if is_block(tag.to_end()));
        let follows_text = inert.events.last().is_some_and(|last| *last != Event::HardBreak);
        if (opens_block || event == Event::Rule) && follows_text && !has_marker {
            inert.events.push(Event::HardBreak);
        }
        has_marker = event == Event::Start(Tag::Item);
        let marker = || source.text[range.clone()].split_whitespace().next().unwrap_or("");
        match event {
            Event::Start(Tag::Item) if marker().starts_with(|c: char| c.is_ascii_digit()) => {
                inert.text(&format!("{} ", marker()));
            }
            Event::Start(Tag::Item) => inert.text("• "),
            Event::Start(Tag::CodeBlock(_)) => inert.events.push(markup("<code class=\"block\">")),
            Event::End(TagEnd::CodeBlock) => inert.events.push(markup("</code>")),
            Event::Rule => inert.text(marker()),
            Event::End(tag) if is_block(tag) => {}
            _ if opens_block => inert.opens_block(),
            event => inert.push(event, range),
        }
    }
    written(inert.events)
}

/// As [`inline`], for a passage from the index, which has lost the fence or list marker around it.
pub fn passage(page: &Page, text: &str, query: &str) -> String {
    // No passage holds a heading, and only code keeps its indentation.
    let is_code = |line: &str| line.starts_with(['\t', ' ']) || line.starts_with("# ");
    if text.lines().any(is_code) && !text.contains("```") {
        return inline(page, &format!("```\n{text}\n```"), query);
    }
    let boxes = [("[ ] ", "☐"), ("[x] ", "☑")];
    let boxed =
        boxes.iter().find_map(|(typed, it)| Some(format!("{it} {}", text.strip_prefix(typed)?)));
    inline(page, boxed.as_deref().unwrap_or(text), query)
}

fn is_block(tag: TagEnd) -> bool {
    use TagEnd::*;
    matches!(
        tag,
        Paragraph | Heading(_) | BlockQuote(_) | CodeBlock | HtmlBlock | List(_) | Item | Table
    )
}

fn written(events: Vec<Event>) -> String {
    let mut written = String::new();
    html::push_html(&mut written, events.into_iter());
    source::restored(&written)
}
