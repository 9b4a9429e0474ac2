//! The parser's events, with all that could act turned into text.

use std::ops::Range;

use otolith::internal::{looks_like_id, marked};
use pulldown_cmark::{Alignment, CodeBlockKind, Event, HeadingLevel, LinkType, Tag, TagEnd};

use super::source::{PreparedText, restored};
use crate::web::page::Page;

/// Room for any ID and the brackets after it.
const ID_BYTES: usize = 48;

pub struct Inert<'a> {
    page: &'a Page,
    source: &'a PreparedText,
    pub events: Vec<Event<'a>>,
    /// What matches it is marked.
    pub query: &'a str,
    pub links_memories: bool,
    /// Of each open link, if its words don't say it already.
    addresses: Vec<Option<String>>,
    open_images: usize,
    in_code: bool,
    /// The column at which the present block's text began.
    margin: Option<usize>,
    opens_line: bool,
}

/// Markup of our own. It must hold nothing from a memory.
pub fn markup<'a>(html: impl Into<String>) -> Event<'a> {
    Event::InlineHtml(html.into().into())
}

impl<'a> Inert<'a> {
    pub fn new(page: &'a Page, source: &'a PreparedText) -> Self {
        Self {
            page,
            source,
            events: Vec::new(),
            query: "",
            links_memories: true,
            addresses: Vec::new(),
            open_images: 0,
            in_code: false,
            margin: None,
            opens_line: false,
        }
    }

    pub fn opens_block(&mut self) {
        self.margin = None;
    }

    pub fn push(&mut self, event: Event<'a>, range: Range<usize>) {
        let typed = &self.source.text[range.clone()];
        match &event {
            Event::Start(Tag::Image { .. }) => {
                if self.open_images == 0 {
                    self.quietly(typed);
                }
                return self.open_images += 1;
            }
            Event::End(TagEnd::Image) => {
                return self.open_images = self.open_images.saturating_sub(1);
            }
            _ if self.open_images > 0 => return,
            Event::Start(tag) if super::is_block(tag.to_end()) => self.opens_block(),
            Event::End(_) | Event::SoftBreak | Event::HardBreak => {}
            _ => self.keep_indentation(range.start),
        }
        let event = match event {
            Event::Text(text) if self.in_code => return self.text(&text),
            Event::Text(text) => return self.text_with_ids(&text),
            Event::Html(text) | Event::InlineHtml(text) => return self.text(&text),
            Event::Code(code) => {
                self.events.push(markup("<code>"));
                self.text(&code);
                markup("</code>")
            }
            Event::SoftBreak | Event::HardBreak => {
                self.opens_line = true;
                Event::HardBreak
            }
            Event::TaskListMarker(is_ticked) => markup(if is_ticked { "☑ " } else { "☐ " }),
            Event::Start(tag) => self.start(tag, range),
            Event::End(tag) => self.end(tag, range),
            Event::Rule => Event::Rule,
            _ => return self.text(typed),
        };
        self.events.push(event);
    }

    pub fn text(&mut self, text: &str) {
        let text = restored(text);
        if self.query.is_empty() {
            return self.events.push(Event::Text(text.into()));
        }
        for (piece, is_match) in marked(&text, self.query, self.page.now.date()) {
            self.events.extend(is_match.then(|| markup("<mark>")));
            self.events.push(Event::Text(piece.into()));
            self.events.extend(is_match.then(|| markup("</mark>")));
        }
    }

