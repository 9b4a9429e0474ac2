//! JSON Lines, read in bounded memory however long a line is.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Read, Seek, SeekFrom};
use std::path::Path;
use std::sync::LazyLock;

use encoding_rs::{Encoding, UTF_8};
use regex::{Captures, Regex};
use serde_json::Value;

use crate::limits;

const ZSTD_MAGIC: &[u8] = &[0x28, 0xB5, 0x2F, 0xFD];
/// The most kept of one JSON string. Even in six-byte escapes, it is more than a message may hold.
const STRING_BYTES: usize = 8 * limits::MESSAGE_BYTES;
/// The most bytes outside strings in a record. Once parsed, they take some fifty times as much.
const STRUCTURE_BYTES: usize = 1 << 20;

/// A record, or what is wrong with it. A blank line is `Null`.
pub(crate) type JsonLine = Result<Value, &'static str>;

pub(crate) struct Lines {
    reader: Box<dyn BufRead>,
    /// Where the next line starts.
    pub offset: u64,
    /// Whether the file ended in a record that is still being written.
    pub unfinished: bool,
    /// Whether it ended in anything else that is no record.
    pub has_scrap: bool,
}

/// Up to `count` bytes of a file, from `offset` on.
pub(crate) fn bytes_at(path: &Path, offset: u64, count: u64) -> io::Result<Vec<u8>> {
    let (mut file, mut bytes) = (File::open(path)?, Vec::new());
    file.seek(SeekFrom::Start(offset))?;
    file.take(count).read_to_end(&mut bytes)?;
    Ok(bytes)
}

/// Whether a file that starts so is plain UTF-8, so that its lines' offsets are the file's.
pub(crate) fn is_plain(start: &[u8]) -> bool {
    !start.starts_with(ZSTD_MAGIC)
        && Encoding::for_bom(start).is_none_or(|(found, _)| found == UTF_8)
}

pub(crate) fn as_utf8(bytes: impl Read) -> impl BufRead {
    BufReader::new(encoding_rs_io::DecodeReaderBytesBuilder::new().strip_bom(true).build(bytes))
}

impl Lines {
    /// `offset` must be 0 unless the file [`is_plain`].
    pub fn open(path: &Path, offset: u64) -> io::Result<Self> {
        let (start, mut file) = (bytes_at(path, 0, 4)?, File::open(path)?);
        let reader: Box<dyn BufRead> = if is_plain(&start) {
            file.seek(SeekFrom::Start(offset))?;
            Box::new(BufReader::with_capacity(64 << 10, file))
        } else if start.starts_with(ZSTD_MAGIC) {
            Box::new(BufReader::new(zstd::Decoder::new(file)?))
        } else {
            Box::new(as_utf8(file))
        };
        Ok(Self { reader, offset, unfinished: false, has_scrap: false })
    }

    /// One value for each line, `Null` for a bad one, until the file ends or fails.
    pub fn records(mut self) -> impl Iterator<Item = Value> {
        std::iter::from_fn(move || Some(self.read().ok()??.unwrap_or_default()))
    }

    /// The next line. A last one with no line end counts only once it is a whole record.
    pub fn read(&mut self) -> io::Result<Option<JsonLine>> {
        let (mut json, mut length, mut ended) = (Shortened::default(), 0, false);
        while !ended {
            let buffer = self.reader.fill_buf()?;
            if buffer.is_empty() {
                break;
            }
            let end = memchr::memchr(b'\n', buffer);
            let taken = end.map_or(buffer.len(), |end| end + 1);
            json.extend(&buffer[..taken]);
            self.reader.consume(taken);
            (length, ended) = (length + taken as u64, end.is_some());
        }
        let line = json.parse();
        if !ended && !line.as_ref().is_ok_and(Value::is_object) {
            self.unfinished = json.bytes.starts_with(b"{") && line == Err(t!("is cut short"));
            self.has_scrap = !self.unfinished && line != Ok(Value::Null);
            return Ok(None);
        }
        self.offset += length;
        Ok(Some(line))
    }
}

