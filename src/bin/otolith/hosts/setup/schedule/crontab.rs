//! One line in the user's crontab, known by the comment at its end.

use otolith::Result;

use super::{Job, MINUTES, Program, SetupPlan};
use crate::hosts::setup::shell_word;

pub(super) fn plan(plan: &mut SetupPlan, crontab: Program, job: Job, remove: bool) -> Result<()> {
    let mark = format!(" # {}", job.name);
    let line = (!remove).then(|| line(&job) + &mark);
    let table = read(&crontab)?;
    let is_anothers = |line: &&str| line.contains(" # otolith-") && !line.ends_with(&mark);
    for line in String::from_utf8_lossy(&table).lines().filter(is_anothers).filter(|_| remove) {
        plan.note(t!("This job is another workspace's; --workspace names it:\n{line}", line));
    }
    if with_line(&table, &mark, line.as_deref()).is_none() {
        return Ok(());
    }
    let what = match &line {
        Some(line) => t!("Put this line in your crontab:\n{line}", line),
        None => t!("Take otolith's line out of your crontab").into(),
    };
    plan.change(what, move || {
        let Some(table) = with_line(&read(&crontab)?, &mark, line.as_deref()) else {
            return Ok(());
        };
        crontab.checked(&["-"], crontab.output(&["-"], &table)?).map(drop)
    });
    Ok(())
}

/// Reads the crontab. `crontab -l` also fails if there is none, but no other failure may pass for
/// an empty table, which would be written over.
fn read(crontab: &Program) -> Result<Vec<u8>> {
    let output = crontab.output(&["-l"], &[])?;
    let complaint = String::from_utf8_lossy(&output.stderr).to_lowercase();
    let has_none = complaint.is_empty()
        || ["no crontab", "no such file"].iter().any(|words| complaint.contains(words));
    if output.status.code() == Some(1) && output.stdout.is_empty() && has_none {
        return Ok(Vec::new());
    }
    crontab.checked(&["-l"], output)
}

/// The table with our line set or removed, or `None` if it is so already. It is in bytes, since the
/// owner's lines need not be UTF-8.
fn with_line(table: &[u8], mark: &str, line: Option<&str>) -> Option<Vec<u8>> {
    let (ours, theirs): (Vec<&[u8]>, Vec<&[u8]>) = table
        .split_inclusive(|byte| *byte == b'\n')
        .partition(|old| old.trim_ascii_end().ends_with(mark.as_bytes()));
    if ours.iter().map(|old| old.trim_ascii_end()).eq(line.map(str::as_bytes)) {
        return None;
    }
    let mut table = theirs.concat();
    table.extend(table.last().filter(|last| **last != b'\n').map(|_| b'\n'));
    table.extend(line.map(|line| format!("{line}\n")).unwrap_or_default().bytes());
    Some(table)
}

fn line(job: &Job) -> String {
    let variables = job.variables.iter().map(|(name, value)| format!("{name}={}", word(value)));
    let command = job.words().map(word);
    format!("*/{MINUTES} * * * * {}", variables.chain(command).collect::<Vec<_>>().join(" "))
}

/// Cron ends the command at a bare `%`, and some crons halve `\\`, before the shell sees any quote.
fn word(text: &str) -> String {
    if shell_word(text) == text {
        return text.into();
    }
    let inside = text.chars().map(|c| match c {
        '\'' => r"'\''".into(),
        '%' => r"'\%'".into(),
        '\\' => r"\''".into(),
        other => other.to_string(),
    });
    format!("'{}'", inside.collect::<String>())
}
