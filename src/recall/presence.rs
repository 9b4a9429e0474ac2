//! The wording of the one line that the owner sees of a hook's work.

use crate::messages::Language;
use crate::store::item::Item;
use crate::store::place;
use crate::text::markdown;

const QUOTED_CHARACTERS: usize = 50;

/// `told` is a start-up context.
pub(crate) fn at_start(told: &str, project: Option<&str>, language: Language) -> Option<String> {
    let count = told.lines().filter(|line| line.starts_with("- ")).count();
    let (noun, project) =
        (if count == 1 { "memory" } else { "memories" }, project.map(place::short_name));
    let (english, chinese) =
        project.map(|name| (format!(" for {name}"), format!("（{name}）"))).unwrap_or_default();
    let line = language.pick(
        format!("otolith: started with {count} {noun}{english}"),
        format!("otolith：已载入 {count} 条记忆{chinese}"),
    );
    (count > 0).then_some(line)
}

/// `told` is a recall, and may be empty.
pub(crate) fn at_prompt(told: &str, saved: &[Item], language: Language) -> Option<String> {
    let recalled = Vec::from_iter(told.lines().filter_map(hit_text).map(quoted));
    let wording = |memory: &Item| match memory.is_private() {
        true => language.pick("a private memory", "一条私密记忆").into(),
        false => quoted(&memory.summary()),
    };
    let saved = Vec::from_iter(saved.iter().map(wording));
    let part = |verb: &str, texts: &[String]| {
        let (first, rest) = texts.split_first()?;
        let more =
            language.pick(format!(" and {} more", rest.len()), format!("等 {} 条", texts.len()));
        Some(format!("{verb}{first}{}", if rest.is_empty() { "" } else { &more }))
    };
    let parts = [
        part(language.pick("recalled ", "想起"), &recalled),
        part(language.pick("saved ", "记下"), &saved),
    ];
    let parts = Vec::from_iter(parts.into_iter().flatten()).join(language.pick("; ", "；"));
    (!parts.is_empty()).then(|| format!("{}{parts}", language.pick("otolith: ", "otolith：")))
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

/// It goes to a terminal, so it has no control characters.
fn quoted(text: &str) -> String {
    let text = markdown::one_line(text).replace(char::is_control, "");
    format!("“{}”", markdown::shorten(&text, QUOTED_CHARACTERS))
}
