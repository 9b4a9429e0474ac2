//! A labelled list to pick from, and those that several pages have.

use askama::Template;
use otolith::Result;
use otolith::internal::{NO_PROJECT, project_title};

use super::page::Page;
use super::words;

#[derive(Template)]
#[template(path = "choice.html")]
pub struct Choice {
    name: &'static str,
    label: &'static str,
    /// Each one's value and words.
    options: Vec<(String, String)>,
    chosen: String,
}

impl Choice {
    /// A value that is not among the `options` is added, so that the list shows what is in force.
    pub fn new<V: ToString, W: ToString>(
        name: &'static str,
        label: &'static str,
        chosen: &str,
        options: impl IntoIterator<Item = (V, W)>,
    ) -> Self {
        let options =
            options.into_iter().map(|(value, words)| (value.to_string(), words.to_string()));
        let mut options = Vec::from_iter(options);
        if !chosen.is_empty() && options.iter().all(|(value, _)| value != chosen) {
            options.push((chosen.into(), chosen.into()));
        }
        Self { name, label, options, chosen: chosen.into() }
    }

    /// With a first option that has no value.
    pub fn or(mut self, words: &str) -> Self {
        self.options.insert(0, (String::new(), words.into()));
        self
    }

    /// The kinds of item that there are, with notes and conversations.
    pub fn of_sorts(page: &Page) -> Result<Self> {
        let mut sorts = page.workspace.sorts()?;
        sorts.extend(page.get("kind").parse::<otolith::internal::RowSort>());
        let options = sorts.into_iter().map(|sort| (sort.name(), words::sort(sort.name())));
        Ok(Self::new("kind", t!("Kind"), page.get("kind"), options).or(t!("Any")))
    }

    /// The filter of every list. `None` where there are no projects.
    pub fn of_projects(page: &Page) -> Result<Option<Self>> {
        let mut options = project_options(page)?;
        let is_needed = !options.is_empty() || page.project().is_some();
        options.insert(0, (NO_PROJECT.into(), t!("No project").into()));
        let choice = Self::new("project", t!("Project"), page.get("project"), options);
        Ok(is_needed.then(|| choice.or(t!("All of memory"))))
    }
}

/// Each project's name, and what to call it: its whole name only if two have the same short one.
pub fn project_options(page: &Page) -> Result<Vec<(String, String)>> {
    let names = page.workspace.project_names()?;
    let option = |name: &String| {
        let title = project_title(name);
        let is_shared = names.iter().any(|other| other != name && project_title(other) == title);
        (name.clone(), if is_shared { name.clone() } else { title.into() })
    };
    Ok(names.iter().map(option).collect())
}
