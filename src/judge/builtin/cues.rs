//! Short statements whose form alone says what they are. The classifier weighs the turn before too,
//! and can be talked out of these by it.

use super::Category;
use super::message::{Context, Message, Sentence, Want};
use super::sections::Section;
use super::subject::{names_something, opens_with, substance};
use super::wording::{after, without_opener};
use super::words::{Phrase, Shape, is_han, phrases, words};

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
const ACTIONS: [&str; 6] = ["finish", "change", "command", "manner", "advise", "drop"];
/// After "never", "always" or "don't", these tell of the speaker, whose "I" was left out.
const NO_RULES: &str = "mind|seen|knew|know|thought|think|felt|good|fun|easy|worry|need|want|have|\
    see|get|happens|gets|ends|works|something";
const NOTES: [&str; 5] = [" task", " note ", " list", "任务", "清单"];
/// Classes that make a statement something other than a report of what has happened.
const UNREAL: [&str; 9] = ["if", "hedge", "not", "ask", "laugh", "please", "can", "must", "mood"];

pub(super) fn category(
    message: &Message,
    sentence: &Sentence,
    context: &Context,
) -> Option<Category> {
    let has = |class: &&str| sentence.classes.has(class);
    if is_left_open(message, sentence, context) {
        return Some(Category::Pending);
    }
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
    if !message.from_owner && explains_fault(sentence, context) {
        return Some(Category::Finding);
    }
    let finished = if text.contains(is_han) {
        finished_in_chinese(sentence)
    } else {
        finished_in_english(sentence, message.from_owner)
    };
    // The "I" of a story is not the assistant.
    let is_composed = !message.from_owner && context.want == Want::Text && !has(&"compose");
    (finished
        && !is_composed
        && !UNREAL.iter().any(has)
        && !only_takes_note(message, sentence, context))
    .then_some(Category::Done)
}

/// "Never delete logs" and "Don't ever cc her", but not "Never mind" or "Never heard of it".
fn lays_down_rule(sentence: &Sentence) -> bool {
    let text = without_opener(sentence.span.text);
    let rest = ["always ", "never "].iter().find_map(|start| after(text, start));
    let acts = |rest: &str| {
        let is_verb = |verb: &Phrase| {
            !is_past(verb)
                && verb.shape == Shape::Plain
                && (verb.main_class.is_none() || verb.classes.any(&ACTIONS))
        };
        // "Always late, this bus" gives its word no object.
        let has_object = rest.split_once(' ').is_some_and(|(verb, _)| !verb.ends_with(','));
        has_object
            && phrases(&words(rest)).first().is_some_and(is_verb)
            && !opens_with(rest, NO_RULES)
    };
    let forbids = opens_with(text, "don't|dont|do not|please don't|pls dont")
        && !["don't ", "dont ", "do not "]
            .iter()
            .filter_map(|start| after(text, start))
            .any(|rest| opens_with(rest, NO_RULES));
    rest.is_some_and(acts) || forbids && sentence.classes.has("always")
}

/// A bullet under "Still to do" in a report of work, unless it is only a suggestion.
fn is_left_open(message: &Message, sentence: &Sentence, context: &Context) -> bool {
    sentence.span.section == Section::Open
        && sentence.span.listed
        && message.reports
        && matches!(context.want, Want::Other | Want::News)
        && !sentence.classes.any(&["advise", "offer", "hedge", "if", "can", "you"])
        && substance(sentence) >= 2
}

/// "The upload failed because the disk was full", unless it answers a question about the world.
fn explains_fault(sentence: &Sentence, context: &Context) -> bool {
    opens_with(sentence.span.text, "the|your")
        && sentence.span.text.contains(" failed because ")
        && !sentence.classes.any(&["hedge", "if", "bookish"])
        && matches!(context.want, Want::Other | Want::News)
}

fn is_past(phrase: &Phrase) -> bool {
    phrase.shape == Shape::Past || phrase.classes.has("irregular")
}

/// "I've renewed the lease", "Paid the bill".
fn finished_in_english(sentence: &Sentence, from_owner: bool) -> bool {
    let leads_in = |phrase: &&Phrase| {
        phrase.shape == Shape::Mark
            || ["me", "we", "have", "already", "okay", "aside"]
                .iter()
                .any(|class| phrase.classes.has(class))
    };
    // "They delivered the sofa" is the owner's way to say that it was delivered.
    let doer = usize::from(from_owner && opens_with(sentence.span.text, "they"));
    let verb = sentence.phrases.iter().skip(doer).find(|phrase| !leads_in(phrase));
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
