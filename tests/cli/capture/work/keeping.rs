//! Which steps reach the raw layer.

use serde_json::{Value, json};

use super::{HOSTS, Talk, coding_home};
use crate::support::Home;
use crate::transcripts::{Database, append, assistant, jsonl, sent, user, with};

const MENDED: &str = "- Ran `npm test`
- Error `[ERR_NATIVE_LOAD] Error: libgeos.so.3: cannot open shared object file`
- Ran `npm rebuild geos-native`
- Changed `src/chart/depths.js`
- Ran `git commit -am 'Pin the binding'`
- Committed `9c41f0e2ab Pin the binding`";

#[test]
fn an_exchange_keeps_its_steps_and_no_other_output() {
    let home = coding_home();
    let refusal = "The user doesn't want to proceed with this tool use.";
    Talk::new(&home, "a", "tides", 4)
        .mend()
        .ask("Now tidy up")
        .call("Read", json!({ "file_path": "notes.txt" }), "Error: only quoted", false)
        .call("Edit", json!({ "file_path": "missed.js" }), "String not found", true)
        .call("Bash", json!({ "command": "rm -rf build" }), refusal, true)
        .run("cat > plan.txt <<EOF\nwords of a file\nEOF", "")
        .run("otolith add --private 'words for me alone'", "")
        .run("grep tide a.txt b.txt", "Exit code 2\ngrep: b.txt: No such file\nError: only quoted")
        .reply("Tidied.")
        .write();
    assert_eq!(home.scan(), 4);
    assert_eq!(
        home.did(),
        [
            MENDED,
            "- Ran `cat > plan.txt <<EOF`\n- Ran `grep tide a.txt b.txt`\n- Error `grep: b.txt: No such file`"
        ]
    );
    for output in ["212 modules", "14 fixtures", "edited words"] {
        assert_eq!(home.files_holding(output), [""; 0]);
    }
    home.run(&["tick"]);
    assert!(home.files_holding("geos-native").iter().all(|path| !path.starts_with("memory")));
    assert!(!home.run(&["context", "--full"]).contains("geos-native"));
}

#[test]
fn the_steps_are_stored_once_wherever_scans_fall() {
    let home = coding_home();
    let talk = Talk::new(&home, "a", "tides", 4).mend().ask("Thanks");
    for (number, record) in talk.records.iter().enumerate() {
        append(&talk.path, format!("{record}\n"));
        if number == 6 {
            std::fs::remove_dir_all(home.workspace().join(".otolith/state")).unwrap();
        }
        home.scan();
        assert_eq!(home.did().len(), usize::from(number >= 2));
    }
    assert_eq!(home.did(), [MENDED]);
    let raw = home.raw();
    append(&talk.path.with_file_name("copy.jsonl"), jsonl(&talk.records[..5]));
    home.scan();
    assert_eq!(home.raw(), raw);
}

#[test]
fn secrets_are_masked_before_a_step_is_shortened() {
    let home = coding_home();
    let token = format!("ghp_{}", "a1B2c3D4e5F6".repeat(3));
    Talk::new(&home, "a", "tides", 4)
        .ask("Log in")
        .run(&format!("login {} {token}", "x".repeat(215)), "")
        .run("connect Zq8vLm2pXw71", "Exit code 1\nfatal: bad login\npassword: Zq8vLm2pXw71")
        .write();
    home.scan();
    assert!(home.raw().contains("fatal: bad login"));
    assert!(!home.raw().contains("ghp_a1B2") && !home.raw().contains("Zq8vLm2"), "{}", home.raw());
}

#[test]
fn steps_follow_their_exchange_off_the_record_or_into_private() {
    let home = coding_home();
    let talk = |name| Talk::new(&home, name, "tides", 4);
    talk("a").ask("Off the record: tidy my letters").run("mv one two", "").reply("Moved.").write();
    talk("b").ask("Sort my papers").run("mv three four", "").ask("That was off the record").write();
    talk("c")
        .ask("Keep this private: file my scans")
        .run("mv five six", "")
        .reply("Filed.")
        .write();
    home.scan();
    assert_eq!(home.did(), ["- Ran `mv five six`"]);
    let raw = home.raw();
    assert!(raw.lines().any(|line| line.contains("role=actions") && line.contains("private=yes")));
}

#[test]
fn a_rewind_takes_back_only_its_own_steps() {
    let home = coding_home();
    let mut talk = Talk::new(&home, "a", "tides", 4)
        .ask("Build it")
        .run("make kept", "")
        .ask("Try one way")
        .run("make undone", "")
        .ask("Try another way");
    for (number, parent) in [(1, 0), (2, 1), (3, 2), (4, 3), (5, 4), (6, 2)] {
        talk.records[number]["parentUuid"] = talk.records[parent]["uuid"].clone();
    }
    talk.write();
    home.scan();
    assert_eq!(home.did(), ["- Ran `make kept`"]);
}

#[test]
fn the_config_turns_them_off_or_excludes_a_folder() {
    for setting in ["actions = false", "exclude = ['**/tides']"] {
        let home = Home::new();
        home.write(".otolith/config.toml", format!("{HOSTS}{setting}"));
        Talk::new(&home, "a", "tides", 4).mend().write();
        assert_eq!(home.scan(), if setting.starts_with("actions") { 2 } else { 0 });
        assert_eq!(home.did(), [""; 0]);
    }
}

