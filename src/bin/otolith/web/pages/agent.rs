//! What the agent sees, made by the same calls as the hooks make.

use askama::Template;
use axum::response::Response;
use otolith::Result;
use otolith::internal::{Host, NO_PROJECT, Upcoming};

use crate::web::choice::{Choice, project_options};
use crate::web::page::{Page, render};

#[derive(Template)]
#[template(path = "agent.html")]
struct Agent<'a> {
    page: &'a Page,
    choices: Vec<Choice>,
    /// Each one's heading, its text, and what to say if that is empty.
    blocks: [(&'static str, String, &'static str); 2],
    is_light: bool,
}

pub fn show(page: &Page) -> Result<Response> {
    let named = Host::ALL.into_iter().find(|host| host.name() == page.get("host"));
    let upcoming = Upcoming {
        host: named.unwrap_or(Host::ClaudeCode),
        profile: page.given("profile").unwrap_or(page.workspace.profile()),
        project: page.project().filter(|name| *name != NO_PROJECT),
        prompt: page.get("prompt"),
        as_first: page.given("first").is_some(),
    };
    let preview = page.workspace.preview(upcoming, &page.now)?;
    let block = |tag: &str| {
        preview.blocks.iter().find(|block| block.starts_with(tag)).cloned().unwrap_or_default()
    };
    let profiles = page.workspace.viewable_profiles().into_iter().map(|name| (name, name));
    let hosts = Host::ALL.map(|host| (host.name(), host.title()));
    let mut choices = vec![
        Choice::new("profile", t!("Profile"), upcoming.profile, profiles),
        Choice::new("host", t!("Host"), upcoming.host.name(), hosts),
    ];
    let (projects, chosen) = (project_options(page)?, upcoming.project.unwrap_or_default());
    if !projects.is_empty() {
        choices.push(Choice::new("project", t!("Project"), chosen, projects).or(t!("No project")));
    }
    let blocks = [
        (
            t!("Recalled for this prompt"),
            block("<otolith-recall>"),
            t!("Nothing. No memory is relevant, or the context below has it already."),
        ),
        (
            t!("Start-up context"),
            block("<otolith-context>"),
            t!("Nothing. This conversation starts with no context."),
        ),
    ];
    render(&Agent { page, choices, blocks, is_light: preview.is_light })
}
