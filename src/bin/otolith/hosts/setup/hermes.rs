//! Hermes Agent: a plugin, its name in `plugins.enabled`, and who the owner is on chat channels.
//!
//! Hermes offers an MCP server's tools to everyone who can write to it, so the plugin has the tools.

use std::path::Path;
use std::str::FromStr;

use otolith::internal::read_text;
use otolith::{Environment, Error, Result};
use yaml_edit::{Mapping, Sequence, YamlFile, YamlNode};

use super::hook_command::profile_in;
use super::plugins::HERMES;
use super::{Choices, Setup, SetupPlan, Wish, workspace_config};
use crate::hosts::{Host, folder};

const HOST: Host = Host::Hermes;
const CONFIG: &str = "config.yaml";
const NAME: &str = "otolith";
/// What is added to a config that says nothing of plugins.
const SECTION: &str = "plugins:\n  enabled:\n    - otolith\n";

pub fn plan(setup: &Setup, choices: &Choices, wish: Wish) -> Result<SetupPlan> {
    let mut plan = SetupPlan::for_host(HOST);
    let file = folder(HOST, &setup.environment)?.join(CONFIG);
    // A config that can't be read is refused below, when it is to be changed.
    let config = parse(&read_text(&file)?.unwrap_or_default()).ok().and_then(|it| top(&it));
    let server = config.and_then(|top| top.get_mapping("mcp_servers")?.get_mapping(NAME));
    let arguments = server.as_ref().map(|server| names(server.get_sequence("args")));
    HERMES.add_to(&mut plan, setup, arguments.and_then(|words| profile_in(&words)), wish)?;
    if setup.remove {
        plan.edit(t!("Take otolith off plugins.enabled in"), file, disabled)?;
        return Ok(plan);
    }
    plan.edit(t!("Put otolith on plugins.enabled in"), file, enabled)?;
    if server.is_some() {
        plan.note(t!(
            "Hermes offers the tools of your own MCP entry named otolith to everyone who can write \
             to it.\nThe plugin has them for you alone, so you can remove that entry."
        ));
    }
    workspace_config::add_owners(&mut plan, &setup.workspace, choices.owners())?;
    plan.note(
        t!("Memory is for you at the terminal, and in direct chats once you name yourself, as with\n\
         `--owner telegram:12345`. Groups, other people and scheduled jobs get none, and are not captured."),
    );
    plan.then(t!("It takes effect in your next session, and once its gateway is restarted."));
    Ok(plan)
}

pub fn is_wired(environment: &Environment, workspace: &Path) -> Result<bool> {
    if !HERMES.is_wired(environment, workspace)? {
        return Ok(false);
    }
    let file = folder(HOST, environment)?.join(CONFIG);
    let change = enabled(&read_text(&file)?.unwrap_or_default());
    Ok(change
        .map_err(|cause| {
            Error::invalid(t!("can't read {file}: {cause}", cause, file = file.display()))
        })?
        .is_none())
}

fn enabled(text: &str) -> Result<Option<String>, String> {
    let is_on = |file: &YamlFile| has(file, "enabled") && !has(file, "disabled");
    let file = parse(text)?;
    if is_on(&file) {
        return Ok(None);
    }
    let after = match top(&file).filter(|top| top.contains_key("plugins") || top.is_flow_style()) {
        None if text.is_empty() || text.ends_with('\n') => format!("{text}{SECTION}"),
        None => format!("{text}\n{SECTION}"),
        Some(top) => {
            if is_unset(top.get("plugins")) {
                top.set("plugins", Mapping::new_flow());
            }
            let plugins = top.get_mapping("plugins").ok_or(t!("its plugins is not a mapping"))?;
            if is_unset(plugins.get("enabled")) {
                plugins.set("enabled", Sequence::new_flow());
            }
            let list =
                plugins.get_sequence("enabled").ok_or(t!("its plugins.enabled is not a list"))?;
            if !has(&file, "enabled") {
                list.push(NAME);
            }
            take_off(&file, "disabled");
            file.to_string()
        }
    };
    let works = parse(&after).is_ok_and(|file| is_on(&file));
    works.then_some(Some(after)).ok_or(t!("otolith can't be added to its plugins.enabled").into())
}

fn disabled(text: &str) -> Result<Option<String>, String> {
    let file = parse(text)?;
    if !has(&file, "enabled") {
        return Ok(None);
    }
    let before = text.strip_suffix(SECTION).filter(|it| it.is_empty() || it.ends_with('\n'));
    take_off(&file, "enabled");
    Ok(Some(before.map_or_else(|| file.to_string(), String::from)))
}

/// The parser's own message may quote a line, which may hold a key.
fn parse(text: &str) -> Result<YamlFile, String> {
    let file = YamlFile::from_str(text).map_err(|error| match error {
        yaml_edit::YamlError::Parse { line: Some(line), .. } => {
            t!("it is not valid YAML (line {line})", line)
        }
        _ => t!("it is not valid YAML").into(),
    })?;
    let is_blank =
        |line: &str| line.trim().trim_matches('-').is_empty() || line.trim().starts_with('#');
    let is_mapping = top(&file).is_some() || text.lines().all(is_blank);
    is_mapping.then_some(file).ok_or(t!("it is not a YAML mapping").into())
}

fn top(file: &YamlFile) -> Option<Mapping> {
    file.document()?.as_mapping()
}

fn is_unset(value: Option<YamlNode>) -> bool {
    value.is_none_or(|value| value.as_scalar().is_some_and(|scalar| scalar.is_null()))
}

/// One of the lists under `plugins`.
fn list(file: &YamlFile, key: &str) -> Option<Sequence> {
    top(file)?.get_mapping("plugins")?.get_sequence(key)
}

fn names(list: Option<Sequence>) -> Vec<String> {
    let name = |value: YamlNode| value.as_scalar().map(|it| it.as_string()).unwrap_or_default();
    list.map(|list| list.values().map(name).collect()).unwrap_or_default()
}

fn has(file: &YamlFile, key: &str) -> bool {
    names(list(file, key)).iter().any(|name| name == NAME)
}

fn take_off(file: &YamlFile, key: &str) {
    while let Some(index) = names(list(file, key)).iter().position(|name| name == NAME)
        && list(file, key).and_then(|list| list.remove(index)).is_some()
    {}
}
