//! Private key blocks: whole, cut off at either end, or on one line with `\n` escapes.

use memchr::memmem;

use super::{Spans, ahead, behind, leading};

/// Well above the largest RSA key in PEM or a PGP key with its subkeys.
const LONGEST_BLOCK: usize = 32_000;
/// A shorter run of base64 is a word.
const SHORTEST_LINE: usize = 16;

pub(super) fn find(text: &str, spans: &mut Spans) {
    let mut markers = markers(text).peekable();
    let mut floor = 0;
    while let Some(marker) = markers.next() {
        let is_body = |body: &str| {
            body.len() < LONGEST_BLOCK
                && body.split(|c| !is_base64(c)).any(|run| run.len() >= SHORTEST_LINE)
        };
        let span = if !marker.begins {
            marker.start - body_before(&text[floor..marker.start])..marker.end
        } else if let Some(end) = markers.next_if(|next| {
            !next.begins && next.start >= marker.end && is_body(&text[marker.end..next.start])
        }) {
            marker.start..end.end
        } else {
            let ceiling = markers.peek().map_or(text.len(), |next| next.start.max(marker.end));
            marker.start..marker.end + body_after(&text[marker.end..ceiling])
        };
        floor = markers.peek().map_or(span.end, |next| next.start.min(span.end));
        // A marker with no key beside it is someone talking about keys.
        if span.len() > marker.end - marker.start {
            spans.push(span);
        }
    }
}

struct Marker {
    start: usize,
    end: usize,
    begins: bool,
}

fn markers(text: &str) -> impl Iterator<Item = Marker> {
    const TITLE: &str = "PRIVATE KEY";
    memmem::find_iter(text.as_bytes(), TITLE).filter_map(|at| {
        let before = behind(text, at, 32);
        let (verb, begins) = [("BEGIN ", true), ("END ", false)]
            .into_iter()
            .filter_map(|(verb, begins)| Some((before.rfind(verb)?, begins)))
            .max()?;
        let dashes = before[..verb].bytes().rev().take(5).take_while(|&byte| byte == b'-').count();
        let after = ahead(text, at + TITLE.len(), 16);
        let block = if after.starts_with(" BLOCK") { " BLOCK".len() } else { 0 };
        let closing = leading(&after[block..], |c| c == '-').len().min(5);
        Some(Marker {
            start: at - before.len() + verb - dashes,
            end: at + TITLE.len() + block + closing,
            begins,
        })
    })
}

fn is_base64(c: char) -> bool {
    c.is_ascii_alphanumeric() || "+/=".contains(c)
}

/// How many bytes at the start of `text` are lines of a key.
fn body_after(text: &str) -> usize {
    let mut length = 0;
    let mut rest = text;
    loop {
        rest = rest.trim_start_matches([' ', '\t', '\r', '\n', '>']);
        if let Some(next) = ["\\n", "\\r"].iter().find_map(|escape| rest.strip_prefix(escape)) {
            rest = next;
        } else if ["Proc-Type:", "DEK-Info:", "Version:", "Comment:"]
            .iter()
            .any(|header| rest.starts_with(header))
        {
            rest = &rest[leading(rest, |c| c != '\n' && c != '\\').len()..];
        } else {
            let line = leading(rest, is_base64);
            if line.len() < SHORTEST_LINE && !line.ends_with('=') && !line.starts_with("MII") {
                return length;
            }
            rest = &rest[line.len()..];
            length = text.len() - rest.len();
        }
    }
}

/// How many bytes at the end of `text` are lines of a key. Its last line may be short.
fn body_before(text: &str) -> usize {
    let mut length = 0;
    let mut rest = text;
    for count in 0.. {
        let line_end = rest.trim_end_matches([' ', '\t', '\r', '\n', '>', '\\']);
        rest = line_end.trim_end_matches(is_base64);
        if line_end.len() - rest.len() >= SHORTEST_LINE {
            length = text.len() - rest.len();
        } else if count > 1 {
            break;
        }
    }
    length
}
