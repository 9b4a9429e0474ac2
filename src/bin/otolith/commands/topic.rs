use otolith::internal::{Arrangement, TopicChange};
use otolith::{Result, Span};

use crate::app::App;

/// Show, extend, rename, join or split a topic
#[derive(clap::Args)]
pub struct Args {
    /// The subject, as in memory/topic-NAME.md, or another of its names
    name: String,
    /// What to add; without it, the topic is shown
    #[arg(allow_hyphen_values = true)]
    text: Option<String>,
    /// One line on what the topic holds, for its hook
    #[arg(long)]
    description: Option<String>,
    /// Such as infrastructure, security, documentation, reference or automation
    #[arg(long = "type", value_name = "TYPE")]
    topic_type: Option<String>,
    #[command(flatten)]
    arranging: Arranging,
    /// With --split: a memory that moves to the new topic
    #[arg(long = "memory", value_name = "ID", requires = "split")]
    memories: Vec<String>,
}

#[derive(clap::Args)]
#[group(multiple = false, conflicts_with_all = ["text", "description", "topic_type"])]
struct Arranging {
    /// Add another name that leads to it
    #[arg(long, value_name = "OTHER")]
    alias: Option<String>,
    /// Give it a new name and file; the old name still leads to it
    #[arg(long, value_name = "NEW")]
    rename: Option<String>,
    /// Take in another topic, with its text and its names
    #[arg(long, value_name = "OTHER")]
    join: Option<String>,
    /// Start a topic for someone or something that this one has mixed in
    #[arg(long, value_name = "NEW")]
    split: Option<String>,
}

pub fn run(
    Args { name, text, description, topic_type, arranging, memories }: Args,
    app: &App,
) -> Result<()> {
    let (workspace, now) = app.open()?;
    let Arranging { alias, rename, join, split } = arranging;
    let arrangement = (alias.map(Arrangement::Alias))
        .or(rename.map(Arrangement::Rename))
        .or(join.map(Arrangement::Join))
        .or(split.map(|new| Arrangement::Split(new, memories)));
    if let Some(arrangement) = arrangement {
        return super::log::answer(app, &workspace.arrange_topic(&name, arrangement, &now)?);
    }
    if text.is_none() && description.is_none() && topic_type.is_none() {
        return super::get::answer(
            app,
            &workspace.get(&workspace.find_topic(&name)?, Span::default(), &now)?,
        );
    }
    super::log::answer(
        app,
        &workspace.extend_topic(&name, &TopicChange { text, description, topic_type }, &now)?,
    )
}
