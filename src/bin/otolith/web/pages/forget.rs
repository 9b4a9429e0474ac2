use askama::Template;
use axum::response::Response;
use otolith::Result;
use otolith::internal::{Erasure, Removal, Target};

use crate::web::page::{Page, render};

#[derive(Template)]
#[template(path = "forget.html")]
struct Ask<'a> {
    page: &'a Page,
    removals: Vec<Removal>,
}

#[derive(Template)]
#[template(path = "forgotten.html")]
struct Done<'a> {
    page: &'a Page,
    removed: usize,
    /// A heading, and what stands under it.
    leftovers: [(&'a str, Vec<String>); 4],
}

pub fn ask(page: &Page) -> Result<Response> {
    render(&Ask { page, removals: page.workspace.preview_forget(&target(page), &page.now)?.places })
}

pub fn erase(page: &Page) -> Result<Response> {
    let Erasure { removed, backups, unchecked_backups, transcripts, remaining, warnings, .. } =
        page.workspace.forget(&target(page), &page.now)?;
    let leftovers = [
        (page.t("Not erased", "未能清除"), [remaining, warnings].concat()),
        (page.t("These backups still hold it", "这些备份里仍然有"), backups),
        (page.t("These backups could not be checked", "这些备份无法检查"), unchecked_backups),
        (
            page.t("The host's own transcripts still hold it", "宿主自己的对话记录里仍然有"),
            transcripts,
        ),
    ];
    render(&Done { page, removed, leftovers })
}

fn target(page: &Page) -> Target {
    page.given("id")
        .map_or_else(|| Target::Text(page.get("text").into()), |id| Target::Item(id.into()))
}
