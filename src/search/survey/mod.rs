//! Questions that no word of a note answers: what happened at some time, and what is still open.

mod period;
mod question;
mod tasks;

use std::io;

pub(crate) use question::{About, SurveyQuestion};

use super::index::{Doc, labels};
use super::query::Query;
use super::rank::Ranked;
use super::select::{Selection, Selector};

/// The answer to such a question. `None` leaves the query to the ranking by words.
pub(super) fn answer(
    selector: &Selector,
    question: &SurveyQuestion,
    today: jiff::civil::Date,
) -> io::Result<Option<Selection>> {
    let query = &Query::parse("", today);
    let selector = &Selector { query, ..*selector };
    let (docs, is_final) = match &question.about {
        About::Times(times) => {
            (period::main_work(selector, &period::days_of(selector, times))?, false)
        }
        About::Lately => (period::main_work(selector, &period::latest_days(selector))?, false),
        About::Open(open) => {
            (tasks::open(selector, open, today)?, open.subject.is_empty() && !open.is_calendar)
        }
    };
    let docs = within_project(selector, question, docs)?;
    // A prompt with no subject has no words to fall back on.
    let is_final = is_final || selector.request.only_relevant && !has_subject(question);
    if docs.is_empty() && !is_final {
        return Ok(None);
    }
    let count = docs.len() as f32;
    let ranked =
        |(at, doc)| Ranked { doc, score: 1.0 - 0.5 * at as f32 / count, signals: Vec::new() };
    selector.select(&Vec::from_iter(docs.into_iter().enumerate().map(ranked))).map(Some)
}

fn has_subject(question: &SurveyQuestion) -> bool {
    matches!(&question.about, About::Open(open) if !open.subject.is_empty())
}

/// Puts a project's own passages first. A prompt gets only those, unless the owner asks about
/// themselves, a subject, or a day on which the project has nothing.
fn within_project(
    selector: &Selector,
    question: &SurveyQuestion,
    docs: Vec<Doc>,
) -> io::Result<Vec<Doc>> {
    let Some(project) = selector.request.place.project() else { return Ok(docs) };
    let mut of_project = Vec::new();
    for id in &project.ids {
        of_project.extend(selector.corpus.docs_with(&labels::project(id))?);
    }
    of_project.sort_unstable();
    let (mut own, others): (Vec<Doc>, Vec<Doc>) =
        docs.into_iter().partition(|doc| of_project.binary_search(doc).is_ok());
    let is_about_work = selector.request.only_relevant
        && !question.is_about_owner
        && !has_subject(question)
        && (matches!(question.about, About::Open(_)) || !own.is_empty());
    own.extend(others.into_iter().filter(|_| !is_about_work));
    Ok(own)
}
