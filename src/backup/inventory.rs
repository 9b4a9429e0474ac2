//! The files that go into a backup, and the odd ones that are left out so that the rest can.

use std::collections::BTreeMap;
use std::io;

use crate::limits;

/// An upper bound on a file's headers and its lines in the manifest, apart from its name.
const OVERHEAD: u64 = 2048;

#[derive(Default)]
pub(super) struct Inventory {
    /// Each file's size, by path.
    pub files: BTreeMap<String, u64>,
    /// Files and folders, each with the reason.
    pub left_out: BTreeMap<String, String>,
}

impl Inventory {
    pub fn leave_out(&mut self, path: String, reason: &str) {
        self.files.remove(&path);
        self.left_out.insert(path, reason.into());
    }

    pub fn leave_out_unreadable(&mut self, path: String, cause: &io::Error) {
        self.leave_out(path, &t!("it can't be read ({kind})", kind = cause.kind()));
    }

    /// Leaves out the largest files until a restore would accept the archive.
    pub fn fit_into(&mut self, limit: u64) {
        let mut costs: Vec<(u64, String)> =
            self.files.iter().map(|(path, size)| (cost(path, *size), path.clone())).collect();
        costs.sort();
        let mut total = OVERHEAD;
        for (number, (cost, path)) in costs.into_iter().enumerate() {
            total = total.saturating_add(cost);
            if total > limit {
                let reason = t!(
                    "the backup would pass {limit} MiB with it; move it, or raise limit_mib under [backup]",
                    limit = limit >> 20
                );
                self.leave_out(path, &reason);
            } else if number >= limits::BACKUP_FILES {
                self.leave_out(
                    path,
                    &t!("a backup holds {backup_files} files", backup_files = limits::BACKUP_FILES),
                );
            }
        }
    }

    pub fn warnings(&self) -> Vec<String> {
        self.left_out
            .iter()
            .map(|(path, why)| t!("{path} was left out, as {why}", path, why))
            .collect()
    }
}

fn cost(path: &str, size: u64) -> u64 {
    size.saturating_add(OVERHEAD + 3 * path.len() as u64)
}

/// Tries a read twice, so that a passing error doesn't keep a file out of a backup.
pub(super) fn twice<T, E>(read: impl Fn() -> Result<T, E>) -> Result<T, E> {
    read().or_else(|_| read())
}
