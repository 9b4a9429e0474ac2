//! Whether a text is a query or a passage, and how a model is told which.

use serde::{Deserialize, Serialize};

#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) enum TextRole {
    Query,
    Passage,
}

/// Some models were trained with a word in front that tells a query from a passage.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Prefixes {
    pub query: String,
    pub passage: String,
}

impl Prefixes {
    /// Guesses the prefixes from a model's name. E5 needs them, but only its README says so.
    pub fn by_name(name: &str) -> Self {
        match name
            .split(|c: char| !c.is_ascii_alphanumeric())
            .any(|word| word.eq_ignore_ascii_case("e5"))
        {
            true => Self { query: "query: ".into(), passage: "passage: ".into() },
            false => Self::default(),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_e5_family_is_known_by_name() {
        for name in [
            "intfloat/e5-small-v2",
            "Multilingual-E5-base",
            "models--intfloat--e5-small/snapshots/1",
        ] {
            assert_eq!(Prefixes::by_name(name).passage, "passage: ", "{name}");
        }
        assert_eq!(Prefixes::by_name("snapshots/7e5f"), Prefixes::default());
    }
}
