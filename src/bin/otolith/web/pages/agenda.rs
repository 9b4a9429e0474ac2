use askama::Template;
use axum::response::Response;
use otolith::{Coming, Kind, Result};

use crate::web::card::Card;
use crate::web::choice::Choice;
use crate::web::page::{Page, Pager, render};

const PAGE_SIZE: usize = 50;
/// As far as a conversation is told.
pub const USUAL_DAYS: u16 = 14;

#[derive(Template)]
#[template(path = "agenda.html")]
struct Agenda<'a> {
    page: &'a Page,
    choices: Vec<Choice>,
    groups: Vec<(&'static str, Vec<Line>)>,
    warnings: Vec<String>,
    pager: Pager,
}

struct Line {
    card: Card,
    /// For a task: its revision, with which it is completed.
    revision: Option<String>,
}

pub fn show(page: &Page) -> Result<Response> {
    let days = page.get("days").parse().unwrap_or(USUAL_DAYS);
    let awaiting = page.workspace.awaiting(page.project(), days, &page.now)?;
    let (shown, pager) = page.paged(awaiting.coming, PAGE_SIZE);
    let heading = |(coming, _): &(Coming, String)| match coming.item.due {
        _ if coming.overdue => t!("Overdue"),
        Some(due) if due == page.now.date() => t!("Today"),
        _ => t!("Coming up"),
    };
    let line = |(Coming { item, .. }, revision): &(Coming, String)| Line {
        card: Card { date: None, ..Card::of_item(page, item) },
        revision: (item.kind == Kind::Task && page.workspace.may_write()).then(|| revision.clone()),
    };
    let groups = shown.chunk_by(|a, b| heading(a) == heading(b));
    let groups = groups.map(|all| (heading(&all[0]), all.iter().map(line).collect())).collect();
    let spans = [USUAL_DAYS, 31, 92, 366].map(|days| (days, t!("The next {days} days", days)));
    let span = Choice::new("days", t!("Looking ahead"), &days.to_string(), spans);
    let choices = [span].into_iter().chain(Choice::of_projects(page)?).collect();
    render(&Agenda { page, choices, groups, warnings: awaiting.warnings, pager })
}
