use serde_json::{Value, json};

use super::{PI, WORK, home_with};
use crate::transcripts::{append, jsonl};

const SESSION: &str = ".pi/agent/sessions/--kiln--/2026-12-31T06-34-58-046Z_a.jsonl";

/// The fixture up to the point where the owner went back.
fn before_the_rewind() -> String {
    PI.split_inclusive('\n').take_while(|line| !line.contains("以后")).collect()
}

fn prompt(id: &str, parent: &str, text: &str) -> Value {
    let message = json!({ "role": "user", "content": text });
    json!({ "type": "message", "id": id, "parentId": parent, "timestamp": "2026-12-31T07:00:00Z", "message": message })
}

#[test]
fn the_live_branch_is_captured_once_and_a_scripts_session_not_at_all() {
    let home = home_with("");
    home.put(SESSION, &home.moved_in(PI));
    let scripted = home.moved_in(include_str!("../../fixtures/hosts/pi-scripted.jsonl"));
    home.put(&SESSION.replace("_a.", "_b."), &scripted);
    assert_eq!(home.output(&["scan"]).1, "");
    let later = [
        "以后都烧到六号锥",
        "好的，烧到六号锥。",
        "> Always check every shelf, and never skip the thermocouple. Subject: the big kiln",
        "The shelves are sound.",
    ];
    assert_eq!(home.said(), [&WORK[..], &later].concat());
    let did = "- Ran `cat glaze.txt`\n- Error `cat: glaze.txt: No such file or directory`\n- Changed `glaze.txt`";
    assert_eq!(home.did(), [did]);
    let last = home.marker_of(WORK[2]);
    assert!(["host=pi", "project=kiln-", "final=yes"].iter().all(|it| last.contains(it)));
    let fork = home.moved_in(PI).replace("01a2cacf-1277", "01a2cacf-9999");
    home.put(&SESSION.replace("_a.", "_c."), &fork);
    assert_eq!(home.scan(), 0);
}

#[test]
fn going_back_erases_a_branch_unless_it_was_summarised() {
    let summary = json!({ "type": "branch_summary", "id": "s", "parentId": "f96eed47", "summary": "Cone ten." });
    for (entries, is_kept) in [
        (vec![prompt("p", "f96eed47", "Cone six")], false),
        (vec![summary, prompt("p", "s", "Cone six")], true),
    ] {
        let home = home_with("");
        let path = home.put(SESSION, &home.moved_in(&before_the_rewind()));
        assert_eq!(home.scan(), 5);
        append(&path, jsonl(&entries));
        assert_eq!(home.scan(), 1);
        assert_eq!(!home.files_holding("fire at cone ten").is_empty(), is_kept);
    }
}

#[test]
fn a_skill_and_an_extensions_message_are_not_the_owners_words() {
    let home = home_with("");
    let path = home.put(SESSION, &home.moved_in(&before_the_rewind()));
    let skill =
        "<skill name=\"kiln\" location=\"x\">\nNever open it hot.\n</skill>\n\nthe small one";
    let added =
        json!({ "type": "custom_message", "id": "c", "parentId": "p", "content": "Always rhyme" });
    append(&path, jsonl(&[prompt("p", "ff8ac865", skill), added]));
    home.scan();
    assert_eq!(home.said()[5..], ["the small one"]);
}

#[test]
fn a_named_file_is_told_from_openclaws_wherever_it_lies() {
    let relayed = PI.replace(r#""role":"user","#, r#""role":"user","__openclaw":{},"#);
    for (text, host) in [(PI, "host=pi "), (&relayed, "host=openclaw ")] {
        let home = home_with("");
        home.put("copy.jsonl", &home.moved_in(text));
        home.run(&["scan", "--transcript", "copy.jsonl"]);
        assert!(home.marker_of(WORK[0]).contains(host), "{}", home.raw());
    }
}

#[test]
fn a_moved_folder_of_sessions_is_followed_and_an_excluded_project_is_not() {
    let home = home_with("");
    home.put(".pi/agent/settings.json", r#"{ "sessionDir": "~/chats" }"#);
    home.put("chats/a.jsonl", &home.moved_in(&before_the_rewind()));
    assert_eq!(home.scan(), 5);
    home.exclude_the_kiln();
    home.put("chats/b.jsonl", &home.moved_in(PI));
    assert_eq!(home.scan(), 0);
}
