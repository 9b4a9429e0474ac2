//! What an archive holds, checked against its manifest.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use super::archive::{Member, Source};
use super::keys::Opener;
use super::refusal::refused;
use super::{Site, legacy, name};
use crate::store::journal::Attributes;
use crate::store::root;
use crate::{Error, Result};

/// The last member, since the hashes are known only once the files have streamed by.
pub(super) const MANIFEST: &str = "otolith-manifest.json";
pub(super) const VERSION: u32 = 1;

#[derive(Serialize, Deserialize)]
pub(super) struct Manifest {
    pub version: u32,
    pub created: Timestamp,
    /// The files and folders that were looked at: what isn't listed under them didn't exist.
    pub roots: Vec<String>,
    /// Each file's hash, by path.
    pub sha256: BTreeMap<String, String>,
    #[serde(default)]
    pub attributes: BTreeMap<String, Attributes>,
    /// Files and folders that did exist, but are not in the archive.
    #[serde(default)]
    pub left_out: Vec<String>,
}

/// An archive that was read to its end and found whole.
pub(crate) struct Contents {
    /// Only our own archives have a manifest, and say when they were made.
    pub created: Option<Timestamp>,
    pub(super) roots: Vec<String>,
    /// By path in the workspace.
    pub(super) files: BTreeMap<String, Packed>,
    pub(super) attributes: BTreeMap<String, Attributes>,
    pub(super) left_out: Vec<String>,
}

pub(super) struct Packed {
    /// Its name in the archive.
    pub member: String,
    pub hash: String,
}

impl Contents {
    pub fn verify(site: Site, path: &Path, opener: &Opener) -> Result<Self> {
        Self::read(&Source::new(site, path, opener), |member| member.stream(|_| Ok(())))
    }

    /// Reads and checks an archive. `hash` is given each file but the manifest, and may inspect it.
    pub(super) fn read(
        source: &Source,
        mut hash: impl FnMut(Member) -> Result<String>,
    ) -> Result<Self> {
        let mut manifest = None;
        let mut hashes = BTreeMap::new();
        source.each(|member| {
            if member.name == MANIFEST {
                manifest = Some(member.whole()?.0);
            } else {
                hashes.insert(member.name.clone(), hash(member)?);
            }
            Ok(())
        })?;
        let contents = match manifest {
            Some(manifest) => Self::listed(source.path, &manifest, hashes)?,
            None if name::is_ours(source.path) => {
                return Err(refused(source.path, t!("its manifest is missing")));
            }
            None => Self::unlisted(hashes, &legacy::lobster_folder(source.site.root, source.path))
                .map_err(|cause| refused(source.path, cause))?,
        };
        let mut folders = contents
            .files
            .keys()
            .flat_map(|path| path.match_indices('/').map(|(end, _)| &path[..end]));
        match folders.find(|folder| contents.files.contains_key(*folder)) {
            Some(path) => Err(refused(source.path, t!("{path} is both a file and a folder", path))),
            None => Ok(contents),
        }
    }

    pub fn file_count(&self) -> usize {
        self.files.len()
    }

    /// Another skill's archive. `hashes` is by member name.
    fn unlisted(hashes: BTreeMap<String, String>, lobster: &str) -> Result<Self, String> {
        let mut roots = BTreeSet::new();
        let mut files = BTreeMap::new();
        for (member, hash) in
            hashes.into_iter().filter(|(member, _)| !legacy::is_macos_extra(member))
        {
            let Some((root, path)) = legacy::place(&member, lobster) else {
                return Err(t!(
                    "it has no manifest, and {member} is no part of a memU-lite or Lobster backup",
                    member
                ));
            };
            roots.insert(root);
            if let Some(twin) = files.insert(path, Packed { member, hash }) {
                return Err(t!("{member} is in it twice", member = twin.member));
            }
        }
        if files.is_empty() {
            return Err(t!("it is empty").into());
        }
        let roots = roots.into_iter().collect();
        Ok(Self { created: None, roots, files, attributes: BTreeMap::new(), left_out: Vec::new() })
    }

    fn listed(path: &Path, manifest: &[u8], hashes: BTreeMap<String, String>) -> Result<Self> {
        #[derive(Deserialize)]
        struct Header {
            version: u32,
        }
        let unreadable = |cause| refused(path, t!("its manifest is damaged ({cause})", cause));
        let Header { version } = serde_json::from_slice(manifest).map_err(unreadable)?;
        if version > VERSION {
            return Err(Error::conflict(t!(
                "{path} is from a newer otolith",
                path = path.display()
            ))
            .hint(t!("upgrade otolith")));
        }
        let manifest: Manifest = serde_json::from_slice(manifest).map_err(unreadable)?;
        if let Some(name) = manifest.sha256.keys().find(|name| !hashes.contains_key(*name)) {
            return Err(refused(path, t!("{name} is in its manifest, but missing", name)));
        }
        let mut files = BTreeMap::new();
        for (name, hash) in hashes {
            let fault = match manifest.sha256.get(&name) {
                None => t!("is not in its manifest"),
                Some(listed) if *listed != hash => t!("does not match its hash"),
                Some(_) if !manifest.roots.iter().any(|root| root::is_under(&name, root)) => {
                    t!("is outside what a backup holds")
                }
                Some(_) => {
                    files.insert(name.clone(), Packed { member: name, hash });
                    continue;
                }
            };
            return Err(refused(path, format!("{name} {fault}")));
        }
        let Manifest { created, roots, attributes, left_out, .. } = manifest;
        Ok(Self { created: Some(created), roots, files, attributes, left_out })
    }
}
