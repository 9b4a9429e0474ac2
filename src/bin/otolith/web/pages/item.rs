use askama::Template;
use axum::response::Response;
use otolith::internal::Inspected;
use otolith::{Error, ErrorKind, Item, ItemFields, Kind, Result, Saved, Status};

use crate::commands::item_flags::parse_expiry;
use crate::web::card::Card;
use crate::web::link_graph::LinkGraph;
use crate::web::page::{Page, refused, render};

#[derive(Template)]
#[template(path = "item.html")]
struct Memory<'a> {
    page: &'a Page,
    inspected: &'a Inspected,
    card: Card,
    history: Vec<Card>,
    graph: Option<LinkGraph>,
    /// What the form holds: the item's own values or, after a refusal, what was typed.
    form: Form,
    /// The item's own values, by which a later request tells what was typed.
    shown: String,
    refusal: Option<&'a Error>,
    /// An edit that left something for the owner to do.
    saved: Option<&'a Saved>,
}

#[derive(Template)]
#[template(path = "unsaved.html")]
pub struct Unsaved<'a> {
    pub page: &'a Page,
    pub error: &'a Error,
}

#[derive(serde::Serialize, serde::Deserialize)]
struct Form {
    title: String,
    text: String,
    kind: String,
    tags: String,
    expires: String,
    private: bool,
}

impl Form {
    fn of(item: &Item) -> Self {
        Self {
            title: if item.has_own_title() { item.title.clone() } else { String::new() },
            text: item.text.clone(),
            kind: item.kind.to_string(),
            tags: item.tags.join(", "),
            expires: item.expires.map(|day| day.to_string()).unwrap_or_default(),
            private: item.is_private(),
        }
    }

    fn typed(page: &Page) -> Self {
        let [title, text, kind, tags, expires] = ["title", "text", "kind", "tags", "expires"]
            .map(|name| page.get(name).replace("\r\n", "\n"));
        Self { title, text, kind, tags, expires, private: page.given("private").is_some() }
    }

    /// What was changed from `shown`, over what the item has by now.
    fn rebased(self, shown: Self, current: Self) -> Self {
        fn pick<T: PartialEq>(typed: T, shown: T, current: T) -> T {
            if typed == shown { current } else { typed }
        }
        Self {
            title: pick(self.title, shown.title, current.title),
            text: pick(self.text, shown.text, current.text),
            kind: pick(self.kind, shown.kind, current.kind),
            tags: pick(self.tags, shown.tags, current.tags),
            expires: pick(self.expires, shown.expires, current.expires),
            private: pick(self.private, shown.private, current.private),
        }
    }

    /// Only what differs from `shown`, so that a field that was left alone is not rewritten.
    fn changes(&self, shown: &Self) -> Result<ItemFields> {
        let changed = |typed: &String, shown: &String| (typed != shown).then(|| typed.clone());
        let mut fields = ItemFields::default();
        fields.title = changed(&self.title, &shown.title);
        fields.text = changed(&self.text, &shown.text);
        fields.kind = changed(&self.kind, &shown.kind).map(|kind| kind.parse()).transpose()?;
        fields.tags = changed(&self.tags, &shown.tags).map(|tags| vec![tags]);
        fields.expires =
            changed(&self.expires, &shown.expires).map(|day| parse_expiry(&day)).transpose()?;
        fields.private = (self.private != shown.private).then_some(self.private);
        Ok(fields)
    }
}

pub fn show(page: &Page) -> Result<Response> {
    let inspected = page.workspace.inspect(page.get("id"), &page.now)?;
    render(&Memory::new(page, &inspected, Form::of(&inspected.item), None))
}

/// Saves the form or, if the button named a status, sets that.
pub fn change(page: &Page) -> Result<Response> {
    let inspected = match page.workspace.inspect(page.get("id"), &page.now) {
        Ok(inspected) => inspected,
        Err(error) => return refused(&error, &Unsaved { page, error: &error }),
    };
    let item = &inspected.item;
    let (form, fields) = match page.given("status") {
        Some(status) => (Form::of(item), Ok(with_status(item, status.parse()?, page))),
        None => {
            let shown = serde_json::from_str(page.get("shown")).unwrap_or_else(|_| Form::of(item));
            let form = Form::typed(page).rebased(shown, Form::of(item));
            let fields = form.changes(&Form::of(item));
            (form, fields)
        }
    };
    let save = |fields| {
        page.workspace.edit_unless_changed(&item.id, page.get("version"), &fields, &page.now)
    };
    match fields.and_then(save) {
        Ok(saved) if !saved.warnings.is_empty() => {
            let inspected = page.workspace.inspect(&saved.id, &page.now)?;
            let memory = Memory::new(page, &inspected, Form::of(&inspected.item), None);
            render(&Memory { saved: Some(&saved), ..memory })
        }
        Ok(saved) => page.redirect(
            "/item",
            &[("id", &saved.id), ("done", if saved.masked { "masked" } else { "saved" })],
        ),
        Err(error) => refused(&error, &Memory::new(page, &inspected, form, Some(&error))),
    }
}

/// An item that is restored and still expired would be archived again that night.
fn with_status(item: &Item, status: Status, page: &Page) -> ItemFields {
    let mut fields = ItemFields::default();
    fields.status = Some(status);
    fields.expires = (status == Status::Active && item.is_expired(page.now.date())).then_some(None);
    fields
}

impl<'a> Memory<'a> {
    fn new(
        page: &'a Page,
        inspected: &'a Inspected,
        form: Form,
        refusal: Option<&'a Error>,
    ) -> Self {
        let history = inspected.history.iter().map(|item| Card::of_item(page, item)).collect();
        Self {
            page,
            inspected,
            card: Card::of_item(page, &inspected.item),
            history,
            graph: LinkGraph::new(inspected),
            form,
            shown: serde_json::to_string(&Form::of(&inspected.item)).unwrap_or_default(),
            refusal,
            saved: None,
        }
    }
}
