//! Erasing for good: what would go, and then what went.

use askama::Template;
use axum::response::Response;
use otolith::internal::{Erasure, Target};
use otolith::{Error, ErrorKind, Result};

use crate::web::notice::Notice;
use crate::web::page::{Page, redirect, refused, render};

#[derive(Template)]
#[template(path = "forget.html")]
struct Ask<'a> {
    page: &'a Page,
    erasure: Erasure,
    refusal: Option<&'a Error>,
}

#[derive(Template)]
#[template(path = "forgotten.html")]
struct Done<'a> {
    page: &'a Page,
    erasure: &'a Erasure,
    /// A heading, and what stands under it.
    leftovers: [(&'a str, Vec<String>); 4],
}

pub fn ask(page: &Page) -> Result<Response> {
    let erasure = page.workspace.preview_forget(&target(page), &page.now)?;
    render(&Ask { page, erasure, refusal: None })
}

pub fn erase(page: &Page) -> Result<Response> {
    let (workspace, target, now) = (&page.workspace, target(page), &page.now);
    let erased = match page.given("shown") {
        Some(digest) => workspace.forget_as_shown(&target, digest, now)?,
        None => Some(workspace.forget(&target, now)?),
    };
    let Some(mut erasure) = erased else {
        let message =
            t!("Nothing was erased, because this list has changed. Please read it again.");
        let error = Error::new(ErrorKind::Conflict, message);
        let erasure = workspace.preview_forget(&target, now)?;
        return refused(&error, &Ask { page, erasure, refusal: Some(&error) });
    };
    erasure.places.clear();
    page.outcomes.discard_quotes();
    // A program that posts by itself may follow no redirect.
    if page.submission().is_none() {
        return done(page, &erasure);
    }
    page.outcomes.keep(page.once.clone(), Notice { erasure: Some(erasure), ..Notice::default() });
    redirect(&page.to_with("/forgotten", "result", &page.once))
}

pub fn show_result(page: &Page) -> Result<Response> {
    match page.outcomes.notice(page.get("result")).and_then(|notice| notice.erasure) {
        Some(erasure) => done(page, &erasure),
        None => Err(Error::new(ErrorKind::NotFound, t!("that result is no longer kept"))),
    }
}

fn done(page: &Page, erasure: &Erasure) -> Result<Response> {
    let leftovers = [
        (t!("Not erased"), [&erasure.remaining[..], &erasure.warnings].concat()),
        (t!("These backups still hold it"), erasure.backups.clone()),
        (t!("These backups could not be checked"), erasure.unchecked_backups.clone()),
        (t!("The host's own transcripts still hold it"), erasure.transcripts.clone()),
    ];
    render(&Done { page, erasure, leftovers })
}

fn target(page: &Page) -> Target {
    let named = page.given("id").map(|name| Target::named(name.into()));
    named.unwrap_or_else(|| Target::Text(page.get("text").into()))
}
