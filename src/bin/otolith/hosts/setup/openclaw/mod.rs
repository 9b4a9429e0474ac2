//! OpenClaw: the plugin, its settings and a cron job, all through the host's own commands.

mod choices;
mod cron;
mod plugin;

use std::collections::BTreeSet;
use std::path::Path;

use otolith::internal::OpenClaw;
use otolith::{Environment, Error, Result};
use serde_json::{Value, json};

pub use self::choices::Choices;
use self::choices::Settled;
use super::lending::{self, Offer, Wish};
use super::{Program, Setup, SetupPlan};
use crate::hosts::{Host, no_home};

const DM_SCOPE: &str = "session.dmScope";
const ENTRY: &str = "plugins.entries.otolith";

/// Whether OpenClaw has a config. Its folder proves nothing: the default workspace lies there too.
pub fn is_configured(environment: &Environment) -> bool {
    OpenClaw::find(environment)
        .map_or(true, |host| host.is_some_and(|host| host.config_path.exists()))
}

fn find(environment: &Environment) -> Result<OpenClaw> {
    OpenClaw::find(environment)?.ok_or_else(no_home)
}

pub fn is_wired(environment: &Environment) -> Result<bool> {
    let host = find(environment)?;
    Ok(plugin::is_installed(&host)
        && ["enabled", "hooks.allowConversationAccess"]
            .iter()
            .all(|key| *setting(&host, &format!("{ENTRY}.{key}")) == true))
}

pub fn plan(setup: &Setup, choices: &Choices, wish: Wish) -> Result<SetupPlan> {
    let host = find(&setup.environment)?;
    let program = setup.program("openclaw").ok_or_else(|| {
        Error::invalid(t!("the `openclaw` command is not on PATH, and setup works through it"))
            .hint(t!("install OpenClaw, or add its folder to PATH"))
    })?;
    let mut plan = SetupPlan::for_host(Host::OpenClaw);
    if setup.remove {
        plan_removal(&mut plan, &host, &program, setup)?;
        return Ok(plan);
    }
    if setup.profile.as_deref().is_some_and(|profile| profile != super::OWNER) {
        return Err(Error::invalid(t!("the OpenClaw plugin decides for each turn who is asking"))
            .hint(t!("leave out --as")));
    }
    let settled = choices.settle(&host, wish)?;
    plugin::install(&mut plan, &host, &program)?;
    configure(&mut plan, &host, &program, setup, &settled);
    // The plugin's own setting is the record of a refusal, for every agent at once.
    let wish = Wish { no_lend_model: !settled.lend_model, ..wish };
    for (_, workspace) in workspaces(&host) {
        lending::plan(&mut plan, Host::OpenClaw, workspace, setup, Some(Offer::Plugin), wish)?;
    }
    cron::add(&mut plan, &host, &program, setup, settled.notices_to())?;
    explain(&mut plan, &host, setup, &settled);
    plan.then(t!("If the gateway is running and has not picked it up: openclaw gateway restart"));
    Ok(plan)
}

fn plan_removal(
    plan: &mut SetupPlan,
    host: &OpenClaw,
    program: &Program,
    setup: &Setup,
) -> Result<()> {
    cron::remove(plan, program);
    plugin::uninstall(plan, host, program);
    workspaces(host).try_for_each(|(_, workspace)| {
        lending::plan(plan, Host::OpenClaw, workspace, setup, None, Wish::default())
    })
}

/// Each workspace once, with the first agent that uses it.
fn workspaces(host: &OpenClaw) -> impl Iterator<Item = (&str, &Path)> {
    let mut seen = BTreeSet::new();
    let agents = host.agents.iter().map(|agent| (agent.id.as_str(), agent.workspace.as_path()));
    agents.filter(move |(_, workspace)| seen.insert(*workspace))
}

/// The value at a dotted path in the host's config, or `Null` if it is not set.
fn setting<'a>(host: &'a OpenClaw, path: &str) -> &'a Value {
    path.split('.').fold(&host.config, |value, key| &value[key])
}

fn strings<'a>(host: &'a OpenClaw, path: &str) -> Vec<&'a str> {
    setting(host, path).as_array().into_iter().flatten().filter_map(Value::as_str).collect()
}

fn configure(
    plan: &mut SetupPlan,
    host: &OpenClaw,
    program: &Program,
    setup: &Setup,
    settled: &Settled,
) {
    let ours = [
        ("enabled", json!(true)),
        // Recall and the cue to capture are hooks that see the conversation.
        ("hooks.allowConversationAccess", json!(true)),
        // So that each agent's messages go to its own model, not to the default agent's.
        ("llm.allowAgentIdOverride", json!(settled.lend_model)),
        ("config.binary", json!(setup.binary)),
        ("config.lendModel", json!(settled.lend_model)),
        ("config.guard", json!(settled.guard)),
        ("config.notices", json!(settled.notices)),
    ];
    let owners = settled.adds_owner.then(|| (choices::OWNERS.into(), json!(settled.owners)));
    let parted =
        host.shares_direct_messages().then(|| (DM_SCOPE.into(), json!("per-channel-peer")));
    let wanted = ours
        .into_iter()
        .map(|(key, value)| (format!("{ENTRY}.{key}"), value))
        .chain(owners)
        .chain(parted);
    let changed: Vec<(String, Value)> =
        wanted.filter(|(path, value)| setting(host, path) != value).collect();
    if changed.is_empty() {
        return;
    }
    let lines: String = changed.iter().map(|(path, value)| format!("\n{path} = {value}")).collect();
    let batch: Value =
        changed.iter().map(|(path, value)| json!({ "path": path, "value": value })).collect();
    let program = program.clone();
    plan.change(t!("Set, with `openclaw config set`:{lines}", lines), move || {
        program.run(&["config", "set", "--batch-json", &batch.to_string()]).map(drop)
    });
}

fn explain(plan: &mut SetupPlan, host: &OpenClaw, setup: &Setup, settled: &Settled) {
    plan.note(match settled.guard {
        true => {
            t!("OpenClaw's own memory_search and memory_get show memory/ to anyone, so the plugin blocks\n\
             them in groups and for strangers, and keeps MEMORY.md from them. --no-guard lifts that.")
        }
        false => t!("Groups and strangers can read memory/ through memory_search. --guard blocks that."),
    });
    if settled.owners.is_empty() {
        plan.note(
            t!("OpenClaw names no owner (commands.ownerAllowFrom), so on a chat channel even you count as\n\
             a stranger and get no memory. Add --owner CHANNEL:ID, such as --owner telegram:12345;\n\
             the /whoami command in that chat shows your ID."),
        );
    }
    if host.shares_direct_messages() {
        plan.note(
            t!("Others can message the agent, and would be answered with your chat in view. So each sender\n\
             gets a session of their own, and your own next message in a chat app starts a new one."),
        );
    }
    let allowed = strings(host, "tools.allow");
    let lets_us_in =
        |name: &&str| name.starts_with("otolith") || ["*", "group:plugins"].contains(name);
    if !allowed.is_empty() && !allowed.iter().any(lets_us_in)
        || *setting(host, "tools.profile") == "minimal"
    {
        plan.note(t!(
            "Your tool policy may leave otolith's tools out, and without them there is no recall.\n\
             Add \"otolith\" to tools.allow or tools.alsoAllow."
        ));
    }
    if workspaces(host).all(|(_, workspace)| workspace != Path::new(&setup.workspace)) {
        plan.note(t!("Each agent keeps its memory in its own workspace; name that one with --workspace in other commands."));
    }
}
