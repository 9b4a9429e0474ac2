//! Running a host's or the system's own commands.

use std::env;
use std::io::{Seek, Write};
use std::path::{Path, PathBuf};
use std::process::{Command, Output};

use otolith::internal::IoContext;
use otolith::{Environment, Error, ErrorKind, Result};

/// How many of a failed command's last lines are shown.
const COMPLAINT_LINES: usize = 6;

#[derive(Clone)]
pub struct Program {
    pub path: PathBuf,
}

impl Program {
    /// Looks on `PATH`, and nowhere else.
    pub fn find(name: &str, environment: &Environment) -> Option<Self> {
        let endings: &[&str] = if cfg!(windows) { &[".exe", ".cmd"] } else { &[""] };
        let folders = environment.get("PATH").or_else(|| environment.get("Path"))?;
        env::split_paths(folders)
            .filter(|folder| folder.is_absolute())
            .flat_map(|folder| endings.iter().map(move |end| folder.join(format!("{name}{end}"))))
            .find(|path| path.is_file())
            .map(|path| Self { path })
    }

    /// Runs the program, and returns what it printed if it succeeded.
    pub fn run(&self, arguments: &[impl AsRef<str>]) -> Result<Vec<u8>> {
        self.checked(arguments, self.output(arguments, &[])?)
    }

    pub fn output(&self, arguments: &[impl AsRef<str>], input: &[u8]) -> Result<Output> {
        let stdin = tempfile::tempfile().and_then(|mut file| {
            file.write_all(input)?;
            file.rewind().map(|()| file)
        });
        let stdin = stdin.cannot("write in", &env::temp_dir())?;
        let mut command = Command::new(&self.path);
        command.args(arguments.iter().map(AsRef::as_ref)).stdin(stdin);
        command.output().cannot("run", &self.path)
    }

    pub fn checked(&self, arguments: &[impl AsRef<str>], output: Output) -> Result<Vec<u8>> {
        if output.status.success() {
            return Ok(output.stdout);
        }
        let said = if output.stderr.is_empty() { output.stdout } else { output.stderr };
        let said = String::from_utf8_lossy(&said);
        let lines: Vec<&str> = said.trim().lines().collect();
        let complaint = lines[lines.len().saturating_sub(COMPLAINT_LINES)..].join("\n  ");
        let name = Path::new(self.path.file_name().unwrap_or_default()).display();
        let verb: Vec<&str> = arguments.iter().take(2).map(AsRef::as_ref).collect();
        let message = t!(
            "`{name} {verb}` failed ({status}): {complaint}",
            name,
            complaint,
            verb = verb.join(" "),
            status = output.status
        );
        Err(Error::new(ErrorKind::Io, message))
    }
}
