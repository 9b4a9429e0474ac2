//! The main work of some days: a little of each day and each section, before more of any.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::io;

use jiff::civil::Date;

use crate::search::analyse::{Traits, mention_of};
use crate::search::day::Day;
use crate::search::index::{Corpus, Dates, Doc, StoredPassage};
use crate::search::query::Party;
use crate::search::select::Selector;
use crate::store::daily_log::{self, Category};
use crate::store::document::Layer;
use crate::text::languages::Phrases;
use crate::text::markdown;

/// How many passages are read in all, shared out among the days.
const MOST_READ: usize = 1200;
/// The longest period, in days, for which passages that spell out a day are looked up.
const MOST_DAYS_LOOKED_UP: usize = 7;
const LATELY_DAYS: i32 = 7;
/// In bytes. A shorter message is only "yes" or "go on".
const SHORTEST_MESSAGE: u16 = 24;
/// How fast further lines of a section or a day lose worth: 0.5 gives 1, 1/1.5, 1/2.
const SECTION_FADE: f32 = 0.5;
const DAY_FADE: f32 = 0.3;
/// What is left of a line's worth if it is routine, as an hourly check's is.
const ROUTINE: f32 = 0.1;
/// A line that is worth less than this share of the best is left out.
const LEAST_SHARE: f32 = 0.12;

/// The days with notes that a question means. A time with no year is in the latest year with notes.
pub(super) fn days_of(selector: &Selector, times: &[Vec<(Date, Date)>]) -> BTreeSet<Day> {
    let noted = noted_days(selector);
    let within = |&(first, last): &(Date, Date)| {
        let days = Vec::from_iter(noted.range(Day::from(first)..=last.max(first).into()).copied());
        (!days.is_empty()).then_some(days)
    };
    times.iter().filter_map(|years| years.iter().rev().find_map(within)).flatten().collect()
}

/// The last week in which anything was written.
pub(super) fn latest_days(selector: &Selector) -> BTreeSet<Day> {
    let mut days = noted_days(selector);
    let last = days.last().map_or(0, |day| day.0);
    days.split_off(&Day(last - LATELY_DAYS + 1))
}

fn noted_days(selector: &Selector) -> BTreeSet<Day> {
    dated(selector, |day| day <= selector.today).map(|(day, _)| day).collect()
}

/// The eligible passages of the days that are `wanted`. Reports only retell the rest.
fn dated<'a>(
    Selector { corpus, eligible, .. }: &'a Selector,
    wanted: impl Fn(Day) -> bool + Copy + 'a,
) -> impl Iterator<Item = (Day, Doc)> + 'a {
    let files = corpus.files().filter(move |(_, file, _)| {
        file.layer != Layer::Digest
            && match file.dates {
                Dates::Same(day) => day.is_some_and(wanted),
                Dates::Mixed => true,
            }
    });
    let docs = files.flat_map(|(_, _, docs)| docs).filter(|doc| eligible[*doc as usize]);
    docs.filter_map(move |doc| Some((corpus.day(doc).filter(|day| wanted(*day))?, doc)))
}

/// The passages that tell the main work of `days`, best first.
pub(super) fn main_work(selector: &Selector, days: &BTreeSet<Day>) -> io::Result<Vec<Doc>> {
    let corpus = selector.corpus;
    let mut by_day = BTreeMap::<Day, Vec<Doc>>::new();
    dated(selector, |day| days.contains(&day))
        .for_each(|(day, doc)| by_day.entry(day).or_default().push(doc));
    for day in days.iter().filter(|_| days.len() <= MOST_DAYS_LOOKED_UP) {
        let mut told_later = corpus.docs_with(&mention_of(*day))?;
        told_later.retain(|doc| {
            selector.eligible[*doc as usize] && corpus.day(*doc).is_none_or(|own| own > *day)
        });
        by_day.entry(*day).or_default().extend(told_later);
    }
    let mut repeats = HashMap::<u64, usize>::new();
    by_day
        .values()
        .flatten()
        .for_each(|doc| *repeats.entry(corpus.text_hash(*doc)).or_default() += 1);

    let mut lines = Vec::new();
    for docs in by_day.values() {
        let is_repeated = |doc| repeats[&corpus.text_hash(doc)] > 2;
        let of_day = weigh(corpus, docs, MOST_READ.div_ceil(by_day.len()), is_repeated)?;
        let fade = |(at, line): (usize, SurveyLine)| SurveyLine {
            turn: faded(line.turn, DAY_FADE, at),
            ..line
        };
        lines.extend(of_day.into_iter().enumerate().map(fade));
    }
    let floor = LEAST_SHARE * lines.iter().map(|line| line.worth).fold(0.0, f32::max);
    lines.retain(|line| line.worth >= floor);
    lines.sort_by(|a, b| b.turn.total_cmp(&a.turn));
    Ok(lines.into_iter().map(|line| line.doc).collect())
}

