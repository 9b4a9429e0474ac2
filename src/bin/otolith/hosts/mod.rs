//! The agents that otolith is wired into: setting that up, and answering their hooks.

pub mod claude_plugin;
pub mod hook;
pub mod setup;
pub mod status;

use std::path::PathBuf;

use clap::builder::{PossibleValue, PossibleValuesParser, TypedValueParser};
pub use otolith::internal::Host;
use otolith::{Environment, Error, Result};

/// A host as an argument. The name of its program is taken too.
pub fn as_value(host: Host) -> PossibleValue {
    PossibleValue::new(host.name()).alias(host.program())
}

pub fn parser() -> impl TypedValueParser<Value = Host> {
    PossibleValuesParser::new(Host::ALL.map(as_value)).try_map(|word| {
        let is_named = |host: &Host| as_value(*host).matches(&word, false);
        Host::ALL.into_iter().find(is_named).ok_or("it is not a host")
    })
}

/// Where a host keeps its settings.
fn folder(host: Host, environment: &Environment) -> Result<PathBuf> {
    host.folder(environment).ok_or_else(no_home)
}

fn home(environment: &Environment) -> Result<PathBuf> {
    environment.home().ok_or_else(no_home)
}

fn no_home() -> Error {
    Error::invalid(t!("HOME is not set")).hint(t!("set it to your home folder"))
}
