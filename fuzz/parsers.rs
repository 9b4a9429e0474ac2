//! Fuzzes the parser that `OTOLITH_FUZZ` names. One program for all, because each costs a link.
#![no_main]

use std::sync::LazyLock;

use otolith::fuzz::{Check, PARSERS};

static CHECK: LazyLock<Check> = LazyLock::new(|| {
    let wanted = std::env::var("OTOLITH_FUZZ").unwrap_or_default();
    let found = PARSERS.iter().find(|(name, ..)| *name == wanted);
    found.expect("OTOLITH_FUZZ names a file in src/fuzz/seeds").2
});

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| CHECK(&String::from_utf8_lossy(bytes)));
