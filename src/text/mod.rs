//! Pure functions on text.

pub(crate) mod dates;
pub(crate) mod secrets;
#[cfg(test)]
pub(crate) mod seeded;
pub(crate) mod similar;
