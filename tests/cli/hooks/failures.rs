use std::fs::File;

use super::*;

/// Stderr of a hook that must exit 0 and tell the model nothing.
fn complaint(home: &Home, arguments: &[&str], input: &[u8]) -> String {
    let output = feed(home.command(arguments), input);
    assert_eq!(String::from_utf8_lossy(&output.stdout), "");
    String::from_utf8(output.stderr).unwrap()
}

#[test]
fn a_wrong_command_line_exits_0() {
    let home = Home::new();
    for arguments in [
        &["hook"][..],
        &["hook", "emacs"],
        &["hook", "codex", "--frobnicate"],
        &["--frobnicate", "hook", "codex"],
        &["--workspace", "hook", "codex"],
        &["--workspace", "search", "hook", "codex", "extra"],
    ] {
        assert!(complaint(&home, arguments, b"{}").starts_with("error"), "{arguments:?}");
    }
    home.error(&["search", "hook", "--frobnicate"]);
    home.error(&["--workspace", "hook", "search", "--frobnicate"]);
}

#[test]
fn a_bad_event_or_config_exits_0_and_is_named() {
    let mut home = home_with_notes();
    let hook = ["hook", "claude-code"];
    for input in [&b""[..], b"\xff\xfe", b"[]", b"{\"hook_event_name\":", b"{\"prompt\":7}"] {
        assert!(complaint(&home, &hook, input).contains("not a hook's event"));
    }
    assert_eq!(complaint(&home, &hook, br#"{"hook_event_name":"Teleport"}"#), "");
    let event = prompt("a", ABOUT_FERRY).to_string();
    assert!(
        complaint(&home, &["hook", "codex", "--profile", "x"], event.as_bytes())
            .contains("no profile")
    );
    home.set_now("noon");
    assert!(complaint(&home, &hook, event.as_bytes()).contains("OTOLITH_NOW"));
    home.write(".otolith/config.toml", "owners = ");
    assert!(complaint(&home, &hook, event.as_bytes()).contains("config.toml"));
}

#[test]
fn an_event_as_powershell_pipes_it_is_read() {
    let event = format!("\u{feff}\r\n{:#}\r\n", prompt("a", ABOUT_FERRY));
    let output = feed(home_with_notes().command(&["hook", "codex"]), event.as_bytes());
    assert!(String::from_utf8_lossy(&output.stdout).contains(FERRY));
}

#[test]
fn stdin_that_stays_open_is_not_waited_for() {
    let home = home_with_notes();
    for (input, recalls) in [(prompt("a", ABOUT_FERRY).to_string(), true), (String::new(), false)] {
        let mut command = home.command(&["hook", "codex"]);
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::null());
        let mut child = command.spawn().unwrap();
        let mut held_open = child.stdin.take().unwrap();
        held_open.write_all(input.as_bytes()).unwrap();
        let output = child.wait_with_output().unwrap();
        assert!(output.status.success());
        assert_eq!(String::from_utf8_lossy(&output.stdout).contains(FERRY), recalls);
    }
}

#[test]
fn a_writer_that_holds_the_lock_stops_no_hook() {
    let home = home_with_notes();
    home.add(&["Answer in short sentences", "--kind", "preference"]);
    let transcript =
        capture::transcript(&home, "a", &[("2026-03-04T08:00:00Z", "The boiler was serviced")]);
    let lock = File::open(home.workspace().join(".otolith/state/lock")).unwrap();
    lock.lock().unwrap();
    assert!(send(&home, &start("a", "startup")).contains("short sentences"));
    assert!(send(&home, &prompt("a", ABOUT_FERRY)).contains(FERRY));
    assert_eq!(send(&home, &event("Stop", "a", "transcript_path", &transcript)), "");
    drop(lock);
    eventually("the capture", || capture::raw(&home).contains("boiler"));
}

#[test]
fn a_damaged_ledger_costs_one_repeat() {
    let home = home_with_notes();
    send(&home, &prompt("a", ABOUT_FERRY));
    let ledgers = home.files(".otolith/state/recall");
    home.write(ledgers.keys().next().unwrap(), "{\"version\":1,\"giv");
    assert!(send(&home, &prompt("a", ABOUT_FERRY)).contains(FERRY));
    assert_eq!(send(&home, &prompt("a", ABOUT_FERRY)), "");
}

#[test]
fn a_missing_workspace_is_not_created() {
    let home = Home::new();
    let arguments = ["hook", "codex", "--workspace", "nowhere"];
    assert_eq!(send_as(&home, &arguments, &start("a", "startup")), "");
    assert_eq!(send_as(&home, &arguments, &prompt("a", ABOUT_FERRY)), "");
    assert!(!home.path().join("nowhere").exists());
}
