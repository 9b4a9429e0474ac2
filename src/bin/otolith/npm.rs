//! A path for the hosts that outlasts npm's folders.
//!
//! npm, npx and Node's version managers move and delete the folders that they install into. So
//! setup gives hosts a copy of the program in otolith's own data folder. The copy hands each run to
//! the installed program, so an upgrade holds at once, and does the work itself if that is gone.

use std::path::{Path, PathBuf};
use std::process::{Command, ExitCode};
use std::time::SystemTime;
use std::{env, fs, io};

use otolith::internal::{IoContext, update_file};
use otolith::{Environment, Error, Result};
use semver::Version;
use serde::{Deserialize, Serialize};

const PACKAGES: &str = "node_modules";

/// The installed program that the copy was made from, as a file beside the copy records it.
#[derive(PartialEq, Serialize, Deserialize)]
struct Origin {
    program: PathBuf,
    version: String,
    bytes: u64,
    modified: SystemTime,
}

impl Origin {
    /// `None` unless the running program lies in an npm package.
    fn running() -> Option<Self> {
        let program = env::current_exe().ok().filter(|path| packages_above(path).is_some())?;
        let metadata = fs::metadata(&program).ok()?;
        let version = env!("CARGO_PKG_VERSION").into();
        Some(Self { program, version, bytes: metadata.len(), modified: metadata.modified().ok()? })
    }

    fn of(copy: &Path) -> Option<Self> {
        serde_json::from_slice(&fs::read(record_of(copy)).ok()?).ok()
    }

    /// Whether the owner uninstalled otolith. That removes only our package, while a cleared cache
    /// or a removed Node takes the whole folder of packages.
    fn was_uninstalled(&self) -> bool {
        let lacks_us = |packages: &Path| packages.is_dir() && !packages.join("otolith").exists();
        !self.program.exists() && packages_above(&self.program).is_some_and(lacks_us)
    }

    /// Whether this install replaces `earlier`. An older one merely run, as by npx, doesn't.
    fn succeeds(&self, earlier: &Self) -> bool {
        let version = |origin: &Self| Version::parse(&origin.version).ok();
        self.program == earlier.program
            || !earlier.program.exists()
            || version(self) > version(earlier)
    }

    fn copy_to(&self, copy: &Path) -> Result<()> {
        if copy.exists() && Self::of(copy).as_ref() == Some(self) {
            return Ok(());
        }
        replace(copy, &self.program).cannot("copy the program to", copy)?;
        let record =
            serde_json::to_string(self).map_err(|cause| Error::invalid(cause.to_string()))?;
        update_file(&record_of(copy), |_| Ok(Some(record.clone())))
    }
}

/// Where hosts are to find this program, if npm installed it.
pub fn copy_path(environment: &Environment) -> Option<PathBuf> {
    installed(environment).map(|(_, copy)| copy)
}

/// Puts this program at [`copy_path`], if it has one.
pub fn keep_copy(environment: &Environment) -> Result<()> {
    installed(environment).map_or(Ok(()), |(running, copy)| running.copy_to(&copy))
}

/// Brings the copy up to date, if setup has made one. After a failure, the next run tries again.
pub fn refresh_copy(environment: &Environment) {
    if let Some((running, copy)) = installed(environment)
        && Origin::of(&copy).is_some_and(|earlier| running.succeeds(&earlier))
    {
        let _ = running.copy_to(&copy);
    }
}

/// Whether `program` is a copy whose package was uninstalled.
pub fn was_uninstalled(program: &Path) -> bool {
    Origin::of(program).is_some_and(|origin| origin.was_uninstalled())
}

/// In the copy, runs the installed program instead. `None` means that this process does the work.
pub fn hand_over() -> Result<Option<ExitCode>> {
    let Ok(copy) = env::current_exe() else { return Ok(None) };
    let Some(origin) = Origin::of(&copy).filter(|origin| origin.program != copy) else {
        return Ok(None);
    };
    // Nobody expects their conversations to be captured by a program that they have uninstalled.
    if origin.was_uninstalled() && !env::args_os().any(|word| word == "--remove") {
        return Err(Error::invalid(t!("otolith was uninstalled"))
            .hint(t!("install it again, or run `{copy} setup --remove`", copy = copy.display())));
    }
    let mut command = Command::new(&origin.program);
    command.args(env::args_os().skip(1));
    Ok(if origin.program.exists() { become_program(&mut command) } else { None })
}

#[cfg(unix)]
fn become_program(command: &mut Command) -> Option<ExitCode> {
    let _ = std::os::unix::process::CommandExt::exec(command);
    None
}

#[cfg(not(unix))]
fn become_program(command: &mut Command) -> Option<ExitCode> {
    let code = command.status().ok()?.code().and_then(|code| u8::try_from(code).ok());
    Some(code.map_or(ExitCode::FAILURE, ExitCode::from))
}

fn installed(environment: &Environment) -> Option<(Origin, PathBuf)> {
    let running = Origin::running()?;
    let name = format!("otolith{}", env::consts::EXE_SUFFIX);
    let copy = environment.data_folder()?.join("bin").join(name);
    Some((running, copy))
}

/// The outermost `node_modules` above a program, since npm may nest one package in another.
fn packages_above(program: &Path) -> Option<&Path> {
    program.ancestors().filter(|folder| folder.ends_with(PACKAGES)).last()
}

fn record_of(copy: &Path) -> PathBuf {
    copy.with_file_name("otolith-origin.json")
}

/// Replaces the copy by a rename, so that a hook never starts half a program.
fn replace(copy: &Path, program: &Path) -> io::Result<()> {
    let folder = copy.parent().unwrap_or(copy);
    fs::create_dir_all(folder)?;
    // Windows lets a running program be renamed, but neither replaced nor deleted.
    let aside = copy.with_extension("old");
    if aside.exists() {
        fs::remove_file(&aside)?;
    }
    let incoming = tempfile::NamedTempFile::new_in(folder)?.into_temp_path();
    fs::copy(program, &incoming)?;
    fs::File::options().write(true).open(&incoming)?.sync_all()?;
    if cfg!(windows) && copy.exists() {
        fs::rename(copy, aside)?;
    }
    Ok(incoming.persist(copy)?)
}
