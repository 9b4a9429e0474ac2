//! Our generated block in a file that others edit too, and which of its lines are still ours.
//!
//! The block ends in a seal: a short hash of each line that we wrote. A line that someone added or
//! changed is not in the seal, so it is theirs. No state file is needed to tell.

use std::collections::HashSet;
use std::ops::Range;

use xxhash_rust::xxh3::xxh3_64;

use super::{BLOCK_END, BLOCK_START};
use crate::text::{markdown, passages};

const SEAL: &str = "<!-- otolith:lines";
/// How many characters each line adds to the seal.
pub(crate) const SEAL_CHARACTERS_PER_LINE: usize = 7;

/// Besides hooks and rows, these are the only lines that a block without a seal was written with.
const UNSEALED_HEADINGS: &str = "Preferences Knowledge People Tasks Skills Events Lessons Persona \
    Topics 偏好 知识 人物 任务 技能 事件 教训 人设 主题";
const UNSEALED_LINES: [&str; 5] = [
    "More is in memory/: search for it.",
    "更多内容在 memory/ 里，可以搜索。",
    "| ID | Type | Title | Date | Tags |",
    "| ID | 类型 | 标题 | 日期 | 标签 |",
    "| --- | --- | --- | --- | --- |",
];

/// A whole block around `body`, which is empty or ends in a line end.
pub(crate) fn sealed(body: &str) -> String {
    let lines = body.lines().filter(|line| !line.trim().is_empty());
    let hashes: String = lines.map(|line| format!(" {}", hash(line))).collect();
    format!("{BLOCK_START}\n{body}{SEAL}{hashes} -->\n{BLOCK_END}\n")
}

/// A line's hash without its list marker, which a formatter may change.
fn hash(line: &str) -> String {
    let words = markdown::after_list_marker(line.trim()).unwrap_or(line.trim());
    format!("{:06x}", xxh3_64(words.as_bytes()) >> 40)
}

pub(crate) struct MarkedBlock {
    /// The block's lines, markers included.
    pub lines: Range<usize>,
    /// The numbers of the lines that others added or changed, with the headings that they are under.
    pub theirs: HashSet<usize>,
}

/// Finds each whole block. A start with no end doesn't count, nor does a marker quoted as code.
///
/// In a block without a seal our lines are known by their form, unless `is_edited` objects.
pub(crate) fn find(lines: &[&str], is_edited: &dyn Fn(&str) -> bool) -> Vec<MarkedBlock> {
    if !lines.iter().any(|line| line.trim() == BLOCK_START) {
        return Vec::new();
    }
    let (mut blocks, mut start) = (Vec::new(), None);
    let (mut unclosed, mut number) = (Vec::new(), 0);
    while let Some(line) = lines.get(number) {
        match line.trim() {
            _ if line.starts_with("    ") || line.starts_with('\t') => {}
            BLOCK_START => start = Some(number),
            BLOCK_END => blocks.extend(start.take().map(|start| start..number + 1)),
            _ => {}
        }
        number += passages::fenced(&lines[number..], &mut unclosed).map_or(1, |inside| inside + 2);
    }
    let block = |range: Range<usize>| MarkedBlock {
        theirs: theirs(lines, &range, is_edited),
        lines: range,
    };
    blocks.into_iter().map(block).collect()
}

fn theirs(
    lines: &[&str],
    block: &Range<usize>,
    is_edited: &dyn Fn(&str) -> bool,
) -> HashSet<usize> {
    let inside = block.start + 1..block.end - 1;
    let seals = lines[inside.clone()].iter().filter_map(|line| seal_in(line));
    let seal: HashSet<&str> = seals.flat_map(str::split_whitespace).collect();
    let is_ours = |line: &str| match seal.is_empty() {
        true => has_our_form(line) && !is_edited(line),
        false => seal.contains(hash(line).as_str()),
    };
    let (mut theirs, mut heading, mut run) = (HashSet::new(), None, None);
    for number in inside {
        let line = lines[number].trim();
        if line.is_empty() {
            continue;
        }
        let is_heading = markdown::heading(line).is_some();
        if seal_in(line).is_some() || is_ours(line) {
            heading = if is_heading { Some(number) } else { heading };
            run = None;
        } else {
            theirs.extend(heading.take().filter(|_| !is_heading));
            // Blank lines between two of their lines are theirs too.
            theirs.extend(run.replace(number).unwrap_or(number)..=number);
        }
    }
    theirs
}

fn seal_in(line: &str) -> Option<&str> {
    let hashes = line.trim().strip_prefix(SEAL)?.strip_suffix("-->")?;
    hashes.chars().all(|c| c == ' ' || c.is_ascii_hexdigit()).then_some(hashes)
}

