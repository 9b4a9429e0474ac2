//! Reads a text as clauses of terms, each clause with its mood.

use super::lexicon::{self, *};
use super::tokens::{GistShape, GistToken, tokens};
use crate::text::{sentences, words};

#[derive(Debug, Clone)]
pub(super) struct ClauseTerm {
    /// A stem, a number, a Chinese character or listed word, or the one spelling of a small word.
    pub text: String,
    pub classes: Classes,
}

impl PartialEq for ClauseTerm {
    fn eq(&self, other: &Self) -> bool {
        self.text == other.text
    }
}

impl ClauseTerm {
    pub fn new(text: &str, classes: Classes) -> Self {
        Self { text: text.into(), classes }
    }

    pub fn is(&self, classes: Classes) -> bool {
        self.classes.has(classes)
    }
}

pub(super) fn any(terms: &[ClauseTerm], classes: Classes) -> bool {
    terms.iter().any(|term| term.is(classes))
}

pub(super) fn starts(terms: &[ClauseTerm], classes: Classes) -> bool {
    terms.first().is_some_and(|term| term.is(classes))
}

pub(super) fn ends(terms: &[ClauseTerm], classes: Classes) -> bool {
    terms.last().is_some_and(|term| term.is(classes))
}

#[derive(Debug, Clone, Default)]
pub(super) struct Clause {
    pub terms: Vec<ClauseTerm>,
    pub mood: Classes,
    /// The number of its sentence in the text.
    pub sentence: usize,
    /// It starts with "I" or "we", or with "my" or "our".
    pub is_personal: bool,
    pub is_plural: bool,
}

const SPELLINGS: [(Classes, &str); 10] = [
    (NOT, "not"),
    (LIKE, "like"),
    (USE, "use"),
    (HAVE, "have"),
    (AT, "at"),
    (HOME, "<home>"),
    (EMPLOYER, "employ"),
    (CALLED, "<called>"),
    (NAMED, "name"),
    (IS, "="),
];

pub(super) fn read(text: &str) -> Vec<Clause> {
    let text = words::simplified(text);
    let mut clauses: Vec<Clause> = Vec::new();
    // A mood with no words of its own, as in "Actually, …", belongs to its neighbour.
    let mut carried = Classes::default();
    for (sentence, range) in sentences::ranges(&text).into_iter().enumerate() {
        let tokens = tokens(&text[range]);
        let is_question = tokens.iter().any(|token| token.text == "?");
        let is_chinese = tokens.iter().any(|token| token.shape == GistShape::Character);
        for mut rest in tokens.split(|token| [",", ";", "—"].contains(&token.text.as_str())) {
            while !rest.is_empty() {
                let mut clause = Clause { sentence, ..Clause::default() };
                rest = clause.take(rest, is_chinese);
                carried = carried | clause.mood | if is_question { UNSURE } else { carried };
                if !clause.terms.is_empty() {
                    clauses.push(Clause { mood: std::mem::take(&mut carried), ..clause });
                }
            }
        }
    }
    if let Some(last) = clauses.last_mut() {
        last.mood = last.mood | carried;
    }
    clauses
}

impl Clause {
    /// Takes tokens up to the start of a reason, and returns the rest.
    fn take<'a>(&mut self, mut rest: &'a [GistToken], is_chinese: bool) -> &'a [GistToken] {
        let moods = PAST | NOW | DECIDED | PENDING | FINISHED | UNSURE | ALSO | NEEDLESS;
        let mut owner = Classes::default();
        while let Some(token) = rest.first() {
            let (length, mut classes) = lexicon::phrase(rest).unwrap_or((1, Classes::default()));
            let is_first = self.terms.is_empty();
            if classes.has(REASON) && !is_first {
                break;
            }
            let phrase;
            (phrase, rest) = rest.split_at(length);
            let word = token.text.split('\'').next().unwrap_or_default();
            if is_first {
                self.is_plural |= ["we", "our"].contains(&word);
                self.is_personal |= self.is_plural || ["i", "my", "我"].contains(&word);
            }
            // The "am" of "9 am" is no verb.
            if word == "am" && ends(&self.terms, NUMERAL) {
                classes = CLOCK;
            }
            self.mood = self.mood | classes.only(moods);
            if is_first && classes.has(CORRECTION) {
                self.mood = self.mood | NOW;
            } else if is_first && (classes.has(OPENER) || word == ":") {
            } else if SPELLINGS.iter().any(|(class, _)| classes.has(*class)) {
                self.push_small_words(classes);
            } else if !matches!(token.shape, GistShape::Pause | GistShape::Stop)
                // A capital "A" after the start is a name, as in "vitamin A".
                && (!classes.has(moods | FILLER) || word == "a" && token.capital && !is_first)
            {
                let term = content(phrase, classes | owner, is_chinese);
                // After "is", a past form is a state: "is hosted".
                if term.is(PAST) && !any(&self.terms, IS) {
                    self.mood = self.mood | PAST;
                }
                self.terms.push(term);
            }
            owner = classes.only(OWN);
        }
        rest
    }

    fn push_small_words(&mut self, classes: Classes) {
        let has_value = classes.has(HOME | EMPLOYER | CALLED | NAMED);
        let classes = if has_value { classes | IS } else { classes };
        let spelled = SPELLINGS.iter().filter(|(class, _)| classes.has(*class));
        self.terms.extend(spelled.map(|(class, text)| ClauseTerm::new(text, *class)));
    }
}

fn content(phrase: &[GistToken], classes: Classes, is_chinese: bool) -> ClauseTerm {
    let token = &phrase[0];
    let written = String::from_iter(phrase.iter().map(|token| token.text.as_str()));
    let word = written.strip_suffix("'s").unwrap_or(&written);
    match token.shape {
        GistShape::Character => ClauseTerm::new(word, classes | CHARACTER),
        GistShape::Number if word.find('-') == Some(4) => ClauseTerm::new(word, NUMERAL | DAY),
        GistShape::Number if word.contains(':') => ClauseTerm::new(word, NUMERAL | CLOCK),
        GistShape::Number => ClauseTerm::new(word, NUMERAL),
        GistShape::Word => {
            // Among Chinese, a word in Latin letters is a name in any case.
            let name = if token.capital || is_chinese { NAME } else { Classes::default() };
            let is_past = word.ends_with("ed") && !word.ends_with("eed") && word.len() > 3
                || words::is_irregular_past(word);
            let classes = if is_past { classes | PAST } else { classes };
            ClauseTerm { text: words::stem(word), classes: classes | name }
        }
        _ => ClauseTerm::new(word, classes),
    }
}
