//! The exports that ChatGPT and Claude hand out, read as they were downloaded.
//!
//! [`Export::check`] reads a whole export before anything is stored, so a damaged one changes
//! nothing. Its conversations are then read again, one at a time.

mod accounts;
mod chatgpt;
mod claude;
mod conversation;
mod files;
mod names;
mod stream;

use std::collections::BTreeMap;
use std::path::PathBuf;

use serde_json::Value;

use self::accounts::Accounts;
pub(crate) use self::claude::Remembered;
pub(crate) use self::conversation::{ExportedChat, ExportedMessage};
use self::files::Files;
use self::names::Holds;
pub(crate) use self::names::is_export;
use crate::{Error, Progress, Result};

/// Why most of an export's files are skipped.
pub fn not_chats() -> &'static str {
    t!("not conversations or memories")
}

/// Whether the raw layer's `host` is one whose conversations arrive only by import.
pub(crate) fn is_service(host: &str) -> bool {
    [chatgpt::NAME, claude::NAME].contains(&host)
}

/// An export that is known to be whole.
pub(crate) struct Export {
    files: Files,
    /// The owner's account, if the export has other people's too.
    account: Option<String>,
    /// What Claude remembered of the owner, by the file that holds it.
    pub memories: BTreeMap<String, Vec<Remembered>>,
}

impl Export {
    /// `account` says whose conversations to take from a team's export.
    pub fn check(
        paths: &[PathBuf],
        account: Option<&str>,
        progress: &dyn Progress,
    ) -> Result<Self> {
        let mut files = Files::find(paths)?;
        let (mut accounts, mut projects) = (Accounts::default(), BTreeMap::new());
        let mut memories = BTreeMap::<String, Vec<Value>>::new();
        progress.begin(t!("Checking the export"), files.bytes_of(|_| true));
        let checked = files.each_element(
            |_| true,
            progress,
            |file, element| {
                match file.holds {
                    Holds::Conversations => accounts.count(element.conversation()?.account),
                    Holds::Users => accounts.describe(&element.value()?),
                    Holds::Projects => projects.extend(claude::project_name(element.json)),
                    Holds::Memories => {
                        let value = element.value()?;
                        if claude::is_memories(&value) {
                            accounts.note(claude::account_of(&file.name, &value));
                            memories.entry(file.name.clone()).or_default().push(value);
                        }
                    }
                }
                Ok(())
            },
        );
        progress.end();
        checked?;
        if memories.is_empty() && files.read.iter().all(|file| file.holds != Holds::Conversations) {
            let named = Vec::from_iter(paths.iter().map(|path| path.display().to_string()));
            return Err(Error::invalid(t!(
                "found no conversations or memories of ChatGPT's or Claude's in {named}",
                named = named.join(", ")
            ))
            .hint(t!("for one of otolith's backups, use `otolith backup -r FILE`")));
        }
        let account = accounts.choose(account)?;
        let owners = |file: &str, values: Vec<Value>| {
            let is_owners =
                |value: &&Value| account.is_none() || claude::account_of(file, value) == account;
            let own = values.iter().filter(is_owners);
            own.flat_map(|value| claude::remembered(file, value, &projects)).collect()
        };
        let memories = memories.into_iter().map(|(file, all)| (file.clone(), owners(&file, all)));
        Ok(Self { memories: memories.collect(), files, account })
    }

    /// The names of the files that hold conversations.
    pub fn conversation_files(&self) -> impl Iterator<Item = &str> {
        let files = self.files.read.iter().filter(|file| file.holds == Holds::Conversations);
        files.map(|file| file.name.as_str())
    }

    /// The names of the files that give nothing.
    pub fn other_files(&self) -> impl Iterator<Item = &str> {
        let read = self.files.read.iter().filter(|file| {
            file.holds != Holds::Conversations && !self.memories.contains_key(&file.name)
        });
        read.map(|file| &file.name).chain(&self.files.unread).map(String::as_str)
    }

    /// Hands over each of the owner's conversations with the name of its file, and returns how
    /// many were other people's.
    pub fn each_conversation(
        &mut self,
        progress: &dyn Progress,
        mut take: impl FnMut(&str, ExportedChat) -> Result<()>,
    ) -> Result<usize> {
        let (wanted, mut others) = (|holds| holds == Holds::Conversations, 0);
        progress.begin(t!("Importing conversations"), self.files.bytes_of(wanted));
        let read = self.files.each_element(wanted, progress, |file, element| {
            let conversation = element.conversation()?;
            let is_shared = self.account.is_some() && conversation.host == claude::NAME;
            if is_shared && conversation.account != self.account {
                others += 1;
                return Ok(());
            }
            take(&file.name, conversation)
        });
        progress.end();
        read.map(|()| others)
    }
}
