//! The plugin's files, which are built into this program, and the host's link to them.

use std::fs;
use std::path::PathBuf;

use otolith::Result;
use otolith::internal::{IoContext, OpenClaw, update_file};

use super::{ENTRY, Plan, Program, setting, strings};
use crate::hosts::setup::path_text;

macro_rules! embed {
    ($($name:literal),+ $(,)?) => {
        &[$(($name, include_str!(concat!(env!("CARGO_MANIFEST_DIR"), "/plugin/openclaw/", $name)))),+]
    };
}

const FILES: &[(&str, &str)] = embed![
    "audience.js",
    "binary.js",
    "capture.js",
    "guard.js",
    "index.js",
    "openclaw.plugin.json",
    "package.json",
    "recall.js",
    "skills/otolith/SKILL.md",
    "tools.js",
];

const FOLDER: &str = "otolith-plugin";

fn folder(host: &OpenClaw) -> PathBuf {
    host.state.join(FOLDER)
}

/// By its name alone, since the host may store the path with links followed or `~` in it.
pub fn is_linked(host: &OpenClaw) -> bool {
    strings(host, "plugins.load.paths").iter().any(|path| path.ends_with(FOLDER))
}

pub fn install(plan: &mut Plan, host: &OpenClaw, program: &Program) -> Result<()> {
    let folder = folder(host);
    let path = path_text(&folder)?;
    let is_current = |(name, text): &(&str, &str)| {
        fs::read(folder.join(name)).is_ok_and(|bytes| bytes == text.as_bytes())
    };
    let stale = !FILES.iter().all(is_current);
    if stale {
        plan.change(format!("Write the plugin to {path}"), move || {
            FILES.iter().try_for_each(|(name, text)| {
                update_file(&folder.join(name), |_| Ok(Some(text.to_string())))
            })
        });
    }
    let allowed = strings(host, "plugins.allow");
    if stale || !is_linked(host) || !(allowed.is_empty() || allowed.contains(&"otolith")) {
        let program = program.clone();
        plan.change("Install it, with `openclaw plugins install --link`", move || {
            let flags = ["--force", "--accept-capabilities"];
            program.run(&[&["plugins", "install", "--link", &path], &flags[..]].concat()).map(drop)
        });
    }
    Ok(())
}

/// The host refuses a config that names a missing plugin, so the files go last.
pub fn uninstall(plan: &mut Plan, host: &OpenClaw, program: &Program) {
    if is_linked(host) {
        let program = program.clone();
        plan.change("Uninstall the plugin, with `openclaw plugins uninstall`", move || {
            program.run(&["plugins", "uninstall", "otolith", "--force"]).map(drop)
        });
    }
    // Uninstalling leaves `enabled: false` there.
    if is_linked(host) || !setting(host, ENTRY).is_null() {
        let program = program.clone();
        plan.attempt(format!("Unset {ENTRY}"), move || {
            program.run(&["config", "unset", ENTRY]).map(drop)
        });
    }
    let folder = folder(host);
    if folder.exists() {
        plan.change(format!("Remove {}", folder.display()), move || {
            fs::remove_dir_all(&folder).cannot("remove", &folder)
        });
    }
}
