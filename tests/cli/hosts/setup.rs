use std::fs;

use serde_json::{Value, json};

use super::home_with;
use crate::support::Home;

const CONFIG: &str = ".hermes/config.yaml";
/// Each host, and the folder that its plugin goes in.
const PLUGINS: [(&str, &str); 3] = [
    ("opencode", ".config/opencode/plugins"),
    ("hermes", ".hermes/plugins"),
    ("pi", ".pi/agent/extensions"),
];

fn home() -> Home {
    let home = home_with("");
    home.write(".otolith/config.toml", "# Mine.\n");
    home
}

fn text(home: &Home, path: &str) -> String {
    fs::read_to_string(home.path().join(path)).unwrap()
}

fn options(home: &Home, folder: &str) -> Vec<Value> {
    let settings: Value =
        serde_json::from_str(&text(home, &format!("{folder}/otolith/settings.json"))).unwrap();
    settings["options"].as_array().unwrap().clone()
}

fn is_wired(home: &Home, host: &str) -> bool {
    let status = home.json(&["status"]);
    status["hosts"].as_array().unwrap().iter().any(|it| it["name"] == host && it["wired"] == true)
}

#[test]
fn a_plugin_is_shown_written_once_and_removed() {
    for (host, folder) in PLUGINS {
        let home = home();
        assert!(home.run(&["setup", host, "--dry-run"]).contains(&format!("hook {host}")));
        assert!(!home.path().join(folder).exists());
        home.run(&["setup", host, "--yes"]);
        assert_eq!(
            options(&home, folder),
            [
                json!("--workspace"),
                json!(home.workspace().components().collect::<std::path::PathBuf>())
            ]
        );
        assert!(is_wired(&home, host) && home.read(".otolith/config.toml").contains(host));
        assert_eq!(home.json(&["setup", host, "--yes"])["applied"], false);
        home.run(&["setup", host, "--remove", "--yes"]);
        assert!(!is_wired(&home, host) && !home.path().join(folder).exists());
        assert_eq!(home.read(".otolith/config.toml"), "# Mine.\n");
    }
}

#[test]
fn a_profile_is_kept_and_taken_from_the_owners_own_entry() {
    let entries = [
        (
            ".config/opencode/opencode.jsonc",
            "// Mine.\n{ \"mcp\": { \"otolith\": { \"command\": [\"otolith\", \"mcp\", \"--profile\", \"guest\"], } } }",
        ),
        (
            CONFIG,
            "plugins: { enabled: [otolith] }\nmcp_servers:\n  otolith:\n    args: [mcp, --profile=guest]\n",
        ),
        (
            ".pi/agent/mcp.json",
            r#"{ "mcpServers": { "otolith": { "args": ["mcp", "--profile", "guest"] } } }"#,
        ),
    ];
    for ((host, folder), (path, entry)) in PLUGINS.into_iter().zip(entries) {
        let home = home();
        let file = home.put(path, entry);
        assert!(home.run(&["setup", host, "--yes"]).contains("keeps the profile guest"));
        assert_eq!(text(&home, path), entry);
        fs::remove_file(file).unwrap();
        home.run(&["setup", host, "--yes"]);
        assert_eq!(options(&home, folder)[2..], ["--profile", "guest"]);
        home.run(&["setup", host, "--yes", "--as", "owner"]);
        assert_eq!(options(&home, folder).len(), 2);
    }
}

#[test]
fn a_plugin_of_the_owners_is_left_alone() {
    let home = home();
    home.put(".pi/agent/extensions/otolith.js", "// Mine.\n");
    assert!(home.error(&["setup", "pi", "--yes"]).contains("left as it is"));
    assert_eq!(text(&home, ".pi/agent/extensions/otolith.js"), "// Mine.\n");
}

#[test]
fn status_says_when_a_plugin_uses_another_workspace() {
    let home = home();
    home.run(&["setup", "opencode", "--yes", "--workspace", "other"]);
    let (output, warnings) = home.output(&["status"]);
    assert!(format!("{output}{warnings}").contains("OpenCode's hooks use another workspace"));
    assert!(output.contains("\nHermes Agent not found\n"), "{output}");
}

#[test]
fn hermess_config_keeps_its_comments_and_entries() {
    for (before, is_restored) in [
        ("# Mine.\nmodel: m  # fast\n\n# plugins: later\n", true),
        ("# Only a comment.\n", true),
        ("\u{feff}model: m\r\nplugins:\r\n  enabled:\r\n    - other # keep\r\n", true),
        ("plugins:\n  enabled:\n  - other # keep\n  disabled: []\nmodel: m\n", true),
        ("plugins:\n  enabled: [other] # keep\n", true),
        ("plugins:\n  enabled: []\nmodel: m\n", true),
        ("plugins:\n  enabled:\nmodel: m # keep\n", false),
        ("plugins:\nmodel: m # keep\n", false),
        ("plugins:\n  disabled: [otolith, other]\nmodel: m # keep", false),
        ("{ \"model\": \"m\" } # keep\n", false),
    ] {
        let home = home();
        home.put(CONFIG, before);
        home.run(&["setup", "hermes", "--yes"]);
        assert!(is_wired(&home, "hermes"), "{before:?} became {:?}", text(&home, CONFIG));
        home.run(&["setup", "hermes", "--remove", "--yes"]);
        let after = text(&home, CONFIG);
        assert!(!after.contains("otolith"), "{after:?}");
        assert!(
            if is_restored { after == before } else { after.contains("# keep") },
            "{before:?} became {after:?}"
        );
    }
}

#[test]
fn a_hermes_config_that_does_not_parse_is_left_alone() {
    for before in ["model: [m\n", "- a list\n", "plugins: yes\n"] {
        let home = home();
        home.put(CONFIG, before);
        assert!(home.error(&["setup", "hermes", "--yes"]).contains("left as it is"), "{before}");
        assert!(text(&home, CONFIG) == before && !home.path().join(".hermes/plugins").exists());
    }
}

#[test]
fn the_owner_is_named_to_hermes_in_the_workspaces_config() {
    let home = home();
    for _ in 0..2 {
        home.run(&["setup", "hermes", "--yes", "--owner", "telegram:111"]);
    }
    assert!(home.read(".otolith/config.toml").starts_with("owners = [\"telegram:111\"]\n"));
}
