//! What the agent sees, made by the same calls as the hooks make.

use askama::Template;
use axum::response::Response;
use otolith::internal::Turn;
use otolith::{Error, Result, Workspace};

use crate::web::page::{Page, render};

/// Its own name, so that a preview doesn't use up a real host's first context of the day.
const HOST: &str = "page";

#[derive(Template)]
#[template(path = "agent.html")]
struct Agent<'a> {
    page: &'a Page,
    context: Option<String>,
    recall: Option<String>,
}

pub fn show(page: &Page) -> Result<Response> {
    let profile = page.given("profile").unwrap_or(page.workspace.profile());
    if !page.workspace.viewable_profiles().contains(&profile) {
        return Err(Error::invalid("there is no such profile").hint("pick one from the list"));
    }
    let borrowed = (profile != page.workspace.profile())
        .then(|| Workspace::open_as(page.workspace.config().clone(), profile))
        .transpose()?;
    let workspace = borrowed.as_ref().unwrap_or(&page.workspace);
    let (prompt, first) = (page.get("prompt"), page.given("later").is_none());
    let blocks = match page.get("host") {
        // The plugin gives anyone else nothing.
        "openclaw" if !workspace.is_owner() => Vec::new(),
        "openclaw" => {
            let turn = Turn {
                host: HOST,
                prompt,
                seen: "",
                first,
                memory_file_unseen: false,
                standing: Some(""),
            };
            workspace.prepare_turn(turn, &page.now)?
        }
        _ => workspace.preview_conversation(HOST, prompt, first, &page.now)?,
    };
    let block = |tag: &str| blocks.iter().find(|block| block.starts_with(tag)).cloned();
    render(&Agent { page, context: block("<otolith-context>"), recall: block("<otolith-recall>") })
}
