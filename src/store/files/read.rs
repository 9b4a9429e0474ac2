//! Bytes to text, and text back to bytes in the way that a file was saved.

use std::fs::{self, File};
use std::io::{self, Read};
use std::path::Path;

use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE};

use super::windows::patiently;
use crate::error::IoContext;
use crate::{Error, Result, limits};

/// A file's text, without its BOM and with its own line ends.
#[derive(Debug)]
pub(crate) struct Decoded {
    pub text: String,
    /// Set if invalid bytes were replaced with U+FFFD. The rest is still worth searching.
    pub flaw: Option<Error>,
}

impl Decoded {
    pub fn new(bytes: &[u8], path: &Path) -> Self {
        let (text, encoding, malformed) = UTF_8.decode(bytes);
        let flaw = malformed.then(|| {
            Error::damaged(t!(
                "{path} is not valid {name}",
                path = path.display(),
                name = encoding.name()
            ))
            .hint(t!("save it as UTF-8"))
        });
        Self { text: text.into_owned(), flaw }
    }

    pub fn whole(self) -> Result<String> {
        self.flaw.map_or(Ok(self.text), Err)
    }
}

/// `None` only if there is no such file: one that can't be read is an error, never empty.
pub(crate) fn read(path: &Path) -> Result<Option<Decoded>> {
    let Some(file) = open(path)? else { return Ok(None) };
    Ok(Some(Decoded::new(&read_bytes(&file, path)?, path)))
}

/// As [`read`], but bytes that are not text are an error.
pub(crate) fn read_text(path: &Path) -> Result<Option<String>> {
    read(path)?.map(Decoded::whole).transpose()
}

pub(super) fn open(path: &Path) -> Result<Option<File>> {
    let Some(metadata) = unless_missing(fs::metadata(path)).cannot("read", path)? else {
        return Ok(None);
    };
    // Opening a named pipe would wait for ever.
    if !metadata.is_file() {
        return Err(Error::invalid(t!("{path} is not a plain file", path = path.display()))
            .hint(t!("check the path")));
    }
    if metadata.len() > limits::FILE_BYTES {
        let limit = limits::FILE_BYTES >> 20;
        return Err(Error::invalid(t!(
            "{path} is larger than the limit of {limit} MiB",
            limit,
            path = path.display()
        ))
        .hint(t!("split it into smaller files")));
    }
    unless_missing(patiently(|| File::open(path))).cannot("read", path)
}

/// Reads from the file's current position to its end.
pub(super) fn read_bytes(mut file: &File, path: &Path) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    file.read_to_end(&mut bytes).cannot("read", path)?;
    Ok(bytes)
}

pub(crate) fn unless_missing<T>(result: io::Result<T>) -> io::Result<Option<T>> {
    match result {
        Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(None),
        other => other.map(Some),
    }
}

/// The BOM that a file starts with, and so its encoding.
#[derive(Debug, Clone, Copy)]
pub(super) struct Bom<'a> {
    pub bom: &'a [u8],
    encoding: &'static Encoding,
}

impl<'a> Bom<'a> {
    pub fn of(start: &'a [u8]) -> Self {
        let (encoding, length) = Encoding::for_bom(start).unwrap_or((UTF_8, 0));
        Self { bom: &start[..length], encoding }
    }

    /// `encoding_rs` decodes UTF-16 but by design never writes it.
    pub fn encode(self, text: &str) -> Vec<u8> {
        if self.encoding == UTF_16LE {
            text.encode_utf16().flat_map(u16::to_le_bytes).collect()
        } else if self.encoding == UTF_16BE {
            text.encode_utf16().flat_map(u16::to_be_bytes).collect()
        } else {
            text.as_bytes().to_vec()
        }
    }
}
