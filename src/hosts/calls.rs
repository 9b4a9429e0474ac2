//! The tool calls that run a command or change a file, and how they ended. Hosts name them alike.

use serde_json::Value;

use super::event::{self, Action, Ending, Event};

/// `None` for a tool that neither runs nor changes anything.
pub(super) fn call(id: &Value, tool: &str, arguments: &Value) -> Option<Event> {
    let first = |keys: &[&str]| keys.iter().map(|key| &arguments[key]).find(|it| !it.is_null());
    let action = match tool.to_ascii_lowercase().as_str() {
        "bash" | "exec" | "exec_command" | "powershell" | "shell" | "shell_command"
        | "terminal" => {
            let script = script(first(&["command", "cmd"])?);
            patched(&script).unwrap_or(Action::Run(script))
        }
        "patch" if arguments["patch"].is_string() => patched(arguments["patch"].as_str()?)?,
        "edit" | "multiedit" | "notebookedit" | "patch" | "write" | "write_file" => {
            let path = first(&["file_path", "filePath", "notebook_path", "path"])?;
            Action::Change(vec![path.as_str()?.into()])
        }
        "apply_patch" => {
            patched(first(&["input", "patch", "patchText"]).unwrap_or(arguments).as_str()?)?
        }
        _ => return None,
    };
    Some(Event::Call { id: event::label(id).unwrap_or_default(), action })
}

pub(super) fn outcome(id: &Value, ending: Ending, output: &str) -> Event {
    Event::Outcome { id: event::label(id).unwrap_or_default(), ending, output: output.into() }
}

/// A command may be given as its words, which are mostly a shell and its script.
fn script(command: &Value) -> String {
    let words = Vec::from_iter(event::parts(command).iter().filter_map(Value::as_str));
    match words[..] {
        [] => command.as_str().unwrap_or_default().into(),
        [_, .., "-c" | "-lc" | "-Command", script] if words.len() <= 4 => script.into(),
        _ => words.join(" "),
    }
}

/// The files that a patch in the format of `apply_patch` changes.
fn patched(text: &str) -> Option<Action> {
    let (_, patch) = text.split_once("*** Begin Patch")?;
    let paths = patch.lines().filter_map(|line| {
        let (what, path) = line.strip_prefix("*** ")?.split_once(": ")?;
        (what.ends_with(" File") || what == "Move to").then(|| path.trim().to_string())
    });
    Some(Action::Change(paths.collect()))
}
