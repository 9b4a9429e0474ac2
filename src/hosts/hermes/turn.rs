//! A turn of Hermes, as its hook is told of it.

use std::path::{Path, PathBuf};

use super::audience::{Audience, in_key};
use super::database;
use crate::Environment;
use crate::hosts::{Host, tables};

/// What Hermes tells a hook about the turn that is starting.
pub struct HermesTurn<'a> {
    pub platform: &'a str,
    pub sender: Option<&'a str>,
    /// Only our plugin sends it.
    pub session_key: Option<&'a str>,
    pub session: Option<&'a str>,
    pub folder: Option<&'a Path>,
}

impl HermesTurn<'_> {
    /// Whom the turn is with. The database gives a resumed conversation's folder, and the kind of
    /// chat if there is no key.
    pub fn audience(&self, environment: &Environment) -> Audience {
        let stored = Host::Hermes.databases(environment).first().and_then(|path| {
            let connection = tables::snapshot(path).ok()?;
            Some(database::audience(&database::lineage(&connection, self.session?).ok()?))
        });
        let stored_type = matches!(stored, Some(Audience::Direct { .. })).then_some("dm");
        let chat_type = self.session_key.and_then(in_key).map(|it| it.1).or(stored_type);
        match (Audience::of(self.platform, self.sender, chat_type, None), stored) {
            (Audience::Local(_), Some(Audience::Local(Some(folder)))) => {
                Audience::Local(Some(folder))
            }
            (Audience::Local(_), _) => Audience::Local(self.folder.map(PathBuf::from)),
            (audience, _) => audience,
        }
    }
}
