use askama::Template;
use axum::response::Response;
use otolith::internal::{Changed, NO_PROJECT};
use otolith::{Error, Result};

use crate::web::choice::{Choice, project_options};
use crate::web::item_form::ItemForm;
use crate::web::notice::Notice;
use crate::web::page::{Page, refused, render};

#[derive(Template)]
#[template(path = "add.html")]
struct Add<'a> {
    page: &'a Page,
    form: ItemForm,
    projects: Option<Choice>,
    refusal: Option<&'a Error>,
}

pub fn show(page: &Page) -> Result<Response> {
    render(&Add::new(page, ItemForm::default(), None)?)
}

pub fn save(page: &Page) -> Result<Response> {
    let blank = ItemForm::default();
    let form = ItemForm::typed(page, &blank, &blank);
    let saved = form.changes(&blank).and_then(|mut fields| {
        fields.text.get_or_insert_default();
        page.workspace.add_in(page.given("belongs"), &fields, &page.now)
    });
    match saved {
        Ok(saved) => {
            let done = if saved.duplicate { t!("That was stored already.") } else { t!("Saved.") };
            let (id, mut notice) = (saved.id.clone(), Notice::saying(done));
            notice.take_in(Changed { saved, revision: None });
            page.conclude("/item", &[("id", &id)], notice)
        }
        Err(error) => refused(&error, &Add::new(page, form, Some(&error))?),
    }
}

impl<'a> Add<'a> {
    fn new(page: &'a Page, form: ItemForm, refusal: Option<&'a Error>) -> Result<Self> {
        let options = project_options(page)?;
        let browsed = page.project().filter(|name| *name != NO_PROJECT).unwrap_or_default();
        let chosen = page.typed("belongs").unwrap_or(browsed.into());
        let projects = (!options.is_empty())
            .then(|| Choice::new("belongs", t!("Project"), &chosen, options).or(t!("No project")));
        Ok(Self { page, form, projects, refusal })
    }
}
