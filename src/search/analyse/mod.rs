//! What ranking wants kept of each passage. A change here needs a new `FORMAT` in `index/cache.rs`.

mod manner;
mod traits;

use std::ops::Range;

use xxhash_rust::xxh3::xxh3_64;

use self::manner::Manner;
pub(super) use self::traits::Traits;
use crate::search::day::Day;
use crate::search::query::{Party, push_term};
use crate::store::document::{Document, Layer, Passage};
use crate::store::item::Kind;
use crate::store::{raw, root};
use crate::text::dates;
use crate::text::words::{self, Reader, Word, WordKind};

/// Marks a second copy of a term that stands in a leading `Name:` label.
pub(super) const IN_LABEL: char = ':';
/// Marks a second copy of a term that stands in a question.
pub(super) const IN_QUESTION: char = '?';
/// Marks a second copy of a term that stands in a heading or the file's name.
pub(super) const IN_HEADING: char = '^';
/// The terms of the first passage of an exchange with an assistant, and of the first one after it.
pub(super) const OPENS_EXCHANGE: &str = "\u{2}<";
pub(super) const AFTER_EXCHANGE: &str = "\u{2}>";
/// The term of each passage of the assistant's in an exchange.
pub(super) const IN_REPLY: &str = "\u{2}=";
/// The term of a preference, or of words of the owner's that may state one.
pub(super) const PREFERENCE: &str = "\u{2}*";
/// The most passages that novelty is judged among, so that a long file is at no disadvantage.
const NOVELTY_GROUP: usize = 48;

#[derive(Debug, Default)]
pub(crate) struct Analysis {
    /// The terms, separated by spaces and indexed as they are.
    pub terms: String,
    pub length: u16,
    pub traits: u64,
}

#[derive(Default)]
struct Draft {
    analysis: Analysis,
    traits: Traits,
    /// A short hash of each different word. A rare collision only blurs novelty a little.
    vocabulary: Vec<u16>,
}

/// Analyses each of the document's passages.
pub(crate) fn analyse(path: &str, document: &Document) -> Vec<Analysis> {
    // An item's file name only repeats its title, or an older one.
    let name = Some(root::file_stem(path))
        .filter(|name| document.layer == Layer::Note && *name != "MEMORY");
    let name = name.map(|name| name.trim_start_matches("topic-"));
    let mut drafts = Vec::with_capacity(document.passages.len());
    for pieces in document.passages.chunk_by(|a, b| a.start_line == b.start_line) {
        // Each piece costs its whole line, since whoever follows a hit reads the line.
        let bytes = pieces
            .iter()
            .map(|piece| piece.text.len())
            .sum::<usize>()
            .try_into()
            .unwrap_or(u16::MAX);
        drafts.extend(pieces.iter().map(|piece| Draft::of(piece, name, bytes)));
    }
    for (at, draft) in drafts.iter_mut().enumerate() {
        draft.place(document.layer, &document.passages[at], &document.passages[..at]);
    }
    let group = drafts.len().div_ceil(drafts.len().div_ceil(NOVELTY_GROUP).max(1));
    drafts.chunks_mut(group.max(1)).for_each(set_novelty);
    drafts
        .into_iter()
        .map(|draft| Analysis { traits: draft.traits.pack(), ..draft.analysis })
        .collect()
}

/// A heading that is only a date or a time says nothing that the passage's date doesn't.
pub(crate) fn has_words(heading: &str) -> bool {
    heading.chars().any(char::is_alphabetic)
}

/// The term of a passage that spells out this day.
pub(super) fn mention_of(Day(day): Day) -> String {
    format!("@{day}")
}

impl Draft {
    fn of(passage: &Passage, file_name: Option<&str>, bytes: u16) -> Self {
        let text = passage.text.as_str();
        let reader = Reader::of(text);
        let mut draft = Self::default();
        draft.analysis.terms.reserve(text.len() * 4);
        let above = file_name.into_iter().chain(passage.headings.iter().map(String::as_str));
        for heading in above.filter(|heading| has_words(heading)) {
            reader.for_each_stem(heading, |word| draft.push(None, &word));
            reader.for_each(heading, |word| {
                draft.count(&word);
                // An item's title and tags are its own words.
                if passage.kind.is_none() {
                    draft.push(Some(IN_HEADING), &word);
                }
            });
        }
        let label = manner::label(text).filter(|_| !passage.is_code);
        let questions = if passage.is_code { Vec::new() } else { manner::questions(text) };
        let manner = draft.read(reader, text, label.map_or(0, str::len), &questions);
        for span in words::dotted_numbers(text) {
            draft.analysis.terms.extend([&text[span], " "]);
        }
        words::for_each_other_form(text, |word| draft.push(None, &word));
        reader.for_each_stem(text, |word| draft.push(None, &word));
        if let Some(date) = dates::find(text) {
            draft.analysis.terms += &mention_of(date.into());
            draft.analysis.terms.push(' ');
        }
        let role = passage
            .role
            .map(|role| if role == raw::Role::Owner { Party::Owner } else { Party::Assistant });
        draft.traits = Traits {
            bytes,
            novelty: 0,
            person: manner.person(),
            party: role.or_else(|| Party::labelled(label?)),
            is_labelled: label.is_some(),
            ends_in_question: questions
                .last()
                .is_some_and(|last| text[last.end..].trim().is_empty()),
            tells_change: manner.tells_change,
            has_name: manner::has_name(text),
            is_preference: manner.sounds_lasting,
            leans_back: manner.refers_back && !passage.is_code,
            ..Traits::default()
        };
        draft
    }

