use jiff::civil::{Date, date};
use proptest::prelude::*;

use super::*;
use crate::text::seeded::seeded;

const MAY_11: Date = date(2026, 5, 11);
const MONDAY: Date = date(2026, 3, 2);

#[test]
fn every_spelling_of_a_field_gives_the_same_day() {
    let spellings = "2026-05-11|2026/5/11|2026.05.11|20260511|2026年5月11日|2026 年 5 月 11 号|\
        二〇二六年五月十一日|2026년 5월 11일|May 11, 2026|MAY 11TH 2026|11 May 2026|11-may-2026|\
        the 11th of May, 2026|Monday, May 11, 2026|Mon, 11 May 2026 09:30:00 +0800|\
        Mon May 11 09:30:00 UTC 2026|周一 2026-05-11|2026年5月11日（星期一）|2026-05-11 09:30|\
        2026-05-11T23:30:00-08:00|20260511T093000Z|２０２６－０５－１１|\u{feff} \"2026-05-11\"\r|\
        2026–05–11|2026-May-11|2026. 5. 11.";
    for spelling in spellings.split('|') {
        assert_eq!(parse(spelling), Ok(MAY_11), "{spelling}");
    }
}

#[test]
fn day_and_month_are_never_guessed() {
    assert_eq!(parse("25/12/2026"), Ok(date(2026, 12, 25)));
    assert_eq!(parse("12/25/2026"), Ok(date(2026, 12, 25)));
    assert_eq!(parse("5.5.2026"), Ok(date(2026, 5, 5)));
    assert_eq!(
        parse("01/02/2026").unwrap_err().to_string(),
        r#"the date "01/02/2026" is ambiguous: write it as 2026-02-01 or 2026-01-02"#
    );
}

#[test]
fn other_values_are_refused_with_the_cause() {
    for value in ["2026-02-30", "2026-13-01", "31/31/2026", "Feb 29, 2026"] {
        assert_eq!(parse(value), Err(DateError::Impossible(value.into())));
    }
    for value in ["", "soon", "2026-05", "5/11/26", "2026-05-111", "2026-05-11 to 2026-05-20"] {
        assert_eq!(parse(value), Err(DateError::Unrecognised(value.into())));
    }
}

#[test]
fn finds_the_first_sure_date_in_a_line() {
    for line in [
        "# 2026-05-11 工作日志",
        "会议于2026年5月11日举行",
        "Not 01/02/2026 or 2026-02-30 but May 11, 2026, then 2026-06-01",
        "## K-20260511-002 Kiln",
    ] {
        assert_eq!(find(line), Some(MAY_11), "{line}");
    }
    for line in [
        "May 2026",
        "call 13820260511",
        "8080-10-12",
        "3f20260511ab",
        "2026年5月3个项目",
        "dismay 11, 2026",
    ] {
        assert_eq!(find(line), None, "{line}");
    }
}

#[test]
fn finds_the_date_anywhere_in_a_path() {
    for path in [
        "memory/2026-05-11.md",
        "memory/2026-05-11-0930.md",
        "memory/standup-2026-05-11.md",
        "memory/2026-05-11/notes.md",
        "memory/2026/05/11.md",
        "memory/2026-05/11.md",
        "memory\\2026\\05\\11.md",
        "memory/items/task/K-20260511-002-窑.md",
        "2025-01-01/2026_05_11.md",
        "log202605110930.md",
        "2026年/5月/11日.md",
        "11-May-2026.md",
    ] {
        assert_eq!(in_path(path), Some(MAY_11), "{path}");
    }
    for path in ["MEMORY.md", "memory/2026-05.md", "memory/2026-05/3-ideas.md"] {
        assert_eq!(in_path(path), None, "{path}");
    }
}

/// Each text has its expected notes in braces.
fn assert_notes(texts: &str, open: &str, close: &str) {
    for marked in texts.split('|') {
        let plain: String = marked.split(['{', '}']).step_by(2).collect();
        let expected = marked.replace('{', open).replace('}', close);
        assert_eq!(make_absolute(&plain, MONDAY), expected);
        assert_eq!(make_absolute(&expected, date(2027, 1, 1)), expected);
    }
}