pub(crate) fn parse(bytes: &[u8]) -> JsonLine {
    let mut json = Shortened::default();
    json.extend(bytes);
    json.parse()
}

/// JSON with the ends of its longest strings left out. Cutting the line instead would lose the
/// sender, who is named after the text.
#[derive(Default)]
struct Shortened {
    bytes: Vec<u8>,
    /// How much of the string that is open has gone by.
    string: Option<usize>,
    /// How much of an escape is still to come.
    escape: u8,
    dropping: bool,
    structure: usize,
}

impl Shortened {
    fn extend(&mut self, bytes: &[u8]) {
        // The usual line comes in one piece, and is too short to need a look.
        if self.bytes.is_empty() && bytes.len() < STRUCTURE_BYTES && bytes.ends_with(b"\n") {
            return self.bytes.extend(bytes);
        }
        for &byte in bytes {
            if self.is_too_large() {
                return;
            }
            self.follow(byte);
            if !self.dropping {
                self.bytes.push(byte);
            }
        }
    }

    fn follow(&mut self, byte: u8) {
        let Some(length) = self.string else {
            self.structure += 1;
            self.string = (byte == b'"').then_some(0);
            return;
        };
        self.string = Some(length + 1);
        self.dropping |= length > STRING_BYTES && self.escape == 0;
        match (self.escape, byte) {
            (0, b'"') => (self.string, self.dropping) = (None, false),
            (0, b'\\') => self.escape = 5,
            (5, b'u') | (1..=4, _) => self.escape -= 1,
            _ => self.escape = 0,
        }
    }

    fn is_too_large(&self) -> bool {
        self.bytes.len() > limits::RECORD_BYTES || self.structure > STRUCTURE_BYTES
    }

    fn parse(&self) -> JsonLine {
        if self.is_too_large() {
            return Err(t!("is past the limit on the size of a record"));
        }
        let (text, _) = UTF_8.decode_with_bom_removal(&self.bytes);
        if text.trim().is_empty() {
            return Ok(Value::Null);
        }
        serde_json::from_str(&text)
            .or_else(|_| serde_json::from_str(&without_half_characters(&text)))
            .map_err(|error| if error.is_eof() { t!("is cut short") } else { t!("is not JSON") })
    }
}

/// JavaScript hosts cut emoji in two, and write the half as an escape that `serde_json` refuses.
pub fn without_half_characters(json: &str) -> std::borrow::Cow<'_, str> {
    static ESCAPES: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r"(?i)\\\\|\\ud[89ab]..\\ud[c-f]..|(\\ud[89a-f]..)").expect("a valid pattern")
    });
    ESCAPES.replace_all(json, |found: &Captures| {
        if found.get(1).is_some() { "\u{fffd}".to_string() } else { found[0].to_string() }
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_huge_string_loses_its_end_and_nothing_else() {
        let unit = r#"\"é\ud83d\ude00\\"#;
        let json = format!(r#"{{"text":"{}","sender":7}}"#, unit.repeat(STRING_BYTES / 10));
        let record = parse(json.as_bytes()).unwrap();
        let text = record["text"].as_str().unwrap();
        assert!(text.starts_with("\"é😀\\\"") && text.len() < STRING_BYTES / 2);
        assert_eq!(record["sender"], 7);
    }

    #[test]
    fn half_an_emoji_does_not_cost_the_message() {
        let record = parse(br#"{"text":"\\ud83d \ud83d\ude00 \ud83d"}"#).unwrap();
        assert_eq!(record["text"], "\\ud83d 😀 \u{fffd}");
    }

    #[test]
    fn endless_structure_is_refused() {
        let json = format!("[{}0]", "0,".repeat(STRUCTURE_BYTES));
        assert!(parse(json.as_bytes()).unwrap_err().contains("limit"));
    }
}
