use otolith::internal::Verb;
use otolith::{Kind, Result};

use super::item_flags;
use crate::app::App;

/// Save what an experience taught, as a lesson
#[derive(clap::Args)]
pub struct Args {
    /// One line
    title: String,
    /// How it came out, such as positive or negative
    outcome: String,
    /// What it taught
    #[arg(allow_hyphen_values = true)]
    lesson: Option<String>,
    /// The circumstances
    context: Option<String>,
}

pub fn run(args: Args, app: &App) -> Result<()> {
    let (workspace, now) = app.open()?;
    let Args { title, outcome, lesson, context } = args;
    let text = lesson.filter(|text| !text.trim().is_empty()).unwrap_or(title.clone());
    let verb = Verb { key: title, text, outcome: Some(outcome), context, ..Verb::default() };
    item_flags::answer(app, &workspace.save_verb(Kind::Lesson, &verb, &now)?, t!("Saved"))
}
