use askama::Template;
use axum::response::Response;
use otolith::Result;
use otolith::internal::AuditEntry;

use crate::web::page::{Page, Pager, render};

#[derive(Template)]
#[template(path = "audit.html")]
struct Audit<'a> {
    page: &'a Page,
    entries: Vec<AuditEntry>,
    pager: Pager,
}

pub fn show(page: &Page) -> Result<Response> {
    let (entries, pager) = page.paged(page.workspace.audit_log()?.into_iter().rev(), 50);
    render(&Audit { page, entries, pager })
}
