//! One request: its parameters, its language, and the ways to answer it.

use std::collections::BTreeMap;
use std::sync::Arc;

use askama::Template;
use axum::Form;
use axum::extract::{Query, State};
use axum::http::header::ACCEPT_LANGUAGE;
use axum::http::{HeaderMap, StatusCode, Uri};
use axum::response::{Html, IntoResponse, Redirect, Response};
use axum::routing::{MethodRouter, get, post};
use jiff::{Timestamp, ZonedDateTime};
use otolith::internal::Language;
use otolith::{Error, ErrorKind, Result, Workspace};
use percent_encoding::{NON_ALPHANUMERIC, utf8_percent_encode};

use super::Site;

type Parameters = BTreeMap<String, String>;
type Handler = fn(&Page) -> Result<Response>;

pub struct Page {
    pub workspace: Arc<Workspace>,
    pub now: ZonedDateTime,
    pub language: Language,
    pub token: String,
    path: String,
    query: Parameters,
    form: Parameters,
}

/// The links to the pages on either side of this one.
pub struct Pager {
    pub previous: Option<String>,
    pub next: Option<String>,
}

#[derive(Template)]
#[template(path = "error.html")]
struct Failure<'a> {
    page: &'a Page,
    message: String,
}

pub fn view(handler: Handler) -> MethodRouter<Arc<Site>> {
    get(move |State(site), uri, headers, Query(query)| {
        answer(handler, site, uri, headers, query, Parameters::new())
    })
}

pub fn action(handler: Handler) -> MethodRouter<Arc<Site>> {
    post(move |State(site), uri, headers, Query(query), Form(form)| {
        answer(handler, site, uri, headers, query, form)
    })
}

async fn answer(
    handler: Handler,
    site: Arc<Site>,
    uri: Uri,
    headers: HeaderMap,
    query: Parameters,
    form: Parameters,
) -> Response {
    let respond = move || -> Result<Response> {
        let (workspace, now) = site.live.open()?;
        let browser = headers
            .get(ACCEPT_LANGUAGE)
            .and_then(|value| Language::named(value.to_str().ok()?.split([',', ';']).next()?));
        let chosen = query.get("lang").and_then(|name| Language::named(name));
        let language = chosen
            .or(browser.filter(|language| *language == Language::Chinese))
            .unwrap_or(workspace.config().language());
        let page = Page {
            workspace,
            now,
            language,
            token: site.guard.token.clone(),
            path: uri.path().into(),
            query,
            form,
        };
        handler(&page)
            .or_else(|error| refused(&error, &Failure { page: &page, message: error.to_string() }))
    };
    match tokio::task::spawn_blocking(respond).await {
        Ok(Ok(response)) => response,
        Ok(Err(error)) => (StatusCode::INTERNAL_SERVER_ERROR, error.to_string()).into_response(),
        Err(_) => StatusCode::INTERNAL_SERVER_ERROR.into_response(),
    }
}

pub fn render(template: &impl Template) -> Result<Response> {
    let html = template
        .render()
        .map_err(|cause| Error::invalid(format!("can't show the page: {cause}")))?;
    Ok(Html(html).into_response())
}

/// `template`, under the status that fits `error`.
pub fn refused(error: &Error, template: &impl Template) -> Result<Response> {
    let status = match error.kind() {
        ErrorKind::Invalid => StatusCode::BAD_REQUEST,
        ErrorKind::NotFound => StatusCode::NOT_FOUND,
        ErrorKind::Denied => StatusCode::FORBIDDEN,
        ErrorKind::Conflict => StatusCode::CONFLICT,
        _ => StatusCode::INTERNAL_SERVER_ERROR,
    };
    Ok((status, render(template)?).into_response())
}

impl Page {
    /// A field of the form or the address, or `""`.
    pub fn get(&self, name: &str) -> &str {
        self.form.get(name).or_else(|| self.query.get(name)).map_or("", String::as_str)
    }

    pub fn given(&self, name: &str) -> Option<&str> {
        Some(self.get(name).trim()).filter(|value| !value.is_empty())
    }

