//! Who may run `setup`, and the profile that an agent is left with.

use super::*;

#[test]
fn only_the_owner_sets_a_host_up_or_takes_it_down() {
    let home = Home::new();
    home.run(&["setup", "codex", "--yes"]);
    let before = snapshot(&home);
    for words in [&["claude-code"][..], &["codex", "--remove"], &["schedule"], &[]] {
        let error = home.error(&[&["--profile", "guest", "setup", "--yes"], words].concat());
        assert!(error.contains("may not") && error.contains("--as guest"), "{error}");
    }
    assert_eq!(snapshot(&home), before);
    assert!(home.run(&["--profile", "guest", "setup", "mcp"]).contains("\"guest\""));
    assert!(home.error(&["setup", "codex", "--as", "nobody", "--yes"]).contains("no profile"));
}

#[test]
fn an_agent_that_was_limited_stays_so_until_the_owner_says_otherwise() {
    let codex = "[mcp_servers.otolith]\ncommand = 'otolith'\nargs = ['mcp', '--profile=guest']\n";
    let claude =
        r#"{"mcpServers":{"otolith":{"command":"otolith","args":["--profile","guest","mcp"]}}}"#;
    for (host, servers, entry, hooks) in [
        ("codex", ".codex/config.toml", codex, ".codex/hooks.json"),
        ("claude-code", ".claude.json", claude, ".claude/settings.json"),
    ] {
        let home = Home::new();
        let limited = || [servers, hooks].map(|file| text(&home, file).contains("guest"));
        put(&home, servers, entry);
        assert!(home.run(&["setup", host, "--yes"]).contains("keeps the profile guest"));
        assert_eq!(limited(), [true, true]);
        assert!(home.run(&["setup", host]).contains("Nothing to change"));
        home.run(&["setup", host, "--yes", "--as", "owner"]);
        assert_eq!(limited(), [false, false]);
        home.run(&["setup", host, "--yes", "--as", "guest"]);
        assert_eq!(limited(), [true, true]);
    }
}
