//! The command line's own words: its help, with the commands in groups, and its usage errors.

mod errors;

use std::path::PathBuf;
use std::process::ExitCode;

use clap::{Arg, ArgAction, Command};
use otolith::Messages;
use otolith::internal::Language;

use crate::app::{App, Globals};
use crate::{commands, terminal};

/// Answers arguments that are no command to run. Help goes to stdout, and an error exits with 2.
pub fn print(command: Command) -> ExitCode {
    let words = Vec::from_iter(std::env::args_os());
    let workspace = words.iter().skip_while(|word| *word != "--workspace").nth(1);
    let globals = Globals {
        workspace: workspace.map(PathBuf::from),
        json: words.iter().any(|word| word == "--json"),
        ..Globals::default()
    };
    let _ = App::new(globals, std::env::vars_os().collect()).config();
    let error = match worded(command).try_get_matches_from(words) {
        Err(error) => error,
        Ok(_) => clap::Error::new(clap::error::ErrorKind::InvalidValue),
    };
    match errors::in_catalogue(&error).filter(|_| Language::spoken() != Language::English) {
        Some(text) => terminal::note(&text),
        None => drop(error.print()),
    }
    ExitCode::from(error.exit_code() as u8)
}

/// The whole tree of commands, in the reader's language.
fn worded(mut command: Command) -> Command {
    if Language::spoken() != Language::English {
        command.build();
        command = translated(command, &|text| Messages::word(text).into());
    }
    let template = format!(
        "{{about-with-newline}}\n{} {{usage}}\n\n{}{}\n{{options}}",
        t!("Usage:"),
        groups(&command),
        t!("Options:")
    );
    command.help_template(template)
}

/// The commands under their headings, since clap can only list them under one.
fn groups(command: &Command) -> String {
    let line = |name: &String| {
        let about = command.find_subcommand(name).and_then(Command::get_about);
        format!("  {name:<12} {}\n", about.map(ToString::to_string).unwrap_or_default())
    };
    let group = |(heading, names): (&str, Vec<String>)| {
        format!("{heading}\n{}\n", String::from_iter(names.iter().map(line)))
    };
    commands::groups().into_iter().map(group).collect()
}

/// `command`, which must be built, with `say` applied to every text of its help.
pub fn translated(mut command: Command, say: &dyn Fn(&str) -> String) -> Command {
    let about = command.get_about().map(|text| say(&text.to_string()));
    let long_about = command.get_long_about().map(|text| paragraphs(&text.to_string(), say));
    if let Some(about) = about {
        command = command.about(about);
    }
    if let Some(long_about) = long_about {
        command = command.long_about(long_about);
    }
    let template = format!("{{about-with-newline}}\n{} {{usage}}\n\n{{all-args}}", t!("Usage:"));
    command
        .help_template(template)
        .subcommand_help_heading(t!("Commands"))
        .mut_args(|arg| translated_arg(arg, say))
        .mut_subcommands(|subcommand| translated(subcommand, say))
}

fn paragraphs(text: &str, say: &dyn Fn(&str) -> String) -> String {
    Vec::from_iter(text.split("\n\n").map(say)).join("\n\n")
}

/// clap's own notes on defaults and possible values are English, so they are written here instead.
fn translated_arg(arg: Arg, say: &dyn Fn(&str) -> String) -> Arg {
    let heading = match arg.get_help_heading() {
        Some(heading) => Messages::word(heading).to_string(),
        None if arg.is_positional() => t!("Arguments").into(),
        None => t!("Options").into(),
    };
    let mut help = match arg.get_action() {
        ArgAction::Help => t!("Print help").into(),
        _ if arg.is_hide_set() => return arg,
        _ => arg.get_help().map(|help| say(&help.to_string())).unwrap_or_default(),
    };
    let arg = arg.help_heading(&*heading.leak()).long_help(None);
    if !arg.get_action().takes_values() {
        return arg.help(help);
    }
    for value in arg.get_possible_values() {
        let about = value.get_help().map(|about| format!("  {}", say(&about.to_string())));
        help += &format!("\n- {}{}", value.get_name(), about.unwrap_or_default());
    }
    for value in arg.get_default_values() {
        help += &t!(" [default: {value}]", value = value.to_string_lossy());
    }
    arg.hide_possible_values(true).hide_default_value(true).help(help.trim_start().to_string())
}
