//! What the classifier knows of a sentence. The trainer uses this same code.

use super::message::{Context, Message, Sentence};
use super::sections::Section;
use super::words::{Classes, Phrase, Shape, hash, mix};

/// A feature's hash and its value.
pub(super) type Feature = (u32, f32);

/// Stands before the first word and after the last.
const EDGE: u32 = 0xed6e;
/// Keeps the few features of a very short sentence from each counting for too much.
const DAMPING: f32 = 4.0;

pub(super) fn features(message: &Message, index: usize, context: &Context) -> Vec<Feature> {
    let sentence = &message.sentences[index];
    let mut all =
        Features { speaker: u32::from(message.from_owner), list: Vec::with_capacity(512) };
    let stems: Vec<_> = sentence.words.iter().map(|word| word.stem).collect();
    let outline = outline(&sentence.phrases);
    let classes: Vec<_> = sentence.classes.iter().collect();
    let before =
        index.checked_sub(1).map_or(Classes::default(), |at| message.sentences[at].classes);

    all.group("word", 1.0, stems.iter().copied());
    all.group("words", 1.0, runs(&stems, 2));
    all.group("class", 1.4, classes.iter().copied().chain(outline.iter().copied()));
    all.group("outline", 1.0, runs(&outline, 2));
    all.group("long outline", 0.4, runs(&outline, 3));
    all.group("classes", 1.0, pairs(&classes));
    all.group("ends", 0.7, ends(sentence, &outline));
    all.group("form", 1.2, form(message, index, &outline));
    all.group("size", 1.0, size(message, context));
    all.group("turn", 0.9, turn(sentence, context));
    all.group("before", 0.25, before.iter());
    all.group("message", 0.3, message.classes.iter());
    let prompt = if message.from_owner { context.previous } else { context.request };
    all.group("prompt", 0.5, prompt.iter());
    all.group("section", 1.2, section(message, sentence));
    if !message.from_owner {
        all.group("answer", 1.2, answer(message, sentence, context));
    }
    all.list
}

struct Features {
    speaker: u32,
    list: Vec<Feature>,
}

impl Features {
    /// Adds features whose joint length is `weight`, so that a long sentence is no surer than a
    /// short one. Each counts once for anyone and once for this speaker.
    fn group(&mut self, name: &str, weight: f32, members: impl IntoIterator<Item = u32>) {
        let mut members: Vec<_> = members.into_iter().collect();
        members.sort_unstable();
        members.dedup();
        let value = weight / (members.len() as f32 + DAMPING).sqrt();
        let name = hash(name);
        for member in members {
            let shared = mix(name, member);
            self.list.extend([(shared, value), (mix(shared, self.speaker), value)]);
        }
    }
}

/// The sentence with its subject matter taken out: "I set the timer to 5" and "我把闹钟调到 7"
/// both come to little more than me, change, setting, number.
fn outline(phrases: &[Phrase]) -> Vec<u32> {
    let symbol = |phrase: &Phrase| match (phrase.main_class, phrase.shape) {
        (Some(class), Shape::Past) => mix(class, 1),
        (Some(class), _) => mix(class, 0),
        (None, Shape::Mark) => phrase.hash,
        (None, Shape::Han) => Shape::Plain as u32,
        (None, shape) => shape as u32,
    };
    let mut symbols: Vec<_> = phrases.iter().map(symbol).collect();
    symbols.dedup();
    symbols
}

fn runs(symbols: &[u32], length: usize) -> Vec<u32> {
    let padded = [&[EDGE], symbols, &[EDGE]].concat();
    padded.windows(length).map(|run| run.iter().copied().fold(0, mix)).collect()
}

fn pairs(classes: &[u32]) -> impl Iterator<Item = u32> {
    let later = |(at, &first): (usize, &u32)| {
        classes[at + 1..].iter().map(move |&second| mix(first, second))
    };
    classes.iter().enumerate().flat_map(later)
}

