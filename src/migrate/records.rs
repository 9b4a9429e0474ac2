//! The records that format 2 would have kept, so that nothing is made a second time.

use std::collections::BTreeMap;

use jiff::Timestamp;
use jiff::civil::Date;
use jiff::tz::TimeZone;

use super::Rulings;
use super::logs::Logs;
use super::talk::{Sitting, Talk};
use crate::hash::stable_hash;
use crate::promote::{JUDGE, UPKEEP};
use crate::store::daily_log::Category;
use crate::store::decisions::{Act, Record};
use crate::store::item::{Item, Kind};
use crate::store::source::{self, Source};
use crate::text::{dates, sentences};

/// A record whose key and time follow from its contents.
pub(super) fn record(act: Act, id: &str, day: Date, by: &str, from: Vec<Source>) -> Record {
    // Git sees the key, so the hashes of what was said stay out of it.
    let place =
        |it: &Source| if it.path().is_some() { it.to_string() } else { it.origin.to_string() };
    let places = Vec::from_iter(from.iter().map(place)).join(" ");
    let midnight = day.to_zoned_datetime(TimeZone::UTC).map(|time| time.timestamp());
    Record {
        key: format!("{:012x}", stable_hash(&format!("{act} {id} {day} {places}")) >> 16),
        act,
        id: id.into(),
        time: midnight.unwrap_or(Timestamp::UNIX_EPOCH),
        day,
        by: by.into(),
        from,
        before: Vec::new(),
        private: false,
        on: None,
        hides: None,
    }
}

pub(super) fn of(items: &[Item], logs: &Logs, talk: &Talk, rulings: &Rulings) -> Vec<Record> {
    let mut records = Vec::new();
    let memories = logs.all_entries().map(|entry| &entry.memory).chain(items);
    for memory in memories.filter(|memory| !memory.sources.is_empty()) {
        let Some(day) = memory.date else { continue };
        let by = if memory.distilled_from().is_some() { UPKEEP } else { JUDGE };
        let made = record(Act::Made, &memory.id, day, by, memory.sources.clone());
        records.push(Record { private: memory.is_private(), ..made });
    }

    // What was distilled is not distilled again, whatever became of its item, and closes no more tasks.
    let ours = logs.all_entries().filter(|it| it.was_distilled).filter_map(|it| {
        Some((it.memory.date?, it.memory.category?, Source::memory(&it.memory.id)))
    });
    let theirs = logs.listed.values().flatten().filter(|it| it.was_distilled).filter_map(|it| {
        Some((it.candidate.date, it.candidate.category, it.candidate.sources.first()?.clone()))
    });
    let mut distilled = BTreeMap::<Date, [Vec<Source>; 2]>::new();
    for (day, category, source) in ours.chain(theirs) {
        let [passed, closed] = distilled.entry(day).or_default();
        closed.extend(
            (category.kind() == Kind::Event && category != Category::Finding)
                .then(|| source.clone()),
        );
        passed.push(source);
    }
    for (day, [passed, closed]) in distilled {
        records.push(record(Act::Passed, "", day, UPKEEP, passed));
        records.push(record(Act::Closed, "", day, UPKEEP, closed));
    }

    for sitting in &talk.sittings {
        let judged = sitting.picks.iter().filter(|pick| pick.last < sitting.judged);
        let mut passed = Vec::from_iter(
            judged
                .flat_map(|pick| &pick.sources)
                .map(|it| Source { parts: Vec::new(), ..it.clone() }),
        );
        passed.sort();
        passed.dedup();
        records.push(record(Act::Passed, "", sitting.day, JUDGE, passed));
        if rulings.has_drops() {
            records.push(record(
                Act::Dropped,
                "",
                sitting.day,
                crate::access::OWNER,
                dropped(sitting, rulings),
            ));
        }
    }
    records.retain(|record| !record.from.is_empty());
    records
}

/// The sentences that the owner dropped. Format 1 kept only hashes, so each sentence is tried.
fn dropped(sitting: &Sitting, rulings: &Rulings) -> Vec<Source> {
    let was_dropped = |text: &str| rulings.was_dropped(&dates::make_absolute(text, sitting.day));
    let mut found = Vec::new();
    for message in &sitting.messages {
        let mut spans = sentences::ranges(&message.text);
        spans.retain(|span| was_dropped(&message.text[span.clone()]));
        found.extend((!spans.is_empty()).then(|| Source::spanning(message, &spans)));
    }
    for pick in sitting.picks.iter().filter(|pick| was_dropped(&pick.text)) {
        source::merge(&mut found, &pick.sources);
    }
    found
}
