//! The classes of `[sameness]` in the language files.

use rustc_hash::FxHashMap;

use super::tokens::{GistToken, tokens};
use crate::text::languages::sections::{self, LanguageTables};

/// A set of classes, one bit for each.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub(super) struct Classes(u64);

impl Classes {
    /// Whether it has any of `others`.
    pub fn has(self, others: Self) -> bool {
        self.0 & others.0 != 0
    }

    pub fn only(self, others: Self) -> Self {
        Self(self.0 & others.0)
    }

    pub fn without(self, others: Self) -> Self {
        Self(self.0 & !others.0)
    }
}

impl std::ops::BitOr for Classes {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

macro_rules! classes {
    ($($(#[$doc:meta])* $name:ident,)*) => {
        #[allow(non_camel_case_types, clippy::upper_case_acronyms)]
        enum Bit { $($name),* }
        $($(#[$doc])* pub(super) const $name: Classes = Classes(1 << Bit::$name as u8);)*
        const BY_NAME: &[(&str, Classes)] = &[$((stringify!($name), $name)),*];
    };
}

classes! {
    /// A word that adds no meaning.
    FILLER,
    /// A word that adds no meaning at the start of a clause: "Noted".
    OPENER,
    /// At the start of a clause, it says that something has changed: "Actually".
    CORRECTION,
    // These give a clause its mood, wherever they stand.
    PAST, NOW, DECIDED, PENDING, FINISHED, UNSURE, ALSO,
    /// Calls a task off.
    NEEDLESS,
    // These stand for one word, however they are spelled.
    NOT, IS, LIKE, USE, HAVE, AT, TO, FROM, AND, NEW, INSTEAD,
    /// Gives a thing its part: "as the proxy".
    AS,
    // These say what their subject has: "lives in" is "home is".
    HOME, EMPLOYER, CALLED, NAMED,
    /// Ends a clause that names an employer: 在…上班.
    JOB,
    /// Narrows or takes back what came before.
    LIMIT,
    /// What follows explains, and leaves what came before true.
    REASON,
    PREPOSITION,
    /// Comes before the one to whom something is done.
    RECIPIENT,
    /// Comes before the time by which a task is due.
    DEADLINE,
    /// A verb that gives a thing another value: "raised the limit to 5".
    CHANGE,
    /// Such a verb that may mean moving house.
    MOVE,
    /// Such a verb that may put one person in another's place.
    REPLACE,
    /// Does not tell one task from another.
    LIGHT,
    /// A verb that "finished" can stand for.
    MAKE,
    // Times just past, and times to come.
    LATELY, AHEAD,
    /// A thing that has one value at a time.
    SETTING,
    /// "My". The next term inherits this class.
    OWN,
    /// Makes any thing the only one: "favourite".
    SOLE,
    /// Says how often: "every".
    HABIT,
    /// A role that one person has at a time.
    ROLE,
    // What values are made of.
    TITLE, DAY, CLOCK, NUMERAL, DURATION, SIZE, UNIT, LANGUAGE,
    /// A place that doesn't rule out a town, such as a country or a street.
    BROAD,
    /// A kind of employer, which stands for one as its name would: "the hospital".
    WORKPLACE,
    /// A name that people move to, though it is no place.
    PRODUCT,
    /// A word that only happens to contain a small word: 不错.
    WHOLE,
    // These come from how a word is written, and have no lists.
    NAME, CHARACTER,
}

/// The most tokens in a listed phrase.
const LONGEST_PHRASE: usize = 5;

/// Phrases by their tokens, with spaces between.
static TABLE: LanguageTables<FxHashMap<String, Classes>> =
    LanguageTables::new(sections::SAMENESS, |lines| {
        let mut table = FxHashMap::<String, Classes>::default();
        for (name, phrases) in lines.lines().filter_map(|line| line.split_once(": ")) {
            let class = BY_NAME.iter().find(|(known, _)| known.eq_ignore_ascii_case(name));
            for phrase in phrases.split(", ") {
                let tokens = tokens(phrase);
                let classes = table.entry(key(&tokens[..tokens.len() - 1])).or_default();
                *classes = *classes | class.map_or(WHOLE, |(_, class)| *class);
            }
        }
        table
    });

fn key(tokens: &[GistToken]) -> String {
    Vec::from_iter(tokens.iter().map(|token| token.text.as_str())).join(" ")
}

/// The classes of one word or character.
pub(super) fn classes(word: &str) -> Classes {
    TABLE.of(word).get(word).copied().unwrap_or_default()
}

/// The longest listed phrase that `tokens` start with: its length and its classes.
pub(super) fn phrase(tokens: &[GistToken]) -> Option<(usize, Classes)> {
    let table = TABLE.of(&tokens.first()?.text);
    let mut lengths = (1..=tokens.len().min(LONGEST_PHRASE)).rev();
    lengths.find_map(|length| Some((length, *table.get(&key(&tokens[..length]))?))).or_else(|| {
        let singular = classes(tokens.first()?.text.strip_suffix('s')?);
        singular.has(DAY | DURATION | UNIT).then_some((1, singular))
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_line_names_a_class_and_phrases_that_can_be_found() {
        for line in sections::SAMENESS.english.lines().chain(sections::SAMENESS.chinese.lines()) {
            let (name, phrases) = line.split_once(": ").unwrap();
            assert!(BY_NAME.iter().any(|(known, _)| known.eq_ignore_ascii_case(name)), "{name}");
            for listed in phrases.split(", ") {
                let tokens = tokens(listed);
                assert_eq!(
                    phrase(&tokens).map(|found| found.0),
                    Some(tokens.len() - 1),
                    "{listed}"
                );
            }
        }
    }
}
