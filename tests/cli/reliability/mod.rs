//! Faults brought on the real binary from outside. `docs/reliability.md` has the method and figures.
//!
//! By default a seeded sample runs. `OTOLITH_TEST_FULL=1` runs every step and all the kills.

mod crowd;
mod disks;
mod injected;
mod jobs;
mod kills;
mod limits;
mod merging;
mod pairs;
mod rig;
mod trace;

use std::hash::{DefaultHasher, Hash, Hasher};

fn is_full_run() -> bool {
    std::env::var_os("OTOLITH_TEST_FULL").is_some()
}

/// Dice that fall the same way on every run.
fn roll(seed: impl Hash, sides: usize) -> usize {
    let mut hasher = DefaultHasher::new();
    seed.hash(&mut hasher);
    hasher.finish() as usize % sides
}

/// In a full run, all of them. Otherwise `count`.
fn sample<T>(mut all: Vec<T>, count: usize, seed: impl Hash) -> Vec<T> {
    if is_full_run() {
        return all;
    }
    (0..count.min(all.len())).map(|draw| all.remove(roll((&seed, draw), all.len()))).collect()
}
