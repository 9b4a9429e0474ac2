//! Where OpenClaw keeps its state, and which workspace each of its agents uses.

use std::fs;
use std::path::{Path, PathBuf};

use jiff::tz::TimeZone;
use serde_json::{Map, Value};

use crate::hosts::event;
use crate::store::files;
use crate::{Environment, Error, Result};

const MAIN: &str = "main";
const DATABASE: &str = "openclaw-agent.sqlite";
const CONFIG: &str = "openclaw.json";
/// More includes than any real config has. The limit stops a file that includes itself.
const MOST_INCLUDES: usize = 100;

/// An installation, as the environment and its config describe it. It need not exist.
#[derive(Debug, Clone)]
pub struct OpenClaw {
    pub state: PathBuf,
    pub config_path: PathBuf,
    /// The config, with includes resolved, or empty if there is none. It holds keys: never show it.
    pub config: Value,
    /// Never empty. The default agent is first.
    pub agents: Vec<Agent>,
    /// `commands.ownerAllowFrom`.
    pub owners: Vec<String>,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Agent {
    pub id: String,
    pub workspace: PathBuf,
    pub database: PathBuf,
    /// The folder of its JSONL transcripts.
    pub sessions: PathBuf,
    /// Where `session.store` puts its conversations, if not in `database`. Earlier ones stay there.
    pub moved_database: Option<PathBuf>,
}

impl Agent {
    pub fn uses(&self, workspace: &Path) -> bool {
        let real = |path: &Path| fs::canonicalize(path).or_else(|_| std::path::absolute(path)).ok();
        real(&self.workspace) == real(workspace)
    }
}

impl OpenClaw {
    /// `None` if there is no home to look in. A config that can't be read is an error.
    pub fn find(environment: &Environment) -> Result<Option<Self>> {
        let Some(state) = Self::state_folder(environment) else { return Ok(None) };
        let config = variable(environment, "OPENCLAW_CONFIG_PATH");
        let config = config.unwrap_or_else(|| state.join(CONFIG));
        let workspace = variable(environment, "OPENCLAW_WORKSPACE_DIR");
        Self::load(state, config, workspace, environment).map(Some)
    }

    pub fn state_folder(environment: &Environment) -> Option<PathBuf> {
        variable(environment, "OPENCLAW_STATE_DIR").or_else(|| {
            let profile = environment.get("OPENCLAW_PROFILE").map(str::trim);
            Some(match profile.filter(|name| !name.eq_ignore_ascii_case("default")) {
                Some(name) => home(environment)?.join(format!(".openclaw-{name}")),
                None => home(environment)?.join(".openclaw"),
            })
        })
    }

    /// The installation that `workspace` lies in. A scheduler runs us without OpenClaw's variables.
    pub(crate) fn around(workspace: &Path, environment: &Environment) -> Result<Option<Self>> {
        let state = workspace.parent().filter(|state| state.join("agents").is_dir());
        state
            .map(|state| Self::load(state.into(), state.join(CONFIG), None, environment))
            .transpose()
    }

    /// The zone that OpenClaw was told its user is in, if one of its agents uses `workspace`.
    pub fn user_time_zone(workspace: &Path, environment: &Environment) -> Option<TimeZone> {
        let is_its = |install: &Self| install.agents.iter().any(|agent| agent.uses(workspace));
        let found = Self::find(environment).ok().flatten().filter(is_its);
        let install =
            found.or_else(|| Self::around(workspace, environment).ok()?.filter(is_its))?;
        let name = install.config["agents"]["defaults"]["userTimezone"].as_str()?;
        TimeZone::get(substitute(environment, name).trim()).ok()
    }

    /// The default agent's workspace, if it is there.
    pub(crate) fn default_workspace(environment: &Environment) -> Option<PathBuf> {
        let workspace = match Self::find(environment) {
            Ok(found) => found?.agents.into_iter().next()?.workspace,
            // A slip in the host's config must not move everyone's memory to a new folder.
            Err(_) => variable(environment, "OPENCLAW_WORKSPACE_DIR")
                .or_else(|| Some(Self::state_folder(environment)?.join("workspace")))?,
        };
        workspace.is_dir().then_some(workspace)
    }

