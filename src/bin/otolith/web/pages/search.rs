use askama::Template;
use axum::response::Response;
use otolith::internal::parse_date;
use otolith::{Kind, Result, SearchRequest, SearchResults};

use crate::web::card::Card;
use crate::web::page::{Page, Pager, refused, render};

const PAGE_SIZE: usize = 20;

#[derive(Template)]
#[template(path = "search.html")]
struct Search<'a> {
    page: &'a Page,
    asked: bool,
    cards: Vec<Card>,
    warnings: Vec<String>,
    pager: Pager,
}

pub fn show(page: &Page) -> Result<Response> {
    let asked =
        ["q", "kind", "tag", "since", "until"].iter().any(|name| page.given(name).is_some());
    let found = if asked { search(page) } else { Ok(SearchResults::default()) };
    let results = found.as_ref().map(|found| found.results.as_slice()).unwrap_or_default();
    let (hits, pager) = page.paged(results, PAGE_SIZE);
    let cards = hits.into_iter().map(|hit| Card::of_hit(page, hit, page.get("q"))).collect();
    match &found {
        Ok(found) => {
            render(&Search { page, asked, cards, warnings: found.warnings.clone(), pager })
        }
        Err(error) => {
            refused(error, &Search { page, asked, cards, warnings: vec![error.to_string()], pager })
        }
    }
}

fn search(page: &Page) -> Result<SearchResults> {
    let mut request = SearchRequest::new(page.get("q"));
    request.limit = Some((page.number() + 1) * PAGE_SIZE + 1);
    request.kind = page.given("kind").map(str::parse).transpose()?;
    request.tags.extend(page.given("tag").map(String::from));
    request.since = page.given("since").map(|day| parse_date("from", day)).transpose()?;
    request.until = page.given("until").map(|day| parse_date("to", day)).transpose()?;
    request.being_typed = true;
    request.all = page.given("all").is_some();
    page.workspace.search(&request, &page.now)
}
