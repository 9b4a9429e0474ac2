//! Turns each passage's terms into each term's passages, and writes that in tantivy's format.
//!
//! tantivy's own writer chases a pointer or three for every term that it meets. Unspaced text has
//! two terms to a character, and there numbering them and sorting once is several times faster.

use rustc_hash::FxHashMap;
use tantivy::postings::InvertedIndexSerializer;
use tantivy::schema::Field;

#[derive(Default)]
pub(super) struct Inverter {
    /// The IDs of the terms that fit in a `u64`, as most do. Comparing them chases no pointer.
    short: FxHashMap<u64, u32>,
    long: FxHashMap<Box<[u8]>, u32>,
    /// The IDs of every passage's terms, end to end.
    met: Vec<u32>,
    /// Where in `met` each passage ends.
    ends: Vec<usize>,
}

impl Inverter {
    /// Takes the next passage's terms, parted by spaces.
    pub fn add(&mut self, terms: &str) {
        let mut rest = terms.as_bytes();
        while !rest.is_empty() {
            let next = (self.short.len() + self.long.len()) as u32;
            let length = match short_term(rest) {
                Some((_, 0)) => 0,
                Some((key, length)) => {
                    self.met.push(*self.short.entry(key).or_insert(next));
                    length
                }
                None => {
                    let term = &rest[..memchr::memchr(b' ', rest).unwrap_or(rest.len())];
                    let known = self.long.get(term).copied();
                    self.met.push(
                        known.unwrap_or_else(|| *self.long.entry(term.into()).or_insert(next)),
                    );
                    term.len()
                }
            };
            rest = rest.get(length + 1..).unwrap_or_default();
        }
        self.ends.push(self.met.len());
    }

    pub fn write(self, segment: &tantivy::Segment, field: Field) -> tantivy::Result<()> {
        let Self { short, long, met, ends } = self;
        // With its first byte highest, a number sorts as its term does.
        let mut short =
            Vec::from_iter(short.into_iter().map(|(key, number)| (key.swap_bytes(), number)));
        short.sort_unstable();
        let mut long: Vec<(Box<[u8]>, u32)> = long.into_iter().collect();
        long.sort_unstable();
        let (passages, stops) = by_term(met, &ends, short.len() + long.len());

        let mut serializer = InvertedIndexSerializer::open(segment)?;
        let mut writer = serializer.new_field(field, passages.len() as u64, None)?;
        let mut write = |term: &[u8], number: u32| {
            let start = number.checked_sub(1).map_or(0, |before| stops[before as usize]);
            let runs =
                || passages[start as usize..stops[number as usize] as usize].chunk_by(u32::eq);
            writer.new_term(term, runs().count() as u32, true)?;
            runs().for_each(|run| writer.write_doc(run[0], run.len() as u32, &[]));
            writer.close_term()
        };
        let mut long = long.into_iter().peekable();
        for (key, number) in short {
            let bytes = key.to_be_bytes();
            let term = &bytes[..bytes.len() - key.trailing_zeros() as usize / 8];
            while let Some((earlier, number)) = long.next_if(|(other, _)| **other < *term) {
                write(&earlier, number)?;
            }
            write(term, number)?;
        }
        long.try_for_each(|(term, number)| write(&term, number))?;
        writer.close()?;
        Ok(serializer.close()?)
    }
}

/// The first term as a number, first byte lowest, and its length, if that is under eight bytes.
///
/// The space is sought in all eight bytes at once: a loop would mispredict its end at every term.
fn short_term(terms: &[u8]) -> Option<(u64, usize)> {
    const EACH_BYTE: u64 = u64::from_le_bytes([1; 8]);
    let padded = || std::array::from_fn(|at| terms.get(at).copied().unwrap_or(b' '));
    let bytes = u64::from_le_bytes(terms.first_chunk().copied().unwrap_or_else(padded));
    let zero_at_spaces = bytes ^ (EACH_BYTE * u64::from(b' '));
    let spaces = zero_at_spaces.wrapping_sub(EACH_BYTE) & !zero_at_spaces & (EACH_BYTE << 7);
    let length = spaces.trailing_zeros() as usize / 8;
    // A last byte of zero could not be told from the padding.
    (length < 8 && !terms[..length].ends_with(&[0]))
        .then(|| (bytes & ((1 << (8 * length)) - 1), length))
}

/// A counting sort: the passages of term 0, then of term 1 and so on, and where each run ends.
fn by_term(met: Vec<u32>, ends: &[usize], terms: usize) -> (Vec<u32>, Vec<u32>) {
    let mut next = vec![0; terms];
    met.iter().for_each(|&term| next[term as usize] += 1);
    let mut total = 0;
    for slot in &mut next {
        total += std::mem::replace(slot, total);
    }
    let (mut passages, mut start) = (vec![0; met.len()], 0);
    for (passage, &end) in (0..).zip(ends) {
        for &term in &met[start..end] {
            passages[next[term as usize] as usize] = passage;
            next[term as usize] += 1;
        }
        start = end;
    }
    (passages, next)
}
