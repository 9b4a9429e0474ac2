//! Who can write to an OpenClaw agent, as its config tells.

use serde_json::Value;

use super::install::OpenClaw;
use crate::hosts::event;

impl OpenClaw {
    /// Whether someone else's direct message would be answered with the owner's chat in view.
    pub fn shares_direct_messages(&self) -> bool {
        let is_shared = self.config["session"]["dmScope"].as_str().is_none_or(|it| it == "main");
        let mut channels = self.config["channels"].as_object().into_iter().flatten();
        is_shared && channels.any(|(name, channel)| self.is_open(name, channel))
    }

    fn is_open(&self, name: &str, channel: &Value) -> bool {
        if !channel.is_object() || ["defaults", "modelByChannel"].contains(&name) {
            return false;
        }
        let accounts = channel["accounts"].as_object().into_iter().flat_map(|all| all.values());
        let accounts = Vec::from_iter(accounts);
        let accounts = if accounts.is_empty() { vec![channel] } else { accounts };
        channel["enabled"] != false
            && accounts.into_iter().any(|account| self.lets_others_in(name, channel, account))
    }

    /// Whether others can send direct messages. Pairing, the default, needs no config change.
    fn lets_others_in(&self, name: &str, channel: &Value, account: &Value) -> bool {
        let setting = |key: &str, older: &str| {
            let places = [account, channel].map(|place| [&place[key], &place["dm"][older]]);
            places.into_iter().flatten().find(|value| !value.is_null()).unwrap_or(&Value::Null)
        };
        let bare = |id: &str| id.trim_start_matches(&format!("{name}:")).to_lowercase();
        let is_owner = |id: String| self.owners.iter().any(|owner| bare(owner) == bare(&id));
        let mut allowed =
            event::parts(setting("allowFrom", "allowFrom")).iter().filter_map(event::label);
        account["enabled"] != false
            && match setting("dmPolicy", "policy").as_str() {
                Some("disabled") => false,
                Some("allowlist") => allowed.any(|id| id == "*" || !is_owner(id)),
                _ => true,
            }
    }
}
