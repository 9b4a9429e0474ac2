//! The plugins for OpenCode, Hermes and pi. Each is a few files, which are built into this program,
//! and a file of settings that says how to run it.

use std::fs;
use std::path::{Path, PathBuf};

use otolith::internal::{read_text, remove_file, update_file};
use otolith::{Environment, Error, Result};
use serde_json::{Value, json};

use super::hook_command::{HookCommand, profile_in};
use super::{Setup, SetupPlan, hooks, workspace_config};
use crate::hosts::{Host, folder};

macro_rules! embed {
    ($name:literal) => {
        include_str!(concat!(env!("CARGO_MANIFEST_DIR"), "/plugin/", $name))
    };
}

/// A plugin's entry file has this in its first line, and a file of the owner's own doesn't.
const WRITTEN_BY_SETUP: &str = "`otolith setup` writes this file";
const SETTINGS: &str = "otolith/settings.json";

pub struct Plugin {
    host: Host,
    /// Where the host looks for plugins, within its own folder.
    folder: &'static str,
    /// Each file's name and text. The file that the host loads comes first.
    files: &'static [(&'static str, &'static str)],
    /// The host's files that may have an MCP entry of the owner's, and the key that it is under.
    servers: (&'static [&'static str], &'static str),
}

const PROGRAM: (&str, &str) = ("otolith/program.js", embed!("agents/otolith/program.js"));

pub const OPENCODE: Plugin = Plugin {
    host: Host::OpenCode,
    folder: "plugins",
    files: &[("otolith.js", embed!("agents/opencode.js")), PROGRAM],
    servers: (&["opencode.jsonc", "opencode.json", "config.json"], "mcp"),
};

pub const PI: Plugin = Plugin {
    host: Host::Pi,
    folder: "extensions",
    files: &[("otolith.js", embed!("agents/pi.js")), PROGRAM],
    servers: (&["mcp.json"], "mcpServers"),
};

pub const HERMES: Plugin = Plugin {
    host: Host::Hermes,
    folder: "plugins",
    files: &[
        ("otolith/__init__.py", embed!("hermes/otolith/__init__.py")),
        ("otolith/program.py", embed!("hermes/otolith/program.py")),
        ("otolith/plugin.yaml", embed!("hermes/otolith/plugin.yaml")),
    ],
    servers: (&[], ""),
};

impl Plugin {
    /// For a host whose own settings are left as they are: the plugin adds the MCP server itself.
    pub fn plan(&self, setup: &Setup, wish: super::Wish) -> Result<SetupPlan> {
        let mut plan = SetupPlan::for_host(self.host);
        let server = self.owners_server(&setup.environment)?;
        if server.is_some() && !setup.remove {
            plan.note(t!(
                "Your own MCP entry named otolith stays, and is used in place of the plugin's."
            ));
        }
        self.add_to(&mut plan, setup, server.flatten(), wish)?;
        plan.then(t!("It takes effect in your next session."));
        Ok(plan)
    }

    /// Adds the plugin to a plan. `profile` is that of the owner's own MCP entry, so that an agent
    /// that was limited stays so.
    pub fn add_to(
        &self,
        plan: &mut SetupPlan,
        setup: &Setup,
        profile: Option<String>,
        wish: super::Wish,
    ) -> Result<()> {
        let (folder, title) = (self.folder(&setup.environment)?, self.host.title());
        let entry = folder.join(self.files[0].0);
        if read_text(&entry)?.is_some_and(|text| !text.contains(WRITTEN_BY_SETUP)) {
            return Err(Error::invalid(t!(
                "{entry} is not setup's, and was left as it is",
                entry = entry.display()
            ))
            .hint(t!("move it away, and run this again")));
        }
        let installed = self.installed(&setup.environment)?;
        let kept = installed.as_ref().map_or(profile, |installed| installed.profile.clone());
        let setup = &setup.keeping_profile(plan, kept);
        if setup.remove {
            self.remove(plan, folder);
        } else {
            self.write(plan, folder, setup);
        }
        if wish.lend_model {
            plan.note(t!(
                "{title}'s model is not lent to the judge: it may use several providers, and a \
                 conversation must not go to another.",
                title
            ));
        }
        let earlier = installed.and_then(|installed| installed.workspace);
        if let Some(earlier) = earlier.filter(|earlier| *earlier != setup.workspace) {
            workspace_config::opt(plan, self.host, &earlier, false)?;
        }
        workspace_config::opt(plan, self.host, &setup.workspace, !setup.remove)
    }

