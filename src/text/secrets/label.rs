//! The words and names that announce a secret.

use std::ops::Range;

use memchr::memmem;

use super::{behind, is_listed};

/// What a label promises, which decides how much its value must look like a secret.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Kind {
    /// Chosen by a person, so it may be any word.
    Password,
    /// Digits.
    Pin,
    /// Issued by a service: `API_KEY`, `client_secret`.
    Credential,
    /// A word with innocent uses too: "token", "secret".
    Token,
    /// Only a value that looks random counts: "key", `TOKEN_FOR_CI`.
    Hint,
    Authorization,
    Cookie,
    /// A name and a password together: `admin / hunter2`.
    Login,
    /// The dozen or more words that restore a wallet.
    SeedPhrase,
}

pub(super) struct Label {
    pub span: Range<usize>,
    pub kind: Kind,
}

const CREDENTIAL_KEYS: &str = "api access secret private app auth client master encryption signing license licence account \
     admin service subscription session shared recovery";
const ORDINARY_KEYS: &str = "public pub cache primary foreign sort partition idempotency object host gpg ssh issue row \
     page next continuation";
/// A name that ends in one of these describes a secret without holding it.
const DESCRIPTIONS: &str = "file path dir url uri endpoint name id ids hash type count length env var header address \
     fingerprint arn ref";

pub(super) fn english(text: &str, span: Range<usize>) -> Option<Label> {
    const LONGEST: usize = 80;
    let name = &text[span.clone()];
    if name.len() > LONGEST || !may_be_label(name) {
        return None;
    }
    let parts = parts(name);
    let (&last, earlier) = parts.split_last()?;
    let before = behind(text, span.start, 24);
    let word_before = before
        .strip_suffix([' ', '.'])
        .and_then(|before| before.rsplit(|c: char| !c.is_ascii_alphabetic()).next());
    let qualifier = earlier.last().copied().or(word_before).unwrap_or("");
    let in_query = before.ends_with(['?', '&']);
    let is_compound = !earlier.is_empty();
    let kind = match last.to_ascii_lowercase().as_str() {
        word if word.ends_with("password") && name != "1Password" => Kind::Password,
        "passwd" | "passphrase" | "passcode" | "pwd" | "pw" | "psk" | "requirepass" | "sshpass" => {
            Kind::Password
        }
        "identified" => return sql(text, span),
        "pass" if is_compound && !name.contains('-') => Kind::Password,
        "pass" if before.contains("user") => Kind::Password,
        "pass" => Kind::Token,
        "code" if is_listed("backup recovery", qualifier) => Kind::Password,
        "login" => Kind::Login,
        "mnemonic" => Kind::SeedPhrase,
        "phrase" if is_listed("seed recovery", qualifier) => Kind::SeedPhrase,
        "pin" | "cvv" | "cvc" => Kind::Pin,
        "authorization" => Kind::Authorization,
        "cookie" | "cookies" => Kind::Cookie,
        "key" | "token" if is_listed(ORDINARY_KEYS, qualifier) => return None,
        "key" if in_query || is_listed(CREDENTIAL_KEYS, qualifier) => Kind::Credential,
        "key" if name.ends_with("_KEY") => Kind::Token,
        "apikey" | "appkey" | "accesskey" | "secretkey" | "appsecret" | "authtoken"
        | "accesstoken" => Kind::Credential,
        "token" | "secret" if is_compound || in_query => Kind::Credential,
        "sig" | "signature" | "sign" if in_query || name.starts_with("X-") => Kind::Credential,
        "token" | "secret" | "bearer" | "credential" | "credentials" | "creds" | "sessionid" => {
            Kind::Token
        }
        "key" | "auth" | "sk" => Kind::Hint,
        _ if !is_listed(DESCRIPTIONS, last)
            && earlier.iter().any(|part| is_listed("password secret token apikey key", part)) =>
        {
            Kind::Hint
        }
        _ => return None,
    };
    Some(Label { span, kind })
}

/// SQL's `IDENTIFIED BY 'password'`.
fn sql(text: &str, span: Range<usize>) -> Option<Label> {
    let end = span.end + " by".len();
    let follows = text.get(span.end..end + " '".len())?.eq_ignore_ascii_case(" by '");
    follows.then_some(Label { span: span.start..end, kind: Kind::Password })
}

/// A quick way past the ordinary words: every label holds one of these pairs of letters.
fn may_be_label(name: &str) -> bool {
    name.as_bytes().windows(2).any(|pair| {
        matches!(
            &[pair[0] | 0x20, pair[1] | 0x20],
            b"ss"
                | b"pw"
                | b"sk"
                | b"pi"
                | b"cv"
                | b"au"
                | b"ok"
                | b"ey"
                | b"cr"
                | b"ig"
                | b"be"
                | b"fi"
                | b"gi"
                | b"od"
                | b"mn"
                | b"hr"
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
        ("私钥", Kind::Credential), ("金鑰", Kind::Credential), ("令牌", Kind::Credential),
        ("凭据", Kind::Token), ("账号", Kind::Login), ("助记词", Kind::SeedPhrase),
    ];
    let labels = if text.is_ascii() { &[] } else { LABELS };
    labels.iter().flat_map(move |&(word, kind)| {
        memmem::find_iter(text.as_bytes(), word)
            .map(move |at| Label { span: at..at + word.len(), kind })
    })
}
