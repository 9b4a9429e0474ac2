//! The turns of a chat with an assistant that was saved or pasted into a note.

use std::ops::Range;

use super::languages::lists;
use super::{markdown, passages};

/// A time or an emoji may stand before a speaker's label, and after it.
const DECORATION_BYTES: usize = 32;
/// The fewest bytes of something said. A shorter value, as in `User: ana`, is a form's field.
const SAYING_BYTES: usize = 12;
/// How many headings above a chat are kept. Few and short, since each passage carries them.
const OUTER_HEADINGS: usize = 2;
const HEADING_CHARACTERS: usize = 60;
/// Where turns are list items, a heading of this level starts other notes.
const SECTION_LEVEL: usize = 2;

/// One side of a conversation with an agent.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum Party {
    Owner,
    Assistant,
}

impl Party {
    /// The side that a label such as `**User` or `助手` names.
    pub fn labelled(label: &str) -> Option<Self> {
        let name = label.trim_matches(|c: char| !c.is_alphabetic()).to_lowercase();
        let owner = lists::OWNER_LABEL.has(&name).then_some(Self::Owner);
        owner.or(lists::ASSISTANT_LABEL.has(&name).then_some(Self::Assistant))
    }
}

#[derive(Debug, PartialEq)]
pub(crate) struct SavedTurn {
    pub party: Party,
    /// The turn's lines, counted from 0, including its label's.
    pub lines: Range<usize>,
    /// Whether the first line has nothing but the label.
    pub is_headed: bool,
    /// The note's own headings above the chat.
    pub headings: Vec<String>,
}

/// A line that names a speaker.
struct Opening {
    party: Party,
    said_bytes: usize,
    is_listed: bool,
}

/// A turn runs to the next label, or to the end of the note's section. So a reply keeps its own
/// headings and lists. It is no chat unless both sides speak.
pub(crate) fn find(lines: &[&str]) -> Vec<SavedTurn> {
    let (mut turns, mut outer) = (Vec::<SavedTurn>::new(), Vec::<(usize, &str)>::new());
    let (mut is_open, mut is_list_item, mut last_level) = (false, false, 0);
    let (mut owner_spoke, mut unclosed, mut number) = (false, Vec::new(), 0);
    while let Some(&line) = lines.get(number) {
        let heading = markdown::heading(line);
        let is_margin = !line.is_empty() && !line.starts_with(char::is_whitespace);
        if let Some(Opening { party, said_bytes, is_listed }) = opening(line) {
            let near = &outer[outer.len().saturating_sub(OUTER_HEADINGS)..];
            let shorten = |(_, title): &(usize, &str)| markdown::shorten(title, HEADING_CHARACTERS);
            turns.push(SavedTurn {
                party,
                lines: number..number,
                is_headed: said_bytes == 0,
                headings: near.iter().map(shorten).collect(),
            });
            owner_spoke |= party == Party::Owner && !(1..SAYING_BYTES).contains(&said_bytes);
            last_level = outer.last().map_or(0, |(level, _)| *level);
            last_level = last_level.max(if is_listed { SECTION_LEVEL } else { 0 });
            (is_open, is_list_item) = (true, is_listed);
        } else if let Some((level, title)) = heading.filter(|it| !is_open || it.0 <= last_level) {
            outer.retain(|(above, _)| *above < level);
            outer.push((level, title));
            is_open = false;
        } else if is_margin && std::mem::take(&mut is_list_item) {
            is_open &= !line.starts_with(['-', '*']) || markdown::after_list_marker(line).is_none();
        }
        number += 1 + passages::fenced(&lines[number..], &mut unclosed).map_or(0, |code| code + 1);
        if let Some(turn) = turns.last_mut().filter(|_| is_open) {
            turn.lines.end = number;
        }
    }
    let is_chat = owner_spoke && turns.iter().any(|turn| turn.party == Party::Assistant);
    if is_chat { turns } else { Vec::new() }
}

/// `user: …`, `- **User:** …`, `[09:12] 用户：…`, or a heading or bold line that is only the label.
fn opening(line: &str) -> Option<Opening> {
    let start = line.find(char::is_alphabetic).filter(|&at| at <= DECORATION_BYTES)?;
    let (before, named) = line.split_at(start);
    let (name, after) =
        named.split_at(named.find(|c: char| !c.is_alphabetic()).unwrap_or(named.len()));
    let (marks, said) = after.split_at(after.find(char::is_alphabetic).unwrap_or(after.len()));
    let has_colon = marks.contains('：') || marks.contains(": ") || marks.contains(":*");
    let is_title = said.is_empty() && (before.starts_with(['#', '*']) || marks.trim() == ":");
    if !(has_colon || is_title) || before.starts_with([' ', '\t', '|', '>', '"']) {
        return None;
    }
    // What was said may be only a number.
    let said_bytes = after
        .split_once([':', '：'])
        .filter(|_| has_colon)
        .map_or(0, |(_, said)| said.trim_matches(['*', ' ']).len());
    let is_listed = markdown::after_list_marker(line).is_some();
    Some(Opening { party: Party::labelled(name)?, said_bytes, is_listed })
}

#[cfg(test)]
mod tests {
    use super::*;

    /// A letter for each line: the owner's, the assistant's, or a dot.
    fn sides(text: &str) -> String {
        let lines = Vec::from_iter(text.lines());
        let mut sides = vec!['.'; lines.len()];
        for turn in find(&lines) {
            sides[turn.lines].fill(if turn.party == Party::Owner { 'o' } else { 'a' });
        }
        String::from_iter(sides)
    }

    #[test]
    fn a_reply_keeps_its_headings_lists_and_code() {
        let text = "# Monday\nuser: how do I prune it?\nassistant: So:\n\n## Steps\n- cut\n\
                    ```yaml\nuser: gardener of the year\n```\nuser: thanks";
        assert_eq!(sides(text), ".oaaaaaaao");
    }

    #[test]
    fn labels_are_known_however_they_are_written() {
        for (owner, assistant) in [
            ("**User:** where is the rake?", "**Claude**: shed"),
            ("[09:12] 用户：耙子在哪里", "[09:13] 助手：棚里"),
            ("## Human", "## Assistant"),
            ("**USER** (09:12)", "ChatGPT:"),
        ] {
            assert_eq!(sides(&format!("{owner}\nmore\n{assistant}\nmore")), "ooaa", "{owner}");
        }
    }

    #[test]
    fn the_notes_around_a_chat_are_not_part_of_it() {
        let text = "## Chat\nuser: when is the frost?\nassistant: May\n## To do\n- fleece";
        assert_eq!(sides(text), ".oa..");
        let text = "- user: when is the frost?\n- assistant: May\n  or June\n- bought fleece";
        assert_eq!(sides(text), "oaa.");
    }

    #[test]
    fn fields_and_one_side_alone_are_no_chat() {
        assert_eq!(sides("User: ana\nAgent: main\nThe roof leaks."), "...");
        assert_eq!(sides("user: the roof leaks again\nSo I rang."), "..");
    }
}
