use otolith::internal::{Diagnosis, Severity};
use otolith::{Error, ErrorKind, Messages, Result};

use crate::app::App;
use crate::terminal;

/// Look for damage, and give advice
///
/// It exits with 1 if there is damage, and with 0 if there is only advice.
#[derive(clap::Args)]
pub struct Args {
    /// Make a backup, then mend what is safe to mend
    #[arg(long)]
    fix: bool,
}

pub fn run(args: Args, app: &App) -> Result<()> {
    let (workspace, now) = app.open()?;
    let diagnosis = if args.fix { workspace.doctor_fix(&now)? } else { workspace.doctor(&now)? };
    app.answer(&diagnosis, describe)?;
    let damage: Vec<_> =
        diagnosis.findings.iter().filter(|finding| finding.severity == Severity::Damage).collect();
    if damage.is_empty() {
        return Ok(());
    }
    let mendable = !args.fix && damage.iter().any(|finding| finding.fixable);
    let next_step = if mendable {
        t!("run `otolith doctor --fix`")
    } else {
        t!("mend it by hand, or restore the file from a backup")
    };
    Err(Error::new(
        ErrorKind::Damaged,
        t!("found damage in {count}", count = t!("{n} place" | "{n} places", n = damage.len())),
    )
    .hint(next_step))
}

fn describe(diagnosis: &Diagnosis) -> String {
    let backup = diagnosis.backup.iter().map(|path| t!("Backed up to {path}\n", path));
    let fixed =
        diagnosis.fixed.iter().map(|finding| t!("fixed   {message}\n", message = finding.message));
    let found = diagnosis.findings.iter().map(|finding| {
        format!(
            "{}{}{}\n",
            terminal::padded(Messages::word(finding.severity.name()), 8),
            finding.message,
            if finding.fixable { t!(" (--fix mends it)") } else { "" }
        )
    });
    backup
        .chain(fixed)
        .chain(found)
        .chain(diagnosis.findings.is_empty().then(|| t!("All is well.").into()))
        .collect()
}
