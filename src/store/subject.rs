//! What a log entry is about, where only a heading above it says so: `Port: 3000` under `### Grafana`.

use std::collections::BTreeSet;

use jiff::civil::Date;

use super::daily_log::Category;
use crate::text::languages::lists;
use crate::text::words::{self, WordKind};
use crate::text::{dates, markdown};

const MOST_CHARACTERS: usize = 50;

/// A file's `#` heading, which names the file and not what each of its entries is about.
pub(crate) fn title<'a>(lines: &[&'a str]) -> Option<&'a str> {
    let first = lines.iter().find_map(|line| markdown::heading(line));
    first.filter(|(level, _)| *level == 1).map(|(_, title)| title)
}

/// The nearest of `headings` that names a subject, unless `text` names that itself.
pub(crate) fn of(headings: &[String], title: Option<&str>, text: &str) -> Option<String> {
    let below_title = headings.iter().rev().filter(|heading| Some(heading.as_str()) != title);
    // A label such as "Symptoms:" only divides a section that has a subject.
    let (labels, sections): (Vec<_>, Vec<_>) =
        below_title.partition(|heading| heading.ends_with([':', '：']));
    let subject = sections.into_iter().chain(labels).find_map(|heading| named_by(heading));
    subject.filter(|subject| !is_named(subject, text))
}

fn named_by(heading: &str) -> Option<String> {
    let name = heading.split(['(', '（', '[']).next()?.replace("**", "");
    let is_frame = |word: &&str| !word.contains(char::is_alphabetic);
    let is_time = |word: &&str| word.contains(':') && word.contains(|c: char| c.is_ascii_digit());
    let kept = name.split_whitespace().skip_while(is_frame).filter(|word| !is_time(word));
    let name = Vec::from_iter(kept).join(" ");
    let name = name.trim_start_matches(|c: char| !c.is_alphanumeric() && c != '.');
    let name = name.trim_end_matches(|c: char| !c.is_alphanumeric() && !"+#".contains(c));
    (!is_general(name) && Category::from_heading(heading).is_none())
        .then(|| markdown::shorten(name, MOST_CHARACTERS))
}

fn is_general(name: &str) -> bool {
    let mut rest = words::simplified(name).to_lowercase();
    // Only where the dates stand matters, so any day serves as today.
    for stretch in dates::stretches(&rest, Date::constant(2000, 1, 1)).into_iter().rev() {
        if !stretch.is_subject {
            rest.replace_range(stretch.span, " ");
        }
    }
    let rest = lists::ANY_HEADING.unspaced().fold(rest, |rest, word| rest.replace(word, " "));
    rest.split(|c: char| !c.is_alphabetic()).all(|word| {
        lists::ANY_HEADING.has(word)
            || word.chars().all(|c| "周星期一二三四五六日天".contains(c))
            || Category::named(word).is_some()
    })
}

/// A text's stems and pairs of characters, except those that any heading might have.
fn telling_words(text: &str) -> BTreeSet<String> {
    let text = words::simplified(text).to_string();
    let text = lists::ANY_HEADING.unspaced().fold(text, |text, word| text.replace(word, " "));
    all_words(&text).into_iter().filter(|word| !lists::ANY_HEADING.has_stem(word)).collect()
}

fn all_words(text: &str) -> BTreeSet<String> {
    BTreeSet::from_iter(words_in_order(text))
}

fn words_in_order(text: &str) -> Vec<String> {
    let mut found = Vec::new();
    words::for_each(text, |word| {
        let counts = matches!(word.kind, WordKind::Stem | WordKind::Pair);
        found.extend(counts.then(|| word.text.to_string()));
    });
    found
}

/// Whether `text` has all of the subject's words: "the database" doesn't name "Test database".
pub(crate) fn is_named(subject: &str, text: &str) -> bool {
    let wanted = telling_words(subject);
    !wanted.is_empty() && wanted.is_subset(&all_words(text))
}

/// "Grafana" and "Grafana setup" are one subject; "Server A" and "Server B" are two.
pub(crate) fn is_same(a: &str, b: &str) -> bool {
    let words = telling_words(a);
    a.eq_ignore_ascii_case(b)
        || !words.is_empty() && words == telling_words(b) && lone_letters(a) == lone_letters(b)
}

/// The A of "Server A", which is otherwise a stop word.
fn lone_letters(text: &str) -> String {
    let words = text.split(|c: char| !c.is_alphanumeric());
    String::from_iter(words.filter(|word| word.chars().count() == 1)).to_lowercase()
}

/// Whether two subjects overlap, like "Blog migration" and "Hugo blog": headings vary by the day.
pub(crate) fn overlap(a: &str, b: &str) -> bool {
    is_same(a, b) || !telling_words(a).is_disjoint(&telling_words(b)) && !are_siblings(a, b)
}

/// Whether two subjects start or end alike but differ, like "Prod database" and "Test database".
pub(crate) fn are_siblings(a: &str, b: &str) -> bool {
    let (mine, theirs) = (words_in_order(a), words_in_order(b));
    let (own, other) = (telling_words(a), telling_words(b));
    !is_same(a, b)
        && (lone_letters(a) != lone_letters(b) || !own.is_subset(&other) && !other.is_subset(&own))
        && (mine.first() == theirs.first() || mine.last() == theirs.last())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn subject(headings: &[&str], text: &str) -> Option<String> {
        of(&Vec::from_iter(headings.iter().map(ToString::to_string)), Some("Diary"), text)
    }

    #[test]
    fn it_is_the_nearest_heading_that_names_one() {
        for (headings, expected) in [
            (&["Config", "Grafana"][..], "Grafana"),
            (&["🔧 1. Boiler (14:00)", "Done", "Root cause:"], "Boiler"),
            (&["09:30 - 打印机"], "打印机"),
            (&["C++", "Changes made"], "C++"),
            (&["Config", "Redis:"], "Redis"),
            (&["Passport by 2026-06-01"], "Passport by 2026-06-01"),
        ] {
            assert_eq!(subject(headings, "Sorted").as_deref(), Some(expected));
        }
    }

    #[test]
    fn a_title_a_day_a_category_or_what_the_entry_names_is_none() {
        let days = ["2026-03-02 Monday", "Thursday, March 5", "3月5日 周四", "21:07 UTC"];
        assert_eq!(subject(&days, "Bled it"), None);
        assert_eq!(
            subject(&["Diary", "Evening notes", "今日工作記錄", "✅ Done"], "Bled it"),
            None
        );
        assert_eq!(subject(&["Boiler setup"], "Bled the boiler"), None);
    }

    #[test]
    fn one_telling_word_makes_another_subject() {
        assert!(is_same("Grafana", "grafana setup") && is_same("网络", "网络配置"));
        for (a, b) in [
            ("Prod database", "Test database"),
            ("Server A", "Server B"),
            ("线上数据库", "测试数据库"),
        ] {
            assert!(are_siblings(a, b) && !overlap(a, b), "{a}");
        }
        for (a, b) in [("Blog", "Blog migration"), ("家里网络", "网络升级")] {
            assert!(overlap(a, b) && !is_same(a, b), "{a}");
        }
    }
}
