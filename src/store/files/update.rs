//! Rewriting a file while programs that know nothing of our lock may be appending to it.
//!
//! A rename is atomic, but a program that opened the file just before it writes to the old one.
//! So the old file stays open until nobody else writes to it, and what it gained is carried over.
//! Windows renames only over a file that nobody has open, so there it keeps a second name instead.

use std::fs::{self, File};
use std::io::{Seek, SeekFrom, Write};
use std::path::Path;
use std::time::Duration;

use tempfile::NamedTempFile;

use super::append::{open_to_append, write_or_take_back};
use super::read::{Bom, Decoded, open, read_bytes};
use super::windows::is_in_use;
use super::write::{TEMPORARY_PREFIX, create, install, name, parent, staged, sync, through_links};
use crate::error::IoContext;
use crate::{Error, ErrorKind, Result};

const ATTEMPTS: usize = 20;
const POLL: Duration = Duration::from_millis(2);
/// How many polls to wait for another writer to close the file, before overwriting it in place.
const PATIENCE: usize = 100;
/// How many polls to wait after the rename, when giving up on a slow writer would lose its line.
const LATE_PATIENCE: usize = 2500;
/// Time for an `open` that is under way to finish or, where writers can't be seen, for its write.
const GRACE: Duration = Duration::from_millis(if cfg!(target_os = "linux") { 10 } else { 50 });
/// How many renames Windows may refuse before the file is overwritten in place.
const REFUSALS: usize = 10;

enum Swap {
    Done,
    /// The file no longer starts with what was read, so the change must be worked out again.
    Stale,
    InUse,
}

/// Changes a file's text, and says whether it did. `change` gets `""` for a missing file, may be
/// called again if another program gets in first, and returns `None` to leave the file alone.
///
/// The BOM and encoding are kept, and so is CRLF where the file has only that: `change` then sees
/// `\n`. An error or crash leaves the old text or the new.
pub(crate) fn update(
    path: &Path,
    mut change: impl FnMut(&str) -> Result<Option<String>>,
) -> Result<bool> {
    let path = &through_links(path);
    let mut refusals = 0;
    for _ in 0..ATTEMPTS {
        let Some(old) = open(path)? else {
            let Some(text) = change("")? else { return Ok(false) };
            match create(path, text.as_bytes()) {
                Err(_) if fs::read(path).is_ok_and(|bytes| bytes != text.as_bytes()) => continue,
                created => return created.map(|()| true),
            }
        };
        let before = read_bytes(&old, path)?;
        let old = (!cfg!(windows)).then_some(old);
        let Some(after) = changed(&before, path, &mut change)? else { return Ok(false) };
        match swap(path, old, &before, &after, refusals == REFUSALS)? {
            Swap::Done => return Ok(true),
            Swap::Stale => {}
            Swap::InUse => {
                refusals += 1;
                std::thread::sleep(GRACE);
            }
        }
    }
    Err(Error::new(
        ErrorKind::Conflict,
        t!("another program keeps rewriting {path}", path = path.display()),
    )
    .hint(t!("try again when it has finished")))
}

/// A file's text as `change` sees it, and whether CRLF was turned into `\n`.
pub(crate) fn as_edited(text: String) -> (String, bool) {
    let crlf = text.contains("\r\n") && text.matches("\r\n").count() == text.matches('\n').count();
    (if crlf { text.replace("\r\n", "\n") } else { text }, crlf)
}

/// The bytes that [`update`] would write in place of `before`.
pub(crate) fn changed(
    before: &[u8],
    path: &Path,
    change: &mut impl FnMut(&str) -> Result<Option<String>>,
) -> Result<Option<Vec<u8>>> {
    let (text, crlf) = as_edited(Decoded::new(before, path).whole()?);
    let saved = Bom::of(before);
    Ok(change(&text)?.filter(|new| *new != text).map(|new| {
        let new = if crlf { new.replace('\n', "\r\n") } else { new };
        [saved.bom, &saved.encode(&new)].concat()
    }))
}

