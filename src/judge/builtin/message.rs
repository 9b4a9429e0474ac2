//! A message as the classifier sees it, and what it remembers of the messages before.

use std::collections::HashSet;

use super::sections::Section;
use super::sentences::{self, Span};
use super::words::{self, Classes, Phrase, Shape, Word};

/// For how many messages a request to play a part colours what follows.
const PLAY_LENGTH: u8 = 8;
/// For how many messages an essay does.
const LECTURE_LENGTH: u8 = 6;
/// In bytes of prose.
const SHORTEST_ESSAY: usize = 450;
/// The sentences read from each end of a message. The middle of a longer one is a document.
const MOST_FROM_EACH_END: usize = 150;
/// Questions, whether or not the typist bothered with a mark.
const UNMARKED_QUESTIONS: &str =
    "did you |did we |did i |do you |have you |are you |is it |is there |should i |should we ";
const LETTER_HEADS: &str = "From:|Subject:|Dear |Begin forwarded|发件人|主题：|尊敬的";

pub(super) struct Sentence<'a> {
    pub span: Span<'a>,
    pub words: Vec<Word>,
    pub phrases: Vec<Phrase>,
    pub classes: Classes,
}

impl<'a> Sentence<'a> {
    fn read(span: Span<'a>) -> Self {
        let words = words::words(span.text);
        let phrases = words::phrases(&words);
        Self { span, classes: Classes::of(&phrases), words, phrases }
    }

    /// The words that carry its subject matter: those that are not grammar or stock phrases.
    pub fn topic(&self) -> impl Iterator<Item = u32> {
        let telling = |phrase: &&Phrase| phrase.main_class.is_none() && phrase.shape != Shape::Mark;
        self.phrases.iter().filter(telling).map(|phrase| phrase.hash)
    }

    pub fn is_question(&self) -> bool {
        let text = self.span.text;
        let opens = |start: &str| {
            text.get(..start.len()).is_some_and(|head| head.eq_ignore_ascii_case(start))
        };
        text.ends_with(['?', '？', '吗']) || UNMARKED_QUESTIONS.split('|').any(opens)
    }

    /// Whether little of it is left once quotations are taken out.
    pub fn is_mostly_quoted(&self) -> bool {
        let own = |word: &&Word| !matches!(word.shape, Shape::Quotation | Shape::Mark);
        self.words.iter().any(|word| word.shape == Shape::Quotation)
            && self.words.iter().filter(own).count() < 4
    }

    /// Whether the speaker says that they did something: "I've fixed", "Deployed", "我改了", "已部署".
    fn reports_work(&self) -> bool {
        let acts = |phrase: &Phrase| {
            ["finish", "change", "discover"].iter().any(|class| phrase.classes.has(class))
        };
        if self.span.text.contains(words::is_han) {
            let own = self.classes.has("me") && self.classes.has("le")
                || self.span.text.starts_with('已');
            return own && self.phrases.iter().any(acts) || self.classes.has("verified");
        }
        let past = |phrase: &Phrase| phrase.shape == Shape::Past || phrase.classes.has("irregular");
        let between = |phrase: &&Phrase| {
            ["have", "already", "aside"].iter().any(|class| phrase.classes.has(class))
        };
        let after_i = |at: usize| {
            self.phrases[at].classes.has("me")
                && self.phrases[at + 1..].iter().find(|phrase| !between(phrase)).is_some_and(past)
        };
        let opens = self.phrases.first().is_some_and(|first| past(first) && acts(first))
            && !self.span.text.contains(':');
        opens || (0..self.phrases.len()).any(after_i) || self.classes.has("verified")
    }

    /// Whether it hands over someone's text, as "Translate this:" and "Here's her email:" do.
    fn introduces_paste(&self, next: Option<&Sentence>) -> bool {
        let (text, has) = (self.span.text, |class| self.classes.has(class));
        let ends_line = next.is_some_and(|next| next.span.line > self.span.line);
        let asks_for_work = has("rework") && !has("always") && !has("social");
        let shows = has("document") && ["pointer", "offer", "hearsay"].into_iter().any(has);
        asks_for_work && (ends_line || text.contains([':', '：']))
            || shows && ends_line && text.ends_with([':', '：'])
            || LETTER_HEADS.split('|').any(|head| text.starts_with(head))
    }
}

/// Leaves the owner's request, which says what kind of answer follows, without the text pasted
/// before or after it.
fn drop_pasted(sentences: &mut Vec<Sentence>) {
    let points_up = |last: &Sentence| last.classes.has("rework") && last.classes.has("above");
    if sentences.last().is_some_and(points_up) {
        sentences.drain(..sentences.len() - 1);
    }
    if let Some(at) =
        (0..sentences.len()).find(|&at| sentences[at].introduces_paste(sentences.get(at + 1)))
    {
        let span = sentences[at].span;
        let text = span.text.split([':', '：']).next().unwrap_or_default();
        sentences.truncate(at);
        sentences.push(Sentence::read(Span { text, ..span }));
    }
}

