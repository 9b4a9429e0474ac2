use std::fs;

use super::*;

/// Writes a session of Claude Code's, of the owner's messages and their times, and returns its path.
pub fn transcript(home: &Home, session: &str, messages: &[(&str, &str)]) -> String {
    let record = |(number, (time, text)): (usize, &(&str, &str))| {
        let record = json!({
            "type": "user", "uuid": format!("{session}-{number}"), "sessionId": session,
            "timestamp": time, "cwd": "/home/imke/hive", "isSidechain": false,
            "message": { "role": "user", "content": text },
        });
        format!("{record}\n")
    };
    let path = home.path().join(format!(".claude/projects/-home-imke-hive/{session}.jsonl"));
    fs::create_dir_all(path.parent().unwrap()).unwrap();
    fs::write(&path, messages.iter().enumerate().map(record).collect::<String>()).unwrap();
    path.to_str().unwrap().into()
}

pub fn raw(home: &Home) -> String {
    let folder = fs::read_dir(home.workspace().join("vault/raw")).into_iter().flatten().flatten();
    folder.filter_map(|entry| fs::read_to_string(entry.path()).ok()).collect()
}

#[test]
fn what_one_session_said_is_recalled_in_the_next() {
    let home = Home::new();
    let path = transcript(&home, "a", &[("2026-03-04T08:00:00Z", FERRY)]);
    assert_eq!(send(&home, &event("Stop", "a", "transcript_path", &path)), "");
    eventually("the capture", || raw(&home).contains(FERRY));
    assert!(send(&home, &prompt("b", ABOUT_FERRY)).contains("pier nine"));
    eventually("its cursor", || home.run(&["status"]).contains("last captured 2026-03-04 09:00"));
}

#[cfg(unix)]
#[test]
fn a_hook_never_sets_itself_off() {
    let mut home = Home::new();
    let agents = ["claude", "codex", "openclaw"];
    agents.iter().for_each(|agent| crate::setup::fake(&mut home, agent, ""));
    home.write(".otolith/config.toml", "[capture]\nhosts = [\"claude-code\"]\n");
    let path = transcript(&home, "a", &[("2026-03-04T08:00:00Z", "The smoker needs new bellows")]);
    assert_eq!(send(&home, &event("SessionEnd", "a", "transcript_path", &path)), "");
    eventually("the capture", || raw(&home).contains("bellows"));
    let once = raw(&home);

    let sessions = home.path().join(".openclaw/agents/main/sessions");
    fs::create_dir_all(&sessions).unwrap();
    for run in 0..5 {
        let message = |role: &str, text: &str| {
            let (id, time) = (format!("{role}{run}"), format!("2026-03-04T08:{run}5:00Z"));
            json!({ "type": "message", "id": id, "timestamp": time, "message": { "role": role, "content": text } })
        };
        let lines = [
            json!({ "type": "session", "version": 3, "id": format!("run{run}") }),
            message("user", "[cron:7c1 keep-notes] Run otolith scan and report."),
            message(
                "assistant",
                &format!("Done: scan {run} finished, and I decided to keep the schedule."),
            ),
        ];
        let lines: String = lines.iter().map(|line| format!("{line}\n")).collect();
        fs::write(sessions.join(format!("run{run}.jsonl")), lines).unwrap();
        assert_eq!(home.json(&["scan"])["messages"], 0);
    }
    assert_eq!((raw(&home), once.matches("bellows").count()), (once.clone(), 1));
    assert_eq!(agents.map(|agent| crate::setup::calls(&home, agent).len()), [0; 3]);
}
