//! Splitting Markdown into the pieces that a search returns.
//!
//! It goes by lines rather than by CommonMark, under which one unclosed fence or comment swallows
//! the rest of a file and a chat log is a single paragraph.

use std::ops::Range;

use super::{markdown, sentences};

/// A paragraph takes no more lines once it has this many bytes.
const PARAGRAPH_BYTES: usize = 400;
/// Lines are joined only while they fit in a snippet.
const PIECE_BYTES: usize = 1000;
/// A longer line is cut between sentences. Cutting sooner would push its true neighbours out of view.
const LINE_BYTES: usize = 4000;
const HEADING_CHARACTERS: usize = 100;
/// The budget for the headings that blocks carry, plus four times the text's size. Once it is
/// spent, a block gets only its nearest short heading.
const HEADING_ROOM: usize = 1 << 20;
const SHORT_HEADING_BYTES: usize = 32;
/// Outer list items past this depth add nothing to what an inner one is about.
const DEEPEST: usize = 4;
/// The heading level of a line that is only `**Lessons:**`, which is below any real heading.
const LABEL_LEVEL: usize = 7;

#[derive(Debug, Clone, PartialEq)]
pub(crate) struct Block {
    /// Counted from 0.
    pub lines: Range<usize>,
    /// Without its list marker.
    pub text: String,
    /// The headings, outer list items or table header above it, outermost first.
    pub headings: Vec<String>,
    pub is_code: bool,
}

pub(crate) fn split(lines: &[&str]) -> Vec<Block> {
    let bytes: usize = lines.iter().map(|line| line.len()).sum();
    let mut splitter = Splitter { heading_room: HEADING_ROOM + 4 * bytes, ..Splitter::default() };
    let mut unclosed = Vec::new();
    let mut number = 0;
    while number < lines.len() {
        if let Some(length) = fenced(&lines[number..], &mut unclosed) {
            splitter.code(number + 1, &lines[number + 1..number + 1 + length]);
            number += length + 1;
        } else {
            splitter.line(number, lines[number], lines.get(number + 1).copied());
        }
        number += 1;
    }
    splitter.close_section(0);
    splitter.blocks
}

/// As [`split`], but drops a bold list item that only heads others, since they carry its words.
pub(crate) fn split_message(lines: &[&str]) -> Vec<Block> {
    let mut blocks = split(lines).into_iter().peekable();
    let mut kept = Vec::new();
    while let Some(block) = blocks.next() {
        let heads_next =
            blocks.peek().is_some_and(|next| next.headings.last() == Some(&block.text));
        kept.extend((!heads_next || markdown::bold_line(&block.text).is_none()).then_some(block));
    }
    kept
}

/// A text in pieces of about a snippet's size, with the lines that each covers.
pub(crate) fn pieces(text: &str) -> Vec<(Range<usize>, String)> {
    let mut pieces: Vec<(Range<usize>, String)> = Vec::new();
    for (number, line) in text.lines().enumerate() {
        match pieces.last_mut() {
            _ if line.trim().is_empty() => {}
            Some((lines, text)) if text.len() + line.len() < PIECE_BYTES => {
                *text += &format!("\n{line}");
                lines.end = number + 1;
            }
            _ => pieces.extend(cut(line).map(|piece| (number..number + 1, piece.to_string()))),
        }
    }
    pieces
}

#[derive(Default)]
struct Splitter {
    blocks: Vec<Block>,
    /// The level and text of each heading above the current line.
    headings: Vec<(usize, String)>,
    /// The indentation and text of each list item that the current line is inside.
    outer_items: Vec<(usize, String)>,
    table_header: Option<String>,
    /// The last heading's line, until something comes under it.
    bare_heading: Option<usize>,
    /// Whether the next line may join the last block.
    open: bool,
    heading_room: usize,
}

