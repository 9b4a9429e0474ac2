//! The terms of the index that stand for one of the query's: itself, its kin and its near spellings.

use std::io;

use crate::search::index::{Corpus, Postings, Term};
use crate::search::query::{QueryTerm, related};
use crate::text::words::WordKind;

/// In shorter words, one letter more or less is mostly another word.
const NEAR_LETTERS: usize = 5;
const LONGEST_RESPELLED: usize = 14;
const MOST_LONGER_FORMS: usize = 6;
const MOST_COMPLETIONS: usize = 20;
/// A commit's hash is written at any length from seven digits, and stemming may take a last `e`.
const HASH_DIGITS: usize = 6;
/// "Photograph" for "photo": stemming leaves such pairs apart.
const SHARED_START: f32 = 0.4;
const RESPELLED: f32 = 0.5;

pub(super) struct Form {
    pub text: String,
    pub term: Term,
    /// What a match counts for, beside 1 for the query's own term.
    pub weight: f32,
}

/// Finds forms within a limit on the work, which a pasted page would otherwise multiply.
pub(super) struct Finder<'a> {
    corpus: &'a Corpus<'a>,
    query: &'a [QueryTerm],
    respellings_left: usize,
}

impl<'a> Finder<'a> {
    /// A long query has words enough without their kin.
    const WIDENED_TERMS: usize = 100;

    pub fn new(corpus: &'a Corpus<'a>, query: &'a [QueryTerm]) -> Self {
        Self { corpus, query, respellings_left: 2 }
    }

    /// The term itself comes first.
    pub fn forms(&mut self, wanted: &QueryTerm) -> io::Result<Vec<Form>> {
        let text = wanted.text.as_str();
        let mut forms =
            vec![Form { text: text.into(), term: self.corpus.term(text)?, weight: 1.0 }];
        if wanted.is_date || self.query.len() > Self::WIDENED_TERMS {
            return Ok(forms);
        }
        let mut others = related(text);
        if wanted.is_unfinished {
            let completions = self.corpus.terms_from(text, MOST_COMPLETIONS)?;
            others.extend(completions.into_iter().map(|form| (form, SHARED_START)));
        }
        if wanted.kind == WordKind::Stem && is_plain_word(text) {
            let longer = self
                .corpus
                .terms_from(text, MOST_LONGER_FORMS)?
                .into_iter()
                .filter(|form| is_plain_word(form));
            let shorter = (NEAR_LETTERS..text.len()).map(|end| text[..end].to_string());
            others.extend(longer.chain(shorter).map(|form| (form, SHARED_START)));
            if self.respellings_left > 0
                && text.len() <= LONGEST_RESPELLED
                && !self.is_held(&forms[0].term)?
            {
                self.respellings_left -= 1;
                others.extend(respellings(text).into_iter().map(|form| (form, RESPELLED)));
            }
        }
        if let Some(start) = text.get(..HASH_DIGITS).filter(|_| is_hexadecimal(text)) {
            let is_same = |form: &String| {
                let (short, long) =
                    if form.len() < text.len() { (&**form, text) } else { (text, &**form) };
                long.starts_with(short)
                    && is_hexadecimal(long)
                    && long.contains(char::is_alphabetic)
            };
            let hashes = self.corpus.terms_from(start, MOST_COMPLETIONS)?.into_iter();
            others.extend(hashes.filter(is_same).map(|form| (form, 1.0)));
        }
        for (text, weight) in others {
            let term = self.corpus.term(&text)?;
            if !term.is_absent()
                && forms.iter().all(|form| form.text != text)
                && self.query.iter().all(|term| term.text != text)
            {
                forms.push(Form { text, term, weight });
            }
        }
        Ok(forms)
    }

    fn is_held(&self, term: &Term) -> io::Result<bool> {
        let mut postings = Postings::default();
        self.corpus.read_postings(term, &mut postings)?;
        Ok(!postings.docs.is_empty())
    }
}

/// Whether a word of a text finds the term by their shared start.
pub(crate) fn shares_start(word: &str, term: &QueryTerm) -> bool {
    let is_longer =
        word.starts_with(&term.text) && (term.is_unfinished || is_plain_word(&term.text));
    is_longer || is_plain_word(word) && term.text.starts_with(word)
}

/// Numbers and identifiers are wrong when they are nearly right.
fn is_hexadecimal(text: &str) -> bool {
    text.chars().all(|c| c.is_ascii_hexdigit()) && text.contains(char::is_numeric)
}

fn is_plain_word(term: &str) -> bool {
    term.len() >= NEAR_LETTERS && term.bytes().all(|byte| byte.is_ascii_lowercase())
}

/// With one letter dropped, added or swapped with the next, or one vowel for another. The first letter stays.
/// Another consonant would mostly make another word.
fn respellings(word: &str) -> Vec<String> {
    const VOWELS: [char; 5] = ['a', 'e', 'i', 'o', 'u'];
    let mut found = Vec::new();
    for at in 1..word.len() {
        let (head, letter, tail) = (&word[..at], &word[at..=at], &word[at + 1..]);
        found.push([head, tail].concat());
        found.extend(
            tail.split_at_checked(1).map(|(next, rest)| [head, next, letter, rest].concat()),
        );
        found.extend(('a'..='z').map(|added| format!("{head}{added}{letter}{tail}")));
        if letter.contains(VOWELS) {
            found.extend(VOWELS.map(|vowel| format!("{head}{vowel}{tail}")));
        }
    }
    found.retain(|form| form.len() >= NEAR_LETTERS);
    found
}
