//! One job in OpenClaw's cron for each workspace. It runs a command, so it costs no turn of the agent.
//!
//! Only a running gateway knows the jobs, so they are always planned, and looked up when applied.

use otolith::internal::OpenClaw;
use otolith::{Error, Result};
use serde_json::{Value, json};

use super::{Program, Setup, SetupPlan, workspaces};
use crate::hosts::setup::path_text;

/// Adding a job whose key exists updates that job.
const KEY_PREFIX: &str = "otolith:tick:";

pub fn add(
    plan: &mut SetupPlan,
    host: &OpenClaw,
    program: &Program,
    setup: &Setup,
    notices_to: Option<(&str, &str)>,
) -> Result<()> {
    let mut what = String::from(t!(
        "Add or update a cron job that runs `tick` every 15 minutes, with no turn of the agent, for"
    ));
    let (mut keys, mut jobs) = (Vec::new(), Vec::new());
    for (agent, workspace) in workspaces(host) {
        let workspace = path_text(workspace)?;
        let manner = if notices_to.is_some() { "--announce" } else { "--quiet" };
        let command = json!([setup.binary, "tick", manner, "--workspace", workspace]);
        let key = format!("{KEY_PREFIX}{agent}");
        let job = [
            "cron",
            "add",
            "--name",
            &format!("otolith-tick-{agent}"),
            "--declaration-key",
            &key,
            "--agent",
            agent,
            "--cron",
            "*/15 * * * *",
            "--command-argv",
            &command.to_string(),
        ];
        jobs.push([job.map(String::from).to_vec(), delivery(notices_to)].concat());
        keys.push(key);
        what += &format!("\n{workspace}");
    }
    if let Some((channel, id)) = notices_to {
        what += &t!(
            "\nIts weekly notice, counts only, goes to {channel}:{id}; --no-notices stops that.",
            channel,
            id
        );
    }
    let program = program.clone();
    plan.attempt(what, move || {
        let added = remove_all_but(&program, &keys)
            .and_then(|()| jobs.iter().try_for_each(|job| program.run(job).map(drop)));
        added.map_err(|cause| {
            needs_gateway(t!("added, so nightly upkeep won't run yet"), "", &cause)
        })
    });
    Ok(())
}

pub fn remove(plan: &mut SetupPlan, program: &Program) {
    let program = program.clone();
    plan.attempt(t!("Remove otolith's cron jobs, if there are any"), move || {
        remove_all_but(&program, &[])
            .map_err(|cause| needs_gateway(t!("removed"), " --remove", &cause))
    });
}

fn delivery(notices_to: Option<(&str, &str)>) -> Vec<String> {
    let Some((channel, id)) = notices_to else { return vec!["--no-deliver".into()] };
    // On these channels a bare ID would name a room.
    let is_bare = ["discord", "slack", "mattermost"].contains(&channel) && !id.contains(':');
    let to = format!("--to={}{id}", if is_bare { "user:" } else { "" });
    vec!["--announce".into(), "--best-effort-deliver".into(), format!("--channel={channel}"), to]
}

fn remove_all_but(program: &Program, keep: &[String]) -> Result<()> {
    let listed = program.run(&["cron", "list", "--all", "--json"])?;
    let listed: Value = serde_json::from_slice(&listed).unwrap_or_default();
    let jobs = listed["jobs"].as_array().into_iter().flatten();
    jobs.filter_map(|job| job["declarationKey"].as_str().zip(job["id"].as_str()))
        .filter(|(key, _)| key.starts_with(KEY_PREFIX) && !keep.iter().any(|kept| kept == key))
        .try_for_each(|(_, id)| program.run(&["cron", "rm", id]).map(drop))
}

fn needs_gateway(undone: &str, flag: &str, cause: &Error) -> Error {
    Error::invalid(t!(
        "the cron job was not {undone}. Start the gateway, then run `otolith setup openclaw{flag}` again.\n  {cause}",
        undone,
        flag,
        cause
    ))
}
