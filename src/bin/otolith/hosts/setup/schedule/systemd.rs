//! A systemd user timer, and the service that it starts.

use otolith::internal::remove_file;
use otolith::{Environment, Result};

use super::{Job, MINUTES, Program, SetupPlan};
use crate::hosts::home;

pub(super) fn plan(
    plan: &mut SetupPlan,
    systemctl: Program,
    job: Job,
    environment: &Environment,
    remove: bool,
) -> Result<()> {
    let config = environment.path("XDG_CONFIG_HOME");
    let folder = config.unwrap_or(home(environment)?.join(".config")).join("systemd/user");
    let timer = format!("{}.timer", job.name);
    let files = [folder.join(format!("{}.service", job.name)), folder.join(&timer)];
    if remove {
        if files.iter().any(|file| file.exists()) {
            let (stopper, timer) = (systemctl.clone(), timer.clone());
            plan.attempt(t!("Stop and disable {timer}", timer), move || {
                stopper.run(&["--user", "disable", "--now", &timer]).map(drop)
            });
            plan.change(
                t!("Remove its two units from {folder}", folder = folder.display()),
                move || {
                    files.iter().try_for_each(|file| remove_file(file))?;
                    // Without a user session there is nothing to reload.
                    systemctl.output(&["--user", "daemon-reload"], &[]).map(drop)
                },
            );
        }
        return Ok(());
    }
    for (file, text) in files.into_iter().zip([service(&job), timer_unit()]) {
        plan.edit(t!("Write"), file, move |_| Ok(Some(text.clone())))?;
    }
    if plan.has_changes() || systemctl.run(&["--user", "is-active", &timer]).is_err() {
        plan.change(
            t!(
                "Enable {timer}, which runs `tick` every {minutes} minutes",
                timer,
                minutes = MINUTES
            ),
            move || {
                systemctl.run(&["--user", "daemon-reload"])?;
                systemctl.run(&["--user", "enable", "--now", &timer]).map(drop)
            },
        );
        plan.then(t!("To keep it running while you are logged out: loginctl enable-linger"));
    }
    Ok(())
}

fn service(job: &Job) -> String {
    // systemd refuses a program whose own path has a quote or a backslash, but not such an argument.
    let needs_shell =
        job.prelude.is_empty() && job.binary.contains(['\'', '"', '\\', '$', '*', '?', '[']);
    let shell = ["/bin/sh", "-c", r#"exec "$0" "$@""#].into_iter().filter(|_| needs_shell);
    let words = shell.chain(job.words());
    let command: Vec<String> = words.map(|word| quoted(word).replace('$', "$$")).collect();
    let variables = job
        .variables
        .iter()
        .map(|(name, value)| format!("Environment={}\n", quoted(&format!("{name}={value}"))));
    // Without `KillMode=process`, the end of the tick would end the worker that it started to make vectors.
    format!(
        "[Unit]\nDescription=otolith: capture and upkeep\n\n[Service]\nType=oneshot\nKillMode=process\nNice=10\n{}ExecStart={}\n",
        variables.collect::<String>(),
        command.join(" ")
    )
}

fn timer_unit() -> String {
    format!(
        "[Unit]\nDescription=otolith: capture and upkeep every {MINUTES} minutes\n\n\
         [Timer]\nOnCalendar=*:0/{MINUTES}\nPersistent=true\n\n[Install]\nWantedBy=timers.target\n"
    )
}

fn quoted(word: &str) -> String {
    format!("\"{}\"", word.replace('\\', r"\\").replace('"', "\\\"").replace('%', "%%"))
}
