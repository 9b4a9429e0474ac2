use askama::Template;
use axum::response::Response;
use jiff::Timestamp;
use otolith::internal::Overview;
use otolith::{Kind, Result, SearchRequest};

use crate::web::card::Card;
use crate::web::heat_map::HeatMap;
use crate::web::page::{Page, render};

const NEWEST: usize = 8;

#[derive(Template)]
#[template(path = "home.html")]
struct Home<'a> {
    page: &'a Page,
    overview: Overview,
    most_of_a_kind: usize,
    heat_map: HeatMap,
    cards: Vec<Card>,
    to_review: usize,
    last_capture: Option<Timestamp>,
    last_backup: Option<Timestamp>,
}

pub fn show(page: &Page) -> Result<Response> {
    let (workspace, now) = (&page.workspace, &page.now);
    let overview = workspace.overview(now)?;
    let is_owner = workspace.is_owner();
    let promotions = if is_owner { workspace.promotions(now)? } else { Vec::new() };
    let mut items = workspace.list(&Default::default(), now)?.items;
    // An event made from a log entry would show it twice.
    items.retain(|item| {
        item.status == otolith::Status::Active && (item.cites.is_empty() || !is_owner)
    });
    let mut cards: Vec<Card> =
        items.iter().rev().take(NEWEST).map(|item| Card::of_item(page, item)).collect();
    cards.extend(
        promotions.iter().take(NEWEST).map(|promotion| Card::of_promotion(page, promotion)),
    );
    if cards.is_empty() {
        let mut request = SearchRequest::default();
        (request.until, request.limit) = (Some(now.date()), Some(NEWEST));
        cards.extend(
            workspace.search(&request, now)?.results.iter().map(|hit| Card::of_hit(page, hit, "")),
        );
    }
    cards.sort_by_key(|card| std::cmp::Reverse(card.date));
    cards.truncate(NEWEST);
    render(&Home {
        page,
        most_of_a_kind: overview.kinds.values().copied().max().unwrap_or(1),
        overview,
        heat_map: HeatMap::new(&workspace.passages_by_day()?, now.date()),
        cards,
        to_review: promotions.iter().filter(|promotion| !promotion.reviewed).count(),
        // `doctor`, below them on the page, says why if either can't be had.
        last_capture: workspace
            .last_captures()
            .unwrap_or_default()
            .into_values()
            .map(|last| last.captured)
            .max(),
        last_backup: workspace.backups(now).unwrap_or_default().first().map(|backup| backup.time),
    })
}

impl Home<'_> {
    fn count(&self, kind: &Kind) -> usize {
        self.overview.kinds.get(kind).copied().unwrap_or(0)
    }
}
