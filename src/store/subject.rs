//! What a log entry is about, where only a heading above it says so: `Port: 3000` under `### Grafana`.

use std::borrow::Cow;

use super::daily_log::Category;
use crate::text::words::{self, WordKind};
use crate::text::{dates, markdown};

const MOST_CHARACTERS: usize = 50;
/// A heading made only of these sorts a day's entries, and names no subject.
const GENERAL: &str = "note notes later misc other others summary today daily log logs morning afternoon \
    evening night am pm utc gmt cst activity activities update updates event events highlights session \
    sessions work key important and the of task tasks status details context result results progress memory";
#[rustfmt::skip]
const GENERAL_CHINESE: &[&str] = &[
    "记录", "其他", "备注", "总结", "小结", "今天", "今日", "上午", "中午", "下午", "晚上", "凌晨", "早上", "日志", "工作",
    "事件", "事项", "重要", "更新", "任务", "进展", "状态", "结果", "记忆",
];

/// `text`, after the nearest of `headings` that names a subject, unless it names that itself.
pub(crate) fn named<'a>(headings: &[impl AsRef<str>], text: &'a str) -> Cow<'a, str> {
    match headings.iter().rev().find_map(|heading| of_heading(heading.as_ref())) {
        Some(subject) if !mentions(text, &subject) => format!("{subject}: {text}").into(),
        _ => text.into(),
    }
}

fn of_heading(heading: &str) -> Option<String> {
    let name = heading.split(['(', '（', '[']).next()?.replace("**", "");
    let is_frame = |word: &&str| !word.contains(char::is_alphabetic);
    let is_time = |word: &&str| word.contains(':') && word.contains(|c: char| c.is_ascii_digit());
    let kept = name.split_whitespace().skip_while(is_frame).filter(|word| !is_time(word));
    let name = Vec::from_iter(kept).join(" ");
    let name = name.trim_matches(|c: char| !c.is_alphanumeric());
    let lower = words::simplified(name).to_lowercase();
    let rest = GENERAL_CHINESE.iter().fold(lower, |rest, word| rest.replace(word, " "));
    let is_general = rest.split(|c: char| !c.is_alphabetic()).all(|word| {
        word.is_empty()
            || GENERAL.split(' ').any(|general| general == word)
            || Category::named(word).is_some()
    });
    let is_label = Category::from_heading(heading).is_some() || dates::find(heading).is_some();
    (!is_general && !is_label).then(|| markdown::shorten(name, MOST_CHARACTERS))
}

/// Whether `text` has at least half of the subject's words.
fn mentions(text: &str, subject: &str) -> bool {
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

    #[test]
    fn the_nearest_heading_with_a_subject_is_put_in_front() {
        assert_eq!(named(&["Config", "Grafana"], "Port: 3000"), "Grafana: Port: 3000");
        assert_eq!(named(&["🔧 1. Boiler (14:00)", "Done"], "Bled it"), "Boiler: Bled it");
        assert_eq!(named(&["09:30 - 打印机"], "换了硒鼓"), "打印机: 换了硒鼓");
    }

    #[test]
    fn a_day_a_category_or_a_subject_that_is_named_already_adds_nothing() {
        let headings =
            ["2026-03-02 Monday", "Evening notes", "今日工作記錄", "✅ Done", "21:07 UTC"];
        assert_eq!(named(&headings, "Bled it"), "Bled it");
        assert_eq!(named(&["Boiler room"], "Bled the boiler"), "Bled the boiler");
    }
}
