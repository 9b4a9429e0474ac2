//! Tells a task from the time by which it is due.

use super::gist::{Class, Term};
use super::values;

/// Drops "by Friday" from the end, and 周五前 or 明天 from the start.
pub(super) fn without_deadline(terms: &[Term]) -> &[Term] {
    const WHEN: &str = "今 明 后 天 晚 早 上 下 午 这 本 周 个 月 底 之 前 一 二 三 四 五 六 日";
    let is_day = |term: &Term| term.text.ends_with("day") && term.class == Class::Name;
    // "Remind me on Monday to ..."
    let is_when =
        |term: &Term| values::is_quantity(term) || values::is_unit(term) || term.is("tomorrow");
    let terms = match terms.iter().position(|term| !is_when(term)) {
        Some(to) if terms[to].is("to") => &terms[to + 1..],
        _ => terms,
    };
    let end = terms
        .iter()
        .position(|term| term.is("by befor until") || is_day(term))
        .filter(|&end| end > 0);
    let terms = &terms[..end.unwrap_or(terms.len())];
    let when = terms.iter().take_while(|term| term.is(WHEN) || term.is_date());
    let start = when
        .enumerate()
        .filter(|(at, term)| {
            term.is_date() || *at > 0 && term.is("天 晚 午 周 底 前 一 二 三 四 五 六 日")
        })
        .last();
    match &terms[start.map_or(0, |(at, _)| at + 1)..] {
        [task @ .., date] if date.is_date() => task,
        task => task,
    }
}
