//! A memory as lists show it, be it an item, a log entry or a search's hit.

use jiff::civil::Date;
use otolith::internal::{Promotion, marked};
use otolith::{Hit, Item, Status};

use super::page::Page;

const SHOWN_CHARACTERS: usize = 400;

pub struct Card {
    pub href: String,
    /// Its kind, category or speaker, in English, which also picks its colour.
    pub label: String,
    pub title: Option<String>,
    /// Its text in pieces, each with whether it matches the query.
    pub pieces: Vec<(String, bool)>,
    pub date: Option<Date>,
    pub place: String,
    pub tags: Vec<String>,
    /// Why it no longer holds.
    pub status: Option<String>,
}

impl Card {
    pub fn of_item(page: &Page, item: &Item) -> Self {
        let mut text: String = item.text.chars().take(SHOWN_CHARACTERS).collect();
        text.extend((text.len() < item.text.len()).then_some('…'));
        Self {
            href: page.to_with("/item", "id", &item.id),
            label: item.kind.to_string(),
            title: item.has_own_title().then(|| item.title.clone()),
            pieces: vec![(text, false)],
            date: item.date,
            place: item.id.clone(),
            tags: item.tags.clone(),
            status: match item.status {
                Status::Active => item.is_expired(page.now.date()).then(|| "expired".into()),
                status => Some(status.to_string()),
            },
        }
    }

    pub fn of_hit(page: &Page, hit: &Hit, query: &str) -> Self {
        Self {
            href: hit.id.as_ref().map_or_else(
                || page.to_line(&hit.path, &hit.start_line),
                |id| page.to_with("/item", "id", id),
            ),
            label: hit
                .kind
                .map(|kind| kind.to_string())
                .or(hit.speaker.clone())
                .unwrap_or_else(|| "note".into()),
            title: hit.heading.clone(),
            pieces: marked(&hit.snippet, query, page.now.date()),
            date: hit.date,
            place: hit.id.clone().unwrap_or_else(|| format!("{}:{}", hit.path, hit.start_line)),
            tags: Vec::new(),
            status: hit.status.map(|status| status.to_string()),
        }
    }

    pub fn of_promotion(page: &Page, promotion: &Promotion) -> Self {
        let Promotion { id, path, line, .. } = promotion;
        Self {
            href: id
                .as_ref()
                .map_or_else(|| page.to_line(path, line), |id| page.to_with("/item", "id", id)),
            label: promotion.category.to_string(),
            title: None,
            pieces: vec![(promotion.text.clone(), false)],
            date: Some(promotion.date),
            place: id.clone().unwrap_or_else(|| path.clone()),
            tags: Vec::new(),
            status: None,
        }
    }
}
