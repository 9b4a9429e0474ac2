//! This machine's config: how it is written, and how it joins the workspace's.

use std::path::PathBuf;

use toml_edit::{DocumentMut, Item, TableLike};

use super::{Config, not_valid};
use crate::Result;
use crate::store::{files, machine_config, root};

/// Stands in the workspace's config in place of the address.
pub(super) const MOVED: &str =
    "# The webhook's address is a secret, so otolith moved it to this machine's own config.";

impl Config {
    /// This machine's config for the workspace, if it has one.
    #[doc(hidden)]
    pub fn machine_file(&self) -> Option<PathBuf> {
        machine_config::find(&self.root, &self.environment)
    }

    /// Changes this machine's config and returns its path. A change that would not load is refused.
    ///
    /// `change` may be called more than once. It takes effect when the config is next loaded.
    #[doc(hidden)]
    pub fn update_machine(&self, mut change: impl FnMut(&mut DocumentMut)) -> Result<PathBuf> {
        machine_config::update(&self.root, &self.environment, |text| {
            let refusal = |cause: String| {
                not_valid(&self.machine_file().unwrap_or("this machine's config".into()), &cause)
            };
            let mut document = document(text).map_err(refusal)?;
            change(&mut document);
            let text = document.to_string();
            Self::parse(&text, self.root.clone(), self.environment.clone()).map_err(refusal)?;
            Ok(Some(text))
        })
    }

    /// Moves the webhook's address and secret to this machine's config, and only then deletes them.
    pub(super) fn move_webhook(&self) -> Result<()> {
        let notice = &self.settings.notice;
        let keys = [("webhook", &notice.webhook), ("secret", &notice.secret)];
        keys.iter().filter(|(_, value)| value.is_some()).try_for_each(|(key, _)| self.move_key(key))
    }

    fn move_key(&self, key: &str) -> Result<()> {
        let path = self.root.join(root::CONFIG);
        let moved = files::update(&path, |text| {
            let mut ours = document(text).map_err(|cause| not_valid(&path, &cause))?;
            let notice = ours.get_mut("notice").and_then(Item::as_table_like_mut);
            let Some(webhook) = notice.and_then(|notice| take(notice, key)) else {
                return Ok(None);
            };
            self.update_machine(|machine| {
                machine.entry("notice").or_insert(toml_edit::table())[key] = webhook.0.clone();
            })?;
            let note = if text.contains(MOVED) { String::new() } else { format!("{MOVED}\n") };
            Ok(Some(format!("{}\n{}{note}", ours.to_string().trim_end(), webhook.1)))
        });
        moved.map(drop)
    }
}

/// Removes a key, and returns its value and the owner's comments above it.
fn take(notice: &mut dyn TableLike, key: &str) -> Option<(Item, String)> {
    let above = notice.key(key)?.leaf_decor().prefix().and_then(|above| above.as_str());
    let comments = above.unwrap_or_default().to_string();
    Some((notice.remove(key)?, comments))
}

/// The workspace's config, with the machine's keys wherever the workspace sets none.
pub(super) fn beneath(workspace: &str, machine: &str) -> Result<String, String> {
    let mut both = document(workspace)?;
    fill(both.as_table_mut(), document(machine)?.as_table());
    Ok(both.to_string())
}

fn fill(table: &mut dyn TableLike, defaults: &dyn TableLike) {
    for (key, default) in defaults.iter() {
        match table.get_mut(key) {
            Some(set) => {
                if let Some((set, default)) = set.as_table_like_mut().zip(default.as_table_like()) {
                    fill(set, default);
                }
            }
            // As a value, a table fits into any other, however that one is written.
            None => {
                if let Ok(value) = default.clone().into_value() {
                    table.insert(key, Item::Value(value.decorated(" ", "")));
                }
            }
        }
    }
}

/// Parses TOML. The error omits the parser's quotation of the line, which may hold a secret.
fn document(text: &str) -> Result<DocumentMut, String> {
    text.parse().map_err(|error: toml_edit::TomlError| error.message().to_string())
}
