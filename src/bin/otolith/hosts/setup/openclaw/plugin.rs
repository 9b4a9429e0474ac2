//! The plugin's files, which are built into this program, and the host's link to them.

use std::fs;
use std::path::{Path, PathBuf};

use otolith::Result;
use otolith::internal::{IoContext, OpenClaw, update_file};
use serde_json::json;

use super::{ENTRY, Program, SetupPlan, setting, strings};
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
    "locate.js",
    "openclaw.plugin.json",
    "package.json",
    "recall.js",
    "skills/otolith/SKILL.md",
    "tools.js",
];

const FOLDER: &str = "otolith-plugin";
const LINKS: &str = "plugins.load.paths";

fn folder(host: &OpenClaw) -> PathBuf {
    host.state.join(FOLDER)
}

/// Where the host has unpacked the plugin, if the owner installed it from ClawHub or an archive.
fn unpacked(host: &OpenClaw) -> Option<PathBuf> {
    Some(host.state.join("extensions").join("otolith")).filter(|folder| folder.is_dir())
}

/// Goes by the folder's name alone, since the host may store the path resolved, or with `~` in it.
fn is_linked(host: &OpenClaw) -> bool {
    strings(host, LINKS).iter().any(|path| path.ends_with(FOLDER))
}

pub fn is_installed(host: &OpenClaw) -> bool {
    is_linked(host) || unpacked(host).is_some()
}

fn is_current(folder: &Path) -> bool {
    FILES
        .iter()
        .all(|(name, text)| fs::read(folder.join(name)).is_ok_and(|it| it == text.as_bytes()))
}

pub fn install(plan: &mut SetupPlan, host: &OpenClaw, program: &Program) -> Result<()> {
    if let Some(theirs) = unpacked(host) {
        unlink(plan, host, program);
        remove_files(plan, host);
        if !is_current(&theirs) {
            plan.note(
                t!("The plugin that you installed is from another version of otolith. Update it, or run\n\
                 `openclaw plugins uninstall otolith` and then this again, to get the built-in one."),
            );
        }
        return Ok(());
    }
    let folder = folder(host);
    let path = path_text(&folder)?;
    let stale = !is_current(&folder);
    if stale {
        plan.change(t!("Write the plugin to {path}", path), move || {
            FILES.iter().try_for_each(|(name, text)| {
                update_file(&folder.join(name), |_| Ok(Some(text.to_string())))
            })
        });
    }
    let allowed = strings(host, "plugins.allow");
    if stale || !is_linked(host) || !(allowed.is_empty() || allowed.contains(&"otolith")) {
        let program = program.clone();
        plan.change(t!("Install it, with `openclaw plugins install --link`"), move || {
            let flags = ["--force", "--accept-capabilities"];
            program.run(&[&["plugins", "install", "--link", &path], &flags[..]].concat()).map(drop)
        });
    }
    Ok(())
}

/// The host refuses a config that names a missing plugin, so the files go last.
pub fn uninstall(plan: &mut SetupPlan, host: &OpenClaw, program: &Program) {
    if unpacked(host).is_some() {
        unlink(plan, host, program);
    }
    if is_installed(host) {
        let program = program.clone();
        plan.change(t!("Uninstall the plugin, with `openclaw plugins uninstall`"), move || {
            program.run(&["plugins", "uninstall", "otolith", "--force"]).map(drop)
        });
    }
    // Uninstalling leaves `enabled: false` in the plugin's entry.
    if is_installed(host) || !setting(host, ENTRY).is_null() {
        let program = program.clone();
        plan.attempt(t!("Unset {entry}", entry = ENTRY), move || {
            program.run(&["config", "unset", ENTRY]).map(drop)
        });
    }
    remove_files(plan, host);
}

/// With two copies, the host loads only the linked one, and can update or uninstall neither.
fn unlink(plan: &mut SetupPlan, host: &OpenClaw, program: &Program) {
    if is_linked(host) {
        let mut others = strings(host, LINKS);
        others.retain(|path| !path.ends_with(FOLDER));
        let batch = json!([{ "path": LINKS, "value": others }]).to_string();
        let program = program.clone();
        plan.change(
            t!("Take the second copy of the plugin out of {links}", links = LINKS),
            move || program.run(&["config", "set", "--batch-json", &batch]).map(drop),
        );
    }
}

fn remove_files(plan: &mut SetupPlan, host: &OpenClaw) {
    let folder = folder(host);
    if folder.exists() {
        plan.change(t!("Remove {folder}", folder = folder.display()), move || {
            fs::remove_dir_all(&folder).cannot("remove", &folder)
        });
    }
}
