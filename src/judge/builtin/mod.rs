//! The judge that needs no model download: a linear classifier over sentences, for English and
//! Chinese. `training/README.md` says how it is trained and how well it does.

mod cues;
mod dictation;
mod errand;
mod features;
mod mentions;
mod message;
mod model;
mod order;
mod picking;
mod referent;
mod sections;
mod sentences;
mod subject;
#[cfg(test)]
mod tests;
mod wording;
mod words;

use std::collections::VecDeque;

use self::errand::Errand;
use self::message::{Context, Message};
use self::picking::pick;
use super::{Category, Proposal, Role, Turn};
use crate::text::abbreviation;
use crate::text::similar::{Gist, Relation, relation};

/// How many turns back a subject is looked for, and how many old turns are read as context.
const LOOK_BACK: usize = 8;
/// Repeats further apart than this many memories are left to the comparison with the store.
const RECENT_MEMORIES: usize = 24;

/// Proposes memories from `turns[first_new..]`. Earlier turns are context only.
pub(crate) fn judge<'a>(turns: &[Turn<'a>], first_new: usize) -> Vec<Proposal> {
    let mut proposals = Vec::new();
    let whole = |at: usize| {
        crate::text::sentences::ranges(turns[at].text).into_iter().map(move |range| (at, range))
    };
    let mut context = Context::default();
    let mut earlier = VecDeque::new();
    let mut recent: VecDeque<(Category, Gist)> = VecDeque::new();
    let read = |(index, turn): (usize, &Turn<'a>)| {
        (index, Message::read(turn.text, turn.role == Role::Owner))
    };
    let mut messages =
        turns.iter().enumerate().skip(first_new.saturating_sub(LOOK_BACK)).map(read).peekable();
    while let Some((index, message)) = messages.next() {
        let reply = messages.peek().map(|(_, reply)| reply).filter(|reply| !reply.from_owner);
        let mut picks = pick(&message, &context, reply);
        let errands = errand::reported_by(&message, &mut picks, &earlier);
        let kept = !(errands.is_empty() && picks.is_empty());
        for Errand { category, text, turn } in errands.into_iter().filter(|_| index >= first_new) {
            let text = wording::finish(&text, turns[turn].date);
            proposals.push(Proposal {
                category,
                text,
                cites: vec![turn, index],
                correction: false,
                guess: true,
                everywhere: false,
                sources: whole(turn).chain(whole(index)).collect(),
            });
        }
        for pick in &picks {
            let gist = Gist::of(&wording::plain(&message, pick.sentences.clone()));
            let repeats = |(category, old): &(Category, Gist)| {
                // Finished work often has the very words of the task that it closes.
                let closes = *category == Category::Pending && pick.category == Category::Done;
                !closes && relation(&gist, old) == Relation::Repeat
            };
            if recent.iter().any(repeats) {
                continue;
            }
            remember(&mut recent, (pick.category, gist), RECENT_MEMORIES);
            if index >= first_new {
                let correction = corrects(&message, &context, pick.category);
                let category = if correction && pick.category != Category::Preference {
                    Category::Lesson
                } else {
                    pick.category
                };
                let (text, source) =
                    wording::stand_alone(&message, pick, &picks, &earlier, turns[index].date);
                proposals.push(Proposal {
                    category,
                    text,
                    cites: source.into_iter().chain([index]).collect(),
                    correction,
                    guess: !message.from_owner,
                    everywhere: false,
                    sources: whole(index).collect(),
                });
            }
        }
        context.advance(&message, kept);
        remember(&mut earlier, (index, message), LOOK_BACK);
    }
    proposals
}

/// Keeps the newest first.
fn remember<T>(queue: &mut VecDeque<T>, newest: T, most: usize) {
    queue.push_front(newest);
    queue.truncate(most);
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
