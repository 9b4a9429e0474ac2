//! Facts about an item's text that are slow to work out and often needed. They are cached.

use serde::{Deserialize, Deserializer, Serialize, Serializer};
use xxhash_rust::xxh3::xxh3_64_with_seed;

use super::{Item, Kind};
use crate::hash::stable_hash;
use crate::text::sameness::{Gist, identity};
use crate::text::{names, preference, secrets};

/// The derived facts. `words` hashes the text that they describe, so stale ones are never used.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub(crate) struct Derived {
    words: u64,
    wordings: [u64; 2],
    holds_identity_number: bool,
    is_for_any_agent: bool,
    names_nobody: bool,
    /// Empty until a judge needs them, since they cost as much as all the rest.
    #[serde(serialize_with = "write_terms", deserialize_with = "read_terms")]
    terms: Box<[[u8; 4]]>,
}

/// An item's [`Derived`] facts, if any. Ignored when items are compared.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub(crate) struct DerivedMemo(Option<Derived>);

impl PartialEq for DerivedMemo {
    fn eq(&self, _: &Self) -> bool {
        true
    }
}

/// The hash of a text's identity.
pub(crate) fn wording(text: &str) -> u64 {
    stable_hash(&identity(text))
}

/// A short hash of a gist's term. A collision only adds a candidate to compare with.
pub(crate) fn term_key(term: &str) -> u32 {
    stable_hash(term) as u32
}

impl Item {
    /// Fills in the derived facts, unless the item holds a secret, which must reach no cache.
    pub(crate) fn derive(&mut self) {
        let mut masked = self.clone();
        if masked.mask() == 0 && masked == *self {
            self.memo = DerivedMemo(Some(Derived {
                words: self.hash_of_words(),
                wordings: self.wordings(),
                holds_identity_number: self.holds_identity_number(),
                is_for_any_agent: self.is_for_any_agent(),
                names_nobody: names::mentions(&self.text).is_empty(),
                terms: Box::default(),
            }));
        }
    }

    /// Derives the terms if they are missing, and returns whether it did.
    pub(crate) fn derive_terms(&mut self) -> bool {
        let Some(derived) = self.memo.0.as_mut().filter(|derived| derived.terms.is_empty()) else {
            return false;
        };
        derived.terms = terms_of(&self.text).into_iter().map(u32::to_le_bytes).collect();
        true
    }

    /// Whether the derived facts are current, which implies that the item holds no secret.
    pub(crate) fn is_derived(&self) -> bool {
        self.derived().is_some()
    }

    /// The [`wording`] of its text, alone and after its title.
    pub(crate) fn wordings(&self) -> [u64; 2] {
        let work_out = || {
            let (text, summary) = (wording(&self.text), self.summary());
            [text, if summary == self.text { text } else { wording(&summary) }]
        };
        self.derived().map_or_else(work_out, |derived| derived.wordings)
    }

    /// An item that holds an identity number is private, whatever the caller asked.
    pub(crate) fn holds_identity_number(&self) -> bool {
        let all = || format!("{}: {}\n{}", self.title, self.text, self.notes);
        let work_out = || secrets::holds_identity_number(&all());
        self.derived().map_or_else(work_out, |derived| derived.holds_identity_number)
    }

    /// Whether it says how an agent should answer or work.
    pub(crate) fn is_for_any_agent(&self) -> bool {
        let work_out = || match self.kind {
            Kind::Preference | Kind::Persona => preference::is_for_any_agent(&self.summary()),
            Kind::Knowledge => {
                preference::is_worded_as_one(&self.text) && preference::is_for_any_agent(&self.text)
            }
            _ => false,
        };
        self.derived().map_or_else(work_out, |derived| derived.is_for_any_agent)
    }

    /// As [`names::mentions`] of its text.
    pub(crate) fn mentions_in_text(&self) -> Vec<names::Mention> {
        let has_none = self.derived().is_some_and(|derived| derived.names_nobody);
        if has_none { Vec::new() } else { names::mentions(&self.text) }
    }

    /// The [`term_key`] of each term of its text's gist, if they were derived.
    pub(crate) fn derived_terms(&self) -> Option<impl Iterator<Item = u32>> {
        let terms = &self.derived().filter(|derived| !derived.terms.is_empty())?.terms;
        Some(terms.iter().copied().map(u32::from_le_bytes))
    }

    fn derived(&self) -> Option<&Derived> {
        self.memo.0.as_ref().filter(|derived| derived.words == self.hash_of_words())
    }

    fn hash_of_words(&self) -> u64 {
        let texts = [&self.title, &self.text, &self.notes].into_iter();
        let hash = |hash, text: &String| xxh3_64_with_seed(text.as_bytes(), hash);
        texts.chain(&self.source).chain(&self.tags).fold(self.kind as u64, hash)
    }
}

fn terms_of(text: &str) -> Vec<u32> {
    Gist::of(text).terms().iter().map(|term| term_key(term)).collect()
}

/// Writes the terms as one run of bytes, which reads many times faster than a list of numbers.
fn write_terms<S: Serializer>(terms: &[[u8; 4]], serializer: S) -> Result<S::Ok, S::Error> {
    serializer.serialize_bytes(terms.as_flattened())
}

fn read_terms<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Box<[[u8; 4]]>, D::Error> {
    Ok(<&[u8]>::deserialize(deserializer)?.as_chunks().0.into())
}

#[cfg(test)]
mod tests {
    use jiff::civil::date;

    use super::*;

    #[test]
    fn a_changed_item_is_not_judged_by_its_old_words() {
        let mut item = Item::draft(Kind::Preference, "I prefer tabs to spaces", date(2026, 1, 5));
        item.derive();
        assert!(item.is_derived() && item.is_for_any_agent());
        item.text = "The NAS password is Tr0ub4dor-xk9".into();
        item.title = Item::title_for(&item.text);
        assert_eq!(item.wordings()[0], wording(&item.text));
        item.derive();
        assert!(!item.is_derived() && item.mask() > 0);
    }
}
