use otolith::internal::{Diagnosis, Severity};
use otolith::{Error, ErrorKind, Result};

use crate::app::App;
use crate::terminal::count;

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
        "run `otolith doctor --fix`"
    } else {
        "mend it by hand, or restore the file from a backup"
    };
    Err(Error::new(
        ErrorKind::Damaged,
        format!("found damage in {}", count(damage.len(), "place", "places")),
    )
    .hint(next_step))
}

fn describe(diagnosis: &Diagnosis) -> String {
    let backup = diagnosis.backup.iter().map(|path| format!("Backed up to {path}\n"));
    let fixed = diagnosis.fixed.iter().map(|finding| format!("fixed   {}\n", finding.message));
    let found = diagnosis.findings.iter().map(|finding| {
        format!(
            "{:<8}{}{}\n",
            finding.severity,
            finding.message,
            if finding.fixable { " (--fix mends it)" } else { "" }
        )
    });
    backup
        .chain(fixed)
        .chain(found)
        .chain(diagnosis.findings.is_empty().then(|| "All is well.".into()))
        .collect()
}
