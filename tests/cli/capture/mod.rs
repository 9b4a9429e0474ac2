//! `scan`, as far as the raw layer.

mod claude_code;
mod codex;
mod coding_agents;
mod discovery;
mod discretion;
mod exactly_once;
mod files;
mod library;
mod noise;
mod notices;
mod owners;
mod stores;
mod work;

const MAIN: &str = "agent:main:main";
