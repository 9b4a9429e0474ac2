//! Telling in one quick pass that a text can't hold some words, however it spells them.
//!
//! It looks at a text's letters and digits alone, folded further than [`plain`] folds them. So it
//! passes every text whose plain form has the words, and few others.

use std::sync::atomic::{AtomicU32, Ordering::Relaxed};

use memchr::memmem::Finder;
use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;

use super::{is_han, plain};
use crate::text::words;

/// A cache of what each character folds to, where that is one character or nothing.
static FOLDED: [AtomicU32; 1 << 16] = [const { AtomicU32::new(UNKNOWN) }; 1 << 16];
const UNKNOWN: u32 = 0;
const NOTHING: u32 = 1;

#[derive(Debug, Clone, Default)]
pub(crate) struct Sieve {
    /// For each text that is sought, its words and Chinese characters, the longest first.
    sought: Vec<Vec<Finder<'static>>>,
}

impl Sieve {
    /// Each word is looked for by itself, so it doesn't matter what stands between two.
    pub fn new<T: AsRef<str>>(texts: impl IntoIterator<Item = T>) -> Self {
        let pieces = |text: T| {
            let spaced = |c: char| if is_han(c) { format!(" {c} ") } else { c.to_string() };
            let text = String::from_iter(plain(text.as_ref()).chars().map(spaced));
            let mut pieces =
                Vec::from_iter(text.split(|c: char| !c.is_alphanumeric()).map(letters));
            pieces.sort_by_key(|piece| std::cmp::Reverse(piece.len()));
            Vec::from_iter(pieces.iter().map(|piece| Finder::new(piece).into_owned()))
        };
        Self { sought: texts.into_iter().map(pieces).collect() }
    }

    /// False only if `text` holds none of the texts that are sought.
    pub fn passes(&self, text: &str) -> bool {
        let letters = if self.sought.is_empty() { return false } else { letters(text) };
        self.sought.iter().any(|pieces| pieces.iter().all(|piece| piece.find(&letters).is_some()))
    }

    /// As [`Self::passes`], for JSON, which may spell a character as a `\u` escape.
    pub fn passes_json(&self, json: &str) -> bool {
        if !json.contains("\\u") {
            return self.passes(json);
        }
        let (mut text, mut rest) = (String::with_capacity(json.len()), json);
        while let Some((before, escape)) = rest.split_once('\\') {
            let (mut units, mut after) = (Vec::new(), &rest[before.len()..]);
            while let Some(unit) = escaped_unit(after) {
                units.push(unit);
                after = &after[6..];
            }
            text += before;
            text.extend(char::decode_utf16(units.iter().copied()).flatten());
            rest =
                if units.is_empty() { escape.strip_prefix('\\').unwrap_or(escape) } else { after };
        }
        self.passes(&(text + rest))
    }
}

fn escaped_unit(text: &str) -> Option<u16> {
    u16::from_str_radix(text.strip_prefix("\\u")?.get(..4)?, 16).ok()
}

/// The letters and digits of a text, end to end: in lower case, simplified, and without accents.
pub(crate) fn letters(text: &str) -> Vec<u8> {
    let (mut letters, mut rest) = (Vec::with_capacity(text.len() + 4), text);
    while !rest.is_empty() {
        let ascii = encoding_rs::Encoding::ascii_valid_up_to(rest.as_bytes());
        push_ascii(&rest.as_bytes()[..ascii], &mut letters);
        rest = &rest[ascii..];
        for c in rest.chars().take_while(|c| !c.is_ascii()) {
            push_folded(c, &mut letters);
            rest = &rest[c.len_utf8()..];
        }
    }
    letters
}

/// Appends the letters and digits without branching, since where a word ends can't be predicted.
fn push_ascii(bytes: &[u8], letters: &mut Vec<u8>) {
    const KEPT: [u8; 256] = {
        let (mut kept, mut byte) = ([0; 256], 0u8);
        while byte < 128 {
            kept[byte as usize] = byte.to_ascii_lowercase() * byte.is_ascii_alphanumeric() as u8;
            byte += 1;
        }
        kept
    };
    let start = letters.len();
    letters.resize(start + bytes.len(), 0);
    let (room, mut end) = (&mut letters[start..], 0);
    for &byte in bytes {
        let kept = KEPT[usize::from(byte)];
        room[end] = kept;
        end += usize::from(kept != 0);
    }
    letters.truncate(start + end);
}

fn push_folded(c: char, letters: &mut Vec<u8>) {
    let slot = FOLDED.get(c as usize);
    match slot.map_or(UNKNOWN, |slot| slot.load(Relaxed)) {
        NOTHING => {}
        UNKNOWN => {
            let folded = fold(c);
            letters.extend_from_slice(folded.as_bytes());
            if let Some(slot) = slot.filter(|_| folded.chars().nth(1).is_none()) {
                slot.store(folded.chars().next().map_or(NOTHING, u32::from), Relaxed);
            }
        }
        known => {
            let folded = char::from_u32(known).unwrap_or_default();
            let end = letters.len() + folded.len_utf8();
            let mut bytes = [0; 4];
            folded.encode_utf8(&mut bytes);
            letters.extend_from_slice(&bytes);
            letters.truncate(end);
        }
    }
}

fn fold(c: char) -> String {
    let lower = String::from_iter(c.nfkd().flat_map(char::to_lowercase));
    let kept = lower.nfkd().filter(|c| c.is_alphanumeric() && !is_combining_mark(*c));
    // A simplified character may be the traditional form of another.
    let simplify = |text: String| words::simplified(&text).into_owned();
    simplify(simplify(simplify(kept.collect())))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_character_has_other_letters_in_its_plain_form() {
        for text in ('\0'..='\u{2ffff}').map(String::from) {
            assert_eq!(letters(&plain(&text)), letters(&text), "{text:?}");
        }
    }

    #[test]
    fn it_passes_every_spelling_and_stops_what_lacks_a_word() {
        let sieve = Sieve::new(["the café gate", "图书馆 4 楼"]);
        for text in ["> THE\n> **Ca**fe\u{301} ｇａｔｅ", "在圖書館 (2026-03-04) 4楼"] {
            assert!(sieve.passes(text), "{text}");
        }
        assert!(!sieve.passes("the garden gate") && !sieve.passes("图书馆 5 楼"));
        assert!(sieve.passes_json(r#"{"text":"\u56fe\u4e66\u9986\n4\u697c"}"#));
        assert!(!sieve.passes_json(r#"{"text":"\\u56fe\u4e66\u9986\n4\u697c"}"#));
        assert!(Sieve::new(["🙂"]).passes("a text with no letters can't be ruled out"));
    }
}
