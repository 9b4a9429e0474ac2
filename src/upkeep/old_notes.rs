//! Moving short-term notes to the archive once they are old.

use jiff::ToSpan;
use jiff::civil::Date;

use crate::Result;
use crate::store::lock::WriteLock;
use crate::store::root::{self, Root};
use crate::store::{files, skills};
use crate::text::{dates, marks};

const DAYS: i64 = 90;

/// The old notes whose names date them, whoever wrote them.
pub(crate) fn find(root: &Root, today: Date) -> Result<Vec<String>> {
    let last = today.saturating_sub(DAYS.days());
    let mut paths = root.files_in(root::SHORT_TERM)?;
    paths.retain(|path| {
        root::is_markdown(path)
            && !skills::is_foreign(path)
            && dates::in_path(path).is_some_and(|day| day <= last)
    });
    Ok(paths)
}

pub(crate) fn is_ours(root: &Root, path: &str) -> bool {
    root.read_text(path).ok().flatten().is_some_and(|text| text.starts_with(marks::DIGEST))
}

/// Returns the note's new path. A name that the archive has already gets a number.
pub(crate) fn archive(root: &Root, _: &WriteLock, path: &str) -> Result<String> {
    let stem = format!("{}/{}", root::ARCHIVED_NOTES, root::file_stem(path));
    let (mut target, mut number) = (format!("{stem}.md"), 1);
    while root.join(&target).exists() {
        number += 1;
        target = format!("{stem}-{number}.md");
    }
    files::rename(&root.join(path), &root.prepare(&target)?)?;
    Ok(target)
}
