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
        written => written.cannot("write to", Path::new(t!("standard output"))),
    }
}

/// A line on stderr.
pub fn note(text: &str) {
    let _ = writeln!(io::stderr(), "{}", without_escapes(text));
}

pub fn warn(warnings: &[String]) {
    warnings.iter().for_each(|warning| note(&t!("warning: {warning}", warning)));
}

/// Notes come from anywhere, and must not be able to drive the terminal.
fn without_escapes(text: &str) -> String {
    text.chars().filter(|c| matches!(c, '\n' | '\t') || !c.is_control()).collect()
}

/// `text` with spaces after it, up to so many columns. A Chinese character takes two.
pub fn padded(text: &str, columns: usize) -> String {
    console::pad_str(text, columns, console::Alignment::Left, None).into()
}

pub fn error(error: &Error) {
    note(&t!("error: {error}", error));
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
        return Err(Error::invalid(t!("nothing was changed, as there is no terminal to ask at"))
            .hint(t!("add --yes to go ahead")));
    }
    match answered(
        inquire::Confirm::new(question)
            .with_default(false)
            .with_error_message(t!("Type y for yes, or n for no"))
            .prompt(),
    )? {
        true => Ok(()),
        false => Err(Error::invalid(t!("nothing was changed"))),
    }
}

pub fn answered<T>(answer: inquire::error::InquireResult<T>) -> Result<T> {
    answer.map_err(|cause| Error::invalid(t!("nothing was changed: {cause}", cause)))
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
        let style = ProgressStyle::with_template("{msg} {bar:30} {percent}% ({eta})");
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
