//! Each candidate's signals. Scores of words are divided by their best, so that a weight means the same for any query.

use std::collections::BTreeMap;

use super::Ranking;
use super::bm25::{best, scale};
use super::coverage::Coverage;
use super::matches::Matches;
use super::meaning::Likeness;
use super::order::Order;
use super::signal::{Signal, Signals};
use super::time::{Episodes, Timing};
use super::wording::Wording;
use crate::search::analyse::Traits;
use crate::search::day::Day;
use crate::search::index::Doc;
use crate::search::query::{Cues, Party};

/// The date signal of a passage with the right date but no matching word in or near it.
const DATE_ALONE: f32 = 0.6;
/// An exchange that matches this well is worth as much as a note, which is in no exchange.
const FAIR_EXCHANGE: f32 = 0.8;
const USUAL_NOVELTY: f32 = 0.4;
/// With a model, words that cover less of the query than this lose trust, down to `LEAST_TRUST`.
const SURE_COVERAGE: f32 = 0.3;
const LEAST_TRUST: f32 = 0.25;
/// The rate at which the weight that the words lose goes to meaning.
const WORDS_PER_MEANING: f32 = 4.0;

pub(super) struct Contender {
    pub doc: Doc,
    pub day: Option<Day>,
    pub traits: Traits,
    pub wording: Wording,
    pub coverage: Coverage,
    pub signals: Signals,
}

pub(super) struct Scorer<'a> {
    pub ranking: &'a Ranking<'a>,
    pub matches: &'a Matches<'a>,
    pub timing: &'a Timing<'a>,
    pub likeness: &'a Likeness<'a>,
    pub links: &'a BTreeMap<Doc, f32>,
    pub names_speaker: bool,
}