    /// Adds the terms and traits that follow from the passage's layer and neighbours.
    fn place(&mut self, layer: Layer, passage: &Passage, before: &[Passage]) {
        let Self { analysis, traits, .. } = self;
        let is_new = passage.exchange != before.last().and_then(|last| last.exchange);
        let is_talk = passage.exchange.is_some();
        let border = is_new.then_some(if is_talk { OPENS_EXCHANGE } else { AFTER_EXCHANGE });
        let reply = (is_talk && traits.party == Some(Party::Assistant)).then_some(IN_REPLY);

        traits.is_kept = layer <= Layer::Note && traits.party.is_none() && !passage.links.guess;
        // Only a saved chat goes by wording: captured talk was judged into preference items.
        traits.is_preference &= layer == Layer::Note && traits.party == Some(Party::Owner);
        traits.is_preference |= traits.is_kept && passage.kind == Some(Kind::Preference);
        let terms = [border, reply, traits.is_preference.then_some(PREFERENCE)];
        analysis.terms.extend(terms.into_iter().flatten().flat_map(|term| [term, " "]));
        traits.leans_back &= layer != Layer::Item && follows_on(passage, before);
    }

    fn read(
        &mut self,
        reader: Reader,
        text: &str,
        label_end: usize,
        questions: &[Range<usize>],
    ) -> Manner {
        let mut manner = Manner::default();
        reader.for_each(text, |word| {
            let at = word.span.start;
            self.count(&word);
            manner.note(&word, at < label_end);
            if at < label_end && word.kind != WordKind::Character {
                self.push(Some(IN_LABEL), &word);
            }
            let question = questions.get(questions.partition_point(|question| question.end <= at));
            if word.kind != WordKind::Common
                && question.is_some_and(|question| question.start <= at.max(label_end))
            {
                self.push(Some(IN_QUESTION), &word);
            }
            if word.kind != WordKind::Common {
                self.vocabulary.push(xxh3_64(word.text.as_bytes()) as u16);
            }
        });
        self.vocabulary.sort_unstable();
        self.vocabulary.dedup();
        manner
    }

    fn count(&mut self, word: &Word) {
        self.push(None, word);
        self.analysis.length =
            self.analysis.length.saturating_add(u16::from(word.kind != WordKind::Common));
    }

    fn push(&mut self, mark: Option<char>, word: &Word) {
        self.analysis.terms.extend(mark);
        push_term(&mut self.analysis.terms, word);
        self.analysis.terms.push(' ');
    }
}

/// Whether a pronoun would refer to the previous passage, which a long reply's last line is not.
fn follows_on(passage: &Passage, before: &[Passage]) -> bool {
    let [.., last] = before else { return false };
    let conversation = |it: &Passage| it.links.message.as_deref().map(raw::conversation_of);
    let is_whole_turn = || before.iter().rev().nth(1).is_none_or(|it| it.role != last.role);
    last.date == passage.date
        && !last.is_code
        && conversation(last) == conversation(passage)
        && match last.exchange == passage.exchange {
            true => passage.headings.starts_with(&last.headings),
            false => last.exchange.is_some() && passage.exchange.is_some() && is_whole_turn(),
        }
}

/// Scores each passage by the words that its group lacks: news has words of its own, while
/// agreement and pleasantries repeat those around them.
fn set_novelty(group: &mut [Draft]) {
    /// Keeps a line of one or two words from seeming wholly new.
    const ASSUMED_STALE_WORDS: f32 = 2.0;
    let mut holders = vec![0_u8; 1 << u16::BITS];
    group
        .iter()
        .flat_map(|draft| &draft.vocabulary)
        .for_each(|&word| holders[usize::from(word)] += 1);
    for Draft { traits, vocabulary, .. } in group {
        let own: f32 =
            vocabulary.iter().map(|&word| f32::from(holders[usize::from(word)]).recip()).sum();
        traits.novelty = (255.0 * own / (vocabulary.len() as f32 + ASSUMED_STALE_WORDS)) as u8;
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::store::document;

    fn analysed(text: &str) -> Vec<Analysis> {
        analyse("memory/2026-02-02.md", &document::read("memory/2026-02-02.md", text))
    }

    #[test]
    fn words_of_a_label_or_a_question_are_marked_and_counted_once() {
        let analysis = &analysed("- Ren: Kiln fixed. Any glaze?\n")[0];
        let marked: Vec<&str> = analysis
            .terms
            .split(' ')
            .filter(|term| term.starts_with([IN_LABEL, IN_QUESTION]))
            .collect();
        assert_eq!((marked, analysis.length), (vec![":ren", "?glaze"], 4));
    }

    #[test]
    fn a_line_that_echoes_its_neighbours_is_less_novel() {
        let lines =
            analysed("- lovely warm kiln\n- such a lovely warm kiln\n- cobalt glaze cracked\n");
        let novelty = |at: usize| Traits::unpack(lines[at].traits).novelty;
        assert_eq!((novelty(1), novelty(2)), (76, 153));
    }
}
