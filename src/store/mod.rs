//! The files: their formats, the lock, and safe writes.

pub(crate) mod category;
pub(crate) mod copies;
pub(crate) mod daily_log;
pub(crate) mod decisions;
pub(crate) mod document;
pub(crate) mod files;
pub(crate) mod forgotten;
pub(crate) mod format;
pub(crate) mod indexes;
pub(crate) mod item;
pub(crate) mod journal;
pub(crate) mod lock;
mod machine;
pub(crate) mod machine_config;
pub(crate) mod marked;
pub(crate) mod memory_file;
pub(crate) mod place;
pub(crate) mod raw;
pub(crate) mod root;
pub(crate) mod skills;
pub(crate) mod source;
pub(crate) mod sources;
pub(crate) mod state;
pub(crate) mod subject;
pub(crate) mod told;
pub(crate) mod topics;
pub(crate) mod working;
