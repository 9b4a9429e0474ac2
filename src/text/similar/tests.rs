use proptest::prelude::*;

use super::*;
use crate::text::seeded::seeded;

/// Checks every pair in one section of `pairs.txt`. The test gets the later text first.
/// A known miss that starts to pass fails too, so that its mark is taken off.
fn assert_section(name: &str, test: impl Fn(&Gist, &Gist) -> bool) {
    let pairs: Vec<&str> = include_str!("pairs.txt")
        .lines()
        .skip_while(|line| *line != format!("[{name}]"))
        .skip(1)
        .take_while(|line| !line.is_empty())
        .collect();
    assert!(pairs.len() > 10);
    let is_wrong = |pair: &&str| {
        let known_miss = pair.strip_prefix("? ");
        let (earlier, later) = known_miss.unwrap_or(pair).split_once(" | ").unwrap();
        test(&Gist::of(later), &Gist::of(earlier)) == known_miss.is_some()
    };
    let wrong: Vec<&str> = pairs.into_iter().filter(is_wrong).collect();
    assert!(wrong.is_empty(), "not {name}:\n{}", wrong.join("\n"));
}

fn share_a_term(a: &Gist, b: &Gist) -> bool {
    a.terms().iter().any(|term| b.terms().contains(term))
}

#[test]
fn rewordings_are_repeats() {
    assert_section("repeat", |new, old| {
        relation(new, old) == Relation::Repeat && share_a_term(new, old)
    });
}

#[test]
fn another_value_or_a_denial_is_a_change() {
    assert_section("change", |new, old| {
        relation(new, old) == Relation::Change && share_a_term(new, old)
    });
}

#[test]
fn things_that_can_both_hold_are_unrelated() {
    assert_section("unrelated", |new, old| relation(new, old) == Relation::Unrelated);
}

#[test]
fn finished_work_closes_its_task() {
    assert_section("closes", |done, pending| closes(done, pending) && share_a_term(done, pending));
}

#[test]
fn other_work_leaves_it_open() {
    assert_section("stays open", |done, pending| !closes(done, pending));
}

#[test]
fn a_fingerprint_ignores_how_a_text_was_typed() {
    for (a, b) in [
        ("Imke keeps bees", "\u{feff}- imke  KEEPS bees.\r\n"),
        ("Imke keeps bees", "1. **Imke** keeps \"bees\"!"),
        ("I don't smoke", "I don’t smoke"),
        ("测试库的端口是 5433。", "测试库的端口是５４３３"),
        ("好的，明天见", "好的, 明天见！"),
        ("Take 5mg, 1,000 times", "take 5 mg 1000 times"),
        ("a well-known port", "a well known port"),
    ] {
        assert_eq!(fingerprint(a), fingerprint(b));
    }
}

#[test]
fn a_fingerprint_keeps_what_changes_the_meaning() {
    let texts = "I smoke|I do not smoke|1.5|15|1 5|1,5|.5|5|-5|5%|$5|£5|x > 5|x < 5|x = 5|x != 5|C|C++|C#|\
        type O+|type O-|type O|Ines owes Tomas|Tomas owes Ines|👍|👎|:)|:(|ls -a|ls a|/tmp/a|tmp/a|env|.env|\
        a nice|an ice|喜欢|不喜欢|1、2号线|2号线|12号线|grep -I|grep -i|No, deploys today|No deploys today|[x] pay|[ ] pay";
    let mut seen = std::collections::HashMap::new();
    for text in texts.split('|') {
        assert_eq!(seen.insert(fingerprint(text), text), None, "{text}");
    }
}

const SENTENCE: &str = "((I|Ines|is|not|now|live in|moved to|changed|from|to|of|at|have|port|York|5|prefer|over|\
    need to|renewed|waiting for|set|raised|left|work at|use|actually|because|like|instead of|and|tomorrow|\\(2026-03-03\\)|是|在|从|改成|工作|了|不|给|[,.:?]|\\PC) ){0,9}";

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn a_text_repeats_itself_and_matches_share_a_term(a in SENTENCE, b in SENTENCE) {
        let (a, b) = (Gist::of(&a), Gist::of(&b));
        prop_assert_eq!(relation(&a, &a), Relation::Repeat);
        if relation(&a, &b) != Relation::Unrelated || closes(&a, &b) {
            prop_assert!(share_a_term(&a, &b));
        }
    }

    #[test]
    fn another_number_or_a_denial_is_no_repeat(words in "[a-z]{3,8}( [a-z]{3,8}){0,4}", a in 0..999, step in 1..999) {
        let old = Gist::of(&format!("{words} {a}"));
        for new in [format!("{words} {}", a + step), format!("{words} not {a}"), format!("{words} -{a}")] {
            prop_assert_ne!(relation(&Gist::of(&new), &old), Relation::Repeat);
        }
    }
}