fn swap(
    path: &Path,
    old: Option<File>,
    before: &[u8],
    after: &[u8],
    is_held: bool,
) -> Result<Swap> {
    let mut new = staged(path, after)?;
    let staying = is_held || old.as_ref().is_some_and(|old| !writers_leave(old, PATIENCE));
    let newline = Bom::of(before).encode("\n");
    let current = fs::read(path).cannot("read", path)?;
    let Some(gained) = current.strip_prefix(before) else { return Ok(Swap::Stale) };
    let line_was_unfinished =
        !gained.is_empty() && !before.is_empty() && !before.ends_with(&newline);
    // An editor saves by renaming, so what it added is not in the file that we have open.
    let held = old.as_ref().map(File::metadata).transpose().cannot("read", path)?;
    let was_replaced = held.is_some_and(|held| held.len() < current.len() as u64);
    if line_was_unfinished || was_replaced {
        return Ok(Swap::Stale);
    }
    if staying {
        // `new` stays on disk until the overwrite ends, as a whole copy in case the power fails.
        return overwrite(path, before, after, &newline).map(|()| Swap::Done);
    }
    let carried = if gained.ends_with(&newline) { gained } else { &[] };
    if !carried.is_empty() {
        new.write_all(carried).and_then(|()| sync(new.as_file())).cannot("write", path)?;
    }
    let Some(mut old) = old else {
        return replace_closed(new, path, &current[..before.len() + carried.len()]);
    };
    let installed = install(new, path);
    std::thread::sleep(GRACE);
    writers_leave(&old, LATE_PATIENCE);
    old.seek(SeekFrom::Start((before.len() + carried.len()) as u64)).cannot("read", path)?;
    let late = read_bytes(&old, path)?;
    // After a failed rename the late lines are still where they belong.
    if !late.is_empty()
        && (installed.is_ok() || fs::read(path).is_ok_and(|now| now.starts_with(after)))
    {
        write_or_take_back(&mut open_to_append(path)?, &late).cannot("write", path)?;
    }
    installed.map(|()| Swap::Done)
}

/// Renames `new` over a file that can't be held open, as on Windows. Lines appended after `known`
/// are carried over through a hard link, where the disk supports links.
fn replace_closed(new: NamedTempFile, path: &Path, known: &[u8]) -> Result<Swap> {
    let link = |second_name: &Path| fs::hard_link(path, second_name);
    let old = tempfile::Builder::new().prefix(TEMPORARY_PREFIX).make_in(parent(path), link);
    match name(&mut Some(new), path, NamedTempFile::persist) {
        Err(error) if is_in_use(&error) => return Ok(Swap::InUse),
        renamed => renamed.cannot("write", path)?,
    }
    let old = old.and_then(|old| fs::read(old.path())).unwrap_or_default();
    if let Some(late) = old.strip_prefix(known).filter(|late| !late.is_empty()) {
        write_or_take_back(&mut open_to_append(path)?, late).cannot("write", path)?;
    }
    Ok(Swap::Done)
}

/// Overwrites in place a file that another program keeps open, and would write to after a rename.
///
/// Room is made by appending, and slack is filled with blank lines rather than cut off, because the
/// other program owns the end of the file.
fn overwrite(path: &Path, before: &[u8], after: &[u8], newline: &[u8]) -> Result<()> {
    let blank = |bytes: usize| newline.repeat(bytes / newline.len());
    let mut bytes = [after, &blank(before.len().saturating_sub(after.len()))].concat();
    if after.len() > before.len() {
        let room = blank(after.len() - before.len());
        let mut file = open_to_append(path)?;
        write_or_take_back(&mut file, &room).cannot("write", path)?;
        let room_start = file.stream_position().cannot("read", path)? as usize - room.len();
        let current = fs::read(path).cannot("read", path)?;
        bytes.extend(current.get(before.len()..room_start).unwrap_or_default());
    }
    let mut file = File::options().write(true).open(path).cannot("write", path)?;
    file.write_all(&bytes).and_then(|()| sync(&file)).cannot("write", path)
}

/// Waits a little for a moment when nobody has the file open for writing.
fn writers_leave(file: &File, polls: usize) -> bool {
    (0..polls).any(|poll| {
        if poll > 0 {
            std::thread::sleep(POLL);
        }
        !has_writers(file)
    })
}

/// The kernel refuses a read lease exactly when someone has the file open for writing.
#[cfg(target_os = "linux")]
fn has_writers(file: &File) -> bool {
    use std::os::fd::AsRawFd;
    const F_SETSIG: libc::c_int = 10;
    let descriptor = file.as_raw_fd();
    // SAFETY: these `fcntl` commands take plain integers, and `file` keeps the descriptor open.
    unsafe {
        // A writer that opens the file during the lease signals us, by default fatally.
        if libc::fcntl(descriptor, F_SETSIG, libc::SIGURG) != 0 {
            return false;
        }
        if libc::fcntl(descriptor, libc::F_SETLEASE, libc::F_RDLCK) != 0 {
            return std::io::Error::last_os_error().kind() == std::io::ErrorKind::WouldBlock;
        }
        libc::fcntl(descriptor, libc::F_SETLEASE, libc::F_UNLCK);
    }
    false
}

