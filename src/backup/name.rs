//! The names of backups, ours and the other skills'.

use std::path::Path;
use std::sync::LazyLock;

use regex::Regex;

pub(super) const OURS: &str = "otolith";
/// The reason in the name of a tick's backup.
pub(crate) const DAILY: &str = "daily";

pub(super) static NAME: LazyLock<Regex> = LazyLock::new(|| {
    let pattern = r"(?x) ^(?<maker>otolith|memory|memory-auto-before-restore|auto-backup)
        -(?<day>[0-9]{8}) (?:-(?<time>[0-9]{6}))? (?:_(?<turn>[0-9]+))? 
        (?:-(?<reason>[a-z-]+?))?? (?:-of-(?<tag>[a-z]{8}))? (?<empty>-empty)?
        (?:\.(?<check>[0-9a-f]{8}))? \.(?:tar\.gz|zip) (?<age>\.age)?$";
    Regex::new(pattern).expect("the pattern is valid")
});

pub(super) fn is_backup_name(name: &str) -> bool {
    // The test of the ending spares most callers the regex.
    [".gz", ".zip", ".age"].iter().any(|ending| name.ends_with(ending)) && NAME.is_match(name)
}

pub(super) fn is_ours(file: &Path) -> bool {
    let name = file.file_name().and_then(|name| name.to_str());
    name.is_some_and(|name| name.starts_with(OURS) && is_backup_name(name))
}
