//! The tokens of MCP over HTTP, and the workspace as the holder of one sees it.

use jiff::ZonedDateTime;

use super::Workspace;
use crate::access::{Access, OWNER};
use crate::tokens::{self, NewToken, Token, Tokens};
use crate::{Error, Result};

impl Workspace {
    /// The tokens, for a server to check its callers against.
    #[doc(hidden)]
    pub fn tokens(&self) -> Tokens {
        Tokens::of(self.root(), self.config.environment())
    }

    #[doc(hidden)]
    pub fn list_tokens(&self) -> Result<Vec<Token>> {
        self.access.require_owner(t!("list tokens"))?;
        self.tokens().list()
    }

    #[doc(hidden)]
    pub fn add_token(&self, name: &str, profile: &str, now: &ZonedDateTime) -> Result<NewToken> {
        self.access.require_owner(t!("make tokens"))?;
        tokens::check_name(name)?;
        Access::for_profile(&self.config.settings.profiles, profile)?;
        self.keep_token(name, profile, false, now)
    }

    #[doc(hidden)]
    pub fn revoke_token(&self, name_or_token: &str, now: &ZonedDateTime) -> Result<Token> {
        self.access.require_owner(t!("revoke tokens"))?;
        let token = self.tokens().revoke(name_or_token.trim())?;
        self.audit(now, &format!("token revoke {}", token.name), [""; 0]);
        Ok(token)
    }

    /// Makes a token for the server's profile if there is none. It gives no more than that profile
    /// has.
    ///
    /// An owner who has made only narrower tokens is not handed a full one unasked.
    #[doc(hidden)]
    pub fn first_token(&self, now: &ZonedDateTime) -> Result<Option<NewToken>> {
        let (profile, tokens) = (self.profile(), self.tokens().list()?);
        let serves = |it: &Token| it.profile == profile || self.access.is_owner() && !it.automatic;
        if tokens.iter().any(serves) {
            return Ok(None);
        }
        let mut name = profile.to_string();
        while tokens.iter().any(|token| token.name.eq_ignore_ascii_case(&name)) {
            name.push_str("-2");
        }
        self.keep_token(&name, profile, true, now).map(Some)
    }

    /// The workspace under the token's profile or its own, whichever is narrower. It shares the
    /// index and the model, so it costs next to nothing.
    #[doc(hidden)]
    pub fn for_token(&self, token: &Token) -> Result<Self> {
        let profile = match (self.profile(), token.profile.as_str()) {
            (OWNER, narrower) | (narrower, OWNER) => narrower,
            (ours, theirs) if ours == theirs => ours,
            _ => {
                return Err(Error::denied(t!(
                    "the token is for another profile than this server has"
                )));
            }
        };
        let access =
            Access::for_profile(&self.config.settings.profiles, profile).map_err(|_| {
                Error::denied(t!("the token's profile is no longer in the config, or is not valid"))
            })?;
        Ok(Self { token: Some(token.name.clone()), ..self.under(access) })
    }

    fn keep_token(
        &self,
        name: &str,
        profile: &str,
        automatic: bool,
        now: &ZonedDateTime,
    ) -> Result<NewToken> {
        let token =
            Token { name: name.into(), profile: profile.into(), made: now.timestamp(), automatic };
        let made = self.tokens().add(token)?;
        self.audit(now, &format!("token add {name}"), [""; 0]);
        Ok(made)
    }
}
