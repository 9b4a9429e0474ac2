//! A hook's command line that runs otolith, as setup or the owner wrote it.

use crate::hosts::Host;

pub struct HookCommand {
    pub program: String,
    pub workspace: Option<String>,
    pub profile: Option<String>,
    /// It does nothing else, so setup may rewrite it and take it out.
    pub is_plain: bool,
}

impl HookCommand {
    /// Wherever the program lay then, so that a moved one is mended and not doubled.
    pub fn parse(command: &str, host: Host) -> Option<Self> {
        let words = shlex::split(command)?;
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

pub fn profile_in(arguments: &[impl AsRef<str>]) -> Option<String> {
    let mut words = arguments.iter().map(AsRef::as_ref);
    let flag = words.find(|word| *word == "--profile" || word.starts_with("--profile="))?;
    flag.strip_prefix("--profile=").or_else(|| words.next()).map(String::from)
}

/// As in `TZ=Asia/Tokyo timeout 5 otolith …`.
fn is_prelude(word: &str) -> bool {
    ["env", "timeout", "nice", "exec"].contains(&word)
        || word.starts_with(|c: char| c.is_ascii_digit() || c == '-')
        || word.split_once('=').is_some_and(|(name, _)| !name.contains('/'))
}
