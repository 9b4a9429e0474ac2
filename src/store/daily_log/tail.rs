//! The end of a log, which is all that an append needs to know.

use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom};

use encoding_rs::Encoding;

use crate::Result;
use crate::error::IoContext;
use crate::store::files::Decoded;
use crate::store::root::Root;
use crate::text::markdown;

/// Far more than a busy day's log, so that a real one is read whole.
const TAIL_BYTES: u64 = 256 << 10;
/// Stands in for the start of a long file, which is not read.
const CUT: &str = "…\n";

/// The last whole lines of a file, or `""` if it is missing.
pub(crate) fn tail(root: &Root, relative: &str) -> Result<String> {
    let path = root.join(relative);
    let length = path.metadata().map_or(0, |metadata| metadata.len());
    if length <= TAIL_BYTES {
        let text = root.read_text(relative)?.unwrap_or_default();
        return Ok(markdown::with_line_feeds(&text).into_owned());
    }
    root.refuse_link_out(relative)?;
    let read = || -> io::Result<Vec<u8>> {
        let (mut file, mut start) = (File::open(&path)?, [0; 3]);
        file.read_exact(&mut start)?;
        let mut bytes = start[..Encoding::for_bom(&start).map_or(0, |(_, bom)| bom)].to_vec();
        // An even offset keeps UTF-16 in step.
        file.seek(SeekFrom::Start((length - TAIL_BYTES) & !1))?;
        file.read_to_end(&mut bytes)?;
        Ok(bytes)
    };
    let Decoded { text, flaw } = Decoded::new(&read().cannot("read", &path)?, &path);
    let text = markdown::with_line_feeds(&text);
    let lines = text.split_once('\n').map_or("", |(_, lines)| lines);
    // The cut may have split a character, but only in the line that is left out.
    flaw.filter(|_| lines.contains('\u{fffd}')).map_or(Ok(format!("{CUT}{lines}")), Err)
}