    /// An error says why a plugin that is there can't work for `workspace`.
    pub fn is_wired(&self, environment: &Environment, workspace: &Path) -> Result<bool> {
        let Some(installed) = self.installed(environment)? else { return Ok(false) };
        hooks::check(self.host, &[installed], workspace)?;
        let folder = self.folder(environment)?;
        Ok(self.files.iter().all(|(name, _)| folder.join(name).is_file()))
    }

    fn write(&self, plan: &mut SetupPlan, folder: PathBuf, setup: &Setup) {
        let settings = json!({ "program": setup.binary, "options": setup.arguments(&[]) });
        // The host may start at any moment, so the file that it loads is written last.
        let files = self.files.iter().rev().map(|(name, text)| (*name, text.to_string()));
        let mut files =
            Vec::from_iter([(SETTINGS, format!("{settings:#}\n"))].into_iter().chain(files));
        files.retain(|(name, text)| {
            fs::read(folder.join(name)).map_or(true, |it| it != text.as_bytes())
        });
        if !files.is_empty() {
            let what = t!(
                "Write a plugin for start-up context, recall, capture and the memory tools, which runs\n{binary} {arguments}\nto {folder}",
                binary = setup.binary,
                arguments = setup.arguments(&["hook", self.host.name()]).join(" "),
                folder = folder.join(self.files[0].0).display()
            );
            plan.change(what, move || {
                files.into_iter().try_for_each(|(name, text)| {
                    update_file(&folder.join(name), |_| Ok(Some(text.clone())))
                })
            });
        }
    }

    fn remove(&self, plan: &mut SetupPlan, folder: PathBuf) {
        let names = self.files.iter().map(|(name, _)| *name).chain([SETTINGS]);
        let files = Vec::from_iter(names.map(|name| folder.join(name)).filter(|it| it.exists()));
        if let Some(first) = files.first() {
            plan.change(t!("Remove the plugin {value}", value = first.display()), move || {
                files.iter().try_for_each(|file| remove_file(file))?;
                let _ = fs::remove_dir_all(folder.join("otolith/__pycache__"));
                // A folder that holds anything else stays.
                let _ =
                    fs::remove_dir(folder.join("otolith")).and_then(|()| fs::remove_dir(&folder));
                Ok(())
            });
        }
    }

    fn folder(&self, environment: &Environment) -> Result<PathBuf> {
        Ok(folder(self.host, environment)?.join(self.folder))
    }

    fn installed(&self, environment: &Environment) -> Result<Option<HookCommand>> {
        let path = self.folder(environment)?.join(SETTINGS);
        let Some(text) = read_text(&path)? else { return Ok(None) };
        // Settings that can't be read may have named a lesser profile, so they are not replaced.
        let settings: Value = serde_json::from_str(&text).map_err(|cause| {
            Error::invalid(t!("{path} is not valid JSON ({cause})", cause, path = path.display()))
                .hint(t!("mend it or delete it, and run `otolith setup` again"))
        })?;
        let options = words(&settings["options"]);
        Ok(Some(HookCommand {
            program: settings["program"].as_str().unwrap_or_default().into(),
            workspace: options.windows(2).find(|it| it[0] == "--workspace").map(|it| it[1].into()),
            profile: profile_in(&options),
            is_plain: true,
        }))
    }

    /// The profile of the owner's MCP entry. `None` with no entry, `Some(None)` if it names none.
    fn owners_server(&self, environment: &Environment) -> Result<Option<Option<String>>> {
        let (names, key) = self.servers;
        for name in names {
            let path = folder(self.host, environment)?.join(name);
            let text = read_text(&path)?.unwrap_or_default();
            let config: Value = match json5::from_str(&text) {
                Ok(config) => config,
                // OpenCode fills in `{env:NAME}` before it parses, so its config need not be JSON.
                Err(_) if !text.contains("otolith") => continue,
                Err(cause) => {
                    let message =
                        t!("{path} is not valid JSON ({cause})", cause, path = path.display());
                    return Err(Error::invalid(message).hint(t!("mend it, and run this again")));
                }
            };
            if let Some(server) = config[key].get("otolith") {
                return Ok(Some(profile_in(
                    &[words(&server["command"]), words(&server["args"])].concat(),
                )));
            }
        }
        Ok(None)
    }
}

fn words(list: &Value) -> Vec<&str> {
    list.as_array().into_iter().flatten().filter_map(Value::as_str).collect()
}
