//! What a value looks like: a word, code, a placeholder or something generated.

use super::{MASK, is_listed, leading};
use crate::text::languages::lists;

pub(super) fn has_digit(value: &str) -> bool {
    value.contains(char::is_numeric)
}

pub(super) fn has_letter(value: &str) -> bool {
    value.contains(char::is_alphabetic)
}

pub(super) fn is_ordinary(word: &str) -> bool {
    let is_inflected = word.len() > 4
        && word.bytes().skip(1).all(|byte| byte.is_ascii_lowercase() || byte == b'-')
        && word.matches('-').count() < 2
        && ["ed", "ing", "ly", "able", "ible", "ous", "less", "ful", "ical", "ires"]
            .iter()
            .any(|ending| word.ends_with(ending));
    is_inflected || lists::ABOUT_A_PASSWORD.has_in_any_case(word)
}

/// Whether a value mixes letters with digits or symbols, and is no address, amount or code.
pub(super) fn is_like_password(value: &str) -> bool {
    let word = value.trim_end_matches(['!', '?']);
    let is_file = word.rsplit_once('.').is_some_and(|(_, end)| {
        (2..=4).contains(&end.len()) && end.bytes().all(|byte| byte.is_ascii_lowercase())
    });
    word.len() >= 6
        && (has_digit(word) && has_letter(word) || has_symbol(word) && has_letter(word))
        && word.is_ascii()
        && !word.contains(['/', '=', '(', '{', '[', '<', '\\'])
        && !is_file
        && may_be_password(value)
}

/// Any one word that is not what people say about a password, or in place of one.
pub(super) fn may_be_password(value: &str) -> bool {
    let word = value.trim_end_matches(['!', '?', '.']);
    if !word.is_ascii() && !has_digit(word) {
        return is_chinese_password(word);
    }
    word.len() >= 4
        && word.is_ascii()
        && word.contains(char::is_alphanumeric)
        && !word.contains([' ', '\''])
        && !(lists::ABOUT_A_PASSWORD.has_in_any_case(word)
            || lists::NO_PASSPHRASE.has_in_any_case(word))
        && !(is_placeholder(word) || is_code(word) || is_quantity(word) || is_email(word))
}

/// A few characters with none of those that make a sentence or describe a password.
pub(super) fn is_chinese_password(value: &str) -> bool {
    let is_han = |c: char| ('\u{4e00}'..='\u{9fff}').contains(&c);
    (3..=12).contains(&value.chars().count())
        && value.chars().all(|c| is_han(c) && !lists::NO_PASSWORD.has_char(c))
}

/// Three or more plain words that make no sentence.
pub(super) fn is_passphrase(value: &str) -> bool {
    let words = || value.split(' ');
    let is_plain = |word: &str| {
        word.len() > 2
            && word.bytes().all(|byte| byte.is_ascii_lowercase())
            && !lists::NO_PASSPHRASE.has_in_any_case(word)
    };
    let count = words().count();
    count >= 3
        && words().all(is_plain)
        && words().filter(|word| is_ordinary(word)).count() <= count / 4
}

pub(super) fn has_symbol(value: &str) -> bool {
    value.contains(['!', '@', '#', '$', '%', '^', '&', '*'])
}

pub(super) fn is_email(value: &str) -> bool {
    let ending = value.split_once('@').and_then(|(_, host)| host.rsplit_once('.'));
    ending
        .is_some_and(|(_, end)| end.len() > 1 && end.bytes().all(|byte| byte.is_ascii_alphabetic()))
}

/// The name of a standard or a product: `ERC-20`, `BEP20`, `USDT-TRC20`.
pub(super) fn is_designation(value: &str) -> bool {
    let is_part = |part: &str| {
        let number = part.trim_start_matches(|c: char| c.is_ascii_uppercase());
        part.len() - number.len() <= 5 && number.len() <= 4 && !has_letter(number)
    };
    let parts = || value.split(['-', '/']);
    value.starts_with(char::is_uppercase) && parts().count() <= 3 && parts().all(is_part)
}

/// `16-character`, `128k`, `2026-05-11`, `v2.3.1`, `PR#12`.
pub(super) fn is_quantity(value: &str) -> bool {
    let number = leading(value, |c| c.is_ascii_digit());
    let unit = value[number.len()..].trim_start_matches('-');
    let is_date = number.len() == 4
        && value.len() == 10
        && value.matches('-').count() == 2
        && !has_letter(value);
    let counts =
        |rest: &str| has_digit(rest) && rest.chars().all(|c| c.is_ascii_digit() || c == '.');
    let is_version = value.strip_prefix('v').is_some_and(|rest| rest.contains('.') && counts(rest));
    is_date
        || is_version
        || value.strip_prefix("PR#").is_some_and(counts)
        || (!number.is_empty()
            && is_listed(
                "k m h d bit bits byte bytes char chars character characters digit digits day days",
                unit,
            ))
}

