//! The times that a question about the past names. There, "Monday" and 周末 are the last ones.

use jiff::ToSpan;
use jiff::civil::{Date, Weekday};

use super::scanner::{CHINESE_WEEK, Scanner};
use super::stretch::{Stretch, starts_word, stretches};

/// As [`stretches`], but a bare weekday is the last such day, and a weekend has both of its days.
pub(crate) fn recalled(text: &str, today: Date) -> Vec<Stretch> {
    let mut found = stretches(text, today);
    for (start, first) in text.char_indices().filter(|(at, c)| starts_word(&text[..*at], *c)) {
        let mut at = Scanner::new(&text[start..]);
        let Some((weekday, more_days)) = read(&mut at) else { continue };
        let span = start..(text.len() - at.rest().len()).max(start + first.len_utf8());
        let from = |first: Date| vec![(first, first.saturating_add(more_days.days()))];
        let behind = today.saturating_sub(i64::from(today.weekday().since(weekday)).days());
        let is_bare = |known: &Stretch| {
            let lead = text.get(known.span.start..span.start).unwrap_or_default();
            known.span.end <= span.end && (lead.is_empty() || lead.eq_ignore_ascii_case("on "))
        };
        match found.iter_mut().find(|known| known.span.contains(&start)) {
            Some(known) if is_bare(known) => known.days = from(behind),
            Some(known) if more_days > 0 => known.days = from(known.days[0].0),
            Some(_) => {}
            None => found.push(Stretch { span, days: from(behind), is_subject: false }),
        }
    }
    found
}

/// Reads a weekday or a weekend: its first day, and how many days follow.
fn read(at: &mut Scanner) -> Option<(Weekday, i64)> {
    if at.any(&["weekend", "周末", "週末"]) {
        return Some((Weekday::Saturday, 1));
    }
    let weekday =
        at.weekday().or_else(|| at.any(CHINESE_WEEK).then(|| super::chinese::weekday(at))?);
    Some((weekday?, 0))
}

#[cfg(test)]
mod tests {
    use jiff::civil::date;

    use super::*;

    #[test]
    fn a_weekday_or_a_weekend_is_the_last_one() {
        for (text, expected) in [
            ("what happened Monday", (2, 2)),
            ("recap on Friday", (-1, -1)),
            ("周五干了啥", (-1, -1)),
            ("上周一干了啥", (-5, -5)),
            ("over the weekend", (0, 1)),
            ("last weekend", (0, 1)),
            ("上周末", (0, 1)),
        ] {
            let day = |number: i64| date(2026, 2, 28) + number.days();
            let days =
                Vec::from_iter(recalled(text, day(4)).into_iter().flat_map(|time| time.days));
            assert_eq!(days, [(day(expected.0), day(expected.1))], "{text}");
        }
    }
}
