//! Backups: archives that `tar`, `unzip` and `age` open, and restores that are all or nothing.

mod archive;
mod contents;
pub(crate) mod folder;
mod inventory;
pub(crate) mod keys;
mod legacy;
pub(crate) mod name;
mod owner;
pub(crate) mod prune;
mod refusal;
pub(crate) mod restore;
mod scope;
mod site;
pub(crate) mod snapshot;

use serde::Deserialize;

pub use archive::Format;
pub(crate) use contents::Contents;
pub(crate) use site::Site;

/// The `[backup]` table of the config.
#[derive(Debug, Clone, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct BackupSettings {
    folder: Option<String>,
    pub format: Format,
    /// `age` public keys. With any, every backup is encrypted.
    pub recipients: Vec<String>,
    pub keep_days: u32,
    /// The most that an archive may unpack to.
    limit_mib: u32,
}

impl Default for BackupSettings {
    fn default() -> Self {
        Self {
            folder: None,
            format: Format::TarGz,
            recipients: Vec::new(),
            keep_days: 30,
            limit_mib: 2048,
        }
    }
}

impl BackupSettings {
    fn limit_bytes(&self) -> u64 {
        u64::from(self.limit_mib) << 20
    }
}