    fn load(
        state: PathBuf,
        config_path: PathBuf,
        workspace: Option<PathBuf>,
        environment: &Environment,
    ) -> Result<Self> {
        let config = read_config(&config_path, &mut { MOST_INCLUDES })?;
        let config = config.unwrap_or_else(|| Map::new().into());
        let setting = |value: &Value| Some(expand(environment, &event::label(value)?));
        let shared = setting(&config["agents"]["defaults"]["workspace"]);
        let mut agents = Vec::new();
        let has_heir = has_default(&config["agents"]);
        for (id, entry) in entries(&config["agents"], &state) {
            let unset = || match (has_heir && agents.is_empty(), &shared) {
                (true, Some(shared)) => shared.clone(),
                (true, None) => workspace.clone().unwrap_or_else(|| state.join("workspace")),
                (false, Some(shared)) => shared.join(&id),
                (false, None) => state.join(format!("workspace-{id}")),
            };
            let folder = state.join("agents").join(&id);
            let own = setting(&entry["agentDir"]).unwrap_or_else(|| folder.join("agent"));
            let database = own.join(DATABASE);
            let store = config["session"]["store"].as_str();
            let store = store.map(|store| database_of(store, &id, agents.is_empty(), environment));
            agents.push(Agent {
                moved_database: store.filter(|moved| *moved != database),
                workspace: setting(&entry["workspace"]).unwrap_or_else(unset),
                database,
                sessions: folder.join("sessions"),
                id,
            });
        }
        let owners = event::parts(&config["commands"]["ownerAllowFrom"]).iter();
        let owners = owners.filter_map(event::label).map(|owner| substitute(environment, &owner));
        Ok(Self { owners: owners.collect(), state, config_path, config, agents })
    }
}

/// The database that a `session.store` selects. The setting still names the older `sessions.json`.
fn database_of(store: &str, agent: &str, is_default: bool, environment: &Environment) -> PathBuf {
    let path = expand(environment, &store.replace("{agentId}", agent));
    let is_named =
        |up: usize, name: &str| path.ancestors().nth(up).is_some_and(|it| it.ends_with(name));
    if is_named(0, "sessions.json") && is_named(1, "sessions") && is_named(3, "agents") {
        return path.ancestors().nth(2).unwrap_or(&path).join("agent").join(DATABASE);
    }
    let database = if is_named(0, "sessions.json") { path.with_file_name(DATABASE) } else { path };
    let has_its_own = is_default || store.contains("{agentId}");
    database.with_extension(if has_its_own { "sqlite".into() } else { format!("{agent}.sqlite") })
}

/// Whether an agent inherits the plain `workspace`. In an explicit roster of several, none does.
fn has_default(agents: &Value) -> bool {
    let keyed = agents["entries"].as_object().map_or(0, Map::len);
    agents["ownership"] != "explicit" || keyed + event::parts(&agents["list"]).len() < 2
}

/// Each agent's ID and settings: the default, the others in the config, then those only on disk.
fn entries<'a>(agents: &'a Value, state: &Path) -> Vec<(String, &'a Value)> {
    let keyed = agents["entries"].as_object().into_iter().flatten();
    let listed = event::parts(&agents["list"]).iter();
    let mut entries: Vec<(String, &Value)> = keyed
        .map(|(id, entry)| (id.clone(), entry))
        .chain(listed.filter_map(|entry| Some((event::label(&entry["id"])?, entry))))
        .map(|(id, entry)| (id.to_lowercase(), entry))
        .collect();
    // In the older list, the first is the default.
    let is_keyed = agents["entries"].is_object();
    entries.sort_by_key(|(id, entry)| (entry["default"] != true, is_keyed && id != MAIN));
    if entries.is_empty() {
        entries.push((MAIN.into(), &Value::Null));
    }
    for folder in fs::read_dir(state.join("agents")).into_iter().flatten().flatten() {
        let id = folder.file_name().to_string_lossy().into_owned();
        if folder.path().is_dir() && entries.iter().all(|(known, _)| *known != id) {
            entries.push((id, &Value::Null));
        }
    }
    entries
}

