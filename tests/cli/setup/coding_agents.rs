use std::os::unix::fs::PermissionsExt;

use super::*;

const SETTINGS: &str = ".claude/settings.json";

const OWNERS_SETTINGS: &str = r#"{
    "theme": "dark",
    "hooks": {
        "Stop": [
            {
                "hooks": [
                    {
                        "type": "command",
                        "command": "say otolith hook claude-code"
                    }
                ]
            }
        ],
        "Notification": []
    },
    "cleanupPeriodDays": 90
}
"#;

#[test]
fn the_owners_settings_outlast_setup_and_its_removal() {
    let home = Home::new();
    put(&home, SETTINGS, &format!("\u{feff}{}", OWNERS_SETTINGS.replace('\n', "\r\n")));
    put(&home, ".claude.json", "{\n  \"userID\": \"7\"\n}");
    put(&home, ".codex/config.toml", "# mine\n[mcp_servers.maps] # keep\ncommand = 'maps'\n");
    home.write(".otolith/config.toml", "version = 1\n\n# language = \"zh\"\n");
    fs::set_permissions(home.path().join(SETTINGS), PermissionsExt::from_mode(0o640)).unwrap();
    let before = snapshot(&home);

    home.run(&["setup", "--yes"]);
    let settings: Value = serde_json::from_str(&text(&home, SETTINGS)[3..]).unwrap();
    assert_eq!(settings["hooks"].as_object().unwrap().len(), 6);
    assert_eq!(settings["hooks"]["Stop"].as_array().unwrap().len(), 2);
    assert_eq!(parsed(&home, ".claude.json")["mcpServers"]["otolith"]["args"][0], "mcp");
    assert!(text(&home, ".codex/config.toml").contains("[mcp_servers.otolith]\ncommand = "));
    assert!(
        home.read(".otolith/config.toml")
            .ends_with("[capture]\nhosts = [\"claude-code\", \"codex\"]\n")
    );

    let after = snapshot(&home);
    assert_eq!(home.run(&["setup"]).matches("Nothing to change").count(), 2);
    assert_eq!(snapshot(&home), after);

    home.run(&["setup", "--remove", "--yes"]);
    assert_eq!(snapshot(&home), before);
    assert_eq!(
        fs::metadata(home.path().join(SETTINGS)).unwrap().permissions().mode() & 0o777,
        0o640
    );
}

#[test]
fn what_only_javascript_reads_is_kept_as_it_was_written() {
    let home = Home::new();
    let theirs = r#"  "history": [{"display": "cut \ud83d"}, 12345678901234567890123, 1.50]"#;
    let written = format!("{{\n{theirs}\n}}\n");
    put(&home, ".claude.json", &written);
    home.run(&["setup", "claude-code", "--yes"]);
    let wired = text(&home, ".claude.json");
    assert!(wired.contains(theirs) && wired.contains("\n    \"otolith\": {"), "{wired}");
    assert!(home.run(&["setup", "claude-code"]).contains("Nothing to change"));
    home.run(&["setup", "claude-code", "--yes", "--remove"]);
    assert_eq!(text(&home, ".claude.json"), written);
}

#[test]
fn settings_that_cannot_be_understood_are_left_alone() {
    for (host, file, contents, cause) in [
        ("claude-code", SETTINGS, "{\"theme\": \"dark\",}", "line 1"),
        ("claude-code", SETTINGS, "[]", "not a JSON object"),
        ("claude-code", SETTINGS, "{\"hooks\": {\"Stop\": 1}}", "Stop"),
        ("codex", ".codex/config.toml", "a = 1\ntoken = hunter2", "line 2"),
    ] {
        let home = Home::new();
        put(&home, file, contents);
        let before = snapshot(&home);
        let error = home.error(&["setup", host, "--yes"]);
        assert!(
            error.contains(file) && error.contains(cause) && !error.contains("hunter2"),
            "{error}"
        );
        assert_eq!(snapshot(&home), before);
    }
}

