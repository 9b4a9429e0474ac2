//! `scan`, as far as the raw layer.

mod coding_agents;
mod discovery;
mod discretion;
mod exactly_once;
mod files;
mod library;
mod noise;
mod owners;

const MAIN: &str = "agent:main:main";
