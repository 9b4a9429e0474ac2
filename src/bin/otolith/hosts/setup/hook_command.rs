//! A hook's command line that runs otolith, as setup or the owner wrote it.

use super::shell_word;
use crate::hosts::Host;

/// PowerShell prints a quoted path, rather than run it, unless this comes first.
const CALL: &str = "& ";

pub struct HookCommand {
    pub program: String,
    pub workspace: Option<String>,
    pub profile: Option<String>,
    /// Whether the command only runs otolith, so that setup may rewrite or remove it.
    pub is_plain: bool,
}

impl HookCommand {
    /// Accepts otolith at any path, so that a moved program's hook is corrected and not doubled.
    pub fn parse(command: &str, host: Host) -> Option<Self> {
        let words = shlex::split(command.strip_prefix(CALL).unwrap_or(command))?;
        let start = words.iter().position(|word| !is_prelude(word))?;
        let (program, arguments) = words[start..].split_first()?;
        let hook = arguments.windows(2).position(|pair| pair == ["hook", host.name()])?;
        let flags = [&arguments[..hook], &arguments[hook + 2..]].concat();
        let value = |name: &str| {
            flags.chunks_exact(2).find(|pair| pair[0] == name).map(|pair| pair[1].clone())
        };
        let is_expanded = value("--workspace").is_some_and(|path| path.starts_with(['$', '~']));
        let is_ours = |pair: &[String]| matches!(pair, [name, _] if name == "--workspace" || name == "--profile");
        program.rsplit('/').next()?.starts_with("otolith").then(|| Self {
            program: program.clone(),
            workspace: value("--workspace").filter(|_| !is_expanded),
            profile: profile_in(arguments),
            is_plain: start == 0 && !is_expanded && flags.chunks(2).all(is_ours),
        })
    }
}

/// On Windows, Codex runs a hook in PowerShell, and the others in Git Bash or cmd, which refuse [`CALL`].
pub fn windows_line(words: &[String], host: Host) -> String {
    let is_powershell = host == Host::Codex;
    // Every one of those shells takes `/` and double quotes.
    let quoted = words.iter().map(|word| word.replace('\\', "/")).map(|word| match word {
        _ if shell_word(&word) == word => word,
        _ if !word.contains(['$', '`']) => format!("\"{word}\""),
        _ if is_powershell => format!("'{}'", word.replace('\'', "''")),
        _ => shell_word(&word),
    });
    let line = Vec::from_iter(quoted).join(" ");
    if is_powershell && line.starts_with(['"', '\'']) { format!("{CALL}{line}") } else { line }
}

pub fn profile_in(arguments: &[impl AsRef<str>]) -> Option<String> {
    let mut words = arguments.iter().map(AsRef::as_ref);
    let flag = words.find(|word| *word == "--profile" || word.starts_with("--profile="))?;
    flag.strip_prefix("--profile=").or_else(|| words.next()).map(String::from)
}

/// Whether a word may stand before the program, as in `TZ=Asia/Tokyo timeout 5 otolith …`.
fn is_prelude(word: &str) -> bool {
    ["env", "timeout", "nice", "exec"].contains(&word)
        || word.starts_with(|c: char| c.is_ascii_digit() || c == '-')
        || word.split_once('=').is_some_and(|(name, _)| !name.contains('/'))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn on_windows_only_powershell_gets_its_call_operator_and_the_line_is_read_back() {
        let line = |program: &str, host: Host| {
            let words = [program, "hook", host.name(), "--workspace", r"D:\$notes"];
            windows_line(&words.map(String::from), host)
        };
        let spaced = r"C:\Program Files\otolith.exe";
        let for_codex = line(spaced, Host::Codex);
        assert_eq!(
            for_codex,
            r#"& "C:/Program Files/otolith.exe" hook codex --workspace 'D:/$notes'"#
        );
        assert!(line(spaced, Host::ClaudeCode).starts_with("\"C:/Program Files/"));
        assert!(line(r"C:\bin\otolith.exe", Host::Codex).starts_with("C:/bin/otolith.exe hook"));

        let read = HookCommand::parse(&for_codex, Host::Codex).unwrap();
        assert_eq!(read.program, "C:/Program Files/otolith.exe");
        assert!(read.is_plain && read.workspace.as_deref() == Some("D:/$notes"));
    }
}