    fn start(&mut self, tag: Tag<'a>, range: Range<usize>) -> Event<'a> {
        if let Some(marks) = self.mistaken_marks(tag.to_end(), &range) {
            return Event::Text(marks.into());
        }
        Event::Start(match tag {
            Tag::Link { link_type, dest_url, title, .. } => {
                let address = format!("{dest_url} {title}").trim().to_string();
                self.addresses.push((link_type == LinkType::Inline).then_some(address));
                return markup("<span class=\"link\">");
            }
            Tag::HtmlBlock => return markup("<p class=\"text\">"),
            Tag::Item => {
                // CommonMark would renumber a list that skips.
                let digits = self.source.text[range].trim_start().split(['.', ')']).next();
                let number = digits.and_then(|digits| digits.parse::<u32>().ok());
                return markup(number.map_or("<li>".into(), |it| format!("<li value=\"{it}\">")));
            }
            Tag::CodeBlock(_) => {
                self.in_code = true;
                Tag::CodeBlock(CodeBlockKind::Indented)
            }
            Tag::Heading { level, .. } => {
                Tag::Heading { level: lower(level), id: None, classes: vec![], attrs: vec![] }
            }
            // An alignment would be an inline style, which the page's policy forbids.
            Tag::Table(columns) => Tag::Table(vec![Alignment::None; columns.len()]),
            tag => tag,
        })
    }

    fn end(&mut self, tag: TagEnd, range: Range<usize>) -> Event<'a> {
        if let Some(marks) = self.mistaken_marks(tag, &range) {
            return Event::Text(marks.into());
        }
        self.in_code = false;
        match tag {
            TagEnd::Link => {
                self.events.push(markup("</span>"));
                if let Some(address) = self.addresses.pop().flatten() {
                    self.quietly(&format!(" ({address})"));
                }
                markup("")
            }
            TagEnd::HtmlBlock => markup("</p>"),
            TagEnd::Heading(level) => Event::End(TagEnd::Heading(lower(level))),
            tag => Event::End(tag),
        }
    }

    /// The marks of an emphasis that is more likely code, as in `2**8`, `src/**/*.rs` or `__init__`.
    fn mistaken_marks(&self, tag: TagEnd, range: &Range<usize>) -> Option<&'a str> {
        let typed = &self.source.text[range.clone()];
        let marks = match tag {
            TagEnd::Emphasis => typed.get(..1)?,
            TagEnd::Strikethrough if !typed.starts_with("~~") => return typed.get(..1),
            TagEnd::Strong | TagEnd::Strikethrough => typed.get(..2)?,
            _ => return None,
        };
        let before = self.source.text[..range.start].trim_end_matches('*');
        let is_inside_word =
            before.ends_with(|c: char| c.is_ascii_alphanumeric() || "/)]".contains(c));
        (is_inside_word || marks == "__").then_some(marks)
    }

    /// CommonMark drops it from the later lines of a paragraph.
    fn keep_indentation(&mut self, start: usize) {
        let before = self.source.before(start);
        let margin = *self.margin.get_or_insert(before.len());
        let indentation = before.get(margin..).filter(|it| !it.is_empty() && it.trim().is_empty());
        if let (true, Some(indentation)) = (std::mem::take(&mut self.opens_line), indentation) {
            self.events.push(markup(format!("<span class=\"indent\">{indentation}</span>")));
        }
    }

    fn text_with_ids(&mut self, mut text: &str) {
        while let Some((before, opened)) = text.split_once("[[").filter(|_| self.links_memories) {
            self.text(before);
            let near = &opened[..opened.floor_char_boundary(ID_BYTES)];
            match near.split_once("]]").filter(|(id, _)| looks_like_id(id)) {
                Some((id, _)) => {
                    let href = self.page.to_memory(id).replace('&', "&amp;");
                    self.events.push(markup(format!("<a class=\"place\" href=\"{href}\">")));
                    self.text(id);
                    self.events.push(markup("</a>"));
                    text = &opened[id.len() + "]]".len()..];
                }
                None => {
                    self.text("[[");
                    text = opened;
                }
            }
        }
        self.text(text);
    }

    fn quietly(&mut self, text: &str) {
        self.events.push(markup("<span class=\"quiet\">"));
        self.text(text);
        self.events.push(markup("</span>"));
    }
}

/// The page has the only heading of the first level.
fn lower(level: HeadingLevel) -> HeadingLevel {
    HeadingLevel::try_from(level as usize + 1).unwrap_or(HeadingLevel::H6)
}
