//! Pure functions on text.

pub(crate) mod abbreviation;
pub(crate) mod by_term;
pub(crate) mod conflicts;
pub(crate) mod dates;
pub(crate) mod discretion;
pub(crate) mod failure;
pub(crate) mod fence;
pub(crate) mod front_matter;
pub(crate) mod host_noise;
pub(crate) mod host_notes;
pub(crate) mod languages;
pub(crate) mod markdown;
pub(crate) mod marks;
pub(crate) mod names;
pub(crate) mod passages;
pub(crate) mod plain;
pub(crate) mod preference;
pub(crate) mod sameness;
pub(crate) mod secrets;
#[cfg(test)]
pub(crate) mod seeded;
pub(crate) mod sentences;
pub(crate) mod shell;
mod simplified;

pub(crate) mod turns;
pub(crate) mod vocabulary;
pub(crate) mod words;
