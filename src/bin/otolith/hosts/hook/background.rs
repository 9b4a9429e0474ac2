//! The slow work that a hook hands to a second process, which the host does not wait for.

use std::env;
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::Command;

use otolith::Result;
use otolith::internal::{CaptureRequest, IoContext};

use crate::app::App;
use crate::background::detach;
use crate::hosts::Host;

#[derive(Clone, Copy)]
pub enum Job<'a> {
    Index,
    /// Capture this transcript, or all that are opted in if the host names none; then index.
    Capture(Option<&'a Path>),
}

/// The only program that a hook ever starts is otolith itself, so it can't set a hook off again.
pub fn start(host: Host, job: Job, app: &App) -> Result<()> {
    let binary = env::current_exe().cannot("find", Path::new("the otolith program"))?;
    let mut command = Command::new(&binary);
    command.args(["hook", host.name(), "--background"]).arg(flag("--workspace", &app.folder()?));
    command.args(app.globals.profile.iter().map(|profile| format!("--profile={profile}")));
    if let Job::Capture(transcript) = job {
        command.arg(transcript.map_or("--capture".into(), |path| flag("--capture", path)));
    }
    // A host waits for the hook's pipes to close, and ends its process group when it quits.
    detach(&mut command).map(drop).cannot("start", &binary)
}

/// `capture` is as in [`Job::Capture`].
pub fn work(capture: Option<Option<PathBuf>>, app: &App) -> Result<()> {
    let (workspace, now) = app.open()?;
    let captured = capture.map_or(Ok(()), |transcript| {
        let mut request = CaptureRequest::default();
        request.reported.extend(transcript);
        workspace.finish_scan(workspace.capture(&request, &now)?, false, &now).map(drop)
    });
    if workspace.config().folder().is_dir() {
        workspace.prepare_recall()?;
    }
    captured
}

/// A flag and its value, joined by `=` so that the value is never taken for a flag.
fn flag(name: &str, value: &Path) -> OsString {
    [name.as_ref(), value.as_os_str()].join("=".as_ref())
}
