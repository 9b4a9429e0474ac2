//! The process that makes missing vectors.
//!
//! It is a process even for a server, rather than a thread: it outlives a short conversation, runs
//! at the lowest priority on every system, and gives its memory back when it is done.

use std::path::Path;
use std::process::{Command, Stdio};
use std::sync::Arc;
use std::thread;
use std::time::Duration;

use otolith::internal::Background;

/// Made once each, and removed only with their folders.
const SIGNS_OF_LIFE: [&str; 2] = [".otolith/state/.gitignore", ".otolith/cache/.gitignore"];
const LOOK_EVERY: Duration = Duration::from_millis(20);

/// Starts `otolith model work` on the workspace. If that fails, the next search tries again.
pub fn starter(workspace: &Path) -> Background {
    let workspace = workspace.to_path_buf();
    Arc::new(move || {
        let Ok(program) = std::env::current_exe() else { return };
        let mut command = Command::new(program);
        command.arg("--workspace").arg(&workspace).args(["--profile", "owner", "model", "work"]);
        // Whoever reads our output to its end would otherwise wait for the worker too.
        command.stdin(Stdio::null()).stdout(Stdio::null()).stderr(Stdio::null());
        if let Ok(mut worker) = detached(&mut command).spawn() {
            // A server must collect its children, or they stay in the process table.
            let _ = thread::Builder::new().spawn(move || worker.wait());
        }
    })
}

/// Out of reach of the terminal's Ctrl-C.
#[cfg(unix)]
pub fn detached(command: &mut Command) -> &mut Command {
    std::os::unix::process::CommandExt::process_group(command, 0)
}

#[cfg(windows)]
pub fn detached(command: &mut Command) -> &mut Command {
    const DETACHED_PROCESS: u32 = 0x08;
    const IDLE_PRIORITY_CLASS: u32 = 0x40;
    std::os::windows::process::CommandExt::creation_flags(
        command,
        DETACHED_PROCESS | IDLE_PRIORITY_CLASS,
    )
}

/// Makes this process take only idle time, on half of the cores. Call it before any thread starts.
pub fn yield_to_others() {
    #[cfg(unix)]
    // SAFETY: `nice` takes a number and touches no memory.
    unsafe {
        libc::nice(19);
    }
    let cores = thread::available_parallelism().map_or(1, usize::from);
    let _ = rayon::ThreadPoolBuilder::new().num_threads(cores.div_ceil(2)).build_global();
}

/// Ends this process when the workspace is deleted or moved, rather than let it write its folders back.
pub fn end_with(workspace: &Path) {
    let mut signs = Vec::from(SIGNS_OF_LIFE.map(|sign| workspace.join(sign)));
    signs.retain(|sign| sign.exists());
    signs.push(workspace.to_path_buf());
    let _ = thread::Builder::new().spawn(move || {
        while signs.iter().all(|sign| sign.exists()) {
            thread::sleep(LOOK_EVERY);
        }
        std::process::exit(0);
    });
}
