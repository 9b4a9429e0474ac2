//! A memory names what it is about.

use super::*;

#[test]
fn a_pronoun_gets_the_sentence_before_it() {
    let message =
        "A About the pond pump. It failed because the intake was clogged with 2 kg of silt.";
    assert_eq!(memories(&[message]), [(Category::Finding, message[2..].into())]);
}

#[test]
fn a_pronoun_after_the_verb_gets_its_subject_too() {
    for (message, subject) in [
        (
            "A The mail import failed because the inbox was full. I raised its quota from 5 GB to 8 GB.",
            "inbox",
        ),
        ("A 导入失败是因为收件箱满了。我把它的上限从 5G 调到了 8G。", "收件箱"),
    ] {
        let found = memories(&[message]);
        assert!(found.iter().any(|(category, _)| *category == Category::Config), "{found:?}");
        assert!(found.iter().all(|(_, text)| text.contains(subject)), "{found:?}");
    }
}

#[test]
fn a_bare_decision_takes_its_subject_from_an_earlier_turn() {
    let chat = [
        "which roof for the shed?",
        "A Option A is felt. Option B is corrugated steel roofing.",
        "ok we'll go with B",
    ];
    let found = judge(&turns(&chat), 0);
    assert_eq!(found.len(), 1, "{found:?}");
    assert_eq!(found[0].text, "We'll go with B (re: Option B is corrugated steel roofing)");
    assert_eq!(found[0].cites, [1, 2]);
}

#[test]
fn a_sentence_that_names_its_subject_gets_no_other() {
    for said in [
        "I booked the dentist appointment",
        "I sent the invoice",
        "We chose Postgres",
        "I fixed the build",
        "I sent Ana her keys",
        "It turns out the boiler failed because a valve was stuck",
        "She lives in Madrid",
        "They delivered the sofa",
        "电费交了",
        "已经部署完成了",
        "我约好牙医了",
    ] {
        let found = judge(&turns(&["The staging database port is now 6544", "A ok", said]), 2);
        let found: Vec<_> = found.iter().map(|one| (one.text.as_str(), &one.cites[..])).collect();
        assert_eq!(found, [(said, &[2][..])]);
    }
}

#[test]
fn a_sentence_that_is_kept_is_not_said_again_to_name_a_pronoun() {
    let report = "A The mail import failed because the inbox was full. I raised its quota from 5 GB to 8 GB.";
    assert_eq!(
        texts(&["what happened to my mail?", report]),
        [
            "The mail import failed because the inbox was full.",
            "I raised the inbox's quota from 5 GB to 8 GB."
        ]
    );
}

#[test]
fn a_pronoun_gets_the_person_just_named() {
    for (before, said, named) in [
        ("My sister is Ana", "She lives in Madrid", "My sister Ana lives in Madrid"),
        ("Ana is my sister.", "She's a nurse in Leeds.", "Ana is a nurse in Leeds."),
        (
            "My brother Tomas is a vet.",
            "He's allergic to figs.",
            "My brother Tomas is allergic to figs.",
        ),
        ("My parents are retired.", "They live in Cork.", "My parents live in Cork."),
        ("我姐叫李雯。", "她住在南京。", "我姐李雯住在南京。"),
    ] {
        assert_eq!(texts(&[before, "A ok", said]).last().unwrap(), named);
    }
}

#[test]
fn a_pronoun_is_replaced_only_when_one_thing_fits() {
    assert_eq!(
        referent::resolve("It's a Tern.", "I bought a new bike last week.").unwrap(),
        "the new bike is a Tern."
    );
    for (before, text) in [
        ("The export failed because the token had expired.", "I renewed it."),
        ("The printer ran out of toner.", "I reordered it."),
        ("The upload failed because the server was slow.", "I raised its limit."),
        ("Ran out in the office.", "I reordered it."),
        ("My boss met my sister.", "She lives in Madrid."),
        ("Ana called my sister.", "She lives in Madrid."),
        ("My sister is Ana.", "I sent her flowers."),
        ("我同事说我老板要走了", "他住在南京。"),
    ] {
        assert_eq!(referent::resolve(text, before), None, "{before}");
    }
}

#[test]
fn a_doubtful_pronoun_gets_a_note_of_a_few_words() {
    let topic =
        referent::topic("I renewed it.", "The export failed because the token had expired.");
    assert_eq!(topic, "the export, the token");
}

#[test]
fn a_choice_by_name_is_not_given_the_assistants_sales_pitch() {
    let chat = ["A Fastmail: cheap, and quick to set up.", "ok we'll go with Fastmail"];
    assert_eq!(texts(&chat), ["We'll go with Fastmail"]);
}

#[test]
fn a_long_sentence_of_common_words_borrows_no_subject() {
    let said = "月底之前我还得把年度总结交了";
    let found = judge(&turns(&["请以后别发语音", "A 好的。", said]), 2);
    assert_eq!(found.iter().map(|one| &one.cites[..]).collect::<Vec<_>>(), [[2]]);
}