/// A call, a member or a variable, rather than a value.
pub(super) fn is_code(value: &str) -> bool {
    let name = leading(value, |c| c.is_ascii_alphabetic() || "_.".contains(c));
    let lower = name.to_ascii_lowercase();
    match value[name.len()..].chars().next() {
        _ if value.contains("::") => true,
        Some('(' | '[' | '<') => {
            name.len() > 2
                && (name.contains(['.', '_']) || !has_digit(value) || value.ends_with(')'))
        }
        None => {
            ["password", "token", "key", "secret"]
                .iter()
                .any(|label| lower.ends_with(label) && name.contains(['.', '_']))
                || ["self.", "this.", "config.", "settings.", "args."]
                    .iter()
                    .any(|owner| lower.starts_with(owner))
        }
        Some(_) => false,
    }
}

/// Words joined by capitals, as in `savedModel`.
pub(super) fn is_camel_case(value: &str) -> bool {
    let is_word = |part: &str| part.len() > 2 && part.bytes().all(|byte| byte.is_ascii_lowercase());
    let humps = value.trim_start_matches(|c: char| c.is_ascii_lowercase());
    (1..value.len()).contains(&humps.len())
        && humps.split(char::is_uppercase).skip(1).all(is_word)
        && humps.starts_with(char::is_uppercase)
}

/// Words joined by dashes, as in `billing-service-v2`.
pub(super) fn is_slug(value: &str) -> bool {
    value.contains(['-', '_', '.', '/'])
        && value
            .split(['-', '_', '.', '/'])
            .all(|part| part.len() <= 4 || !(has_digit(part) && has_letter(part)))
}

/// Too long and unbroken to be a word.
pub(super) fn is_opaque(value: &str) -> bool {
    is_random(value)
        || (value.len() >= 24 && value.bytes().all(|byte| byte.is_ascii_alphanumeric()))
}

/// Whether a value changes between digits, capitals and small letters as often as a generated one.
pub(super) fn is_random(value: &str) -> bool {
    let class = |byte: &u8| (byte.is_ascii_digit(), byte.is_ascii_uppercase());
    let changes = value
        .as_bytes()
        .windows(2)
        .filter(|pair| {
            pair.iter().all(u8::is_ascii_alphanumeric) && class(&pair[0]) != class(&pair[1])
        })
        .count();
    let needed = if has_digit(value) { value.len() / 5 } else { value.len() * 2 / 5 };
    value.len() >= 16
        && changes >= needed
        && value.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"+/=_-.%~".contains(&byte))
}

/// Something that stands for a secret, or says where one is kept.
pub(super) fn is_placeholder(value: &str) -> bool {
    let lower = value.to_ascii_lowercase();
    let is_constant = |name: &str| {
        !name.is_empty()
            && name
                .bytes()
                .all(|byte| byte.is_ascii_uppercase() || byte.is_ascii_digit() || byte == b'_')
    };
    let is_variable = value.strip_prefix('$').is_some_and(|name| {
        (is_constant(name) && !name.starts_with(char::is_numeric))
            || name.bytes().all(|byte| byte.is_ascii_lowercase() || byte == b'_')
    });
    let is_wrapped = [('<', '>'), ('[', ']'), ('{', '}'), ('%', '%'), ('(', ')')].iter().any(
        |&(open, close)| value.starts_with(open) && (value.ends_with(close) || !has_digit(value)),
    );
    let is_path = (value.starts_with('/') && !is_random(value)) || value.get(1..3) == Some(":\\");
    let starts = [
        MASK,
        "${",
        "$(",
        "$env:",
        "{{",
        "~/",
        "./",
        "../",
        "your_",
        "your-",
        "env:",
        // OpenClaw's "session key" names a conversation.
        "agent:",
        "os.environ",
        "process.env",
    ];
    is_variable
        || is_wrapped
        || is_path
        || value.contains("://")
        || (is_constant(value) && value.contains('_') && !has_digit(value))
        || starts.iter().any(|start| lower.starts_with(start))
        || ["...", "***", "-xxx", "_xxx", "_here", "-here", "api_key"]
            .iter()
            .any(|end| lower.ends_with(end))
        || lower.chars().all(|c| "x*•.…-_ ".contains(c))
        || is_listed("password pass passwd secret redacted", value)
}

/// Whether another occurrence of this value is sure to be the secret too.
pub(crate) fn is_distinctive(value: &str) -> bool {
    let shortest = if has_digit(value) && has_letter(value) { 4 } else { 6 };
    value.len() >= shortest
        && !value.contains(MASK)
        && !value.contains('\n')
        && !lists::ABOUT_A_PASSWORD.has_in_any_case(value)
        && !lists::DEFAULT_PASSWORD.has_in_any_case(value)
}
