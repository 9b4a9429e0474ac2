use askama::Template;
use axum::response::Response;
use otolith::Result;
use otolith::internal::Condition;

use crate::web::card::Card;
use crate::web::choice::Choice;
use crate::web::page::{Page, Pager, render};
use crate::web::words;

const PAGE_SIZE: usize = 40;

#[derive(Template)]
#[template(path = "timeline.html")]
struct Timeline<'a> {
    page: &'a Page,
    choices: Vec<Choice>,
    total: usize,
    days: Vec<&'a [Card]>,
    pager: Pager,
}

pub fn show(page: &Page) -> Result<Response> {
    let window = page.window(PAGE_SIZE);
    let (total, rows) = page.workspace.rows(page.filter()?, window.clone(), &page.now)?;
    let cards = Card::of_rows(page, rows);
    let conditions = Condition::ALL.iter().map(|it| (it.name(), words::condition(it)));
    let status = Choice::new("status", t!("Status"), page.get("status"), conditions).or(t!("Any"));
    let choices = [Choice::of_sorts(page)?, status].into_iter().chain(Choice::of_projects(page)?);
    render(&Timeline {
        page,
        choices: choices.collect(),
        total,
        days: cards.chunk_by(|a, b| a.date == b.date).collect(),
        pager: page.pager(page.number(), total > window.end),
    })
}
