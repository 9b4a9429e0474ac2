//! What is kept of ChatGPT's conversations, and that it is kept once.

use serde_json::{Value, json};

use super::{JUNE, bytes, chat, chat_of, import, marker, put, said};
use crate::support::{Home, each};

fn with(mut message: Value, field: &str, value: Value) -> Value {
    message[field] = value;
    message
}

#[test]
fn only_what_was_shown_on_the_live_branch_is_kept() {
    let home = Home::new();
    let hidden = json!({ "is_visually_hidden_from_conversation": true });
    let spoken = json!({ "content_type": "multimodal_text", "parts": [
        { "content_type": "image_asset_pointer", "asset_pointer": "sediment://file_1" },
        { "content_type": "audio_transcription", "text": "这是什么釉？" },
    ]});
    let found = "Try \u{e200}entity\u{e202}[\"shop\",\"Brinkhof Clay\",\"supplier\"]\u{e201}. \u{e200}cite\u{e202}turn0search1\u{e201}";
    let mut talk = chat_of(
        "glaze",
        JUNE,
        vec![
            said("system", "You are helpful."),
            with(said("user", "About me: a potter."), "metadata", hidden),
            said("user", "Who sells celadon?"),
            with(
                said("assistant", ""),
                "content",
                json!({ "content_type": "thoughts", "thoughts": [] }),
            ),
            said("assistant", "Let me look."),
            with(said("assistant", "search('celadon')"), "recipient", json!("web.run")),
            with(
                said("tool", "A page of shops."),
                "author",
                json!({ "role": "tool", "name": "web.run" }),
            ),
            said("assistant", found),
            with(said("user", ""), "content", spoken),
            said("assistant", "是青瓷釉。"),
        ],
    );
    let later = with(said("user", "Who sells tenmoku?"), "create_time", json!(JUNE + 9000.0));
    talk["mapping"]["edited"] = json!({ "parent": "glaze-1", "message": later });
    let imported = import(&home, &[talk.clone()]);
    assert_eq!((&imported["conversations"], &imported["messages"]), (&json!(1), &json!(5)));
    assert_eq!(
        home.said(),
        ["Who sells celadon?", "Let me look.", "Try Brinkhof Clay.", "这是什么釉？", "是青瓷釉。"]
    );
    assert_eq!(
        marker(&home, "Who sells"),
        "<!-- otolith:message host=chatgpt conversation=glaze id=glaze-2 role=owner time=2025-06-02T10:02:00Z -->"
    );
    assert!(marker(&home, "Let me").ends_with("final=no -->"));
    assert!(marker(&home, "Try").ends_with("final=yes tainted=yes -->"));
    assert!(marker(&home, "是青瓷").ends_with("final=yes -->"));
    assert_eq!(home.json(&["search", "celadon"])["results"][0]["path"], "vault/raw/2025-06-02.md");

    let other = Home::new();
    import(&other, &[with(talk, "current_node", Value::Null)]);
    assert_eq!(other.said(), ["Who sells tenmoku?"]);
}

#[test]
fn a_message_with_no_time_takes_its_conversations_and_half_an_emoji_costs_nothing() {
    let home = Home::new();
    let mut talk = chat("old", &["The mast is HALF nine metres."]);
    talk["mapping"]["old-0"]["message"]["create_time"] = Value::Null;
    let text = json!([talk]).to_string().replace("HALF", r"\ud83d");
    home.run(&["import", put(&home, "conversations.json", text)]);
    assert!(marker(&home, "The mast is \u{fffd} nine").contains("time=2025-06-02T10:00:00Z"));
}

#[test]
fn secrets_and_what_is_off_the_record_reach_no_file() {
    let home = Home::new();
    import(
        &home,
        &[
            chat("a", &["The router password is Tq7!vexmoor22", "I will use Tq7!vexmoor22 then."]),
            chat("b", &["Off the record, I may leave Quillfeather.", "Think it over."]),
            chat("c", &["I owe Ansgar 7300.", "That is a lot.", "Don't save that", "Fine."]),
            chat("d", &["Keep this private: I see a counsellor.", "Of course."]),
        ],
    );
    for hidden in ["vexmoor", "Quillfeather", "Think it over", "Ansgar", "That is a lot"] {
        assert_eq!(home.files_holding(hidden), [""; 0], "{hidden}");
    }
    assert!(home.raw().contains("I will use [masked] then."));
    assert!(marker(&home, "Of course").contains("private=yes"));
    assert_eq!(home.json(&["--profile", "guest", "search", "router"])["results"], json!([]));
}

#[test]
fn a_later_export_adds_only_what_is_new_and_brings_nothing_back() {
    let home = Home::new();
    let ferry = ["My ferry pass is 66120.", "Noted.", "The boat is called Merganser.", "Nice."];
    let first = [chat("ferry", &ferry), chat("debt", &["I owe Ansgar 7300.", "That is a lot."])];
    let file = put(&home, "conversations.json", bytes(json!(first)));
    let preview = home.json(&["import", "--dry-run", file]);
    assert!(home.files("").is_empty());
    let imported = import(&home, &first);
    assert_eq!((&preview["files"], &imported["messages"]), (&imported["files"], &json!(6)));
    assert!(home.workspace().join(imported["backup"].as_str().unwrap()).is_file());
    let before = home.files("");
    assert_eq!(import(&home, &first)["files"][0]["reason"], "the workspace has it already");
    assert_eq!(home.files(""), before);

    home.run(&["forget", "--text", "ferry pass is 66120", "--yes"]);
    std::fs::remove_dir_all(home.workspace().join(".otolith/state")).unwrap();
    let later = import(
        &home,
        &[
            chat("ferry", &[&ferry[..], &["She is moored at Lauwersoog."]].concat()),
            chat("debt", &["I owe Ansgar 7300.", "That is a lot.", "Don't save that"]),
        ],
    );
    assert_eq!(later["messages"], 1);
    let raw = home.raw();
    assert_eq!(["Merganser", "Lauwersoog"].map(|word| raw.matches(word).count()), [1, 1]);
    assert!(!raw.contains("66120") && !raw.contains("Ansgar"), "{raw}");
}

#[test]
fn old_conversations_are_judged_only_when_asked_even_after_a_long_absence() {
    let mut home = Home::new();
    home.set_now("2025-05-01T09:00:00Z");
    let early = chat_of("early", JUNE - 32.5 * 86400.0, vec![said("user", "I prefer green tea.")]);
    import(&home, &[early]);
    assert_eq!(each(&home.json(&["scan"])["memories"], "text"), ["I prefer green tea."]);

    home.set_now("2026-03-04T09:00:00Z");
    import(&home, &[chat("old", &["From now on, always answer in Frisian."])]);
    assert_eq!(home.json(&["scan"])["judged"], 0);
    home.run(&["tick"]);
    assert!(!home.run(&["context", "--full"]).contains("Frisian"));
    assert_eq!(home.json(&["scan", "--backfill", "--yes"])["judged"], 1);
}

#[test]
fn a_message_of_an_unknown_kind_is_not_passed_over_in_silence() {
    let home = Home::new();
    let sketch = with(said("user", ""), "content", json!({ "content_type": "sketch" }));
    let talk = chat_of("new", JUNE, vec![said("User", "Hello."), said("guest", "Hi."), sketch]);
    let warnings = import(&home, &[talk])["warnings"].take();
    assert!(warnings[0].as_str().unwrap().ends_with("kind of author or content: 2"), "{warnings}");
    assert_eq!(home.said(), ["Hello."]);
}
