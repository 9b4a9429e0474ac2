//! Printing, asking and showing progress.

use std::io::{self, IsTerminal, Write};
use std::path::Path;
use std::sync::{Mutex, MutexGuard, PoisonError};

use indicatif::{ProgressBar, ProgressStyle};
use otolith::internal::IoContext;
use otolith::{Error, Progress, Result};

/// Writes a command's answer to stdout, ending in one line end. A reader that left, as `head` does, is no error.
pub fn print(text: &str) -> Result<()> {
    let mut stdout = io::stdout().lock();
    let text = if stdout.is_terminal() { without_escapes(text) } else { text.to_string() };
    let end = if text.is_empty() || text.ends_with('\n') { "" } else { "\n" };
    match stdout.write_all((text + end).as_bytes()).and_then(|()| stdout.flush()) {
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Ok(()),
        written => written.cannot("write to", Path::new("standard output")),
    }
}

/// A line on stderr.
pub fn note(text: &str) {
    let _ = writeln!(io::stderr(), "{}", without_escapes(text));
}

pub fn warn(warnings: &[String]) {
    warnings.iter().for_each(|warning| note(&format!("warning: {warning}")));
}

/// Notes come from anywhere, and must not be able to drive the terminal.
fn without_escapes(text: &str) -> String {
    text.chars().filter(|c| matches!(c, '\n' | '\t') || !c.is_control()).collect()
}

/// `1 item`, `2 items`.
pub fn count(number: usize, one: &str, many: &str) -> String {
    format!("{number} {}", if number == 1 { one } else { many })
}

pub fn is_interactive() -> bool {
    io::stdin().is_terminal() && io::stderr().is_terminal()
}

/// `Ok` if the user agrees, or gave `--yes`. With nobody to ask, nothing is done.
pub fn confirm(question: &str, yes: bool) -> Result<()> {
    if yes {
        return Ok(());
    }
    if !is_interactive() {
        return Err(Error::invalid("nothing was changed, as there is no terminal to ask at")
            .hint("add --yes to go ahead"));
    }
    match answered(inquire::Confirm::new(question).with_default(false).prompt())? {
        true => Ok(()),
        false => Err(Error::invalid("nothing was changed")),
    }
}

pub fn answered<T>(answer: inquire::error::InquireResult<T>) -> Result<T> {
    answer.map_err(|cause| Error::invalid(format!("nothing was changed: {cause}")))
}

/// A progress bar on stderr, which draws only at a terminal.
#[derive(Default)]
pub struct Bar(Mutex<Option<ProgressBar>>);

impl Bar {
    fn current(&self) -> MutexGuard<'_, Option<ProgressBar>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Progress for Bar {
    fn begin(&self, stage: &str, total: u64) {
        self.end();
        let style = ProgressStyle::with_template("{msg} {bar:30} {percent}% ({eta} left)");
        let bar = ProgressBar::new(total).with_message(stage.to_string());
        *self.current() =
            Some(bar.with_style(style.unwrap_or_else(|_| ProgressStyle::default_bar())));
    }

    fn advance(&self, steps: u64) {
        self.current().iter().for_each(|bar| bar.inc(steps));
    }

    fn end(&self) {
        self.current().take().iter().for_each(ProgressBar::finish_and_clear);
    }
}