/// A guide may have a "Summary" and "Next steps" too, but only a report says how its work was checked.
fn has_report_form(sentences: &[Sentence]) -> bool {
    let has = |section| sentences.iter().any(|sentence| sentence.span.section == section);
    has(Section::Work) && has(Section::Checks)
}

/// What the owner wants, which says what kind of reply follows.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) enum Want {
    #[default]
    Other,
    /// An answer about the world, with no word of their own affairs.
    Knowledge,
    /// An answer about their own affairs.
    News,
    /// A text, in which "I" and "we" are somebody else.
    Text,
}

pub(super) struct Message<'a> {
    pub from_owner: bool,
    pub bytes: usize,
    pub sentences: Vec<Sentence<'a>>,
    pub classes: Classes,
    pub list_items: usize,
    /// How many sentences have an "I", a "my" or a "we".
    in_first_person: usize,
    /// Whether any sentence tells of the speaker's own work.
    pub reports: bool,
}

impl<'a> Message<'a> {
    pub fn read(text: &'a str, from_owner: bool) -> Self {
        let mut spans = sentences::split(text);
        if spans.len() > 2 * MOST_FROM_EACH_END {
            spans.drain(MOST_FROM_EACH_END..spans.len() - MOST_FROM_EACH_END);
        }
        let mut sentences: Vec<_> = spans.into_iter().map(Sentence::read).collect();
        if from_owner {
            drop_pasted(&mut sentences);
        }
        Self {
            from_owner,
            bytes: sentences.iter().map(|sentence| sentence.span.text.len()).sum(),
            classes: sentences.iter().fold(Classes::default(), |all, one| all.with(one.classes)),
            list_items: sentences.iter().filter(|sentence| sentence.span.listed).count(),
            in_first_person: sentences
                .iter()
                .filter(|one| one.classes.any(&["me", "my", "we"]))
                .count(),
            reports: sentences.iter().any(Sentence::reports_work) || has_report_form(&sentences),
            sentences,
        }
    }

    /// A follow-up of a word or two ("and Spain?", "shorter") wants more of what came `before`.
    fn want(&self, before: Want) -> Want {
        let classes = self.classes;
        let asks =
            classes.any(&["ask", "explain"]) || self.sentences.iter().any(Sentence::is_question);
        let is_brief =
            self.sentences.iter().map(|sentence| sentence.phrases.len()).sum::<usize>() <= 3;
        let is_own = classes.any(&["my", "we", "gripe", "fleeting", "already", "wait"]);
        if classes.any(&["compose", "rework"]) {
            Want::Text
        } else if is_brief && before != Want::Other && !classes.any(&["okay", "change", "finish"]) {
            before
        } else if !asks {
            Want::Other
        } else if is_own {
            Want::News
        } else {
            Want::Knowledge
        }
    }

    /// Whether it is the owner at length with hardly an "I" or a "we": somebody else's text.
    pub fn is_pasted(&self) -> bool {
        self.from_owner
            && self.bytes > SHORTEST_ESSAY
            && !self.reports
            && 8 * self.in_first_person < self.sentences.len()
    }

    /// Whether it is the assistant at length, with no word of work of its own: an answer or a text.
    pub fn is_essay(&self) -> bool {
        !self.from_owner && !self.reports && self.bytes > SHORTEST_ESSAY
    }
}

/// What came before a message.
#[derive(Default)]
pub(super) struct Context {
    /// The word classes of the owner's last message, and of the last message from either side.
    pub request: Classes,
    pub previous: Classes,
    pub want: Want,
    /// Whether the assistant has said, since the owner last spoke, that it is at work.
    pub at_work: bool,
    pub previous_from_owner: bool,
    pub previous_asked: bool,
    pub previous_kept: bool,
    pub previous_topic: HashSet<u32>,
    /// Messages left of a role-play.
    pub playing: u8,
    /// Messages left in the wake of an essay.
    pub lecturing: u8,
}

impl Context {
    /// Moves past a message, from which something was `kept` or not.
    pub fn advance(&mut self, message: &Message, kept: bool) {
        self.playing = self.playing.saturating_sub(1);
        self.lecturing = if message.is_essay() && !kept {
            LECTURE_LENGTH
        } else {
            self.lecturing.saturating_sub(1)
        };
        self.at_work = !message.from_owner && (self.at_work || message.classes.has("working"));
        if message.from_owner {
            self.want = message.want(self.want);
            self.request = message.classes;
            if message.classes.has("pretend") {
                self.playing = PLAY_LENGTH;
            }
        }
        self.previous = message.classes;
        self.previous_from_owner = message.from_owner;
        self.previous_asked = message.sentences.last().is_some_and(Sentence::is_question);
        self.previous_kept = kept;
        self.previous_topic = message.sentences.iter().flat_map(Sentence::topic).collect();
    }
}
