//! The raw layer's files: `DAY.md`, then `DAY-2.md` and so on once that is full.
//!
//! A later machine has files of its own: `DAY.MACHINE.md`, `DAY.MACHINE-2.md`.

use std::fs;

use jiff::civil::Date;

use super::{MARKER, Message, parse};
use crate::Result;
use crate::error::IoContext;
use crate::store::lock::WriteLock;
use crate::store::root::{self, Root};
use crate::store::{files, roll};

/// A changed file is indexed again whole, so a busy day is kept in pieces.
const PART_BYTES: u64 = 1 << 20;

/// One file of a day. They sort in the order that they were written, which their names don't.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct DayFile {
    pub day: Date,
    machine: Option<String>,
    number: u32,
    pub path: String,
}

impl DayFile {
    pub fn first(day: Date) -> Self {
        Self::new(day, None, 1)
    }

    fn new(day: Date, machine: Option<&str>, number: u32) -> Self {
        let mut path = format!("{}/{day}", root::RAW);
        path.extend(machine.map(|machine| format!(".{machine}")));
        path.extend((number > 1).then(|| format!("-{number}")));
        Self { day, machine: machine.map(String::from), number, path: path + ".md" }
    }

    fn next(&self) -> Self {
        Self::new(self.day, self.machine.as_deref(), self.number.saturating_add(1))
    }

    /// Whether the file is `machine`'s. `None` stands for the first machine.
    pub fn is_of(&self, machine: Option<&str>) -> bool {
        self.machine.as_deref() == machine
    }

    pub fn at(path: String) -> Option<Self> {
        let (day, rest) = root::file_name(&path).strip_suffix(".md")?.split_at_checked(10)?;
        let named = rest.strip_prefix('.').and_then(|rest| rest.split_at_checked(8));
        let (machine, rest) = named.map_or((None, rest), |(name, rest)| (Some(name.into()), rest));
        let number = if rest.is_empty() { 1 } else { rest.strip_prefix('-')?.parse().ok()? };
        Some(Self { day: day.parse().ok()?, machine, number, path })
    }
}

/// Every raw file, oldest first.
pub(crate) fn parts(root: &Root) -> Result<Vec<DayFile>> {
    let mut parts: Vec<DayFile> =
        root.files_under(root::RAW)?.into_iter().filter_map(DayFile::at).collect();
    parts.sort();
    Ok(parts)
}

/// Appends rendered messages to `part`, moving to the next file when it is full. Returns the files
/// written.
///
/// After `Ok` they are synced. A crash can leave half a message, which [`trim_scrap`] and
/// [`complete`] mend.
pub(crate) fn append(
    root: &Root,
    _: &WriteLock,
    part: &mut DayFile,
    messages: impl Iterator<Item = String>,
) -> Result<Vec<String>> {
    let (mut messages, mut written) = (messages.peekable(), Vec::new());
    while messages.peek().is_some() {
        let machine = roll::sign(root)?;
        if !part.is_of(machine) {
            let own = parts(root)?.into_iter().rfind(|it| it.day == part.day && it.is_of(machine));
            *part = own.unwrap_or_else(|| DayFile::new(part.day, machine, 1));
        }
        let path = root.prepare(&part.path)?;
        let size = files::unless_missing(fs::metadata(&path)).cannot("read", &path)?;
        let size = size.map_or(0, |metadata| metadata.len());
        if size >= PART_BYTES {
            *part = part.next();
            continue;
        }
        let mut text = if size == 0 { format!("# {}\n\n", part.day) } else { String::new() };
        while let Some(message) = messages.next_if(|_| size + (text.len() as u64) < PART_BYTES) {
            text += &message;
        }
        files::append(&path, &text)?;
        written.push(part.path.clone());
    }
    Ok(written)
}

/// Whether a file's text stops inside a character or a marker.
pub(crate) fn ends_in_scrap(text: &str) -> bool {
    text.ends_with('\u{fffd}')
        || is_half_marker(text.rsplit('\n').next().unwrap_or(text).as_bytes())
}

fn is_half_marker(line: &[u8]) -> bool {
    let marker = MARKER.as_bytes();
    !line.is_empty()
        && (marker.starts_with(line) || line.starts_with(marker) && !line.ends_with(b"-->"))
}

/// Drops a trailing half character or marker, which would spoil whatever is appended after it.
pub(crate) fn trim_scrap(root: &Root, _: &WriteLock, path: &str) -> Result<()> {
    let path = root.join(path);
    let bytes = fs::read(&path).cannot("read", &path)?;
    let start = memchr::memrchr(b'\n', &bytes).map_or(0, |end| end + 1);
    let kept = match std::str::from_utf8(&bytes[start..]) {
        Ok(line) if is_half_marker(line.as_bytes()) => 0,
        Err(cut) if cut.error_len().is_none() => cut.valid_up_to(),
        _ => return Ok(()),
    };
    files::replace(&path, &bytes[..start + kept])
}

/// Replaces a `message` that was cut short with `whole`, and returns whether it did. Text that
/// differs in any other way is the owner's edit, and stays.
pub(crate) fn complete(
    root: &Root,
    _: &WriteLock,
    path: &str,
    message: &Message,
    whole: &str,
) -> Result<bool> {
    files::update(&root.join(path), |text| {
        let stub = parse(text).into_iter().find(|stored| {
            !stored.is_terminated() && stored.message.citation() == message.citation()
        });
        let Some(stub) = stub else { return Ok(None) };
        let lines: Vec<&str> = text.split_inclusive('\n').collect();
        let quoted = lines[stub.text_lines].concat();
        let is_start =
            whole.splitn(3, '\n').nth(2).is_some_and(|all| all.starts_with(quoted.trim_end()));
        // A cut just after the marker leaves the first `*` of the speaker's label.
        let end = stub.lines.end
            + usize::from(lines.get(stub.lines.end).is_some_and(|line| line.trim() == "*"));
        Ok(is_start.then(|| lines[..stub.lines.start].concat() + whole + &lines[end..].concat()))
    })
}
