//! The terms of the index that stand for a query's term: itself, related words and near spellings.

use std::io;

use crate::search::index::{Corpus, Postings, Term};
use crate::search::query::{QueryTerm, related};
use crate::text::words::{
    self, HASH_DIGITS, LANGUAGE_MARK, Languages, Reader, STEM_MARK, WordKind,
};

/// The shortest word to match loosely. In shorter ones, one letter mostly makes another word.
const NEAR_LETTERS: usize = 5;
const LONGEST_RESPELLED: usize = 14;
const MOST_LONGER_FORMS: usize = 6;
const MOST_COMPLETIONS: usize = 20;
/// The weight of a shared start, as "photograph" for "photo": stemming leaves such pairs apart.
const SHARED_START: f32 = 0.4;
const RESPELLED: f32 = 0.5;
/// The weight of another form of the word, in a language other than English.
const SAME_STEM: f32 = 0.9;
/// The weight of another language's function word with the same letters. Never enough for recall.
const FUNCTION_WORD: f32 = 0.15;
/// The shortest stem to use when the language is a guess. Shorter ones fit too many words.
const GUESSED_STEM_LETTERS: usize = 4;

pub(super) struct Form {
    pub text: String,
    pub term: Term,
    /// What a match counts for, where the query's own term counts 1.
    pub weight: f32,
}

/// Finds forms within a limit on the work, which a pasted page would otherwise multiply.
pub(super) struct FormFinder<'a> {
    corpus: &'a Corpus<'a>,
    query: &'a [QueryTerm],
    respellings_left: usize,
    /// The languages that the notes have stems in, found on first use.
    languages: Option<Languages>,
}

impl<'a> FormFinder<'a> {
    /// A query with more terms than this has enough without related words or respellings.
    const WIDENED_TERMS: usize = 100;

    pub fn new(corpus: &'a Corpus<'a>, query: &'a [QueryTerm]) -> Self {
        Self { corpus, query, respellings_left: 2, languages: None }
    }

    /// The forms of a term, starting with the term itself.
    pub fn forms(&mut self, wanted: &QueryTerm) -> io::Result<Vec<Form>> {
        let text = wanted.text.as_str();
        let mut forms =
            vec![Form { text: text.into(), term: self.corpus.term(text)?, weight: 1.0 }];
        if wanted.is_date {
            return Ok(forms);
        }
        if let Some(written) = &wanted.foreign {
            let stems = words::stems_in(self.languages()?, written).into_iter();
            self.add(&mut forms, stems.map(|stem| (STEM_MARK.to_string() + &stem, SAME_STEM)))?;
        }
        if self.query.len() > Self::WIDENED_TERMS {
            return Ok(forms);
        }
        let mut others = related(text);
        let may_guess = wanted.kind == WordKind::Stem && self.respellings_left > 0;
        let written = wanted.foreign.as_deref().filter(|_| wanted.kind == WordKind::Stem);
        let is_missing =
            (written.is_some() || may_guess && is_plain_word(text)) && !self.is_held(&forms)?;
        if let Some(written) = written.filter(|_| is_missing) {
            others.extend(
                words::as_function_word(written).map(|word| (format!("_{word}"), FUNCTION_WORD)),
            );
            if may_guess {
                others.extend(
                    self.in_terse_notes(written)?.into_iter().map(|form| (form, SHARED_START)),
                );
            }
        }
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
            if may_guess && is_missing && text.len() <= LONGEST_RESPELLED {
                self.respellings_left -= 1;
                others.extend(respellings(text).into_iter().map(|form| (form, RESPELLED)));
            }
        }
        // Seven digits of a hash may all be letters, and have then lost an ending to the stemmer.
        if text.len() + 2 >= HASH_DIGITS && text.bytes().all(|byte| byte.is_ascii_hexdigit()) {
            others.extend(self.same_hashes(wanted)?.into_iter().map(|form| (form, 1.0)));
        }
        self.add(&mut forms, others)?;
        Ok(forms)
    }

    fn add(
        &self,
        forms: &mut Vec<Form>,
        others: impl IntoIterator<Item = (String, f32)>,
    ) -> io::Result<()> {
        for (text, weight) in others {
            let term = self.corpus.term(&text)?;
            if !term.is_absent()
                && forms.iter().all(|form| form.text != text)
                && self.query.iter().all(|term| term.text != text)
            {
                forms.push(Form { text, term, weight });
            }
        }
        Ok(())
    }

    fn languages(&mut self) -> io::Result<Languages> {
        if self.languages.is_none() {
            let marks = self.corpus.terms_from(LANGUAGE_MARK, usize::MAX)?;
            let each = marks.iter().map(|mark| Languages::with_code(&mark[LANGUAGE_MARK.len()..]));
            self.languages = Some(each.fold(Languages::default(), |all, one| all | one));
        }
        Ok(self.languages.unwrap_or_default())
    }

    /// Words that share a stem with `written` in any language, in notes too terse to show one.
    fn in_terse_notes(&self, written: &str) -> io::Result<Vec<String>> {
        let mut found = Vec::new();
        if !written.is_ascii() || written.len() > LONGEST_RESPELLED {
            return Ok(found);
        }
        let stems = words::stems_in(Languages::OTHERS, written);
        for stem in stems.iter().filter(|stem| stem.len() >= GUESSED_STEM_LETTERS) {
            for form in self.corpus.terms_from(stem, MOST_LONGER_FORMS)? {
                if words::stems_in(Languages::OTHERS, &form).contains(stem)
                    && let Some(doc) = self
                        .corpus
                        .docs_with(&form)?
                        .into_iter()
                        .min_by_key(|doc| self.corpus.place(*doc))
                    && !Reader::of(&self.corpus.stored(doc)?.text).is_english
                {
                    found.push(form);
                }
            }
        }
        Ok(found)
    }

    /// The longer and shorter ways in which the notes write the same hash.
    fn same_hashes(&self, wanted: &QueryTerm) -> io::Result<Vec<String>> {
        let text = wanted.foreign.as_ref().map_or(wanted.text.clone(), |it| it.to_lowercase());
        let Some(start) = text.get(..HASH_DIGITS) else { return Ok(Vec::new()) };
        let mut hashes = self.corpus.terms_from(start, MOST_COMPLETIONS)?;
        // A hash must have a letter, since two numbers that start alike are still different.
        hashes.retain(|form| {
            let (short, long) = if form.len() < text.len() { (form, &text) } else { (&text, form) };
            long.starts_with(short) && words::is_hash(long) && long.contains(char::is_alphabetic)
        });
        Ok(hashes)
    }

    fn is_held(&self, forms: &[Form]) -> io::Result<bool> {
        let mut postings = Postings::default();
        for form in forms {
            self.corpus.read_postings(&form.term, &mut postings)?;
            if !postings.docs.is_empty() {
                return Ok(true);
            }
        }
        Ok(false)
    }
}

/// Whether a word of a text finds the term by their shared start.
pub(crate) fn shares_start(word: &str, term: &QueryTerm) -> bool {
    let is_longer =
        word.starts_with(&term.text) && (term.is_unfinished || is_plain_word(&term.text));
    is_longer || is_plain_word(word) && term.text.starts_with(word)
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
