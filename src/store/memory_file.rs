//! Our block of `MEMORY.md`: one-line hooks to what is worth knowing, by section.
//!
//! The block is worked out from the items and topics alone, so it can be rewritten at any time.
//! Every other line of the file, inside the block too, is someone else's.

mod headings;

use std::collections::HashSet;

use jiff::civil::Date;

use super::item::{Item, Kind, looks_like_id};
use super::lock::WriteLock;
use super::shelf::{LazyShelf, Shelf};
use super::topics::{self, Topic};
use super::written::Written;
use super::{files, root};
use crate::Result;
use crate::messages::Language;
use crate::store::root::Root;
use crate::text::marks::block;
use crate::text::{markdown, secrets};

/// xiaoxing's limit for the file.
const MOST_LINES: usize = 200;
/// OpenClaw puts no more than this into a prompt.
const MOST_CHARACTERS: usize = 20_000;
const HOOK_CHARACTERS: usize = 160;
const SECTIONS: [Kind; 8] = [
    Kind::Preference,
    Kind::Persona,
    Kind::Relationship,
    Kind::Knowledge,
    Kind::Task,
    Kind::Lesson,
    Kind::Skill,
    Kind::Event,
];

/// Rewrites the block, or adds it at the end, and says whether the file changed.
pub(crate) fn refresh(root: &Root, lock: &WriteLock, today: Date) -> Result<bool> {
    write(root, lock, &Shelf::load(root)?.items, today)
}

fn write(root: &Root, _: &WriteLock, items: &[Item], today: Date) -> Result<bool> {
    super::git::merge_memory_file_by_union(root);
    files::update(&root.prepare(root::MEMORY_FILE)?, |text| {
        rebuilt(root, text, (items, items), today, root.language()).map(Some)
    })
}

/// `text` with a new block for `items`. The old one was written from the items `before`.
pub(crate) fn rebuilt(
    root: &Root,
    text: &str,
    (before, items): (&[Item], &[Item]),
    today: Date,
    language: Language,
) -> Result<String> {
    let topics = topics::current(root, items, today)?;
    let hooked = hooked_items(items, today);
    let was_hooked = std::cell::LazyCell::new(|| hooked_items(before, today));
    let is_edited = |line: &str| is_edited(root, line, before, &was_hooked, &topics);
    let theirs = block::replace(text, "", &is_edited);
    let theirs = markdown::with_line_feeds(&theirs);
    let block = fitted(sections(&hooked, &topics, &theirs, language), &theirs, language);
    Ok(block::replace(text, &block, &is_edited))
}

/// Whether someone else wrote or edited a hook-like line in a block with no seal. A line that
/// differs from its source's hook counts as edited, unless the source changed after `MEMORY.md`.
fn is_edited(root: &Root, line: &str, items: &[Item], hooked: &[Item], topics: &[Topic]) -> bool {
    let changed = |path: &str| root.join(path).metadata().and_then(|file| file.modified()).ok();
    let differs = |hook: String, source: &str| {
        secrets::mask(line).text != hook && changed(source) < changed(root::MEMORY_FILE)
    };
    if let Some(id) = block::hooked_id(line) {
        return match hooked.iter().find(|item| item.id == id) {
            Some(item) => differs(item_hook(item), &item.path),
            None => !looks_like_id(id) && !items.iter().any(|item| item.id == id),
        };
    }
    block::hooked_path(line).is_some_and(|path| {
        match topics.iter().find(|topic| markdown::link_target(&topic.path) == path) {
            Some(topic) => differs(topic_hook(topic), &topic.path),
            None => !path.starts_with("memory/topic"),
        }
    })
}

/// As [`refresh`], but only where there is a block already.
pub(crate) fn refresh_if_present(
    root: &Root,
    lock: &WriteLock,
    shelf: &LazyShelf,
    today: Date,
) -> Result<bool> {
    let present =
        root.read_text(root::MEMORY_FILE)?.is_some_and(|text| !block_lines(&text).is_empty());
    Ok(present && write(root, lock, shelf.items()?, today)?)
}

/// The items that earn a hook, masked, newest first. The host shows this file to groups, so none is private.
pub(crate) fn hooked_items(items: &[Item], today: Date) -> Vec<Item> {
    let open = items.iter().filter(|item| !item.is_private() && !item.holds_identity_number());
    let mut hooked = Vec::from_iter(super::told::told(open, today).sure.into_iter().cloned());
    hooked.iter_mut().for_each(|item| _ = item.mask());
    hooked
}

pub(crate) fn item_hook(item: &Item) -> String {
    let date = item
        .date
        .filter(|_| item.kind == Kind::Event)
        .map(|date| format!("{date} "))
        .unwrap_or_default();
    let summary = markdown::shorten(&item.summary(), HOOK_CHARACTERS);
    format!("{} [[{}]]", markdown::bullet(&(date + &summary)), item.id)
}

pub(crate) fn topic_hook(topic: &Topic) -> String {
    let description =
        markdown::escape_inline(&markdown::shorten(&topic.description, HOOK_CHARACTERS));
    let link = format!(
        "[{}]({})",
        markdown::escape_inline(&topic.name),
        markdown::link_target(&topic.path)
    );
    format!("- {link} {description}").trim_end().to_string()
}

