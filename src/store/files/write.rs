//! Whole files and folders, made atomically and synced.

use std::fs::{self, File};
use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};

use tempfile::NamedTempFile;

use super::read::unless_missing;
use super::windows::{patiently, unlimited};
use crate::Result;
use crate::error::IoContext;

/// Hidden, so that a leftover from a crash is never searched or backed up.
pub(crate) const TEMPORARY_PREFIX: &str = ".otolith-tmp-";

/// Writes a file that only otolith writes. An error or crash leaves the old bytes or the new.
pub(crate) fn replace(path: &Path, bytes: &[u8]) -> Result<()> {
    let path = &through_links(path);
    install(staged(path, bytes)?, path)
}

/// As [`replace`], but an error if the file exists.
pub(crate) fn create(path: &Path, bytes: &[u8]) -> Result<()> {
    install_new(staged(path, bytes)?, path)
}

/// Gives a synced temporary file a name that is free.
pub(crate) fn install_new(staged: NamedTempFile, path: &Path) -> Result<()> {
    let mut staged = Some(staged);
    match patiently(|| name(&mut staged, path, NamedTempFile::persist_noclobber)) {
        Ok(()) => sync_parent(path),
        // Some shared folders have neither hard links nor a rename that refuses to replace.
        Err(error) => match staged {
            Some(staged) if is_refusal(&error) && path.symlink_metadata().is_err() => {
                install(staged, path)
            }
            _ => Err(error).cannot("create", path),
        },
    }
}

/// Renames a temporary file to `path`, in the same folder, and syncs nothing.
pub(crate) fn persist(staged: NamedTempFile, path: &Path) -> io::Result<()> {
    let mut staged = Some(staged);
    patiently(|| name(&mut staged, path, NamedTempFile::persist))
}

/// Tries the rename once. On failure the file is put back in `staged`.
pub(super) fn name(
    staged: &mut Option<NamedTempFile>,
    path: &Path,
    rename: fn(NamedTempFile, PathBuf) -> Result<File, tempfile::PersistError>,
) -> io::Result<()> {
    let Some(file) = staged.take() else { return Ok(()) };
    let path = unlimited(parent(path)).join(path.file_name().unwrap_or_default());
    rename(file, path).map(drop).map_err(|failed| {
        *staged = Some(failed.file);
        failed.error
    })
}

pub(super) fn temporary_in(folder: &Path) -> std::io::Result<NamedTempFile> {
    tempfile::Builder::new().prefix(TEMPORARY_PREFIX).tempfile_in(unlimited(folder))
}

pub(crate) fn is_temporary(name: &std::ffi::OsStr) -> bool {
    name.as_encoded_bytes().starts_with(TEMPORARY_PREFIX.as_bytes())
}

/// Removes the temporary files that a crash left in a folder. The caller holds the write lock.
pub(crate) fn remove_leftovers(folder: &Path, prefix: &str) -> Result<()> {
    for entry in fs::read_dir(folder).cannot("read", folder)? {
        let entry = entry.cannot("read", folder)?;
        if entry.file_name().as_encoded_bytes().starts_with(prefix.as_bytes()) {
            remove(&entry.path())?;
        }
    }
    Ok(())
}

/// Options under which a new file is closed to other users.
pub(crate) fn owner_only() -> fs::OpenOptions {
    let mut options = File::options();
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
    options.create(true);
    options
}

/// Moves a file onto a name that is free. A crash leaves it in one place or the other.
pub(crate) fn rename(from: &Path, to: &Path) -> Result<()> {
    if fs::symlink_metadata(to).is_ok() {
        return Err(std::io::ErrorKind::AlreadyExists.into()).cannot("move a file to", to);
    }
    match patiently(|| fs::rename(from, to)) {
        // `memory/` or `vault/` is a link to another disk. A crash leaves two copies, not none.
        Err(error) if error.kind() == std::io::ErrorKind::CrossesDevices => {
            create(to, &fs::read(from).cannot("read", from)?)?;
            remove(from)
        }
        moved => {
            moved.cannot("move", from)?;
            sync_parent(to)?;
            sync_parent(from)
        }
    }
}

/// Removes a file, if it exists, and syncs its folder.
pub(crate) fn remove(path: &Path) -> Result<()> {
    match unless_missing(patiently(|| fs::remove_file(path))).cannot("remove", path)? {
        Some(()) => sync_parent(path),
        None => Ok(()),
    }
}

