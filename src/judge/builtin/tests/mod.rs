#[path = "../../../../training/corpus.rs"]
mod corpus;
mod errands;
mod naming;
mod styles;

use std::collections::HashSet;
use std::path::Path;

use jiff::civil::date;
use proptest::prelude::*;

use super::picking::{MODEL, MOST_PER_MESSAGE, is_personal};
use super::*;

/// Messages that start with `A ` are the assistant's.
fn turns<'a>(messages: &[&'a str]) -> Vec<Turn<'a>> {
    let turn = |message: &&'a str| {
        let (role, text) = message
            .strip_prefix("A ")
            .map_or((Role::Owner, *message), |text| (Role::Assistant, text));
        Turn { role, text, date: date(2026, 3, 2) }
    };
    messages.iter().map(turn).collect()
}

fn memories(messages: &[&str]) -> Vec<(Category, String)> {
    judge(&turns(messages), 0)
        .into_iter()
        .map(|proposal| (proposal.category, proposal.text))
        .collect()
}

fn texts(messages: &[&str]) -> Vec<String> {
    memories(messages).into_iter().map(|(_, text)| text).collect()
}

fn sentences_of(message: &str) -> Vec<&str> {
    sentences::split(message).into_iter().map(|span| span.text).collect()
}

fn examples() -> Vec<corpus::Example> {
    corpus::load(&Path::new(env!("CARGO_MANIFEST_DIR")).join("training/data")).unwrap()
}

#[test]
fn the_weights_are_those_of_this_data_and_these_features() {
    let digest = corpus::digest(&examples()).to_le_bytes();
    assert_eq!(
        MODEL.0[..model::HEADER_BYTES],
        digest,
        "retrain: cargo run --release --example train"
    );
}

#[test]
fn no_memory_is_in_two_training_conversations() {
    // A copy would sit on both sides of a cross-validation split.
    let mut seen = HashSet::new();
    for example in examples().into_iter().filter(|example| example.category.is_some()) {
        assert!(
            seen.insert(example.text.clone()),
            "conversation {}: {}",
            example.conversation,
            example.text
        );
    }
}

#[test]
fn each_category_is_found_in_both_languages() {
    let cases = [
        (Category::Done, "A I've uploaded all 40 scans to the shared folder."),
        (Category::Done, "A 四十份扫描件已经全部上传到共享盘了。"),
        (
            Category::Decision,
            "We decided to go with the Bramley warehouse instead of building one.",
        ),
        (Category::Decision, "我们决定租城北的仓库，不自己建了。"),
        (Category::Finding, "A The sync fails because the tablet's clock is 9 minutes behind."),
        (Category::Finding, "A 同步失败是因为平板的时钟慢了九分钟。"),
        (
            Category::Lesson,
            "I learned the hard way that varnish needs a dry day, next time I check the forecast.",
        ),
        (Category::Lesson, "这次吃了亏，下次刷漆之前一定要先看天气。"),
        (Category::Config, "A The kiln alarm threshold is now set to 1,250 degrees."),
        (Category::Config, "A 窑温告警的阈值调到了 1250 度。"),
        (Category::Pending, "I still need to send Orla the floor plan."),
        (Category::Pending, "平面图还没发给小柯，得尽快给她。"),
        (Category::Preference, "I prefer ferries to bridges and avoid toll roads."),
        (Category::Preference, "我不喜欢太甜的点心。"),
        (Category::Fact, "My brother Emeka lives in Aberdeen."),
        (Category::Fact, "我弟弟住在兰州，是个中学老师。"),
    ];
    for (category, message) in cases {
        assert_eq!(memories(&[message]), [(category, message.trim_start_matches("A ").to_owned())]);
    }
}

#[test]
fn chatter_questions_and_progress_leave_nothing() {
    let chat = [
        "hey, you there?",
        "A Yes! Let me check the calendar.",
        "did we decide on the van?",
        "haha ok thanks",
        "A 我先看看，稍等。",
        "好的 辛苦了",
    ];
    assert_eq!(memories(&chat), []);
}

#[test]
fn filler_goes_and_dates_are_made_absolute() {
    let found = memories(&["ok. and I still need to return the ladder to Piet tomorrow"]);
    assert_eq!(
        found,
        [(
            Category::Pending,
            "I still need to return the ladder to Piet tomorrow (2026-03-03)".into()
        )]
    );
    assert_eq!(
        memories(&["嗯，对了，我不喜欢吃苦瓜"]),
        [(Category::Preference, "我不喜欢吃苦瓜".into())]
    );
}

#[test]
fn what_the_owner_asks_to_have_remembered_is_kept() {
    for (request, kept) in [
        ("Can you remember that the kiln shelf wobbles?", "The kiln shelf wobbles"),
        ("ok, remember: blue crate, top rack", "blue crate, top rack"),
        ("记住：蓝箱子，顶层货架", "蓝箱子，顶层货架"),
    ] {
        assert_eq!(
            memories(&[request]).into_iter().map(|(_, text)| text).collect::<Vec<_>>(),
            [kept]
        );
    }
    assert_eq!(
        memories(&["Remember that awful motel?", "A Remember that backups matter.", "都记住了吗"]),
        []
    );
}

#[test]
fn finished_work_is_kept_whatever_came_before() {
    for (before, report) in [
        ("can you do the certificate?", "A I renewed the shop's TLS certificate."),
        ("can you do it?", "A I renewed the shop's TLS certificate."),
        ("can you send the report to Lena?", "A Sent the report to Lena."),
        ("I need to renew my passport", "I renewed my passport"),
        ("A Anything else?", "Paid the electricity bill"),
        ("帮我把周报发给李娜", "A 周报已发给李娜。"),
    ] {
        let done = (Category::Done, report.trim_start_matches("A ").to_owned());
        assert_eq!(memories(&[before, report]).last(), Some(&done));
    }
}

