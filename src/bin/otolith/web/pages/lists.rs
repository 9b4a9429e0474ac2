//! Tags, topics and weekly reports: each a list of links.

use askama::Template;
use axum::response::Response;
use otolith::Result;
use otolith::internal::Titled;

use crate::web::page::{Page, Pager, render};

const PAGE_SIZE: usize = 60;

#[derive(Template)]
#[template(path = "list.html")]
struct List<'a> {
    page: &'a Page,
    title: &'a str,
    /// What to say when there is nothing.
    empty: &'a str,
    /// Each one's address, name and description.
    links: Vec<(String, String, String)>,
    pager: Pager,
}

pub fn tags(page: &Page) -> Result<Response> {
    let (tags, pager) = page.paged(page.workspace.tags(false, &page.now)?.tags, PAGE_SIZE);
    let links = tags.iter().map(|tag| {
        (page.to_with("/timeline", "tag", &tag.tag), format!("#{}", tag.tag), tag.count.to_string())
    });
    let empty = page.t(
        "No item has a tag yet. Open one to give it some.",
        "还没有带标签的记忆。打开一条即可添加。",
    );
    render(&List { page, title: page.t("Tags", "标签"), empty, links: links.collect(), pager })
}

pub fn topics(page: &Page) -> Result<Response> {
    let empty = page.t(
        "No topics yet. Each Saturday the week is folded into them.",
        "还没有主题。每周六会把一周的记录归入主题。",
    );
    files(page, page.t("Topics", "主题"), empty, page.workspace.topics()?)
}

pub fn reports(page: &Page) -> Result<Response> {
    let empty = page.t(
        "No reports yet. One is written each Sunday evening.",
        "还没有周报。每周日晚上会写一份。",
    );
    files(page, page.t("Weekly reports", "周报"), empty, page.workspace.reports()?)
}

pub fn write_report(page: &Page) -> Result<Response> {
    page.redirect("/file", &[("path", &page.workspace.report(page.now.date(), &page.now)?.path)])
}

fn files(page: &Page, title: &str, empty: &str, files: Vec<Titled>) -> Result<Response> {
    let (files, pager) = page.paged(files, PAGE_SIZE);
    let links = files
        .into_iter()
        .map(|file| (page.to_with("/file", "path", &file.path), file.name, file.description));
    render(&List { page, title, empty, links: links.collect(), pager })
}
