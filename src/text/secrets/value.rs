//! Reads the value after a label, and judges whether it is a secret or ordinary text.

use std::ops::Range;

use super::label::LabelKind;
use super::looks::{
    has_digit, has_letter, is_code, is_opaque, is_ordinary, is_placeholder, is_quantity, is_random,
    is_slug,
};
use super::{ahead, behind, is_listed, leading, looks};
use crate::text::languages::lists;

/// How firmly a value is tied to its label, weakest first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Binding {
    /// `password hunter2`
    Beside,
    /// "changed the password to hunter2", where a verb may follow just as well.
    Aim,
    /// "the password is hunter2"
    Prose,
    Colon,
    Equals,
}

const QUOTES: &[(&str, &str)] = &[
    ("\\\"", "\\\""),
    ("\"", "\""),
    ("'", "'"),
    ("`", "`"),
    ("“", "”"),
    ("‘", "’"),
    ("「", "」"),
    ("『", "』"),
    ("【", "】"),
    ("**", "**"),
];
/// How far a value is read at first. A longer one is a token, and is then read to its end.
const REACH: usize = 200;

pub(super) struct Value {
    pub span: Range<usize>,
    quoted: bool,
}

impl Value {
    pub fn read(text: &str, start: usize) -> Option<Self> {
        let line = ahead(text, start, REACH);
        let quote = QUOTES.iter().find(|(open, _)| line.starts_with(open));
        if let Some((open, close)) = quote
            && let Some(length) = closing_quote(&line[open.len()..], close)
        {
            let start = start + open.len();
            return Some(Self { span: start..start + length, quoted: true });
        }
        let opening = quote.map_or(0, |(open, _)| open.len());
        let in_query = is_in_query(text, start);
        let word = bare(&line[opening..], in_query);
        let in_chinese = || leading(&line[opening..], char::is_alphabetic);
        let word = if word.is_empty() { in_chinese() } else { word };
        let start = start + opening;
        (!word.is_empty()).then(|| Self { span: start..start + word.len(), quoted: false })
    }

    /// The range to mask, if this is a secret.
    pub fn secret(self, text: &str, kind: LabelKind, link: Binding) -> Option<Range<usize>> {
        let value = &text[self.span.clone()];
        if is_placeholder(value) || (!self.quoted && is_code(value)) {
            return None;
        }
        let is_word = value.is_ascii() && !value.contains(' ');
        let is_mixed = is_word && has_digit(value) && has_letter(value) && !is_quantity(value);
        let is_unbroken =
            value.len() >= 16 && value.bytes().all(|byte| byte.is_ascii_alphanumeric());
        let is_secret = match kind {
            LabelKind::Password => return self.password(text, link).map(|span| whole(text, span)),
            _ if !self.quoted && looks::is_camel_case(value) => false,
            LabelKind::Token
                if looks::is_designation(value) || is_slug(value) && !is_opaque(value) =>
            {
                false
            }
            LabelKind::Pin | LabelKind::CardCode => {
                (3..=8).contains(&value.len())
                    && value.bytes().all(|byte| byte.is_ascii_digit())
                    && (link > Binding::Beside || value.len() > 3 || kind == LabelKind::CardCode)
            }
            LabelKind::Credential
                if link >= Binding::Colon && (self.quoted || link == Binding::Equals) =>
            {
                is_word
                    && value.len() >= 6
                    && !is_ordinary(value)
                    && (has_letter(value) || value.len() >= 12)
            }
            LabelKind::Credential | LabelKind::Secret | LabelKind::Token
                if link >= Binding::Colon && is_unbroken && !is_ordinary(value) =>
            {
                true
            }
            LabelKind::Credential if link >= Binding::Prose => {
                (is_mixed && value.len() >= 6 && !is_ordinary(value)) || is_opaque(value)
            }
            LabelKind::Secret | LabelKind::Token if link >= Binding::Colon => {
                (is_mixed && value.len() >= 6 && !is_ordinary(value)) || is_opaque(value)
            }
            LabelKind::Credential | LabelKind::Secret | LabelKind::Token => {
                (is_mixed && value.len() >= 12 && !is_slug(value)) || is_opaque(value)
            }
            LabelKind::Hint | LabelKind::Authorization | LabelKind::Cookie => is_random(value),
            LabelKind::SeedPhrase => false,
        };
        is_secret.then(|| whole(text, self.span))
    }

