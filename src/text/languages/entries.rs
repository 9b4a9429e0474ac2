//! Reads the language files, and matches their entries.

use std::collections::{HashMap, HashSet};
use std::sync::{Arc, LazyLock};

use super::tokens::{self, Shape, Token, hash};

const FILES: [&str; 13] = [
    include_str!("en.txt"),
    include_str!("zh.txt"),
    include_str!("agenda-en.txt"),
    include_str!("agenda-zh.txt"),
    include_str!("de.txt"),
    include_str!("es.txt"),
    include_str!("fr.txt"),
    include_str!("it.txt"),
    include_str!("ja.txt"),
    include_str!("ko.txt"),
    include_str!("nl.txt"),
    include_str!("pt.txt"),
    include_str!("ru.txt"),
];
/// How many tokens a `*` may stand for.
const LONGEST_GAP: usize = 10;

pub(super) static ENTRIES: LazyLock<Entries> = LazyLock::new(|| {
    let mut entries = Entries::default();
    FILES.into_iter().for_each(|file| entries.read(file));
    entries
});

#[derive(Default)]
pub(super) struct Entries {
    all: Vec<Entry>,
    /// The indexes of the entries that may start with a word, or with a shape.
    by_first: HashMap<u32, Vec<usize>>,
    classes: HashSet<&'static str>,
}

pub(super) struct Entry {
    pub class: &'static str,
    pub is_exception: bool,
    opens_clause: bool,
    parts: Vec<Part>,
}

#[derive(Clone)]
enum Part {
    /// Any of these runs of words.
    Choice(Arc<[Vec<u32>]>),
    Gap,
    ClauseEnd,
}

impl Entries {
    fn read(&mut self, file: &'static str) {
        let lines = file.lines().filter(|line| !line.starts_with('#'));
        let mut lists: HashMap<&str, Vec<&str>> = HashMap::new();
        let mut parts: HashMap<&str, Part> = HashMap::new();
        for (class, list) in lines.filter_map(|line| line.split_once(": ")) {
            self.classes.insert(class);
            for written in list.split(", ") {
                lists.entry(class).or_default().push(written);
                let bare = written.trim_start_matches(['!', '^']).trim_end_matches('$');
                let part =
                    |part| parts.entry(part).or_insert_with(|| Part::read(part, &lists)).clone();
                let end = written.ends_with('$').then_some(Part::ClauseEnd);
                self.add(Entry {
                    class,
                    is_exception: written.starts_with('!'),
                    opens_clause: written.trim_start_matches('!').starts_with('^'),
                    parts: bare.split(' ').map(part).chain(end).collect(),
                });
            }
        }
    }

    fn add(&mut self, entry: Entry) {
        let Some(Part::Choice(choices)) = entry.parts.first() else { return };
        for first in choices.iter().filter_map(|choice| choice.first()) {
            let indexes = self.by_first.entry(*first).or_default();
            if indexes.last() != Some(&self.all.len()) {
                indexes.push(self.all.len());
            }
        }
        self.all.push(entry);
    }

    pub fn has_class(&self, class: &str) -> bool {
        self.classes.contains(class)
    }

    /// The entries that match from the token `at`, each with the index of the token after it.
    pub fn matching<'a>(
        &'a self,
        tokens: &'a [Token],
        at: usize,
        opens_clause: bool,
    ) -> impl Iterator<Item = (&'a Entry, usize)> {
        let keys = std::iter::once(tokens[at].word).chain(shapes(&tokens[at]).iter().copied());
        (keys.filter_map(|key| self.by_first.get(&key)).flatten())
            .map(|index| &self.all[*index])
            .filter(move |entry| opens_clause || !entry.opens_clause)
            .filter_map(move |entry| Some((entry, end_of(&entry.parts, tokens, at)?)))
    }
}

impl Part {
    fn read(written: &str, lists: &HashMap<&str, Vec<&str>>) -> Self {
        if written == "*" {
            return Self::Gap;
        }
        let run = |phrase: &str| match phrase.starts_with('<') {
            true => vec![hash(phrase)],
            false => tokens::of(phrase).iter().map(|token| token.word).collect(),
        };
        let mut choices: Vec<Vec<u32>> = Vec::new();
        for choice in written.split('|') {
            match choice.strip_prefix('{').and_then(|rest| rest.split_once('}')) {
                Some((class, ending)) => {
                    choices
                        .extend(lists[class].iter().map(|entry| run(&format!("{entry}{ending}"))));
                }
                None => choices.push(run(&choice.replace('_', " "))),
            }
        }
        Self::Choice(choices.into())
    }
}

/// What a token answers to besides its own word.
fn shapes(token: &Token) -> &'static [u32] {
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
fn end_of(parts: &[Part], tokens: &[Token], at: usize) -> Option<usize> {
    let Some((part, later)) = parts.split_first() else { return Some(at) };
    let rest = &tokens[at..];
    let in_clause = || rest.iter().take_while(|token| token.shape != Shape::Mark);
    let is = |(word, token): (&u32, &Token)| token.word == *word || shapes(token).contains(word);
    match part {
        Part::ClauseEnd => in_clause().next().is_none().then_some(at),
        Part::Gap => (0..=in_clause().take(LONGEST_GAP).count())
            .find_map(|skipped| end_of(later, tokens, at + skipped)),
        Part::Choice(choices) => (choices.iter())
            .filter(|words| words.len() <= rest.len() && words.iter().zip(rest).all(is))
            .filter_map(|words| end_of(later, tokens, at + words.len()))
            .max(),
    }
}
