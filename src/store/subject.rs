//! What a log entry is about, where only a heading above it says so: `Port: 3000` under `### Grafana`.

use jiff::civil::Date;

use super::daily_log::Category;
use crate::text::words::{self, WordKind};
use crate::text::{dates, markdown};

const MOST_CHARACTERS: usize = 50;
/// A heading made only of these sorts a day's entries, and names no subject.
const GENERAL: &str = "note notes later misc other others summary today daily log logs morning afternoon \
    evening night am pm utc gmt cst activity activities update updates updated event events highlights \
    session sessions work key important and the of from for on task tasks status details context result \
    results progress memory implementation changes made files reason errands carried over left still \
    monday tuesday wednesday thursday friday saturday sunday";
#[rustfmt::skip]
const GENERAL_CHINESE: &[&str] = &[
    "记录", "其他", "备注", "总结", "小结", "今天", "今日", "上午", "中午", "下午", "晚上", "凌晨", "早上", "日志", "工作",
    "事件", "事项", "重要", "更新", "任务", "进展", "状态", "结果", "记忆", "每日", "复盘", "遗留",
];

/// A file's `#` heading, which names the file and not what each of its entries is about.
pub(crate) fn title<'a>(lines: &[&'a str]) -> Option<&'a str> {
    let first = lines.iter().find_map(|line| markdown::heading(line));
    first.filter(|(level, _)| *level == 1).map(|(_, title)| title)
}

/// The nearest of `headings` that names a subject, unless `text` names that itself.
pub(crate) fn of(headings: &[String], title: Option<&str>, text: &str) -> Option<String> {
    let below_title = headings.iter().rev().filter(|heading| Some(heading.as_str()) != title);
    // "Root cause:" labels a part of its section.
    let mut sections = below_title.filter(|heading| !heading.ends_with([':', '：']));
    sections.find_map(|heading| named_by(heading)).filter(|subject| !mentions(text, subject))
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
    let rest = GENERAL_CHINESE.iter().fold(rest, |rest, word| rest.replace(word, " "));
    rest.split(|c: char| !c.is_alphabetic()).all(|word| {
        GENERAL.split(' ').any(|general| general == word)
            || word.chars().all(|c| "周星期一二三四五六日天".contains(c))
            || Category::named(word).is_some()
    })
}

/// Whether `text` has at least half of the subject's words.
pub(crate) fn mentions(text: &str, subject: &str) -> bool {
    let words_of = |text: &str| {
        let mut found = Vec::new();
        words::for_each(text, |word| {
            let counts = matches!(word.kind, WordKind::Stem | WordKind::Pair);
            found.extend(counts.then(|| word.text.to_string()));
        });
        found
    };
    let (said, wanted) = (words_of(text), words_of(subject));
    let shared = wanted.iter().filter(|word| said.contains(word)).count();
    shared > 0 && 2 * shared >= wanted.len()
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
        assert_eq!(subject(&["Boiler room"], "Bled the boiler"), None);
    }
}
