use otolith::internal::TopicChange;
use otolith::{Result, Span};

use crate::app::App;

/// Show or extend a topic, and its hook in MEMORY.md
#[derive(clap::Args)]
pub struct Args {
    /// The subject, as in memory/topic-NAME.md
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
}

pub fn run(Args { name, text, description, topic_type }: Args, app: &App) -> Result<()> {
    let (workspace, now) = app.open()?;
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