impl Splitter {
    fn line(&mut self, number: usize, line: &str, next: Option<&str>) {
        let text = line.trim();
        let depth = line.len() - line.trim_start().len();
        if !text.starts_with('|') {
            self.table_header = None;
        }
        let bold = markdown::bold_line(line);
        let is_past_list = depth == 0
            && !self.outer_items.is_empty()
            && !text.is_empty()
            && markdown::after_list_marker(text).is_none();
        let is_rule = is_decoration(text) && !text.is_empty() && !text.contains('|');
        let is_labelled = self.headings.last().is_some_and(|(level, _)| *level == LABEL_LEVEL);
        if is_labelled && (bold.is_some() || is_past_list || is_rule) {
            self.close_section(LABEL_LEVEL);
        }
        let label = bold.and_then(|(words, colon)| Some(format!("{words}{}", colon?)));
        let heading = markdown::heading(text).filter(|_| depth < 4);
        if is_decoration(text) {
            self.open = false;
        } else if let Some((level, title)) =
            heading.or(label.as_deref().map(|it| (LABEL_LEVEL, it)))
        {
            self.close_section(level);
            self.headings.push((level, title.to_string()));
            self.bare_heading = Some(number);
        } else if text.starts_with('|')
            && next.is_some_and(|next| next.contains('|') && is_decoration(next.trim()))
        {
            self.table_header = Some(markdown::shorten(text, HEADING_CHARACTERS));
        } else if let Some(item) = markdown::after_list_marker(text) {
            self.outer_items.retain(|(outer, _)| *outer < depth);
            self.start(number, item, false);
            if self.outer_items.len() < DEEPEST {
                self.outer_items.push((depth, markdown::shorten(item, HEADING_CHARACTERS)));
            }
        } else {
            let leaves_list = depth == 0 && !self.outer_items.is_empty();
            if leaves_list {
                self.outer_items.clear();
            }
            let stands_alone =
                leaves_list || text.starts_with('|') || depth == 0 && opens_with_label(text);
            if stands_alone || !self.join(number, text) {
                self.start(number, text, false);
            }
        }
    }

    fn code(&mut self, first: usize, lines: &[&str]) {
        self.open = false;
        self.table_header = None;
        for (offset, line) in lines.iter().enumerate() {
            if !line.trim().is_empty() && !self.join(first + offset, line) {
                self.start(first + offset, line, true);
            }
        }
        self.open = false;
    }

    fn join(&mut self, number: usize, text: &str) -> bool {
        let has_room = |last: &&mut Block| {
            last.text.len() < PARAGRAPH_BYTES && last.text.len() + text.len() < PIECE_BYTES
        };
        let Some(last) = self.blocks.last_mut().filter(|_| self.open).filter(has_room) else {
            return false;
        };
        last.text += &format!("\n{text}");
        last.lines.end = number + 1;
        true
    }

    fn start(&mut self, number: usize, text: &str, is_code: bool) {
        let above = self
            .headings
            .iter()
            .chain(&self.outer_items)
            .map(|(_, text)| text)
            .chain(&self.table_header);
        let mut above = above.filter(|text| !text.is_empty());
        let headings: Vec<String> = if self.heading_room > 0 {
            above.map(|text| markdown::shorten(text, HEADING_CHARACTERS)).collect()
        } else {
            above.rfind(|text| text.len() <= SHORT_HEADING_BYTES).into_iter().cloned().collect()
        };
        self.heading_room =
            self.heading_room.saturating_sub(headings.iter().map(String::len).sum());
        let block = |piece: &str| Block {
            lines: number..number + 1,
            text: piece.into(),
            headings: headings.clone(),
            is_code,
        };
        self.blocks.extend(cut(text).map(block));
        self.bare_heading = None;
        self.open = !text.is_empty();
    }

    /// Ends a section. A heading with nothing under it becomes a block of its own.
    fn close_section(&mut self, next_level: usize) {
        let bare = self.bare_heading.take().zip(self.headings.last().cloned());
        if let Some((number, (level, title))) = bare.filter(|(_, (level, _))| next_level <= *level)
        {
            self.headings.retain(|(outer, _)| *outer < level);
            if title.chars().any(char::is_alphabetic) {
                self.start(number, &title, false);
            }
        }
        self.headings.retain(|(level, _)| *level < next_level);
        self.outer_items.clear();
        self.open = false;
    }
}

/// How many lines are inside the code fence that the first of `lines` opens, if it is ever closed.
/// `unclosed` gathers the marks that never are, so that each is looked for once.
pub(crate) fn fenced<'a>(lines: &[&'a str], unclosed: &mut Vec<&'a str>) -> Option<usize> {
    let mark = fence(lines[0]).filter(|mark| !unclosed.contains(mark))?;
    let closes = |line: &str| line.starts_with(mark) && line.trim_matches(['`', '~']).is_empty();
    let length = lines[1..].iter().position(|line| closes(line.trim()));
    unclosed.extend(length.is_none().then_some(mark));
    length
}

fn fence(line: &str) -> Option<&str> {
    let line = line.trim();
    let mark = line.chars().next().filter(|mark| matches!(mark, '`' | '~'))?;
    let rest = line.trim_start_matches(mark);
    let length = line.len() - rest.len();
    ((3..=8).contains(&length) && !rest.contains('`')).then(|| &line[..length])
}

