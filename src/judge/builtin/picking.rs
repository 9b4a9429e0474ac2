//! Chooses the sentences of a message to keep: the classifier's verdict, and the rules around it.

use std::ops::Range;

use super::features::features;
use super::message::{Context, Message, Sentence};
use super::model::{Model, verdict};
use super::sections::Section;
use super::{Category, cues, errand, order, subject, wording};

pub(super) const MODEL: Model = Model(include_bytes!("weights.bin"));
/// In the order of the classifier's outputs.
const CATEGORIES: [Category; 8] = [
    Category::Done,
    Category::Decision,
    Category::Finding,
    Category::Lesson,
    Category::Config,
    Category::Pending,
    Category::Preference,
    Category::Fact,
];
/// Scores are log odds. A sentence above the first is kept; one above the second may complete it.
/// The first is below even odds because the training data is thick with near misses.
const KEEP: f32 = -0.3;
const COMPLETE: f32 = -2.0;
/// The least score of what the owner asked to have remembered.
const ASKED_FOR: f32 = 3.0;
/// The score of a statement that only its form speaks for.
const CUED: f32 = 0.5;
/// What a category loses when the sentence has no word of its kind.
const UNSIGNED: f32 = 1.5;
const SUPPOSITIONS: &str = "suppose|supposing|imagine|what if|hypothetically|假如|假设|假装";
const ORDINARY_BYTES: f32 = 400.0;
pub(super) const MOST_PER_MESSAGE: usize = 12;

/// Neighbouring sentences of one message that make one memory.
pub(super) struct Pick {
    pub sentences: Range<usize>,
    pub category: Category,
    score: f32,
}

/// Only the owner, speaking as themselves, can say who they are and what they like.
pub(super) fn is_personal(category: Category) -> bool {
    matches!(category, Category::Preference | Category::Fact)
}

pub(super) fn pick(message: &Message, context: &Context, reply: Option<&Message>) -> Vec<Pick> {
    let amid_essays = reply.is_some_and(Message::is_essay) || context.lecturing > 0;
    let is_obeyed = message.from_owner && reply.is_some_and(errand::is_bare_completion);
    let mut picks: Vec<Pick> = Vec::new();
    for index in 0..message.sentences.len() {
        // The reply will be logged in this request's words.
        if is_obeyed && order::is_whole(message.sentences[index].span.text) {
            continue;
        }
        let next = rate(message, index, context, amid_essays);
        match picks.last_mut() {
            Some(last) if continues(message, last, &next) => {
                last.sentences.end = next.sentences.end;
                if next.score > last.score {
                    (last.category, last.score) = (next.category, next.score);
                }
            }
            _ if next.score > COMPLETE => picks.push(next),
            _ => {}
        }
    }
    picks.retain(|pick| pick.score > KEEP);
    // Beside the work itself, that its tests pass goes without saying.
    let only_checks = |pick: &Pick| {
        pick.category == Category::Done
            && message.sentences[pick.sentences.clone()].iter().all(tells_of_checks)
    };
    if !picks.iter().all(only_checks) {
        picks.retain(|pick| !only_checks(pick));
    }
    picks.sort_by(|a, b| b.score.total_cmp(&a.score));
    picks.truncate(MOST_PER_MESSAGE);
    picks.sort_by_key(|pick| pick.sentences.start);
    picks
}

fn rate(message: &Message, index: usize, context: &Context, amid_essays: bool) -> Pick {
    let sentence = &message.sentences[index];
    let mut scores = MODEL.scores(&features(message, index, context));
    for (score, category) in scores[1..].iter_mut().zip(CATEGORIES) {
        if !bears_signs_of(category, sentence) {
            *score -= UNSIGNED;
        }
    }
    let (category, odds) =
        verdict(&scores, |at| message.from_owner || !is_personal(CATEGORIES[at]));
    let mut category = CATEGORIES[category];
    let in_character = context.playing > 0 || message.classes.has("pretend");
    let only_asks =
        sentence.is_question() && !sentence.classes.has("always") && !sentence.classes.has("due");
    let barred = only_asks
        || subject::opens_with(wording::without_opener(sentence.span.text), SUPPOSITIONS)
        || is_personal(category) && in_character
        || sentence.is_mostly_quoted()
        || !message.from_owner && acknowledges(sentence, context);
    let mut score =
        if barred { f32::NEG_INFINITY } else { odds - doubt(message, sentence, amid_essays) };
    let cued = cues::category(message, sentence, context).filter(|_| !barred && !in_character);
    if let Some(cued) = cued {
        // "I bought my son a cello" is a fact, and "I upgraded the plan" may be a setting.
        let of_life = ["kin", "self", "health"].iter().any(|class| sentence.classes.has(class));
        if score <= KEEP || cued == Category::Pending || category == Category::Fact && !of_life {
            category = cued;
        }
        score = score.max(CUED);
    }
    if message.from_owner && !in_character && wording::asks_to_remember(sentence) {
        score = score.max(ASKED_FOR);
    }
    Pick { sentences: index..index + 1, category, score }
}

