//! Reads the value after a label, and judges whether it is a secret or ordinary text.

use std::ops::Range;

use super::label::Kind;
use super::{MASK, ahead, is_listed, leading};

/// How firmly a value is tied to its label, weakest first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Link {
    /// `password hunter2`
    Beside,
    /// "changed the password to hunter2", where a verb may follow just as well.
    Aim,
    /// "the password is hunter2"
    Prose,
    Colon,
    Equals,
}

/// Words that no passphrase is taken to hold, and that end one.
const GRAMMAR: &str = "a an the my your his her our their its this that these those it i we you he she they \
    in on at to of for from with by as and or but so if when because not no now too very also still just \
    is was are be been being has have what which where who how something anything nothing one same \
    btw please thanks again here there today tomorrow yesterday though only all never always under \
    inside over about like up out than more less much quite pretty really";
/// What people say about a password, and what stands for one in code.
const ORDINARY: &str = "wrong right correct incorrect invalid valid weak strong long short secure insecure safe \
    unsafe empty blank unknown known different new old good bad fine ok okay easy hard simple complex random \
    secret private public optional mandatory necessary important hidden forgotten lost stolen broken written \
    set unset reset sent kept shown given taken gone done due ready fresh stale temporary unique default \
    case-sensitive sensitive plaintext plain clear below above elsewhere somewhere none null nil true false \
    yes undefined string str &str text bool boolean int varchar password passwd pass pwd token key value example \
    match test fix comply stronger longer weaker shorter better enough characters chars digits letters \
    manager see ask use enter check unchanged mine yours hers theirs ours n/a tbd todo \
    1password bitwarden keepass keepassxc lastpass keychain vault bcrypt argon2 argon2id sha256 sha-256 md5 \
    base64 aes-256 pbkdf2 oauth2 utf-8 wpa2 wpa3 ed25519 rsa-2048 rsa-4096";
/// Passwords that are too common as words to mask wherever they stand.
const DEFAULTS: &str = "postgres mysql redis oracle ubuntu docker grafana elastic raspberry guest \
    administrator changeme welcome masked";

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
/// Longer values are tokens, which are read to their end.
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
            return Some(Self {
                span: start..start + length,
                quoted: true,
            });
        }
        let opening = quote.map_or(0, |(open, _)| open.len());
        let in_query = is_in_query(text, start);
        let word = bare(&line[opening..], in_query);
        let start = start + opening;
        (!word.is_empty()).then(|| Self {
            span: start..start + word.len(),
            quoted: false,
        })
    }

    /// The range to mask, if this is a secret.
    pub fn secret(self, text: &str, kind: Kind, link: Link) -> Option<Range<usize>> {
        let value = &text[self.span.clone()];
        if is_placeholder(value) {
            return None;
        }
        let is_word = value.is_ascii() && !value.contains(' ');
        let is_mixed = is_word && has_digit(value) && has_letter(value) && !is_quantity(value);
        let is_secret = match kind {
            Kind::Password => return self.password(text, link).map(|span| whole(text, span)),
            Kind::Pin => {
                (3..=8).contains(&value.len())
                    && value.bytes().all(|byte| byte.is_ascii_digit())
                    && (link > Link::Beside || value.len() > 3)
            }
            Kind::Credential if link >= Link::Colon && (self.quoted || link == Link::Equals) => {
                is_word
                    && value.len() >= 6
                    && !is_ordinary(value)
                    && (has_letter(value) || value.len() >= 12)
                    && !is_code(value)
            }
            Kind::Credential if link >= Link::Prose => {
                (is_mixed && value.len() >= 6 && !is_ordinary(value)) || is_opaque(value)
            }
            Kind::Token if link >= Link::Colon => {
                (is_mixed && value.len() >= 6 && !is_ordinary(value)) || is_opaque(value)
            }
            Kind::Credential | Kind::Token => {
                (is_mixed && value.len() >= 12 && !is_slug(value)) || is_opaque(value)
            }
            Kind::Hint | Kind::Authorization | Kind::Cookie => is_random(value),
        };
        is_secret.then(|| whole(text, self.span))
    }

    fn password(&self, text: &str, link: Link) -> Option<Range<usize>> {
        let value = &text[self.span.clone()];
        let after = ahead(text, self.span.end, REACH);
        if self.quoted {
            let is_firm = link > Link::Beside || !value.contains(' ');
            let is_text =
                value.chars().any(char::is_alphanumeric) && !value.starts_with([' ', ',']);
            return (is_firm && is_text && !is_listed(ORDINARY, value)).then(|| self.span.clone());
        }
        // "admin / hunter2" is a name and its password.
        if let Some(rest) = after.strip_prefix(" / ").filter(|_| link > Link::Beside) {
            return Some(self.span.start..self.span.end + " / ".len() + bare(rest, false).len());
        }
        let word = value.trim_end_matches(['!', '?']);
        let counts_something = !has_letter(word)
            && (after
                .trim_start()
                .starts_with(['年', '位', '个', '次', '天'])
                || is_listed(
                    "characters chars times days bytes bits",
                    leading(after.trim_start(), char::is_alphabetic),
                ));
        if counts_something && link < Link::Equals {
            return None;
        }
        if is_listed(ORDINARY, word)
            || is_listed(GRAMMAR, word)
            || is_code(word)
            || is_quantity(word)
        {
            return (link >= Link::Aim).then(|| passphrase(text, self.span.start))?;
        }
        let is_odd = has_digit(word) || word.contains(|c| "!@#$%^&*+_~".contains(c));
        let is_secret = match link {
            Link::Equals => true,
            Link::Beside => has_digit(word) && word.len() >= 6 && !word.contains(['=', '(']),
            _ if is_odd => word.len() >= 4,
            _ => return passphrase(text, self.span.start),
        };
        is_secret.then(|| self.span.clone())
    }
}

