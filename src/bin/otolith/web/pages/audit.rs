use askama::Template;
use axum::response::Response;
use otolith::Result;
use otolith::internal::{AuditEntry, looks_like_id};

use crate::web::choice::Choice;
use crate::web::page::{Page, Pager, render};
use crate::web::words;

const PAGE_SIZE: usize = 50;
/// The changes that people make by hand, and so look for.
const OFFERED: [&str; 11] = [
    "add", "edit", "keep", "mend", "drop", "undo", "complete", "archive", "reopen", "move",
    "forget",
];

#[derive(Template)]
#[template(path = "audit.html")]
struct Audit<'a> {
    page: &'a Page,
    choices: Vec<Choice>,
    entries: Vec<AuditEntry>,
    pager: Pager,
}

pub fn show(page: &Page) -> Result<Response> {
    let sought = page.get("file").trim().to_lowercase();
    let is_wanted = |entry: &AuditEntry| {
        let is_shown = match page.get("show") {
            "" => entry.is_change(),
            "reads" => !entry.is_change(),
            "all" => true,
            operation => entry.operation == operation,
        };
        is_shown
            && page.given("profile").is_none_or(|profile| entry.profile == profile)
            && (sought.is_empty()
                || entry.paths.iter().any(|it| it.to_lowercase().contains(&sought)))
    };
    let latest = page.workspace.latest_audited(page.window(PAGE_SIZE).end + 1, is_wanted)?;
    let (entries, pager) = page.paged(latest, PAGE_SIZE);
    let groups = [("reads", t!("Only reading")), ("all", t!("Reading and changes"))];
    let operations = groups.into_iter().chain(OFFERED.map(|name| (name, words::operation(name))));
    let profiles = page.workspace.viewable_profiles().into_iter().map(|name| (name, name));
    let choices = vec![
        Choice::new("show", t!("Operation"), page.get("show"), operations).or(t!("All changes")),
        Choice::new("profile", t!("Profile"), page.get("profile"), profiles).or(t!("Any")),
    ];
    render(&Audit { page, choices, entries, pager })
}

/// The log names an item by its folder and its ID.
fn id_in(path: &str) -> Option<&str> {
    path.rsplit('/').next().filter(|name| looks_like_id(name))
}
