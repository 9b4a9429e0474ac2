//! Where the sentences of a text are.

use std::ops::Range;

use unicode_segmentation::UnicodeSegmentation;

use super::abbreviation;

/// Longer runs of marks are hidden from the segmenter, whose lookahead would take quadratic time.
const LONGEST_RUN_OF_MARKS: usize = 16;

/// The byte range of each sentence, with its closing marks and without the space around it.
/// A line break always ends a sentence. A list's marker stays with its item.
pub(crate) fn ranges(text: &str) -> Vec<Range<usize>> {
    let mut found = Vec::new();
    let mut offset = 0;
    for line in text.split_inclusive('\n') {
        let masked = masked(line);
        let bounds = masked.split_sentence_bound_indices().map(|(at, part)| at + part.len());
        let mut start = 0;
        for end in bounds.map(|end| before_opening_marks(line, end)) {
            if end > start && (end == line.len() || ends_here(&line[start..end], &line[end..])) {
                found.extend(trimmed(text, offset + start..offset + end));
                start = end;
            }
        }
        offset += line.len();
    }
    found
}

/// The line as the segmenter should see it, byte for byte. Unicode's rules end no sentence before
/// a small letter, and people chat in small letters. Inline code is one word, and the stars
/// that close bold text are closing brackets.
fn masked(line: &str) -> String {
    let mut masked = String::with_capacity(line.len());
    let mut ticks = line.matches('`').count() / 2 * 2;
    let mut marks = 0;
    let parts =
        line.split("**").zip(["", "**"].into_iter().chain(["))", "**"].into_iter().cycle()));
    for c in parts.flat_map(|(part, stars)| stars.chars().chain(part.chars())) {
        ticks = ticks.saturating_sub(usize::from(c == '`'));
        marks = if c.is_alphanumeric() { 0 } else { marks + 1 };
        if ticks % 2 == 1 || marks > LONGEST_RUN_OF_MARKS {
            masked.extend(std::iter::repeat_n('X', c.len_utf8()));
        } else {
            masked.push(c.to_ascii_uppercase());
        }
    }
    masked
}

/// Chinese puts no space between a full stop and the bracket that opens the next sentence.
fn before_opening_marks(line: &str, end: usize) -> usize {
    if end == line.len() {
        return end;
    }
    line[..end].trim_end_matches(['“', '「', '『', '《', '【', '（']).len()
}

fn ends_here(sentence: &str, rest: &str) -> bool {
    let spaced = sentence.ends_with(char::is_whitespace);
    // The marks inside an address or a file name end nothing.
    if !spaced && sentence.ends_with(|c: char| c.is_ascii()) {
        let stop = sentence.trim_end_matches(['*', '"', ')']);
        return stop.ends_with(['。', '！', '？']) || rest.starts_with(|c: char| c >= '\u{2e80}');
    }
    sentence.trim_end().strip_suffix('.').is_none_or(|before| {
        let is_list_number = before.len() < 12
            && before.ends_with(|c: char| c.is_ascii_digit())
            && !before.contains(char::is_alphabetic);
        let trails_off = before.ends_with('.') && rest.starts_with(char::is_lowercase);
        !(is_list_number || trails_off || abbreviation::goes_on(before, rest))
    })
}

fn trimmed(text: &str, range: Range<usize>) -> Option<Range<usize>> {
    let is_blank = |c: char| c.is_whitespace() || c == '\u{feff}';
    let start = range.end - text[range.clone()].trim_start_matches(is_blank).len();
    let end = range.start + text[range].trim_end_matches(is_blank).len();
    (start < end).then_some(start..end)
}

#[cfg(test)]
mod tests {
    use super::*;

    /// `|` stands between the sentences that are expected.
    fn assert_splits(marked: &str) {
        let text = marked.replace('|', "");
        let expected: Vec<&str> = marked.split('|').map(str::trim).collect();
        assert_eq!(
            ranges(&text).into_iter().map(|range| &text[range]).collect::<Vec<_>>(),
            expected
        );
    }

    #[test]
    fn sentences_end_at_stops_and_line_breaks_in_either_case() {
        assert_splits("It rained. |we stayed in! |Did you?\r\n\r\n|- One\n|2. Two things. |Three");
        assert_splits("She said \"go.\" |**Fine.** |I went... slowly.");
    }

    #[test]
    fn abbreviations_and_initials_end_nothing() {
        assert_splits(
            "Dr. Ines K. Marlow has pets, e.g. Rex. |So do I. |We took plan B. |It held.",
        );
        assert_splits("J. R. Okafor sells pens, ink etc. in town. |It took 40 ms. |Good.");
    }

    #[test]
    fn addresses_numbers_and_code_stay_whole() {
        assert_splits("See https://a.example/x?q=1 and ./run.sh in v2.4. |Type `a. B? c` there.");
    }

    #[test]
    fn chinese_needs_no_spaces() {
        assert_splits("他说：“走吧。”|我没去！|真的吗？|《围城》在 a.md 里。|**好的。**|行!|走了");
    }

    #[test]
    fn blank_text_has_no_sentences() {
        assert!(ranges("\u{feff} \n\n").is_empty());
    }
}
