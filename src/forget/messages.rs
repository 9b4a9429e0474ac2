//! Which sentences of the raw layer go.

use std::collections::{BTreeSet, HashMap};
use std::ops::Range;

use super::Words;
use super::scope::ForgetScope;
use crate::store::forgotten::Mark;
use crate::store::raw::{self, Message, Role};
use crate::store::source::{self, Origin, Source};
use crate::text::plain::Sieve;
use crate::text::sameness::identity;
use crate::text::sentences;
use crate::text::words;

/// What one message loses.
pub(super) struct Loss {
    pub spans: Vec<Range<usize>>,
    pub is_whole: bool,
    pub source: Source,
    pub marks: [Mark; 2],
}

/// Reads messages in their order, since a reply may say back what its question loses.
pub(super) struct MessageReader<'a> {
    scope: &'a ForgetScope,
    /// The forgotten memories' wordings. A sentence that is exactly one of them goes, linked or
    /// not.
    wordings: BTreeSet<String>,
    /// A quick screen for texts that may have the words, or one of those wordings.
    sieve: Sieve,
    /// The conversations that have a message which a link or a mark names.
    conversations: BTreeSet<String>,
    /// By conversation: the words that only the erased part of the owner's latest message had.
    giveaways: HashMap<String, BTreeSet<String>>,
}

impl<'a> MessageReader<'a> {
    pub fn new(scope: &'a ForgetScope) -> Self {
        // One word, such as "yes", is said of many things.
        let telling = scope.texts.iter().filter(|text| words::keywords(text).len() > 1);
        let wordings = BTreeSet::from_iter(telling.map(|text| identity(text)));
        let given = scope.words.iter().map(Words::unmasked);
        let cited = scope.parts.keys().filter_map(|origin| match origin {
            Origin::Message(citation) => Some(citation),
            _ => None,
        });
        let named = cited.chain(scope.places.keys()).chain(&scope.messages);
        let conversations = named.map(|citation| raw::conversation_of(citation));
        Self {
            scope,
            sieve: Sieve::new(given.chain(wordings.iter().cloned())),
            wordings,
            conversations: conversations.chain(scope.conversations.iter().cloned()).collect(),
            giveaways: HashMap::new(),
        }
    }

    /// False only if no message of a raw file, nor any other line of it, can lose anything by what it says.
    pub fn may_take_from(&self, file: &str) -> bool {
        let is_concerned = |marker: raw::Marker| {
            let is_named =
                |id: &str| self.conversations.contains(id) || self.giveaways.contains_key(id);
            marker.value("conversation").is_some_and(|id| is_named(&id))
                || marker.value("branch").is_some_and(|branch| self.sieve.passes(&branch))
        };
        self.sieve.passes(file) || raw::markers(file).any(is_concerned)
    }

    pub fn read(&mut self, message: &Message) -> Option<Loss> {
        let (scope, text, citation) = (self.scope, &message.text, message.citation());
        let origin = Origin::Message(citation.clone());
        let giveaways = match message.role {
            Role::Owner => self.giveaways.remove(&message.conversation).and(None),
            Role::Assistant | Role::Actions => self.giveaways.get(&message.conversation),
        };
        let (linked, is_whole) = (scope.parts_of(&origin), scope.takes_whole(&citation));
        let holding =
            scope.words.as_ref().map(|words| words.sentences_in(text)).unwrap_or_default();
        let all = sentences::ranges(text);
        let placed = placed(scope.places.get(&citation), all.len());
        let goes = |(number, span): &(usize, &Range<usize>)| {
            let sentence = &text[(*span).clone()];
            is_whole
                || holding.contains(span)
                || placed.contains(number)
                || linked.is_some_and(|hashes| hashes.contains(&source::hash(sentence)))
                || giveaways.is_some_and(|words| !words.is_disjoint(&words::keywords(sentence)))
                || self.is_a_wording(sentence)
        };
        let (gone, kept): (Vec<_>, Vec<_>) = all.iter().enumerate().partition(goes);
        if gone.is_empty() && !is_whole {
            return None;
        }
        let words_of = |sentences: &[(usize, &Range<usize>)]| {
            BTreeSet::from_iter(
                sentences.iter().flat_map(|(_, span)| words::keywords(&text[(*span).clone()])),
            )
        };
        if message.role == Role::Owner {
            let said =
                BTreeSet::from_iter(scope.texts.iter().flat_map(|text| words::keywords(text)));
            let said = if said.is_empty() { words_of(&gone) } else { said };
            self.giveaways.insert(message.conversation.clone(), &said - &words_of(&kept));
        }
        let spans = Vec::from_iter(gone.iter().map(|(_, span)| (*span).clone()));
        let at = gone.iter().map(|(number, _)| *number).collect();
        Some(Loss {
            is_whole: kept
                .iter()
                .all(|(_, span)| !text[(*span).clone()].contains(char::is_alphanumeric)),
            source: Source::spanning(message, &spans),
            marks: [
                Mark::Message(citation.clone()),
                Mark::Sentences { message: citation, at, of: all.len() },
            ],
            spans,
        })
    }

    fn is_a_wording(&self, sentence: &str) -> bool {
        // Comparing lengths first spares working out the identity of nearly every sentence.
        let is_near =
            |wording: &String| sentence.len().abs_diff(wording.len()) <= wording.len() / 2 + 8;
        self.wordings.iter().any(is_near) && self.wordings.contains(&identity(sentence))
    }
}

/// The indexes, among a message's `count` sentences, of those that other machines erased in turn.
fn placed(erasures: Option<&Vec<(Vec<usize>, usize)>>, count: usize) -> Vec<usize> {
    let mut gone = Vec::new();
    for (at, of) in erasures.into_iter().flatten() {
        let left = Vec::from_iter((0..count).filter(|number| !gone.contains(number)));
        if left.len() == *of {
            gone.extend(at.iter().filter_map(|at| left.get(*at)));
        }
    }
    gone
}
