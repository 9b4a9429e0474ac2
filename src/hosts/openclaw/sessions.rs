//! What kind of chat a session is, which its transcript does not say.

use std::collections::HashMap;
use std::fs::File;
use std::io::BufReader;
use std::path::Path;

use serde::Deserialize;

use crate::error::IoContext;
use crate::hosts::event::{self, Chat};
use crate::store::files;
use crate::{Error, Result};

/// What the database and `sessions.json` both record of a session.
#[derive(Debug, Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Session {
    pub session_id: Option<String>,
    pub session_file: Option<String>,
    pub chat_type: Option<String>,
    pub spawned_by: Option<String>,
    pub hook_external_content_source: Option<String>,
}

impl Session {
    /// The session's kind of chat. `key` is like `agent:main:telegram:group:-100`.
    pub fn chat(&self, key: &str) -> Chat {
        let names: Vec<&str> =
            key.split(':').skip(if key.starts_with("agent:") { 2 } else { 0 }).collect();
        let is_shared = |name: &str| matches!(name, "group" | "channel");
        let group = self.chat_type.as_deref().is_some_and(is_shared)
            || names.iter().any(|name| is_shared(name));
        // A main session takes messages from every channel, so only a key can name one.
        let has_channel = names.iter().skip(1).any(|name| is_shared(name) || *name == "direct");
        Chat {
            group,
            channel: has_channel.then(|| names[0].to_string()),
            unattended: matches!(names.first(), Some(&("cron" | "subagent" | "hook")))
                || key.contains("dreaming-narrative-")
                || self.spawned_by.is_some()
                || self.hook_external_content_source.is_some(),
        }
    }
}

/// The chats that a folder's `sessions.json` lists, by the conversation in their files' names.
pub fn listed_in(folder: &Path) -> Result<HashMap<String, Chat>> {
    let path = folder.join("sessions.json");
    let Some(file) = files::unless_missing(File::open(&path)).cannot("read", &path)? else {
        return Ok(HashMap::new());
    };
    let bytes = crate::hosts::lines::as_utf8(BufReader::new(file));
    let sessions: HashMap<String, Session> = serde_json::from_reader(bytes).map_err(|cause| {
        Error::damaged(t!("{path} is damaged: {cause}", cause, path = path.display()))
            .hint(t!("its sessions were told apart by their text alone"))
    })?;
    let mut chats = HashMap::new();
    for (key, session) in &sessions {
        let file = session.session_file.as_deref().and_then(event::last_name);
        for name in
            file.map(event::conversation_in_name).into_iter().chain(session.session_id.as_deref())
        {
            chats.insert(name.to_string(), session.chat(key));
        }
    }
    Ok(chats)
}
