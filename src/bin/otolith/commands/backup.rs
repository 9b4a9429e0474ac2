use std::path::{Path, PathBuf};

use indicatif::HumanBytes;
use jiff::ZonedDateTime;
use otolith::internal::{Backup, BackupFormat, BackupKey, BackupOptions, RestorePlan};
use otolith::{Error, Result, Workspace};
use serde::Serialize;

use crate::app::App;
use crate::terminal;

const PASSPHRASE_VARIABLE: &str = "OTOLITH_PASSPHRASE";
/// How many paths are shown for each sort of change. `--json` has them all.
const MOST_SHOWN: usize = 40;

/// Make, list, check, restore or prune backups
///
/// With no flag it makes one. A passphrase is asked for at the terminal, or taken from
/// $OTOLITH_PASSPHRASE.
#[derive(clap::Args)]
#[command(group(clap::ArgGroup::new("other_job").args(["list", "restore", "clean", "verify"])))]
#[command(group(clap::ArgGroup::new("opening").args(["restore", "verify"])))]
pub struct Args {
    /// Make a backup, as with no flag
    #[arg(short = 'b', hide = true, conflicts_with = "other_job")]
    make: bool,
    /// Encrypt it with age: to the config's recipients if it has any, else with a passphrase
    #[arg(long, conflicts_with = "other_job")]
    encrypt: bool,
    /// Encrypt it to this age public key; may be repeated
    #[arg(long = "recipient", value_name = "KEY", conflicts_with = "other_job")]
    recipients: Vec<String>,
    /// tar.gz or zip [default: the config's, else tar.gz]
    #[arg(long, conflicts_with = "other_job")]
    format: Option<BackupFormat>,
    /// List the backups, newest first
    #[arg(short, long)]
    list: bool,
    /// Restore this backup, by name or path, after a preview and a backup of the present state
    #[arg(short, long, value_name = "FILE")]
    restore: Option<PathBuf>,
    /// Restore only this file or folder; may be repeated
    #[arg(long, value_name = "PATH", requires = "restore", conflicts_with_all = ["list", "clean", "verify"])]
    only: Vec<String>,
    /// Stop after the preview of a restore
    #[arg(long, requires = "restore", conflicts_with_all = ["list", "clean", "verify"])]
    dry_run: bool,
    /// Remove backups older than this, but never the newest good one
    #[arg(short, long, value_name = "DAYS")]
    clean: Option<u32>,
    /// Check a backup against its hashes
    #[arg(long, value_name = "FILE")]
    verify: Option<PathBuf>,
    /// The age private key that opens the backup
    #[arg(short, long, value_name = "FILE", requires = "opening")]
    identity: Option<PathBuf>,
    /// Restore without asking
    #[arg(short, long)]
    yes: bool,
}

#[derive(Serialize)]
struct Listed {
    backups: Vec<Backup>,
}

#[derive(Serialize)]
struct Pruned {
    removed: Vec<Backup>,
}

pub fn run(args: Args, app: &App) -> Result<()> {
    let (workspace, now) = app.open()?;
    if args.list {
        app.answer(&Listed { backups: workspace.backups(&now)? }, |listed| {
            table(&listed.backups, &now)
        })
    } else if let Some(days) = args.clean {
        app.answer(&Pruned { removed: workspace.prune_backups(days, &now)? }, |pruned| {
            let paths: String =
                pruned.removed.iter().map(|backup| format!("\n  {}", backup.path)).collect();
            t!(
                "Removed {count}.{paths}",
                paths,
                count = t!("{n} backup" | "{n} backups", n = pruned.removed.len())
            )
        })
    } else if let Some(wanted) = &args.verify {
        let (file, key) = locate(wanted, &args, app, &workspace, &now)?;
        app.answer(&workspace.verify_backup(&file, key.as_ref(), &now)?, |good| {
            let by = if good.hashes { t!("their hashes") } else { t!("the archive's checksums") };
            t!(
                "{path} is whole: {count}, checked against {by}.",
                by,
                path = good.path,
                count = t!("{n} file" | "{n} files", n = good.files)
            )
        })
    } else if let Some(wanted) = &args.restore {
        restore(wanted, &args, app, &workspace, &now)
    } else {
        make(args, app, &workspace, &now)
    }
}

fn make(args: Args, app: &App, workspace: &Workspace, now: &ZonedDateTime) -> Result<()> {
    let by_passphrase = args.encrypt && args.recipients.is_empty() && !workspace.encrypts_backups();
    let key = by_passphrase.then(|| passphrase(app, true)).transpose()?;
    let made = workspace
        .backup(&BackupOptions { format: args.format, key, recipients: args.recipients }, now)?;
    terminal::warn(&made.warnings);
    app.answer(&made, |made| {
        let files = t!("{n} file" | "{n} files", n = made.files);
        t!(
            "Backed up {files} to {path} ({size}, verified)",
            files,
            path = made.path,
            size = HumanBytes(made.bytes)
        )
    })
}

