//! The line that shows the owner what was recalled or saved.

use serde_json::{Value, json};

use super::{assert_has, converse, hook, repository, told};
use crate::support::Home;

#[test]
fn one_line_shows_what_was_recalled_or_saved_unless_it_is_switched_off() {
    let home = Home::new();
    let kiln = repository(&home, "kiln");
    home.write("memory/house.md", "- The garage router sits behind the paint tins\n");
    let send = |session: &str, name: &str, prompt: &str| {
        hook(
            &home,
            &json!({ "hook_event_name": name, "session_id": session, "cwd": kiln, "prompt": prompt }),
        )
    };
    let shown = |session: &str, prompt: &str| {
        send(session, "UserPromptSubmit", prompt)["systemMessage"].take()
    };
    let question = "Where does the garage router sit?";
    assert_eq!(
        shown("a", question),
        "otolith: recalled “The garage router sits behind the paint tins”"
    );

    converse(&home, &kiln, "a", &["Always fire at cone six.", "Understood."]);
    assert_eq!(shown("other", "Thanks"), Value::Null);
    assert_eq!(shown("a", "Thanks"), "otolith: saved “Always fire at cone six.”");
    assert_eq!(shown("a", "Thanks"), Value::Null);
    assert_has(
        send("b", "SessionStart", "")["systemMessage"].as_str().unwrap(),
        &["otolith: started with", "for kiln"],
        &[],
    );

    converse(
        &home,
        &kiln,
        "c",
        &["Remember this, but keep it private: my locker is number 417.", "Noted."],
    );
    assert_has(shown("c", "Thanks").as_str().unwrap(), &["saved a private memory"], &["417"]);

    home.write(".otolith/config.toml", "[recall]\nshow = false\n");
    for answer in [send("d", "UserPromptSubmit", question), send("e", "SessionStart", "")] {
        assert!(answer["systemMessage"].is_null() && !told(&answer).is_empty(), "{answer}");
    }
}
