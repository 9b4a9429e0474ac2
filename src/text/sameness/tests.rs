use proptest::prelude::*;

use super::*;
use crate::text::seeded::seeded;

/// Whether each pair of one section is marked as a miss, its earlier text and its later one.
fn section(name: &str) -> Vec<(bool, &'static str, &'static str)> {
    let lines = include_str!("pairs.txt").lines().skip_while(|line| *line != format!("[{name}]"));
    let pairs = Vec::from_iter(lines.skip(1).take_while(|line| !line.is_empty()).map(|line| {
        let (earlier, later) = line.trim_start_matches("? ").split_once(" | ").unwrap();
        (line.starts_with("? "), earlier, later)
    }));
    assert!(pairs.len() > 10);
    pairs
}

/// `test` holds for the pairs of one section and for none of `others`. A known miss that starts to
/// pass fails too, so that its mark is taken off.
fn assert_pairs(test: fn(&Gist, &Gist) -> bool, name: &str, others: &[&str]) {
    let mut wrong = Vec::new();
    for label in others.iter().chain([&name]) {
        for (is_missed, earlier, later) in section(label) {
            let (new, old) = (Gist::of(later), Gist::of(earlier));
            let holds = test(&new, &old);
            assert!(!holds || share_a_term(&new, &old), "{earlier} | {later}");
            if holds != (*label == name && !is_missed) {
                wrong.push(format!("{name} is {holds} in [{label}]: {earlier} | {later}"));
            }
        }
    }
    assert!(wrong.is_empty(), "\n{}", wrong.join("\n"));
}

fn share_a_term(a: &Gist, b: &Gist) -> bool {
    a.terms().iter().any(|term| b.terms().contains(term))
}

fn may_resemble(gist: &Gist, text: &str) -> bool {
    Screen::of([gist].into_iter()).passes(text)
}

#[test]
fn only_rewordings_restate() {
    assert_pairs(restates, "restates", &["supersedes", "unrelated", "closes"]);
}

#[test]
fn only_another_value_or_a_denial_supersedes() {
    assert_pairs(supersedes, "supersedes", &["restates", "unrelated"]);
}

#[test]
fn only_work_that_is_done_or_called_off_closes_its_task() {
    assert_pairs(closes, "closes", &["stays open"]);
}

#[test]
fn a_distinctive_value_or_most_words_make_texts_resemble() {
    for (a, b, wanted) in [
        ("The shed's padlock opens with 70318", "That's 70318.", true),
        ("My bonus was 12,750", "You told me 12750 last spring", true),
        ("门禁密码是５５２１９", "是 55219，别外传", true),
        ("The booking is QX7L2M", "Your reference: qx7l2m", true),
        ("I bought the kayak from Tove", "Tove's kayak, which you buy back", true),
        ("我对青霉素过敏", "你對青黴素過敏，記下了", true),
        ("I moved to Bergen in 2017", "My niece was born in 2017", false),
        ("I moved to Bergen in 2017", "2017.", false),
        ("My peg is 12", "12", false),
        ("Saw Tove on 2026-03-02 at 10:30", "Backup ran on 2026-03-02 at 10:30", false),
        ("我的猫很胖", "我的车很旧", false),
        ("I don't smoke", "I don't drive", false),
    ] {
        let (one, other) = (Gist::of(a), Gist::of(b));
        assert_eq!((resembles(&one, &other), resembles(&other, &one)), (wanted, wanted), "{a}");
        assert!(!wanted || may_resemble(&one, b) && may_resemble(&other, a), "{a}");
    }
    assert!(!may_resemble(&Gist::of("The padlock opens with 70318"), "Lunch is at 12"));
}

#[test]
fn words_are_stems_and_pairs_without_small_words() {
    assert_eq!(
        Gist::of("I don't keep the bees. 我的猫在睡觉").words(),
        ["bee", "keep", "猫", "睡觉"]
    );
}

#[test]
fn identity_ignores_how_a_text_was_typed() {
    for (a, b) in [
        ("Imke keeps bees", "\u{feff}- imke  KEEPS bees.\r\n"),
        ("Imke keeps bees", "1. **Imke** keeps \"bees\"!"),
        ("I don't smoke", "I don’t smoke"),
        ("测试库的端口是 5433。", "测试库的端口是５４３３"),
        ("好的，明天见", "好的, 明天见！"),
        ("Take 5mg, 1,000 times", "take 5 mg,  1000 times"),
        ("a well-known port", "a well known port"),
    ] {
        assert!(identical(a, b), "{a}");
    }
}

#[test]
fn identity_keeps_what_changes_the_meaning() {
    let texts = "I smoke|I do not smoke|1.5|15|1 5|1,5|.5|5|-5|5%|$5|£5|x > 5|x < 5|x = 5|x != 5|C|C++|C#|\
        type O+|type O-|type O|Ines owes Tomas|Tomas owes Ines|👍|👎|:)|:(|ls -a|ls a|/tmp/a|tmp/a|env|.env|\
        a nice|an ice|喜欢|不喜欢|1、2号线|2号线|12号线|grep -I|grep -i|No, deploys today|No deploys today|[x] pay|[ ] pay";
    let mut seen = std::collections::HashMap::new();
    for text in texts.split('|') {
        assert_eq!(seen.insert(identity(text), text), None, "{text}");
    }
}

const SENTENCE: &str = "((I|Ines|is|not|now|live in|moved to|changed|from|to|of|at|have|port|York|5|prefer|over|\
    need to|renewed|waiting for|set|raised|left|work at|use|actually|because|like|instead of|and|tomorrow|\\(2026-03-03\\)|是|在|从|改成|工作|了|不|给|[,.:?]|\\PC) ){0,9}";

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn a_text_restates_itself_and_related_texts_share_a_term(a in SENTENCE, b in SENTENCE) {
        let (new, old) = (Gist::of(&a), Gist::of(&b));
        prop_assert!(restates(&new, &new) && !supersedes(&new, &new));
        if [restates, resembles, supersedes, closes].iter().any(|test| test(&new, &old)) {
            prop_assert!(share_a_term(&new, &old));
        }
        prop_assert!(!resembles(&new, &old) || may_resemble(&new, &b));
    }

    #[test]
    fn another_number_or_a_denial_restates_nothing(words in "[a-z]{3,8}( [a-z]{3,8}){0,4}", a in 0..999, step in 1..999) {
        let old = Gist::of(&format!("{words} {a}"));
        for new in [format!("{words} {}", a + step), format!("{words} not {a}"), format!("{words} -{a}")] {
            prop_assert!(!restates(&Gist::of(&new), &old));
        }
    }
}
