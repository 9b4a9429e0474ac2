mod found;
mod language;

use std::sync::LazyLock;

use clap::ValueEnum;
use clap::builder::PossibleValue;
use otolith::internal::Holdings;
use otolith::{Error, ErrorKind, Result};
use serde::Serialize;

use crate::app::App;
use crate::hosts::setup::{self, Choices, Scheduler, Setup, SetupPlan, Wish};
use crate::hosts::{self, Host};
use crate::{npm, terminal};

/// Wire otolith into your agents
///
/// It shows what it would change and asks first. Repeating it is harmless.
#[derive(clap::Args)]
pub struct Args {
    /// Without one, every host that is found
    target: Option<Target>,
    /// Only show what would change
    #[arg(long)]
    dry_run: bool,
    /// Undo it; your memories stay
    #[arg(long)]
    remove: bool,
    /// Don't ask
    #[arg(long, short)]
    yes: bool,
    /// For all but OpenClaw and `schedule`: the profile that the agent gets [default: the one it has, or owner]
    #[arg(long = "as", value_name = "PROFILE")]
    agent_profile: Option<String>,
    /// For `schedule`: what runs `tick` [default: the system's own]
    #[arg(long)]
    scheduler: Option<Scheduler>,
    #[command(flatten)]
    lending: Wish,
    #[command(flatten)]
    openclaw: Choices,
}

#[derive(Clone, Copy)]
enum Target {
    Host(Host),
    Schedule,
    Mcp,
}

impl ValueEnum for Target {
    fn value_variants<'a>() -> &'a [Self] {
        static ALL: LazyLock<Vec<Target>> = LazyLock::new(|| {
            Host::ALL.map(Target::Host).into_iter().chain([Target::Schedule, Target::Mcp]).collect()
        });
        &ALL
    }

    fn to_possible_value(&self) -> Option<PossibleValue> {
        Some(match *self {
            Self::Host(host) => hosts::as_value(host).help(host.wiring()),
            Self::Schedule => PossibleValue::new("schedule")
                .help("Upkeep every 15 minutes, for those without OpenClaw's cron"),
            Self::Mcp => {
                PossibleValue::new("mcp").help("Print the lines to paste into any other MCP client")
            }
        })
    }
}

#[derive(Serialize)]
struct Report<'a> {
    applied: bool,
    targets: &'a [SetupPlan],
    #[serde(skip_serializing_if = "Option::is_none")]
    found: Option<Holdings>,
}

pub fn run(mut args: Args, app: &App) -> Result<()> {
    let profile = match (app.globals.profile.as_deref(), args.target) {
        (None | Some(setup::OWNER), _) => args.agent_profile.take(),
        // This only prints, so any profile may ask for its own lines.
        (Some(asking), Some(Target::Mcp)) => Some(asking.into()),
        (Some(asking), _) => {
            return Err(Error::new(
                ErrorKind::Denied,
                t!("the profile {asking:?} may not set up a host", asking),
            )
            .hint(t!("the owner gives an agent that profile with `--as {asking}`", asking)));
        }
    };
    let setup = Setup::new(app, profile, args.remove)?;
    language::speak_the_owners(app);
    let speak = |text: &str| if app.globals.json { Ok(()) } else { terminal::print(text) };
    args.openclaw.may_ask = !(args.yes || args.dry_run) && terminal::is_interactive();
    let mut plans = plans(&args, &setup, app)?;
    speak(&plans.iter().map(|plan| format!("{plan}\n")).collect::<String>())?;

    let applied = !args.dry_run && plans.iter().any(SetupPlan::has_changes);
    if applied {
        terminal::confirm(t!("Make these changes?"), args.yes)?;
    }
    // Make the copy even if nothing changes, since the lines for other clients name it.
    if !args.dry_run && !args.remove {
        npm::keep_copy(&app.environment)?;
    }
    if applied {
        for plan in plans.iter_mut().filter(|plan| plan.has_changes()) {
            plan.apply();
            terminal::warn(&plan.warnings);
            speak(&plan.outcome())?;
        }
    } else if args.dry_run {
        speak(t!("Nothing was changed: this was a dry run."))?;
    }
    let failures: Vec<&str> = plans.iter().filter_map(|plan| plan.error.as_deref()).collect();
    let is_for_hosts = matches!(args.target, None | Some(Target::Host(_)));
    let is_set_up = is_for_hosts && !(args.dry_run || args.remove) && failures.is_empty();
    // With no target, the last plan only prints the lines for other clients.
    let has_host = plans.len() > usize::from(args.target.is_none());
    let found = is_set_up.then(|| found::take_stock(app, has_host)).flatten();
    app.answer(&Report { applied, targets: &plans, found }, |report| {
        report.found.as_ref().map(found::describe).unwrap_or_default()
    })?;
    if failures.is_empty() { Ok(()) } else { Err(Error::invalid(failures.join("\n"))) }
}

fn plans(args: &Args, setup: &Setup, app: &App) -> Result<Vec<SetupPlan>> {
    let for_host = |host| setup::for_host(host, setup, &args.openclaw, args.lending);
    let Some(target) = args.target else {
        let found = Host::ALL.into_iter().filter(|host| setup::finds(*host, &app.environment));
        // One host's broken settings don't stop the others.
        let mut plans: Vec<SetupPlan> = found
            .map(|host| {
                for_host(host).unwrap_or_else(|error| SetupPlan::for_host(host).failed(&error))
            })
            .collect();
        plans.push(match args.remove {
            true => setup::schedule::plan(setup, args.scheduler)
                .unwrap_or_else(|error| setup::schedule::empty_plan().failed(&error)),
            false => setup::other_clients(setup, plans.is_empty()),
        });
        return Ok(plans);
    };
    Ok(vec![match target {
        Target::Host(host) => for_host(host)?,
        Target::Schedule => setup::schedule::plan(setup, args.scheduler)?,
        Target::Mcp => setup::other_clients(setup, false),
    }])
}
