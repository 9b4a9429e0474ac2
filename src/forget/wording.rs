//! Knowing a text again: in another letter case, wrapped, escaped, or said back in other words.

use std::collections::BTreeSet;

use crate::text::plain::plain;
use crate::text::sameness::{self, Gist};
use crate::text::words::{self, WordKind};
use crate::text::{dates, secrets};

/// With fewer words than this, too many other sentences would count as saying the same.
const TERMS_TO_RESTATE: usize = 2;
const KEYWORDS_TO_STAND_OUT: usize = 5;
const FRAGMENT_BYTES: usize = 40;

#[derive(Debug, Clone)]
pub(crate) struct Wording {
    pub text: String,
    plain: String,
    gist: Gist,
    /// Whether other words before it make it another fact.
    is_fragment: bool,
    has_mask: bool,
}

impl Wording {
    /// `None` if there is nothing in it to look for.
    pub fn new(text: &str) -> Option<Self> {
        let plain = plain(text).trim_end_matches(['.', '。', '!', ' ']).to_string();
        let has_substance = plain.chars().any(|c| c.is_alphanumeric() || !c.is_ascii());
        let (text, gist) = (text.trim().into(), Gist::of(text));
        let has_mask = plain.contains(secrets::MASK);
        has_substance.then_some(Self { text, plain, gist, is_fragment: false, has_mask })
    }

    /// As an item's text. A short one with no subject, such as "allergic to peanuts", is not in "my
    /// son is allergic to peanuts".
    pub fn into_fact(self) -> Self {
        const SUBJECTS: [&str; 7] = ["my ", "our ", "the ", "i ", "i'", "we ", "我"];
        let has_subject = SUBJECTS.iter().any(|start| self.plain.starts_with(start))
            || [" is ", " are ", "是"].iter().any(|verb| self.plain.contains(verb));
        Self { is_fragment: !has_subject && self.plain.len() < FRAGMENT_BYTES, ..self }
    }

    /// Whether `text` has these words, be it as part of another fact.
    pub fn is_mentioned_in(&self, text: &str) -> bool {
        self.is_fragment && self.places_in(&plain(text)).next().is_some()
    }

    /// Whether it is too slight, like "yes", to tell its copies from other lines that use the word.
    pub fn is_slight(&self) -> bool {
        self.gist.words().len() < TERMS_TO_RESTATE
    }

    /// Whether one line of an item is its own, rather than a phrase like "make clean" that others use too.
    pub fn is_distinctive(&self) -> bool {
        keywords(&self.text).len() >= KEYWORDS_TO_STAND_OUT
    }

    /// Whether `text` has these words, or a sentence that says all that they do.
    pub fn is_in(&self, text: &str) -> bool {
        any_is_in(std::slice::from_ref(self), text)
    }

    fn is_in_plain(&self, text: &str) -> bool {
        let says_it = |sentence: &str| {
            let other = Gist::of(sentence);
            sameness::restates(&self.gist, &other)
                && (!self.is_fragment || sameness::restates(&other, &self.gist))
        };
        let restates = |sentence: &str| {
            self.may_share_half(sentence)
                && (says_it(sentence) || says_it(&in_first_person(sentence)))
        };
        self.places_in(text).any(|at| !self.is_fragment || is_about_owner(&text[..at]))
            || !self.is_slight()
                && text
                    .split_inclusive(['。', '!', '?'])
                    .flat_map(|part| part.split(". "))
                    .any(restates)
    }

    /// Where a plain text has these words. `cat` is not in `education`, nor `212` in `2120`.
    fn places_in<'a>(&'a self, text: &'a str) -> impl Iterator<Item = usize> + 'a {
        let joins = |a: Option<char>, b: Option<char>| {
            a.zip(b).is_some_and(|(a, b)| a.is_ascii_alphanumeric() && b.is_ascii_alphanumeric())
        };
        let stands_alone = move |&(at, found): &(usize, &str)| {
            !joins(text[..at].chars().next_back(), found.chars().next())
                && !joins(found.chars().next_back(), text[at + found.len()..].chars().next())
        };
        text.match_indices(&self.plain).filter(stands_alone).map(|(at, _)| at)
    }

    /// A looser test, for a text that is known to be tied to this one: a reply, a source, a retelling.
    pub fn is_touched_by(&self, text: &str) -> bool {
        let (terms, other) = (self.gist.words(), Gist::of(text));
        let shared = || terms.iter().filter(|term| other.words().contains(term));
        // The number or code is what a forgotten fact is made of, whatever words stand around it.
        let is_value =
            |term: &String| term.len() >= 3 && term.bytes().any(|byte| byte.is_ascii_digit());
        self.is_in(text) || shared().count() * 2 > terms.len() || shared().any(is_value)
    }

