//! The binary, run as a user runs it. One test program, because each costs a link.

mod support;

#[cfg(unix)]
mod backup;
#[cfg(unix)]
mod backup_restore;
mod items;
mod meaning;
#[cfg(target_os = "linux")]
mod reliability;
mod search;
