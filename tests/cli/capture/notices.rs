//! What OpenClaw and its channels write in the user's role.

use crate::support::Home;
use crate::transcripts::*;

fn said(prompts: &[&str]) -> Vec<String> {
    let home = Home::new();
    for (number, prompt) in prompts.iter().enumerate() {
        home.converse("s", &[user(&number.to_string(), prompt)]);
    }
    home.scan();
    home.said()
}

const NOTICE: &str = "System: [2026-03-04 07:00:00 UTC] Cron: Checked the pond:\n- Two herons";

#[test]
fn a_notice_is_nobodys_message() {
    let prompts = [
        NOTICE,
        &format!("{NOTICE}\n\nI always feed them.\n\nRead HEARTBEAT.md if it exists. Follow it."),
        "A background task \"pond\" just failed: timeout.\n\nFindings:\nI prefer carp.",
        "[Wed 2026-03-04 08:00 UTC] A subagent task \"pond\" just completed successfully.",
        "An async command the user already approved has completed.\nDo not run it again.",
        "[System: The bot lacks a permission.\nTell the user.]",
        "[SYSTEM NOTIFICATION - NOT USER INPUT]\nThe pump restarted.",
        "/model sonnet",
        "<media:image> (2 images)",
    ];
    assert_eq!(said(&prompts), [""; 0]);
}

#[test]
fn the_owners_words_beside_a_notice_are_kept() {
    let prompts = [
        &format!("{NOTICE}\n\none\n\ntwo"),
        &format!("{NOTICE}\n\nNothing else.\n\n[Wed 2026-03-04 08:00 UTC] three"),
        "四\n\n[System: Your reply will mention Bo.]",
        "[Replying to: \"I keep [two] geese\"]\n\n五",
        "six\n\n[Replying to Bo id:7]\nI keep geese and",
        "/srv is nearly full",
        "A background task would suit this",
    ];
    assert_eq!(said(&prompts), ["one\n\ntwo", "three", "四", "五", "six", prompts[5], prompts[6]]);
}
