//! A hook's command line that runs otolith, as setup or the owner wrote it.

use crate::hosts::Host;

pub struct HookCommand {
    pub program: String,
    pub workspace: Option<String>,
    /// It does nothing else, so setup may rewrite it and take it out.
    pub is_plain: bool,
}

impl HookCommand {
    /// Wherever the program lay then, so that a moved one is mended and not doubled.
    pub fn parse(command: &str, host: Host) -> Option<Self> {
        let words = shlex::split(command)?;
        let start = words.iter().position(|word| !is_assignment(word))?;
        let (program, arguments) = words[start..].split_first()?;
        let hook = arguments.windows(2).position(|pair| pair == ["hook", host.name()])?;
        let flags = [&arguments[..hook], &arguments[hook + 2..]].concat();
        let value = |name: &str| flags.chunks_exact(2).find(|pair| pair[0] == name);
        let is_ours = |pair: &[String]| matches!(pair, [name, _] if name == "--workspace" || name == "--profile");
        program.rsplit('/').next()?.starts_with("otolith").then(|| Self {
            program: program.clone(),
            workspace: value("--workspace").map(|pair| pair[1].clone()),
            is_plain: start == 0 && flags.chunks(2).all(is_ours),
        })
    }
}

/// As in `TZ=Asia/Tokyo otolith …`.
fn is_assignment(word: &str) -> bool {
    word.split_once('=').is_some_and(|(name, _)| !name.contains('/'))
}