#[test]
fn english_dates_are_pinned() {
    let texts = "Call Ines tomorrow{2026-03-03}.|Today's{2026-03-02} build|tomorrow morning{2026-03-03}|\
        the day after tomorrow{2026-03-04}|last night{2026-03-01}|It is due in three days{2026-03-05}|\
        two weeks ago{2026-02-16}|3 months ago{2025-12}|a week from today{2026-03-09}|\
        next Friday{2026-03-13}|last Friday{2026-02-27}|this Friday{2026-03-06}|by Friday{2026-03-06}|\
        We met on Thursday{2026-02-26}|Decided to ship on Thursday{2026-03-05}|\
        Friday next week{2026-03-13}|next week on Tuesday{2026-03-10}|next week{week of 2026-03-09}|\
        next month{2026-04}|last year{2025}|this weekend{2026-03-07}|\
        by the end of the month{2026-03-31}|end of next month{2026-04-30}|`x` yesterday{2026-03-01} `";
    assert_notes(texts, " (", ")");
}

#[test]
fn chinese_dates_are_pinned() {
    let texts = "明天{2026-03-03}天气好|大后天{2026-03-05}|昨晚{2026-03-01}续期|下周三{2026-03-11}交|\
        上个星期五{2026-02-27}|这周末{2026-03-07}|下周{2026-03-09 当周}一起吃饭|上个月{2026-02}|\
        下个月15号{2026-04-15}|月底{2026-03-31}前寄出|下月底{2026-04-30}|合同三天后{2026-03-05}到期|\
        两个月前{2026-01}|十五天后{2026-03-17}|周五{2026-03-06}前交|去年{2025}|明年3月{2027-03}|\
        比如今天{2026-03-02}";
    assert_notes(texts, "（", "）");
}

#[test]
fn habits_code_and_other_words_are_left_alone() {
    let texts = "every Friday|on Fridays|on Friday nights|Every week I report by Friday|\
        Standup moved to Thursday|run `date -d tomorrow`|```\nyesterday\n```|notes/today.md|today()|\
        the last week of March|in the last year|Built it in three days|twice in a week|Edge of Tomorrow|\
        next Friday, March 13|twenty two years ago|每周四|周报改到周四发|如今天气|说明天气|然后天黑了|\
        看一下周报|每个月月底|3月底|2030年前|服药三天后|如今年轻人|明天（3月3日）|每周五前交|这周围";
    assert_notes(texts, "", "");
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn any_day_survives_any_spelling(days in 0..40_000, format in prop::sample::select(
        &["%F", "%Y/%-m/%-d", "%Y%m%d", "%Y年%-m月%-d日", "%A, %B %-d, %Y", "%d-%b-%Y", "%FT10:00:00Z"][..]
    )) {
        let day = date(1970, 1, 1) + jiff::Span::new().days(days);
        let text = day.strftime(format).to_string();
        prop_assert_eq!(parse(&text), Ok(day));
        prop_assert_eq!(find(&format!("## Notes, {text} (draft)")), Some(day));
    }

    #[test]
    fn pinning_only_adds_and_only_once(
        text in "(today|next |last |week|Friday|by |in |3 |days| ago|明天|下|周|三|月|底|后|天|[ `(,]|\\PC){0,12}",
        today in prop::sample::select(&[MONDAY, Date::MIN, Date::MAX][..]),
    ) {
        let _ = (parse(&text), in_path(&text));
        let once = make_absolute(&text, today);
        let mut kept = once.chars();
        prop_assert!(text.chars().all(|c| kept.any(|k| k == c)));
        prop_assert_eq!(make_absolute(&once, today), once);
    }
}

#[test]
fn a_dotted_number_after_a_name_is_a_version() {
    let day = jiff::civil::date(2026, 5, 20);
    for text in ["Kiln 2026.4.1 broke (2026-05-20)", "v2026.4.1, since 2026.5.20", "2026.5.20 烧窑"]
    {
        assert_eq!(super::find(text), Some(day), "{text}");
    }
    assert_eq!(super::stretches("kiln 2026.4.1", day), []);
}
