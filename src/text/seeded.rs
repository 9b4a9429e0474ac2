//! Settings for property tests.

use proptest::test_runner::{Config, RngSeed};

/// The same cases on every run, so that a failure comes from a change and not from chance.
pub(crate) fn seeded() -> Config {
    Config { rng_seed: RngSeed::Fixed(7), failure_persistence: None, ..Config::default() }
}
