//! Our entries in the `hooks` table that Claude Code and Codex have in common.

use std::path::PathBuf;

use otolith::internal::read_text;
use otolith::{Environment, Error, Result};
use serde_json::{Value, json};

use super::documents::{Object, edit_json, object_at, parse_json};
use super::{Plan, Setup, shell_word};
use crate::hosts::Host;

/// Each event, and the seconds that the host allows it. Codex warns of more than 3 at the end.
const EVENTS: [(&str, u32); 5] = [
    ("SessionStart", 10),
    ("UserPromptSubmit", 10),
    ("Stop", 10),
    ("PreCompact", 10),
    ("SessionEnd", 3),
];

/// Says whether the hooks change.
pub fn plan(plan: &mut Plan, host: Host, setup: &Setup) -> Result<bool> {
    let words = [vec![setup.binary.clone()], setup.arguments(&["hook", host.name()])].concat();
    let quote = if cfg!(windows) { windows_word } else { shell_word };
    let command = words.iter().map(|word| quote(word)).collect::<Vec<_>>().join(" ");
    let remove = setup.remove;
    let what = match remove {
        true => "Remove otolith's hooks from".into(),
        false => {
            format!("Add hooks for start-up context, recall and capture, which run\n{command}\nto")
        }
    };
    plan.edit(&what, file(host, &setup.environment)?, move |text| {
        edit_json(text, |settings| {
            let ours = |hook: &Value| hook["command"] == *command || is_ours(hook, host);
            if remove {
                remove_all(settings, ours);
                return Ok(());
            }
            EVENTS.into_iter().try_for_each(|(event, timeout)| {
                let hook = json!({ "type": "command", "command": command, "timeout": timeout });
                add(object_at(settings, "hooks")?, event, hook, ours)
            })
        })
    })
}

pub fn are_installed(host: Host, environment: &Environment) -> Result<bool> {
    let path = file(host, environment)?;
    let settings = parse_json(&read_text(&path)?.unwrap_or_default())
        .map_err(|cause| Error::invalid(format!("can't read {}: {cause}", path.display())))?;
    let events = settings.get("hooks").and_then(Value::as_object).into_iter().flatten();
    let groups = events.filter_map(|(_, groups)| groups.as_array()).flatten();
    Ok(groups
        .filter_map(|group| group["hooks"].as_array())
        .flatten()
        .any(|hook| is_ours(hook, host)))
}

fn file(host: Host, environment: &Environment) -> Result<PathBuf> {
    let name = if host == Host::Codex { "hooks.json" } else { "settings.json" };
    Ok(host.folder(environment)?.join(name))
}

/// Git Bash, PowerShell or cmd may run it, and all take `/` and double quotes.
fn windows_word(word: &str) -> String {
    let word = word.replace('\\', "/");
    if shell_word(&word) == word { word } else { format!("\"{word}\"") }
}

/// Ours wherever the program lay then, so that a moved one is mended and not doubled.
fn is_ours(hook: &Value, host: Host) -> bool {
    let words = hook["command"].as_str().and_then(shlex::split).unwrap_or_default();
    let name = words.first().and_then(|program| program.rsplit('/').next()).unwrap_or_default();
    name.starts_with("otolith") && words.windows(2).any(|pair| pair == ["hook", host.name()])
}

/// An entry that is there keeps its place, and whatever the owner has added to it.
fn add(
    events: &mut Object,
    event: &str,
    hook: Value,
    ours: impl Fn(&Value) -> bool,
) -> Result<(), String> {
    let groups = events.entry(event).or_insert_with(|| json!([])).as_array_mut();
    let groups = groups.ok_or_else(|| format!("its hooks for {event} are not a list"))?;
    match groups.iter_mut().filter_map(hooks_of).flatten().find(|old| ours(old)) {
        Some(old) => old["command"] = hook["command"].clone(),
        None => groups.push(json!({ "hooks": [hook] })),
    }
    Ok(())
}

/// A list or table goes only if taking ours out is what left it empty.
fn remove_all(settings: &mut Object, ours: impl Fn(&Value) -> bool) {
    let Some(events) = settings.get_mut("hooks").and_then(Value::as_object_mut) else { return };
    let had_events = !events.is_empty();
    events.retain(|_, groups| {
        let keeps = |group: &mut Value| !emptied(hooks_of(group), |hook| !ours(hook));
        !emptied(groups.as_array_mut(), keeps)
    });
    if had_events && events.is_empty() {
        settings.shift_remove("hooks");
    }
}

fn emptied(list: Option<&mut Vec<Value>>, keeps: impl FnMut(&mut Value) -> bool) -> bool {
    list.filter(|list| !list.is_empty()).is_some_and(|list| {
        list.retain_mut(keeps);
        list.is_empty()
    })
}

fn hooks_of(group: &mut Value) -> Option<&mut Vec<Value>> {
    group.get_mut("hooks")?.as_array_mut()
}
