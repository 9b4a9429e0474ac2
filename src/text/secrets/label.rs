//! The words and names that announce a secret.

use std::ops::Range;

use memchr::memmem;

use super::{ahead, behind, is_listed};
use crate::text::languages::lists;

/// What a label promises, which decides how much its value must look like a secret.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum LabelKind {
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

pub(super) struct SecretLabel {
    pub span: Range<usize>,
    pub kind: LabelKind,
}

pub(super) fn english(text: &str, span: Range<usize>) -> Option<SecretLabel> {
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
        word if word.ends_with("password") && name != "1Password" => LabelKind::Password,
        "passwd" | "passphrase" | "passcode" | "pwd" | "pw" | "psk" | "requirepass" | "sshpass" => {
            LabelKind::Password
        }
        "identified" => return sql(text, span),
        "storepass" | "keypass" | "rootpw" | "bindpw" | "passwords" => LabelKind::Password,
        // Most passes are tickets, so "pass" needs a sign that it is short for "password".
        "pass" if lists::TICKET.has_in_any_case(qualifier) => return None,
        "pass" if is_compound && !name.contains('-') => LabelKind::Password,
        "pass" if lists::SYSTEM.has_in_any_case(qualifier) || names_user(text, span.start) => {
            LabelKind::Password
        }
        "pass" if qualifier.is_empty() || is_listed("my the new", qualifier) => LabelKind::Secret,
        "key" if is_listed("wifi wi-fi wpa wpa2 wep", qualifier) => LabelKind::Password,
        "code" if qualifier.eq_ignore_ascii_case("security") && names_card(text, span.start) => {
            LabelKind::CardCode
        }
        "appid" | "ak" if in_query => LabelKind::Credential,
        "code" | "ticket" | "jwt" | "sid" | "session" | "hmac" if in_query => LabelKind::Hint,
        "code" if is_listed("backup recovery", qualifier) => LabelKind::Password,
        "mnemonic" => LabelKind::SeedPhrase,
        "phrase" if is_listed("seed recovery", qualifier) => LabelKind::SeedPhrase,
        "pin" => LabelKind::Pin,
        "cvv" | "cvc" | "cvn" => LabelKind::CardCode,
        "authorization" => LabelKind::Authorization,
        "cookie" | "cookies" => LabelKind::Cookie,
        "key" | "token" if lists::ORDINARY_KEY.has_in_any_case(qualifier) => return None,
        "key" if in_query || lists::CREDENTIAL_KEY.has_in_any_case(qualifier) => {
            LabelKind::Credential
        }
        "key" if name.ends_with("_KEY") => LabelKind::Secret,
        "apikey" | "appkey" | "accesskey" | "secretkey" | "appsecret" | "authtoken"
        | "accesstoken" => LabelKind::Credential,
        "token" | "secret" if is_compound || in_query => LabelKind::Credential,
        "sig" | "signature" | "sign" if in_query || name.starts_with("X-") => LabelKind::Credential,
        "token" => LabelKind::Token,
        "secret" | "bearer" | "credential" | "credentials" | "creds" | "sessionid" => {
            LabelKind::Secret
        }
        "key" | "auth" | "sk" => LabelKind::Hint,
        _ if !lists::SECRET_DESCRIPTION.has_in_any_case(last)
            && earlier.iter().any(|part| is_listed("password secret token apikey key", part)) =>
        {
            LabelKind::Hint
        }
        _ => return None,
    };
    Some(SecretLabel { span, kind })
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
fn sql(text: &str, span: Range<usize>) -> Option<SecretLabel> {
    let after = ahead(text, span.end, 48).to_ascii_lowercase();
    let by = after.find(" by ").filter(|at| *at == 0 || after.starts_with(" with "))?;
    let is_sql = &text[span.clone()] == "IDENTIFIED" || after[by..].starts_with(" by '");
    is_sql.then_some(SecretLabel {
        span: span.start..span.end + by + " by".len(),
        kind: LabelKind::Password,
    })
}

/// A quick test that rules out ordinary words: every label holds one of these pairs of letters.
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

pub(super) fn chinese(text: &str) -> impl Iterator<Item = SecretLabel> {
    #[rustfmt::skip]
    const LABELS: &[(&str, LabelKind)] = &[
        ("密码", LabelKind::Password), ("密碼", LabelKind::Password), ("口令", LabelKind::Password),
        ("授权码", LabelKind::Password), ("密钥", LabelKind::Credential), ("秘钥", LabelKind::Credential),
        ("私钥", LabelKind::Credential), ("金鑰", LabelKind::Credential), ("令牌", LabelKind::Token),
        ("凭据", LabelKind::Secret), ("安全码", LabelKind::CardCode), ("背面三位", LabelKind::CardCode),
        ("助记词", LabelKind::SeedPhrase),
    ];
    let labels = if text.is_ascii() { &[] } else { LABELS };
    labels.iter().flat_map(move |&(word, kind)| {
        memmem::find_iter(text.as_bytes(), word)
            .map(move |at| SecretLabel { span: at..at + word.len(), kind })
    })
}
