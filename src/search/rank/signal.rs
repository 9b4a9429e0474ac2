//! The reasons for a passage's rank, and what each is worth.

use std::ops::{Index, IndexMut};

/// Each is from 0 to 1 unless it says otherwise.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Signal {
    Own,
    Window,
    Context,
    /// From -1 to 1: how well its exchange matches as a whole.
    Exchange,
    File,
    Date,
    /// Negative for the event itself.
    Order,
    Speaker,
    Reply,
    Statement,
    Names,
    Novelty,
    Link,
    /// Above 1 where meaning stands in for the words.
    Meaning,
    /// Negative, and without a bound.
    Size,
    /// Negative, and without a bound: for a further line of one message, or of the assistant's.
    Repeat,
    /// The bonus that lifts a note or a preference above talk. Negative for a guess.
    Kept,
    /// The bonus that lifts a newer hit above an older one.
    Newer,
}

/// Each signal's name and weight, in the order of `Signal`. See docs/benchmarks.md for the weights.
const SIGNALS: [(&str, f32); 18] = [
    ("own", 2.4),
    ("window", 3.2),
    ("context", 0.9),
    ("exchange", 5.0),
    ("file", 2.0),
    ("date", 4.1),
    ("order", 4.0),
    ("speaker", 1.5),
    ("reply", 1.9),
    ("statement", 1.5),
    ("names", 0.8),
    ("novelty", 2.4),
    ("link", 5.0),
    ("meaning", 2.5),
    ("size", 3.1),
    ("repeat", 1.5),
    ("kept", 1.0),
    ("newer", 1.0),
];

impl Signal {
    pub fn name(self) -> &'static str {
        SIGNALS[self as usize].0
    }
}

#[derive(Debug, Clone, Copy, Default)]
pub(super) struct Signals([f32; SIGNALS.len()]);

impl Signals {
    /// Each signal's name and weighted value.
    pub fn shares(&self) -> impl Iterator<Item = (&'static str, f32)> {
        SIGNALS.iter().zip(self.0).map(|(&(name, weight), value)| (name, weight * value))
    }

    pub fn total(&self) -> f32 {
        self.shares().map(|(_, share)| share).sum()
    }
}

impl Index<Signal> for Signals {
    type Output = f32;

    fn index(&self, signal: Signal) -> &f32 {
        &self.0[signal as usize]
    }
}

impl IndexMut<Signal> for Signals {
    fn index_mut(&mut self, signal: Signal) -> &mut f32 {
        &mut self.0[signal as usize]
    }
}
