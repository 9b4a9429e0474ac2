//! The judge that needs no model download: a linear classifier over sentences, for English and
//! Chinese. `training/README.md` says how it is trained and how well it does.

mod features;
mod message;
mod model;
mod sentences;
#[cfg(test)]
mod tests;
mod wording;
mod words;

use std::collections::VecDeque;
use std::ops::Range;

use self::message::{Context, Message};
use self::model::Model;
use super::{Category, Proposal, Role, Turn};
use crate::text::similar::{Gist, Relation, relation};

const MODEL: Model = Model(include_bytes!("weights.bin"));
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
const KEEP: f32 = 0.3;
const COMPLETE: f32 = -1.5;
const ORDINARY_BYTES: f32 = 400.0;
const MOST_PER_MESSAGE: usize = 12;
/// How many turns back a subject is looked for, and how many old turns are read as context.
const LOOK_BACK: usize = 8;
/// Repeats further apart than this many memories are left to the comparison with the store.
const RECENT_MEMORIES: usize = 24;

/// Proposes memories from `turns[first_new..]`. Earlier turns are context only.
pub(crate) fn judge(turns: &[Turn], first_new: usize) -> Vec<Proposal> {
    let mut proposals = Vec::new();
    let mut context = Context::default();
    let mut earlier = VecDeque::new();
    let mut recent: VecDeque<Gist> = VecDeque::new();
    for (index, turn) in turns.iter().enumerate().skip(first_new.saturating_sub(LOOK_BACK)) {
        let message = Message::read(turn.text, turn.role == Role::Owner);
        let picks = pick(&message, &context);
        for pick in &picks {
            let gist = Gist::of(&wording::plain(&message, pick.sentences.clone()));
            if recent.iter().any(|old| relation(&gist, old) == Relation::Repeat) {
                continue;
            }
            remember(&mut recent, gist, RECENT_MEMORIES);
            if index >= first_new {
                let correction = corrects(&message, &context, pick.category);
                let category = if correction && pick.category != Category::Preference {
                    Category::Lesson
                } else {
                    pick.category
                };
                let (text, source) = wording::stand_alone(&message, pick, &earlier, turn.date);
                proposals.push(Proposal {
                    category,
                    text,
                    cites: source.into_iter().chain([index]).collect(),
                    correction,
                });
            }
        }
        context.advance(&message, !picks.is_empty());
        remember(&mut earlier, (index, message), LOOK_BACK);
    }
    proposals
}

/// Keeps the newest first.
fn remember<T>(queue: &mut VecDeque<T>, newest: T, most: usize) {
    queue.push_front(newest);
    queue.truncate(most);
}

/// Neighbouring sentences of one message that make one memory.
struct Pick {
    sentences: Range<usize>,
    category: Category,
    score: f32,
}

fn is_personal(category: Category) -> bool {
    matches!(category, Category::Preference | Category::Fact)
}

fn pick(message: &Message, context: &Context) -> Vec<Pick> {
    let mut picks: Vec<Pick> = Vec::new();
    for index in 0..message.sentences.len() {
        let next = rate(message, index, context);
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
    picks.sort_by(|a, b| b.score.total_cmp(&a.score));
    picks.truncate(MOST_PER_MESSAGE);
    picks.sort_by_key(|pick| pick.sentences.start);
    picks
}

fn rate(message: &Message, index: usize, context: &Context) -> Pick {
    let sentence = &message.sentences[index];
    let scores = MODEL.scores(&features::features(message, index, context));
    // Only the owner, speaking as themselves, can say who they are and what they like.
    let in_person = message.from_owner && context.playing == 0 && !message.classes.has("pretend");
    let category = CATEGORIES
        [model::best_category(&scores, |at| message.from_owner || !is_personal(CATEGORIES[at]))];
    let barred =
        sentence.is_question() && !sentence.classes.has("always") && !sentence.classes.has("due")
            || is_personal(category) && !in_person
            || sentence.is_mostly_quoted();
    Pick {
        sentences: index..index + 1,
        category,
        score: if barred { f32::NEG_INFINITY } else { scores[0] - doubt(message, context) },
    }
}

/// Every sentence is a chance to be wrong, so those of a long message must be surer. So must an
/// essay's, and those of the talk that follows one.
fn doubt(message: &Message, context: &Context) -> f32 {
    let length = (message.bytes as f32 / ORDINARY_BYTES).max(1.0).ln();
    if message.reports && !message.from_owner {
        return 0.5 * length;
    }
    1.5 * length + f32::from(message.is_essay()) + f32::from(context.lecturing > 0)
}

/// Whether `next` is more of the same memory, rather than another or none.
fn continues(message: &Message, last: &Pick, next: &Pick) -> bool {
    let (before, sentence) =
        (&message.sentences[last.sentences.end - 1], &message.sentences[next.sentences.start]);
    let adjacent =
        last.sentences.end == next.sentences.start && before.span.line == sentence.span.line;
    let reasoned =
        matches!(next.category, Category::Lesson | Category::Finding | Category::Decision);
    let one_thought = if last.score > KEEP && next.score > KEEP {
        last.category == next.category && (reasoned || wording::leans_back(sentence))
    } else {
        next.score > COMPLETE
    };
    adjacent && one_thought && wording::fits(message, last.sentences.start..next.sentences.end)
}

/// Whether the owner is putting the agent right. A corrected fact or plan stays a fact or a plan.
fn corrects(message: &Message, context: &Context, category: Category) -> bool {
    let opening =
        message.sentences.first().map_or(String::new(), |first| first.span.text.to_lowercase());
    let objects =
        ["no,", "no.", "no!", "no no", "nope", "wrong", "stop ", "不对", "错了", "不是，"]
            .iter()
            .any(|start| opening.starts_with(start));
    let blames =
        message.classes.has("rebuke") || message.classes.has("amiss") && message.classes.has("you");
    let teaches = matches!(category, Category::Lesson | Category::Preference)
        || blames && category == Category::Finding;
    message.from_owner && !context.previous_from_owner && teaches && (objects || blames)
}
