//! Who may talk to the page, and what a browser may do with it.
//!
//! The token travels in every address rather than in a cookie, which a browser would also hand to
//! any other server on this machine.

use std::collections::HashMap;
use std::sync::Arc;

use axum::extract::{Query, Request, State};
use axum::http::header::{HOST, ORIGIN};
use axum::http::{HeaderValue, StatusCode};
use axum::middleware::Next;
use axum::response::{IntoResponse, Response};
use otolith::internal::Language;
use otolith::{Error, ErrorKind, Result};
use sha2::{Digest, Sha256};

use super::Site;
use super::page::asked_language;

const HEADERS: [(&str, &str); 6] = [
    (
        "content-security-policy",
        "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; \
         form-action 'self'; base-uri 'none'; frame-ancestors 'none'",
    ),
    ("x-content-type-options", "nosniff"),
    ("x-frame-options", "DENY"),
    // Stricter still, and browsers would send `Origin: null` with our own forms.
    ("referrer-policy", "same-origin"),
    ("cross-origin-resource-policy", "same-origin"),
    ("cache-control", "no-store"),
];

pub struct Guard {
    pub token: String,
    port: u16,
}

impl Guard {
    pub fn new(port: u16) -> Result<Self> {
        Ok(Self { token: random_name()?, port })
    }

    pub fn url(&self) -> String {
        format!("http://127.0.0.1:{}/?token={}", self.port, self.token)
    }

    fn refusal(&self, request: &Request) -> Option<&'static str> {
        let header = |name| {
            request
                .headers()
                .get(name)
                .map(|value| value.to_str().unwrap_or("").to_ascii_lowercase())
        };
        // Any other name may be a web site's own, pointed at this machine.
        let is_ours = |host: &String| {
            ["127.0.0.1", "localhost"].iter().any(|name| *host == format!("{name}:{}", self.port))
        };
        let Some(host) = header(HOST).filter(is_ours) else {
            return Some(t!("This page answers only at the address that `otolith ui` printed."));
        };
        if header(ORIGIN).is_some_and(|origin| origin != format!("http://{host}")) {
            return Some(t!("Other sites may not use this page."));
        }
        let query = Query::<HashMap<String, String>>::try_from_uri(request.uri()).ok();
        // Comparing hashes, the time taken says nothing about the token.
        let matches = |token: &String| Sha256::digest(token) == Sha256::digest(&self.token);
        let has_token = query.is_some_and(|query| query.get("token").is_some_and(matches));
        (!has_token).then_some(t!("Open the whole address that `otolith ui` printed. It changes each time the page starts."))
    }
}

/// Thirty-two hex digits that nobody can guess.
pub fn random_name() -> Result<String> {
    let mut random = [0; 16];
    getrandom::fill(&mut random).map_err(|cause| {
        Error::new(ErrorKind::Io, t!("can't make the page's key: {cause}", cause))
    })?;
    Ok(hex::encode(random))
}

pub async fn check(State(site): State<Arc<Site>>, request: Request, next: Next) -> Response {
    let language = asked_language(request.uri(), request.headers()).unwrap_or(Language::spoken());
    let mut response = match language.speak_during(|| site.guard.refusal(&request)) {
        Some(reason) => (StatusCode::FORBIDDEN, reason).into_response(),
        None => next.run(request).await,
    };
    for (name, value) in HEADERS {
        response.headers_mut().insert(name, HeaderValue::from_static(value));
    }
    response
}
