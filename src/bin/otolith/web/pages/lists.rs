//! Tags, topics, projects and weekly reports: each a list of links.

use askama::Template;
use axum::response::Response;
use otolith::Result;
use otolith::internal::{ProjectRow, TopicPage, WeeklyReport, project_title};

use crate::web::card::shortened;
use crate::web::choice::Choice;
use crate::web::markdown;
use crate::web::page::{Page, Pager, redirect, render};

const PAGE_SIZE: usize = 60;
const DESCRIPTION_CHARACTERS: usize = 160;

#[derive(Template)]
#[template(path = "list.html")]
struct List<'a> {
    page: &'a Page,
    title: &'a str,
    /// What the list is, and how it fills.
    about: &'a str,
    choices: Vec<Choice>,
    tiles: Vec<Tile>,
    pager: Pager,
}

struct Tile {
    href: String,
    name: String,
    /// As HTML.
    description: String,
    facts: Vec<String>,
}

pub fn tags(page: &Page) -> Result<Response> {
    let tile = |(tag, n): (String, usize)| Tile {
        href: page.to_with("/timeline", "tag", &tag),
        name: format!("#{tag}"),
        description: String::new(),
        facts: vec![t!("{n} memory" | "{n} memories", n)],
    };
    let about = t!("The tags of items, and each #tag in a daily log or another note.");
    let list = List::new(
        page,
        t!("Tags"),
        about,
        page.workspace.count_by_tag(page.project(), &page.now)?,
        tile,
    );
    render(&List { choices: Vec::from_iter(Choice::of_projects(page)?), ..list })
}

pub fn topics(page: &Page) -> Result<Response> {
    let tile = |topic: TopicPage| {
        let start = shortened(&topic.description, DESCRIPTION_CHARACTERS);
        Tile {
            href: page.to_with("/file", "path", &topic.path),
            name: topic.name,
            description: markdown::inline(page, &start, ""),
            facts: Vec::new(),
        }
    };
    let about = t!(
        "A page for each person or thing that keeps coming up. New ones are founded each Saturday. They hold nothing that belongs to a project."
    );
    render(&List::new(page, t!("Topics"), about, page.workspace.topics()?, tile))
}

pub fn projects(page: &Page) -> Result<Response> {
    let tile = |project: ProjectRow| Tile {
        href: page.to_with("/", "project", &project.name),
        name: project_title(&project.name).into(),
        description: String::new(),
        facts: [t!("{n} memory" | "{n} memories", n = project.memories)]
            .into_iter()
            .chain(project.last.map(|day| t!("Last active on {day}", day)))
            .chain(project.folders)
            .collect(),
    };
    let about = t!(
        "What you say to a coding agent in a repository belongs to that project. Pick one to see only its memory."
    );
    render(&List::new(page, t!("Projects"), about, page.workspace.project_rows(&page.now)?, tile))
}

pub fn reports(page: &Page) -> Result<Response> {
    let tile = |report: WeeklyReport| Tile {
        href: page.to_with("/file", "path", &report.path),
        name: report.name,
        description: String::new(),
        facts: Vec::from_iter(report.week.map(|(first, last)| format!("{first} – {last}"))),
    };
    let about = t!("A report on the week is written each Sunday evening.");
    render(&List::new(page, t!("Weekly reports"), about, page.workspace.reports()?, tile))
}

pub fn write_report(page: &Page) -> Result<Response> {
    let report = page.workspace.report(page.now.date(), &page.now)?;
    redirect(&page.to_with("/file", "path", &report.path))
}

impl<'a> List<'a> {
    fn new<T>(
        page: &'a Page,
        title: &'a str,
        about: &'a str,
        all: Vec<T>,
        tile: impl Fn(T) -> Tile,
    ) -> Self {
        let (shown, pager) = page.paged(all, PAGE_SIZE);
        let tiles = shown.into_iter().map(tile).collect();
        Self { page, title, about, choices: Vec::new(), tiles, pager }
    }
}
