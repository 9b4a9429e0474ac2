use askama::Template;
use axum::response::Response;
use otolith::{ItemFilter, Kind, Result, Status};

use crate::web::card::Card;
use crate::web::page::{Page, Pager, render};

const PAGE_SIZE: usize = 40;

#[derive(Template)]
#[template(path = "timeline.html")]
struct Timeline<'a> {
    page: &'a Page,
    total: usize,
    months: Vec<(String, Vec<Card>)>,
    pager: Pager,
}

pub fn show(page: &Page) -> Result<Response> {
    let mut filter = ItemFilter::default();
    filter.kind = page.given("kind").map(str::parse).transpose()?;
    filter.status = page.given("status").map(str::parse).transpose()?;
    filter.tags.extend(page.given("tag").map(String::from));
    let items = page.workspace.list(&filter, &page.now)?.items;
    let (shown, pager) = page.paged(items.iter().rev(), PAGE_SIZE);
    let month = |item: &otolith::Item| match item.date {
        Some(date) => date.strftime(page.t("%B %Y", "%Y 年 %-m 月")).to_string(),
        None => page.t("Undated", "无日期").into(),
    };
    let months = shown.chunk_by(|a, b| month(a) == month(b));
    let months = months
        .map(|items| {
            (month(items[0]), items.iter().map(|item| Card::of_item(page, item)).collect())
        })
        .collect();
    render(&Timeline { page, total: items.len(), months, pager })
}