/// Blank lines, rules, and the line under a table's header.
fn is_decoration(line: &str) -> bool {
    line.chars().all(|c| "-=*_|:>`~ ".contains(c))
}

/// Whether a line opens with a label, as the turns of a pasted chat do: `Ada: …`, `用户：…`.
fn opens_with_label(line: &str) -> bool {
    let label = line.char_indices().take(24).find(|(_, c)| matches!(c, ':' | '：'));
    label.is_some_and(|(at, colon)| {
        let spaced = colon == '：' || line[at + 1..].starts_with([' ', '*']);
        spaced && line[..at].split_whitespace().count() <= 2
    })
}

/// Pieces of at most `LINE_BYTES`, ending with a sentence where possible, else with a word.
fn cut(mut line: &str) -> impl Iterator<Item = &str> {
    std::iter::from_fn(move || {
        let window = &line[..line.floor_char_boundary(LINE_BYTES)];
        let is_late = |end: &usize| *end > LINE_BYTES / 3;
        // The window's own end may be the middle of a sentence.
        let sentence = || sentences::ranges(window).iter().rev().nth(1).map(|range| range.end);
        let word = || {
            let gap = window.char_indices().rfind(|(_, c)| !c.is_alphanumeric());
            gap.map(|(at, c)| at + c.len_utf8())
        };
        let end = (window.len() < line.len())
            .then(|| sentence().filter(is_late).or_else(word).filter(is_late))
            .flatten();
        let (piece, rest) = line.split_at(end.unwrap_or(window.len()));
        line = rest.trim_start();
        (!piece.is_empty()).then_some(piece)
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn long_headings_over_many_short_lines_take_room_in_step_with_the_text() {
        let text = format!("# Done\n## {}\n{}", "窑".repeat(100), "- a\n".repeat(20_000));
        let blocks = split(&Vec::from_iter(text.lines()));
        assert_eq!(
            (blocks[0].headings.len(), &blocks[19_999].headings[..]),
            (2, &["Done".to_string()][..])
        );
    }

    fn blocks(text: &str) -> Vec<String> {
        let lines: Vec<&str> = text.lines().collect();
        let show = |block: Block| {
            format!("{:?} {} > {}", block.lines, block.headings.join("/"), block.text)
        };
        split(&lines).into_iter().map(show).collect()
    }

    #[test]
    fn items_paragraphs_rows_and_turns_are_passages_under_their_headings() {
        let text = "# Well\n- Pump\n  - new seal\n    fitted\n\nIt is\ndeep.\nAda: how deep?\n## Parts\n\
                    |Part|Cost|\n|-|-|\n|Seal|4|\n```sh\n# not a heading\n```\n## Call the plumber\n";
        let expected = [
            "1..2 Well > Pump",
            "2..4 Well/Pump > new seal\nfitted",
            "5..7 Well > It is\ndeep.",
            "7..8 Well > Ada: how deep?",
            "11..12 Well/Parts/|Part|Cost| > |Seal|4|",
            "13..14 Well/Parts > # not a heading",
            "15..16 Well > Call the plumber",
        ];
        assert_eq!(blocks(text), expected);
    }

    #[test]
    fn a_bold_label_heads_its_own_list_and_no_more() {
        let text = "**Done:**\n- a\n\nThen b\n**Next**:\n- c\n**Open**\n- d\n**Why:**\ne\n---\nf";
        let expected = [
            "1..2 Done: > a",
            "3..4  > Then b",
            "5..6 Next: > c",
            "6..7  > **Open**",
            "7..8  > d",
            "9..10 Why: > e",
            "11..12  > f",
        ];
        assert_eq!(blocks(text), expected);
    }

    #[test]
    fn an_unclosed_fence_swallows_nothing() {
        assert_eq!(blocks("```\n## Later\n- note"), ["2..3 Later > note"]);
    }

    #[test]
    fn a_huge_line_is_cut_between_sentences_and_loses_no_word() {
        let line = "井很深，水很凉。The pump is old. ".repeat(2000);
        let pieces: Vec<&str> = cut(&line).collect();
        assert!(
            pieces
                .iter()
                .all(|piece| piece.len() <= LINE_BYTES && piece.trim_end().ends_with(['。', '.']))
        );
        assert_eq!(pieces.concat().replace(' ', ""), line.replace(' ', ""));
    }
}
