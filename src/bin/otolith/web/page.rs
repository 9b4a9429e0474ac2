//! One request: its parameters, the links that lead on from it, and the ways to answer it.

use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::Arc;

use askama::Template;
use axum::extract::Query;
use axum::http::header::ACCEPT_LANGUAGE;
use axum::http::{HeaderMap, StatusCode, Uri};
use axum::response::{Html, IntoResponse, Redirect, Response};
use jiff::civil::Date;
use jiff::{Timestamp, ZonedDateTime};
use otolith::internal::{Language, ListFilter, parse_date};
use otolith::{Error, ErrorKind, Result, Workspace};
use percent_encoding::{NON_ALPHANUMERIC, utf8_percent_encode};
use sha2::{Digest, Sha256};

use super::notice::{Notice, Outcomes};

pub type Parameters = BTreeMap<String, String>;

#[derive(Clone)]
pub struct Page {
    pub workspace: Arc<Workspace>,
    pub now: ZonedDateTime,
    pub language: Language,
    pub token: String,
    /// New for each page, and sent with its forms.
    pub once: String,
    /// What came of the action that led here.
    pub notice: Option<Notice>,
    pub outcomes: Arc<Outcomes>,
    pub path: String,
    pub query: Parameters,
    pub form: Parameters,
}

/// The links to the pages on either side of this one.
#[derive(Default)]
pub struct Pager {
    pub previous: Option<String>,
    pub next: Option<String>,
}

/// The one in the address, or a browser's Chinese. Its English is too often only a default.
pub fn asked_language(uri: &Uri, headers: &HeaderMap) -> Option<Language> {
    let Query(query) = Query::<Parameters>::try_from_uri(uri).ok()?;
    let browser = headers
        .get(ACCEPT_LANGUAGE)
        .and_then(|value| Language::named(value.to_str().ok()?.split([',', ';']).next()?));
    let chosen = query.get("lang").and_then(|name| Language::named(name));
    chosen.or(browser.filter(|language| *language == Language::Chinese))
}

pub fn render(template: &impl Template) -> Result<Response> {
    let html = template
        .render()
        .map_err(|cause| Error::invalid(t!("can't show the page: {cause}", cause)))?;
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

/// What was asked.
impl Page {
    /// A field of the form or the address, or `""`.
    pub fn get(&self, name: &str) -> &str {
        self.form.get(name).or_else(|| self.query.get(name)).map_or("", String::as_str)
    }

    pub fn given(&self, name: &str) -> Option<&str> {
        Some(self.get(name).trim()).filter(|value| !value.is_empty())
    }

    /// A field of the form, with the line ends that it had before a browser sent it.
    pub fn typed(&self, name: &str) -> Option<String> {
        self.form.get(name).map(|text| text.replace("\r\n", "\n"))
    }

    /// The fields of the form whose names start with `prefix`, each without it.
    pub fn fields<'a>(&'a self, prefix: &'a str) -> impl Iterator<Item = (&'a str, &'a str)> {
        let fields = self.form.iter();
        fields.filter_map(move |(name, value)| Some((name.strip_prefix(prefix)?, value.as_str())))
    }

    pub fn date(&self, name: &str) -> Result<Option<Date>> {
        self.given(name).map(|day| parse_date(t!("the date to show"), day)).transpose()
    }

    /// The project that lists keep to. Like the language, it follows the reader from page to page.
    pub fn project(&self) -> Option<&str> {
        self.given("project")
    }

    pub fn filter(&self) -> Result<ListFilter<'_>> {
        Ok(ListFilter {
            sort: self.given("kind").map(str::parse).transpose()?,
            tag: self.given("tag"),
            project: self.project(),
            condition: self.given("status").map(str::parse).transpose()?,
            since: self.date("since")?,
            until: self.date("until")?,
        })
    }

    /// The same for two requests only if one form of one page was sent twice, unchanged.
    pub fn submission(&self) -> Option<String> {
        self.given("once")?;
        let whole = format!("{} {:?} {:?}", self.path, self.query, self.form);
        Some(hex::encode(Sha256::digest(whole)))
    }

    pub fn is_at(&self, path: &str) -> bool {
        self.path == path
    }

    pub fn is_chinese(&self) -> bool {
        self.language == Language::Chinese
    }

    pub fn time(&self, time: &Timestamp) -> String {
        crate::clock::shown(*time, self.now.time_zone())
    }
}

/// Where to go from here.
impl Page {
    pub fn to(&self, path: &str) -> String {
        self.link(path, &[])
    }

    pub fn to_with(&self, path: &str, name: &str, value: &str) -> String {
        self.link(path, &[(name, value)])
    }

    pub fn to_memory(&self, id: &str) -> String {
        self.to_with("/item", "id", id)
    }

    pub fn to_day(&self, day: &Date) -> String {
        self.to_with("/day", "date", &day.to_string())
    }

    /// A line of a file.
    pub fn to_line(&self, path: &str, line: &usize) -> String {
        format!("{}#L{line}", self.link("/file", &[("path", path), ("line", &line.to_string())]))
    }

    /// The message on a line of a raw file, in its conversation.
    pub fn to_message(&self, path: &str, line: &usize) -> String {
        self.link("/conversation", &[("path", path), ("line", &line.to_string())]) + "#said"
    }

    /// Every link is made here, to one of our own paths, so no text of a memory can be an address.
    pub fn link(&self, path: &str, parameters: &[(&str, &str)]) -> String {
        let mut all = BTreeMap::from(["lang", "project"].map(|name| (name, self.get(name))));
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
        let kept = pairs(&self.query).filter(|(name, _)| *name != "done");
        self.link(&self.path, &Vec::from_iter(kept.chain([(name, value)])))
    }

    pub fn here(&self) -> String {
        self.but("done", "")
    }

    pub fn in_other_language(&self) -> String {
        self.but("lang", if self.is_chinese() { "en" } else { "zh" })
    }

    /// After a change, so that reloading doesn't repeat it. `notice` is shown there.
    pub fn conclude(
        &self,
        path: &str,
        parameters: &[(&str, &str)],
        notice: Notice,
    ) -> Result<Response> {
        self.outcomes.keep(self.once.clone(), notice);
        redirect(&self.link(path, &[parameters, &[("done", &self.once)]].concat()))
    }

    /// As `conclude`, on the page that the form names in `back`, or else on that of the memory.
    pub fn conclude_back(&self, id: &str, notice: Notice) -> Result<Response> {
        let is_ours = |uri: &Uri| {
            uri.path()
                .strip_prefix('/')
                .is_some_and(|it| it.bytes().all(|b| b.is_ascii_lowercase()))
        };
        let back = self.get("back").parse().ok().filter(is_ours);
        match back.and_then(|uri: Uri| Some((Query::<Parameters>::try_from_uri(&uri).ok()?, uri))) {
            Some((query, uri)) => self.conclude(uri.path(), &Vec::from_iter(pairs(&query)), notice),
            None => self.conclude("/item", &[("id", id)], notice),
        }
    }

    /// Counted from 0.
    pub fn number(&self) -> usize {
        self.get("page").parse::<u16>().map_or(0, |page| usize::from(page.saturating_sub(1)))
    }

    /// Which places of a list this page has.
    pub fn window(&self, size: usize) -> Range<usize> {
        self.number() * size..(self.number() + 1) * size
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
}

pub fn redirect(address: &str) -> Result<Response> {
    Ok(Redirect::to(address).into_response())
}

fn pairs(parameters: &Parameters) -> impl Iterator<Item = (&str, &str)> {
    parameters.iter().map(|(name, value)| (name.as_str(), value.as_str()))
}
