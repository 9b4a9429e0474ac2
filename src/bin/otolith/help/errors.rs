//! Usage errors from the catalogue of messages, since clap has them in English alone.

use std::error::Error as _;

use clap::error::{ContextKind, ErrorKind};

/// A usage error, translated. `None` for help, the version and rare errors, which clap prints.
pub fn in_catalogue(error: &clap::Error) -> Option<String> {
    let part = |kind| error.get(kind).map(ToString::to_string).filter(|text| !text.is_empty());
    let name =
        part(ContextKind::InvalidArg).or(part(ContextKind::InvalidSubcommand)).unwrap_or_default();
    let problem = match (error.kind(), part(ContextKind::InvalidValue)) {
        (ErrorKind::InvalidSubcommand, _) => t!("there is no command {name:?}", name),
        (ErrorKind::UnknownArgument, _) => t!("{name:?} is not expected here", name),
        (ErrorKind::MissingRequiredArgument, _) => t!("{name} is missing", name),
        (ErrorKind::MissingSubcommand, _) => t!("{name} needs a command", name),
        (ErrorKind::ArgumentConflict, _) => {
            t!("{name} can't be used with {other}", name, other = part(ContextKind::PriorArg)?)
        }
        (ErrorKind::InvalidValue, None) => t!("{name} needs a value", name),
        (
            ErrorKind::InvalidValue | ErrorKind::ValueValidation | ErrorKind::TooManyValues,
            Some(value),
        ) => {
            t!("{value:?} is not a valid value for {name}", value, name)
        }
        _ => return None,
    };
    let suggestions =
        [ContextKind::SuggestedSubcommand, ContextKind::SuggestedArg, ContextKind::SuggestedValue];
    let lines = [
        Some(t!("error: {error}", error = problem)),
        error.source().map(ToString::to_string),
        part(ContextKind::ValidValue).map(|names| t!("use one of {names}", names)),
        suggestions.into_iter().find_map(part).map(|name| t!("did you mean {name}?", name)),
        Some(t!("--help says more.").into()),
    ];
    Some(Vec::from_iter(lines.into_iter().flatten()).join("\n"))
}
