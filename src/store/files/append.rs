//! Adding to a file that other programs add to as well.

use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::path::Path;

use super::read::Bom;
use super::windows::patiently;
use super::write::{owner_only, sync, sync_parent};
use crate::error::IoContext;
use crate::{Error, Result, limits};

/// Appends whole lines, starting on a line of their own, in the file's encoding and line ends.
///
/// After `Ok` they are synced. They go out in one `O_APPEND` write, so another program's lines land
/// before or after them, never inside. A write that fails part way is taken back; only a crash in
/// the middle of it can leave the start of the text.
pub(crate) fn append(path: &Path, lines: &str) -> Result<()> {
    let mut file = open_to_append(path)?;
    let length = file.metadata().cannot("read", path)?.len();
    let bytes = encoded_to_follow(&mut file, length, lines).cannot("read", path)?;
    if length + bytes.len() as u64 > limits::FILE_BYTES {
        let limit = limits::FILE_BYTES >> 20;
        return Err(Error::invalid(t!(
            "{path} would pass the limit of {limit} MiB",
            limit,
            path = path.display()
        ))
        .hint(t!("move some of it to another file")));
    }
    write_or_take_back(&mut file, &bytes).cannot("write", path)?;
    if length == 0 { sync_parent(path) } else { Ok(()) }
}

pub(super) fn open_to_append(path: &Path) -> Result<File> {
    patiently(|| owner_only().read(true).append(true).open(path)).cannot("write", path)
}

fn encoded_to_follow(file: &mut File, length: u64, lines: &str) -> io::Result<Vec<u8>> {
    const SAMPLE: u64 = 1024;
    let mut sample_at = |offset: u64| -> io::Result<Vec<u8>> {
        let mut sample = Vec::new();
        file.seek(SeekFrom::Start(offset))?;
        Read::take(&*file, SAMPLE.min(length - offset)).read_to_end(&mut sample)?;
        Ok(sample)
    };
    let (start, end) = (sample_at(0)?, sample_at(length.saturating_sub(SAMPLE))?);
    let saved = Bom::of(&start);
    let has =
        |sample: &[u8], ending: &str| memchr::memmem::find(sample, &saved.encode(ending)).is_some();
    let line_end = match () {
        () if has(&end, "\r\n") => "\r\n",
        () if has(&end, "\r") && !has(&end, "\n") && !has(&start, "\n") => "\r",
        () => "\n",
    };
    let last = &line_end[line_end.len() - 1..];
    let mid_line = length > saved.bom.len() as u64 && !end.ends_with(&saved.encode(last));
    let text = if mid_line { format!("\n{lines}") } else { lines.to_string() };
    Ok(saved.encode(&text.replace('\n', line_end)))
}

pub(super) fn write_or_take_back(file: &mut File, bytes: &[u8]) -> io::Result<()> {
    let written = file.write(bytes)?;
    let end = file.stream_position()?;
    // A plain file takes fewer bytes than it was given only when there is no room for the rest.
    let outcome =
        if written < bytes.len() { Err(io::ErrorKind::StorageFull.into()) } else { sync(file) };
    if outcome.is_err() && file.metadata()?.len() == end {
        file.set_len(end - written as u64)?;
    }
    outcome
}

#[cfg(test)]
mod tests {
    use super::*;

    fn appended(before: &[u8]) -> Vec<u8> {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("log.md");
        std::fs::write(&path, before).unwrap();
        append(&path, "- b\n").unwrap();
        std::fs::read(path).unwrap()
    }

    #[test]
    fn new_lines_follow_the_way_that_the_file_was_saved() {
        assert_eq!(appended(b""), b"- b\n");
        assert_eq!(appended(b"- a"), b"- a\n- b\n");
        assert_eq!(appended(b"#\r\n- a"), b"#\r\n- a\r\n- b\r\n");
        assert_eq!(appended(b"#\r- a\r"), b"#\r- a\r- b\r");
        assert_eq!(appended(b"\xEF\xBB\xBF"), b"\xEF\xBB\xBF- b\n");
        assert_eq!(appended(b"\xFF\xFEa\0\n\0"), b"\xFF\xFEa\0\n\0-\0 \0b\0\n\0");
    }
}
