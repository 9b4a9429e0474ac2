//! Finds what a sentence is about when it doesn't say. A wrong subject is worse than none, so one is
//! given only to a sentence that clearly leans on what came before.

use std::collections::{HashSet, VecDeque};

use super::Category;
use super::mentions::is_one_of;
use super::message::{Message, Sentence};
use super::picking::is_personal;
use super::referent;
use super::wording::{after, without_opener};
use super::words::{Phrase, Shape, is_han};

const BACK_REFERENCES: &str = "it|its|they|their|he|his|she|her|shes|hes|thats|that's|that’s|\
    that is|that was|that means|those are|those were|both are|both were|this is|this was|this means";
const CHINESE_BACK_REFERENCES: &str = "它|他|她|这是|那是|这样|对方|原因是|是因为";
/// Here the pronoun stands for what follows, or for nothing.
const EMPTY_PRONOUNS: &str = "i find it|i like it|i love it|i hate it|i prefer it|i made it|\
    we made it|it turns out|it turned out|it seems|it looks like|it takes|it's my|it is my|\
    it's our|it is our|it's time|it's been|this is my|this is our|that's wrong|that is wrong|\
    it was my|it's fine|its fine|it's ok|its ok|that's fine|that was my";
const AUXILIARIES: &str = "ve|ll|have|had|will|just|already|also|finally|now|still|need|to";
/// The lexicon's classes that hold things, rather than grammar or what is done to things.
const THINGS: [&str; 6] = ["setting", "kin", "person", "document", "health", "diet"];
const REQUESTS: [&str; 5] = ["please", "command", "must", "wait", "due"];
/// How many turns back a pronoun points, and how long ago a choice may have been offered.
const PRONOUN_REACH: usize = 2;
const CHOICE_REACH: usize = 4;
/// In phrases. A longer sentence names something, even if the lexicon knows its every word.
const LONGEST_BARE: usize = 8;

/// The messages before, newest first, each with its turn.
pub(super) type Earlier<'a> = VecDeque<(usize, Message<'a>)>;
type Found<'a> = (usize, &'a Sentence<'a>);

/// Whether the sentences can't be understood without what came before them.
pub(super) fn is_missing(sentences: &[Sentence], category: Category) -> bool {
    let is_bare = |one: &Sentence| !names_something(one) && one.phrases.len() <= LONGEST_BARE;
    leans_back(&sentences[0]) || !is_personal(category) && sentences.iter().all(is_bare)
}

/// The earlier sentence that says what these are about, and its turn.
pub(super) fn find<'a>(
    sentences: &[Sentence],
    category: Category,
    earlier: &'a Earlier,
) -> Option<Found<'a>> {
    let chooses =
        category == Category::Decision && sentences.iter().map(substance).sum::<usize>() < 3;
    let offer = chooses.then(|| offer(sentences, earlier)).flatten();
    offer.or_else(|| {
        let (turn, message) =
            earlier.iter().take(PRONOUN_REACH).find(|(_, message)| message.from_owner)?;
        let subject = message.sentences.iter().rfind(|one| can_explain(one, &sentences[0]))?;
        // With no pronoun to point at it, only a request or a task can be what is meant.
        let asked = message.sentences.iter().any(Sentence::is_question)
            || REQUESTS.iter().any(|class| message.classes.has(class));
        (leans_back(&sentences[0]) || asked && is_missing(sentences, category))
            .then_some((*turn, subject))
    })
}

/// Where the option that a short decision takes was put forward, by the assistant or in a question.
fn offer<'a>(sentences: &[Sentence], earlier: &'a Earlier) -> Option<Found<'a>> {
    let topic: HashSet<u32> = sentences.iter().flat_map(Sentence::topic).collect();
    // "Go with SQLite" needs the question, but not what the assistant said of SQLite.
    let is_label = sentences.iter().all(|sentence| {
        let long_word = |word: &str| word.len() > 2 && word.contains(char::is_uppercase);
        !sentence
            .span
            .text
            .split(|letter: char| !letter.is_ascii_alphabetic())
            .skip(1)
            .any(long_word)
    });
    earlier.iter().take(CHOICE_REACH).find_map(|(turn, message)| {
        let offers = |sentence: &&Sentence| {
            let shared = sentence.topic().filter(|word| topic.contains(word)).count();
            (!message.from_owner && is_label || sentence.is_question())
                && substance(sentence) >= 2
                && !sentence.is_mostly_quoted()
                && 2 * shared >= topic.len().max(1)
        };
        Some((*turn, message.sentences.iter().find(offers)?))
    })
}