fn has_our_form(line: &str) -> bool {
    let is_section = |name: &str| UNSEALED_HEADINGS.split(' ').any(|known| known == name);
    let is_row = line.starts_with("| ") && line.replace("\\|", "").matches('|').count() == 6;
    UNSEALED_LINES.contains(&line)
        || line.strip_prefix("## ").is_some_and(is_section)
        || hooked_id(line).is_some()
        || hooked_path(line).is_some()
        || is_row && line.get(3..4) == Some("-")
}

/// The ID in `- Text [[ID]]`.
pub(crate) fn hooked_id(line: &str) -> Option<&str> {
    Some(line.strip_prefix("- ")?.strip_suffix("]]")?.rsplit_once(" [[")?.1)
}

/// The target in `- [Name](memory/file.md) Text`.
pub(crate) fn hooked_path(line: &str) -> Option<&str> {
    let (path, _) = line.strip_prefix("- [")?.split_once("](")?.1.split_once(')')?;
    path.starts_with("memory/").then_some(path)
}

/// `text` with `block`, which is empty or ends in a line end, where the first old block was.
/// What others wrote inside an old block moves to just above it.
pub(crate) fn replace(text: &str, block: &str, is_edited: &dyn Fn(&str) -> bool) -> String {
    let line_end = if text.contains('\r') && !text.contains('\n') { "\r" } else { "\n" };
    let block = block.replace('\n', line_end);
    let lines = lines_with_ends(text);
    let old = find(&lines, is_edited);
    if old.is_empty() {
        let ends = text.rsplit(line_end).take_while(|line| line.is_empty()).count();
        let gap = if block.is_empty() || text.is_empty() { 0 } else { 2 - ends.min(2) };
        return format!("{text}{}{block}", line_end.repeat(gap));
    }
    let (mut new, mut block, mut next) = (Vec::new(), Some(block.as_str()), 0);
    for MarkedBlock { lines: range, theirs } in old {
        new.extend_from_slice(&lines[next..range.start]);
        next = range.end;
        let is_heading = |line: &&str| markdown::heading(line).is_some();
        let open_heading = new.iter().copied().rfind(is_heading);
        let mut moved =
            range.filter(|number| theirs.contains(number)).map(|number| lines[number]).peekable();
        // Lines that moved here earlier have brought this heading already.
        moved.next_if(|line| Some(*line) == open_heading);
        new.extend(moved.chain(block.take()));
    }
    new.extend_from_slice(&lines[next..]);
    new.concat()
}

/// Lines may end in LF, CRLF or a lone CR, even within one file.
pub(crate) fn lines_with_ends(text: &str) -> Vec<&str> {
    let (mut lines, mut rest) = (Vec::new(), text);
    while let Some(at) = rest.find(['\r', '\n']) {
        let (line, after) = rest.split_at(at + 1 + usize::from(rest[at..].starts_with("\r\n")));
        lines.push(line);
        rest = after;
    }
    lines.extend((!rest.is_empty()).then_some(rest));
    lines
}

#[cfg(test)]
mod tests {
    use super::*;

    fn replaced(text: &str) -> String {
        replace(text, "new\n", &|_| false)
    }

    #[test]
    fn a_start_marker_with_no_end_claims_none_of_the_owners_text() {
        let text = format!("{BLOCK_START}\nmine\n{}also mine", sealed("old\n"));
        assert_eq!(replaced(&text), format!("{BLOCK_START}\nmine\nnew\nalso mine"));
    }

    #[test]
    fn added_and_changed_lines_move_out_under_their_headings() {
        let block = sealed("## A\n- one\n- two\n\n## B\n- three\n\n## C\n- four\n");
        let edited = block.replace("- two", "- 2").replace("- four", "* four\nNote\n\nMore");
        assert_eq!(replaced(&edited), "## A\n- 2\n## C\nNote\n\nMore\nnew\n");
        let again = format!("## B\n- x\n{}", block.replace("- three", "- y"));
        assert_eq!(replaced(&again), "## B\n- x\n- y\nnew\n");
    }

    #[test]
    fn quoted_markers_fence_nothing() {
        let quoted = format!("```\n{BLOCK_START}\n```\n## Tasks\n~~~md\n{BLOCK_END}\n~~~\n");
        assert_eq!(replaced(&quoted), format!("{quoted}\nnew\n"));
        assert_eq!(replaced(&format!("```\nopen\n{}", sealed("old\n"))), "```\nopen\nnew\n");
    }
}
