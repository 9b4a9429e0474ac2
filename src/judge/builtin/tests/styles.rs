//! Kinds of talk that need reading in their own way.

use super::*;

#[test]
fn trivia_and_texts_written_to_order_leave_nothing() {
    let chats: [&[&str]; 5] = [
        &[
            "why did the Hindenburg burn",
            "A The cause was a hydrogen leak. The company decided to scrap its airships in 1940.",
        ],
        &["what port does ldap use by default", "A The default port is 389."],
        &[
            "write a line for a story",
            "A I finally paid the ferryman and we decided to sail at dawn.",
        ],
        &["长城是谁修的", "A 秦始皇在公元前 214 年下令修建。他决定把各国的旧墙连起来。"],
        &["Suppose I had migrated the whole archive by myself."],
    ];
    for chat in chats {
        assert_eq!(memories(chat), []);
    }
}

#[test]
fn small_talk_leaves_nothing() {
    let chat = [
        "Last week I joined a walk along the cliffs and it was so rewarding to see the puffins.",
        "A How lovely! Being by the sea brings so much joy, so I always go back.",
        "[image: a crowd of people on a beach with their hands in the air]",
        "I'm about to have lunch",
        "did you ever finish a crossword without cheating",
    ];
    assert_eq!(memories(&chat), []);
}

#[test]
fn a_long_text_with_no_first_person_is_not_the_owners() {
    let text =
        "Lichens are never parasitic on bark.\nMosses must stay wet before spores can form.\n"
            .repeat(7);
    assert_eq!(memories(&[&text]), []);
}

#[test]
fn a_reports_headings_say_what_its_bullets_are() {
    let report = "A ## Changes\n\n- Replaced the polling loop in the uploader with a webhook\n\n\
        ## Testing\n\n- All 31 tests pass\n\n## Follow-ups\n\n- Retries for the thumbnail queue\n\nAnything else?";
    assert_eq!(
        memories(&["tidy up the uploader", report]),
        [
            (Category::Done, "Replaced the polling loop in the uploader with a webhook".into()),
            (Category::Pending, "Retries for the thumbnail queue".into()),
        ]
    );
}

#[test]
fn dictation_is_cut_into_thoughts_and_loses_its_ums() {
    let said =
        "um so I need to uh send the kiln back by the ninth oh and my new neighbour is called Imke";
    assert_eq!(
        texts(&[said]),
        ["I need to send the kiln back by the ninth", "My new neighbour is called Imke"]
    );
    let said = "呃我还得把窑的尾款打给厂家哦对了我的新邻居叫陈芳";
    assert_eq!(texts(&[said]), ["我还得把窑的尾款打给厂家", "我的新邻居叫陈芳"]);
}

#[test]
fn a_rule_is_kept_whatever_its_verb() {
    assert_eq!(
        memories(&["yes. and never reglaze the seconds"]),
        [(Category::Preference, "Never reglaze the seconds".into())]
    );
    assert_eq!(
        memories(&[
            "Never mind that",
            "Always a pleasure",
            "never liked him",
            "Always late, this bus"
        ]),
        []
    );
}

#[test]
fn the_cause_of_a_failure_is_a_finding() {
    let said = "The label printer failed because it ran out of ribbon.";
    assert_eq!(memories(&[&format!("A {said}")]), [(Category::Finding, said.into())]);
}

#[test]
fn passing_tests_are_no_memory_beside_the_work() {
    let report = "A Upgraded the kiosk to Vite 6.\n\nAll 88 tests pass and the build succeeds.";
    assert_eq!(texts(&["upgrade vite", report]), ["Upgraded the kiosk to Vite 6."]);
}

#[test]
fn a_meal_is_no_memory_but_a_habit_is() {
    assert_eq!(memories(&["finally had lunch, ordered a pizza", "中午没赶上午饭，又下雨了"]), []);
    assert_eq!(memories(&["I never eat breakfast before ten."]).len(), 1);
}
