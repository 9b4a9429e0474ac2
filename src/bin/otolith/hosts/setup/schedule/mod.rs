//! Running `tick` every 15 minutes through the system's scheduler.

mod crontab;
mod launchd;
mod logins;
mod systemd;
mod windows;

use otolith::{Error, Result};
use sha2::{Digest, Sha256};

use self::logins::Logins;
use super::{Program, SERVER_VARIABLES, Setup, SetupPlan};

const MINUTES: u32 = 15;

/// A scheduler starts jobs with next to no environment. These decide what `tick` reads and writes,
/// besides those that the MCP server needs too.
const CARRIED: [&str; 16] = [
    "CLAUDE_CONFIG_DIR",
    "CODEX_HOME",
    "HERMES_HOME",
    "LANG",
    "LC_ALL",
    "MEMORY_DIR",
    "OPENCLAW_CONFIG_PATH",
    "OPENCLAW_HOME",
    "OPENCLAW_PROFILE",
    "OPENCLAW_STATE_DIR",
    "OPENCLAW_WORKSPACE_DIR",
    "OPENCODE_DB",
    "PI_CODING_AGENT_DIR",
    "PI_CODING_AGENT_SESSION_DIR",
    "TZ",
    "XDG_CONFIG_HOME",
];

#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
pub enum Scheduler {
    Systemd,
    #[value(alias = "cron")]
    Crontab,
    Launchd,
    Windows,
}

/// What is scheduled.
#[derive(Clone)]
struct Job {
    /// One name for each workspace.
    name: String,
    /// What goes before the program, if anything.
    prelude: Vec<String>,
    binary: String,
    arguments: Vec<String>,
    variables: Vec<(&'static str, String)>,
}

impl Job {
    fn new(setup: &Setup) -> Self {
        let carried = CARRIED.into_iter().chain(SERVER_VARIABLES).filter_map(|name| {
            let value =
                setup.environment.get(name).filter(|value| !value.contains(char::is_control));
            Some((name, value?.to_string()))
        });
        Self {
            name: format!("otolith-{}", hex::encode(&Sha256::digest(&setup.workspace)[..4])),
            prelude: Vec::new(),
            binary: setup.binary.clone(),
            arguments: Setup { profile: None, ..setup.clone() }.arguments(&["tick", "--quiet"]),
            variables: carried.collect(),
        }
    }

    fn words(&self) -> impl Iterator<Item = &str> {
        self.prelude.iter().chain([&self.binary]).chain(&self.arguments).map(String::as_str)
    }
}

impl Scheduler {
    const ALL: [Self; 4] = [Self::Windows, Self::Launchd, Self::Systemd, Self::Crontab];

    fn program_name(self) -> &'static str {
        match self {
            Self::Systemd => "systemctl",
            Self::Crontab => "crontab",
            Self::Launchd => "launchctl",
            Self::Windows => "schtasks",
        }
    }

    /// Servers and containers often have `systemctl` and no user session for it to talk to.
    fn works(self, program: &Program) -> bool {
        self != Self::Systemd || program.run(&["--user", "show-environment"]).is_ok()
    }

    /// Plans to add the job or, with `remove`, to take it out if it is there.
    fn plan(
        self,
        plan: &mut SetupPlan,
        program: Program,
        job: Job,
        setup: &Setup,
        remove: bool,
    ) -> Result<()> {
        match self {
            Self::Systemd => systemd::plan(plan, program, job, &setup.environment, remove),
            Self::Crontab => crontab::plan(plan, program, job, remove),
            Self::Launchd => launchd::plan(plan, program, job, &setup.environment, remove),
            Self::Windows => windows::plan(plan, program, job, remove),
        }
    }
}

pub fn empty_plan() -> SetupPlan {
    SetupPlan::new("schedule", t!("Schedule"))
}

pub fn plan(setup: &Setup, wanted: Option<Scheduler>) -> Result<SetupPlan> {
    let (mut plan, mut job) = (empty_plan(), Job::new(setup));
    let logins = Logins::take(&mut job.variables, &job.name, setup);
    let mut present: Vec<(Scheduler, Program)> = Scheduler::ALL
        .into_iter()
        .filter_map(|scheduler| Some((scheduler, setup.program(scheduler.program_name())?)))
        .collect();
    if !setup.remove {
        let fits = |(scheduler, program): &(Scheduler, Program)| {
            wanted.map_or_else(|| scheduler.works(program), |wanted| wanted == *scheduler)
        };
        let place = present.iter().position(fits).ok_or_else(|| none_found(wanted, setup))?;
        let (scheduler, program) = present.remove(place);
        // Windows gives a task the user's own variables.
        if let Some(logins) = logins.filter(|_| scheduler != Scheduler::Windows) {
            job.prelude = logins.prelude()?;
            logins.plan(&mut plan, false)?;
        }
        scheduler.plan(&mut plan, program, job.clone(), setup, false)?;
    } else if let Some(logins) = logins {
        logins.plan(&mut plan, true)?;
    }
    // Taking the job out of the other schedulers leaves one, whichever was used before.
    for (scheduler, program) in present {
        match scheduler.plan(&mut plan, program, job.clone(), setup, true) {
            Err(error) if !setup.remove => {
                plan.note(t!("Not checked for an older job: {error}", error))
            }
            planned => planned?,
        }
    }
    Ok(plan)
}

fn none_found(wanted: Option<Scheduler>, setup: &Setup) -> Error {
    let missing = wanted.map_or(t!("a systemd user session or crontab"), Scheduler::program_name);
    let command: Vec<String> = Job::new(setup).words().map(super::shell_word).collect();
    Error::invalid(t!("can't find {missing} to schedule with", missing)).hint(t!(
        "install cron, or run this every {minutes} minutes: {command}",
        minutes = MINUTES,
        command = command.join(" ")
    ))
}

fn xml_text(text: &str) -> String {
    text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;")
}
