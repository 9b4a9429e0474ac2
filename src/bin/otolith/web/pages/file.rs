//! A log, topic, report or any other note. The number of a line leads to what is known of it.

use askama::Template;
use axum::response::Response;
use otolith::internal::{AboutLine, Arrangement, TopicPage};
use otolith::{Error, Result, Span};

use crate::web::choice::Choice;
use crate::web::markdown::{self, RenderedFile};
use crate::web::notice::Notice;
use crate::web::page::{Page, Pager, render};
use crate::web::words;

const PAGE_LINES: usize = 300;

#[derive(Template)]
#[template(path = "file.html")]
struct File<'a> {
    page: &'a Page,
    path: String,
    topic: Option<TopicPage>,
    document: RenderedFile,
    about: Option<AboutLine>,
    arrangements: Choice,
    warnings: Vec<String>,
    pager: Pager,
}

pub fn show(page: &Page) -> Result<Response> {
    let (workspace, now) = (&page.workspace, &page.now);
    let chosen = page.get("line").parse::<u32>().unwrap_or(0) as usize;
    let number =
        page.given("page").map_or(chosen.saturating_sub(1) / PAGE_LINES, |_| page.number());
    let lines = number * PAGE_LINES + 1..(number + 1) * PAGE_LINES + 1;
    let mut from_the_top = Span::default();
    from_the_top.from = Some(1);
    let excerpt = workspace.get(page.get("path"), from_the_top, now)?;
    let about = lines.contains(&chosen).then(|| workspace.about_line(&excerpt.path, chosen, now));
    let mut document = RenderedFile::new(page, &excerpt.path, &excerpt.text, lines, chosen);
    let topic = workspace.topic(&excerpt.path);
    if topic.as_ref().is_some_and(|topic| topic.is_kept) {
        let worded = |(key, value): &(String, String)| {
            Some((words::topic_key(key)?.into(), value.trim_matches(['[', ']']).into()))
        };
        document.front = document.front.iter().filter_map(worded).collect();
    }
    let arrangements = [
        ("alias", t!("Give it another name")),
        ("rename", t!("Rename it")),
        ("join", t!("Take in the topic of this name")),
    ];
    render(&File {
        page,
        topic,
        about: about.transpose()?.flatten(),
        arrangements: Choice::new("how", t!("What to do"), "", arrangements),
        pager: page.pager(number, document.has_more),
        document,
        path: excerpt.path,
        warnings: excerpt.warnings,
    })
}

pub fn arrange_topic(page: &Page) -> Result<Response> {
    let name = page.get("text").to_string();
    let arrangement = match page.get("how") {
        "alias" => Arrangement::Alias(name),
        "rename" => Arrangement::Rename(name),
        "join" => Arrangement::Join(name),
        _ => return Err(Error::invalid(t!("the form could not be read"))),
    };
    let file_name = page.get("path").rsplit('/').next().unwrap_or_default();
    let noted = page.workspace.arrange_topic(file_name, arrangement, &page.now)?;
    let mut notice = Notice::saved(noted.masked);
    notice.warn(noted.warnings);
    page.conclude("/file", &[("path", &noted.path)], notice)
}