struct SurveyLine {
    doc: Doc,
    worth: f32,
    /// `worth`, faded by the lines of the same section and day that go before this one.
    turn: f32,
}

fn faded(worth: f32, fade: f32, lines_before: usize) -> f32 {
    worth / (1.0 + fade * lines_before as f32)
}

/// At most `most` of one day's passages, best first.
fn weigh(
    corpus: &Corpus,
    docs: &[Doc],
    most: usize,
    is_repeated: impl Fn(Doc) -> bool,
) -> io::Result<Vec<SurveyLine>> {
    let line = |&doc: &Doc| {
        let worth = unread_worth(corpus, doc) * if is_repeated(doc) { ROUTINE } else { 1.0 };
        (worth > 0.0).then_some(SurveyLine { doc, worth, turn: 0.0 })
    };
    let mut lines = Vec::from_iter(docs.iter().filter_map(line));
    lines.sort_by(|a, b| b.worth.total_cmp(&a.worth));
    lines.truncate(most);
    // A section's first line says the most about it.
    lines.sort_by_key(|line| corpus.place(line.doc));
    let mut sections = HashMap::<(usize, String), usize>::new();
    for line in &mut lines {
        let stored = corpus.stored(line.doc)?;
        let headings = stored.heading.iter().flat_map(|all| all.split(" > ")).map(String::from);
        let headings = Vec::from_iter(headings);
        let category = daily_log::category_under(&headings);
        line.worth *= read_worth(&stored, category);
        line.turn = line.worth;
        // Under "Done", each line is a piece of work of its own.
        if category.is_none() && !headings.is_empty() {
            let section = (corpus.file_number(line.doc), headings.join("\n"));
            let before = sections.entry(section).or_default();
            line.turn = faded(line.worth, SECTION_FADE, *before);
            *before += 1;
        }
    }
    lines.sort_by(|a, b| b.turn.total_cmp(&a.turn));
    Ok(lines)
}

/// A passage's worth from its traits alone: notes before talk, and news before repetition.
fn unread_worth(corpus: &Corpus, doc: Doc) -> f32 {
    let traits = Traits::unpack(corpus.traits(doc));
    let layer = match (corpus.file(doc).layer, traits.party) {
        (Layer::Digest, _) => 0.0,
        (_, Some(_)) if traits.bytes < SHORTEST_MESSAGE => 0.0,
        (_, Some(Party::Owner)) => 0.3,
        (_, Some(Party::Assistant)) => 0.2,
        _ => 1.0,
    };
    let statement = if traits.ends_in_question { 0.6 } else { 1.0 };
    let novelty = 0.6 + 0.4 * f32::from(traits.novelty) / 255.0;
    layer * statement * novelty / (1.0 + f32::from(traits.bytes) / 1000.0)
}

fn read_worth(stored: &StoredPassage, category: Option<Category>) -> f32 {
    let heading = stored.heading.as_deref().unwrap_or_default();
    let opening = format!("{}\n{heading}", markdown::shorten(&stored.text, 80));
    match category {
        _ if Phrases::of(&opening).has_any(&["rounds", "nothing"]) => ROUTINE,
        Some(Category::Done | Category::Decision) => 1.0,
        Some(Category::Pending) => 0.4,
        _ => 0.7,
    }
}
