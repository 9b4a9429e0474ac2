//! Reads a class of `[phrases]`, and matches its entries.

use std::sync::{Arc, OnceLock};

use rustc_hash::FxHashMap;

use super::tokens::{self, PhraseToken, Shape, hash};

// `WRITTEN` has each class's entries, one to a line: those with spaced words, then the rest.
include!(concat!(env!("OUT_DIR"), "/phrases.rs"));

/// How many tokens a `*` may stand for.
const LONGEST_GAP: usize = 10;

/// The entries with spaced words, and the others if the text could match them.
#[derive(Clone, Copy)]
pub(super) struct Class([Option<&'static Entries>; 2]);

#[derive(Default)]
struct Entries {
    all: Vec<PhrasePattern>,
    /// The indexes of the entries that may start with a word, or with a shape.
    by_first: FxHashMap<u32, Vec<usize>>,
}

pub(super) struct PhrasePattern {
    pub is_exception: bool,
    opens_clause: bool,
    parts: Vec<PatternPart>,
}

#[derive(Clone)]
enum PatternPart {
    /// Any of these runs of words.
    Choice(Arc<[Vec<u32>]>),
    Gap,
    ClauseEnd,
}

impl Class {
    pub fn named(name: &str, is_unspaced: bool) -> Self {
        static READ: [[OnceLock<Entries>; 2]; CLASSES] =
            [const { [OnceLock::new(), OnceLock::new()] }; CLASSES];
        let number = number_of(name);
        debug_assert!(number.is_some(), "no language has the class {name}");
        let half = |half: usize| {
            number.map(|at| READ[at][half].get_or_init(|| Entries::read(WRITTEN[at][half])))
        };
        Self([half(0), is_unspaced.then(|| half(1)).flatten()])
    }

    /// The entries that match from the token `at`, each with the index of the token after it.
    pub fn matching(
        self,
        tokens: &[PhraseToken],
        at: usize,
        opens_clause: bool,
    ) -> impl Iterator<Item = (&'static PhrasePattern, usize)> {
        let candidates = self.0.into_iter().flatten().flat_map(move |entries| {
            let keys = std::iter::once(tokens[at].word).chain(shapes(&tokens[at]).iter().copied());
            keys.filter_map(|key| entries.by_first.get(&key)).flatten().map(|at| &entries.all[*at])
        });
        candidates
            .filter(move |entry| opens_clause || !entry.opens_clause)
            .filter_map(move |entry| Some((entry, end_of(&entry.parts, tokens, at)?)))
    }
}

impl Entries {
    fn read(lines: &str) -> Self {
        let mut entries = Self::default();
        let mut parts: FxHashMap<&str, PatternPart> = FxHashMap::default();
        for written in lines.lines() {
            let bare = written.trim_start_matches(['!', '^']).trim_end_matches('$');
            let part = |part| parts.entry(part).or_insert_with(|| PatternPart::read(part)).clone();
            let end = written.ends_with('$').then_some(PatternPart::ClauseEnd);
            entries.add(PhrasePattern {
                is_exception: written.starts_with('!'),
                opens_clause: written.trim_start_matches('!').starts_with('^'),
                parts: bare.split(' ').map(part).chain(end).collect(),
            });
        }
        entries
    }

    fn add(&mut self, entry: PhrasePattern) {
        let Some(PatternPart::Choice(choices)) = entry.parts.first() else { return };
        for first in choices.iter().filter_map(|choice| choice.first()) {
            let indexes = self.by_first.entry(*first).or_default();
            if indexes.last() != Some(&self.all.len()) {
                indexes.push(self.all.len());
            }
        }
        self.all.push(entry);
    }
}

impl PatternPart {
    fn read(written: &str) -> Self {
        let run = |choice: &str| match choice.starts_with('<') {
            true => vec![hash(choice)],
            false => tokens::of(&choice.replace('_', " ")).iter().map(|token| token.word).collect(),
        };
        if written == "*" { Self::Gap } else { Self::Choice(written.split('|').map(run).collect()) }
    }
}

/// The shapes, such as `<name>`, that a token matches besides its own word.
fn shapes(token: &PhraseToken) -> &'static [u32] {
    const NAME: u32 = hash("<name>");
    match token.shape {
        Shape::Name => &[NAME],
        Shape::Number => const { &[hash("<number>"), NAME] },
        Shape::Past => const { &[hash("<past>")] },
        Shape::Does => const { &[hash("<does>")] },
        Shape::Adverb => const { &[hash("<adverb>")] },
        _ => &[],
    }
}

/// Where the longest match of the parts ends.
fn end_of(parts: &[PatternPart], tokens: &[PhraseToken], at: usize) -> Option<usize> {
    let Some((part, later)) = parts.split_first() else { return Some(at) };
    let rest = &tokens[at..];
    let in_clause = || rest.iter().take_while(|token| token.shape != Shape::Mark);
    let is =
        |(word, token): (&u32, &PhraseToken)| token.word == *word || shapes(token).contains(word);
    match part {
        PatternPart::ClauseEnd => in_clause().next().is_none().then_some(at),
        PatternPart::Gap => (0..=in_clause().take(LONGEST_GAP).count())
            .find_map(|skipped| end_of(later, tokens, at + skipped)),
        PatternPart::Choice(choices) => (choices.iter())
            .filter(|words| words.len() <= rest.len() && words.iter().zip(rest).all(is))
            .filter_map(|words| end_of(later, tokens, at + words.len()))
            .max(),
    }
}
