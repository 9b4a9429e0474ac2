//! What is asked of the host. `tests/openclaw/` has the real one answer.

use super::*;

const CONFIG: &str = ".openclaw/openclaw.json";

fn home_with(config: &str, script: &str) -> Home {
    let mut home = Home::new();
    fake(&mut home, "openclaw", script);
    put(&home, CONFIG, config);
    home
}

fn calls_starting(home: &Home, start: &str) -> Vec<String> {
    calls(home, "openclaw").into_iter().filter(|call| call.starts_with(start)).collect()
}

#[test]
fn it_says_what_the_plugin_will_do_and_that_there_is_no_owner() {
    let home = home_with("{ /* nobody */ }", "");
    let shown = home.run(&["setup", "openclaw", "--dry-run"]);
    for words in ["--no-lend-model", "--no-guard", "names no owner", "--owner"] {
        assert!(shown.contains(words), "{words}: {shown}");
    }
    assert_eq!((calls(&home, "openclaw").len(), snapshot(&home).len()), (0, 1));
    assert!(home.error(&["setup", "openclaw", "--owner", "telegram:*"]).contains("telegram:12345"));
}

#[test]
fn the_whole_plugin_is_built_in() {
    let home = home_with("{}", "");
    home.run(&["setup", "openclaw", "--yes"]);
    let source = PathBuf::from(env!("CARGO_MANIFEST_DIR")).join("plugin/openclaw");
    let files = walkdir::WalkDir::new(&source).into_iter().flatten();
    for file in files.filter(|entry| entry.file_type().is_file()) {
        let name = file.path().strip_prefix(&source).unwrap().display();
        let installed = text(&home, &format!(".openclaw/otolith-plugin/{name}"));
        assert_eq!(installed, fs::read_to_string(file.path()).unwrap(), "{name}");
    }
    assert_eq!(text(&home, CONFIG), "{}");
}

#[test]
fn each_workspace_gets_one_job_and_stale_jobs_go() {
    let agents = r#"{ agents: { entries: {
        main: { workspace: "~/a b" }, twin: { workspace: "~/a b" }, work: { workspace: "~/w" },
    } }, commands: { ownerAllowFrom: [7] } }"#;
    let jobs = json!({ "jobs": [
        { "id": "1", "declarationKey": "otolith:tick:main" },
        { "id": "2", "declarationKey": "otolith:tick:gone" },
        { "id": "3", "name": "otolith by hand" },
    ] });
    let home = home_with(agents, &format!("echo '{jobs}'"));
    home.run(&["setup", "openclaw", "--yes", "--owner", "Discord:42"]);
    assert!(calls_starting(&home, "config|set")[0].contains(r#""value":[7,"discord:42"]"#));
    assert_eq!(calls_starting(&home, "cron|rm"), ["cron|rm|2"]);
    let added = calls_starting(&home, "cron|add");
    assert_eq!(added.len(), 2);
    assert!(
        added[0].contains(r#"/a b"]|--announce"#) && added[0].ends_with("--to=user:42"),
        "{added:?}"
    );
    let workspace = home.path().join("w");
    let status = home.json(&["status", "--workspace", workspace.to_str().unwrap()]);
    assert_eq!(status["judge"]["models"][0]["lentBy"], "openclaw");
}

#[test]
fn earlier_choices_and_the_owners_judge_stay() {
    let config = r#"{ plugins: { entries: { otolith: { config: { guard: false } } } } }"#;
    let home = home_with(config, "");
    let own_judge = "[judge]\nuse = \"builtin\"\n";
    home.write(".otolith/config.toml", own_judge);
    assert!(home.run(&["setup", "openclaw", "--yes"]).contains("--guard blocks that"));
    assert!(!calls_starting(&home, "config|set")[0].contains("guard"));
    assert!(calls_starting(&home, "cron|add")[0].ends_with("--no-deliver"));
    assert_eq!(home.read(".otolith/config.toml"), own_judge);
    home.run(&["setup", "openclaw", "--yes", "--lend-model"]);
    assert_eq!(home.json(&["status"])["judge"]["models"][0]["lentBy"], "openclaw");
    home.run(&["setup", "openclaw", "--yes", "--no-lend-model"]);
    assert_eq!(home.json(&["status"])["judge"], Value::Null);
}

#[test]
fn a_model_that_was_lent_to_every_host_is_narrowed_to_openclaws_conversations() {
    let home = home_with("{}", "");
    home.write(".otolith/config.toml", "[judge]\nuse = \"host\"\n");
    home.run(&["setup", "openclaw", "--yes"]);
    assert_eq!(home.json(&["status"])["judge"]["models"][0]["lentBy"], "openclaw");
}

#[test]
fn a_refusal_by_the_host_is_shown_and_stops_the_rest() {
    let home = home_with("{}", "echo 'config is read-only' >&2; exit 1");
    assert!(home.error(&["setup", "openclaw", "--yes"]).contains("config is read-only"));
    assert_eq!(calls(&home, "openclaw").len(), 1);
    assert!(Home::new().error(&["setup", "openclaw", "--yes"]).contains("not on PATH"));
}

#[test]
fn sessions_are_parted_where_others_can_write_to_the_agent() {
    for (channel, session, parts) in [
        ("{ dmPolicy: 'allowlist', allowFrom: [5, 6] }", "{}", true),
        ("{ dmPolicy: 'open', allowFrom: ['*'] }", "{ dmScope: 'main' }", true),
        ("{ botToken: 'pairs by default' }", "{}", true),
        ("{ dmPolicy: 'disabled', accounts: { b: { dmPolicy: 'open' } } }", "{}", true),
        ("{ dmPolicy: 'allowlist', allowFrom: [5] }", "{}", false),
        ("{ enabled: false }", "{}", false),
        ("{ dmPolicy: 'open' }", "{ dmScope: 'per-peer' }", false),
    ] {
        let owner = "commands: { ownerAllowFrom: ['telegram:5'] }";
        let config =
            format!("{{ {owner}, session: {session}, channels: {{ telegram: {channel} }} }}");
        let home = home_with(&config, "");
        home.run(&["setup", "openclaw", "--yes"]);
        let set = calls_starting(&home, "config|set").concat();
        assert_eq!(
            set.contains(r#""session.dmScope","value":"per-channel-peer""#),
            parts,
            "{config}"
        );
        assert_eq!(home.run(&["doctor"]).contains("share one session"), parts, "{config}");
    }
}

#[test]
fn a_plugin_that_the_owner_installed_is_the_only_copy() {
    let config = r#"{ plugins: { load: { paths: ["~/mine", "~/.openclaw/otolith-plugin"] } } }"#;
    let home = home_with(config, "");
    put(&home, ".openclaw/otolith-plugin/index.js", "");
    put(&home, ".openclaw/extensions/otolith/index.js", "// An earlier version.");
    assert!(home.run(&["setup", "openclaw", "--yes"]).contains("from another version"));
    assert_eq!(calls_starting(&home, "plugins|"), [""; 0]);
    let sets = calls_starting(&home, "config|set");
    assert!(sets[0].ends_with(r#"[{"path":"plugins.load.paths","value":["~/mine"]}]"#), "{sets:?}");
    assert!(sets[1].contains("allowConversationAccess"), "{sets:?}");
    assert!(!home.path().join(".openclaw/otolith-plugin").exists());

    put(&home, CONFIG, "{}");
    home.run(&["setup", "openclaw", "--yes", "--remove"]);
    assert_eq!(calls_starting(&home, "plugins|"), ["plugins|uninstall|otolith|--force"]);
}
