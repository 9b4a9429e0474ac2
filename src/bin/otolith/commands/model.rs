use std::io;
use std::path::Path;
use std::sync::Arc;

use otolith::Result;
use otolith::internal::{DEFAULT_MODEL, IoContext, ModelStatus};
use serde_json::json;

use crate::app::App;
use crate::live::Live;
use crate::{background, lender};

/// Install or remove the model for search by meaning
#[derive(clap::Args)]
pub struct Args {
    #[command(subcommand)]
    action: Option<Action>,
}

#[derive(clap::Subcommand)]
enum Action {
    /// Fetch a model from Hugging Face, or copy it from a folder
    ///
    /// It replaces the installed one, for all of your workspaces. The default model reads English,
    /// Chinese and many other languages, and takes 480 MB. HF_ENDPOINT names a mirror.
    Install {
        /// A sentence-transformers model of the BERT family
        #[arg(value_name = "NAME|FOLDER", default_value = DEFAULT_MODEL)]
        model: String,
    },
    /// Remove the model and this workspace's vectors
    Remove,
    /// Show the model, and how many passages have a vector
    Status,
    /// Print a text's vector
    Embed {
        text: String,
        /// As a search would embed it, rather than as a passage
        #[arg(long)]
        query: bool,
    },
    /// Make the missing vectors, at low priority
    #[command(hide = true)]
    Work,
    /// Lend the model to hooks until standard input closes
    #[command(hide = true)]
    Lend,
}

pub fn run(args: Args, app: &App) -> Result<()> {
    let (workspace, now) = app.open()?;
    match args.action.unwrap_or(Action::Status) {
        Action::Install { model } => {
            let name = workspace.install_model(&model, &now)?;
            app.answer(&workspace.model_status(false)?, |status| installed(&name, status))
        }
        Action::Remove => {
            let removed = workspace.remove_model(&now)?;
            let text =
                if removed { t!("Removed the model.") } else { t!("No model is installed.") };
            app.answer(&json!({"removed": removed}), |_| text.into())
        }
        Action::Status => app.answer(&workspace.model_status(true)?, describe),
        Action::Embed { text, query } => {
            let vector = workspace.embed(&text, query)?;
            app.answer(&json!({"vector": vector}), |_| {
                Vec::from_iter(vector.iter().map(f32::to_string)).join(" ")
            })
        }
        Action::Lend if !workspace.has_local_model() => Ok(()),
        Action::Lend => {
            lender::start(&Arc::new(Live::start(app)?));
            io::copy(&mut io::stdin(), &mut io::sink())
                .map(drop)
                .cannot("read", Path::new(t!("standard input")))
        }
        Action::Work => {
            background::yield_to_others();
            background::end_with(workspace.config().folder());
            workspace.make_vectors_quietly(&now)
        }
    }
}

fn installed(name: &str, status: &ModelStatus) -> String {
    match status.folder {
        Some(_) => t!("Installed {name}.\n{vectors}", name, vectors = vectors(status)),
        None => t!(
            "Installed {name}, but [meaning] in this workspace's config keeps it from being used here.",
            name
        ),
    }
}

fn describe(status: &ModelStatus) -> String {
    match (&status.model, status.folder.as_ref().or(status.server.as_ref()), &status.problem) {
        (Some(model), Some(place), _) => t!("Model: {model}\nAt: {place}\n{vectors}", model, place, vectors = vectors(status)),
        (.., Some(problem)) => t!("Search goes by words alone: {problem}", problem),
        _ => t!("No model is in use, so search goes by words alone. `otolith model install` fetches one.").into(),
    }
}

fn vectors(status: &ModelStatus) -> String {
    let all = t!("{n} passage" | "{n} passages", n = status.ready + status.missing);
    let next = match &status.problem {
        Some(problem) => t!("\nProblem: {problem}", problem),
        None if status.missing > 0 => {
            t!("\nThe rest are made in the background; `otolith index` makes them now.").into()
        }
        None => String::new(),
    };
    t!("Vectors: {ready} of {all}{next}", all, next, ready = status.ready)
}
