//! A program as the model: the question on its standard input, and the reply on its output.

use std::fs::File;
use std::io::{self, Read, Seek, Write};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, ExitStatus};
use std::time::{Duration, Instant};

use super::{Failure, Fault, REPLY_BYTES, Request};
use crate::Environment;
use crate::hosts::JUDGING;

const LOOK_EVERY: Duration = Duration::from_millis(20);

/// Runs `words` with no shell. A relative path to the program starts at `workspace`.
pub(super) fn run(
    words: &[String],
    request: &Request,
    workspace: &Path,
    environment: &Environment,
    limit: Duration,
) -> Result<String, Failure> {
    let Some((program, arguments)) = words.split_first() else {
        return Err(Failure::new(Fault::Unsent, t!("[judge] has no command")));
    };
    let program = match environment.program(program) {
        path if path.components().count() > 1 => workspace.join(path),
        name => name,
    };
    let mut running =
        Running::start(program, arguments, request, environment).map_err(|error| {
            Failure::new(Fault::Unsent, t!("it could not be started: {error}", error))
        })?;
    let lost = |error| Failure::new(Fault::Outage, t!("its reply was lost: {error}", error));
    let status = running.wait(limit).map_err(lost)?;
    let reply = read(&mut running.output).map_err(lost)?;
    match status {
        _ if reply.len() > REPLY_BYTES => {
            Err(Failure::new(Fault::Unanswered, t!("its reply was too long")))
        }
        None => Err(Failure::new(Fault::Outage, t!("it did not answer within timeout_seconds"))),
        Some(status) if status.success() => Ok(reply),
        Some(status) => {
            let said = read(&mut running.errors).map_err(lost)? + "\n" + &reply;
            let last_line = said.trim().lines().last().unwrap_or_default();
            Err(Failure::new(Fault::Outage, t!("it ended with {status}", status)).saying(last_line))
        }
    }
}

/// A running command. Its streams are nameless files, since a process that it leaves behind would
/// hold a pipe open.
struct Running {
    child: Child,
    output: File,
    errors: File,
    /// An empty folder to work in, where an agent finds no project's instructions.
    _folder: tempfile::TempDir,
}

impl Running {
    fn start(
        program: PathBuf,
        arguments: &[String],
        request: &Request,
        environment: &Environment,
    ) -> io::Result<Self> {
        let folder = tempfile::tempdir()?;
        let (mut input, output, errors) =
            (tempfile::tempfile()?, tempfile::tempfile()?, tempfile::tempfile()?);
        // Capture passes over a prompt that opens with this tag, should the program save it.
        let system = request.system.trim_end();
        writeln!(input, "<otolith-judge>\n{system}\n</otolith-judge>\n\n{}", request.prompt)?;
        input.rewind()?;

        let mut command = Command::new(program);
        command.args(arguments).current_dir(&folder).env_clear().envs(environment.all());
        // Claude Code would otherwise send any file that a message names as `@path`.
        command.env(JUDGING, "1").env("CLAUDE_CODE_DISABLE_ATTACHMENTS", "1");
        // A hook inherits this variable, and some versions of Claude Code won't start if it is set.
        command.env_remove("CLAUDECODE");
        command.stdin(input).stdout(output.try_clone()?).stderr(errors.try_clone()?);
        #[cfg(unix)]
        std::os::unix::process::CommandExt::process_group(&mut command, 0);
        Ok(Self { child: command.spawn()?, output, errors, _folder: folder })
    }

    /// Waits for the exit. `None` if it was stopped for taking too long or writing too much.
    fn wait(&mut self, limit: Duration) -> io::Result<Option<ExitStatus>> {
        let start = Instant::now();
        loop {
            if let Some(status) = self.child.try_wait()? {
                return Ok(Some(status));
            }
            let written = self.output.metadata()?.len().max(self.errors.metadata()?.len());
            if start.elapsed() > limit || written > REPLY_BYTES as u64 {
                #[cfg(unix)]
                // SAFETY: `killpg` touches no memory. The child leads the group, and is not yet reaped.
                unsafe {
                    libc::killpg(self.child.id().cast_signed(), libc::SIGKILL);
                }
                // A `.cmd` file's own process only waits for the one that does the work.
                if cfg!(windows) {
                    let id = self.child.id().to_string();
                    let _ = Command::new("taskkill").args(["/F", "/T", "/PID", &id]).output();
                }
                let _ = self.child.kill();
                return self.child.wait().map(|_| None);
            }
            std::thread::sleep(LOOK_EVERY);
        }
    }
}

/// Reads a stream's file, to at most one byte past `REPLY_BYTES`.
fn read(file: &mut File) -> io::Result<String> {
    let mut bytes = Vec::new();
    file.rewind()?;
    file.take(REPLY_BYTES as u64 + 1).read_to_end(&mut bytes)?;
    Ok(String::from_utf8_lossy(&bytes).into_owned())
}
