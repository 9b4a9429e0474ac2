//! The places that `forget` does not erase from, and that still hold the text. They are only named.

use std::borrow::Cow;
use std::collections::BTreeSet;
use std::fs;
use std::io::{BufRead, BufReader, Read};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use encoding_rs::{BIG5, Encoding, GB18030, UTF_8, UTF_16BE, UTF_16LE};
use serde::{Deserialize, Serialize};

use super::Words;
use crate::limits;
use crate::store::git;
use crate::store::root::{self, Root};
use crate::store::state::State;
use crate::text::plain::{Sieve, plain};

/// How much of the workspace, and again of git's history, is read. Either may hold whole projects.
const MOST_BYTES: u64 = 128 << 20;

/// Tools' own folders, which are skipped. Git's history is checked separately.
const PASSED_OVER: [&str; 4] = [".git", "node_modules", ".venv", "__pycache__"];
const NO_TEXT: [&str; 14] = [
    "gz",
    "zip",
    "age",
    "png",
    "jpg",
    "jpeg",
    "gif",
    "webp",
    "pdf",
    "mp3",
    "mp4",
    "ogg",
    "wav",
    "safetensors",
];

/// The files that `export` wrote on this machine.
#[derive(Default, Serialize, Deserialize)]
pub(crate) struct Exports {
    pub files: BTreeSet<PathBuf>,
}

impl State for Exports {
    const FILE: &str = "exports.json";
}

/// The places that still hold the texts, each with the reason. `is_named` files are skipped.
pub(crate) fn holding(root: &Root, texts: &[&str], is_named: impl Fn(&str) -> bool) -> Vec<String> {
    let sought = Vec::from_iter(texts.iter().filter_map(|text| Words::new(text)));
    let sieve = Sieve::new(texts);
    let holds = |text: &str| {
        if !sieve.passes(text) {
            return false;
        }
        // JSON, and so an export, writes a line end as `\n`.
        let text = plain(&text.replace("\\n", " "));
        sought.iter().any(|words| words.are_in_plain(&text))
    };
    let holds_in_file =
        |file: &Path| fs::read(file).is_ok_and(|bytes| readings(&bytes).any(|text| holds(&text)));
    let (mut found, mut left) = (Vec::new(), MOST_BYTES);
    let files = files(root);
    for (number, (size, path)) in files.iter().enumerate() {
        let Some(rest) = left.checked_sub(*size) else {
            found.push(t!(
                "the workspace's {files} largest files were not checked",
                files = files.len() - number
            ));
            break;
        };
        left = rest;
        if !is_named(path) && holds_in_file(&root.join(path)) {
            found.push(t!("{path}: it still holds the text; edit or delete it yourself", path));
        }
    }
    for file in Exports::load(root).unwrap_or_default().files {
        let is_inside = file.to_str().and_then(|file| root.resolve(file)).is_some();
        if !is_inside && file.is_file() && holds_in_file(&file) {
            found.push(t!(
                "{file}: this export still holds the text; delete it yourself",
                file = file.display()
            ));
        }
    }
    if git::is_in_repository(root.folder()) {
        found.extend(in_git(root, &holds));
    }
    found
}

/// The workspace's files that may be text, each with its size, the smallest first.
fn files(root: &Root) -> Vec<(u64, String)> {
    let mut found = Vec::new();
    // `memory/` and `vault/` may be links to elsewhere.
    for start in ["", root::MEMORY, root::VAULT] {
        let folder = root.join(start);
        let apart = [root::CACHE, root::MEMORY, root::VAULT].map(|other| root.join(other));
        let enters = |entry: &walkdir::DirEntry| {
            let is_apart = entry.depth() > 0
                && entry.file_type().is_dir()
                && apart.iter().any(|other| other == entry.path());
            !is_apart && PASSED_OVER.iter().all(|name| entry.file_name() != *name)
        };
        let entries = walkdir::WalkDir::new(&folder).into_iter().filter_entry(enters).flatten();
        for entry in entries.filter(|entry| entry.file_type().is_file()) {
            let rest = entry.path().strip_prefix(&folder).unwrap_or(entry.path());
            let path = Path::new(start).join(rest).to_string_lossy().replace('\\', "/");
            let size = entry.metadata().map_or(0, |file| file.len());
            if size <= limits::FILE_BYTES
                && !NO_TEXT.iter().any(|it| root::has_extension(&path, it))
            {
                found.push((size, path));
            }
        }
    }
    found.sort_unstable();
    found
}

/// Nothing says which encoding a stray file has, so one that isn't UTF-8 is read in each usual one.
fn readings(bytes: &[u8]) -> impl Iterator<Item = Cow<'_, str>> {
    let encodings = match Encoding::utf8_valid_up_to(bytes) == bytes.len() {
        _ if memchr::memchr(0, bytes).is_some() => vec![UTF_8, UTF_16LE, UTF_16BE],
        true => vec![UTF_8],
        false => vec![UTF_8, GB18030, BIG5, UTF_16LE],
    };
    encodings.into_iter().map(move |encoding| encoding.decode(bytes).0)
}

/// Searches git's history here rather than with git, since other users can see a command line.
fn in_git(root: &Root, holds: &dyn Fn(&str) -> bool) -> Option<String> {
    let mut git = Command::new("git");
    git.args([
        "-c",
        "core.fsmonitor=false",
        "log",
        "--all",
        "--reflog",
        "--no-show-signature",
        "--no-color",
    ])
    .args([
        "--no-ext-diff",
        "--no-textconv",
        "--format=%x00%h",
        "--patch",
        "--unified=0",
        "--",
        ".",
    ]);
    let git = git.current_dir(root.folder()).stdin(Stdio::null()).stderr(Stdio::null());
    let unchecked = || Some(t!("git's history could not be checked").to_string());
    let Ok(mut git) = git.stdout(Stdio::piped()).spawn() else { return unchecked() };
    let mut history = BufReader::new(git.stdout.take()?.take(MOST_BYTES));
    let commit = (&mut history).split(0).map_while(Result::ok).find_map(|commit| {
        let commit = String::from_utf8_lossy(&commit);
        let added = Vec::from_iter(commit.lines().filter_map(|line| line.strip_prefix('+')));
        holds(&added.join("\n")).then(|| commit.lines().next().unwrap_or_default().to_string())
    });
    let was_cut = history.get_ref().limit() == 0;
    // With its output closed, git stops.
    drop(history);
    let is_whole = git.wait().is_ok_and(|status| status.success()) && !was_cut;
    match commit {
        Some(commit) => Some(t!(
            "git's history: commit {commit} holds the text, as does every clone; only rewriting the history removes it",
            commit
        )),
        None if is_whole => None,
        None => unchecked(),
    }
}
