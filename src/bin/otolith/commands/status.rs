use otolith::Result;
use otolith::internal::{OtherSkills, Overview};

use crate::app::App;
use crate::terminal::{self, count};

/// Show counts and last runs
#[derive(clap::Args)]
pub struct Args {}

pub fn run(_: Args, app: &App) -> Result<()> {
    let (workspace, now) = app.open()?;
    let overview = workspace.overview(&now)?;
    terminal::warn(&overview.warnings);
    app.answer(&overview, |overview| {
        let rows: String =
            rows(overview).iter().map(|(label, value)| format!("{label:<12}{value}\n")).collect();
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