/// Lessons and decisions are worded in so many ways that the classifier files any long, unfamiliar
/// sentence under one of them.
fn bears_signs_of(category: Category, sentence: &Sentence) -> bool {
    match category {
        Category::Lesson => sentence.classes.any(&[
            "lesson",
            "fault_mine",
            "rebuke",
            "always",
            "must",
            "forbid",
            "first",
            "not",
        ]),
        Category::Decision => sentence
            .classes
            .any(&["decide", "drop", "instead", "change", "will", "not", "we", "so", "okay"]),
        _ => true,
    }
}

fn tells_of_checks(sentence: &Sentence) -> bool {
    let text = sentence.span.text;
    sentence.span.section == Section::Checks
        || subject::opens_with(text, "all|tests|the tests") && text.contains("ests pass")
        || text.contains("通过") && subject::opens_with(text, "单测|测试|所有测试")
}

/// Meals, naps and the weather, unless the sentence makes a habit, a taste or a task of them.
fn is_passing(sentence: &Sentence) -> bool {
    let lasting =
        ["always", "habit", "like", "dislike", "diet", "due", "wait", "day", "month", "setting"];
    sentence.classes.has("mundane") && !sentence.classes.any(&lasting)
}

/// Whether it says back what the owner just said, as "Got it, no calls on Fridays" does.
fn acknowledges(sentence: &Sentence, context: &Context) -> bool {
    let agrees = sentence.phrases.first().is_some_and(|first| first.classes.has("okay"));
    let tells_of_work =
        ["finish", "change", "already"].into_iter().any(|class| sentence.classes.has(class));
    let echoes = sentence.topic().any(|word| context.previous_topic.contains(&word));
    context.previous_from_owner && context.previous_kept && agrees && echoes && !tells_of_work
}

/// Every sentence is a chance to be wrong, so those of a long message must be surer. So must an
/// essay's, and those of the talk around one, unless the owner is speaking of themselves.
fn doubt(message: &Message, sentence: &Sentence, amid_essays: bool) -> f32 {
    let length = (message.bytes as f32 / ORDINARY_BYTES).max(1.0).ln();
    if message.reports && !message.from_owner {
        return 0.5 * length;
    }
    let of_self = message.from_owner
        && ["me", "my", "we"].into_iter().any(|class| sentence.classes.has(class));
    let company = match (amid_essays, of_self) {
        (false, _) => 0.0,
        (true, true) => 0.5,
        (true, false) => 1.5,
    };
    1.5 * length
        + f32::from(message.is_essay())
        + 2.0 * f32::from(message.is_pasted())
        + f32::from(is_passing(sentence))
        + company
}

/// Whether `next` is more of the same memory, rather than another or none.
fn continues(message: &Message, last: &Pick, next: &Pick) -> bool {
    let (before, sentence) =
        (&message.sentences[last.sentences.end - 1], &message.sentences[next.sentences.start]);
    let adjacent =
        last.sentences.end == next.sentences.start && before.span.line == sentence.span.line;
    // With no punctuation between them, the speaker said "oh and" and changed the subject.
    let adjacent = adjacent && !before.span.text.ends_with(char::is_alphanumeric);
    let reasoned =
        matches!(next.category, Category::Lesson | Category::Finding | Category::Decision);
    let one_thought = if last.score > KEEP && next.score > KEEP {
        last.category == next.category && (reasoned || subject::leans_back(sentence))
    } else if next.score > KEEP {
        // A weak sentence leads in to a strong one only if that may need it, or is of its kind.
        last.category == next.category
            || sentence.classes.any(&["pronoun", "pointer"])
            || subject::is_missing(std::slice::from_ref(sentence), next.category)
    } else {
        next.score > COMPLETE
    };
    adjacent && one_thought && wording::fits(message, last.sentences.start..next.sentences.end)
}
