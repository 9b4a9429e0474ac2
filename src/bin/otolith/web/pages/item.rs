//! One memory: where it came from, what became of it, and changing it.

use askama::Template;
use axum::response::Response;
use otolith::internal::{Changed, Condition, Destination, EVERYWHERE_TAG, Inspected, Version};
use otolith::{Confidence, Error, ErrorKind, Item, ItemFields, Kind, Result, Status};

use crate::web::card::Card;
use crate::web::choice::{Choice, project_options};
use crate::web::item_form::ItemForm;
use crate::web::link_graph::LinkGraph;
use crate::web::notice::Notice;
use crate::web::page::{Page, refused, render};
use crate::web::{markdown, words};

/// In place of a project's name.
const EVERYWHERE: &str = "*";

#[derive(Template)]
#[template(path = "item.html")]
struct Memory<'a> {
    page: &'a Page,
    inspected: &'a Inspected,
    card: Card,
    rival: Option<Card>,
    replaced: Vec<Card>,
    graph: Option<LinkGraph>,
    /// What the form holds: the item's own values or, after a refusal, what was typed.
    form: ItemForm,
    /// The item's own values, by which a later request tells what was typed.
    shown: String,
    places: Option<Choice>,
    can_change: bool,
    refusal: Option<&'a Error>,
}

pub fn show(page: &Page) -> Result<Response> {
    let inspected = page.workspace.inspect(page.get("id"), &page.now)?;
    render(&Memory::new(page, &inspected, ItemForm::of(&inspected.item), None)?)
}

/// Saves what was typed, along with whatever the button that was pressed stands for.
pub fn change(page: &Page) -> Result<Response> {
    let (workspace, now) = (&page.workspace, &page.now);
    let inspected = workspace.inspect(page.get("id"), now)?;
    let (item, revision) = (&inspected.item, page.get("version"));
    let current = ItemForm::of(item);
    let shown = serde_json::from_str(page.get("shown")).unwrap_or_else(|_| current.clone());
    let form = ItemForm::typed(page, &shown, &current);
    let save = |mut fields: ItemFields| {
        let done = with_button(page, item, &mut fields)?;
        Ok((done, workspace.edit_unless_changed(&item.id, revision, &fields, now)?))
    };
    let is_drop = page.given("drop").is_some();
    let changed = match is_drop {
        true => workspace.drop_unless_changed(&item.id, revision, now).map(|it| (dropped(), it)),
        false => form.changes(&current).and_then(save),
    };
    let (done, changed) = match changed {
        Ok(changed) => changed,
        Err(error) => return refused(&error, &Memory::new(page, &inspected, form, Some(&error))?),
    };
    let (id, mut notice) = (changed.saved.id.clone(), Notice::saying(done));
    notice.is_partial = is_drop;
    notice.take_in(changed);
    // A program that posts by itself may follow no redirect, and would miss the warnings.
    if page.submission().is_none() && !notice.problems.is_empty() {
        return show(&Page { notice: Some(notice), ..page.clone() });
    }
    page.conclude_back(&id, notice)
}

pub fn dropped() -> &'static str {
    t!("Dropped. It won't be made again from the same words.")
}

pub fn move_to_project(page: &Page) -> Result<Response> {
    let destination = match page.get("belongs") {
        "" => Destination::Personal,
        EVERYWHERE => Destination::Everywhere,
        name => Destination::Project(name.as_ref()),
    };
    let saved = page.workspace.move_memory(page.get("id"), destination, &page.now)?;
    let (id, mut notice) = (saved.id.clone(), Notice::saying(t!("Moved.")));
    notice.take_in(Changed { saved, revision: None });
    page.conclude_back(&id, notice)
}

pub fn undo(page: &Page) -> Result<Response> {
    let memories = Vec::from_iter(page.fields("undo."));
    let Some((first, _)) = memories.first() else {
        return Err(Error::invalid(t!("the form could not be read")));
    };
    let mut notice = Notice::saying(t!("Undone."));
    notice.warn(page.workspace.undo_unless_changed(&memories, &page.now)?);
    page.conclude_back(first, notice)
}

/// Adds what the button stands for to `fields`, and says what will have been done.
fn with_button(page: &Page, item: &Item, fields: &mut ItemFields) -> Result<&'static str> {
    fields.status = page.given("status").map(str::parse).transpose()?;
    fields.confidence = page.given("keep").map(|_| Confidence::High);
    // An item that is restored and still expired would be archived again that night.
    if fields.status == Some(Status::Active) && item.is_expired(page.now.date()) {
        fields.expires.get_or_insert(None);
    }
    Ok(match fields.status {
        Some(Status::Completed) if item.every.is_some() => t!("Completed, until its next date."),
        Some(Status::Completed) => t!("Completed."),
        Some(Status::Archived) => t!("Archived."),
        Some(_) => t!("Restored."),
        None if fields.confidence.is_some() => t!("Kept. It is sure from now on."),
        None => t!("Saved."),
    })
}

impl<'a> Memory<'a> {
    fn new(
        page: &'a Page,
        inspected: &'a Inspected,
        form: ItemForm,
        refusal: Option<&'a Error>,
    ) -> Result<Self> {
        let (item, card) = (&inspected.item, |item| Card::of_item(page, item));
        let mut places = project_options(page)?;
        let has_projects = page.workspace.is_owner() && !places.is_empty();
        places.insert(0, (EVERYWHERE.into(), t!("Every project").into()));
        let is_everywhere = item.tags.iter().any(|tag| tag == EVERYWHERE_TAG);
        let place = item.project.as_deref().unwrap_or(if is_everywhere { EVERYWHERE } else { "" });
        let places = Choice::new("belongs", t!("Belongs to"), place, places).or(t!("No project"));
        Ok(Self {
            page,
            inspected,
            card: card(item),
            rival: inspected.rival.as_ref().map(card),
            replaced: inspected.replaced.iter().map(card).collect(),
            graph: LinkGraph::new(inspected),
            form,
            shown: serde_json::to_string(&ItemForm::of(item)).unwrap_or_default(),
            places: has_projects.then_some(places),
            can_change: page.workspace.may_write() && !inspected.is_dropped,
            refusal,
        })
    }

    /// For a distilled item: its line where that now stands, or else where it stood.
    fn source_line(&self) -> Option<(&str, usize)> {
        let (path, lines) = self.inspected.item.source.as_ref()?.rsplit_once(':')?;
        let then = lines.split('-').next()?.parse().ok().filter(|_| path.ends_with(".md"))?;
        let found = self.inspected.note_lines.iter().find(|note| note.path == path);
        Some((path, found.map_or(then, |note| note.line)))
    }

    /// Whether its text is short enough to be the page's heading.
    fn is_one_line(&self) -> bool {
        let item = &self.inspected.item;
        !item.has_own_title() && !item.text.contains('\n') && item.text.len() < 400
    }
}

fn status_of(version: &Version) -> Option<&'static str> {
    let status = version.status.filter(|status| *status != Status::Active)?;
    Some(words::condition(&Condition::of(status, false)))
}
