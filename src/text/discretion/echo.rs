//! Recognising hidden words when the assistant brings them up in a later reply.

use std::collections::HashMap;

use super::Discretion;
use crate::text::words::{self, WordKind};

/// How much of a hidden text is learnt.
const TEXT_BYTES: usize = 4 << 10;
/// This many Chinese characters in a row are seldom the same by chance.
const RUN: usize = 4;

/// The telling pieces of what was hidden in one conversation. It is never stored.
#[derive(Default)]
pub(crate) struct Echoes(HashMap<String, Discretion>);

impl Echoes {
    pub fn learn(&mut self, hidden: &str, discretion: Discretion) {
        let hidden = &hidden[..hidden.floor_char_boundary(TEXT_BYTES)];
        for (piece, _) in pieces(hidden).into_iter().filter(|(_, is_telling)| *is_telling) {
            let known = self.0.entry(piece).or_default();
            *known = discretion.max(*known);
        }
    }

    /// Stops hiding what the owner has now said openly. Returns whether anything was released.
    pub fn release(&mut self, said: &str) -> bool {
        let known = self.0.len();
        if known > 0 {
            for (piece, _) in pieces(said) {
                self.0.remove(&piece);
            }
        }
        self.0.len() < known
    }

    /// The strictest discretion of anything that `text` repeats.
    pub fn in_text(&self, text: &str) -> Discretion {
        if self.0.is_empty() {
            return Discretion::Open;
        }
        let repeated =
            pieces(text).into_iter().filter_map(|(piece, _)| self.0.get(&piece).copied());
        repeated.max().unwrap_or_default()
    }
}

/// Words and short phrases, each with whether it would give the text away: a name, a long number,
/// a phrase, or any word of a very short text.
fn pieces(text: &str) -> Vec<(String, bool)> {
    let mut stems: Vec<(String, bool)> = Vec::new();
    words::for_each(text, |word| {
        if word.kind == WordKind::Stem {
            let written = &text[word.span.clone()];
            let is_inner =
                text[..word.span.start].trim_end_matches(' ').ends_with(char::is_alphanumeric);
            let is_name = is_inner && written.starts_with(char::is_uppercase) && written.len() > 2;
            let is_long =
                written.len() >= 9 || written.len() >= 4 && written.contains(char::is_numeric);
            stems.push((word.text.into(), is_name || is_long));
        }
    });
    let is_short = stems.len() <= 2;
    let pairs = stems.windows(2).map(|pair| (format!("{} {}", pair[0].0, pair[1].0), true));
    let mut pieces = Vec::from_iter(pairs);
    pieces.extend(stems.into_iter().map(|(stem, is_telling)| (stem, is_telling || is_short)));
    for run in text.split(|c: char| !('\u{3400}'..='\u{9fff}').contains(&c)) {
        let run = Vec::from_iter(run.chars());
        for length in 2..=RUN {
            let is_telling = length == RUN || length == run.len() && text.len() <= 4 * RUN;
            pieces
                .extend(run.windows(length).map(|window| (String::from_iter(window), is_telling)));
        }
    }
    pieces
}
