//! Item IDs: a kind's letter, the day and a counter, as in `K-20260511-002`.

use jiff::civil::Date;

use super::Kind;
use crate::hash::stable_hash;

/// The length of the counter in an ID derived from another skill's record.
const DERIVED_DIGITS: usize = 9;

/// The ID that a file name or a heading starts with, in capitals, and what follows it.
pub(super) fn split_id(text: &str) -> Option<(String, &str)> {
    let (letter, rest) = text.split_once('-')?;
    let (day, rest) = rest.split_once('-')?;
    let after = rest.trim_start_matches(|c: char| c.is_ascii_digit());
    let is_id = letter.len() == 1
        && letter.bytes().all(|byte| byte.is_ascii_alphabetic())
        && day.len() == 8
        && day.bytes().all(|byte| byte.is_ascii_digit())
        && after.len() < rest.len();
    is_id.then(|| (text[..text.len() - after.len()].to_ascii_uppercase(), after))
}

pub(crate) fn id_in_name(name: &str) -> Option<String> {
    split_id(name).map(|(id, _)| id)
}

pub fn looks_like_id(text: &str) -> bool {
    split_id(text.trim()).is_some_and(|(_, rest)| rest.is_empty())
}

pub(super) fn kind_of(id: &str) -> Option<Kind> {
    Kind::ALL.iter().copied().find(|kind| id.starts_with(kind.letter()))
}

/// The ID of another skill's record, whose file has none. A record with no date has zeros for one.
pub(crate) fn derived_id(kind: Kind, day: Option<Date>, hash: u64) -> String {
    let day = day.map_or("00000000".into(), |day| day.strftime("%Y%m%d").to_string());
    let number = hash % 10_u64.pow(DERIVED_DIGITS as u32);
    format!("{}-{day}-{number:0DERIVED_DIGITS$}", kind.letter())
}

pub(crate) fn is_derived_id(id: &str) -> bool {
    looks_like_id(id)
        && id.trim().rsplit('-').next().is_some_and(|counter| counter.len() == DERIVED_DIGITS)
}

/// The ID for an item that `machine` minted as `id`, when another machine has minted that too.
pub(crate) fn renumbered(id: &str, machine: &str) -> String {
    let counter = 10_000_000 + stable_hash(&format!("{id} {machine}")) % 90_000_000;
    format!("{}-{counter}", id.rsplit_once('-').map_or(id, |(prefix, _)| prefix))
}

/// One past the highest counter that `taken` has for that kind and day. A later `machine` counts
/// in a range of its own: three digits from its name, and then four.
pub(in crate::store) fn next<'a>(
    kind: Kind,
    day: Date,
    machine: Option<&str>,
    taken: impl Iterator<Item = &'a str>,
) -> String {
    let start = machine.map(|name| (100 + stable_hash(name) % 900) * 10_000);
    let range = start.map_or(0..1_000_000, |start| start..start + 10_000);
    let prefix = format!("{}-{}-", kind.letter(), day.strftime("%Y%m%d"));
    let highest = taken
        .filter_map(|id| id.strip_prefix(&prefix)?.parse::<u64>().ok())
        .filter(|counter| range.contains(counter))
        .max();
    format!("{prefix}{:03}", highest.unwrap_or(range.start) + 1)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_gap_in_the_counter_is_not_filled() {
        let taken = ["K-20260511-001", "K-20260511-999", "T-20260511-2000", "K-20260512-1500"];
        assert_eq!(
            next(Kind::Knowledge, jiff::civil::date(2026, 5, 11), None, taken.into_iter()),
            "K-20260511-1000"
        );
    }

    #[test]
    fn an_id_is_found_only_at_the_start() {
        assert_eq!(id_in_name("k-20260511-002-.md").as_deref(), Some("K-20260511-002"));
        assert_eq!(id_in_name("2026-05-11.md"), None);
        assert!(!looks_like_id("K-20260511-002-kiln.md"));
    }
}
