use askama::Template;
use axum::response::Response;
use otolith::Result;
use otolith::internal::{Condition, ListFilter};

use crate::web::card::Card;
use crate::web::choice::Choice;
use crate::web::page::{Page, Pager, refused, render};

const PAGE_SIZE: usize = 20;

#[derive(Template)]
#[template(path = "search.html")]
struct Search<'a> {
    page: &'a Page,
    choices: Vec<Choice>,
    asked: bool,
    found: Answer,
}

#[derive(Default)]
struct Answer {
    cards: Vec<Card>,
    warnings: Vec<String>,
    pager: Pager,
}

pub fn show(page: &Page) -> Result<Response> {
    let asked =
        ["q", "kind", "tag", "since", "until"].iter().any(|name| page.given(name).is_some());
    let choices = [Choice::of_sorts(page)?].into_iter().chain(Choice::of_projects(page)?).collect();
    match if asked { search(page) } else { Ok(Answer::default()) } {
        Ok(found) => render(&Search { page, choices, asked, found }),
        Err(error) => {
            let found = Answer { warnings: vec![error.to_string()], ..Answer::default() };
            refused(&error, &Search { page, choices, asked, found })
        }
    }
}

fn search(page: &Page) -> Result<Answer> {
    let condition = page.given("all").is_none().then_some(Condition::Active);
    let (filter, window) = (ListFilter { condition, ..page.filter()? }, page.window(PAGE_SIZE));
    let Some(query) = page.given("q") else {
        let (total, rows) = page.workspace.rows(filter, window.clone(), &page.now)?;
        let pager = page.pager(page.number(), total > window.end);
        return Ok(Answer { cards: Card::of_rows(page, rows), warnings: Vec::new(), pager });
    };
    let found = page.workspace.find(page.get("q"), filter, window.end + 1, &page.now)?;
    let (hits, pager) = page.paged(&found.results, PAGE_SIZE);
    let cards = hits.into_iter().map(|hit| Card::of_hit(page, hit, query)).collect();
    Ok(Answer { cards, warnings: found.warnings, pager })
}
