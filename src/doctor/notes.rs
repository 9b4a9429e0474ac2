//! Checks of the notes: secrets, files that can't be read, and `MEMORY.md`.

use std::collections::BTreeSet;

use jiff::civil::Date;

use super::{Finding, Remedy};
use crate::Result;
use crate::store::item::Item;
use crate::store::root::{self, Root};
use crate::store::{files, memory_file, shelf, sources, topics, working};
use crate::text::{marks, secrets};

pub(super) fn examine(root: &Root, items: &[Item], today: Date) -> Result<Vec<Finding>> {
    let mut findings = Vec::new();
    let others = root::CORE_FILES.into_iter().chain([root::WORKING]).map(String::from);
    for path in sources::paths(root)?.into_iter().chain(others).collect::<BTreeSet<_>>() {
        let (text, flaw) = match files::read(&root.join(&path)) {
            Ok(file) => file.map(|file| (file.text, file.flaw)).unwrap_or_default(),
            Err(error) => (String::new(), Some(error)),
        };
        // The check of the items has already reported the items' files.
        findings.extend(
            flaw.filter(|_| !shelf::is_item_path(&path))
                .map(|flaw| Finding::damage("unreadable", flaw.to_string())),
        );
        findings.extend(secret_in(&path, &text));
        findings.extend(super::merges::markers(&path, &text));
        if path == root::MEMORY_FILE {
            findings.extend(memory_file_findings(root, &text, items, today)?);
            findings.extend(dead_links(root, &path, &memory_file::without_block(&text)));
        } else if topics::is_topic_path(&path) {
            findings.extend(dead_links(root, &path, &memory_file::without_block(&text)));
        }
    }
    let unparsed = working::read(root)
        .err()
        .filter(|error| !findings.iter().any(|found| found.message == error.to_string()));
    findings.extend(unparsed.map(|error| Finding::damage("unreadable", error.to_string())));
    Ok(findings)
}

/// Reports a secret. It is not mended: masking can't be undone, and the note may be its only copy.
fn secret_in(path: &str, text: &str) -> Option<Finding> {
    let masked = secrets::mask(text);
    let lines = text
        .lines()
        .zip(masked.text.lines())
        .enumerate()
        .filter(|(_, (line, masked))| line != masked);
    let numbers: Vec<String> = lines.take(5).map(|(number, _)| (number + 1).to_string()).collect();
    let message = t!(
        "{path} holds a secret on line {numbers}; otolith masks it, but other programs read the file, so move it to a password manager",
        path,
        numbers = numbers.join(", ")
    );
    (!numbers.is_empty()).then(|| Finding::advice("secret", message))
}

fn memory_file_findings(
    root: &Root,
    text: &str,
    items: &[Item],
    today: Date,
) -> Result<Vec<Finding>> {
    let mut findings = Vec::new();
    let hooked = memory_file::hooked_items(items, today);
    let topics = topics::current(root, items, today)?;
    let true_hooks: BTreeSet<String> = hooked
        .iter()
        .map(memory_file::item_hook)
        .chain(topics.iter().map(memory_file::topic_hook))
        .collect();
    let block = memory_file::block_lines(text);
    let stale =
        block.iter().filter(|line| line.starts_with("- ") && !true_hooks.contains(**line)).count();
    let blocks = block.iter().filter(|line| line.trim() == marks::BLOCK_START).count();
    let is_complete =
        !block.iter().any(|line| line.trim() == memory_file::more_note(root.language()));
    let unhooked = topics
        .iter()
        .any(|topic| !text.contains(root::file_name(&topic.path).replace(' ', "%20").as_str()));
    if stale > 0 || blocks > 1 || blocks == 1 && is_complete && unhooked {
        findings.push(
            Finding::advice("stale-block", t!("otolith's block in MEMORY.md is stale").into())
                .mended_by(Remedy::RefreshBlock),
        );
    }
    let theirs = memory_file::without_block(text);
    let is_marker = |event| {
        matches!(event, pulldown_cmark::Event::Html(html)
            if [marks::BLOCK_START, marks::BLOCK_END].contains(&html.trim()))
    };
    if pulldown_cmark::Parser::new(&theirs).any(is_marker) {
        let message = t!(
            "MEMORY.md has half of otolith's pair of markers, so the stale lines by it count as yours; delete them and the marker"
        );
        findings.push(Finding::advice("stale-block", message.into()));
    }
    Ok(findings)
}

/// Links to missing notes. Logs are not checked: they tell of the past.
fn dead_links(root: &Root, path: &str, text: &str) -> Vec<Finding> {
    let mut findings = Vec::new();
    let bases = ["", "memory/", &path[..path.len() - root::file_name(path).len()]];
    for event in pulldown_cmark::Parser::new(text) {
        let pulldown_cmark::Event::Start(pulldown_cmark::Tag::Link { dest_url, .. }) = event else {
            continue;
        };
        let target = percent_encoding::percent_decode_str(&dest_url).decode_utf8_lossy();
        let exists = |base: &str| root.join(&format!("{base}{target}")).exists();
        if root::is_markdown(&target) && !target.contains(':') && !bases.into_iter().any(exists) {
            findings.push(Finding::advice(
                "dead-link",
                t!("{path} links to {target}, which is missing; edit the link", path, target),
            ));
        }
    }
    findings
}
