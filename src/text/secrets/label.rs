//! The words and names that announce a secret.

use std::ops::Range;

use memchr::memmem;

use super::{ahead, behind, is_listed};
use crate::text::languages::lists;

/// What a label promises, which decides how much its value must look like a secret.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Kind {
    /// Chosen by a person, so it may be any word.
    Password,
    /// Digits.
    Pin,
    /// The three or four digits on the back of a card.
    CardCode,
    /// Issued by a service: `API_KEY`, `client_secret`.
    Credential,
    /// A word with innocent uses too: "secret", "pass".
    Secret,
    /// As `Secret`, but coins, designs and models have tokens too, with names such as `ERC-20`.
    Token,
    /// Only a value that looks random counts: "key", `TOKEN_FOR_CI`.
    Hint,
    Authorization,
    Cookie,
    /// The dozen or more words that restore a wallet.
    SeedPhrase,
}

pub(super) struct Label {
    pub span: Range<usize>,
    pub kind: Kind,
}

pub(super) fn english(text: &str, span: Range<usize>) -> Option<Label> {
    const LONGEST: usize = 80;
    let name = &text[span.clone()];
    let in_query = text[..span.start].ends_with(['?', '&']);
    if name.len() > LONGEST || !(in_query || may_be_label(name)) {
        return None;
    }
    let parts = parts(name);
    let (&last, earlier) = parts.split_last()?;
    let before = behind(text, span.start, 24);
    let word_before = before
        .strip_suffix([' ', '.'])
        .and_then(|before| before.rsplit(|c: char| !c.is_ascii_alphabetic()).next());
    let qualifier = earlier.last().copied().or(word_before).unwrap_or("");
    let is_compound = !earlier.is_empty();
    let kind = match last.to_ascii_lowercase().as_str() {
        word if word.ends_with("password") && name != "1Password" => Kind::Password,
        "passwd" | "passphrase" | "passcode" | "pwd" | "pw" | "psk" | "requirepass" | "sshpass" => {
            Kind::Password
        }
        "identified" => return sql(text, span),
        "storepass" | "keypass" | "rootpw" | "bindpw" | "passwords" => Kind::Password,
        // Most passes are tickets, so this one needs a sign that it is short for "password".
        "pass" if lists::TICKET.has_in_any_case(qualifier) => return None,
        "pass" if is_compound && !name.contains('-') => Kind::Password,
        "pass" if lists::SYSTEM.has_in_any_case(qualifier) || names_user(text, span.start) => {
            Kind::Password
        }
        "pass" if qualifier.is_empty() || is_listed("my the new", qualifier) => Kind::Secret,
        "key" if is_listed("wifi wi-fi wpa wpa2 wep", qualifier) => Kind::Password,
        "code" if qualifier.eq_ignore_ascii_case("security") && names_card(text, span.start) => {
            Kind::CardCode
        }
        "appid" | "ak" if in_query => Kind::Credential,
        "code" | "ticket" | "jwt" | "sid" | "session" | "hmac" if in_query => Kind::Hint,
        "code" if is_listed("backup recovery", qualifier) => Kind::Password,
        "mnemonic" => Kind::SeedPhrase,
        "phrase" if is_listed("seed recovery", qualifier) => Kind::SeedPhrase,
        "pin" => Kind::Pin,
        "cvv" | "cvc" | "cvn" => Kind::CardCode,
        "authorization" => Kind::Authorization,
        "cookie" | "cookies" => Kind::Cookie,
        "key" | "token" if lists::ORDINARY_KEY.has_in_any_case(qualifier) => return None,
        "key" if in_query || lists::CREDENTIAL_KEY.has_in_any_case(qualifier) => Kind::Credential,
        "key" if name.ends_with("_KEY") => Kind::Secret,
        "apikey" | "appkey" | "accesskey" | "secretkey" | "appsecret" | "authtoken"
        | "accesstoken" => Kind::Credential,
        "token" | "secret" if is_compound || in_query => Kind::Credential,
        "sig" | "signature" | "sign" if in_query || name.starts_with("X-") => Kind::Credential,
        "token" => Kind::Token,
        "secret" | "bearer" | "credential" | "credentials" | "creds" | "sessionid" => Kind::Secret,
        "key" | "auth" | "sk" => Kind::Hint,
        _ if !lists::SECRET_DESCRIPTION.has_in_any_case(last)
            && earlier.iter().any(|part| is_listed("password secret token apikey key", part)) =>
        {
            Kind::Hint
        }
        _ => return None,
    };
    Some(Label { span, kind })
}

fn names_user(text: &str, end: usize) -> bool {
    let before = behind(text, end, 48).to_ascii_lowercase();
    before.contains("user") || before.contains("login") || before.contains('@')
}

fn names_card(text: &str, end: usize) -> bool {
    let before = behind(text, end, 48).to_ascii_lowercase();
    ["card", "visa", "amex"].iter().any(|card| before.contains(card))
}

/// SQL's `IDENTIFIED BY 'password'`, perhaps with `WITH plugin` in between.
fn sql(text: &str, span: Range<usize>) -> Option<Label> {
    let after = ahead(text, span.end, 48).to_ascii_lowercase();
    let by = after.find(" by ").filter(|at| *at == 0 || after.starts_with(" with "))?;
    let is_sql = &text[span.clone()] == "IDENTIFIED" || after[by..].starts_with(" by '");
    is_sql.then_some(Label { span: span.start..span.end + by + " by".len(), kind: Kind::Password })
}

/// A quick way past the ordinary words: every label holds one of these pairs of letters.
#[rustfmt::skip]
fn may_be_label(name: &str) -> bool {
    name.as_bytes().windows(2).any(|pair| {
        matches!(
            &[pair[0] | 0x20, pair[1] | 0x20],
            b"ss" | b"pw" | b"sk" | b"pi" | b"cv" | b"au" | b"ok" | b"ey" | b"cr" | b"ig" | b"be"
                | b"fi" | b"od" | b"mn" | b"hr"
        )
    })
}

/// Splits `DB_PASSWORD_2` and `clientSecret` into words, without the numbering.
fn parts(name: &str) -> Vec<&str> {
    let mut parts = Vec::new();
    for piece in name.split(|c: char| !c.is_ascii_alphabetic()).filter(|piece| !piece.is_empty()) {
        let mut start = 0;
        for (at, pair) in piece.as_bytes().windows(2).enumerate() {
            if pair[0].is_ascii_lowercase() && pair[1].is_ascii_uppercase() {
                parts.push(&piece[start..=at]);
                start = at + 1;
            }
        }
        parts.push(&piece[start..]);
    }
    parts
}

pub(super) fn chinese(text: &str) -> impl Iterator<Item = Label> {
    #[rustfmt::skip]
    const LABELS: &[(&str, Kind)] = &[
        ("密码", Kind::Password), ("密碼", Kind::Password), ("口令", Kind::Password),
        ("授权码", Kind::Password), ("密钥", Kind::Credential), ("秘钥", Kind::Credential),
        ("私钥", Kind::Credential), ("金鑰", Kind::Credential), ("令牌", Kind::Token),
        ("凭据", Kind::Secret), ("安全码", Kind::CardCode), ("背面三位", Kind::CardCode),
        ("助记词", Kind::SeedPhrase),
    ];
    let labels = if text.is_ascii() { &[] } else { LABELS };
    labels.iter().flat_map(move |&(word, kind)| {
        memmem::find_iter(text.as_bytes(), word)
            .map(move |at| Label { span: at..at + word.len(), kind })
    })
}