/// Makes a folder and its parents, closed to other users, so that they outlast a power cut.
pub(crate) fn make_folder(folder: &Path) -> Result<()> {
    let missing: Vec<&Path> = folder.ancestors().take_while(|folder| !folder.is_dir()).collect();
    if missing.is_empty() {
        return Ok(());
    }
    let mut builder = fs::DirBuilder::new();
    #[cfg(unix)]
    std::os::unix::fs::DirBuilderExt::mode(&mut builder, 0o700);
    builder.recursive(true).create(folder).cannot("create the folder", folder)?;
    missing.into_iter().try_for_each(sync_parent)
}

/// Whether other users have any access to `path`. False on Windows, where access lists decide.
pub(crate) fn is_open(path: &Path) -> bool {
    closed_permissions(path).is_some()
}

/// Takes away other users' rights. Some disks have no modes to set, so only `doctor` reports a failure.
pub(crate) fn close(path: &Path) {
    if let Some(closed) = closed_permissions(path) {
        let _ = fs::set_permissions(path, closed);
    }
}

#[cfg(unix)]
fn closed_permissions(path: &Path) -> Option<fs::Permissions> {
    use std::os::unix::fs::PermissionsExt;
    let mode = fs::metadata(path).ok()?.permissions().mode();
    (mode & 0o077 != 0).then(|| fs::Permissions::from_mode(mode & !0o077))
}

#[cfg(not(unix))]
fn closed_permissions(_: &Path) -> Option<fs::Permissions> {
    None
}

/// A rename would replace the owner's link with a file; write where it points instead.
pub(super) fn through_links(path: &Path) -> PathBuf {
    let target = path.is_symlink().then(|| fs::canonicalize(path).ok()).flatten();
    target.unwrap_or_else(|| path.to_path_buf())
}

/// A synced file beside `path`, with its permissions. New files are the owner's alone.
pub(super) fn staged(path: &Path, bytes: &[u8]) -> Result<NamedTempFile> {
    let existing = unless_missing(fs::metadata(path)).cannot("read", path)?;
    // A rename would go through, but whoever made the file read-only meant it.
    if existing.as_ref().is_some_and(|metadata| metadata.permissions().readonly()) {
        return Err(std::io::ErrorKind::PermissionDenied.into()).cannot("write", path);
    }
    let stage = || {
        let staged = temporary_in(parent(path))?;
        staged.as_file().write_all(bytes)?;
        if let Some(metadata) = existing {
            // If the disk refuses, the file stays readable by its owner only.
            let _ = staged.as_file().set_permissions(metadata.permissions());
        }
        sync(staged.as_file())?;
        Ok(staged)
    };
    stage().cannot("write", path)
}

pub(super) fn install(staged: NamedTempFile, path: &Path) -> Result<()> {
    persist(staged, path).cannot("write", path)?;
    sync_parent(path)
}

/// Syncs the folder of `path`, which makes a new name durable. Windows journals names instead.
pub(crate) fn sync_parent(path: &Path) -> Result<()> {
    if cfg!(unix) {
        let synced = File::open(parent(path)).and_then(|folder| folder.sync_all());
        unless_refused(synced).cannot("sync", parent(path))?;
    }
    Ok(())
}

/// Puts a file's bytes on the disk, as far as the disk allows.
pub(crate) fn sync(file: &File) -> io::Result<()> {
    unless_refused(file.sync_all())
}

fn unless_refused(outcome: io::Result<()>) -> io::Result<()> {
    outcome.or_else(|error| if is_refusal(&error) { Ok(()) } else { Err(error) })
}

/// Whether the disk does not offer the call, as with virtual machines' and network folders.
/// A disk that tried and failed gives other errors.
fn is_refusal(error: &io::Error) -> bool {
    #[cfg(unix)]
    let refusals = [libc::ENOTSUP, libc::EBADF];
    #[cfg(windows)]
    let refusals = {
        use windows_sys::Win32::Foundation::{ERROR_INVALID_FUNCTION, ERROR_NOT_SUPPORTED};
        [ERROR_INVALID_FUNCTION, ERROR_NOT_SUPPORTED].map(u32::cast_signed)
    };
    if refusals.map(Some).contains(&error.raw_os_error()) {
        return true;
    }
    matches!(
        error.kind(),
        ErrorKind::InvalidInput | ErrorKind::Unsupported | ErrorKind::PermissionDenied
    )
}

pub(super) fn parent(path: &Path) -> &Path {
    path.parent().filter(|parent| !parent.as_os_str().is_empty()).unwrap_or(Path::new("."))
}
