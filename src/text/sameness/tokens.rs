//! Cuts a text into the pieces that carry its meaning.

use unicode_normalization::UnicodeNormalization;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum GistShape {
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

pub(super) struct GistToken {
    /// In lower case, but for the letters of a flag.
    pub text: String,
    pub shape: GistShape,
    pub capital: bool,
}

pub(super) fn tokens(text: &str) -> Vec<GistToken> {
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
            let chars = &line[at..at + length];
            tokens.extend(shape.map(|shape| token(chars, shape, is_flag(&line[..at]))));
            at += length;
        }
        tokens.push(token(&['\n'], GistShape::Stop, false));
    }
    tokens
}

/// Whether what comes after `before` is a short flag, where `-I` is not `-i`.
fn is_flag(before: &[char]) -> bool {
    matches!(before, [.., ' ' | '`' | '(', '-'])
        || matches!(before, [.., c, '-'] if is_unspaced(*c))
}

fn token(chars: &[char], shape: GistShape, keeps_case: bool) -> GistToken {
    let text = match keeps_case && chars.len() <= 4 {
        true => String::from_iter(chars),
        false => chars.iter().flat_map(|c| c.to_lowercase()).collect(),
    };
    let is_grouped = shape == GistShape::Number
        && text
            .split(',')
            .skip(1)
            .all(|group| group.split('.').next().is_some_and(|digits| digits.len() == 3));
    GistToken {
        text: if is_grouped { text.replace(',', "") } else { text },
        shape,
        capital: chars[0].is_uppercase(),
    }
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
fn next(line: &[char], at: usize) -> (usize, Option<GistShape>) {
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
            return (run(|c| c.is_ascii_digit(), ".,:/-"), Some(GistShape::Number));
        }
        _ if is_letter(c) => return (run(is_letter, "'._"), Some(GistShape::Word)),
        _ if is_unspaced(c) => GistShape::Character,
        '!' if after == '=' => GistShape::Symbol,
        // A flag or a hidden file, and the minus of a blood group.
        '-' | '.' if is_letter(after) && before == ' ' => GistShape::Symbol,
        '-' if before.is_uppercase() && !in_word(after) => GistShape::Symbol,
        '*' if before.is_ascii_digit() && after.is_ascii_digit()
            || after == '.' && before == ' ' =>
        {
            GistShape::Symbol
        }
        '.' | '!' | '?' | '。' | ';' => GistShape::Stop,
        ',' | ':' | '、' | '—' | '(' | ')' => GistShape::Pause,
        _ if c.is_whitespace() || "-_*`'\"“”«»「」『』《》【】[]".contains(c) => {
            return (1, None);
        }
        _ => GistShape::Symbol,
    };
    (1, Some(shape))
}
