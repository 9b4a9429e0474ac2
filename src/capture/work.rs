//! Gathers what the agent does in one exchange, from its tool calls and their results.

use std::sync::LazyLock;

use regex::Regex;

use super::event::Event;
use crate::hosts::event::{Action, Ending};
use crate::store::raw::steps::{Deed, WorkStep};
use crate::text::{failure, shell};

/// Past this many calls, those in the middle of the exchange are dropped.
const MOST_CALLS: usize = 600;
/// How much of a command or a line is held. It is masked first, and only then shortened.
const HELD_BYTES: usize = 4 << 10;

#[derive(Default)]
pub(super) struct Work {
    calls: Vec<Call>,
    /// How many times a call was seen to end. It only grows, so it tells a fuller list from an earlier one.
    pub seen: u32,
}

struct Call {
    id: String,
    action: Action,
    /// How the call ended. `None` while it may yet be refused.
    ending: Option<Ending>,
    /// All that is kept of its output.
    results: Vec<WorkStep>,
}

impl Work {
    pub fn note(&mut self, event: &Event) {
        match event {
            Event::Call { id, action } if id.is_empty() || self.find(id).is_none() => {
                let action = match action {
                    Action::Run(script) => Action::Run(held(&shell::without_documents(script))),
                    Action::Change(paths) => {
                        Action::Change(paths.iter().map(|it| held(it)).collect())
                    }
                };
                if self.calls.len() == MOST_CALLS {
                    self.calls.remove(MOST_CALLS / 2);
                }
                self.calls.push(Call { id: id.clone(), action, ending: None, results: Vec::new() });
            }
            Event::Outcome { id, ending, output } => {
                let is_open = |call: &&mut Call| call.ending.is_none_or(|it| it == Ending::Unknown);
                let Some(call) = self.find(id).filter(is_open) else { return };
                call.ending = Some(*ending);
                if let Action::Run(script) = &call.action {
                    call.results = results(script, *ending, output);
                }
                self.seen += 1;
            }
            Event::Reply(text) if !text.trim().is_empty() => self.settle(),
            _ => {}
        }
    }

    /// Counts the calls with no result as made, since the conversation has gone on.
    pub fn settle(&mut self) {
        for call in self.calls.iter_mut().filter(|call| call.ending.is_none()) {
            call.ending = Some(Ending::Unknown);
            self.seen += 1;
        }
    }

    /// The steps so far, not yet masked.
    pub fn steps(&self) -> Vec<WorkStep> {
        let mut steps: Vec<WorkStep> = Vec::new();
        for call in &self.calls {
            match (&call.action, call.ending) {
                (_, None | Some(Ending::Refused)) | (Action::Change(_), Some(Ending::Failed)) => {}
                (Action::Run(script), _) if script.is_empty() || runs_otolith(script) => {}
                (Action::Run(script), _) => {
                    steps.push(WorkStep { deed: Deed::Ran, text: script.clone() });
                    steps.extend_from_slice(&call.results);
                }
                (Action::Change(paths), _) => {
                    for text in paths.iter().take(MOST_CALLS).cloned() {
                        let step = WorkStep { deed: Deed::Changed, text };
                        let mut since =
                            steps.iter().rev().take_while(|it| it.deed == Deed::Changed);
                        if !since.any(|earlier| *earlier == step) {
                            steps.push(step);
                        }
                    }
                }
            }
        }
        steps
    }

    fn find(&mut self, id: &str) -> Option<&mut Call> {
        self.calls.iter_mut().rfind(|call| call.id == id)
    }
}

/// Whether a script runs otolith, whose arguments may be words to keep private or to forget.
fn runs_otolith(script: &str) -> bool {
    script.contains("otolith") && shell::commands(script).iter().any(|words| words[0] == "otolith")
}

/// The commits that a command made, and the error that it met.
fn results(script: &str, ending: Ending, output: &str) -> Vec<WorkStep> {
    static COMMIT: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r"(?m)^\[[^\]\n]+ ([0-9a-f]{7,64})\] (.+)$").expect("a valid pattern")
    });
    let only_looks = shell::only_looks(script);
    let error = match ending {
        Ending::Failed if only_looks => complaint(script, output),
        Ending::Failed => failure::named(output).or_else(|| failure::first_line(output)),
        _ if only_looks => return Vec::new(),
        // A pipe has the exit code of its last command.
        Ending::Succeeded if !script.contains('|') => None,
        _ => failure::stated(output),
    };
    let commits = COMMIT.captures_iter(output).take(MOST_CALLS).map(|found| WorkStep {
        deed: Deed::Committed,
        text: held(&format!("{} {}", &found[1], found[2].trim())),
    });
    let error = error.map(|line| WorkStep { deed: Deed::Error, text: held(&line) });
    error.into_iter().chain(commits).collect()
}

/// A read-only program's own error message. The rest of its output is only what it read.
fn complaint(script: &str, output: &str) -> Option<String> {
    let commands = shell::commands(script);
    let is_speaker = |name: &str| name == "fatal" || commands.iter().any(|words| words[0] == name);
    let is_own = |line: &&str| line.split_once(": ").is_some_and(|(name, _)| is_speaker(name));
    output.lines().find(is_own).map(String::from)
}

/// Cuts a text to [`HELD_BYTES`] between words, since half of a secret would not be recognised.
fn held(text: &str) -> String {
    let start = &text[..text.floor_char_boundary(HELD_BYTES)];
    let is_word = |c: char| c.is_ascii_graphic();
    if start.len() < text.len() { start.trim_end_matches(is_word) } else { start }.into()
}
