use askama::Template;
use axum::response::Response;
use otolith::internal::{Promotion, Ruling, Said};
use otolith::{Error, Result};

use super::item::Unsaved;
use crate::web::card::Card;
use crate::web::page::{Page, Pager, refused, render};

const PAGE_SIZE: usize = 10;

#[derive(Template)]
#[template(path = "review.html")]
struct Review<'a> {
    page: &'a Page,
    waiting: usize,
    entries: Vec<(Promotion, Card, Vec<Said>)>,
    pager: Pager,
}

pub fn show(page: &Page) -> Result<Response> {
    let mut queue = page.workspace.promotions(&page.now)?;
    queue.retain(|promotion| !promotion.reviewed);
    let waiting = queue.len();
    let (shown, pager) = page.paged(queue, PAGE_SIZE);
    if shown.is_empty() && waiting > 0 {
        return page.redirect("/review", &[]);
    }
    let entry = |promotion: Promotion| {
        let (card, said) = (
            Card::of_promotion(page, &promotion),
            page.workspace.said(&promotion.cites, promotion.date, &page.now)?,
        );
        Ok((promotion, card, said))
    };
    render(&Review {
        page,
        waiting,
        entries: shown.into_iter().map(entry).collect::<Result<_>>()?,
        pager,
    })
}

pub fn rule(page: &Page) -> Result<Response> {
    let ruling = match page.get("ruling") {
        "keep" => Ruling::Keep,
        "mend" => Ruling::Mend(page.get("text").into()),
        "drop" => Ruling::Drop,
        _ => return Err(Error::invalid("the ruling must be keep, mend or drop")),
    };
    match page.workspace.review(page.get("key"), &ruling, &page.now) {
        Ok(()) => page.redirect(
            "/review",
            &[("page", page.get("page")), ("at", page.get("at")), ("done", page.get("ruling"))],
        ),
        Err(error) => refused(&error, &Unsaved { page, error: &error }),
    }
}
