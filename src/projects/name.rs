//! The name that a project gets when it is first met.

use crate::hash::short_hash;
use crate::store::place::ID_DIGITS;

/// Many repositories have one of these names, so the owner or parent folder is shown too.
const PARTS: [&str; 14] = [
    "api", "app", "backend", "client", "core", "docs", "frontend", "infra", "main", "repo",
    "server", "site", "src", "web",
];
const MOST_CHARACTERS: usize = 40;

/// `known_as` is a remote's address or a folder's path, and `identity` is what tells it from all others.
pub(super) fn name(known_as: &str, identity: &str) -> String {
    let names = known_as.trim_end_matches(".git").rsplit('/').map(plain);
    let mut names = names.filter(|name| !name.is_empty());
    let own = names.next().unwrap_or_else(|| "project".into());
    let holder = names.next().filter(|_| PARTS.contains(&own.to_lowercase().as_str()));
    let holder = holder.map(|holder| holder + "/").unwrap_or_default();
    format!("{holder}{own}-{}", &short_hash(identity)[..ID_DIGITS])
}

/// A name goes into Markdown, comments and prompts, so it keeps nothing that could be markup.
fn plain(name: &str) -> String {
    let words = name.split(|c: char| !c.is_alphanumeric() && c != '.' && c != '_');
    let words = Vec::from_iter(words.filter(|word| !word.is_empty())).join("-");
    String::from_iter(words.chars().take(MOST_CHARACTERS)).trim_end_matches('-').into()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_is_readable_and_holds_no_markup() {
        let words = |known_as| name(known_as, "a").strip_suffix("-ca9781").unwrap().to_string();
        assert_eq!(words("forge.example/mill/kiln"), "kiln");
        assert_eq!(words("~/mill/api"), "mill/api");
        assert_eq!(words("~/api"), "api");
        assert_eq!(words("/srv/记账 <b> -->"), "记账-b");
    }
}
