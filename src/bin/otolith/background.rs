//! The process that makes missing vectors.
//!
//! It is a process even for a server, rather than a thread: it outlives a short conversation, runs
//! at the lowest priority on every system, and gives its memory back when it is done.

use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::sync::Arc;
use std::time::Duration;
use std::{io, thread};

use otolith::internal::Background;

/// Files that show that the workspace is still there. Each is removed only with its folder.
const SIGNS_OF_LIFE: [&str; 2] = [".otolith/state/.gitignore", ".otolith/cache/.gitignore"];
const LOOK_EVERY: Duration = Duration::from_millis(20);

/// Starts `otolith model work` on the workspace. If that fails, the next search tries again.
pub fn starter(workspace: &Path) -> Background {
    let workspace = workspace.to_path_buf();
    Arc::new(move || {
        let Ok(program) = std::env::current_exe() else { return };
        let mut command = Command::new(program);
        command.arg("--workspace").arg(&workspace).args(["--profile", "owner", "model", "work"]);
        if let Ok(mut worker) = detach(&mut command) {
            // A server must collect its children, or they stay in the process table.
            let _ = thread::Builder::new().spawn(move || worker.wait());
        }
    })
}

/// Starts a process that outlives this one, out of reach of the terminal's Ctrl-C.
///
/// It gets none of our streams, or whoever reads them to their end would wait for it too.
pub fn detach(command: &mut Command) -> io::Result<Child> {
    spawn_apart(command.stdin(Stdio::null()).stdout(Stdio::null()).stderr(Stdio::null()))
}

#[cfg(unix)]
fn spawn_apart(command: &mut Command) -> io::Result<Child> {
    std::os::unix::process::CommandExt::process_group(command, 0).spawn()
}

#[cfg(windows)]
fn spawn_apart(command: &mut Command) -> io::Result<Child> {
    use std::os::windows::io::AsRawHandle;
    use std::os::windows::process::CommandExt;

    use windows_sys::Win32::Foundation::{HANDLE_FLAG_INHERIT, SetHandleInformation};
    use windows_sys::Win32::System::Threading::{CREATE_BREAKAWAY_FROM_JOB, CREATE_NO_WINDOW};

    // Windows hands a child every handle that we inherited, whatever its own streams are.
    for stream in
        [io::stdin().as_raw_handle(), io::stdout().as_raw_handle(), io::stderr().as_raw_handle()]
    {
        // SAFETY: the call touches no memory, and merely fails on a handle that is not open.
        unsafe { SetHandleInformation(stream, HANDLE_FLAG_INHERIT, 0) };
    }
    // With no console rather than a hidden one, each program that it starts would open a window.
    // A host may end its whole job when it quits, and may forbid leaving that job.
    let free = command.creation_flags(CREATE_NO_WINDOW | CREATE_BREAKAWAY_FROM_JOB).spawn();
    free.or_else(|_| command.creation_flags(CREATE_NO_WINDOW).spawn())
}

/// Makes this process take only idle time, on half of the cores. Call it before any thread starts.
pub fn yield_to_others() {
    #[cfg(unix)]
    // SAFETY: `nice` takes a number and touches no memory.
    unsafe {
        libc::nice(19);
    }
    #[cfg(windows)]
    // SAFETY: neither call touches memory.
    unsafe {
        use windows_sys::Win32::System::Threading as system;
        system::SetPriorityClass(system::GetCurrentProcess(), system::IDLE_PRIORITY_CLASS);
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
