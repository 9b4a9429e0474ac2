//! Turns a sentence into words, and finds each word's classes in the lexicon.

use std::collections::HashMap;
use std::sync::LazyLock;

use super::dictation::is_hesitation;

const PHRASE_SEED: u32 = 1;
/// A quotation of more bytes than this is someone else's sentence, not a name or a term.
const LONGEST_TERM: usize = 24;

static LEXICON: LazyLock<Lexicon> = LazyLock::new(|| Lexicon::parse(include_str!("lexicon.txt")));

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Shape {
    Plain,
    Past,
    Gerund,
    Name,
    Number,
    Code,
    Quotation,
    Han,
    Mark,
}

/// An English word, a Chinese character or a punctuation mark.
#[derive(Clone, Copy, Debug)]
pub(super) struct Word {
    /// The hash of the word without its inflection.
    pub stem: u32,
    pub shape: Shape,
}

/// A lexicon entry, or a stretch of words that the lexicon lacks.
#[derive(Clone, Copy, Debug)]
pub(super) struct Phrase {
    pub hash: u32,
    pub shape: Shape,
    pub main_class: Option<u32>,
    pub classes: Classes,
}

/// A set of the lexicon's word classes.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Classes(u128);

impl Classes {
    pub fn in_text(text: &str) -> Self {
        Self::of(&phrases(&words(text)))
    }

    pub fn any(self, names: &[&str]) -> bool {
        names.iter().any(|name| self.has(name))
    }

    pub fn of(phrases: &[Phrase]) -> Self {
        phrases.iter().fold(Self::default(), |all, phrase| all.with(phrase.classes))
    }

    pub fn with(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }

    pub fn has(self, name: &str) -> bool {
        let class = LEXICON.classes.get(name);
        debug_assert!(class.is_some(), "the lexicon has no class {name}");
        class.is_some_and(|class| self.0 >> class & 1 == 1)
    }

    pub fn iter(self) -> impl Iterator<Item = u32> {
        let mut rest = self.0;
        std::iter::from_fn(move || {
            let class = (rest != 0).then(|| rest.trailing_zeros())?;
            rest &= rest - 1;
            Some(class)
        })
    }
}

struct Lexicon {
    classes: HashMap<&'static str, u32>,
    /// By the hash of an entry's stems: its main class, and all of them. The mere start of an
    /// entry is here with `None`, so that a look-up knows when to stop.
    entries: HashMap<u32, Option<(u32, Classes)>>,
}

impl Lexicon {
    fn parse(source: &'static str) -> Self {
        let mut lexicon = Self { classes: HashMap::new(), entries: HashMap::new() };
        let lines = source.lines().filter(|line| !line.starts_with('#'));
        for (class, (name, entries)) in (0..).zip(lines.filter_map(|line| line.split_once(':'))) {
            lexicon.classes.insert(name, class);
            for entry in entries.split_whitespace() {
                let mut key = PHRASE_SEED;
                for word in words(&entry.replace('_', " ")) {
                    key = mix(key, word.stem);
                    lexicon.entries.entry(key).or_default();
                }
                let (_, all) = lexicon
                    .entries
                    .entry(key)
                    .or_default()
                    .get_or_insert((class, Classes::default()));
                *all = all.with(Classes(1 << class));
            }
        }
        lexicon
    }
}

/// FNV-1a. The weights are stored under these hashes, so they must be the same on every machine.
pub(super) fn hash(text: &str) -> u32 {
    text.bytes()
        .fold(0x811c_9dc5, |state, byte| (state ^ u32::from(byte)).wrapping_mul(0x0100_0193))
}

/// Hashes a pair, in order.
pub(super) fn mix(first: u32, second: u32) -> u32 {
    let product = (u64::from(first) << 32 | u64::from(second)).wrapping_mul(0x9e37_79b9_7f4a_7c15);
    ((product ^ product >> 29).wrapping_mul(0xbf58_476d_1ce4_e5b9) >> 32) as u32
}

pub(super) fn is_han(letter: char) -> bool {
    matches!(letter, '\u{3400}'..='\u{9fff}' | '\u{f900}'..='\u{faff}')
}

pub(super) fn closing_quote(opening: char) -> Option<char> {
    match opening {
        '"' | '`' => Some(opening),
        '“' => Some('”'),
        '„' => Some('“'),
        '「' => Some('」'),
        '《' => Some('》'),
        _ => None,
    }
}

/// Code and long quotations become one word each: what they say is not the speaker's claim.
pub(super) fn words(sentence: &str) -> Vec<Word> {
    let mut found = Vec::new();
    let mut rest = sentence;
    while let Some(first) = rest.chars().next() {
        let after = &rest[first.len_utf8()..];
        let quoted = closing_quote(first).and_then(|closing| after.split_once(closing));
        rest = match quoted {
            Some((inside, tail)) if first == '`' || inside.len() > LONGEST_TERM => {
                let shape = if first == '`' { Shape::Code } else { Shape::Quotation };
                found.push(Word { stem: shape as u32, shape });
                tail
            }
            _ if first.is_alphanumeric() && !is_han(first) => {
                let (word, tail) = rest.split_at(word_length(rest));
                push_word(word, &mut found);
                tail
            }
            _ => {
                found.extend(single(first));
                after
            }
        };
    }
    found
}

fn single(letter: char) -> Option<Word> {
    let shape = if is_han(letter) { Shape::Han } else { Shape::Mark };
    let letter = match letter {
        // Whether a sentence ends in a full stop says more about the typist than about the sentence.
        '.' | '。' | '*' | '-' | '\'' | '\u{fe0f}' | '呃' => return None,
        _ if letter.is_whitespace() => return None,
        '，' | '、' | '；' | ';' | '—' => ',',
        '？' => '?',
        '！' => '!',
        '：' => ':',
        '“' | '”' | '「' | '」' => '"',
        '（' => '(',
        '）' => ')',
        '€' | '£' | '¥' => '$',
        '\u{2600}'..='\u{27bf}' | '\u{1f000}'.. => '☺',
        other => other,
    };
    Some(Word { stem: mix(0, letter.into()), shape })
}

