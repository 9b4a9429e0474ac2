//! The form of a text whose hashes format 1 stores.
//!
//! This file is frozen and uses nothing else of the crate: any change to what it returns would
//! make stored hashes name other texts.

use unicode_normalization::UnicodeNormalization;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum OldShape {
    Word,
    Number,
    /// One character of a script that is written without spaces.
    Character,
    Symbol,
    /// Punctuation inside a sentence.
    Pause,
    /// Punctuation that ends a sentence.
    Stop,
}

struct OldToken {
    /// In lower case.
    text: String,
    shape: OldShape,
}

/// A form under which the same text saved twice is equal. Width, letter case, spacing, list markers
/// and sentence punctuation go; words, their order, numbers, signs and symbols stay.
pub(crate) fn fingerprint(text: &str) -> String {
    let tokens = tokens(text);
    let words: Vec<&str> = tokens
        .iter()
        .filter(|token| !matches!(token.shape, OldShape::Pause | OldShape::Stop))
        .map(|token| token.text.as_str())
        .collect();
    if words.is_empty() {
        // ":)" and ":(" are all punctuation.
        return text.nfkc().filter(|c| !c.is_whitespace()).collect();
    }
    words.join(" ")
}

fn tokens(text: &str) -> Vec<OldToken> {
    let invisible = |c: &char| matches!(c, '\u{feff}' | '\u{200b}' | '\u{ad}' | '\u{fe0f}' | '\0');
    let text: String = text
        .nfkc()
        .filter(|c| !invisible(c))
        .map(|c| match c {
            '’' | '‘' => '\'',
            '‐'..='–' | '−' => '-',
            _ => c,
        })
        .collect();
    let mut tokens = Vec::new();
    for line in text.lines() {
        let line: Vec<char> = without_markers(line).chars().collect();
        let mut at = 0;
        while at < line.len() {
            let (length, shape) = next(&line, at);
            tokens.extend(shape.map(|shape| token(&line[at..at + length], shape)));
            at += length;
        }
        tokens.push(token(&['.'], OldShape::Stop));
    }
    tokens
}

fn token(chars: &[char], shape: OldShape) -> OldToken {
    let text: String = chars.iter().flat_map(|c| c.to_lowercase()).collect();
    let is_grouped = shape == OldShape::Number
        && text
            .split(',')
            .skip(1)
            .all(|group| group.split('.').next().is_some_and(|digits| digits.len() == 3));
    OldToken { text: if is_grouped { text.replace(',', "") } else { text }, shape }
}

fn without_markers(mut line: &str) -> &str {
    loop {
        line = line.trim_start();
        let digits = line.bytes().take(3).take_while(u8::is_ascii_digit).count();
        let markers: &[&str] = match digits {
            0 => &["- ", "* ", "+ ", "•", "·", "[ ] ", "# ", "## ", "### "],
            1 | 2 => &[". ", ") ", "、"],
            _ => &[],
        };
        match markers.iter().find_map(|marker| line[digits..].strip_prefix(marker)) {
            // "1、2号线" is a list of numbers.
            Some(rest)
                if digits == 0 || !rest.starts_with(char::is_numeric) && !rest.is_empty() =>
            {
                line = rest
            }
            _ => return line,
        }
    }
}

fn is_unspaced(c: char) -> bool {
    c.is_alphanumeric()
        && matches!(c, '\u{2e80}'..='\u{9fff}' | '\u{f900}'..='\u{faff}' | '\u{20000}'..='\u{3ffff}')
}

fn is_letter(c: char) -> bool {
    (c.is_alphabetic() || unicode_normalization::char::is_combining_mark(c)) && !is_unspaced(c)
}

/// The length of the token at `at`, and its shape unless it means nothing.
fn next(line: &[char], at: usize) -> (usize, Option<OldShape>) {
    let get = |index: usize| line.get(index).copied().unwrap_or(' ');
    let (before, c, after) = (get(at.wrapping_sub(1)), line[at], get(at + 1));
    let in_word = |c: char| is_letter(c) || c.is_ascii_digit();
    let run = |is_part: fn(char) -> bool, joiners: &str| {
        let mut end = at + 1;
        while is_part(get(end)) || (joiners.contains(get(end)) && is_part(get(end + 1))) {
            end += 1;
        }
        end - at
    };
    let is_sign = "-+.".contains(c) && after.is_ascii_digit() && !in_word(before);
    let shape = match c {
        _ if c.is_ascii_digit() || is_sign => {
            return (run(|c| c.is_ascii_digit(), ".,:/-"), Some(OldShape::Number));
        }
        _ if is_letter(c) => return (run(is_letter, "'._"), Some(OldShape::Word)),
        _ if is_unspaced(c) => OldShape::Character,
        '!' if after == '=' => OldShape::Symbol,
        // A flag or a hidden file, and the minus of a blood group.
        '-' | '.' if is_letter(after) && before == ' ' => OldShape::Symbol,
        '-' if before.is_uppercase() && !in_word(after) => OldShape::Symbol,
        '*' if before.is_ascii_digit() && after.is_ascii_digit()
            || after == '.' && before == ' ' =>
        {
            OldShape::Symbol
        }
        '.' | '!' | '?' | '。' | ';' => OldShape::Stop,
        ',' | ':' | '、' | '—' | '(' | ')' => OldShape::Pause,
        _ if c.is_whitespace() || "-_*`'\"“”«»「」『』《》【】[]".contains(c) => {
            return (1, None);
        }
        _ => OldShape::Symbol,
    };
    (1, Some(shape))
}

#[cfg(test)]
mod tests {
    use super::fingerprint;

    #[test]
    fn fingerprints_are_those_of_format_1() {
        for (text, wanted) in [
            ("- [ ] Pay Wendell 1,450.50!", "pay wendell 1450.50"),
            ("## 1. Use `grep -I`, not **ack**", "use grep - i not ack"),
            ("No, deploys on Friday.\r\nDon’t ask", "no deploys on friday don't ask"),
            ("\u{feff}端口是５４３３，別改。", "端 口 是 5433 別 改"),
            ("1、2号线", "1 2 号 线"),
            ("2) Blood group O-; a != b", "blood group o - a ! = b"),
            ("It was −5 at 09:30 on 2026-03-02", "it was -5 at 09:30 on 2026-03-02"),
            ("rm *.tmp, 2*8, .env and 1,2", "rm * tmp 2 * 8 . env and 1,2"),
            ("my_file.txt costs $5 (v3.14.2) 👍\u{fe0f}", "my_file.txt costs $ 5 v 3.14.2 👍"),
            ("Cafe\u{301} in İzmir/Straße", "café in i\u{307}zmir / straße"),
            (" : ) ", ":)"),
            ("", ""),
        ] {
            assert_eq!(fingerprint(text), wanted, "{text}");
        }
    }
}
