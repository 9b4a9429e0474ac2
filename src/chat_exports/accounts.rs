//! Whose conversations an export holds. A team's has every member's, and doesn't say who asked for it.

use std::collections::BTreeMap;

use serde_json::Value;

use crate::hosts::event;
use crate::text::markdown;
use crate::{Error, Result};

const MOST_SHOWN: usize = 20;

/// The accounts, by ID.
#[derive(Default)]
pub(super) struct Accounts(BTreeMap<String, Account>);

#[derive(Default)]
struct Account {
    email: Option<String>,
    name: Option<String>,
    conversations: usize,
}

impl Accounts {
    pub fn note(&mut self, id: Option<String>) {
        self.account(id);
    }

    /// Counts one conversation.
    pub fn count(&mut self, id: Option<String>) {
        self.account(id).into_iter().for_each(|account| account.conversations += 1);
    }

    /// Takes an entry of `users.json`.
    pub fn describe(&mut self, user: &Value) {
        if let Some(account) = self.account(event::label(&user["uuid"])) {
            account.email = event::label(&user["email_address"]);
            account.name = event::label(&user["full_name"]);
        }
    }

    fn account(&mut self, id: Option<String>) -> Option<&mut Account> {
        Some(self.0.entry(id?).or_default())
    }

    /// The ID of the `wanted` account. `None` if there is no other account to leave out.
    pub fn choose(&self, wanted: Option<&str>) -> Result<Option<String>> {
        let problem = match wanted.map(str::trim) {
            None if self.0.len() <= 1 => return Ok(None),
            None => t!("the export holds {value} people's accounts", value = self.0.len()),
            Some(_) if self.0.is_empty() => {
                return Err(Error::invalid(t!("this export names no accounts"))
                    .hint(t!("leave out --account")));
            }
            Some(wanted) => {
                let meant = Vec::from_iter(self.0.iter().filter(|(id, account)| {
                    let mut names = account.email.iter().chain(&account.name).chain([*id]);
                    names.any(|name| name.to_lowercase() == wanted.to_lowercase())
                }));
                match meant[..] {
                    [(id, _)] => return Ok((self.0.len() > 1).then(|| id.clone())),
                    [] => t!("the export has no account {wanted:?}", wanted),
                    _ => t!("several of the export's accounts are {wanted:?}", wanted),
                }
            }
        };
        Err(Error::invalid(t!(
            "{problem}, so nothing was imported: {listing}",
            problem,
            listing = self.listing()
        ))
        .hint(t!("name your own with --account, by its email address or ID")))
    }

    fn listing(&self) -> String {
        let mut accounts = Vec::from_iter(&self.0);
        accounts.sort_by_key(|(_, account)| std::cmp::Reverse(account.conversations));
        let shown = accounts.iter().take(MOST_SHOWN).map(|(id, account)| {
            let name = markdown::one_line(account.email.as_ref().unwrap_or(id));
            t!(
                "{text} (conversations: {conversations})",
                text = markdown::shorten(&name, 100),
                conversations = account.conversations
            )
        });
        let more = (accounts.len() > MOST_SHOWN).then(|| t!("and more").to_string());
        Vec::from_iter(shown.chain(more)).join(", ")
    }
}
