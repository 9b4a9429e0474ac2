//! A memory as lists show it, be it an item, a line of a note or a search's hit.

use jiff::civil::Date;
use otolith::internal::{Condition, ListRow, project_title};
use otolith::{Hit, Item};

use super::page::Page;
use super::{markdown, words};

const SHOWN_CHARACTERS: usize = 400;

pub struct Card {
    pub href: String,
    /// Its kind, section or speaker, in English, which also picks its colour.
    pub sort: String,
    pub title: Option<String>,
    pub html: String,
    pub date: Option<Date>,
    pub due: Option<String>,
    pub place: String,
    pub tags: Vec<String>,
    pub project: Option<String>,
    pub is_guess: bool,
    pub is_tainted: bool,
    pub condition: Condition,
}

impl Card {
    pub fn of_item(page: &Page, item: &Item) -> Self {
        let today = page.now.date();
        let condition = Condition::of(item.status, item.is_expired(today));
        Self {
            href: page.to_memory(&item.id),
            sort: match item.section() {
                Some(section) => section.to_string(),
                None if item.is_entry() => "note".into(),
                None => item.kind.to_string(),
            },
            title: item.has_own_title().then(|| item.title.clone()),
            html: markdown::inline(page, &shortened(&item.text, SHOWN_CHARACTERS), ""),
            date: item.date,
            due: words::due(item, today).filter(|_| condition == Condition::Active),
            place: item.id.clone(),
            tags: item.tags.clone(),
            project: item.project.clone(),
            is_guess: item.is_guess(),
            is_tainted: false,
            condition,
        }
    }

    pub fn of_hit(page: &Page, hit: &Hit, query: &str) -> Self {
        Self {
            href: match (&hit.id, &hit.speaker) {
                (Some(id), _) => page.to_memory(id),
                (None, Some(_)) => page.to_message(&hit.path, &hit.start_line),
                (None, None) => page.to_line(&hit.path, &hit.start_line),
            },
            sort: (hit.kind.map(|kind| kind.to_string()))
                .or(hit.speaker.clone())
                .unwrap_or_else(|| "note".into()),
            title: hit.heading.clone(),
            html: markdown::passage(page, &hit.snippet, query),
            date: hit.date,
            due: None,
            place: hit.id.clone().unwrap_or_else(|| format!("{}:{}", hit.path, hit.start_line)),
            tags: Vec::new(),
            project: hit.project.clone(),
            is_guess: hit.guess,
            is_tainted: hit.tainted,
            condition: hit.status.map_or(Condition::Active, Condition::from),
        }
    }

    pub fn of_rows(page: &Page, rows: Vec<ListRow>) -> Vec<Self> {
        let card = |ListRow { mut hit, tags, condition, .. }| {
            hit.snippet = shortened(&hit.snippet, SHOWN_CHARACTERS);
            Self { tags, condition, ..Self::of_hit(page, &hit, "") }
        };
        rows.into_iter().map(card).collect()
    }

    pub fn sort_name(&self) -> &str {
        words::sort(&self.sort)
    }

    /// Why it no longer holds.
    pub fn status(&self) -> Option<&'static str> {
        (self.condition != Condition::Active).then(|| words::condition(&self.condition))
    }

    pub fn project_title(&self) -> Option<&str> {
        self.project.as_deref().map(project_title)
    }
}

pub fn shortened(text: &str, characters: usize) -> String {
    let mut start: String = text.chars().take(characters).collect();
    start.extend((start.len() < text.len()).then_some('…'));
    start
}