/// Our own lines of our block, markers included.
pub(crate) fn block_lines(text: &str) -> Vec<&str> {
    let lines = block::lines_with_ends(text);
    let ours = block::find(&lines, &|_| false)
        .into_iter()
        .flat_map(|block| block.lines.filter(move |number| !block.theirs.contains(number)));
    ours.map(|number| lines[number].trim_end_matches(['\r', '\n'])).collect()
}

/// The text without otolith's block.
pub(crate) fn without_block(text: &str) -> String {
    with_block(text, "")
}

/// `text` with `block` in place of our old lines.
pub(crate) fn with_block(text: &str, block: &str) -> String {
    block::replace(text, block, &|_| false)
}

/// Ends a block that had no room for everything.
pub(crate) fn more_note(language: Language) -> &'static str {
    t!(in language, "More is in memory/: search for it.")
}

struct HookSection {
    heading: String,
    hooks: Vec<String>,
}

/// Groups the hooks by section, leaving out what the owner's own text already says or links to.
fn sections(
    items: &[Item],
    topics: &[Topic],
    theirs: &str,
    language: Language,
) -> Vec<HookSection> {
    let said = Written::read(root::MEMORY_FILE, theirs);
    let linked: HashSet<&str> = theirs.lines().filter_map(block::hooked_id).collect();
    let headings = headings::Headings::of(theirs);
    let mut sections: Vec<HookSection> = Vec::new();
    let in_order = SECTIONS.iter().flat_map(|kind| items.iter().filter(|item| item.kind == *kind));
    let new =
        in_order.filter(|item| !said.has_text(&item.text) && !linked.contains(item.id.as_str()));
    let unlinked = topics
        .iter()
        .filter(|topic| !theirs.contains(&format!("{})", root::file_name(&topic.path))));
    let of_topics = headings.with(headings::TOPICS).unwrap_or(t!(in language, "Topics"));
    let hooks = new.map(|item| (headings.over(item, language), item_hook(item)));
    for (heading, hook) in hooks.chain(unlinked.map(|topic| (of_topics, topic_hook(topic)))) {
        match sections.iter_mut().find(|section| section.heading == heading) {
            Some(section) => section.hooks.push(hook),
            None => sections.push(HookSection { heading: heading.into(), hooks: vec![hook] }),
        }
    }
    sections
}

/// Fits the hooks into the room that the owner's text leaves. Sections take turns, so that none
/// crowds out the rest.
fn fitted(sections: Vec<HookSection>, theirs: &str, language: Language) -> String {
    let more = more_note(language);
    // JavaScript, and so the host, counts UTF-16 units. One more for each line end, which may be CRLF.
    let size =
        |text: &str| (text.lines().count(), text.encode_utf16().count() + 2 * text.lines().count());
    let mut used = size(&format!("{theirs}\n{}", block::sealed(&format!("\n{more}\n"))));
    let mut taken = vec![0; sections.len()];
    for round in 0..MOST_LINES {
        for (section, taken) in
            sections.iter().zip(&mut taken).filter(|(_, taken)| **taken == round)
        {
            let Some(hook) = section.hooks.get(round) else { continue };
            let cost = if round == 0 {
                size(&format!("\n## {}\n{hook}", section.heading))
            } else {
                size(hook)
            };
            let cost = (cost.0, cost.1 + cost.0 * block::SEAL_CHARACTERS_PER_LINE);
            if used.0 + cost.0 <= MOST_LINES && used.1 + cost.1 <= MOST_CHARACTERS {
                used = (used.0 + cost.0, used.1 + cost.1);
                *taken += 1;
            }
        }
    }
    let shown = sections.iter().zip(&taken).filter(|(_, taken)| **taken > 0);
    let mut parts: Vec<String> = shown
        .map(|(section, taken)| {
            format!("## {}\n{}\n", section.heading, section.hooks[..*taken].join("\n"))
        })
        .collect();
    if parts.is_empty() {
        return String::new();
    }
    if sections.iter().zip(&taken).any(|(section, taken)| *taken < section.hooks.len()) {
        parts.push(format!("{more}\n"));
    }
    block::sealed(&parts.join("\n"))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn section(heading: &str, count: usize, length: usize) -> HookSection {
        HookSection {
            heading: heading.into(),
            hooks: vec![format!("- {}", "x".repeat(length)); count],
        }
    }

    #[test]
    fn the_file_stays_within_both_limits_and_every_section_gets_a_share() {
        for (theirs, length) in [("mine\n".repeat(150), 10), ("m".repeat(15_000), 150)] {
            let block = fitted(
                vec![section("Many", 500, length), section("Few", 2, length)],
                &theirs,
                Language::English,
            );
            let file = with_block(&theirs, &block);
            assert!(file.lines().count() <= MOST_LINES && file.chars().count() <= MOST_CHARACTERS);
            assert!(
                file.starts_with(&theirs) && file.contains("## Few") && file.contains("More is in")
            );
        }
        assert_eq!(
            fitted(vec![section("Few", 2, 10)], &"mine\n".repeat(250), Language::English),
            ""
        );
    }
}
