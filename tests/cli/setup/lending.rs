//! Lending Claude Code's own model to the judge.

use super::*;
use crate::transcripts::user;

/// A home with a `claude` that keeps what it is asked, and finds nothing in it.
fn home_with_claude() -> Home {
    let mut home = Home::new();
    fake(&mut home, "claude", r#"[ "$1" != -p ] || { cat >> ~/asked; echo '{"memories":[]}'; }"#);
    home
}

fn say_in_claude_code(home: &Home, session: &str, words: &str) {
    let record = json!({
        "type": "user", "uuid": "u", "sessionId": session, "timestamp": "2026-03-04T08:00:00Z",
        "message": { "role": "user", "content": words },
    });
    put(home, &format!(".claude/projects/-src-loom/{session}.jsonl"), &format!("{record}\n"));
    home.scan();
}

#[test]
fn it_says_what_is_sent_and_lends_the_model_to_that_hosts_conversations_alone() {
    let mut home = home_with_claude();
    let shown = home.run(&["setup", "claude-code", "--dry-run"]);
    for words in
        ["Sent: your messages", "To: the provider", "at most 24 calls a day", "--no-lend-model"]
    {
        assert!(shown.contains(words), "{words}: {shown}");
    }
    home.run(&["setup", "--yes"]);
    assert!(!home.read(".otolith/config.toml").contains("judge"));

    home.add(&["The loom is in the attic"]);
    home.converse("chat", &[user("a", "Remember that my loom came from aunt Berthe.")]);
    home.scan();
    say_in_claude_code(&home, "one", "Why does the loom stick?");
    home.set_now("2026-03-05T09:00:00Z");
    home.run(&["tick"]);
    let asked = text(&home, "asked");
    assert!(asked.contains("loom stick") && asked.contains("attic") && !asked.contains("Berthe"));
    assert!(home.run(&["context"]).contains("Berthe"));
    assert!(calls(&home, "claude").last().unwrap().starts_with("-p|--safe-mode|--tools||"));
}

#[test]
fn a_refusal_stays_until_the_owner_changes_their_mind_and_removal_ends_the_loan() {
    let home = home_with_claude();
    let is_lent_after = |flags: &[&str]| {
        home.run(&[&["setup", "claude-code", "--yes"], flags].concat());
        home.json(&["status"])["judge"].is_object()
    };
    let flags: [&[&str]; 5] = [&["--no-lend-model"], &[], &["--lend-model"], &[], &["--remove"]];
    assert_eq!(flags.map(is_lent_after), [false, false, true, true, false]);
}

#[test]
fn a_judge_that_the_owner_writes_applies_to_all() {
    let home = home_with_claude();
    home.run(&["setup", "claude-code", "--yes"]);
    home.write(
        ".otolith/config.toml",
        home.read(".otolith/config.toml") + "[judge]\nuse = 'builtin'\n",
    );
    say_in_claude_code(&home, "one", "Why does the loom stick?");
    assert_eq!((home.said().len(), text(&home, "asked")), (1, String::new()));
    assert!(
        home.run(&["setup", "claude-code", "--dry-run"]).contains("applies to all conversations")
    );
}