    fn password(&self, text: &str, link: Binding) -> Option<Range<usize>> {
        let value = &text[self.span.clone()];
        let after = ahead(text, self.span.end, REACH);
        if self.quoted {
            let is_firm = link > Binding::Beside || !value.contains(' ');
            let is_text =
                value.chars().any(char::is_alphanumeric) && !value.starts_with([' ', ',']);
            return (is_firm && is_text && !lists::ABOUT_A_PASSWORD.has_in_any_case(value))
                .then(|| self.span.clone());
        }
        if value.starts_with(|c: char| c >= '\u{500}' && c.is_alphabetic()) {
            let ends_clause =
                after.is_empty() || after.starts_with(['，', '。', '；', '！', ',', '.']);
            let is_secret =
                link >= Binding::Prose && ends_clause && looks::is_chinese_password(value);
            return is_secret.then(|| self.span.clone());
        }
        // "admin / hunter2" is a name and its password.
        if let Some(rest) = after.strip_prefix(" / ").filter(|_| link > Binding::Beside) {
            return Some(self.span.start..self.span.end + " / ".len() + bare(rest, false).len());
        }
        let word = value.trim_end_matches(['!', '?']);
        let counts_something = !has_letter(word)
            && (after.trim_start().starts_with(['年', '位', '个', '次', '天'])
                || is_listed(
                    "characters chars times days bytes bits",
                    leading(after.trim_start(), char::is_alphabetic),
                ));
        if counts_something && link < Binding::Equals {
            return None;
        }
        if lists::ABOUT_A_PASSWORD.has_in_any_case(word)
            || lists::NO_PASSPHRASE.has_in_any_case(word)
            || is_code(word)
            || is_quantity(word)
        {
            return (link >= Binding::Aim).then(|| passphrase(text, self.span.start))?;
        }
        let is_odd = has_digit(word) || word.contains(|c| "!@#$%^&*+_~".contains(c));
        let is_secret = match link {
            Binding::Equals => true,
            Binding::Beside if self.is_set_off(text) && self.is_lone_word(text, link) => true,
            Binding::Beside => has_digit(word) && word.len() >= 6 && !word.contains(['=', '(']),
            _ if is_odd => word.len() >= 4,
            _ if link >= Binding::Prose && self.is_lone_word(text, link) => true,
            _ => return passphrase(text, self.span.start),
        };
        is_secret.then(|| self.span.clone())
    }

    /// Whether a word beside its label is plainly a value, as "reset" in "password reset" is not.
    fn is_set_off(&self, text: &str) -> bool {
        let before = behind(text, self.span.start, 60).trim_end();
        let is_alone = before.trim_start_matches([' ', '-', '>']).is_empty();
        let mut earlier = before.rsplit(' ').skip(1).filter(|word| *word != "and");
        let name = earlier.next().unwrap_or("").trim_end_matches(',');
        let follows_user = looks::is_email(name)
            || name == "ENV"
            || earlier.next().is_some_and(|word| is_listed("user username", word));
        match is_alone {
            true => text[self.span.clone()].starts_with(char::is_lowercase),
            false => follows_user || before.ends_with(['-', '—', '→', '码', '碼', '令']),
        }
    }

    /// Whether the value is one word that ends its clause, whatever its suffix, as in "sterling".
    fn is_lone_word(&self, text: &str, link: Binding) -> bool {
        let (word, after) = (&text[self.span.clone()], ahead(text, self.span.end, 24));
        let next = leading(after.trim_start(), |c| c.is_ascii_alphabetic());
        let ends_clause = match next {
            "" => {
                !after.starts_with([':', '=', '\'', '’'])
                    && !after.trim_start().starts_with(char::is_numeric)
            }
            _ => is_listed("and but so if btw please thanks though", next),
        };
        // "Once the password is submitted, …" is about any password, and "my password" is not.
        let is_owned = behind(text, self.span.start, 48)
            .split(' ')
            .any(|word| is_listed("my our his her wifi wi-fi", word));
        let is_participle = word.ends_with("ed") || word.ends_with("ble");
        let is_firm = link > Binding::Prose || is_owned || !is_participle;
        let is_word = word.bytes().all(|byte| byte.is_ascii_alphabetic());
        ends_clause && is_firm && is_word && looks::may_be_password(word)
    }
}

