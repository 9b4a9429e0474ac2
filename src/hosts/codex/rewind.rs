//! Older versions of Codex note how many turns they rolled back. Newer ones go on in a new file,
//! `rollout-<time>-<thread>_<rollout>.jsonl`, whose lines are numbered from the point of return.

use std::io;
use std::path::{Path, PathBuf};

use serde_json::Value;

use crate::hosts::Memo;
use crate::hosts::event::{self, Rewound};
use crate::hosts::lines::Lines;

pub(super) fn watch(line: &Value, memo: &mut Memo) {
    let is_sequel = |path: &PathBuf| restart(line, path).is_some();
    memo.may_rewind |= line["payload"]["type"] == "thread_rolled_back"
        || memo.path.as_ref().is_some_and(is_sequel);
}

/// The thread that a file's header continues, and the number from which it does.
fn restart<'a>(header: &'a Value, path: &Path) -> Option<(&'a str, u64)> {
    let thread = header["payload"]["id"].as_str().filter(|_| header["type"] == "session_meta")?;
    Some((thread, header["ordinal"].as_u64()?))
        .filter(|_| stem(path).contains(&format!("{thread}_")))
}

fn stem(path: &Path) -> &str {
    event::conversation_in_name(path.file_name().and_then(|name| name.to_str()).unwrap_or(""))
}

pub(super) fn rewound(path: &Path) -> io::Result<Vec<Rewound>> {
    let mut rewound = vec![rolled_back(path)?];
    let header = Lines::open(path, 0)?.records().next().unwrap_or_default();
    let Some((thread, from)) = restart(&header, path) else { return Ok(rewound) };
    // The earlier files may lie under another day.
    let sessions = path.ancestors().take(5).find(|folder| folder.ends_with("sessions"));
    let files = walkdir::WalkDir::new(sessions.or(path.parent()).unwrap_or(path));
    for file in files.max_depth(if sessions.is_some() { 4 } else { 1 }).into_iter().flatten() {
        let name = stem(file.path());
        if file.file_type().is_file() && name.contains(thread) && name < stem(path) {
            let mut lines = Lines::open(file.path(), 0)?.records();
            let first = lines.position(|line| line["ordinal"].as_u64() >= Some(from));
            let records = Vec::from_iter(first.map(|first| first..usize::MAX));
            rewound.push(Rewound { path: file.into_path(), records });
        }
    }
    Ok(rewound)
}

fn rolled_back(path: &Path) -> io::Result<Rewound> {
    let (mut events, mut items, mut records) = (Vec::new(), Vec::new(), Vec::new());
    for (number, line) in Lines::open(path, 0)?.records().enumerate() {
        let (payload, item) = (&line["payload"], super::item_in(&line));
        if super::message_in(payload).is_some_and(|(is_users, _)| is_users) {
            events.push(number);
        } else if item["role"] == "user" && !super::words_of(item).is_empty() {
            items.push(number);
        } else if payload["type"] == "thread_rolled_back" {
            let count = payload["num_turns"].as_u64().unwrap_or_default() as usize;
            let [by_event, by_item] = [&mut events, &mut items]
                .map(|turns| turns.drain(turns.len().saturating_sub(count)..).next());
            records.extend(by_event.or(by_item).map(|first| first..number));
        }
    }
    Ok(Rewound { path: path.into(), records })
}
