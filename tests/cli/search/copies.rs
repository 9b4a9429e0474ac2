//! A fact comes back once, and not at all when it no longer holds.

use super::{field, found};
use crate::support::{Home, TODAY};
use crate::transcripts::{assistant, user};

/// Today's raw layer, whose messages are `chat/0`, `chat/1` and so on.
fn say(home: &Home, messages: &[&str]) {
    let message = |(id, text)| {
        let marker =
            format!("host=openclaw conversation=chat id={id} role=owner time={TODAY}T08:00:00Z");
        format!("<!-- otolith:message {marker} -->\n**Owner** 08:00\n> {text}\n\n")
    };
    home.write(
        &format!("vault/raw/{TODAY}.md"),
        messages.iter().enumerate().map(message).collect::<String>(),
    );
}

fn log(home: &Home, entries: &str) {
    home.write(&format!("memory/{TODAY}.md"), entries);
}

#[test]
fn a_fact_in_three_layers_comes_back_as_the_item() {
    let home = Home::new();
    say(&home, &["Remember that the van takes diesel. Also, the roof leaks."]);
    log(&home, "- The van takes diesel.\n");
    let id = home.add(&["the van takes diesel"]);
    home.scan();
    assert_eq!(field(&home, &["van diesel"], "id"), [id]);
    assert_eq!(
        field(&home, &["roof"], "speaker"),
        ["owner"],
        "the rest of the message is still found"
    );
}

#[test]
fn a_log_entry_stands_for_the_message_that_it_cites() {
    let home = Home::new();
    say(&home, &["ok so we finally decided to print the menus on linen paper"]);
    home.scan();
    assert_eq!(field(&home, &["linen menus"], "path"), [format!("memory/{TODAY}.md")]);
}

#[test]
fn a_line_that_a_topic_took_from_a_log_comes_back_once() {
    let home = Home::new();
    log(&home, "- Bleed the radiators in October\n");
    home.write(
        "memory/topic-house.md",
        "---\ncreated: 2026-01-01\n---\n- Bleed the radiators in October.\n",
    );
    assert_eq!(found(&home, &["radiators"]).len(), 1);
}

#[test]
fn a_not_a_number_or_another_day_makes_another_fact() {
    let home = Home::new();
    home.add(&["The lift holds 6 people"]);
    log(&home, "- The lift holds 8 people\n- The lift does not hold 6 people\n- Oiled the lift\n");
    home.write("memory/2026-01-02.md", "- Oiled the lift\n");
    assert_eq!(found(&home, &["lift"]).len(), 5);
}

#[test]
fn a_retired_fact_stays_out_with_its_copies_unless_asked_for() {
    let home = Home::new();
    home.converse(
        "talk",
        &[
            user("1", "记住：仓库的分机号是 204"),
            assistant("2", "好的，已记住了：仓库的分机号是204。"),
        ],
    );
    log(&home, "- 仓库的分机号是 204\n");
    let old = home.add(&["仓库的分机号是 204"]);
    home.scan();
    home.add(&["仓库搬了，改拨 319", "--replaces", &old]);
    home.add(&["The crate goes to dock 7", "--expires", "2026-03-03"]);
    assert_eq!(found(&home, &["仓库的分机号是多少"]), ["仓库搬了，改拨 319"]);
    assert!(found(&home, &["crate"]).is_empty());
    assert_eq!(field(&home, &["分机号", "--all"], "status")[0], "replaced");
    assert!(home.run(&["search", "crate", "--all"]).contains("[expired] The crate"));
}

#[test]
fn a_retired_fact_that_is_written_again_later_holds_again() {
    let home = Home::new();
    let old = home.add(&["The stall is on Mill Lane"]);
    home.add(&["The stall moved to the square", "--replaces", &old]);
    home.write("memory/2026-09-01.md", "- The stall is on Mill Lane\n");
    assert_eq!(field(&home, &["mill lane"], "date"), ["2026-09-01"]);
}
