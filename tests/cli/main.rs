//! The binary, run as a user runs it. One test program, because each costs a link.

mod http_mock;
mod mcp_client;
mod support;
mod transcripts;

mod agenda;
#[cfg(unix)]
mod backup;
#[cfg(unix)]
mod backup_restore;
#[cfg(unix)]
mod backup_safety;
mod capture;
mod context;
mod corrections;
mod hooks;
mod items;
mod judge;
mod links;
mod manual;
mod mcp;
mod meaning;
mod migration;
mod moving;
mod notes;
mod page;
#[cfg(unix)]
mod projects;
#[cfg(target_os = "linux")]
mod reliability;
mod safety;
mod search;
mod setup;
#[cfg(unix)]
mod sharing;
mod skills;
mod standing;
mod transfer;
mod upkeep;
