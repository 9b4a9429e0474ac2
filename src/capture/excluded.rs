//! The folders in which nothing is captured or told.

use std::path::Path;

use globset::{GlobBuilder, GlobSet, GlobSetBuilder};

use crate::store::files;
use crate::{Environment, Error, Result};

/// `exclude` under `[capture]`. Each glob takes in the folders below what it matches.
pub(crate) struct Excluded(GlobSet);

impl Excluded {
    pub fn new(patterns: &[String], environment: &Environment) -> Result<Self> {
        let invalid = |cause: globset::Error| {
            Error::invalid(format!("[capture] exclude: {cause}")).hint(t!("mend it in the config"))
        };
        let mut set = GlobSetBuilder::new();
        for pattern in patterns.iter().map(|pattern| pattern.trim()).filter(|it| !it.is_empty()) {
            let path = environment.expand_home(pattern);
            for spelling in spellings(&path) {
                let folder = spelling.trim_end_matches("/**").trim_end_matches('/');
                let is_rooted = spelling.starts_with('/') || folder.contains(':');
                let folder = if is_rooted { folder.into() } else { format!("**/{folder}") };
                // A folder's own name may have brackets in it.
                for folder in [globset::escape(&folder), folder] {
                    for glob in [format!("{folder}/**"), folder] {
                        let mut glob = GlobBuilder::new(&glob);
                        set.add(
                            glob.literal_separator(true)
                                .case_insensitive(true)
                                .build()
                                .map_err(invalid)?,
                        );
                    }
                }
            }
        }
        set.build().map(Self).map_err(invalid)
    }

    pub fn has(&self, folder: &Path) -> bool {
        !self.0.is_empty() && spellings(folder).any(|spelling| self.0.is_match(spelling))
    }
}

/// A path as it was given, and with the links in its longest existing start resolved.
fn spellings(path: &Path) -> impl Iterator<Item = String> {
    let resolved = path
        .ancestors()
        .filter(|start| start.is_absolute())
        .find_map(|start| Some(start.canonicalize().ok()?.join(path.strip_prefix(start).ok()?)));
    let paths = [Some(path.to_path_buf()), resolved].into_iter().flatten();
    paths.map(|path| files::as_written(&path).to_string_lossy().replace('\\', "/"))
}
