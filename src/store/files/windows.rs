//! Where Windows differs: it won't replace a file that anyone has open, and has two spellings of a path.

use std::io;
use std::path::{Path, PathBuf};
use std::time::Duration;

/// How many times to retry. The pauses double from a millisecond, and so last a second in all.
const PAUSES: u32 = 10;

/// Whether Windows refused because a file is open elsewhere. It reports some of these as a lack of rights.
pub(super) fn is_in_use(error: &io::Error) -> bool {
    const ACCESS_DENIED: i32 = 5;
    const SHARING_VIOLATION: i32 = 32;
    cfg!(windows) && matches!(error.raw_os_error(), Some(ACCESS_DENIED | SHARING_VIOLATION))
}

/// Tries again while the file is in use, since readers, virus scanners and sync tools soon let go.
pub(crate) fn patiently<T>(mut step: impl FnMut() -> io::Result<T>) -> io::Result<T> {
    for pause in 0..PAUSES {
        match step() {
            Err(error) if is_in_use(&error) => {
                std::thread::sleep(Duration::from_millis(1 << pause));
            }
            outcome => return outcome,
        }
    }
    step()
}

/// A folder in the spelling that lifts the limit of 260 characters, which `tempfile` doesn't use by itself.
pub(super) fn unlimited(folder: &Path) -> PathBuf {
    let real = cfg!(windows).then(|| folder.canonicalize().ok()).flatten();
    real.unwrap_or_else(|| folder.into())
}

/// A path as people write it, without the `\\?\` that `canonicalize` puts in front.
pub(crate) fn as_written(path: &Path) -> PathBuf {
    match path.to_str().and_then(|path| path.strip_prefix(r"\\?\")) {
        Some(share) if share.starts_with(r"UNC\") => format!(r"\{}", &share[3..]).into(),
        Some(drive) if drive.get(1..2) == Some(":") => drive.into(),
        _ => path.into(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_resolved_path_is_spelled_as_people_write_it() {
        for (resolved, written) in [
            (r"\\?\C:\书 房\a", r"C:\书 房\a"),
            (r"\\?\UNC\nas\home\a", r"\\nas\home\a"),
            (r"\\?\Volume{1}\a", r"\\?\Volume{1}\a"),
            ("/home/a", "/home/a"),
        ] {
            assert_eq!(as_written(Path::new(resolved)).to_str(), Some(written));
        }
    }
}
