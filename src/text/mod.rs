//! Pure functions on text.

pub(crate) mod dates;
#[cfg(test)]
pub(crate) mod seeded;
