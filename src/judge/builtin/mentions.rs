//! The people and things that an English sentence mentions. With no parser, a mention is a name, or
//! a determiner and the words after it up to the next piece of grammar.

use super::words::{Classes, Shape, phrases, words};

/// In words. A longer run has probably swallowed a verb.
const LONGEST: usize = 5;
const DETERMINERS: &str = "the|a|an|my|our|your";
const TITLES: &str = "Dr|Dr.|Mr|Mr.|Mrs|Mrs.|Ms|Ms.|Prof|Prof.";
const PREPOSITIONS: [&str; 3] = ["place", "to", "from"];
const GRAMMAR: [&str; 30] = [
    "me",
    "my",
    "we",
    "you",
    "pronoun",
    "pointer",
    "article",
    "be",
    "was",
    "have",
    "will",
    "not",
    "and",
    "but",
    "to",
    "from",
    "place",
    "ask",
    "can",
    "must",
    "if",
    "cause",
    "so",
    "already",
    "now",
    "always",
    "first",
    "fleeting",
    "irregular",
    "please",
];
/// Grammar that the lexicon files under what it hints at.
const SMALL_WORDS: &str = "still|yet|again|keeps|too|up|down|off|out|back|last|next|tomorrow|do|\
    does|there|here|every|each|than|while|also|only|came|needs|need|through|between|during";

#[derive(Debug)]
pub(super) struct Mention {
    pub text: String,
    pub kind: Kind,
    /// It follows a preposition, so it is the setting rather than the subject.
    pub oblique: bool,
    /// It follows "is", so it describes what was mentioned already.
    pub predicative: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Kind {
    Person,
    /// Of a person or of a thing.
    Name,
    Thing,
    /// Or a thing and its verb: "the printer jams".
    Things,
    /// A word that may be a noun with no determiner.
    Stray,
}

struct Token<'a> {
    text: &'a str,
    classes: Classes,
    shape: Shape,
    /// Punctuation follows.
    closes: bool,
}

impl<'a> Token<'a> {
    fn read(raw: &'a str) -> Self {
        let text = if is_one_of(raw, TITLES) { raw } else { raw.trim_matches(is_punctuation) };
        // "The shop's" is no "the shop is".
        let words = words(text.trim_end_matches("'s").trim_end_matches("’s"));
        let is_compound = text.contains('-');
        Self {
            text,
            classes: if is_compound { Classes::default() } else { Classes::of(&phrases(&words)) },
            shape: words.first().filter(|_| !is_compound).map_or(Shape::Plain, |word| word.shape),
            closes: !raw.ends_with(text),
        }
    }

    fn is_grammar(&self) -> bool {
        self.classes.any(&GRAMMAR)
            || matches!(self.shape, Shape::Past | Shape::Mark)
            || is_one_of(self.text, SMALL_WORDS)
            || self.text.is_empty()
    }

    fn is_time(&self) -> bool {
        self.classes.any(&["span", "day", "month"]) || is_one_of(self.text, "weekend|moment|time")
    }

    fn is_name(&self) -> bool {
        (self.text.starts_with(char::is_uppercase) || self.shape == Shape::Code)
            && !self.is_grammar()
            && !self.is_time()
    }

    fn is_verb(&self) -> bool {
        self.shape == Shape::Past
            || self.classes.any(&["be", "was", "have", "irregular"])
            || self.text.starts_with(char::is_lowercase) && is_plural(self.text)
    }
}

pub(super) fn mentions(sentence: &str) -> Vec<Mention> {
    let tokens: Vec<Token> = sentence.split_whitespace().map(Token::read).collect();
    let (mut found, mut at) = (Vec::new(), 0);
    while at < tokens.len() {
        let before = at.checked_sub(1).map(|before| &tokens[before]);
        let (length, kind) = mention_at(&tokens[at..], before);
        let words: Vec<&str> = tokens[at..at + length].iter().map(|token| token.text).collect();
        let oblique = before.is_some_and(|before| {
            before.classes.any(&PREPOSITIONS) && !is_one_of(before.text, "about")
        });
        let predicative = before.is_some_and(|before| before.classes.any(&["be", "was"]));
        found.extend(kind.map(|kind| Mention {
            text: definite(&words),
            kind,
            oblique,
            predicative,
        }));
        at += length;
    }
    found
}

/// How many tokens to take, and what they mention, if anything.
fn mention_at(tokens: &[Token], before: Option<&Token>) -> (usize, Option<Kind>) {
    let run = |belongs: fn(&Token) -> bool| {
        1 + tokens.windows(2).take_while(|pair| !pair[0].closes && belongs(&pair[1])).count()
    };
    let first = &tokens[0];
    if is_one_of(first.text, DETERMINERS) {
        return determined(&tokens[..run(|token| !token.is_grammar())]);
    }
    if first.is_name() {
        let length = run(|token| token.is_name());
        // Any word has a capital at the start of a sentence.
        let is_sure = before.is_some() || tokens.get(length).is_some_and(Token::is_verb);
        let kind = if is_one_of(first.text, TITLES) {
            Kind::Person
        } else if is_sure {
            Kind::Name
        } else {
            Kind::Stray
        };
        return (length, Some(kind));
    }
    let describes = before.is_some_and(|before| before.classes.any(&["be", "was"]));
    let is_stray = !first.is_grammar()
        && !first.is_time()
        && !describes
        && first.shape == Shape::Plain
        && !first.classes.any(&["finish", "change", "command", "discover", "fault"]);
    (1, is_stray.then_some(Kind::Stray))
}

fn determined(phrase: &[Token]) -> (usize, Option<Kind>) {
    let Some(last) = phrase[1..].last().filter(|last| !last.is_time()) else {
        return (phrase.len(), None);
    };
    let role = phrase.iter().rposition(|token| token.classes.any(&["kin", "person"]));
    if let Some(role) = role.filter(|&role| !phrase[role].text.contains(['\'', '’'])) {
        let length = role + 1 + phrase[role + 1..].iter().take_while(|one| one.is_name()).count();
        // "My sister lives" is a person, and "the client list" is not.
        if phrase.get(length).is_none_or(Token::is_verb) && !is_plural(phrase[role].text) {
            return (length, Some(Kind::Person));
        }
    }
    let holds_verb = phrase[..phrase.len() - 1].iter().any(Token::is_verb);
    let kind = if holds_verb || phrase.len() > LONGEST {
        Kind::Stray
    } else if is_plural(last.text) {
        Kind::Things
    } else {
        Kind::Thing
    };
    (phrase.len(), Some(kind))
}

/// Once mentioned, "A new kettle" is "the new kettle".
fn definite(words: &[&str]) -> String {
    let first = match words[0] {
        first if is_one_of(first, "a|an") => "the".into(),
        first if is_one_of(first, DETERMINERS) => first.to_lowercase(),
        first => first.into(),
    };
    [&[first.as_str()], &words[1..]].concat().join(" ")
}

fn is_plural(word: &str) -> bool {
    word.ends_with('s') && !["ss", "us", "'s", "’s"].iter().any(|ending| word.ends_with(ending))
}

pub(super) fn is_punctuation(letter: char) -> bool {
    ",.;:!?()*\"“”，。；：！？、～~".contains(letter)
}

/// Whether `word` is in a `|`-separated list, in any letter case.
pub(super) fn is_one_of(word: &str, list: &str) -> bool {
    list.split('|').any(|one| word.eq_ignore_ascii_case(one))
}
