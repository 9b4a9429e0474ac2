//! Sets of the languages that search knows, and what the `[language]` section of each one's file says.
//!
//! | Class | Holds |
//! | --- | --- |
//! | `letters` | Its alphabet, as letters and ranges |
//! | `stemmer` | The name of its Snowball stemmer |
//! | `prefix`, `suffix` | What else may be joined to a word |
//! | `stop-words` | The code of a list of function words in the `stop-words` crate. Only Snowball's lists (BSD) and those of Stopwords ISO (MIT) are taken. |
//! | `function` | More function words |
//! | `content` | Words of that list that are worth searching for |

use std::ops::{BitAnd, BitOr};

use frostem::{Algorithm, Stemmer};

use super::key::key;
use super::spelling::folded;

/// The fewest letters left without a prefix and suffix. A shorter root is mostly another word.
const ROOT_LETTERS: usize = 3;

struct Language {
    code: &'static str,
    stemmer: Option<Algorithm>,
    prefixes: &'static [&'static str],
    suffixes: &'static [&'static str],
}

include!(concat!(env!("OUT_DIR"), "/languages.rs"));

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub(crate) struct Languages(u64);

/// A count of votes for each language.
pub(super) struct LanguageVotes([u16; COUNT]);

impl Languages {
    pub(super) const ENGLISH: Self = Self(1);
    pub(crate) const OTHERS: Self = Self((1 << COUNT) - 2);

    pub fn with_code(code: &str) -> Self {
        Self(ALL.iter().position(|language| language.code == code).map_or(0, |at| 1 << at))
    }

    /// The languages whose alphabet has every letter of a word in its plain spelling.
    pub(super) fn able_to_write(word: &str) -> Self {
        Self(word.chars().fold(Self::OTHERS.0, |set, letter| set & having_letter(letter)))
    }

    /// The languages in which this is a function word, and whether it is ordinary English too.
    pub(super) fn with_function_word(word: &str) -> (Self, bool) {
        let set = FUNCTION_KEYS.binary_search(&key(word)).map_or(0, |at| FUNCTION_SETS[at]);
        (Self(set & !HOMONYM), set & HOMONYM != 0)
    }

    pub fn is_empty(self) -> bool {
        self.0 == 0
    }

    pub fn meets(self, others: Self) -> bool {
        !(self & others).is_empty()
    }

    pub(super) fn codes(self) -> impl Iterator<Item = &'static str> {
        self.numbers().map(|at| ALL[at].code)
    }

    fn numbers(self) -> impl Iterator<Item = usize> {
        let rest = std::iter::successors(Some(self.0), |set| Some(set & set.wrapping_sub(1)));
        rest.take_while(|set| *set != 0).map(|set| set.trailing_zeros() as usize)
    }

    /// The stems that a word in its plain spelling has in these languages, each once and without accents.
    ///
    /// Whether a letter is a prefix can't be told without a dictionary, so each reading is given. A
    /// note's word may leave two letters, so that a word of two is found with its article.
    pub(super) fn stems(self, word: &str, is_query: bool) -> Vec<String> {
        let mut stems = Vec::new();
        let mut add = |stem: &str| {
            let stem = folded(stem);
            if !stem.is_empty() && !stems.contains(&stem) {
                stems.push(stem);
            }
        };
        for language in self.numbers().map(|at| &ALL[at]) {
            if let Some(algorithm) = language.stemmer {
                add(&Stemmer::new(algorithm).stem(word));
            }
            if language.prefixes.is_empty() {
                continue;
            }
            let rests = language.prefixes.iter().filter_map(|prefix| word.strip_prefix(prefix));
            let shortest = ROOT_LETTERS - usize::from(!is_query);
            for rest in rests.filter(|rest| rest.chars().count() >= shortest).chain([word]) {
                add(rest);
                let roots = language.suffixes.iter().filter_map(|suffix| rest.strip_suffix(suffix));
                roots.filter(|root| root.chars().count() >= ROOT_LETTERS).for_each(&mut add);
            }
        }
        stems
    }
}

impl BitAnd for Languages {
    type Output = Self;

    fn bitand(self, other: Self) -> Self {
        Self(self.0 & other.0)
    }
}

impl BitOr for Languages {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

impl LanguageVotes {
    pub fn new() -> Self {
        Self([0; COUNT])
    }

    pub fn count(&mut self, languages: Languages) {
        languages.numbers().for_each(|at| self.0[at] = self.0[at].saturating_add(1));
    }

    pub fn highest(&self, among: Languages) -> u16 {
        among.numbers().map(|at| self.0[at]).max().unwrap_or(0)
    }

    pub fn at_least(&self, count: u16, among: Languages) -> Languages {
        Languages(among.numbers().filter(|at| self.0[*at] >= count).map(|at| 1 << at).sum())
    }
}
