//! A text made ready for the parser, where CommonMark would misread what people write in notes.
//!
//! Some characters give way to stand-ins of the same length, so that no offset moves.

use std::ops::Range;

use pulldown_cmark::{Event, Options, Parser, TextMergeWithOffset};

/// For the colon of `[TODO]: call Ines`, which would define a link and vanish.
const COLON: char = '\u{1}';
/// For a backslash that is more likely part of a path or a pattern than an escape.
const BACKSLASH: char = '\u{2}';
/// Beside these, `**` makes nothing bold in a script without spaces, as in `**注意：**先备份`.
const CHINESE_MARKS: &str = "：，。！？；、（）“”「」『』《》【】";
/// Their stand-ins start here, among the characters that Unicode keeps for a program's own use.
const FIRST_STAND_IN: u32 = 0xFDD0;

pub struct PreparedText {
    pub text: String,
    line_starts: Vec<usize>,
}

impl PreparedText {
    pub fn new(text: &str) -> Self {
        let plain = text.replace("\r\n", "\n").replace(['\0', COLON, BACKSLASH], " ");
        let stand_in = |(at, c): (usize, char)| {
            let (before, after) = (&plain[..at], &plain[at + c.len_utf8()..]);
            if c == ':' && before.ends_with(']') {
                return COLON;
            }
            if c == '\\' {
                let opens_word = !before.ends_with(|c: char| !c.is_whitespace() && c != '<');
                let is_escape = after.starts_with('|')
                    || opens_word && after.starts_with(['*', '_', '[', '<', '`', '#', '!']);
                return if is_escape { c } else { BACKSLASH };
            }
            let is_by_stars = before.ends_with("**") || after.starts_with("**");
            let place = is_by_stars.then(|| CHINESE_MARKS.chars().position(|it| it == c)).flatten();
            place.and_then(|place| char::from_u32(FIRST_STAND_IN + place as u32)).unwrap_or(c)
        };
        let text = String::from_iter(plain.char_indices().map(stand_in));
        let later_starts = text.match_indices('\n').map(|(at, _)| at + 1);
        Self { line_starts: [0].into_iter().chain(later_starts).collect(), text }
    }

    pub fn events(&self, has_tables: bool) -> impl Iterator<Item = (Event<'_>, Range<usize>)> {
        let mut options = Options::ENABLE_STRIKETHROUGH | Options::ENABLE_TASKLISTS;
        options.set(Options::ENABLE_TABLES, has_tables);
        TextMergeWithOffset::new(Parser::new_ext(&self.text, options).into_offset_iter())
    }

    /// Counted from 1.
    pub fn line_at(&self, offset: usize) -> usize {
        self.line_starts.partition_point(|start| *start <= offset)
    }

    /// The text's length, for a line past its end.
    pub fn start_of(&self, line: usize) -> usize {
        self.line_starts.get(line.saturating_sub(1)).copied().unwrap_or(self.text.len())
    }

    /// What stands before `offset` on its line.
    pub fn before(&self, offset: usize) -> &str {
        &self.text[self.start_of(self.line_at(offset))..offset]
    }
}

/// The text with its own characters in place of the stand-ins.
pub fn restored(text: &str) -> String {
    let own = |c: char| match (c as u32).checked_sub(FIRST_STAND_IN) {
        Some(place) => CHINESE_MARKS.chars().nth(place as usize).unwrap_or(c),
        None if c == COLON => ':',
        None if c == BACKSLASH => '\\',
        None => c,
    };
    text.chars().map(own).collect()
}
