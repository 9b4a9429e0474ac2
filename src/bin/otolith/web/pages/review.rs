//! The queue of what the judge and upkeep made, and the owner's rulings on it.

use askama::Template;
use axum::response::Response;
use otolith::internal::{Promotion, ReviewReason, Ruling};
use otolith::{Error, Item, Result};

use crate::web::card::Card;
use crate::web::choice::Choice;
use crate::web::notice::Notice;
use crate::web::page::{Page, Pager, redirect, render};
use crate::web::{markdown, words};

const PAGE_SIZE: usize = 25;

#[derive(Template)]
#[template(path = "review.html")]
struct Review<'a> {
    page: &'a Page,
    waiting: usize,
    /// Each part of the queue: its reason, its name and its length.
    tabs: Vec<(&'static str, &'static str, usize)>,
    choices: Vec<Choice>,
    promotions: Vec<Promotion>,
    pager: Pager,
}

pub fn show(page: &Page) -> Result<Response> {
    let reason = page.given("why").map(str::parse).transpose()?;
    let window = page.window(PAGE_SIZE);
    let queue = page.workspace.review_queue(page.project(), reason, window.clone(), &page.now)?;
    let count = |wanted: Option<ReviewReason>| -> usize {
        let counts = queue.counts.iter().filter(|(own, _)| wanted.is_none_or(|it| it == *own));
        counts.map(|(_, count)| count).sum()
    };
    if queue.promotions.is_empty() && page.number() > 0 {
        let kept = ["why", "done"].map(|name| (name, page.get(name)));
        return redirect(&page.link("/review", &kept));
    }
    let tabs = [
        (None, t!("Everything")),
        (Some(ReviewReason::Conflict), t!("Conflicts")),
        (Some(ReviewReason::Guess), t!("Guesses")),
        (Some(ReviewReason::Unseen), t!("Already sure")),
    ];
    render(&Review {
        page,
        waiting: count(None),
        tabs: tabs.map(|(it, name)| (it.map_or("", ReviewReason::name), name, count(it))).into(),
        choices: Vec::from_iter(Choice::of_projects(page)?),
        pager: page.pager(page.number(), count(reason) > window.end),
        promotions: queue.promotions,
    })
}

/// Rules on the entry that the form names by its `key`, or on all that were picked.
pub fn rule(page: &Page) -> Result<Response> {
    let ruling = |typed: Option<String>, shown: Option<String>| match (page.get("ruling"), typed) {
        ("drop", _) => Ok(Ruling::Drop),
        ("mend", Some(text)) => Ok(Ruling::Mend(text)),
        // Keeping keeps what was typed too.
        ("keep", Some(text)) if shown.is_none_or(|shown| shown != text) => Ok(Ruling::Mend(text)),
        ("keep", _) => Ok(Ruling::Keep),
        _ => Err(Error::invalid(t!("the form could not be read"))),
    };
    let picked = |(key, _)| Ok((key, ruling(page.typed(&format!("text.{key}")), None)?));
    let rulings = match page.given("key") {
        Some(key) => vec![(key, ruling(page.typed("text"), page.typed("shown"))?)],
        None => page.fields("pick.").map(picked).collect::<Result<_>>()?,
    };
    let outcomes = page.workspace.review(&rulings, &page.now)?;
    let n = outcomes.iter().filter(|outcome| outcome.is_ok()).count();
    let mut notice = Notice::saying(match &rulings[..] {
        [] => t!("Nothing was selected.").into(),
        [(_, Ruling::Drop)] => super::item::dropped().into(),
        [(_, Ruling::Keep)] => t!("Kept. It is sure from now on.").into(),
        [(_, Ruling::Mend(_))] => t!("Saved.").into(),
        [(_, Ruling::Drop), ..] => t!("Dropped {n} memory." | "Dropped {n} memories.", n),
        _ => t!("Kept {n} memory." | "Kept {n} memories.", n),
    });
    notice.is_partial = n < rulings.len() || page.get("ruling") == "drop";
    for outcome in outcomes {
        match outcome {
            Ok(changed) => notice.take_in(changed),
            Err(error) if rulings.len() == 1 => return Err(error),
            Err(error) => notice.problems.push(error.to_string()),
        }
    }
    page.conclude("/review", &["why", "page", "at"].map(|name| (name, page.get(name))), notice)
}

impl Review<'_> {
    fn card(&self, memory: &Item) -> Card {
        Card::of_item(self.page, memory)
    }

    fn is_at_tab(&self, reason: &str) -> bool {
        self.page.get("why") == reason
    }

    fn to_tab(&self, reason: &str) -> String {
        self.page.to_with("/review", "why", reason)
    }
}

fn why(promotion: &Promotion) -> &'static str {
    match (promotion.reason, promotion.memory.cites.is_empty()) {
        (ReviewReason::Conflict, _) => {
            t!("This guess contradicts the sure memory below. Keeping it replaces that one.")
        }
        (ReviewReason::Guess, false) => t!(
            "The judge guessed that this matters. Search finds it, but your agent is not told it as a fact until you keep it."
        ),
        (ReviewReason::Guess, true) => t!(
            "This is only a guess. Search finds it, but your agent is not told it as a fact until you keep it."
        ),
        (ReviewReason::Unseen, false) => {
            t!("The judge took this from a conversation. It counts already.")
        }
        (ReviewReason::Unseen, true) => t!("Upkeep took this from a note. It counts already."),
    }
}
