//! The changes that one target needs, in words and as actions.

use std::fmt;
use std::path::{Path, PathBuf};

use otolith::internal::{read_text, remove_file, update_file};
use otolith::{Error, Progress, Result};
use serde::Serialize;

use crate::hosts::Host;
use crate::terminal;

type Action = Box<dyn FnOnce() -> Result<()>>;

#[derive(Default, Serialize)]
pub struct SetupPlan {
    target: &'static str,
    #[serde(skip)]
    title: &'static str,
    changes: Vec<Change>,
    /// What the owner should know before agreeing.
    notes: Vec<String>,
    /// What is left for the owner to do afterwards.
    next: Option<&'static str>,
    /// Optional changes that could not be made.
    pub warnings: Vec<String>,
    pub error: Option<String>,
}

#[derive(Serialize)]
#[serde(transparent)]
struct Change {
    what: String,
    #[serde(skip)]
    action: Option<Action>,
    #[serde(skip)]
    optional: bool,
}

impl SetupPlan {
    pub fn new(target: &'static str, title: &'static str) -> Self {
        Self { target, title, ..Self::default() }
    }

    pub fn for_host(host: Host) -> Self {
        Self::new(host.name(), host.title())
    }

    pub fn failed(self, error: &Error) -> Self {
        Self { error: Some(format!("{}: {error}", self.title)), ..self }
    }

    pub fn has_changes(&self) -> bool {
        !self.changes.is_empty()
    }

    pub(super) fn note(&mut self, note: impl Into<String>) {
        let note = note.into();
        if !self.notes.contains(&note) {
            self.notes.push(note);
        }
    }

    pub(super) fn then(&mut self, next: &'static str) {
        self.next = Some(next);
    }

    pub(super) fn change(
        &mut self,
        what: impl Into<String>,
        action: impl FnOnce() -> Result<()> + 'static,
    ) {
        let action: Action = Box::new(action);
        self.changes.push(Change { what: what.into(), action: Some(action), optional: false });
    }

    /// A change that the rest works without, so that its failure is only a warning.
    pub(super) fn attempt(
        &mut self,
        what: impl Into<String>,
        action: impl FnOnce() -> Result<()> + 'static,
    ) {
        let action: Action = Box::new(action);
        self.changes.push(Change { what: what.into(), action: Some(action), optional: true });
    }

    /// Plans to change a file's text, if `edit` would, and says whether it would.
    ///
    /// `edit` runs again when the plan is applied, so what a host saved meanwhile is kept. It
    /// returns `None` to leave the file alone. A file that it empties is removed.
    pub(super) fn edit(
        &mut self,
        what: &str,
        path: PathBuf,
        edit: impl Fn(&str) -> Result<Option<String>, String> + 'static,
    ) -> Result<bool> {
        let edit = move |path: &Path, text: &str| {
            edit(text).map_err(|cause| {
                Error::invalid(t!(
                    "{path} was left as it is: {cause}",
                    cause,
                    path = path.display()
                ))
                .hint(t!("mend it, and run this again"))
            })
        };
        let before = read_text(&path)?.unwrap_or_default();
        if edit(&path, &before)?.is_none_or(|after| after == before) {
            return Ok(false);
        }
        self.change(format!("{what} {}", path.display()), move || {
            update_file(&path, |text| edit(&path, text))?;
            let emptied = read_text(&path)?.is_some_and(|text| matches!(text.trim(), "" | "{}"));
            if emptied && !path.is_symlink() { remove_file(&path) } else { Ok(()) }
        });
        Ok(true)
    }

    /// Stops at the first failure. Each change is whole, so running setup again finishes the rest.
    pub fn apply(&mut self) {
        // Each of OpenClaw's commands takes seconds to start.
        let bar = terminal::Bar::default();
        bar.begin(self.title, self.changes.len() as u64);
        for change in &mut self.changes {
            match change.action.take().map_or(Ok(()), |action| action()) {
                Ok(()) => {}
                Err(error) if change.optional => self.warnings.push(error.to_string()),
                Err(error) => {
                    self.error = Some(format!("{}: {error}", self.title));
                    break;
                }
            }
            bar.advance(1);
        }
        bar.end();
    }

    pub fn outcome(&self) -> String {
        let state =
            if self.warnings.is_empty() { t!("done.") } else { t!("done, but for the warning.") };
        match (&self.error, self.next) {
            (Some(_), _) => t!("{title}: stopped.", title = self.title),
            (None, Some(next)) => format!("{}: {state} {next}", self.title),
            (None, None) => format!("{}: {state}", self.title),
        }
    }
}

impl fmt::Display for SetupPlan {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "{}", self.title)?;
        if self.error.is_some() {
            writeln!(f, "{}", t!("  Can't be changed; see the error below."))?;
        } else if self.changes.is_empty() && self.target != "mcp" {
            writeln!(f, "{}", t!("  Nothing to change."))?;
        }
        let indented = |text: &str| text.replace('\n', "\n    ");
        self.changes.iter().try_for_each(|change| writeln!(f, "  - {}", indented(&change.what)))?;
        self.notes.iter().try_for_each(|note| writeln!(f, "  {}", indented(note)))
    }
}
