//! The binary, run as a user runs it. One test program, because each costs a link.

mod http_mock;
mod mcp_client;
mod support;
mod transcripts;

mod agenda;
mod backup;
mod backup_restore;
mod backup_safety;
mod caches;
mod capture;
mod chinese;
mod context;
mod corrections;
mod hooks;
mod hosts;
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
mod projects;
#[cfg(target_os = "linux")]
mod reliability;
mod safety;
mod search;
mod setup;
mod sharing;
mod skills;
mod standing;
mod systems;
mod transfer;
mod upkeep;
