use jiff::Timestamp;
use jiff::tz::TimeZone;
use otolith::Result;
use otolith::internal::{LastRuns, ModelStatus, OtherSkills, Overview, ProjectSummary};

use crate::app::App;
use crate::clock;
use crate::hosts::status::HostStatus;
use crate::terminal::{self, count};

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
        let rows: String = rows.map(|(label, value)| format!("{label:<12}{value}\n")).collect();
        rows + &other_skills(&overview.other_skills)
    })
}

fn rows(overview: &Overview) -> Vec<(&'static str, String)> {
    let kinds = overview.kinds.iter().map(|(kind, number)| format!("{number} {kind}"));
    let retired =
        overview.statuses.iter().filter(|(status, _)| **status != otolith::Status::Active);
    let expired = (overview.expired > 0).then(|| format!("{} expired", overview.expired));
    let items: Vec<String> = kinds
        .chain(retired.map(|(status, number)| format!("{number} {status}")))
        .chain(expired)
        .collect();
    let notes = [
        count(overview.logs, "daily log", "daily logs"),
        count(overview.topics, "topic", "topics"),
        count(overview.raw_files, "raw file", "raw files"),
    ];
    vec![
        ("Workspace", format!("{} (as {})", overview.workspace, overview.profile)),
        ("Items", if items.is_empty() { "none".into() } else { items.join(", ") }),
        ("Notes", notes.join(", ")),
    ]
}

fn project_rows(projects: &[ProjectSummary]) -> impl Iterator<Item = (&'static str, String)> {
    let row = |project: &ProjectSummary| {
        let counts = [
            count(project.memories, "memory", "memories"),
            count(project.conversations, "conversation", "conversations"),
        ];
        let last = project.last.map(|day| format!("last on {day}"));
        // The folder that it is named after is likelier than a worktree to be its home.
        let is_namesake = |folder: &str| {
            folder.rsplit('/').next().is_some_and(|name| project.name.contains(name))
        };
        let home = project.folders.iter().min_by_key(|folder| (!is_namesake(folder), folder.len()));
        let facts = counts.into_iter().chain(last).chain(home.map(|folder| format!("in {folder}")));
        format!("{}: {}", project.name, Vec::from_iter(facts).join(", "))
    };
    std::iter::once("Projects").chain(std::iter::repeat("")).zip(projects.iter().map(row))
}

fn run_rows(runs: &LastRuns, zone: &TimeZone) -> Vec<(&'static str, String)> {
    let when =
        |time: Option<Timestamp>| time.map_or("never".into(), |time| clock::shown(time, zone));
    let index = match runs.index.behind {
        0 => format!("current, with {}", count(runs.index.passages, "passage", "passages")),
        behind => format!("{} behind; the next search catches up", count(behind, "file", "files")),
    };
    let mut steps: Vec<String> = runs
        .steps
        .iter()
        .map(|(step, run)| {
            let trouble =
                run.error.as_ref().map(|error| format!("; failed: {error}")).unwrap_or_default();
            format!("{step:<8}{}{trouble}", when(run.succeeded))
        })
        .collect();
    steps.extend(steps.is_empty().then(|| {
        "`tick` has never run; `otolith setup schedule` or `setup openclaw` schedules it".into()
    }));
    let labels = std::iter::once("Upkeep").chain(std::iter::repeat(""));
    let captured = runs.captures.values().map(|last| last.captured).max();
    let rows =
        [("Index", index), ("Captured", when(captured)), ("Backed up", when(runs.last_backup))];
    let model = runs.meaning.iter().map(|status| ("Model", model_state(status)));
    let judge = ["Judge"].into_iter().chain(labels.clone().skip(1));
    let judge = judge.zip(judge_lines(runs));
    rows.into_iter().chain(model).chain(judge).chain(labels.zip(steps)).collect()
}

fn judge_lines(runs: &LastRuns) -> Vec<String> {
    let Some(judge) = &runs.judge else { return Vec::new() };
    let mut calls = format!("{} of {} model calls today", judge.calls_today, judge.calls_per_day);
    if judge.waiting > 0 {
        calls +=
            &format!("; {} for a model", count(judge.waiting, "message waits", "messages wait"));
    }
    let models = judge.models.iter().map(|model| {
        let whose = model.lent_by.as_deref().unwrap_or("all");
        let trouble = model.error.as_ref().map(|error| format!("; failed: {error}"));
        format!("{}, for {whose} conversations{}", model.name, trouble.unwrap_or_default())
    });
    [calls].into_iter().chain(models).collect()
}

fn model_state(ModelStatus { model, ready, missing, problem, .. }: &ModelStatus) -> String {
    let all = count(ready + missing, "passage", "passages");
    let made = model.iter().map(|model| format!("{model}, with vectors for {ready} of {all}"));
    Vec::from_iter(made.chain(problem.clone())).join("; ")
}

pub fn other_skills(other: &OtherSkills) -> String {
    let mut text = String::new();
    if !other.skills.is_empty() {
        text += &format!("{:<12}{}\n", "Skills", other.skills.join(", "));
    }
    if !other.proposed_profiles.is_empty() {
        text += "\nLobster's permissions suggest these profiles. To use one, add it to .otolith/config.toml:\n";
        text.extend(other.proposed_profiles.iter().map(|profile| format!("\n{}", profile.toml)));
    }
    text
}
