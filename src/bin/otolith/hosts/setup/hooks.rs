//! Our entries in the `hooks` table that Claude Code and Codex have in common.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use otolith::internal::read_text;
use otolith::{Environment, Error, Result};
use serde_json::{Value, json};

use super::documents::{Object, edit_json, object_at, parse_json};
use super::hook_command::{HookCommand, windows_line};
use super::{Setup, SetupPlan, shell_word, workspace_config};
use crate::hosts::{Host, folder};
use crate::npm;

/// Each event, and the seconds that the host allows it. Codex warns of more than 3 at the end.
const EVENTS: [(&str, u32); 5] = [
    ("SessionStart", 10),
    ("UserPromptSubmit", 10),
    ("Stop", 10),
    ("PreCompact", 10),
    ("SessionEnd", 3),
];

/// Plans the hooks, and returns whether they change. Capture is opted in for the workspace that
/// they will use, and out for any that they used before.
pub fn plan(plan: &mut SetupPlan, host: Host, setup: &Setup) -> Result<bool> {
    let words = [vec![setup.binary.clone()], setup.arguments(&["hook", host.name()])].concat();
    let command = match cfg!(windows) {
        true => windows_line(&words, host),
        false => words.iter().map(|word| shell_word(word)).collect::<Vec<_>>().join(" "),
    };
    let remove = setup.remove;
    let what = match remove {
        true => t!("Remove otolith's hooks from").into(),
        false => {
            t!(
                "Add hooks for start-up context, recall and capture, which run\n{command}\nto",
                command
            )
        }
    };
    let changes = plan.edit(&what, file(host, &setup.environment)?, move |text| {
        edit_json(text, "hooks", |settings| {
            let ours = |hook: &Value| {
                hook["command"] == *command || read(hook, host).is_some_and(|it| it.is_plain)
            };
            if remove {
                remove_all(settings, ours);
                return Ok(());
            }
            EVENTS.into_iter().try_for_each(|(event, timeout)| {
                let hook = json!({ "type": "command", "command": command, "timeout": timeout });
                add(object_at(settings, "hooks")?, event, hook, ours, host)
            })
        })
    })?;
    let settings = settings(host, &setup.environment)?;
    let installed = commands(&settings, host);
    if installed.iter().any(|command| !command.is_plain) {
        plan.note(t!("A hook of your own runs otolith. It stays as you wrote it."));
    }
    if !remove && settings.get("disableAllHooks") == Some(&true.into()) {
        plan.note(t!("disableAllHooks is set there, so no hook runs until you unset it."));
    }
    let plain = installed.into_iter().filter(|command| command.is_plain);
    let mut workspaces: BTreeSet<String> = plain.filter_map(|command| command.workspace).collect();
    workspaces.insert(setup.workspace.clone());
    for workspace in workspaces {
        workspace_config::opt(plan, host, &workspace, !remove && workspace == setup.workspace)?;
    }
    Ok(changes)
}

/// The profile that the hooks name. `None` with no hooks, and `Some(None)` if they name none.
pub fn profile(host: Host, environment: &Environment) -> Option<Option<String>> {
    // Settings that can't be read are refused when they are to be changed.
    let installed = commands(&settings(host, environment).unwrap_or_default(), host);
    (!installed.is_empty()).then(|| installed.into_iter().find_map(|hook| hook.profile))
}

/// An error says why hooks that are there can't work for `workspace`.
pub fn are_installed(host: Host, environment: &Environment, workspace: &Path) -> Result<bool> {
    let settings = settings(host, environment)?;
    let installed = commands(&settings, host);
    check(host, &installed, workspace)?;
    let is_off = !installed.is_empty() && settings.get("disableAllHooks") == Some(&true.into());
    match is_off {
        true => Err(Error::invalid(t!("{title} has disableAllHooks set", title = host.title()))),
        false => Ok(!installed.is_empty()),
    }
}

/// An error says why commands that a host runs can't work for `workspace`.
pub fn check(host: Host, installed: &[HookCommand], workspace: &Path) -> Result<()> {
    let trouble = |HookCommand { program, workspace: theirs, .. }: &HookCommand| {
        let path = Path::new(program);
        let is_gone = path.is_absolute() && (!path.exists() || npm::was_uninstalled(path));
        let real = |path: &Path| path.canonicalize().or_else(|_| std::path::absolute(path)).ok();
        let other = theirs.as_ref().filter(|theirs| real(theirs.as_ref()) != real(workspace));
        let gone = is_gone.then(|| t!("run {program}, which is gone", program));
        gone.or(other.map(|other| t!("use another workspace, {other}", other)))
    };
    installed.iter().find_map(trouble).map_or(Ok(()), |trouble| {
        Err(Error::invalid(t!("{title}'s hooks {trouble}", trouble, title = host.title()))
            .hint(t!("`otolith setup {name}` mends that", name = host.name())))
    })
}

pub fn settings(host: Host, environment: &Environment) -> Result<Object> {
    let path = file(host, environment)?;
    parse_json(
        &read_text(&path)?.unwrap_or_default(),
        &["hooks", "disableAllHooks", "enabledPlugins"],
    )
    .map_err(|cause| Error::invalid(t!("can't read {path}: {cause}", cause, path = path.display())))
}

fn commands(settings: &Object, host: Host) -> Vec<HookCommand> {
    let events = settings.get("hooks").and_then(Value::as_object).into_iter().flatten();
    let groups = events.filter_map(|(_, groups)| groups.as_array()).flatten();
    let hooks = groups.filter_map(|group| group["hooks"].as_array()).flatten();
    hooks.filter_map(|hook| read(hook, host)).collect()
}

fn file(host: Host, environment: &Environment) -> Result<PathBuf> {
    let name = if host == Host::Codex { "hooks.json" } else { "settings.json" };
    Ok(folder(host, environment)?.join(name))
}

fn read(hook: &Value, host: Host) -> Option<HookCommand> {
    HookCommand::parse(hook["command"].as_str()?, host)
}

/// Adds a hook. An existing entry keeps its place, and whatever the owner has added to it.
fn add(
    events: &mut Object,
    event: &str,
    hook: Value,
    ours: impl Fn(&Value) -> bool,
    host: Host,
) -> Result<(), String> {
    let groups = events.entry(event).or_insert_with(|| json!([])).as_array_mut();
    let groups = groups.ok_or_else(|| t!("its hooks for {event} are not a list", event))?;
    let mut there = groups.iter_mut().filter_map(hooks_of).flatten();
    match there.find(|old| ours(old) || read(old, host).is_some()) {
        Some(old) if ours(old) => old["command"] = hook["command"].clone(),
        Some(_) => {}
        None => groups.push(json!({ "hooks": [hook] })),
    }
    Ok(())
}

/// Removes our hooks. A list or table goes only if that is what left it empty.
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