    /// The loosest test, for the reply to a message that goes: one word of it is enough to give it away.
    pub fn is_echoed_by(&self, reply: &str) -> bool {
        self.is_touched_by(reply) || !keywords(&self.text).is_disjoint(&keywords(reply))
    }

    /// Cheap enough to ask of every line: stems are mostly the start of their words.
    fn may_share_half(&self, text: &str) -> bool {
        let terms = self.gist.words();
        terms.iter().filter(|term| text.contains(&term[..term.floor_char_boundary(4)])).count() * 2
            >= terms.len()
    }
}

/// As [`Wording::is_in`], reading the text once for all of them.
pub(super) fn any_is_in(wordings: &[Wording], text: &str) -> bool {
    // A memory has dates written into the words that it was made from.
    let undated = text.contains(['(', '（']).then(|| dates::without_notes(text));
    // What a search showed may be pasted back with its secret masked.
    let wants_mask = wordings.iter().any(|wording| wording.has_mask);
    let masked = wants_mask.then(|| secrets::mask(text).text);
    let others = [undated.as_deref(), masked.as_deref()]
        .into_iter()
        .flatten()
        .filter(|other| *other != text);
    !wordings.is_empty()
        && [text]
            .into_iter()
            .chain(others)
            .map(plain)
            .any(|text| wordings.iter().any(|wording| wording.is_in_plain(&text)))
}

/// What the owner said of "my" locker, the assistant says back of "your" locker.
fn in_first_person(sentence: &str) -> String {
    let swaps = [
        (" your ", " my "),
        (" you are ", " i am "),
        (" you're ", " i'm "),
        (" you ", " i "),
        ("你", "我"),
        ("您", "我"),
    ];
    swaps.into_iter().fold(format!(" {sentence}"), |text, (from, to)| text.replace(from, to))
}

/// Stems, and pairs of Chinese characters, without stop words.
fn keywords(text: &str) -> BTreeSet<String> {
    let mut found = BTreeSet::new();
    words::for_each(text, |word| {
        found.extend(
            matches!(word.kind, WordKind::Stem | WordKind::Pair).then(|| word.text.to_string()),
        );
    });
    found
}

/// Whether what follows `before` is about the owner: its clause says "I", or its sentence has named nobody.
fn is_about_owner(before: &str) -> bool {
    const LEAD_INS: &str = "you you're are owner user the is was also and so that please remember note \
        noted ok okay fyi btw";
    const CHINESE_LEAD_INS: &str = "我你您请帮记住得一下好的了已也是还有另外对";
    const AFTER_I: &str = "am was have had been also still very so quite a bit now just do";
    let before = &before[before.ceil_char_boundary(before.len().saturating_sub(200))..];
    let sentence = before.rsplit(['.', '!', '?', '。']).next().unwrap_or_default();
    let words = || {
        sentence.rsplit(|c: char| !c.is_alphanumeric() && c != '\'').filter(|word| !word.is_empty())
    };
    let is_filler =
        |word: &str| word.ends_with("ly") || AFTER_I.split(' ').any(|known| known == word);
    let is_lead_in = |word: &str| {
        LEAD_INS.split(' ').any(|known| known == word)
            || word.chars().all(|c| CHINESE_LEAD_INS.contains(c) || c.is_ascii_digit())
    };
    words().find(|word| !is_filler(word)).is_some_and(|word| ["i", "i'm", "i've"].contains(&word))
        || sentence.trim_end_matches(['也', '是', '还', '很']).ends_with('我')
        || words().all(is_lead_in)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn copies_are_known_and_lookalikes_are_not() {
        let wording = Wording::new("My peg is 318.").unwrap();
        for copy in ["> so, MY PEG\n> is **318**", "Noted: your peg is 318."] {
            assert!(wording.is_in(copy), "{copy}");
        }
        for other in ["My peg is 3180", "My peg is 319", "The peg is by the door"] {
            assert!(!wording.is_in(other), "{other}");
        }
        assert!(wording.is_touched_by("318, got it") && !wording.is_touched_by("Anything else?"));
        assert!(Wording::new("柜子是３１８号").unwrap().is_in("我的柜子是318号，别忘了"));
        assert!(wording.is_echoed_by("A fine peg.") && !wording.is_echoed_by("It is noted."));
        assert!(Wording::new(" - ").is_none());
    }

    #[test]
    fn it_is_known_however_it_was_typed() {
        for (wanted, text) in [
            ("Mum's maiden name", "Mum’s maiden name is Orr"),
            ("我的银行是汇丰", "我的銀行是匯豐"),
            ("朝阳区8号楼", "住在朝阳区 8 号楼"),
            ("db password is [masked]", "The db password is Vq7xTr92kLm4"),
        ] {
            assert!(Wording::new(wanted).unwrap().is_in(text), "{wanted}");
        }
    }
}
