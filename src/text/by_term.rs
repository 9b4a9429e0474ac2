//! Which memories have each term.

use rustc_hash::FxHashMap;

/// One linked list for each term, all in one `Vec`, so that filling it hardly allocates.
#[derive(Default)]
pub(crate) struct ByTerm {
    /// By term: how many memories have it, and the place of the last one's link.
    ends: FxHashMap<u32, (u32, u32)>,
    /// A memory's number, and the place of the link before it.
    links: Vec<(u32, u32)>,
}

impl ByTerm {
    /// A term that is given twice counts once.
    pub fn add(&mut self, memory: usize, terms: impl Iterator<Item = u32>) {
        let first = self.links.len() as u32;
        for term in terms {
            let (count, last) = self.ends.entry(term).or_default();
            if *count > 0 && *last >= first {
                continue;
            }
            self.links.push((memory as u32, *last));
            (*count, *last) = (*count + 1, self.links.len() as u32 - 1);
        }
    }

    /// How many memories have the term, and their numbers, the last added first.
    pub fn holders(&self, term: u32) -> (usize, impl Iterator<Item = usize> + use<'_>) {
        let (count, mut at) = self.ends.get(&term).copied().unwrap_or_default();
        let step = move |_| {
            let (memory, before) = self.links[at as usize];
            at = before;
            memory as usize
        };
        (count as usize, (0..count).map(step))
    }
}
