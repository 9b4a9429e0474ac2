//! The wording of the one line that the owner sees of a hook's work.

use crate::messages::Language;
use crate::store::item::Item;
use crate::store::place;
use crate::text::markdown;

const QUOTED_CHARACTERS: usize = 50;

/// The line for a conversation's start. `told` is the start-up context.
pub(crate) fn at_start(told: &str, project: Option<&str>, language: Language) -> Option<String> {
    let count = told.lines().filter(|line| line.starts_with("- ")).count();
    let line = match project.map(place::short_name) {
        Some(project) => {
            t!(in language, "otolith: started with {count} memory for {project}" | "otolith: started with {count} memories for {project}", count, project)
        }
        None => {
            t!(in language, "otolith: started with {count} memory" | "otolith: started with {count} memories", count)
        }
    };
    (count > 0).then_some(line)
}

/// The line for a prompt. `told` is the recall, and may be empty.
pub(crate) fn at_prompt(told: &str, saved: &[Item], language: Language) -> Option<String> {
    let recalled = Vec::from_iter(told.lines().filter_map(hit_text).map(quoted));
    let wording = |memory: &Item| match memory.is_private() {
        true => t!(in language, "a private memory").into(),
        false => quoted(&memory.summary()),
    };
    let saved = Vec::from_iter(saved.iter().map(wording));
    let part = |verb: &str, texts: &[String]| {
        let (first, rest) = texts.split_first()?;
        let more = t!(in language, " and {n} more", n = rest.len());
        Some(format!("{verb}{first}{}", if rest.is_empty() { "" } else { &more }))
    };
    let parts =
        [part(t!(in language, "recalled "), &recalled), part(t!(in language, "saved "), &saved)];
    let parts = Vec::from_iter(parts.into_iter().flatten()).join(t!(in language, "; "));
    (!parts.is_empty()).then(|| format!("{}{parts}", t!(in language, "otolith: ")))
}

/// A hit's first line has its line number, then its marks in square brackets, then its text.
fn hit_text(line: &str) -> Option<&str> {
    let line =
        line.strip_prefix("  ").filter(|line| line.starts_with(|c: char| c.is_ascii_digit()))?;
    let mut text = line.split_once(": ")?.1;
    while let Some((_, rest)) = text.strip_prefix('[').and_then(|marked| marked.split_once("] ")) {
        text = rest;
    }
    Some(text)
}

/// Quotes a text for a terminal, without control characters.
fn quoted(text: &str) -> String {
    let text = markdown::one_line(text).replace(char::is_control, "");
    format!("“{}”", markdown::shorten(&text, QUOTED_CHARACTERS))
}