fn closing_quote(text: &str, close: &str) -> Option<usize> {
    text.match_indices(close)
        .map(|(at, _)| at)
        .find(|&at| !text[..at].ends_with('\\') || close.len() > 1)
}

fn is_in_query(text: &str, start: usize) -> bool {
    let before = behind(text, start, 64);
    before.ends_with('=') && before.rsplit(' ').next().is_some_and(|word| word.contains(['?', '&']))
}

/// An unquoted value, without the punctuation of the sentence or markup around it.
fn bare(text: &str, in_query: bool) -> &str {
    let mut word = leading(text, |c| {
        (c.is_ascii_graphic() || ('\u{c0}'..'\u{500}').contains(&c) || ('０'..='９').contains(&c))
            && !"\"`".contains(c)
            && !(in_query && "&#".contains(c))
    });
    // The next field of a connection string or form, a closing tag, or an escaped line break.
    let next_field = word.match_indices([';', '&', ',']).map(|(at, _)| at).find(|&at| {
        let name = leading(&word[at + 1..], |c| c.is_ascii_alphabetic() || c == '_');
        name.len() > 2 && word[at + 1 + name.len()..].starts_with('=')
    });
    if let Some(end) = [next_field, word.find("</"), word.find("\\n")].into_iter().flatten().min() {
        word = &word[..end];
    }
    let closes_nothing = |c| {
        [('(', ')'), ('[', ']'), ('{', '}'), ('<', '>')]
            .iter()
            .any(|&(open, close)| c == close && !word.contains(open))
    };
    word.trim_end_matches(|c| ".,;:'\\".contains(c) || closes_nothing(c))
}

/// Carries a value that filled the window on to its real end.
fn whole(text: &str, span: Range<usize>) -> Range<usize> {
    const LONGEST_TOKEN: usize = 8192;
    if span.len() < REACH - 8 {
        return span;
    }
    let rest = leading(ahead(text, span.end, LONGEST_TOKEN), |c| {
        c.is_ascii_alphanumeric() || "+/=_-.%".contains(c)
    });
    span.start..span.end + rest.len()
}

/// A passphrase of plain words, if they fill the rest of their clause and don't read as a sentence.
fn passphrase(text: &str, start: usize) -> Option<Range<usize>> {
    const MAX_WORDS: usize = 8;
    let clause =
        leading(ahead(text, start, REACH), |c| c.is_ascii_alphanumeric() || " -".contains(c));
    let words: Vec<&str> = clause
        .split(' ')
        .take_while(|word| {
            !word.is_empty() && *word != "-" && !lists::NO_PASSPHRASE.has_in_any_case(word)
        })
        .collect();
    let length = words.iter().map(|word| word.len() + 1).sum::<usize>().checked_sub(1)?;
    let next = clause[length..].split_whitespace().next();
    let ends_well = next.is_none_or(|word| {
        is_listed("and but so if now btw for on at please thanks though by ok okay -", word)
    });
    let is_cut = text[start + length..].starts_with(['(', '_', '/', '[', '\'', '’', '=', ':'])
        || is_code(bare(ahead(text, start, REACH), false));
    let ordinary = words
        .iter()
        .filter(|word| {
            is_ordinary(word) || is_quantity(word) || (word.len() < 3 && !has_digit(word))
        })
        .count();
    let reads_as_prose = ordinary > usize::from(words.len() > 3);
    (ends_well && !is_cut && !reads_as_prose && length >= 4 && words.len() <= MAX_WORDS)
        .then(|| start..start + length)
}
