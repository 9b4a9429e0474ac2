mod owner;
mod reply;

use proptest::prelude::*;

use super::*;
use crate::text::sentences;

/// Messages that start with `A ` are the assistant's.
fn turns<'a>(messages: &[&'a str]) -> Vec<JudgedMessage<'a>> {
    let turn = |message: &&'a str| match message.strip_prefix("A ") {
        Some(text) => JudgedMessage::new(Role::Assistant, text),
        None => JudgedMessage::new(Role::Owner, message),
    };
    messages.iter().map(turn).collect()
}

/// Each memory as `category: text`, with a `?` after the category of a guess.
fn kept(messages: &[&str]) -> Vec<String> {
    let line = |found: Proposal| {
        format!("{}{}: {}", found.category.name(), if found.guess { "?" } else { "" }, found.text)
    };
    judge(&turns(messages), 0).into_iter().map(line).collect()
}

#[track_caller]
fn assert_nothing_kept(chats: &[&[&str]]) {
    let all: Vec<String> = chats.iter().flat_map(|chat| kept(chat)).collect();
    assert_eq!(all, [""; 0]);
}

#[test]
fn old_turns_are_context_only() {
    let chat = turns(&["I prefer window seats.", "A Noted.", "Empty the trash folder", "A Done."]);
    let found = judge(&chat, 3);
    assert_eq!(found.iter().map(|proposal| &proposal.cites[..]).collect::<Vec<_>>(), [[2, 3]]);
    assert_eq!(judge(&chat, 99), []);
}

#[test]
fn a_memory_names_just_the_sentences_that_it_came_from() {
    let said = "What a day! ok, **I live in Bergen.** Is it raining?";
    let [found] = &judge(&turns(&["hi", said]), 0)[..] else { panic!() };
    let [(1, range)] = &found.sources[..] else { panic!("{found:?}") };
    assert_eq!(&said[range.clone()], "ok, **I live in Bergen.**");
    assert_eq!(found.text, "I live in Bergen.");
}

#[test]
fn huge_messages_give_few_short_memories() {
    for unit in
        ["I prefer green tea, ", "我喜欢绿茶。", "“", " '", "a.", "Deployed build 7. ", "\n"]
    {
        let text = unit.repeat(100_000 / unit.len());
        let found = kept(&[&text, &format!("A {text}")]);
        assert!(found.len() <= 13 && found.iter().all(|line| line.chars().count() < 520), "{unit}");
    }
}

proptest! {
    #[test]
    fn any_text_gives_well_formed_proposals(messages in prop::collection::vec("(A )?(I prefer |it |remember |please |renew |Done\\.|记住|把|好了|ok, |jk |Regards|```|- |\\*\\*|[\"“”`。，.?:'\n]|\\PC){0,60}", 0..5)) {
        let messages: Vec<_> = messages.iter().map(String::as_str).collect();
        let turns = turns(&messages);
        for proposal in judge(&turns, 0) {
            prop_assert!(!proposal.text.is_empty() && !proposal.text.contains('\n'));
            prop_assert!(!proposal.sources.is_empty());
            for (turn, range) in &proposal.sources {
                prop_assert!(proposal.cites.contains(turn));
                prop_assert!(sentences::ranges(turns[*turn].text).contains(range));
            }
        }
    }
}
