//! What `doctor` would say. It reads every file, so the front page fetches it after it has loaded.

use askama::Template;
use axum::response::Response;
use otolith::Result;
use otolith::internal::Finding;

use crate::web::page::{Page, Pager, render};

#[derive(Template)]
#[template(path = "health.html")]
struct Health<'a> {
    page: &'a Page,
    findings: Vec<Finding>,
    pager: Pager,
}

pub fn show(page: &Page) -> Result<Response> {
    let size = page.given("brief").map_or(50, |_| 4);
    let (findings, mut pager) = page.paged(page.workspace.doctor(&page.now)?.findings, size);
    if page.given("brief").is_some() {
        pager.next = pager.next.map(|_| page.to("/health"));
    }
    render(&Health { page, findings, pager })
}