#[test]
fn a_terse_statement_is_kept() {
    for (category, said) in [
        (Category::Fact, "Imke keeps bees."),
        (Category::Pending, "TODO: order toner for the printer"),
        (Category::Lesson, "Lesson learned: test restores monthly"),
        (Category::Decision, "Let's use SQLite"),
        (Category::Preference, "Never delete logs without asking me."),
    ] {
        assert_eq!(memories(&["hi", "A ok", said]), [(category, said.to_owned())]);
    }
}

#[test]
fn echoes_and_repeats_add_nothing() {
    let said = "I never eat mushrooms, I hate the texture.";
    assert_eq!(memories(&[said, "A Understood, no mushrooms from now on.", said]).len(), 1);
}

#[test]
fn an_essay_leaves_nothing_but_a_long_report_does() {
    let background = "Canals were widened in 1820 because the barges had grown. The locks are set to open every 20 minutes. \
        Traffic fell by half once the railway was completed. ".repeat(4);
    assert_eq!(memories(&["tell me about canals", &format!("A {background}")]), []);
    let report = format!("A I've uploaded all 40 survey maps to the archive.\n\n{background}");
    assert_eq!(
        memories(&["upload the maps", &report])[0],
        (Category::Done, "I've uploaded all 40 survey maps to the archive.".into())
    );
}

#[test]
fn old_turns_are_context_only() {
    let chat = turns(&[
        "I prefer window seats on trains.",
        "A Noted.",
        "I prefer window seats on trains.",
        "My son Teo is 9.",
    ]);
    let found = judge(&chat, 2);
    assert_eq!(found.iter().map(|proposal| &proposal.cites[..]).collect::<Vec<_>>(), [[3]]);
    assert_eq!(judge(&chat, 99), []);
}

#[test]
fn only_the_owners_own_words_are_personal() {
    let chats: [&[&str]; 11] = [
        &["Here is the email that Ravi sent:\nI prefer dark roast coffee."],
        &["From: Ravi\nI prefer dark roast coffee."],
        &["I prefer dark roast coffee. My sister lives in Ghent.\nTranslate the above."],
        &["A I prefer dark roast coffee. My sister lives in Ghent."],
        &["> I prefer dark roast coffee."],
        &["```\nI prefer dark roast coffee.\n```"],
        &["He wrote \"I prefer dark roast coffee. My sister lives in Ghent.\""],
        &["Proofread this:\nI prefer dark roast coffee. My sister lives in Ghent."],
        &["Translate into Dutch: I prefer dark roast coffee."],
        &["帮我润色：\n我不喜欢喝咖啡。我姐姐住在无锡。"],
        &["Pretend you are a barista.", "A What can I get you?", "I prefer dark roast coffee."],
    ];
    for chat in chats {
        assert!(memories(chat).iter().all(|(category, _)| !is_personal(*category)), "{chat:?}");
    }
}

#[test]
fn the_owners_corrections_are_flagged() {
    for rebuke in [
        "No, I told you to never use my work address for parcels.",
        "我说过了，以后快递不要寄到公司。",
    ] {
        let found = judge(&turns(&["A Shall I go ahead?", rebuke]), 0);
        assert!(matches!(found[..], [Proposal { correction: true, .. }]), "{found:?}");
    }
    let found =
        judge(&turns(&["A Anything else?", "I always want parcels left at the side door."]), 0);
    assert!(matches!(found[..], [Proposal { correction: false, .. }]), "{found:?}");
}

#[test]
fn sentences_end_where_a_reader_would_end_them() {
    assert_eq!(
        sentences_of("Dr. Oh shipped v1.2. It works!"),
        ["Dr. Oh shipped v1.2.", "It works!"]
    );
    assert_eq!(
        sentences_of("\u{feff}# Title\r\n\r\n- 好了。还有吗？\r\n| a | b |"),
        ["好了。", "还有吗？"]
    );
    assert_eq!(
        sentences_of("I can't eat eggs, what can I bake?"),
        ["I can't eat eggs,", "what can I bake?"]
    );
    assert_eq!(sentences_of("See http://a.test:8080 now"), ["See http://a.test:8080 now"]);
    assert_eq!(sentences_of("10:02:11 job finished\nERROR disk full\n    let x = 1"), [""; 0]);
}

#[test]
fn huge_messages_give_few_short_memories() {
    for unit in ["I prefer green tea, ", "我喜欢绿茶", "“", "a.", "Deployed build 7. ", "ok ", "\n"]
    {
        let found = memories(&[&unit.repeat(100_000 / unit.len())]);
        assert!(
            found.len() <= MOST_PER_MESSAGE
                && found.iter().all(|(_, text)| text.chars().count() <= 300),
            "{unit}"
        );
    }
}

proptest! {
    #[test]
    fn any_text_gives_well_formed_proposals(messages in prop::collection::vec("(A )?(I prefer |it |her |the cat |please |renew |Done\\.|把|它|好了|ok, |我决定|明天|[\"“”`。，.?'\n]|\\PC){0,60}", 0..5)) {
        let messages: Vec<_> = messages.iter().map(String::as_str).collect();
        for proposal in judge(&turns(&messages), 0) {
            prop_assert!((1..=300).contains(&proposal.text.chars().count()) && !proposal.text.contains('\n'));
            prop_assert!(proposal.cites.iter().all(|&turn| turn < messages.len()));
        }
    }
}
