//! From a request to its page: in the reader's language, and with each form acted on only once.

use std::sync::Arc;

use askama::Template;
use axum::Form;
use axum::extract::rejection::FormRejection;
use axum::extract::{Query, State};
use axum::http::{HeaderMap, StatusCode, Uri};
use axum::response::{IntoResponse, Response};
use axum::routing::{MethodRouter, get, post};
use otolith::internal::{Language, MEMORY_BYTES};
use otolith::{Error, Result};

use super::Site;
use super::guard::random_name;
use super::page::{Page, Parameters, asked_language, refused};

type Handler = fn(&Page) -> Result<Response>;

struct PageRequest {
    site: Arc<Site>,
    uri: Uri,
    headers: HeaderMap,
    query: Parameters,
    form: Result<Parameters, StatusCode>,
}

#[derive(Template)]
#[template(path = "error.html")]
struct Failure<'a> {
    page: &'a Page,
    error: &'a Error,
}

/// For a workspace that can't be opened, of which nothing may be shown.
#[derive(Template)]
#[template(path = "broken.html")]
struct Broken<'a> {
    token: &'a str,
    error: &'a Error,
    typed: Option<&'a String>,
}

pub fn view(handler: Handler) -> MethodRouter<Arc<Site>> {
    get_with(move |page| page.workspace.at_one_moment(&page.now, || handler(page)))
}

/// For a page that first brings memory up to date, and so must look at the files again.
pub fn view_that_writes(handler: Handler) -> MethodRouter<Arc<Site>> {
    get_with(handler)
}

pub fn action(handler: Handler) -> MethodRouter<Arc<Site>> {
    post(
        move |State(site),
              uri,
              headers,
              Query(query),
              form: Result<Form<Parameters>, FormRejection>| {
            let form = form.map(|Form(form)| form).map_err(|rejection| rejection.status());
            PageRequest { site, uri, headers, query, form }
                .answer(move |page| page.outcomes.only_once(page.submission(), || handler(page)))
        },
    )
}

fn get_with(
    handler: impl Fn(&Page) -> Result<Response> + Copy + Send + Sync + 'static,
) -> MethodRouter<Arc<Site>> {
    get(move |State(site), uri, headers, Query(query)| {
        PageRequest { site, uri, headers, query, form: Ok(Parameters::new()) }.answer(handler)
    })
}

impl PageRequest {
    async fn answer(
        self,
        handler: impl Fn(&Page) -> Result<Response> + Send + 'static,
    ) -> Response {
        match tokio::task::spawn_blocking(move || self.respond(handler)).await {
            Ok(Ok(response)) => response,
            Ok(Err(error)) => {
                (StatusCode::INTERNAL_SERVER_ERROR, error.to_string()).into_response()
            }
            Err(_) => StatusCode::INTERNAL_SERVER_ERROR.into_response(),
        }
    }

    fn respond(self, handler: impl Fn(&Page) -> Result<Response>) -> Result<Response> {
        let Self { site, uri, headers, query, form } = self;
        let (asked, token) = (asked_language(&uri, &headers), &site.guard.token);
        let meanwhile = asked.unwrap_or(Language::spoken());
        let (workspace, now) = match meanwhile.speak_during(|| site.live.open()) {
            Ok(opened) => opened,
            Err(error) => {
                let typed = form.as_ref().ok().and_then(|form| form.get("text"));
                let broken = Broken { token, error: &error, typed };
                let response = meanwhile.speak_during(|| refused(&error, &broken))?;
                return Ok((StatusCode::INTERNAL_SERVER_ERROR, response).into_response());
            }
        };
        let rejection = form.as_ref().err().copied();
        let page = Page {
            language: asked.unwrap_or(workspace.config().language()),
            workspace,
            now,
            token: token.clone(),
            once: random_name()?,
            notice: query.get("done").and_then(|name| site.outcomes.notice(name)),
            outcomes: Arc::clone(&site.outcomes),
            path: uri.path().into(),
            query,
            form: form.unwrap_or_default(),
        };
        page.language.speak_during(|| {
            rejection
                .map_or_else(|| handler(&page), |status| Err(unread_form(status)))
                .or_else(|error| refused(&error, &Failure { page: &page, error: &error }))
        })
    }
}

fn unread_form(status: StatusCode) -> Error {
    match status {
        StatusCode::PAYLOAD_TOO_LARGE => {
            Error::invalid(t!("a memory has a limit of {limit} bytes", limit = MEMORY_BYTES))
                .hint(t!("go back and shorten it"))
        }
        _ => Error::invalid(t!("the form could not be read")),
    }
}