#[cfg(not(target_os = "linux"))]
fn has_writers(_: &File) -> bool {
    false
}

#[cfg(test)]
mod tests {
    use super::*;

    fn file_with(bytes: &[u8]) -> (tempfile::TempDir, std::path::PathBuf) {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("note.md");
        fs::write(&path, bytes).unwrap();
        (folder, path)
    }

    #[test]
    fn the_bom_and_line_ends_are_kept() {
        let (_folder, path) = file_with(b"\xEF\xBB\xBFa\r\nb\r\n");
        assert!(update(&path, |text| Ok(Some(text.replace("a\n", "c\nd\n")))).unwrap());
        assert_eq!(fs::read(&path).unwrap(), b"\xEF\xBB\xBFc\r\nd\r\nb\r\n");
    }

    #[test]
    fn a_file_that_is_not_text_is_left_alone() {
        let (_folder, path) = file_with(b"caf\xE9\n");
        let error = update(&path, |_| Ok(Some("new".into()))).unwrap_err();
        assert!(error.to_string().contains("not valid UTF-8"), "{error}");
        assert_eq!(fs::read(&path).unwrap(), b"caf\xE9\n");
    }

    #[test]
    fn what_others_write_during_the_change_is_kept() {
        let (_folder, path) = file_with(b"old\n");
        let mut calls = 0;
        let change = |text: &str| {
            calls += 1;
            match calls {
                1 => fs::write(&path, "saved by an editor\nold\n").unwrap(),
                _ => open_to_append(&path).unwrap().write_all(b"appended\n").unwrap(),
            }
            Ok(Some(text.replace("old", "new")))
        };
        update(&path, change).unwrap();
        assert_eq!(fs::read_to_string(&path).unwrap(), "saved by an editor\nnew\nappended\n");
    }

    #[test]
    #[cfg(target_os = "linux")]
    fn a_program_that_keeps_the_file_open_goes_on_reaching_it() {
        let (_folder, path) = file_with(b"old\n");
        let mut other = open_to_append(&path).unwrap();
        for (from, to) in [("old", "much longer"), ("much longer", "much long")] {
            let change = |text: &str| {
                other.write_all(b"during\n").unwrap();
                Ok(Some(text.replace(from, to)))
            };
            update(&path, change).unwrap();
        }
        other.write_all(b"after\n").unwrap();
        assert_eq!(fs::read_to_string(&path).unwrap(), "much long\nduring\n\n\nduring\nafter\n");
    }

    #[test]
    #[cfg(windows)]
    fn a_file_that_is_kept_open_is_changed_in_place() {
        let (_folder, path) = file_with(b"old\n");
        let mut other = open_to_append(&path).unwrap();
        update(&path, |text| Ok(Some(text.replace("old", "newer")))).unwrap();
        other.write_all(b"after\n").unwrap();
        assert_eq!(fs::read_to_string(&path).unwrap(), "newer\nafter\n");
    }

    #[test]
    fn a_line_that_lands_just_before_a_closed_file_is_replaced_is_carried_over() {
        let (folder, path) = file_with(b"old\nlate\n");
        replace_closed(staged(&path, b"new\n").unwrap(), &path, b"old\n").unwrap();
        assert_eq!(fs::read_to_string(&path).unwrap(), "new\nlate\n");
        assert_eq!(fs::read_dir(&folder).unwrap().count(), 1);
    }

    #[test]
    fn what_an_editor_saves_meanwhile_is_kept() {
        let (folder, path) = file_with(b"a\n");
        let mut save = Some(|| {
            fs::write(folder.path().join("draft"), "a\nb").unwrap();
            fs::rename(folder.path().join("draft"), &path).unwrap();
        });
        let change = |text: &str| {
            save.take().into_iter().for_each(|save| save());
            Ok(Some(text.replace('a', "c")))
        };
        update(&path, change).unwrap();
        assert_eq!(fs::read(&path).unwrap(), b"c\nb");
    }
}
