//! What a model is shown, and what is made of its reply.

use serde_json::{Value, json};

use super::{NOTHING, completion, home_using, prompts, reply};
use crate::http_mock::Mock;
use crate::support::each;
use crate::transcripts::{assistant, user};

/// The scan's answer, when a model offers `memories` for the conversation.
fn offering(memories: Value, talk: &[Value]) -> Value {
    let mock = Mock::start(move |_| completion(&json!({ "memories": memories }).to_string()));
    let home = home_using(&mock, "");
    home.converse("talk", talk);
    home.json(&["scan"])
}

#[test]
fn a_model_sees_requests_and_final_replies_and_which_are_tainted() {
    let mock = Mock::start(|_| completion(NOTHING));
    let home = home_using(&mock, "");
    let mut looking = assistant("b", "Let me open the timetable.");
    let call = json!({ "type": "toolCall", "id": "t", "name": "web_fetch", "arguments": {} });
    looking["message"]["content"].as_array_mut().unwrap().push(call);
    let mut page = crate::transcripts::message("c", "toolResult", "Sailings: 06:40");
    page["message"]["toolName"] = "web_fetch".into();
    let answer = assistant("d", "The first ferry leaves at 06:40.");
    home.converse("talk", &[user("a", "When is the first ferry?"), looking, page, answer]);
    home.scan();
    assert_eq!(
        prompts(&mock)[0]["conversations"][0]["messages"],
        json!([
            { "n": 1, "role": "owner", "text": "When is the first ferry?" },
            { "n": 3, "role": "assistant", "tainted": true, "text": "The first ferry leaves at 06:40." },
        ])
    );
}

#[test]
fn a_bad_memory_loses_only_itself_and_the_scan_says_why() {
    let long = "The boiler was serviced. ".repeat(13);
    let memories = json!([
        { "category": "done", "text": long, "cites": [2] },
        { "category": "mood", "text": "The boiler is fine", "cites": [2] },
        { "category": "done", "text": "Serviced the boiler", "cites": [9] },
        { "category": "finding", "text": "Penguins can't fly", "cites": [2] },
        "The boiler",
        { "category": "Done", "text": "Booked the boiler service for 2026-03-20", "cites": ["1", 2], "more": 1 },
    ]);
    let talk = [user("a", "Book the boiler service"), assistant("b", "Booked for 2026-03-20.")];
    let scanned = offering(memories, &talk);
    assert_eq!(each(&scanned["memories"], "text"), ["Booked the boiler service for 2026-03-20"]);
    let reasons = ["too long", "category", "not in the batch", "little to do", "category"];
    for (at, reason) in reasons.iter().enumerate() {
        let warning = scanned["warnings"][at].as_str().unwrap();
        assert!(warning.contains(&format!("memory {}", at + 1)) && warning.contains(reason));
    }
}

#[test]
fn a_preference_must_be_said_in_the_owners_message_that_it_cites() {
    for (suggested, said, offered, own) in [
        (
            "You could always copy invoices to the broker.",
            "Thanks. I like invoices as PDF.",
            "Always copy invoices to the broker",
            "Likes invoices as PDF",
        ),
        (
            "以后可以把发票都抄送给中介。",
            "谢谢，我喜欢电子发票。",
            "以后把发票都抄送给中介",
            "喜欢电子发票",
        ),
    ] {
        let memory = |text, cites: &[u32]| reply("preference", text, cites)["memories"][0].take();
        let memories = json!([memory(offered, &[3]), memory(offered, &[2, 3]), memory(own, &[3])]);
        let scanned =
            offering(memories, &[user("a", "Hi"), assistant("b", suggested), user("c", said)]);
        assert_eq!(each(&scanned["memories"], "text"), [own]);
        assert!(scanned["warnings"][1].as_str().unwrap().contains("does not say it"));
    }
}

#[test]
fn a_model_is_shown_the_related_task_and_setting_and_can_settle_them() {
    let mock = Mock::start(|request| {
        let body: Value = serde_json::from_str(&request.body).unwrap();
        let prompt: Value =
            serde_json::from_str(body["messages"][1]["content"].as_str().unwrap()).unwrap();
        let stored = prompt["stored"].as_array().unwrap();
        let id = |kind: &str| &stored.iter().find(|shown| shown["kind"] == kind).unwrap()["id"];
        let memories = match stored.is_empty() {
            true => json!([
                { "category": "config", "text": "The sprinkler starts at 05:30", "cites": [1] },
                { "category": "pending", "text": "Get the sprinkler valve looked at", "cites": [1] },
            ]),
            false => json!([
                { "category": "config", "text": "Dusk is when the sprinkler waters", "cites": [1], "settles": id("config") },
                { "category": "done", "text": "Mirek swapped the valve", "cites": [1], "settles": id("pending") },
            ]),
        };
        completion(&json!({ "memories": memories }).to_string())
    });
    let home = home_using(&mock, "");
    home.converse(
        "one",
        &[user("a", "Sprinkler starts at 05:30. I must get its valve looked at.")],
    );
    assert_eq!(home.json(&["scan"])["memories"].as_array().unwrap().len(), 2);
    home.converse(
        "two",
        &[user("a", "Mirek swapped the valve, and the sprinkler waters at dusk.")],
    );
    assert_eq!(home.json(&["scan"])["settled"].as_array().unwrap().len(), 2);
}
