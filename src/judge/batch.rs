//! Cutting conversations into batches that fit a model, between exchanges.

use super::backlog::Run;
use super::{Role, SYSTEM};
use crate::llm::{self, Model};
use crate::store::raw::Message;

const MOST_MESSAGES: usize = 80;
const LONGEST_MESSAGE: usize = 1200;
/// The tokens that the JSON around a message costs.
const FRAME: usize = 10;
/// The tokens that a conversation's date and its earlier messages cost.
const OPENING: usize = 20 + EARLIER_MESSAGES * (EARLIER_TOKENS + FRAME);
pub(super) const EARLIER_MESSAGES: usize = 2;
pub(super) const EARLIER_TOKENS: usize = 60;

/// How a model's prompt is shared out, in tokens.
#[derive(Debug, Clone, Copy)]
pub(super) struct Room {
    messages: usize,
    pub one_message: usize,
    pub stored: usize,
}

impl Room {
    pub fn of(model: &Model) -> Self {
        let prompt = model.prompt_tokens(SYSTEM);
        let messages = prompt * 4 / 5;
        Self { messages, one_message: (messages / 4).min(LONGEST_MESSAGE), stored: prompt / 5 }
    }
}

/// As many messages as one request takes.
#[derive(Debug, Clone, Default)]
pub(crate) struct Batch {
    pub runs: Vec<Run>,
    /// The IDs of the stored memories that the model was shown, which alone it may settle.
    pub stored: Vec<String>,
}

impl Batch {
    pub fn new_messages(&self) -> impl Iterator<Item = &Message> {
        self.runs.iter().flat_map(Run::new_messages)
    }

    /// Whether it has nothing for a model, all of it being private or narration.
    pub fn is_blank(&self) -> bool {
        let shows = |run: &Run| (run.first_new..run.messages.len()).any(|at| is_shown(run, at));
        !self.runs.iter().any(shows)
    }
}

/// A model sees requests and final replies, but no private message.
pub(super) fn is_shown(run: &Run, at: usize) -> bool {
    !run.messages[at].private && !is_narration(run, at)
}

/// Whether a reply is not the final one. Unless the host marks it, the last of a series is final.
fn is_narration(run: &Run, at: usize) -> bool {
    let is_reply = |at: usize| run.messages.get(at).is_some_and(|next| next.role != Role::Owner);
    is_reply(at) && run.messages[at].is_final.map_or_else(|| is_reply(at + 1), |is_final| !is_final)
}

/// Cuts runs into batches, keeping their order.
pub(crate) fn batches(runs: &[Run], model: &Model) -> Vec<Batch> {
    let room = Room::of(model);
    let (mut batches, mut batch) = (Vec::new(), Batch::default());
    let (mut messages, mut tokens) = (0, 0);
    for run in runs {
        let part = |from: usize, to: usize| run.part(from - run.first_new, to - from);
        let mut from = run.first_new;
        tokens += OPENING;
        for exchange in exchanges(run) {
            let shown = exchange.clone().filter(|at| is_shown(run, *at));
            let cost =
                |at: usize| llm::tokens(&run.messages[at].text).min(room.one_message) + FRAME;
            let (count, size) = (shown.clone().count(), shown.map(cost).sum::<usize>());
            if messages > 0 && (messages + count > MOST_MESSAGES || tokens + size > room.messages) {
                batch.runs.extend((from < exchange.start).then(|| part(from, exchange.start)));
                batches.push(std::mem::take(&mut batch));
                (from, messages, tokens) = (exchange.start, 0, OPENING);
            }
            (messages, tokens) = (messages + count, tokens + size);
        }
        batch.runs.push(part(from, run.messages.len()));
    }
    batches.extend((!batch.runs.is_empty()).then_some(batch));
    batches
}

/// A run's exchanges: each is a request and what follows it, up to the final reply.
fn exchanges(run: &Run) -> Vec<std::ops::Range<usize>> {
    let is_owners = |at: usize| run.messages[at].role == Role::Owner;
    let opens = |at: &usize| is_owners(*at) || !is_owners(at - 1) && !is_narration(run, at - 1);
    let (mut start, end) = (run.first_new, run.messages.len());
    let ends = (start + 1..end).filter(opens).chain([end]);
    ends.map(|end| std::mem::replace(&mut start, end)..end).collect()
}
