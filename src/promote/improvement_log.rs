//! `memory/improvement_log.md`: lessons, and the owner's corrections of the agent, by day.

use jiff::civil::Date;

use crate::store::daily_log::Entry;
use crate::store::lock::WriteLock;
use crate::store::{files, topics};
use crate::{Config, Result};

const PATH: &str = "memory/improvement_log.md";

/// Appends those that it doesn't have yet.
pub(crate) fn append(config: &Config, lock: &WriteLock, lessons: &[(Date, Entry)]) -> Result<()> {
    if lessons.is_empty() {
        return Ok(());
    }
    if !config.root.join(PATH).exists() {
        files::append(
            &config.root.prepare(PATH)?,
            config.language.pick("# Improvement log\n", "# 改进记录\n"),
        )?;
    }
    topics::extend(config, lock, PATH, lessons).map(drop)
}