fn closing_quote(text: &str, close: &str) -> Option<usize> {
    text.match_indices(close)
        .map(|(at, _)| at)
        .find(|&at| !text[..at].ends_with('\\') || close.len() > 1)
}

fn is_in_query(text: &str, start: usize) -> bool {
    let before = super::behind(text, start, 64);
    before.ends_with('=')
        && before
            .rsplit(' ')
            .next()
            .is_some_and(|word| word.contains(['?', '&']))
}

/// An unquoted value, without the punctuation of the sentence or markup around it.
fn bare(text: &str, in_query: bool) -> &str {
    let mut word = leading(text, |c| {
        (c.is_ascii_graphic() || ('\u{c0}'..'\u{500}').contains(&c) || ('０'..='９').contains(&c))
            && !"\"`".contains(c)
            && !(in_query && "&#".contains(c))
    });
    // The next field of a connection string or form, a closing tag, or an escaped line break.
    let next_field = word
        .match_indices([';', '&', ','])
        .map(|(at, _)| at)
        .find(|&at| {
            let name = leading(&word[at + 1..], |c| c.is_ascii_alphabetic() || c == '_');
            name.len() > 2 && word[at + 1 + name.len()..].starts_with('=')
        });
    if let Some(end) = [next_field, word.find("</"), word.find("\\n")]
        .into_iter()
        .flatten()
        .min()
    {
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

/// Plain words count when they fill the rest of their clause and read as no sentence would.
fn passphrase(text: &str, start: usize) -> Option<Range<usize>> {
    const MAX_WORDS: usize = 8;
    let clause = leading(ahead(text, start, REACH), |c| {
        c.is_ascii_alphanumeric() || " -".contains(c)
    });
    let words: Vec<&str> = clause
        .split(' ')
        .take_while(|word| !word.is_empty() && *word != "-" && !is_listed(GRAMMAR, word))
        .collect();
    let length = words
        .iter()
        .map(|word| word.len() + 1)
        .sum::<usize>()
        .checked_sub(1)?;
    let next = clause[length..].split_whitespace().next();
    let ends_well = next
        .is_none_or(|word| is_listed("and but so if now btw for on please thanks though -", word));
    let is_cut = text[start + length..].starts_with(['(', '_', '/', '[', '\'', '’', '=', ':'])
        || is_code(bare(ahead(text, start, REACH), false));
    let ordinary = words
        .iter()
        .filter(|word| is_ordinary(word) || is_quantity(word) || word.len() < 3)
        .count();
    let reads_as_prose = ordinary > usize::from(words.len() > 3);
    (ends_well && !is_cut && !reads_as_prose && length >= 4 && words.len() <= MAX_WORDS)
        .then(|| start..start + length)
}

fn has_digit(value: &str) -> bool {
    value.contains(char::is_numeric)
}

fn has_letter(value: &str) -> bool {
    value.contains(char::is_alphabetic)
}

fn is_ordinary(word: &str) -> bool {
    let is_inflected = word.len() > 4
        && word
            .bytes()
            .skip(1)
            .all(|byte| byte.is_ascii_lowercase() || byte == b'-')
        && word.matches('-').count() < 2
        && [
            "ed", "ing", "ly", "able", "ible", "ous", "less", "ful", "ires",
        ]
        .iter()
        .any(|ending| word.ends_with(ending));
    is_inflected || is_listed(ORDINARY, word)
}

/// `16-character`, `128k`, `2026-05-11`.
fn is_quantity(value: &str) -> bool {
    let number = leading(value, |c| c.is_ascii_digit());
    let unit = value[number.len()..].trim_start_matches('-');
    let is_date = number.len() == 4
        && value.len() == 10
        && value.matches('-').count() == 2
        && !has_letter(value);
    is_date
        || (!number.is_empty()
            && is_listed(
                "k m h d bit bits byte bytes char chars character characters digit digits day days",
                unit,
            ))
}

/// A call, a member or a variable, rather than a value.
fn is_code(value: &str) -> bool {
    let name = leading(value, |c| c.is_ascii_alphabetic() || "_.".contains(c));
    let lower = name.to_ascii_lowercase();
    match value[name.len()..].chars().next() {
        Some('(' | '[' | '<') => name.len() > 2 && (name.contains(['.', '_']) || !has_digit(value)),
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

/// Words joined by dashes, as in `billing-service-v2`.
fn is_slug(value: &str) -> bool {
    value.contains(['-', '_', '.', '/'])
        && value
            .split(['-', '_', '.', '/'])
            .all(|part| part.len() <= 4 || !(has_digit(part) && has_letter(part)))
}

/// Too long and unbroken to be a word.
fn is_opaque(value: &str) -> bool {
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
    let needed = if has_digit(value) {
        value.len() / 5
    } else {
        value.len() * 2 / 5
    };
    value.len() >= 16
        && changes >= needed
        && value
            .bytes()
            .all(|byte| byte.is_ascii_alphanumeric() || b"+/=_-.%~".contains(&byte))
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
            || name
                .bytes()
                .all(|byte| byte.is_ascii_lowercase() || byte == b'_')
    });
    let is_wrapped = [('<', '>'), ('[', ']'), ('{', '}'), ('%', '%'), ('(', ')')]
        .iter()
        .any(|&(open, close)| {
            value.starts_with(open) && (value.ends_with(close) || !has_digit(value))
        });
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
        "os.environ",
        "process.env",
    ];
    is_variable
        || is_wrapped
        || is_path
        || value.contains("://")
        || (is_constant(value) && value.contains('_') && !has_digit(value))
        || starts.iter().any(|start| lower.starts_with(start))
        || ["...", "***", "-xxx", "_xxx", "_here", "-here"]
            .iter()
            .any(|end| lower.ends_with(end))
        || lower.chars().all(|c| "x*•.…-_ ".contains(c))
        || is_listed("password pass passwd secret redacted", value)
}

/// Whether another occurrence of this value is sure to be the secret too.
pub(super) fn is_distinctive(value: &str) -> bool {
    let shortest = if has_digit(value) && has_letter(value) {
        4
    } else {
        6
    };
    value.len() >= shortest
        && !value.contains(MASK)
        && !value.contains('\n')
        && !is_ordinary(value)
        && !is_listed(DEFAULTS, value)
}