fn word_length(text: &str) -> usize {
    let inside = |letter: char| letter.is_alphanumeric() && !is_han(letter);
    let mut letters = text.char_indices().peekable();
    while let Some((at, letter)) = letters.next() {
        let next = letters.peek().map_or(' ', |&(_, next)| next);
        let joins = matches!(letter, '\'' | '’' | '_' | '.' | '/' | '@') && inside(next)
            || matches!(letter, ':' | ',') && next.is_ascii_digit();
        if !inside(letter) && !joins {
            return at;
        }
    }
    text.len()
}

fn push_word(word: &str, found: &mut Vec<Word>) {
    if is_hesitation(word) {
        return;
    }
    let lower = word.to_lowercase().replace('’', "'");
    if let Some((first, second)) = contraction(&lower) {
        let parts = [first, second].into_iter();
        return found
            .extend(parts.map(|part| Word { stem: hash(stem(part)), shape: Shape::Plain }));
    }
    if let Some(word) = shorthand(&lower) {
        return found.push(Word { stem: hash(stem(word)), shape: Shape::Plain });
    }
    let shape = if word.starts_with(|letter: char| letter.is_ascii_digit()) {
        Shape::Number
    } else if word.contains(|letter: char| letter.is_ascii_digit() || "_./@".contains(letter)) {
        Shape::Code
    } else if word.len() > 1 && !found.is_empty() && word.contains(char::is_uppercase) {
        Shape::Name
    } else if lower.len() > 4 && lower.ends_with("ed") && !lower.ends_with("eed") {
        Shape::Past
    } else if lower.len() > 5 && lower.ends_with("ing") && !lower.ends_with("thing") {
        Shape::Gerund
    } else {
        Shape::Plain
    };
    found.push(Word { stem: hash(stem(&lower)), shape });
}

/// Spells out what people type with their thumbs.
fn shorthand(word: &str) -> Option<&'static str> {
    Some(match word {
        "tmrw" | "tmr" | "tmw" | "tomoz" => "tomorrow",
        "b4" => "before",
        "nxt" => "next",
        "wk" => "week",
        "bc" | "cuz" | "coz" | "cos" => "because",
        "pls" | "plz" => "please",
        "teh" => "the",
        "wat" | "wats" => "what",
        "abt" => "about",
        "shud" | "shld" => "should",
        "hav" => "have",
        _ => return None,
    })
}

/// Spells out a contraction, with or without its apostrophe.
fn contraction(word: &str) -> Option<(&str, &str)> {
    Some(match word {
        "can't" | "cant" | "cannot" => ("can", "not"),
        "won't" | "wont" => ("will", "not"),
        "let's" | "lets" => ("let", "us"),
        "im" => ("i", "am"),
        "ive" => ("i", "have"),
        "ill" => ("i", "will"),
        "youre" => ("you", "are"),
        "thats" | "whats" | "theres" | "heres" | "shes" | "hes" => (&word[..word.len() - 1], "is"),
        "dont" | "didnt" | "doesnt" | "isnt" | "wasnt" | "hasnt" | "havent" | "arent"
        | "shouldnt" | "wouldnt" | "couldnt" => (&word[..word.len() - 2], "not"),
        _ => match word.rsplit_once('\'')? {
            (head, "t") => (head.strip_suffix('n')?, "not"),
            (head, "m") => (head, "am"),
            (head, "re") => (head, "are"),
            (head, "ve") => (head, "have"),
            (head, "ll") => (head, "will"),
            (head, "d") => (head, "would"),
            (head, "s") => (head, "is"),
            _ => return None,
        },
    })
}

/// Cruder than the index's stemmer, and fixed: the weights depend on it. It leaves "-ing" on, which
/// is what tells work in hand ("checking") from work done.
fn stem(word: &str) -> &str {
    // Stripped, these would fall together with "not", "the", "her", "new" and the like.
    let fragile =
        ["note", "noted", "notes", "they", "here", "many", "news", "mine", "ones", "cane"];
    if word.len() <= 3 || !word.is_ascii() || fragile.contains(&word) {
        return word;
    }
    let cut = ["ied", "ies", "ed", "es", "e", "y", "s"]
        .iter()
        .find_map(|ending| word.strip_suffix(ending).filter(|stem| stem.len() >= 3))
        .unwrap_or(word);
    match cut.as_bytes() {
        [_, _, .., before, last] if before == last => &cut[..cut.len() - 1],
        _ => cut,
    }
}

/// Groups words into the longest entries that the lexicon has.
pub(super) fn phrases(words: &[Word]) -> Vec<Phrase> {
    let mut found: Vec<Phrase> = Vec::new();
    let mut rest = words;
    while let Some(first) = rest.first() {
        let (mut entry, mut hash) = (None, PHRASE_SEED);
        for (length, word) in (1..).zip(rest) {
            hash = mix(hash, word.stem);
            let Some(known) = LEXICON.entries.get(&hash) else { break };
            entry = known.map(|classes| (length, hash, classes)).or(entry);
        }
        let (length, hash, main_class, classes) = match entry {
            Some((length, hash, (main, all))) => (length, hash, Some(main), all),
            None => (1, first.stem, None, Classes::default()),
        };
        found.push(Phrase { hash, shape: first.shape, main_class, classes });
        rest = &rest[length..];
    }
    found
}