#[test]
fn codex_gives_each_step_once_in_every_generation() {
    let home = coding_home();
    let line = |kind: &str, payload: Value| json!({ "timestamp": "2026-03-04T07:00:00Z", "type": kind, "payload": payload });
    let call = |id: &str, name: &str, arguments: Value| {
        let item = json!({ "type": "function_call", "call_id": id, "name": name, "arguments": arguments.to_string() });
        line("response_item", item)
    };
    let output = |id: &str, text: &str| {
        line(
            "response_item",
            json!({ "type": "function_call_output", "call_id": id, "output": text }),
        )
    };
    let done = |item: Value| line("event_msg", json!({ "type": "item_completed", "item": item }));
    let patch = "*** Begin Patch\n*** Update File: /src/kiln/a.rs\n@@\n-x\n+y\n*** End Patch";
    let records = [
        line("session_meta", json!({ "id": "k", "cwd": "/src/kiln", "source": "cli", "git": { "branch": "glaze" } })),
        line("event_msg", json!({ "type": "user_message", "message": "Fire it up" })),
        call("1", "shell", json!({ "command": ["bash", "-lc", "cargo build"] })),
        output("1", &json!({ "output": "Compiling\nerror[E0425]: no heat", "metadata": { "exit_code": 101 } }).to_string()),
        line("response_item", json!({ "type": "custom_tool_call", "call_id": "2", "name": "apply_patch", "input": patch })),
        call("3", "exec_command", json!({ "cmd": "./fire" })),
        done(json!({ "type": "CommandExecution", "id": "3", "command": ["/bin/bash", "-lc", "./fire"], "exit_code": 2, "aggregated_output": "too cold" })),
        output("3", "Chunk ID: 1\nProcess exited with code 2\nOutput:\ntoo cold"),
        call("4", "exec_command", json!({ "cmd": "./stoke" })),
        output("4", "Chunk ID: 2\nProcess exited with code 1\nOutput:\nno wood"),
        done(json!({ "type": "FileChange", "id": "5", "changes": { "/src/kiln/b.rs": {} }, "status": "completed" })),
        call("6", "shell", json!({ "command": ["./vent"] })),
        output("6", "failed in sandbox: exit code: 1, stdout: , stderr: flue is shut"),
        line("event_msg", json!({ "type": "agent_message", "message": "Lit." })),
    ];
    append(&home.path().join(".codex/sessions/2026/03/04/rollout-k.jsonl"), jsonl(&records));
    home.scan();
    let steps = "- Ran `cargo build`\n- Error `error[E0425]: no heat`\n- Changed `a.rs`\n- Ran `./fire`\n\
        - Error `too cold`\n- Ran `./stoke`\n- Error `no wood`\n- Changed `b.rs`\n- Ran `./vent`\n- Error `flue is shut`";
    assert_eq!(home.did(), [steps]);
    assert!(home.raw().contains(" branch=glaze"));
}

#[test]
fn openclaw_gives_the_steps_of_the_owners_exchanges_only() {
    let home = Home::new();
    let database = Database::new(&home);
    let call = |id: &str, name: &str, arguments: Value| {
        let call = json!([{ "type": "toolCall", "id": id, "name": name, "arguments": arguments }]);
        with(assistant(id, ""), "content", call)
    };
    let result = |id: &str, text: &str| {
        with(
            crate::transcripts::message(&format!("r{id}"), "toolResult", text),
            "toolCallId",
            id.into(),
        )
    };
    let events = [
        user("1", "Back up the photos"),
        call("2", "exec", json!({ "command": "rsync -a photos nas:" })),
        result("2", "sending\nssh: connection refused\n\n(Command exited with code 255)"),
        call(
            "3",
            "tool_call",
            json!({ "id": "write", "args": { "path": "todo.md", "content": "x" } }),
        ),
        result("3", "Written"),
        assistant("4", "The NAS is down."),
        sent("5", "999", false, "List the files"),
        call("6", "exec", json!({ "command": "du -a" })),
        result("6", "12"),
    ];
    for part in events.chunks(3) {
        database.converse("main", "agent:main:main", part);
        home.scan();
    }
    let steps =
        "- Ran `rsync -a photos nas:`\n- Error `ssh: connection refused`\n- Changed `todo.md`";
    assert_eq!(home.did(), [steps]);
}

#[test]
fn forget_erases_from_the_steps_and_the_branch_for_good() {
    let home = coding_home();
    Talk::new(&home, "a", "tides", 4).mend().write();
    home.scan();
    home.run(&["forget", "--text", "geos-native", "--yes"]);
    home.run(&["forget", "--text", "harbour", "--yes"]);
    std::fs::remove_file(home.workspace().join(".otolith/state/cursors.json")).unwrap();
    home.scan();
    assert_eq!(home.did(), [MENDED.replace("- Ran `npm rebuild geos-native`\n", "")]);
    assert!(!home.raw().contains("harbour"));
}

#[test]
fn a_date_in_a_request_that_was_worked_on_is_no_task() {
    let tasks = |said: &str, file: &str, reply: &str| {
        let home = coding_home();
        Talk::new(&home, "a", "tides", 4).ask(said).edit(file).reply(reply).write();
        home.scan();
        home.json(&["agenda"])["items"].as_array().unwrap().len()
    };
    let reply = "The suite no longer depends on the day.";
    assert_eq!(tasks("The sandbox licence expires on 12 March, stub the check", "a.js", reply), 0);
    assert_eq!(tasks("测试证书3月12日到期，把时钟固定住", "a.js", "时钟已经固定。"), 0);
    assert_eq!(tasks("The sandbox licence expires on 12 March", "NOTES.md", "OK."), 1);
    assert_eq!(tasks("Remind me to renew the licence by 12 March", "a.js", "OK."), 1);
}
