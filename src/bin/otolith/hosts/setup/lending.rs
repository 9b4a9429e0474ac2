//! Lending a host's own model to the judge, for that host's conversations alone.

use std::path::Path;

use otolith::internal::{CALLS_PER_DAY, CONFIG_FILE, read_text};
use otolith::{Config, Result};
use serde_json::Value;
use toml_edit::{Array, DocumentMut, Item, Table};

use super::documents::edit_toml_table;
use super::{Setup, SetupPlan};
use crate::hosts::Host;

/// The value in this machine's config for a host whose model the owner declined to lend.
const DECLINED: &str = "builtin";

/// With these, Claude Code has no tools, hooks, servers or project files, and saves no transcript.
const CLAUDE_FLAGS: [&str; 9] = [
    "-p",
    "--safe-mode",
    "--tools",
    "",
    "--strict-mcp-config",
    "--disable-slash-commands",
    "--no-session-persistence",
    "--system-prompt",
    "Follow the instructions that open the message, and reply with JSON alone.",
];

/// How a host's model is reached.
pub enum Offer {
    Plugin,
    Command(Vec<String>),
}

impl Offer {
    pub fn claude(program: String) -> Self {
        Self::Command([program].into_iter().chain(CLAUDE_FLAGS.map(String::from)).collect())
    }
}

/// What the owner's flags ask for. Without one, an earlier choice stays.
#[derive(clap::Args, Clone, Copy, Default)]
#[command(about = None, long_about = None)]
pub struct Wish {
    /// For OpenClaw and Claude Code: let the host's own model judge that host's conversations [default]
    #[arg(long, conflicts_with = "no_lend_model")]
    pub lend_model: bool,
    /// Never call the host's model
    #[arg(long)]
    pub no_lend_model: bool,
}

pub fn plan(
    plan: &mut SetupPlan,
    host: Host,
    workspace: &Path,
    setup: &Setup,
    offer: Option<Offer>,
    wish: Wish,
) -> Result<()> {
    let file = workspace.join(CONFIG_FILE);
    let own = judge_in(&file)?;
    let names_model = !own["url"].is_null() || !own["command"].is_null();
    // Earlier releases wrote `use = "host"`, which sends every host's conversations to OpenClaw's model.
    let is_too_wide = !names_model && own["use"] == "host";
    let gives_way = is_too_wide && host == Host::OpenClaw
        || wish.lend_model && !names_model && !own["use"].is_null() && !is_too_wide;
    if gives_way {
        plan.edit(t!("Unset [judge] use, which applies to every host, in"), file, |text| {
            edit_toml_table(text, "judge", |table| {
                table.remove("use");
                Ok(())
            })
        })?;
    }
    let config = match Config::load(workspace, setup.environment.clone()) {
        Err(_) if setup.remove => return Ok(()),
        config => config?,
    };
    let machine =
        config.machine_file().map(|file| judge_in(&file)).transpose()?.unwrap_or_default();
    let before = &machine["lent"][host.name()];
    let has_own = (names_model || !own["use"].is_null()) && !gives_way;
    let title = host.title();
    let calls_per_day = [&own, &machine].iter().find_map(|judge| judge["calls_per_day"].as_u64());
    let calls_per_day = calls_per_day.unwrap_or(CALLS_PER_DAY.into());

    let after = if setup.remove {
        Value::Null
    } else if wish.no_lend_model || !wish.lend_model && *before == DECLINED {
        plan.note(t!("{title}'s model is not lent to the judge. --lend-model lends it.", title));
        DECLINED.into()
    } else if has_own && !is_too_wide {
        before.clone()
    } else if let Some(offer) = offer {
        plan.note(disclosure(title, &offer, calls_per_day));
        match offer {
            Offer::Plugin => "host".into(),
            Offer::Command(words) => words.into(),
        }
    } else {
        plan.note(t!(
            "`{program}` is not on PATH, so its model can't be lent to the judge.",
            program = host.program()
        ));
        before.clone()
    };
    if has_own && !setup.remove {
        plan.note(t!("The [judge] in {config_file} applies to all conversations, {title}'s too, while it is there.", config_file = CONFIG_FILE, title));
    }
    if after != *before {
        let what = match &after {
            Value::Null => t!("Take {title}'s model out of", title),
            after if after == DECLINED => {
                t!("Note that {title}'s model is not to be used, in", title)
            }
            _ => t!("Lend {title}'s model to the judge, in", title),
        };
        plan.change(
            t!(
                "{what} this machine's config for {workspace}",
                what,
                workspace = workspace.display()
            ),
            move || {
                config.update_machine(|document| record(document, host.name(), &after)).map(drop)
            },
        );
    }
    Ok(())
}

fn disclosure(title: &str, offer: &Offer, calls_per_day: u64) -> String {
    let through = match offer {
        Offer::Plugin => t!("the plugin"),
        Offer::Command(_) => t!("`claude -p`, with no tools"),
    };
    t!(
        "{title}'s own model will judge what is worth keeping, through {through}.\n\
         Sent: your messages and the final replies in {title} from the last 14 days on, and saved\n\
         memories to compare and tidy. Secrets are masked. Nothing private is sent, nor anything from\n\
         another host's conversations.\n\
         To: the provider that {title} already uses, on your account.\n\
         How often: at most {calls_per_day} calls a day. --no-lend-model declines.",
        title,
        through,
        calls_per_day
    )
}

/// The `[judge]` table of a config file, or `Null`.
fn judge_in(file: &Path) -> Result<Value> {
    let text = read_text(file)?.unwrap_or_default();
    Ok(toml_edit::de::from_str::<Value>(&text).unwrap_or_default()["judge"].clone())
}

fn record(document: &mut DocumentMut, host: &str, lent: &Value) {
    let implicit = || {
        let mut table = Table::new();
        table.set_implicit(true);
        Item::Table(table)
    };
    let table = document.entry("judge").or_insert_with(implicit)["lent"].or_insert(implicit());
    table[host] = match lent {
        Value::Array(words) => {
            toml_edit::value(Array::from_iter(words.iter().filter_map(Value::as_str)))
        }
        Value::String(name) => toml_edit::value(name),
        _ => Item::None,
    };
}