fn ends(sentence: &Sentence, outline: &[u32]) -> impl Iterator<Item = u32> {
    let (first, last) = (sentence.phrases.first(), sentence.phrases.last());
    numbered([
        first.map_or(0, |phrase| phrase.hash),
        first.map_or(0, |phrase| phrase.shape as u32),
        last.map_or(0, |phrase| phrase.hash),
        outline.first().copied().unwrap_or(0),
        outline.last().copied().unwrap_or(0),
    ])
}

/// How long and how specific the sentence is, and the shape of its message.
fn form(message: &Message, index: usize, outline: &[u32]) -> impl Iterator<Item = u32> {
    let sentence = &message.sentences[index];
    let count = |shape| sentence.words.iter().filter(|word| word.shape == shape).count();
    let specifics = count(Shape::Number) + count(Shape::Name) + count(Shape::Code);
    let chinese = u32::from(count(Shape::Han) > 0);
    let last = index + 1 == message.sentences.len();
    numbered([
        0,
        mix(chinese, magnitude(sentence.words.len().pow(2) / 8)),
        mix(chinese, magnitude(sentence.topic().count())),
        magnitude(outline.len()),
        magnitude(count(Shape::Number)),
        mix(chinese, magnitude(specifics)),
        sentence.is_question().into(),
        sentence.is_mostly_quoted().into(),
        mix(sentence.span.listed.into(), magnitude(message.list_items)),
        mix(magnitude(index), last.into()),
    ])
}

/// The marks that the message's length passes. A message longer than any in training passes them
/// all, where a bucket of its own would have no weight.
fn size(message: &Message, context: &Context) -> impl Iterator<Item = u32> {
    let marks = [150, 250, 350, 500, 700].into_iter().filter(|&mark| message.bytes > mark);
    let marks = marks.map(|mark| mix(mark as u32, message.reports.into()));
    marks.chain([u32::from(message.reports), 2 + u32::from(context.lecturing > 0)])
}

/// How the sentence follows on: above all, whether it says back what was just kept.
fn turn(sentence: &Sentence, context: &Context) -> impl Iterator<Item = u32> {
    let echoed = sentence.topic().filter(|word| context.previous_topic.contains(word)).count();
    let fresh = sentence.topic().count() - echoed;
    let share = (4 * echoed / (echoed + fresh).max(1)) as u32;
    let previous = mix(context.previous_from_owner.into(), context.previous_kept.into());
    numbered([
        previous,
        mix(previous, share),
        mix(previous, magnitude(fresh)),
        mix(context.previous_from_owner.into(), context.previous_asked.into()),
        u32::from(context.playing > 0),
    ])
}

/// The heading that the sentence stands under, in a report or in a guide.
fn section(message: &Message, sentence: &Sentence) -> impl Iterator<Item = u32> {
    let section = sentence.span.section;
    let own = mix(section as u32, message.reports.into());
    numbered([section as u32, own, mix(own, sentence.span.listed.into())])
        .filter(move |_| section != Section::None)
}

/// What the reply was asked for. "It failed because of the cold" is a finding about the owner's
/// boiler, and trivia about a space shuttle.
fn answer(message: &Message, sentence: &Sentence, context: &Context) -> impl Iterator<Item = u32> {
    let want = mix(context.want as u32, context.at_work.into());
    let is_year = |digits: &str| digits.len() == 4 && ("1000"..="2024").contains(&digits);
    let mut numbers = sentence.span.text.split(|letter: char| !letter.is_ascii_digit());
    numbered([
        want,
        mix(want, message.reports.into()),
        mix(want, message.classes.any(&["me", "my", "we", "you"]).into()),
        mix(want, numbers.any(is_year).into()),
        mix(want, context.request.has("fault").into()),
    ])
}

fn numbered<const N: usize>(values: [u32; N]) -> impl Iterator<Item = u32> {
    (0..).zip(values).map(|(slot, value)| mix(slot, value))
}

/// 0, 1, 2 to 3, 4 to 7 and so on, as 0, 1, 2, 3.
fn magnitude(count: usize) -> u32 {
    (usize::BITS - count.leading_zeros()).min(8)
}
