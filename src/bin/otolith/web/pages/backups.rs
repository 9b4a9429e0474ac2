use askama::Template;
use axum::response::Response;
use otolith::internal::{Backup, BackupOptions};
use otolith::{Error, ErrorKind, Result};

use crate::web::notice::Notice;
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
        let made = workspace.backup(&BackupOptions::default(), now)?;
        let mut notice = Notice::saying(t!("{path} was made and verified.", path = made.path));
        notice.warn(made.warnings);
        return page.conclude("/backups", &[], notice);
    };
    // Only a listed backup, so that the form can't name any file on the machine.
    let listed = workspace.backups(now)?.into_iter().find(|backup| backup.name == name);
    let listed = listed.ok_or_else(|| {
        Error::invalid(t!("that backup is no longer there")).hint(t!("reload the list"))
    })?;
    let file = workspace.config().folder().join(&listed.path);
    let notice = match workspace.verify_backup(&file, None, now) {
        Ok(verified) => {
            Notice::saying(t!("{name} is whole, with {n} files.", name, n = verified.files))
        }
        Err(error) if error.kind() == ErrorKind::Damaged => {
            let problem = t!("{name} is damaged, and can't be restored. Make a new backup.", name);
            Notice { problems: vec![problem], ..Notice::default() }
        }
        Err(error) => return Err(error),
    };
    page.conclude("/backups", &[("page", page.get("page"))], notice)
}

fn size(bytes: &u64) -> String {
    indicatif::HumanBytes(*bytes).to_string()
}
