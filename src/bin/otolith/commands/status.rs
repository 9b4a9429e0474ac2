use jiff::Timestamp;
use jiff::tz::TimeZone;
use otolith::internal::{LastRuns, ModelStatus, OtherSkills, Overview, ProjectSummary};
use otolith::{Messages, Result};

use crate::app::App;
use crate::clock;
use crate::hosts::status::HostStatus;
use crate::terminal;

/// Show counts and last runs
#[derive(clap::Args)]
pub struct Args {}

#[derive(serde::Serialize)]
struct Status {
    #[serde(flatten)]
    overview: Overview,
    hosts: Vec<HostStatus>,
    projects: Vec<ProjectSummary>,
}

pub fn run(_: Args, app: &App) -> Result<()> {
    let (workspace, now) = app.open()?;
    let mut overview = workspace.overview(&now)?;
    let hosts = HostStatus::of_all(&mut overview, &app.environment);
    let projects = overview.runs.is_some().then(|| workspace.projects()).transpose();
    let projects = projects
        .map_err(|error| overview.warnings.push(error.to_string()))
        .ok()
        .flatten()
        .unwrap_or_default();
    terminal::warn(&overview.warnings);
    app.answer(&Status { overview, hosts, projects }, |Status { overview, hosts, projects }| {
        let runs = overview.runs.iter().flat_map(|runs| run_rows(runs, now.time_zone()));
        let hosts = hosts.iter().map(|host| host.row(now.time_zone()));
        let rows =
            rows(overview).into_iter().chain(project_rows(projects)).chain(runs).chain(hosts);
        let rows: String = rows.map(|(label, value)| row(label, &value)).collect();
        rows + &other_skills(&overview.other_skills)
    })
}

fn row(label: &str, value: &str) -> String {
    format!("{} {value}\n", terminal::padded(label, 11))
}

fn rows(overview: &Overview) -> Vec<(&'static str, String)> {
    let kinds = overview
        .kinds
        .iter()
        .map(|(kind, number)| format!("{number} {}", Messages::word(kind.name())));
    let retired =
        overview.statuses.iter().filter(|(status, _)| **status != otolith::Status::Active);
    let expired =
        (overview.expired > 0).then(|| t!("{expired} expired", expired = overview.expired));
    let items: Vec<String> = kinds
        .chain(
            retired.map(|(status, number)| format!("{number} {}", Messages::word(status.name()))),
        )
        .chain(expired)
        .collect();
    let notes = [
        t!("{n} daily log" | "{n} daily logs", n = overview.logs),
        t!("{n} topic" | "{n} topics", n = overview.topics),
        t!("{n} raw file" | "{n} raw files", n = overview.raw_files),
    ];
    vec![
        (
            t!("Workspace"),
            t!(
                "{workspace} (as {profile})",
                workspace = overview.workspace,
                profile = overview.profile
            ),
        ),
        (t!("Items"), if items.is_empty() { t!("none").into() } else { items.join(", ") }),
        (t!("Notes"), notes.join(", ")),
    ]
}

fn project_rows(projects: &[ProjectSummary]) -> impl Iterator<Item = (&'static str, String)> {
    let row = |project: &ProjectSummary| {
        let counts = [
            t!("{n} memory" | "{n} memories", n = project.memories),
            t!("{n} conversation" | "{n} conversations", n = project.conversations),
        ];
        let last = project.last.map(|day| t!("last on {day}", day));
        // The folder that the project is named after is likelier than a worktree to be its home.
        let is_namesake = |folder: &str| {
            folder.rsplit('/').next().is_some_and(|name| project.name.contains(name))
        };
        let home = project.folders.iter().min_by_key(|folder| (!is_namesake(folder), folder.len()));
        let facts =
            counts.into_iter().chain(last).chain(home.map(|folder| t!("in {folder}", folder)));
        format!("{}: {}", project.name, Vec::from_iter(facts).join(", "))
    };
    std::iter::once(t!("Projects")).chain(std::iter::repeat("")).zip(projects.iter().map(row))
}

fn run_rows(runs: &LastRuns, zone: &TimeZone) -> Vec<(&'static str, String)> {
    let when =
        |time: Option<Timestamp>| time.map_or(t!("never").into(), |time| clock::shown(time, zone));
    let index = match runs.index.behind {
        0 => t!(
            "current, with {count}",
            count = t!("{n} passage" | "{n} passages", n = runs.index.passages)
        ),
        behind => t!(
            "{count} behind; the next search catches up",
            count = t!("{n} file" | "{n} files", n = behind)
        ),
    };
    let mut steps: Vec<String> = runs
        .steps
        .iter()
        .map(|(step, run)| {
            let trouble =
                run.error.as_ref().map(|error| t!("; failed: {error}", error)).unwrap_or_default();
            format!("{step:<8}{}{trouble}", when(run.succeeded))
        })
        .collect();
    steps.extend(steps.is_empty().then(|| {
        t!("`tick` has never run; `otolith setup schedule` or `setup openclaw` schedules it").into()
    }));
    let labels = std::iter::once(t!("Upkeep")).chain(std::iter::repeat(""));
    let captured = runs.captures.values().map(|last| last.captured).max();
    let rows = [
        (t!("Index"), index),
        (t!("Captured"), when(captured)),
        (t!("Backed up"), when(runs.last_backup)),
    ];
    let model = runs.meaning.iter().map(|status| (t!("Model"), model_state(status)));
    let judge = [t!("Judge")].into_iter().chain(labels.clone().skip(1));
    let judge = judge.zip(judge_lines(runs));
    rows.into_iter().chain(model).chain(judge).chain(labels.zip(steps)).collect()
}

fn judge_lines(runs: &LastRuns) -> Vec<String> {
    let Some(judge) = &runs.judge else { return Vec::new() };
    let mut calls = t!(
        "{calls_today} of {calls_per_day} model calls today",
        calls_today = judge.calls_today,
        calls_per_day = judge.calls_per_day
    );
    if judge.waiting > 0 {
        calls += &t!(
            "; {n} message waits for a model" | "; {n} messages wait for a model",
            n = judge.waiting
        );
    }
    let models = judge.models.iter().map(|model| {
        let whose = model.lent_by.as_deref().unwrap_or(t!("all"));
        let trouble = model.error.as_ref().map(|error| t!("; failed: {error}", error));
        t!(
            "{name}, for {whose} conversations{trouble}",
            whose,
            name = model.name,
            trouble = trouble.unwrap_or_default()
        )
    });
    [calls].into_iter().chain(models).collect()
}

fn model_state(ModelStatus { model, ready, missing, problem, .. }: &ModelStatus) -> String {
    let all = t!("{n} passage" | "{n} passages", n = ready + missing);
    let made = model
        .iter()
        .map(|model| t!("{model}, with vectors for {ready} of {all}", model, ready, all));
    Vec::from_iter(made.chain(problem.clone())).join("; ")
}

pub fn other_skills(other: &OtherSkills) -> String {
    let mut text = String::new();
    if !other.skills.is_empty() {
        text += &row(t!("Skills"), &other.skills.join(", "));
    }
    if !other.proposed_profiles.is_empty() {
        text += t!(
            "\nLobster's permissions suggest these profiles. `otolith import --profiles` adds them to the config:\n"
        );
        text.extend(other.proposed_profiles.iter().map(|profile| format!("\n{}", profile.toml)));
    }
    text
}
