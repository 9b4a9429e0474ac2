//! One day: its notes as they were written, its items and its conversations.

use askama::Template;
use axum::response::Response;
use jiff::civil::Date;
use otolith::internal::{ConversationDay, DayTally, ListFilter, project_title};
use otolith::{Result, Span};

use crate::web::card::Card;
use crate::web::choice::Choice;
use crate::web::markdown::RenderedFile;
use crate::web::page::{Page, render};
use crate::web::words;

/// Further notes and lines are a link away.
const MOST_FILES: usize = 20;
const MOST_LINES: usize = 500;

#[derive(Template)]
#[template(path = "day.html")]
struct Day<'a> {
    page: &'a Page,
    date: Date,
    tally: DayTally,
    choices: Vec<Choice>,
    files: Vec<(String, Option<RenderedFile>)>,
    /// Each list's heading and cards.
    lists: [(&'static str, Vec<Card>); 2],
    talks: Vec<ConversationDay>,
    before: Option<Date>,
    after: Option<Date>,
}

pub fn show(page: &Page) -> Result<Response> {
    let (workspace, now) = (&page.workspace, &page.now);
    let (date, project) = (page.date("date")?.unwrap_or(now.date()), page.project());
    let record = workspace.day(date, project, now)?;
    let file = |(at, path): (usize, String)| {
        let excerpt = (at < MOST_FILES).then(|| workspace.get(&path, Span::default(), now).ok());
        let document =
            |it: otolith::Excerpt| RenderedFile::new(page, &path, &it.text, 1..MOST_LINES, 0);
        (path.clone(), excerpt.flatten().map(document))
    };
    let that_day =
        ListFilter { project, since: Some(date), until: Some(date), ..ListFilter::default() };
    let (mut talks, _) = workspace.talks(that_day, 0..1, now)?;
    talks.reverse();
    render(&Day {
        page,
        date,
        tally: record.tally,
        choices: Vec::from_iter(Choice::of_projects(page)?),
        files: record.files.into_iter().enumerate().map(file).collect(),
        lists: [
            (t!("Lines of notes"), Card::of_rows(page, record.lines)),
            (t!("The day's items"), Card::of_rows(page, record.items)),
        ],
        talks,
        before: record.before,
        after: record.after,
    })
}