    /// Whichever the reader reads.
    pub fn t<'a>(&self, english: &'a str, chinese: &'a str) -> &'a str {
        self.language.pick(english, chinese)
    }

    pub fn is_at(&self, path: &str) -> bool {
        self.path == path
    }

    pub fn time(&self, time: &Timestamp) -> String {
        crate::clock::shown(*time, self.now.time_zone())
    }

    pub fn to(&self, path: &str) -> String {
        self.link(path, &[])
    }

    pub fn to_with(&self, path: &str, name: &str, value: &str) -> String {
        self.link(path, &[(name, value)])
    }

    /// A line of a file.
    pub fn to_line(&self, path: &str, line: &usize) -> String {
        format!("{}#L{line}", self.link("/file", &[("path", path), ("line", &line.to_string())]))
    }

    /// Every link is made here, to one of our own paths, so no text of a memory can be an address.
    pub fn link(&self, path: &str, parameters: &[(&str, &str)]) -> String {
        let mut all = BTreeMap::from([("lang", self.get("lang"))]);
        all.extend(parameters.iter().copied());
        all.retain(|name, value| !value.is_empty() && *name != "token");
        let encode = |text| utf8_percent_encode(text, NON_ALPHANUMERIC);
        let query: String = all
            .into_iter()
            .map(|(name, value)| format!("&{}={}", encode(name), encode(value)))
            .collect();
        format!("{path}?token={}{query}", self.token)
    }

    /// This page, with one parameter changed.
    pub fn but(&self, name: &str, value: &str) -> String {
        let kept = self
            .query
            .iter()
            .map(|(name, value)| (name.as_str(), value.as_str()))
            .filter(|(name, _)| *name != "done");
        self.link(&self.path, &kept.chain([(name, value)]).collect::<Vec<_>>())
    }

    /// After a change, so that reloading doesn't repeat it.
    pub fn redirect(&self, path: &str, parameters: &[(&str, &str)]) -> Result<Response> {
        Ok(Redirect::to(&self.link(path, parameters)).into_response())
    }

    /// Counted from 0.
    pub fn number(&self) -> usize {
        self.get("page").parse::<u16>().map_or(0, |page| usize::from(page.saturating_sub(1)))
    }

    /// This page's share of `all`.
    pub fn paged<T>(&self, all: impl IntoIterator<Item = T>, size: usize) -> (Vec<T>, Pager) {
        let mut rest = all.into_iter().skip(self.number() * size);
        let shown = rest.by_ref().take(size).collect();
        (shown, self.pager(self.number(), rest.next().is_some()))
    }

    pub fn pager(&self, number: usize, has_more: bool) -> Pager {
        let to = |number: usize| self.but("page", &(number + 1).to_string());
        Pager { previous: number.checked_sub(1).map(to), next: has_more.then(|| to(number + 1)) }
    }

    /// A kind, category, status or step, in the reader's language.
    pub fn word(&self, name: impl ToString) -> String {
        const CHINESE: [(&str, &str); 22] = [
            ("preference", "偏好"),
            ("knowledge", "知识"),
            ("relationship", "人物"),
            ("task", "任务"),
            ("skill", "技能"),
            ("event", "事件"),
            ("lesson", "教训"),
            ("persona", "人设"),
            ("done", "完成"),
            ("decision", "决策"),
            ("finding", "发现"),
            ("config", "配置"),
            ("pending", "待办"),
            ("fact", "事实"),
            ("active", "有效"),
            ("completed", "已完成"),
            ("replaced", "已被取代"),
            ("archived", "已归档"),
            ("expired", "已过期"),
            ("note", "笔记"),
            ("owner", "你"),
            ("assistant", "助手"),
        ];
        let name = name.to_string();
        let chinese = CHINESE
            .iter()
            .find(|(english, _)| *english == name)
            .filter(|_| self.language == Language::Chinese);
        chinese.map_or(name, |(_, chinese)| (*chinese).into())
    }
}