#[test]
fn the_hook_runs_through_a_shell_from_awkward_paths() {
    let mut home = Home::new();
    let (binary, workspace) = awkward_paths(&mut home);
    home.set("CODEX_HOME", home.path().join("elsewhere").to_str().unwrap());
    home.run(&["setup", "codex", "--yes"]);
    home.run(&["setup", "codex", "--yes", "--workspace", &format!("{AWKWARD}/notes")]);
    let groups = &parsed(&home, "elsewhere/hooks.json")["hooks"]["SessionStart"];
    assert_eq!(groups.as_array().unwrap().len(), 1);
    let command = groups[0]["hooks"][0]["command"].as_str().unwrap();
    let script = format!(r#"cd /; echo '{{"hook_event_name":"SessionStart"}}' | {command}"#);
    let output = home.program("/bin/sh").args(["-c", &script]).output().unwrap();
    assert!(String::from_utf8_lossy(&output.stdout).contains("kiln"), "{output:?}");

    let config: Value = toml_edit::de::from_str(&text(&home, "elsewhere/config.toml")).unwrap();
    let server = &config["mcp_servers"]["otolith"];
    assert_eq!(server["command"], binary);
    assert_eq!(server["args"], json!(["mcp", "--workspace", workspace]));
}

#[test]
fn claude_codes_own_command_registers_the_server() {
    let mut home = Home::new();
    let (binary, workspace) = awkward_paths(&mut home);
    fake(&mut home, "claude", "");
    let setup = ["setup", "claude-code", "--yes", "--workspace", &workspace];
    home.run(&setup);
    let server = json!({ "command": binary, "args": ["mcp", "--workspace", workspace], "env": {} });
    put(&home, ".claude.json", &json!({ "mcpServers": { "otolith": server } }).to_string());
    assert!(home.run(&setup).contains("Nothing to change"));
    home.run(&[&setup[..], &["--remove"]].concat());
    let add = format!("mcp|add|--scope|user|otolith|--|{binary}|mcp|--workspace|{workspace}");
    assert_eq!(calls(&home, "claude"), [add, "mcp|remove|--scope|user|otolith".into()]);
}

#[test]
fn a_linked_settings_file_stays_a_link() {
    let home = Home::new();
    put(&home, "dotfiles/claude.json", "{}\n");
    fs::create_dir(home.path().join(".claude")).unwrap();
    std::os::unix::fs::symlink("../dotfiles/claude.json", home.path().join(SETTINGS)).unwrap();
    home.run(&["setup", "claude-code", "--yes"]);
    assert!(text(&home, "dotfiles/claude.json").contains("hook claude-code"));
    home.run(&["setup", "claude-code", "--yes", "--remove"]);
    assert_eq!(text(&home, SETTINGS), "{}\n");
}

#[test]
fn the_workspace_that_the_hooks_use_is_the_one_reported_and_opted_out() {
    let home = Home::new();
    home.run(&["setup", "codex", "--yes", "--workspace", "other"]);
    let (status, warning) = home.output(&["status"]);
    assert!(status.contains("not wired in") && warning.contains("another workspace"), "{warning}");
    home.run(&["setup", "codex", "--yes", "--remove"]);
    assert_eq!(text(&home, "other/.otolith/config.toml"), "");
}

#[test]
fn a_hook_that_the_owner_wrote_is_neither_changed_nor_doubled() {
    for command in [
        "otolith hook codex && chime",
        "TZ=Asia/Tokyo timeout 5 /gone/otolith hook codex",
        "otolith hook codex --workspace $HOME/notes",
    ] {
        let home = Home::new();
        let stop = json!([{ "hooks": [{ "type": "command", "command": command }] }]);
        put(&home, ".codex/hooks.json", &json!({ "hooks": { "Stop": stop } }).to_string());
        assert!(home.run(&["setup", "codex", "--yes"]).contains("stays as you wrote it"));
        assert_eq!(home.output(&["status"]).1.contains("is gone"), command.contains("/gone"));
        home.run(&["setup", "codex", "--yes", "--remove"]);
        assert_eq!(parsed(&home, ".codex/hooks.json"), json!({ "hooks": { "Stop": stop } }));
    }
}

#[test]
fn a_crontab_that_refuses_stops_no_hosts_removal() {
    let mut home = Home::new();
    fake(&mut home, "crontab", "echo not allowed >&2; exit 1");
    home.run(&["setup", "codex", "--yes"]);
    assert!(home.error(&["setup", "--remove", "--yes"]).contains("not allowed"));
    assert_eq!(text(&home, ".codex/hooks.json"), "");
}

#[test]
fn codex_hands_the_server_the_key_to_an_embeddings_server() {
    let home = Home::new();
    let passed = || {
        home.run(&["setup", "codex", "--yes"]);
        let config: Value = toml_edit::de::from_str(&text(&home, ".codex/config.toml")).unwrap();
        config["mcp_servers"]["otolith"]["env_vars"].as_array().unwrap().clone()
    };
    put(&home, ".codex/config.toml", "[mcp_servers.otolith]\nenv_vars = ['MINE']\n");
    assert!(passed().contains(&"OTOLITH_EMBEDDINGS_KEY".into()));
    home.write(".otolith/config.toml", "[meaning]\napi_key_env = 'VECTOR_KEY'\n");
    assert!(["MINE", "VECTOR_KEY"].iter().all(|name| passed().contains(&(*name).into())));
}
