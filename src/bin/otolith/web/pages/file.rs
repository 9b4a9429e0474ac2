//! A log, topic, report or day of conversation, line by line. Markdown is shaded and never run.

use askama::Template;
use axum::response::Response;
use otolith::internal::{Said, split_citations};
use otolith::{Result, Span};

use crate::web::page::{Page, Pager, render};

const PAGE_LINES: usize = 300;
const LINE_CHARACTERS: usize = 20_000;

#[derive(Template)]
#[template(path = "file.html")]
struct File<'a> {
    page: &'a Page,
    path: String,
    lines: Vec<Line>,
    pager: Pager,
}

struct Line {
    number: usize,
    class: &'static str,
    text: String,
    /// Set on the line that was asked for: the messages that it came from.
    sources: Option<Vec<Said>>,
}

pub fn show(page: &Page) -> Result<Response> {
    let wanted: usize = page.get("line").parse().unwrap_or(0);
    let number = if page.given("page").is_some() {
        page.number()
    } else {
        wanted.saturating_sub(1) / PAGE_LINES
    };
    let mut span = Span::default();
    (span.from, span.lines) = (Some(number * PAGE_LINES + 1), Some(PAGE_LINES));
    let excerpt = page.workspace.get(page.get("path"), span, &page.now)?;
    let day = otolith::internal::date_in_path(&excerpt.path);
    let mut lines = Vec::new();
    for (line, number) in excerpt.text.lines().zip(excerpt.from..) {
        let (text, cites) = split_citations(line);
        let (class, text) = shade(&text, line.starts_with([' ', '\t']));
        let said = || day.map_or(Ok(Vec::new()), |day| page.workspace.said(&cites, day, &page.now));
        let sources = (number == wanted).then(said).transpose()?;
        lines.extend((!text.is_empty()).then(|| Line {
            number,
            class,
            text: text.chars().take(LINE_CHARACTERS).collect(),
            sources,
        }));
    }
    render(&File {
        page,
        pager: page.pager(number, excerpt.next_from.is_some()),
        path: excerpt.path,
        lines,
    })
}

fn shade(line: &str, is_indented: bool) -> (&'static str, String) {
    let bullet = if is_indented { "bullet inner" } else { "bullet" };
    let marks = [
        ("# ", "title"),
        ("## ", "heading"),
        ("### ", "heading"),
        ("- ", bullet),
        ("* ", bullet),
        (">", "quote"),
    ];
    let marked = marks
        .into_iter()
        .find_map(|(mark, class)| Some((class, line.strip_prefix(mark)?.trim_start().into())));
    marked.unwrap_or_else(|| match line {
        "---" => ("", String::new()),
        _ if line.starts_with("**") => ("label", line.replace("**", "")),
        _ => ("", line.into()),
    })
}
