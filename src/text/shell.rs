//! What can be told of a shell command without running it.

use std::sync::LazyLock;

use regex::Regex;

/// Programs that only read, or change the folder.
#[rustfmt::skip]
const LOOKING: [&str; 27] = [
    "cat", "cd", "diff", "echo", "fd", "file", "find", "grep", "head", "jq", "less", "ls", "nl", "printf",
    "pwd", "rg", "sed", "sleep", "sort", "stat", "tail", "tree", "true", "uniq", "wc", "which", "get-content",
];
const GIT_LOOKING: [&str; 6] = ["blame", "diff", "log", "rev-parse", "show", "status"];
/// Programs that run the rest of their line.
const WRAPPERS: [&str; 4] = ["env", "nohup", "sudo", "time"];

fn pattern(source: &str) -> Regex {
    Regex::new(source).expect("a valid pattern")
}

/// A script's lines without its here-documents, which are the contents of files and messages.
pub(crate) fn without_documents(script: &str) -> String {
    static OPENING: LazyLock<Regex> =
        LazyLock::new(|| pattern(r#"(?:^|[^<])<<-?\s*['"\\]?([A-Za-z_]\w*)"#));
    let script = script.replace("\\\n", " ");
    let (mut kept, mut lines) = (Vec::new(), script.lines());
    while let Some(line) = lines.next() {
        kept.push(line.trim());
        if let Some(opening) = OPENING.captures(line) {
            lines.find(|line| line.trim() == &opening[1]);
        }
    }
    kept.retain(|line| !line.is_empty() && !line.starts_with('#'));
    kept.join("\n")
}

/// The words of each command in a script, from its program's name on. Quoted words are left out.
pub(crate) fn commands(script: &str) -> Vec<Vec<String>> {
    static QUOTED: LazyLock<Regex> =
        LazyLock::new(|| pattern(r#"'[^']*'|"(?:[^"\\]|\\.)*"|\d?>&\d|\d?>\s*/dev/null"#));
    let words = |command: &str| {
        let words = command.split_whitespace();
        let mut words = words.skip_while(|word| word.contains('=') || WRAPPERS.contains(word));
        let program = words.next()?.rsplit(['/', '\\']).next()?.trim_end_matches(".exe");
        Some([program.to_lowercase()].into_iter().chain(words.map(String::from)).collect())
    };
    let bare = QUOTED.replace_all(script, "");
    bare.split([';', '|', '&', '\n', '(', ')']).filter_map(words).collect()
}

/// Whether one of [`commands`] changes nothing.
pub(crate) fn is_a_look(words: &[String]) -> bool {
    let writes = |word: &String| word.contains('>') || words[0] == "sed" && word.starts_with("-i");
    !words.iter().any(writes)
        && match words {
            [git, action, ..] if git == "git" => GIT_LOOKING.contains(&action.as_str()),
            _ => LOOKING.contains(&words[0].as_str()),
        }
}

pub(crate) fn only_looks(script: &str) -> bool {
    commands(script).iter().all(|words| is_a_look(words))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_here_document_goes_and_what_follows_it_stays() {
        let script = "cat > a.txt <<'END'\nsalary 90\nEND\n# then\nmake \\\nall";
        assert_eq!(without_documents(script), "cat > a.txt <<'END'\nmake  all");
    }

    #[test]
    fn looking_is_told_from_doing() {
        for script in ["cd a && rg 'x|make' 2>/dev/null | head", "git diff 2>&1", "sed -n 1p a"] {
            assert!(only_looks(script), "{script}");
        }
        for script in ["cd a && CI=1 make", "git push", "sed -i s/a/b/ a", "echo 1 > a"] {
            assert!(!only_looks(script), "{script}");
        }
    }
}
