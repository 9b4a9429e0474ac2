//! Bearer tokens for MCP over HTTP. Only their hashes are kept, and only on this machine.
//!
//! They have a file of their own beside this machine's config. As keys of the config, they could
//! also be written into the workspace's, by anyone who can push to its repository.

use std::path::Path;

use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use crate::store::root::Root;
use crate::store::{files, machine_config};
use crate::{Environment, Error, Result};

const EXTENSION: &str = "tokens";
const VERSION: u32 = 1;
/// Every token starts with this, so that masking can recognise it.
const PREFIX: &str = "otolith_mcp_";
const NAME_CHARS: usize = 40;

/// What is known of a token, which doesn't include the token itself.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Token {
    pub name: String,
    pub profile: String,
    pub made: Timestamp,
    /// Whether a server made the token for itself.
    pub automatic: bool,
}

/// A token that was just made, at the only time when it can be shown.
#[derive(Serialize)]
pub struct NewToken {
    #[serde(rename = "token")]
    pub secret: String,
    #[serde(flatten)]
    pub about: Token,
}

#[derive(Serialize, Deserialize)]
struct HashedToken {
    sha256: String,
    #[serde(flatten)]
    token: Token,
}

#[derive(Serialize, Deserialize)]
struct TokenFile {
    version: u32,
    tokens: Vec<HashedToken>,
}

/// One workspace's tokens. Each call reads the file, so a revocation holds at once.
#[derive(Clone)]
pub struct Tokens {
    root: Root,
    environment: Environment,
}

impl Tokens {
    pub(crate) fn of(root: &Root, environment: &Environment) -> Self {
        Self { root: root.clone(), environment: environment.clone() }
    }

    /// Finds a token by its secret. Hashes are compared, so the time taken gives nothing away.
    pub fn identify(&self, secret: &str) -> Result<Option<Token>> {
        let hash = files::hash_of(secret.as_bytes());
        Ok(self.entries()?.into_iter().find(|entry| entry.sha256 == hash).map(|entry| entry.token))
    }

    pub(crate) fn list(&self) -> Result<Vec<Token>> {
        Ok(self.entries()?.into_iter().map(|entry| entry.token).collect())
    }

    pub(crate) fn add(&self, token: Token) -> Result<NewToken> {
        let mut random = [0; 32];
        getrandom::fill(&mut random).map_err(|cause| {
            Error::invalid(t!("the system gave no random numbers: {cause}", cause))
        })?;
        let secret = format!("{PREFIX}{}", hex::encode(random));
        self.change(|entries| {
            if entries.iter().any(|entry| is_named(entry, &token.name)) {
                return Err(Error::conflict(t!(
                    "there is a token {name:?} already",
                    name = token.name
                ))
                .hint(t!("choose another name, or revoke that one first")));
            }
            entries.push(HashedToken {
                sha256: files::hash_of(secret.as_bytes()),
                token: token.clone(),
            });
            Ok(())
        })?;
        Ok(NewToken { secret, about: token })
    }

    /// `given` is a token's name, or the token itself, which is all that one has of a leaked token.
    pub(crate) fn revoke(&self, given: &str) -> Result<Token> {
        let hash = files::hash_of(given.as_bytes());
        self.change(|entries| {
            let place = entries.iter().position(|it| is_named(it, given) || it.sha256 == hash);
            let place = place.ok_or_else(|| {
                Error::not_found(t!("there is no such token"))
                    .hint(t!("`otolith mcp token list` has their names"))
            })?;
            Ok(entries.remove(place).token)
        })
    }

    fn entries(&self) -> Result<Vec<HashedToken>> {
        machine_config::find(&self.root, &self.environment)
            .map_or(Ok(Vec::new()), |config| read(&config.with_extension(EXTENSION)))
    }

    fn change<T>(&self, change: impl FnOnce(&mut Vec<HashedToken>) -> Result<T>) -> Result<T> {
        let (_only_writer, file) =
            machine_config::beside(&self.root, &self.environment, EXTENSION)?;
        let mut tokens = read(&file)?;
        let outcome = change(&mut tokens)?;
        let json = serde_json::to_vec_pretty(&TokenFile { version: VERSION, tokens })
            .map_err(|cause| Error::invalid(cause.to_string()))?;
        files::replace(&file, &json).map(|()| outcome)
    }
}

/// A name goes into the audit log, which holds no text, and is typed to revoke the token.
pub(crate) fn check_name(name: &str) -> Result<()> {
    let is_plain = name.chars().all(|c| c.is_alphanumeric() || "-_.".contains(c));
    if is_plain && (1..=NAME_CHARS).contains(&name.chars().count()) {
        return Ok(());
    }
    Err(Error::invalid(t!("that can't be a token's name")).hint(t!(
        "use up to {name_chars} letters, digits, dots, hyphens and underscores",
        name_chars = NAME_CHARS
    )))
}

fn is_named(entry: &HashedToken, name: &str) -> bool {
    entry.token.name.eq_ignore_ascii_case(name)
}

fn read(file: &Path) -> Result<Vec<HashedToken>> {
    let Some(text) = files::read_text(file)? else { return Ok(Vec::new()) };
    let contents = serde_json::from_str(&text).ok().filter(|it: &TokenFile| it.version <= VERSION);
    contents.map(|contents| contents.tokens).ok_or_else(|| {
        Error::damaged(t!("{file} is damaged, or from a newer otolith", file = file.display()))
            .hint(t!("delete it, which revokes every token, and make new ones"))
    })
}