/// Whether `sentence` could be about something in `candidate`. "She" needs a person.
pub(super) fn can_explain(candidate: &Sentence, sentence: &Sentence) -> bool {
    let text = without_opener(sentence.span.text);
    let of_someone = text.starts_with(['他', '她']) || referent::is_of_someone(text);
    !candidate.is_mostly_quoted()
        && if of_someone { names_someone(candidate) } else { names_something(candidate) }
}

fn names_someone(sentence: &Sentence) -> bool {
    let text = sentence.span.text;
    let opens_with_name = text.starts_with(['老', '小'])
        || text.starts_with(char::is_uppercase) && sentence.phrases.first().is_some_and(is_topic);
    opens_with_name
        || sentence.classes.has("kin")
        || sentence.classes.has("person")
        || sentence.words.iter().any(|word| word.shape == Shape::Name)
}

fn is_topic(phrase: &Phrase) -> bool {
    phrase.main_class.is_none() && !matches!(phrase.shape, Shape::Mark | Shape::Number)
}

/// Whether it says what it is about, as "Paid the bill" does and "Paid on Friday" doesn't.
pub(super) fn names_something(sentence: &Sentence) -> bool {
    let least = if sentence.span.text.contains(is_han) { 2 } else { 1 };
    let weight = |phrase: &Phrase| if phrase.shape == Shape::Han { 1 } else { least };
    // "The build" and "my order" are things, though the lexicon knows their words as verbs.
    let determined = |pair: &[Phrase]| {
        (pair[0].classes.has("article") || pair[0].classes.has("my"))
            && !["first", "span", "amount", "past"].iter().any(|class| pair[1].classes.has(class))
    };
    sentence.phrases.iter().filter(|phrase| is_topic(phrase)).map(weight).sum::<usize>() >= least
        || THINGS.iter().any(|class| sentence.classes.has(class))
        || sentence.phrases.windows(2).any(determined)
}

/// Roughly how many words of subject matter it has. Most Chinese words take two characters.
pub(super) fn substance(sentence: &Sentence) -> usize {
    let count = sentence.topic().count();
    if sentence.span.text.contains(is_han) { count.div_ceil(2) } else { count }
}

/// Whether it opens with a pronoun that stands for something said before.
pub(super) fn leans_back(sentence: &Sentence) -> bool {
    let text = without_opener(sentence.span.text);
    let points_ahead = opens_with(text, EMPTY_PRONOUNS)
        || opens_with(text, "it is|it's|it’s")
            && (text.contains(" that ")
                || text.contains(" to ") && !sentence.classes.has("change"));
    // "It's the fan: its bearing is worn" answers with its subject.
    let points_ahead =
        points_ahead || opens_with(text, "it's the|it is the|it was the") && text.contains(": ");
    // "They delivered the sofa" and "It's Maya's birthday" are whole as they stand.
    let impersonal = (opens_with(text, "they") || text.starts_with("他们"))
        && names_something(sentence)
        && !opens_with(text, "they live|they work")
        || opens_with(text, "it is|it's|it’s")
            && text
                .split(' ')
                .skip(1)
                .take(2)
                .any(|word| word.ends_with("'s") || word.ends_with("’s"));
    !points_ahead
        && !impersonal
        && (opens_with(text, BACK_REFERENCES)
            || CHINESE_BACK_REFERENCES.split('|').any(|word| text.starts_with(word))
            || acts_on_pronoun(text))
}

/// Whether the text starts with one of the `|`-separated phrases, as whole words.
pub(super) fn opens_with(text: &str, phrases: &str) -> bool {
    let ends_word = |rest: &str| !rest.starts_with(|next: char| next.is_ascii_alphanumeric());
    phrases.split('|').any(|phrase| after(text, phrase).is_some_and(ends_word))
}

/// "I raised its quota", "我把它关了": only the speaker and a verb come before the pronoun.
fn acts_on_pronoun(text: &str) -> bool {
    let mut words = text.split([' ', '\'', '’', ',', '.']);
    let by_speaker = words.next().is_some_and(|first| is_one_of(first, "i|we|ive"));
    let after_verb = words.filter(|word| !is_one_of(word, AUXILIARIES)).nth(1);
    let object = text.trim_start_matches(['我', '们', '已', '经']).strip_prefix(['把', '给', '将']);
    by_speaker && after_verb.is_some_and(|word| is_one_of(word, "it|its|them|their|him|his|her"))
        || object.is_some_and(|object| object.starts_with(['它', '他', '她']))
}
