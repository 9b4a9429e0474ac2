use askama::Template;
use axum::response::Response;
use otolith::internal::{Backup, BackupOptions};
use otolith::{Error, Result};

use crate::web::page::{Page, Pager, render};

#[derive(Template)]
#[template(path = "backups.html")]
struct Backups<'a> {
    page: &'a Page,
    backups: Vec<Backup>,
    pager: Pager,
}

pub fn show(page: &Page) -> Result<Response> {
    let (backups, pager) = page.paged(page.workspace.backups(&page.now)?, 30);
    render(&Backups { page, backups, pager })
}

/// Verifies the backup that the form names, or makes one.
pub fn act(page: &Page) -> Result<Response> {
    let (workspace, now) = (&page.workspace, &page.now);
    let Some(name) = page.given("verify") else {
        workspace.backup(&BackupOptions::default(), now)?;
        return page.redirect("/backups", &[("done", "backup")]);
    };
    // Only a listed backup, so that the form can't name any file on the machine.
    let listed = workspace.backups(now)?.into_iter().find(|backup| backup.name == name);
    let listed =
        listed.ok_or_else(|| Error::invalid("there is no such backup").hint("reload the list"))?;
    workspace.verify_backup(&workspace.config().folder().join(&listed.path), None, now)?;
    page.redirect("/backups", &[("done", "verified")])
}

fn size(bytes: &u64) -> String {
    indicatif::HumanBytes(*bytes).to_string()
}