fn read_config(path: &Path, includes_left: &mut usize) -> Result<Option<Value>> {
    let Some(text) = files::read_text(path)?.filter(|text| !text.trim().is_empty()) else {
        return Ok(None);
    };
    let mut config = json5::from_str(&text).map_err(|cause| invalid(path, cause))?;
    include(&mut config, path, includes_left)?;
    Ok(Some(config))
}

/// Replaces each `$include` by the files that it names, with the keys beside it laid over them.
fn include(value: &mut Value, path: &Path, includes_left: &mut usize) -> Result<()> {
    let named = value.as_object_mut().and_then(|object| object.shift_remove("$include"));
    match value {
        Value::Array(items) => {
            items.iter_mut().try_for_each(|v| include(v, path, includes_left))?
        }
        Value::Object(keys) => {
            keys.values_mut().try_for_each(|v| include(v, path, includes_left))?
        }
        _ => {}
    }
    let Some(named) = named else { return Ok(()) };
    let mut merged = Value::Null;
    for name in event::parts(&named).iter().chain([&named]).filter_map(Value::as_str) {
        *includes_left =
            includes_left.checked_sub(1).ok_or_else(|| invalid(path, t!("it includes itself")))?;
        let included = read_config(&path.parent().unwrap_or(path).join(name), includes_left)?;
        let missing = || invalid(path, t!("it includes {name}, which is missing or empty", name));
        merge(&mut merged, included.ok_or_else(missing)?);
    }
    if value.as_object().is_some_and(|beside| !beside.is_empty()) {
        merge(&mut merged, value.take());
    }
    *value = merged;
    Ok(())
}

fn merge(base: &mut Value, over: Value) {
    match (base, over) {
        (Value::Object(base), Value::Object(over)) => {
            for (key, value) in over {
                merge(base.entry(key).or_insert(Value::Null), value);
            }
        }
        (Value::Array(base), Value::Array(over)) => base.extend(over),
        (base, over) => *base = over,
    }
}

fn invalid(path: &Path, cause: impl std::fmt::Display) -> Error {
    Error::damaged(t!(
        "OpenClaw's config {path} is not valid: {cause}",
        cause,
        path = path.display()
    ))
    .hint(t!("mend it, or run `openclaw doctor`"))
}

/// OpenClaw prefers `HOME` even on Windows.
fn home(environment: &Environment) -> Option<PathBuf> {
    let named = ["OPENCLAW_HOME", "HOME"].into_iter().find_map(|name| environment.path(name));
    named.or_else(|| environment.home())
}

fn variable(environment: &Environment, name: &str) -> Option<PathBuf> {
    environment.get(name).map(|path| expand(environment, path))
}

/// A path as OpenClaw reads it: `~` is its own home.
fn expand(environment: &Environment, path: &str) -> PathBuf {
    let path = PathBuf::from(substitute(environment, path.trim()));
    match (path.strip_prefix("~"), home(environment)) {
        (Ok(rest), Some(home)) => home.join(rest),
        _ => path,
    }
}

/// Fills in each `${NAME}` that is set.
fn substitute(environment: &Environment, text: &str) -> String {
    let mut pieces = text.split("${");
    let start = pieces.next().unwrap_or_default().to_string();
    pieces.fold(start, |text, piece| {
        let filled =
            piece.split_once('}').and_then(|(name, rest)| Some((environment.get(name)?, rest)));
        let (value, rest) = filled.unwrap_or(("${", piece));
        text + value + rest
    })
}
