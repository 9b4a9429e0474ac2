//! The other skills' hooks and jobs that would do otolith's work a second time.
//!
//! Only files are read, so a crontab or a Windows task shows by the script that it would run.

use std::path::{Path, PathBuf};

use rusqlite::{Connection, OpenFlags};
use serde_json::Value;

use super::lobster::{self, ProposedProfile};
use crate::Environment;
use crate::store::files;
use crate::store::root::Root;
use crate::text::{markdown, secrets};

/// For each job: the words that identify it, its skill, and the command that replaces it.
const JOBS: [(&[&str], &str, &str); 5] = [
    (&["memory-scan.py", "Memory自动检查"], "xiazun-memory-auto", "scan"),
    (&["lastMemoryMerge", "每周六记忆合并"], "xiazun-memory-auto", "merge"),
    (&["distill_l2.py", "memory-distill"], "open-memory-system", "distill"),
    (&["memory.py cleanup", "main-memory-check", "memu-clean.sh"], "another memory skill", "clean"),
    (
        &["memu-backup.sh", "auto-backup.ps1", "LobsterMemoryBackup"],
        "another memory skill",
        "backup",
    ),
];
const HOOKS: [(&str, &str); 3] = [
    ("load-memory-on-start", "context"),
    ("auto-load-memory", "context"),
    ("auto-save-memory", "scan"),
];

/// One sentence of advice for each such hook or job. otolith removes none of them itself.
pub(crate) fn advice(
    root: &Root,
    environment: &Environment,
    proposed: &[ProposedProfile],
) -> Vec<String> {
    let state = environment
        .path("OPENCLAW_STATE_DIR")
        .or_else(|| Some(environment.home()?.join(".openclaw")));
    let mut advice = hooks(root, state.as_deref());
    if let Some(state) = &state {
        advice.extend(jobs(state).iter().filter_map(job_advice));
        let script = state.join("scripts/memory-scan.py");
        if script.is_file() {
            advice.push(t!(
                "{script} is xiazun-memory-auto's scanner, whose work `otolith scan` does; remove it and any job that runs it",
                script = script.display()
            ));
        }
    }
    for folder in lobster::roots(root) {
        if root.join(&format!("{folder}/SNAPSHOTS")).is_dir() {
            advice.push(t!(
                "{folder}/SNAPSHOTS is filled by the Windows task LobsterMemoryBackup, whose work `otolith backup` does; remove the task if it is still there", folder
            ));
        }
    }
    if !proposed.is_empty() {
        let names: Vec<&str> = proposed.iter().map(|profile| profile.name.as_str()).collect();
        advice.push(t!("Lobster's permissions suggest the profiles {names}; `otolith import --profiles` adds them to the config", names = names.join(", ")
        ));
    }
    advice
}

fn hooks(root: &Root, state: Option<&Path>) -> Vec<String> {
    let settings: Value =
        state.and_then(|state| read_json(&state.join("openclaw.json"))).unwrap_or_default();
    let folders: Vec<PathBuf> = [root.join("hooks"), root.join(".hooks")]
        .into_iter()
        .chain(state.map(|state| state.join("hooks")))
        .collect();
    let advise = |(name, command): (&str, &str)| {
        let enabled = settings["hooks"]["internal"]["entries"][name]["enabled"].as_bool();
        let installed = folders.iter().any(|folder| folder.join(name).is_dir());
        enabled.unwrap_or(installed).then(|| {
            t!("open-memory-system's hook {name} repeats `otolith {command}`; run `openclaw hooks disable {name}`", name, command)
        })
    };
    HOOKS.into_iter().filter_map(advise).collect()
}

/// OpenClaw has kept its jobs in a JSON file and, later, in a database.
fn jobs(state: &Path) -> Vec<Value> {
    let in_file = || {
        let stored = read_json(&state.join("cron/jobs.json"))?;
        stored.get("jobs").unwrap_or(&stored).as_array().cloned()
    };
    let in_database = || -> rusqlite::Result<Vec<Value>> {
        let database = Connection::open_with_flags(
            state.join("state/openclaw.sqlite"),
            OpenFlags::SQLITE_OPEN_READ_ONLY,
        )?;
        let mut query = database.prepare("SELECT job_json FROM cron_jobs")?;
        let rows = query.query_map([], |row| row.get::<_, String>(0))?;
        Ok(rows.flatten().filter_map(|job| serde_json::from_str(&job).ok()).collect())
    };
    in_database().ok().filter(|jobs| !jobs.is_empty()).or_else(in_file).unwrap_or_default()
}

fn job_advice(job: &Value) -> Option<String> {
    let text = Some(job.to_string()).filter(|_| job["enabled"] != false)?;
    // A security skill has a script of the same name as xiazun's.
    let text = text.replace("skills/memory-scan/scripts/memory-scan.py", "");
    let (_, skill, command) =
        JOBS.iter().find(|(words, ..)| words.iter().any(|word| text.contains(word)))?;
    let name = markdown::one_line(job["name"].as_str().or(job["id"].as_str()).unwrap_or(""));
    Some(t!(
        "OpenClaw's job {mask:?}, from {skill}, repeats `otolith {command}`; find its ID with `openclaw cron list` and remove it with `openclaw cron rm ID`",
        skill,
        command,
        mask = secrets::mask(&name).text
    ))
}

fn read_json(path: &Path) -> Option<Value> {
    json5::from_str(&files::read_text(path).ok()??).ok()
}
