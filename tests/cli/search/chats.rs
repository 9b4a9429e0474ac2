//! Long chats with an assistant, captured or saved in a note.

use super::{field, found};
use crate::support::Home;
use crate::transcripts::{assistant, user};

/// A reply that has the words of its subject in line after line.
fn lecture(subject: &str) -> String {
    let tips = "water shade mulch prune feed stake net thin weed drain lime graft sow harden label";
    let line =
        |tip| format!("1. **Plan to {tip}**:\n   - Keep the {subject} in mind as you {tip}.\n");
    format!(
        "Happy to help with the {subject}.\n\n## Tips\n{}",
        String::from_iter(tips.split(' ').map(line))
    )
}

fn exchanges() -> Vec<(&'static str, String)> {
    vec![
        (
            "I ended up spending 340 on the orchard, which is more than I had hoped to this spring",
            lecture("orchard budget"),
        ),
        (
            "Which apple varieties would do on a cold wet hill?",
            "Three stand out:\n\n1. **Keswick Codlin**\n   - Shrugs off scab.\n2. Sunset\n3. Katy"
                .into(),
        ),
        ("How should I store a ladder?", lecture("ladder")),
    ]
}

fn captured() -> Home {
    let home = Home::new();
    let turns = exchanges().into_iter().enumerate().flat_map(|(number, (request, reply))| {
        [user(&format!("u{number}"), request), assistant(&format!("a{number}"), &reply)]
    });
    home.converse("garden", &Vec::from_iter(turns));
    home.scan();
    home
}

fn saved(owner: &str, agent: &str) -> Home {
    let home = Home::new();
    let turn = |(request, reply)| format!("{owner}{request}\n{agent}{reply}\n\n");
    home.write("memory/2026-02-02-garden.md", String::from_iter(exchanges().into_iter().map(turn)));
    home
}

fn every_layout() -> [Home; 4] {
    [
        captured(),
        saved("user: ", "assistant: "),
        saved("**User:** ", "**Claude:** "),
        saved("## 用户\n\n", "## 助手\n\n"),
    ]
}

#[test]
fn the_owners_one_line_is_not_buried_under_a_long_reply() {
    for home in every_layout() {
        let hits = found(&home, &["-n", "3", "What was my orchard budget?"]);
        assert!(hits.iter().any(|hit| hit.contains("340")), "{hits:?}");
    }
}

#[test]
fn a_reply_is_found_by_the_request_that_it_answered() {
    for home in every_layout() {
        let text = home.run(&["search", "Which apple varieties did you recommend?"]);
        let places = ["cold wet hill", "Keswick Codlin > Shrugs off scab", "Sunset", "Katy"]
            .map(|part| text.find(part).unwrap_or_else(|| panic!("no {part} in {text}")));
        assert!(places.is_sorted() && !text.contains("ladder"), "{text}");
    }
}

#[test]
fn a_saved_reply_is_the_assistants_to_its_end_and_its_headings_end_with_it() {
    let home = saved("user: ", "assistant: ");
    assert_eq!(field(&home, &["scab"], "speaker"), ["assistant"]);
    let text = home.run(&["search", "-n", "1", "tips cold wet hill"]);
    assert!(
        text.ends_with(": user: Which apple varieties would do on a cold wet hill?\n"),
        "{text}"
    );
}

#[test]
fn a_note_is_not_buried_under_talk_that_mentions_its_subject() {
    let home = Home::new();
    home.write(
        "memory/house.md",
        "- Cistern level should stay at 60 cm, says the leaflet that came with it\n",
    );
    let moods = "odd low high fine noisy steady puzzling worrying normal unchanged".split(' ');
    let talk = moods.map(|mood| user(mood, &format!("I think my cistern level is {mood}")));
    home.converse("house", &Vec::from_iter(talk));
    home.scan();
    assert!(found(&home, &["what should my cistern level be"])[..2].concat().contains("60 cm"));
}

#[test]
fn a_preference_that_bears_on_a_question_is_near_the_top() {
    let home = captured();
    home.add(&["--kind", "preference", "Give any budget in euros"]);
    let hits = found(&home, &["-n", "4", "How is the orchard budget doing this spring?"]);
    assert!(hits[1..].contains(&"Give any budget in euros".into()), "{hits:?}");
}
