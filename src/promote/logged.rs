//! What the daily logs of the last weeks say, so that they don't say it again.

use std::collections::BTreeSet;

use jiff::ToSpan;
use jiff::civil::Date;

use super::Candidate;
use super::known::Neighbours;
use crate::Result;
use crate::store::daily_log::{self, Category};
use crate::store::document;
use crate::store::root::Root;
use crate::text::markdown;
use crate::text::sameness::{Gist, closes, restates, supersedes};

/// Said again after longer than this, a thing has probably happened again.
const DAYS: i64 = 30;

#[derive(Default)]
pub(super) struct Logged {
    read: BTreeSet<Date>,
    entries: Vec<Seen>,
    neighbours: Neighbours,
}

struct Seen {
    date: Date,
    category: Option<Category>,
    tags: Vec<String>,
    cites: Vec<String>,
}

impl Logged {
    /// Whether `candidate` is news to the logs. If so, it counts as logged from now on.
    pub fn admit(&mut self, root: &Root, candidate: &Candidate, gist: Gist) -> Result<bool> {
        let earliest = candidate.date.saturating_sub(DAYS.days());
        self.read_days(root, earliest, candidate.date)?;
        let is_news = !self.repeats(candidate, &gist, earliest);
        if is_news {
            let (tags, cites) = (candidate.tags.clone(), candidate.cites.clone());
            self.entries.push(Seen {
                date: candidate.date,
                category: Some(candidate.category),
                tags,
                cites,
            });
            self.neighbours.add(gist);
        }
        Ok(is_news)
    }

    /// Only the latest word on a subject counts: a setting put back, or a task reopened, is news.
    fn repeats(&self, candidate: &Candidate, gist: &Gist, earliest: Date) -> bool {
        let is_pending = candidate.category == Category::Pending;
        let mut near: Vec<(&Seen, &Gist)> =
            self.neighbours.near(gist).map(|(at, gist)| (&self.entries[at], gist)).collect();
        near.retain(|(seen, _)| (earliest..=candidate.date).contains(&seen.date));
        near.retain(|(seen, _)| {
            seen.tags.is_empty() || candidate.tags.iter().all(|tag| seen.tags.contains(tag))
        });
        near.sort_by_key(|(seen, _)| std::cmp::Reverse(seen.date));
        let mut overtaken = false;
        near.into_iter().any(|(seen, logged)| {
            let same_side =
                seen.category.is_none_or(|category| (category == Category::Pending) == is_pending);
            let repeats = same_side
                && restates(gist, logged)
                && (!overtaken || seen.cites == candidate.cites);
            overtaken |= same_side && supersedes(gist, logged)
                || is_pending && !same_side && closes(logged, gist);
            repeats
        })
    }

    fn read_days(&mut self, root: &Root, first: Date, last: Date) -> Result<()> {
        for date in first.series(1.day()).take_while(|date| *date <= last) {
            if self.read.contains(&date) {
                continue;
            }
            let path = daily_log::path_for(date);
            // An older log that can't be read can only let a repeat in. The one to be written must be read.
            let text = root
                .read_text(&path)
                .or_else(|error| if date < last { Ok(None) } else { Err(error) })?;
            for passage in document::read(&path, &text.unwrap_or_default()).passages {
                let text = markdown::without_closing_tags(&passage.text);
                self.neighbours.add(Gist::of(text));
                let category = daily_log::category_of(&passage);
                self.entries.push(Seen {
                    date,
                    category,
                    tags: passage.tags,
                    cites: passage.cites,
                });
            }
            self.read.insert(date);
        }
        Ok(())
    }
}
