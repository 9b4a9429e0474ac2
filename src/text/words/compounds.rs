//! The other ways in which a name or a number gets typed: joined, parted, or without its commas.

use std::ops::Range;

use super::{Word, WordKind, for_each};

/// A longer token is a hash or encoded data.
const TOKEN_BYTES: usize = 40;

/// Calls `visit` with the terms that `text` has beside its words, such as `user` for `getUserById`.
pub(crate) fn for_each_other_form(text: &str, mut visit: impl FnMut(Word<'_>)) {
    let bytes = text.as_bytes();
    let mut end = 0;
    while let Some(gap) = bytes[end..].iter().position(u8::is_ascii_alphanumeric) {
        let start = end + gap;
        end = run_end(bytes, start, u8::is_ascii_alphanumeric);
        if end - start > TOKEN_BYTES {
            continue;
        }
        let mut emit = |form: &str, span: Range<usize>| {
            for_each(form, |word| {
                if word.kind == WordKind::Stem {
                    visit(Word { span: span.clone(), ..word });
                }
            });
        };
        if let Some(last) =
            grouped_number(bytes, start, end).or_else(|| hyphenated(bytes, start, end))
        {
            emit(&text[start..last].replace([',', ' ', '-'], ""), start..last);
            end = last;
        } else if end - start == 1 && bytes[start].is_ascii_alphabetic() {
            let sign = ["++", "#"].iter().find(|sign| text[end..].starts_with(**sign));
            if let Some(sign) = sign {
                let name = text[start..end].to_ascii_lowercase() + sign;
                visit(Word { text: &name, kind: WordKind::Stem, span: start..end + sign.len() });
            }
        } else {
            parts(&text[start..end], |part| emit(part, start..end));
        }
    }
}

fn run_end(bytes: &[u8], start: usize, is_part: fn(&u8) -> bool) -> usize {
    start + bytes[start..].iter().take_while(|byte| is_part(byte)).count()
}

/// Where `1,250` or `138 0013 8000` ends. A date has shorter groups.
fn grouped_number(bytes: &[u8], start: usize, first_end: usize) -> Option<usize> {
    let is_first_group =
        first_end - start <= 4 && bytes[start..first_end].iter().all(u8::is_ascii_digit);
    let glue = *bytes.get(first_end).filter(|glue| is_first_group && b", -".contains(glue))?;
    let (mut end, mut groups) = (first_end, 1);
    while groups < 5 && bytes.get(end) == Some(&glue) {
        let next = run_end(bytes, end + 1, u8::is_ascii_digit);
        if !(3..=if glue == b',' { 3 } else { 4 }).contains(&(next - end - 1)) {
            break;
        }
        (end, groups) = (next, groups + 1);
    }
    (groups > if glue == b',' { 1 } else { 2 }).then_some(end)
}

/// Where `wi-fi` or `check-in` ends.
fn hyphenated(bytes: &[u8], start: usize, first_end: usize) -> Option<usize> {
    let is_prefix = first_end - start <= 5 && bytes.get(first_end) == Some(&b'-');
    let end = is_prefix.then(|| run_end(bytes, first_end + 1, u8::is_ascii_alphanumeric))?;
    let is_word = |part: &[u8]| !part.is_empty() && part.iter().all(u8::is_ascii_alphabetic);
    (is_word(&bytes[start..first_end]) && is_word(&bytes[first_end + 1..end])).then_some(end)
}

/// `iPhone` and `15` of `iPhone15`, and the humps of `getUserById`.
fn parts(token: &str, mut visit: impl FnMut(&str)) {
    // A version is often written with a `v` before it.
    if let Some(number) = token.strip_prefix(['v', 'V']).filter(|rest| rest.parse::<u16>().is_ok())
    {
        return visit(number);
    }
    let name = token.trim_end_matches(|c: char| c.is_ascii_digit());
    if name.len() < 3 || name.contains(|c: char| c.is_ascii_digit()) {
        return;
    }
    if name.len() < token.len() {
        [name, &token[name.len()..]].into_iter().for_each(&mut visit);
    }
    let bytes = name.as_bytes();
    let humps = (2..bytes.len() - 1)
        .filter(|&at| bytes[at].is_ascii_uppercase() && bytes[at - 1].is_ascii_lowercase());
    let last = humps.fold(0, |from, at| {
        visit(&name[from..at]);
        at
    });
    if last > 0 {
        visit(&name[last..]);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_and_numbers_are_joined_and_parted() {
        for (text, expected) in [
            ("getUserById", "get user id"),
            ("an iPhone15 and a rtx4090", "iphon 15 rtx 4090"),
            ("$1,250 电话138 0013 8000", "1250 13800138000"),
            ("v3.14 of vim", "3"),
            ("Wi-Fi in C++ or C#", "wifi c++ c#"),
            ("On 2026-03-04, 12 300 of a1b2c3 were plain words", ""),
        ] {
            let mut found = Vec::new();
            for_each_other_form(text, |word| found.push(word.text.to_string()));
            assert_eq!(found.join(" "), expected);
        }
    }
}