impl Scorer<'_> {
    pub fn is_hit(&self, candidate: &Contender) -> bool {
        let Contender { doc, day, wording, .. } = candidate;
        wording.own > 0.0 && !self.is_by_chance(wording)
            || self.is_answer(candidate)
            || self.is_timely(*doc, *day)
            || self.likeness.is_alike(*doc)
            || self.links.contains_key(doc)
    }

    /// Whether the passage matches only one character of a word, such as the 火 of 火山.
    fn is_by_chance(&self, wording: &Wording) -> bool {
        let mut held =
            self.matches.sought.iter().zip(&wording.held).filter(|(_, held)| **held > 0.0);
        held.next().is_some_and(|(term, _)| term.wanted.is_fragment) && held.next().is_none()
    }

    /// Whether a passage is a hit by its neighbours' words alone. In a list the next line is about
    /// something else, and with an agent the next message often is.
    fn is_answer(&self, Contender { doc, traits, wording, .. }: &Contender) -> bool {
        let query = self.ranking.query;
        // What the assistant said is shown with the request that it answered.
        let is_asked_for = [traits.party, Some(Party::Assistant)].contains(&query.cues.party);
        if query.cues.party.is_some()
            && is_asked_for
            && self.matches.exchanges.is_on_the_subject(*doc)
        {
            return true;
        }
        let is_wanted = match traits.party {
            Some(party) => query.cues.party == Some(party),
            // A word or two is a look-up, not a question.
            None => query.terms.len() > 2,
        };
        traits.is_turn() && (wording.reply() > 0.0 || is_wanted && wording.context > 0.0)
    }

    pub fn is_timely(&self, doc: Doc, day: Option<Day>) -> bool {
        self.timing.covers(day) || self.timing.is_mentioned_in(doc)
    }

    pub fn score(&self, candidates: &mut [Contender]) {
        let covered = best(candidates.iter().map(|each| each.coverage.share));
        let left_to_words = self.left_to_words(candidates, covered);
        let trust = self.matches.trust * left_to_words;
        let per = |score: fn(&Wording) -> f32| {
            trust * scale(candidates.iter().map(|each| score(&each.wording)))
        };
        let (per_own, per_window) = (per(|wording| wording.own), per(|wording| wording.window));
        let per_context = per(|wording| wording.context);
        let episodes = Episodes::new(self.timing, &self.matches.by_file);
        let order = Order::new(self.ranking, self.matches);
        let cues = self.ranking.query.cues;
        for candidate in candidates {
            let speaker = self.speaker(candidate);
            let Contender { doc, day, traits, ref wording, ref mut signals, .. } = *candidate;
            let nearness =
                if self.timing.is_mentioned_in(doc) { 1.0 } else { self.timing.nearness(day) };
            signals[Signal::Own] = per_own * wording.own;
            signals[Signal::Window] = per_window * wording.window;
            signals[Signal::Context] = per_context * wording.context;
            let exchange = self.matches.exchanges.strength(doc);
            signals[Signal::Exchange] = exchange.map_or(0.0, |whole| trust * whole - FAIR_EXCHANGE);
            signals[Signal::Reply] = (per_own * wording.reply()).min(1.0);
            signals[Signal::File] =
                trust * episodes.strength(self.ranking.corpus.file_number(doc), day);
            signals[Signal::Date] =
                nearness * (DATE_ALONE + (1.0 - DATE_ALONE) * signals[Signal::Window]);
            signals[Signal::Order] = order.as_ref().map_or(0.0, |order| order.of(doc, day));
            signals[Signal::Speaker] = speaker.into();
            signals[Signal::Link] = self.links.get(&doc).copied().unwrap_or(0.0);
            signals[Signal::Meaning] = self.meaning(doc, wording, left_to_words, covered);
            set_manner(signals, traits);
            match traits.party {
                Some(party) => set_for_chat(signals, party, cues),
                None if !traits.is_kept => signals[Signal::Kept] = -1.0,
                None => {}
            }
        }
    }

    fn left_to_words(&self, candidates: &[Contender], covered: f32) -> f32 {
        if !candidates.iter().any(|each| self.likeness.is_alike(each.doc)) {
            return 1.0;
        }
        (covered / SURE_COVERAGE).clamp(LEAST_TRUST, 1.0)
    }

    /// The meaning signal. For a near passage with none of the query's words, such as one in
    /// another language, it grows to stand in for them, unless some other passage has them all.
    fn meaning(&self, doc: Doc, wording: &Wording, left_to_words: f32, covered: f32) -> f32 {
        let likeness = self.likeness.of(doc);
        let is_wordless = wording.own == 0.0 && self.likeness.is_alike(doc);
        let stands_in =
            if is_wordless { likeness.powi(3) * (1.0 - covered * covered) } else { 0.0 };
        likeness * (1.0 + WORDS_PER_MEANING * stands_in.max(1.0 - left_to_words))
    }

    /// The speaker signal. A note has no speaker, and mustn't lose to the talk it was made from.
    fn speaker(&self, Contender { traits, wording, .. }: &Contender) -> bool {
        match self.ranking.query.cues.party {
            _ if wording.is_by_speaker => true,
            Some(party) if !self.names_speaker => {
                traits.party.is_none_or(|said_by| said_by == party)
            }
            _ => wording.names_speaker && !traits.is_labelled,
        }
    }
}

/// The signals that need no word of the query.
fn set_manner(signals: &mut Signals, traits: Traits) {
    let first_person = (f32::from(traits.person) / 127.0 + 1.0) / 2.0;
    signals[Signal::Statement] = 0.8 * first_person + 0.2 * f32::from(!traits.ends_in_question);
    signals[Signal::Names] = traits.has_name.into();
    signals[Signal::Novelty] = f32::from(traits.novelty) / 255.0;
    signals[Signal::Size] = -cost(traits.bytes.into());
}

/// In a chat with an assistant the exchange does the work of `reply`, and novelty says little,
/// since a reply repeats its request.
fn set_for_chat(signals: &mut Signals, party: Party, cues: Cues) {
    signals[Signal::Reply] = 0.0;
    signals[Signal::Novelty] = USUAL_NOVELTY;
    if party == Party::Assistant && cues.party == Some(party) {
        signals[Signal::Speaker] *= 2.0;
    }
}

/// The penalty for size: a long passage takes the room of several, and matches more by chance.
fn cost(bytes: f32) -> f32 {
    (1.0 + bytes / 40.0).ln() / 4.0 + 1.2 * (bytes / 1000.0).min(1.0)
}
