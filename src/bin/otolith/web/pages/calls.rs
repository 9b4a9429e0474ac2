//! The calls to language models, and what each was for.

use askama::Template;
use axum::response::Response;
use otolith::Result;
use otolith::internal::{JudgeStatus, ModelCall};

use crate::web::page::{Page, Pager, render};
use crate::web::words;

#[derive(Template)]
#[template(path = "calls.html")]
struct Calls<'a> {
    page: &'a Page,
    status: Option<JudgeStatus>,
    calls: Vec<ModelCall>,
    pager: Pager,
}

pub fn show(page: &Page) -> Result<Response> {
    let (status, calls) = page.workspace.model_calls(&page.now)?;
    let (calls, pager) = page.paged(calls, 50);
    render(&Calls { page, status, calls, pager })
}
