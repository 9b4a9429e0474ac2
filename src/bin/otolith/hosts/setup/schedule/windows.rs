//! A task in Windows' Task Scheduler, given as XML because `/TR` takes only 261 characters.

use std::{env, fs};

use otolith::internal::IoContext;
use otolith::{Error, Result};

use super::{Job, MINUTES, Program, SetupPlan, xml_text};
use crate::hosts::setup::path_text;

pub(super) fn plan(plan: &mut SetupPlan, schtasks: Program, job: Job, remove: bool) -> Result<()> {
    let name = job.name.clone();
    if remove {
        if schtasks.run(&["/Query", "/TN", &name]).is_ok() {
            plan.change(t!("Delete the task {name}", name), move || {
                schtasks.run(&["/Delete", "/F", "/TN", &name]).map(drop)
            });
        }
        return Ok(());
    }
    if let Some(path) = job.words().find(|word| word.matches('%').count() > 1) {
        return Err(Error::invalid(t!("Task Scheduler would read a variable in {path}", path))
            .hint(t!("rename it, so that it has one % at most")));
    }
    let what = t!(
        "Create or update the task {name}, which runs `tick` every {minutes} minutes",
        name,
        minutes = MINUTES
    );
    plan.change(what, move || {
        let folder = tempfile::tempdir().cannot("write in", &env::temp_dir())?;
        let file = folder.path().join("task.xml");
        let bytes: Vec<u8> = task(&job).encode_utf16().flat_map(u16::to_le_bytes).collect();
        fs::write(&file, bytes).cannot("write", &file)?;
        schtasks.run(&["/Create", "/F", "/TN", &name, "/XML", &path_text(&file)?]).map(drop)
    });
    Ok(())
}

/// The task's XML. A task inherits the user's variables, so none is carried. `conhost --headless`
/// keeps otolith from opening a console window.
fn task(job: &Job) -> String {
    let arguments: Vec<String> = job.words().map(quoted).collect();
    let (arguments, bom) = (xml_text(&arguments.join(" ")), '\u{feff}');
    format!(
        r#"{bom}<?xml version="1.0" encoding="UTF-16"?>
<Task version="1.2" xmlns="http://schemas.microsoft.com/windows/2004/02/mit/task">
  <Triggers>
    <TimeTrigger>
      <Repetition><Interval>PT{MINUTES}M</Interval></Repetition>
      <StartBoundary>2026-01-01T00:00:00</StartBoundary>
    </TimeTrigger>
  </Triggers>
  <Settings>
    <DisallowStartIfOnBatteries>false</DisallowStartIfOnBatteries>
    <StopIfGoingOnBatteries>false</StopIfGoingOnBatteries>
    <StartWhenAvailable>true</StartWhenAvailable>
  </Settings>
  <Actions>
    <Exec><Command>%SystemRoot%\System32\conhost.exe</Command><Arguments>--headless {arguments}</Arguments></Exec>
  </Actions>
</Task>
"#
    )
}

/// Quotes a word as Windows programs split them: backslashes are doubled only in front of a quote.
fn quoted(word: &str) -> String {
    let doubled = |part: &str| [part, &part[part.trim_end_matches('\\').len()..]].concat();
    format!("\"{}\"", word.split('"').map(doubled).collect::<Vec<_>>().join("\\\""))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_path_stays_one_argument() {
        assert_eq!(quoted(r"C:\My notes\"), r#""C:\My notes\\""#);
        assert_eq!(quoted(r#"a\"b"#), r#""a\\\"b""#);
    }
}
