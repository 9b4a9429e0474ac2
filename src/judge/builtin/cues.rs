//! Short statements whose form alone says what they are. The classifier weighs the turn before too,
//! and can be talked out of these by it.

use super::Category;
use super::message::{Context, Message, Sentence};
use super::subject::{names_something, opens_with};
use super::wording::without_opener;
use super::words::{Phrase, Shape, is_han};

/// In bytes. In a longer message, the same words may be part of a story or an example.
const LONGEST_MESSAGE: usize = 160;
const OWNERS_OPENINGS: [(Category, &str); 4] = [
    (Category::Pending, "don't let me forget|todo:|to do:|to-do:|待办：|待办:"),
    (Category::Lesson, "lesson learned:|lesson learnt:|lesson:|教训：|教训:|教训是"),
    (
        Category::Decision,
        "decision:|we decided|we've decided|we have decided|i decided|i've decided|we chose|\
        let's use|let's go with|我们决定|我决定|决定了",
    ),
    (
        Category::Preference,
        "from now on|please always|please never|stop using|别再用|从现在起|从今以后",
    ),
];
const NOTES: [&str; 5] = [" task", " note ", " list", "任务", "清单"];
/// Classes that make a statement something other than a report of what has happened.
const UNREAL: [&str; 9] = ["if", "hedge", "not", "ask", "laugh", "please", "can", "must", "mood"];

pub(super) fn category(
    message: &Message,
    sentence: &Sentence,
    context: &Context,
) -> Option<Category> {
    let has = |class: &&str| sentence.classes.has(class);
    if message.bytes > LONGEST_MESSAGE || message.classes.has("laugh") || !names_something(sentence)
    {
        return None;
    }
    let text = without_opener(sentence.span.text);
    if message.from_owner && !["if", "hedge"].iter().any(has) {
        let opening = OWNERS_OPENINGS.iter().find(|(_, starts)| opens_with(text, starts));
        let rule = lays_down_rule(sentence).then_some(Category::Preference);
        if let Some(category) = opening.map(|(category, _)| *category).or(rule) {
            return Some(category);
        }
    }
    let finished = if text.contains(is_han) {
        finished_in_chinese(sentence)
    } else {
        finished_in_english(sentence)
    };
    (finished && !UNREAL.iter().any(has) && !only_takes_note(message, sentence, context))
        .then_some(Category::Done)
}

/// "Never delete logs", but not "Never mind" or "Never heard of it".
fn lays_down_rule(sentence: &Sentence) -> bool {
    let acts = |verb: &Phrase| {
        !is_past(verb)
            && ["finish", "change", "command", "manner"].iter().any(|class| verb.classes.has(class))
    };
    opens_with(sentence.span.text, "always|never") && sentence.phrases.get(1).is_some_and(acts)
}

fn is_past(phrase: &Phrase) -> bool {
    phrase.shape == Shape::Past || phrase.classes.has("irregular")
}

/// "I've renewed the lease", "Paid the bill".
fn finished_in_english(sentence: &Sentence) -> bool {
    let leads_in = |phrase: &&Phrase| {
        phrase.shape == Shape::Mark
            || ["me", "we", "have", "already", "okay", "aside"]
                .iter()
                .any(|class| phrase.classes.has(class))
    };
    let verb = sentence.phrases.iter().find(|phrase| !leads_in(phrase));
    verb.is_some_and(|verb| is_past(verb) && verb.classes.has("finish"))
        && !sentence.span.text.ends_with(':')
        && !["past", "be", "was"].iter().any(|class| sentence.classes.has(class))
}

/// "周报已发给她", "我已经续好了".
fn finished_in_chinese(sentence: &Sentence) -> bool {
    let has = |class| sentence.classes.has(class);
    sentence.span.text.contains('已') && has("finish") && !has("working") && !has("wait")
}

/// Whether the assistant is saying back, or writing down, what the owner has just told it.
fn only_takes_note(message: &Message, sentence: &Sentence, context: &Context) -> bool {
    let was_task = ["wait", "must", "please"].iter().any(|class| context.request.has(class));
    let notes = ["setting", "wait", "you"].iter().any(|class| sentence.classes.has(class))
        || NOTES.iter().any(|word| sentence.span.text.contains(word));
    !message.from_owner && context.previous_kept && (!was_task || notes)
}
