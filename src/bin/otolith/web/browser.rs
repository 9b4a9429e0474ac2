//! Opening the page in the user's browser.

use std::io::Write;
use std::process::{Command, Stdio};

use tempfile::NamedTempFile;

/// Other users of the machine can read a command's arguments, so the address goes through a file
/// that only this one can. Keep the file until the browser has had time to read it.
pub fn open(url: &str) -> std::io::Result<NamedTempFile> {
    let mut redirect = tempfile::Builder::new().prefix("otolith-").suffix(".html").tempfile()?;
    write!(redirect, "<!doctype html><meta http-equiv=\"refresh\" content=\"0;url={url}\">")?;
    let opener = match std::env::consts::OS {
        "macos" => "open",
        "windows" => "explorer",
        _ => "xdg-open",
    };
    let mut child = Command::new(opener)
        .arg(redirect.path())
        .stdin(Stdio::null())
        .stdout(Stdio::null())
        .stderr(Stdio::null())
        .spawn()?;
    std::thread::spawn(move || child.wait());
    Ok(redirect)
}
