use std::io::Read;
use std::path::Path;

use otolith::internal::{IoContext, REPLY_BYTES};
use otolith::{Judged, Messages, Result};

use crate::app::App;
use crate::terminal;

/// Lend the judge a model, through a plugin or an agent
///
/// With `use = "host"` under `[judge]` in the config, `scan` leaves new messages for this exchange.
/// After an hour the built-in judge stands in, and they go on waiting for the model.
#[derive(clap::Args)]
pub struct Args {
    #[command(subcommand)]
    step: Step,
}

#[derive(clap::Subcommand)]
enum Step {
    /// Hand out the next batch of messages, with the prompt for the model
    Batch {
        /// Hand out at most one batch in 15 minutes, unless a full one waits
        #[arg(long)]
        paced: bool,
    },
    /// Take the model's reply to a batch, from standard input
    Answer {
        /// The batch's ID
        batch: String,
    },
}

pub fn run(args: Args, app: &App) -> Result<()> {
    let (workspace, now) = app.open()?;
    match args.step {
        Step::Batch { paced } => app.answer(&workspace.hand_out_batch(paced, &now)?, |handout| {
            match handout.batch.as_ref().zip(handout.request.as_ref()) {
                Some((id, request)) => {
                    t!(
                        "{system}\n{prompt}\n\nSend the reply to `otolith judge answer {id}`.",
                        id,
                        system = request.system,
                        prompt = request.prompt
                    )
                }
                None => t!("Nothing to judge now.").into(),
            }
        }),
        Step::Answer { batch } => {
            let mut reply = Vec::new();
            // One byte past the limit is enough for the reply to be refused.
            std::io::stdin()
                .take(REPLY_BYTES as u64 + 1)
                .read_to_end(&mut reply)
                .cannot("read", Path::new(t!("standard input")))?;
            let judged = workspace.take_answer(&batch, &String::from_utf8_lossy(&reply), &now)?;
            terminal::warn(&judged.warnings);
            app.answer(&judged, |judged| {
                t!(
                    "Judged {count}.\n{details}",
                    count = t!("{n} message" | "{n} messages", n = judged.judged),
                    details = describe(judged)
                )
            })
        }
    }
}

/// Lists only the latest memories: a first scan's thousands would scroll the summary away.
pub fn describe(judged: &Judged) -> String {
    const SHOWN: usize = 30;
    let shown = judged.memories.iter().rev().take(SHOWN).rev();
    let mut text: String = shown
        .map(|memory| {
            format!(
                "  {}{}\n",
                terminal::padded(Messages::word(memory.category.name()), 12),
                memory.text
            )
        })
        .collect();
    if judged.memories.len() > SHOWN {
        text += &t!("  …and {memories} before these\n", memories = judged.memories.len() - SHOWN);
    }
    if !judged.settled.is_empty() {
        text += &t!(
            "Replaced or completed {count}.\n",
            count = t!("{n} item" | "{n} items", n = judged.settled.len())
        );
    }
    text
}
