//! Claude's conversations and memories, from one account or a team's.

use serde_json::{Value, json};

use super::{bytes, import, marker, put, zipped};
use crate::support::{Home, each};

const ROOT: &str = "00000000-0000-4000-8000-000000000000";

/// Messages with odd numbers are the owner's. The number is also the minute.
fn message(number: u32, parent: &str, text: &str) -> Value {
    json!({
        "uuid": format!("m{number}"),
        "parent_message_uuid": parent,
        "sender": if number % 2 == 1 { "human" } else { "assistant" },
        "created_at": format!("2025-09-08T14:{number:02}:00.000000Z"),
        "text": "This block is not supported on your current device yet.",
        "content": [{ "type": "text", "text": text }],
        "attachments": [],
    })
}

fn conversation(id: &str, account: &str, messages: &[Value]) -> Value {
    json!({ "uuid": id, "name": "", "account": { "uuid": account }, "chat_messages": messages })
}

fn memories(account: &str, work: &str) -> Value {
    let summary = format!(
        "**Work context**\n\n{work}\n\n**Brief history**\n\n*Recent months*\n\nLearned to row."
    );
    json!({ "account_uuid": account, "conversations_memory": summary })
}

#[test]
fn the_newest_branch_is_kept_without_its_machinery() {
    let home = Home::new();
    let mut asked = message(3, ROOT, "");
    asked["content"] = json!([
        { "type": "injected_prompt_block", "prompt": "The date is Monday." },
        { "type": "text", "text": "When is high water?" },
    ]);
    asked["attachments"] =
        json!([{ "file_name": "", "extracted_content": "I live in Harlingen." }]);
    let mut answer = message(4, "m3", "");
    answer["content"] = json!([
        { "type": "thinking", "thinking": "A search is needed." },
        { "type": "tool_use", "name": "web_search", "input": {} },
        { "type": "tool_result", "content": [{ "type": "text", "text": "A tide table." }] },
        { "type": "text", "text": "At 16:40." },
    ]);
    let dead = [message(1, ROOT, "When is low water?"), message(2, "m1", "At ten.")];
    let old = |sender: &str, text: &str| json!({ "uuid": sender, "sender": sender, "text": text, "created_at": "2024-01-05T08:00:00Z" });
    import(
        &home,
        &[
            conversation(
                "tide",
                "ines",
                &[&dead[..], &[asked, answer, message(5, "m4", "")]].concat(),
            ),
            conversation("flat", "ines", &[old("human", "堤有多高？"), old("assistant", "九米。")]),
            conversation("empty", "ines", &[]),
        ],
    );
    assert_eq!(home.said().len(), 4);
    assert_eq!(home.said()[..2], ["堤有多高？", "九米。"]);
    assert!(home.raw().contains("> When is high water?\n>\n> > I live in Harlingen.\n"));
    assert_eq!(
        marker(&home, "At 16:40."),
        "<!-- otolith:message host=claude-ai conversation=tide id=m4 role=assistant time=2025-09-08T14:04:00Z final=yes tainted=yes -->"
    );
}

#[test]
fn words_in_a_block_of_an_unknown_kind_are_not_passed_over_in_silence() {
    let home = Home::new();
    let mut spoken = message(3, "m2", "");
    spoken["content"] = json!([{ "type": "dictation", "text": "And low water?" }]);
    let talk = [message(1, ROOT, "When is high water?"), message(2, "m1", ""), spoken];
    let warnings = import(&home, &[conversation("tide", "ines", &talk)])["warnings"].take();
    assert!(warnings[0].as_str().unwrap().ends_with("kind of author or content: 1"), "{warnings}");
    assert_eq!(home.said(), ["When is high water?"]);
}

#[test]
fn a_teams_export_gives_only_the_account_that_is_named() {
    let home = Home::new();
    let own = conversation("a", "u-1", &[message(1, ROOT, "I keep bees.")]);
    let theirs = conversation("b", "u-2", &[message(1, ROOT, "I am allergic to wasps.")]);
    let users = json!([
        { "uuid": "u-1", "full_name": "Ines", "email_address": "ines@mill.test" },
        { "uuid": "u-2", "full_name": "Tjark", "email_address": "tjark@mill.test" },
    ]);
    let (mine, his) = (memories("u-1", "Runs the mill."), memories("u-2", "Does the payroll."));
    put(
        &home,
        "got/conversations-000.zip",
        zipped(&[("conversations.json", &bytes(json!([own])))]),
    );
    put(
        &home,
        "got/conversations-001.zip",
        zipped(&[("conversations.json", &bytes(json!([theirs])))]),
    );
    put(&home, "got/light_metadata-000.zip", zipped(&[("users.json", &bytes(users))]));
    put(
        &home,
        "got/memories-000.zip",
        zipped(&[("memories/u-1.json", &bytes(mine)), ("memories/u-2.json", &bytes(his))]),
    );

    let refusal = home.error(&["import", "got"]);
    assert!(refusal.contains("tjark@mill.test") && refusal.contains("--account"), "{refusal}");
    assert!(home.error(&["import", "got", "--account", "nobody"]).contains("no account"));
    assert!(home.files("").is_empty());
    home.run(&["import", "got", "--account", "Ines@mill.test"]);
    assert_eq!(home.said(), ["I keep bees."]);
    assert!(!home.files_holding("Runs the mill").is_empty());
    assert!(home.files_holding("payroll").is_empty());
}

#[test]
fn memories_are_private_guesses_that_a_later_export_renews() {
    let home = Home::new();
    let bring = |work: &str| {
        let mut all = memories("u-1", work);
        all["project_memories"] = json!({ "p-1": "The sluice opens at dawn." });
        all["memory_files"] =
            json!([{ "path": "/people/oda.md", "content": "---\nname: oda\n---\n奥达是邻居。" }]);
        let project = bytes(json!({ "uuid": "p-1", "name": "Millrace", "docs": [] }));
        let parts = [
            put(&home, "memories-000.zip", zipped(&[("memories.json", &bytes(json!([all])))])),
            put(&home, "projects-000.zip", zipped(&[("projects/p-1.json", &project)])),
        ];
        home.json(&["import", parts[0], parts[1]])["items"].clone()
    };
    let holding = || {
        let mut items = home.json(&["list"])["items"].as_array().unwrap().clone();
        items.retain(|item| item["status"] == "active");
        items.sort_by_key(|item| item["title"].to_string());
        json!(items)
    };
    assert_eq!([bring("Runs the mill."), bring("Runs the mill.")], [4, 0]);
    let items = holding();
    assert_eq!(each(&items, "title"), ["Millrace", "Recent months", "Work context", "oda"]);
    assert!(each(&items, "path").iter().all(|path| path.starts_with("vault/private/items/")));
    assert_eq!(home.json(&["search", "sluice"])["results"][0]["guess"], true);
    assert!(!home.run(&["context", "--full"]).contains("mill"));

    home.run(&["forget", items[1]["id"].as_str().unwrap(), "--yes"]);
    std::fs::remove_dir_all(home.workspace().join(".otolith/state")).unwrap();
    assert_eq!([bring("Sold the mill."), bring("Teaches milling.")], [1, 1]);
    assert_eq!(
        each(&holding(), "text"),
        ["The sluice opens at dawn.", "Teaches milling.", "奥达是邻居。"]
    );
}
