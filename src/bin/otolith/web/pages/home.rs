use askama::Template;
use axum::response::Response;
use jiff::Timestamp;
use otolith::Result;
use otolith::internal::RowSort;

use super::agenda::USUAL_DAYS;
use crate::web::card::Card;
use crate::web::choice::Choice;
use crate::web::heat_map::HeatMap;
use crate::web::page::{Page, render};
use crate::web::words;

const NEWEST: usize = 8;
const COMING: usize = 4;
/// `doctor` reads every file. With more memories than this, it runs only when it is asked for.
const MOST_CHECKED_UNASKED: usize = 2000;

#[derive(Template)]
#[template(path = "home.html")]
struct Home<'a> {
    page: &'a Page,
    choices: Vec<Choice>,
    counts: Vec<(RowSort, usize)>,
    most_of_a_kind: usize,
    heat_map: HeatMap,
    cards: Vec<Card>,
    is_empty: bool,
    coming: Vec<Card>,
    to_review: usize,
    checks_health: bool,
    last_capture: Option<Timestamp>,
    last_backup: Option<Timestamp>,
}

pub fn show(page: &Page) -> Result<Response> {
    let (workspace, project, now) = (&page.workspace, page.project(), &page.now);
    let counts = workspace.count_by_sort(project, now)?;
    let awaiting = workspace.awaiting(project, USUAL_DAYS, now)?;
    // What has been overdue for longest makes room.
    let overdue = awaiting.coming.iter().filter(|(coming, _)| coming.overdue).count();
    let hidden = awaiting.coming.len().saturating_sub(COMING);
    let coming = awaiting.coming.iter().skip(overdue.saturating_sub(COMING / 2).min(hidden));
    let coming = coming.take(COMING).map(|(coming, _)| Card::of_item(page, &coming.item));
    let of_items = counts.iter().filter(|(sort, _)| **sort != RowSort::Note);
    render(&Home {
        page,
        choices: Vec::from_iter(Choice::of_projects(page)?),
        most_of_a_kind: of_items.map(|(_, count)| *count).max().unwrap_or(1),
        checks_health: project.is_none() && counts.values().sum::<usize>() <= MOST_CHECKED_UNASKED,
        counts: counts.into_iter().collect(),
        heat_map: HeatMap::new(&workspace.count_by_day(project, now)?, now.date()),
        cards: Card::of_rows(page, workspace.newest(project, NEWEST, now)?),
        is_empty: workspace.sorts()?.is_empty(),
        coming: coming.collect(),
        to_review: awaiting.to_review,
        // `doctor`, below them on the page, says why if either can't be had.
        last_capture: workspace
            .last_captures()
            .unwrap_or_default()
            .into_values()
            .map(|last| last.captured)
            .max(),
        last_backup: workspace.backups(now).unwrap_or_default().first().map(|backup| backup.time),
    })
}

impl Home<'_> {
    /// It names the workspace, since another terminal may have another by default.
    fn command(&self, words: &str) -> String {
        let folder = self.page.workspace.config().folder().to_string_lossy();
        let quoted = match cfg!(windows) {
            true => format!("\"{folder}\"").into(),
            false => shlex::try_quote(&folder).unwrap_or_default(),
        };
        format!("otolith {words} --workspace {quoted}")
    }

    fn example(&self) -> String {
        self.command(&format!("add \"{}\"", t!("The spare key is with Noor")))
    }
}