fn restore(
    wanted: &Path,
    args: &Args,
    app: &App,
    workspace: &Workspace,
    now: &ZonedDateTime,
) -> Result<()> {
    let (file, key) = locate(wanted, args, app, workspace, now)?;
    let mut warned = Vec::new();
    let agree = |plan: &RestorePlan| {
        warned = warnings(plan);
        if !app.globals.json {
            terminal::print(&preview(plan))?;
        }
        terminal::warn(&warned);
        if args.dry_run || plan.changes().next().is_none() {
            return Ok(false);
        }
        terminal::confirm(t!("Restore it?"), args.yes).map(|()| true).or_else(|refusal| {
            app.answer(plan, |_| String::new())?;
            Err(refusal)
        })
    };
    let plan = workspace.restore(&file, key, &args.only, agree, now)?;
    let mut later = warnings(&plan);
    later.retain(|warning| !warned.contains(warning));
    terminal::warn(&later);
    app.answer(&plan, |plan| match &plan.saved {
        Some(saved) => t!("Restored. The state before it is in {saved}", saved),
        None => String::new(),
    })
}

fn locate(
    wanted: &Path,
    args: &Args,
    app: &App,
    workspace: &Workspace,
    now: &ZonedDateTime,
) -> Result<(PathBuf, Option<BackupKey>)> {
    let (file, needs_passphrase) = workspace.find_backup(wanted, now)?;
    let key = match &args.identity {
        _ if needs_passphrase => Some(passphrase(app, false)?),
        Some(identity) => Some(BackupKey::IdentityFile(app.environment.expand_home(identity))),
        None => None,
    };
    Ok((file, key))
}

fn passphrase(app: &App, is_new: bool) -> Result<BackupKey> {
    if let Some(passphrase) = app.environment.get(PASSPHRASE_VARIABLE) {
        return Ok(BackupKey::Passphrase(passphrase.into()));
    }
    if !terminal::is_interactive() {
        let or_key = if is_new { t!(", or give a public key with --recipient") } else { "" };
        return Err(Error::invalid(t!(
            "a passphrase is needed, and there is no terminal to ask at"
        ))
        .hint(t!(
            "set {passphrase_variable}{or_key}",
            passphrase_variable = PASSPHRASE_VARIABLE,
            or_key
        )));
    }
    let prompt = inquire::Password::new(t!("Passphrase:"));
    let prompt = if is_new {
        prompt
            .with_custom_confirmation_message(t!("Again:"))
            .with_custom_confirmation_error_message(t!("They differ. Try again."))
    } else {
        prompt.without_confirmation()
    };
    terminal::answered(prompt.prompt()).map(BackupKey::Passphrase)
}

fn table(backups: &[Backup], now: &ZonedDateTime) -> String {
    let row = |backup: &Backup| {
        let time = backup.time.to_zoned_datetime(now.time_zone().clone());
        let size = HumanBytes(backup.bytes).to_string();
        format!("{}  {size:>10}  {:<9}  {}\n", time.strftime("%F %R"), backup.made_by, backup.path)
    };
    if backups.is_empty() { t!("No backups.").into() } else { backups.iter().map(row).collect() }
}

fn preview(plan: &RestorePlan) -> String {
    if plan.changes().next().is_none() {
        return t!("Nothing to restore from {path}: the files are the same.", path = plan.path);
    }
    let mut text = t!("Restoring {path} will:\n", path = plan.path);
    for (verb, paths) in
        [(t!("add"), &plan.added), (t!("change"), &plan.changed), (t!("remove"), &plan.removed)]
    {
        text.extend(paths.iter().take(MOST_SHOWN).map(|path| format!("  {verb:<6}  {path}\n")));
        if paths.len() > MOST_SHOWN {
            text += &t!(
                "  {verb}  {paths} more\n",
                verb = format!("{verb:<6}"),
                paths = paths.len() - MOST_SHOWN
            );
        }
    }
    text
}

fn warnings(plan: &RestorePlan) -> Vec<String> {
    let mut warnings = plan.warnings.clone();
    if !plan.settings_left_out.is_empty() {
        warnings.push(t!(
            "these settings differ in the backup's config and were left out: {settings_left_out}; copy any that you trust by hand",
            settings_left_out = plan.settings_left_out.join(", ")
        ));
    }
    if !plan.revived.is_empty() {
        warnings.push(t!(
            "this brings back forgotten text in {revived}; if you still want it gone, run `otolith forget` again afterwards",
            revived = plan.revived.join(", ")
        ));
    }
    warnings
}
