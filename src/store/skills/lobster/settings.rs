//! The two settings of Lobster's that are worth knowing. Only names ever leave these files.

use serde::Serialize;

use crate::Error;
use crate::store::root::Root;
use crate::store::skills::json::{self, JsonShape, Node};
use crate::text::{markdown, secrets};

const NAME_CHARACTERS: usize = 60;

/// One of Lobster's roles as a profile for the config. Only the owner applies it.
#[derive(Debug, Clone, Serialize)]
pub struct ProposedProfile {
    pub name: String,
    pub read: Vec<String>,
    pub write: bool,
    /// The table to paste.
    pub toml: String,
}

/// The names of the skills in Lobster's registry.
pub(crate) fn registry(root: &Root, warnings: &mut Vec<String>) -> Vec<String> {
    let tops = read(root, "SKILLS/registry.json", warnings);
    let lists =
        tops.iter().map(|top| top.member(&["skills", "registry", "installed"]).unwrap_or(top));
    lists.flat_map(named_children).map(|(name, _)| name).collect()
}

/// A profile for each of Lobster's roles.
pub(crate) fn proposed_profiles(root: &Root, warnings: &mut Vec<String>) -> Vec<ProposedProfile> {
    let tops = read(root, "CONFIG/permissions.json", warnings);
    let lists = tops
        .iter()
        .map(|top| top.member(&["roles", "permissions", "users", "profiles"]).unwrap_or(top));
    lists.flat_map(named_children).map(|(name, role)| propose(root, name, role)).collect()
}

fn propose(root: &Root, name: String, role: &Node) -> ProposedProfile {
    let write = grants(role, &["write", "canwrite", "readwrite", "rw", "all", "*", "admin", "写"]);
    let mut read = Vec::new();
    if write || grants(role, &["read", "canread", "readonly", "r", "读"]) {
        read = vec!["MEMORY.md".to_string(), "memory".to_string()];
        read.extend(super::roots(root));
    }
    let paths: toml_edit::Array = read.iter().collect();
    let toml =
        format!("[profiles.{}]\nread = {paths}\nwrite = {write}\n", toml_edit::Key::new(&name));
    ProposedProfile { name, read, write, toml }
}

/// Whether a role grants one of `rights`: `["read"]`, `{"read": true}` or `{"allow": ["read"]}`.
fn grants(node: &Node, rights: &[&str]) -> bool {
    let names_right =
        |value: &str| rights.contains(&&*value.to_lowercase().replace(['-', '_'], ""));
    match node.scalar() {
        _ if node.has_key(&["deny", "denied", "forbidden", "blocked", "cannot"]) => false,
        Some("true") => node.has_key(rights),
        Some(value) => names_right(value),
        None => node.children.iter().any(|child| grants(child, rights)),
    }
}

/// Members by their key, and elements by their own text or name.
fn named_children(list: &Node) -> impl Iterator<Item = (String, &Node)> {
    list.children.iter().filter_map(|child| {
        let name = match list.shape {
            JsonShape::Object
                if child.has_key(&[
                    "version",
                    "$schema",
                    "updated",
                    "updatedat",
                    "lastupdated",
                ]) =>
            {
                None
            }
            JsonShape::Object => Some(child.key.as_str()),
            _ => child.member(&["name", "id", "role"]).unwrap_or(child).scalar(),
        };
        let name = markdown::one_line(name?);
        (!name.is_empty())
            .then(|| (markdown::shorten(&secrets::mask(&name).text, NAME_CHARACTERS), child))
    })
}

fn read(root: &Root, name: &str, warnings: &mut Vec<String>) -> Vec<Node> {
    let parse = |path: String| {
        let text = root.read_text(&path)?.unwrap_or_default();
        json::parse(&text)
            .map_err(|cause| Error::damaged(t!("{path} is not valid JSON ({cause})", path, cause)))
    };
    let parsed = super::roots(root).into_iter().map(|folder| parse(format!("{folder}/{name}")));
    parsed.filter_map(|top| top.map_err(|error| warnings.push(error.to_string())).ok()?).collect()
}
