//! What a model is asked about a batch. It is the same for every kind of model.

use serde_json::{Value, json};

use super::backlog::{self, Run};
use super::batch::{Batch, EARLIER_MESSAGES, EARLIER_TOKENS, Room, is_shown};
use super::reply::{self, ModelVerdict};
use super::{Category, SYSTEM};
use crate::Result;
use crate::llm::sight::{self, Sight};
use crate::llm::{self, Model, Purpose, Question, Request};
use crate::promote::Known;
use crate::store::item::Item;
use crate::store::raw::Message;
use crate::store::root::Root;

const MOST_STORED: usize = 40;
/// How many related memories are looked at for each message, since some may not be shown.
const RELATED: usize = 20;

/// The question of what in a batch is worth keeping.
pub(crate) struct Judgement<'a> {
    pub batch: &'a mut Batch,
    pub model: &'a Model,
    pub known: &'a Known,
    pub root: &'a Root,
}

impl Question for Judgement<'_> {
    type Answer = ModelVerdict;

    /// The prompt is JSON, so that nothing a message says can pass for the prompt's own words.
    fn request(&mut self) -> Result<Request> {
        backlog::reread(self.root, self.batch.runs.iter_mut())?;
        let room = Room::of(self.model);
        let stored = self.stored(room);
        self.batch.stored = stored.iter().map(|item| item.id.clone()).collect();
        let stored = Vec::from_iter(stored.into_iter().map(sight::memory));
        let mut numbers = 1..;
        let runs = self.batch.runs.iter().map(|run| conversation(run, room, &mut numbers));
        let prompt = json!({ "stored": stored, "conversations": Vec::from_iter(runs) }).to_string();
        Ok(Request { purpose: Purpose::Judge, system: SYSTEM, prompt, schema: schema() })
    }

    fn read(&self, reply: &str) -> Result<ModelVerdict, &'static str> {
        reply::read(self.batch, reply)
    }
}

impl<'a> Judgement<'a> {
    /// The stored memories to show. Every message's closest comes before any message's second.
    fn stored(&self, room: Room) -> Vec<&'a Item> {
        let known = self.known;
        let mut related: Vec<(usize, &Item)> = Vec::new();
        for run in &self.batch.runs {
            for at in (run.first_new..run.messages.len()).filter(|at| is_shown(run, *at)) {
                let text = llm::both_ends(&run.messages[at].text, room.one_message);
                let project = run.opening.project.as_deref();
                related.extend(
                    known.related(&text, project, run.day, RELATED).into_iter().enumerate(),
                );
            }
        }
        related.sort_by_key(|(rank, _)| *rank);

        let judged = Vec::from_iter(self.batch.new_messages().map(Message::citation));
        // The stand-in's guesses from these messages are about to be withdrawn.
        let is_provisional =
            |item: &Item| item.is_guess() && item.cites.iter().any(|cite| judged.contains(cite));
        let mut sight = Sight::new(self.root, self.model);
        let (mut stored, mut tokens) = (Vec::<&Item>::new(), 0);
        for (_, item) in related {
            let is_new = stored.iter().all(|shown| shown.id != item.id);
            if is_new && !is_provisional(item) && known.is_current(&item.path) && sight.allows(item)
            {
                tokens += llm::tokens(&sight::memory(item).to_string());
                if tokens > room.stored || stored.len() == MOST_STORED {
                    break;
                }
                stored.push(item);
            }
        }
        stored
    }
}

/// A run as JSON. Every new message takes a number, shown or not, so hiding one renumbers no other.
fn conversation(run: &Run, room: Room, numbers: &mut impl Iterator<Item = usize>) -> Value {
    let earlier = Vec::from_iter((0..run.first_new).filter(|at| is_shown(run, *at)));
    let earlier = earlier[earlier.len().saturating_sub(EARLIER_MESSAGES)..].iter();
    let earlier = earlier.map(|at| said(json!({}), &run.messages[*at], EARLIER_TOKENS));
    let new = (run.first_new..run.messages.len()).zip(numbers).filter(|(at, _)| is_shown(run, *at));
    let new = new.map(|(at, n)| said(json!({ "n": n }), &run.messages[at], room.one_message));
    let mut conversation = json!({ "date": run.day.strftime("%Y-%m-%d, %A").to_string() });
    if let Some(project) = &run.opening.project {
        conversation["project"] = llm::both_ends(project, EARLIER_TOKENS).into();
    }
    conversation["earlier"] = earlier.collect();
    conversation["messages"] = new.collect();
    conversation
}

fn said(mut fields: Value, message: &Message, most_tokens: usize) -> Value {
    fields["role"] = message.role.name().into();
    if message.tainted {
        fields["tainted"] = true.into();
    }
    fields["text"] = llm::both_ends(&message.text, most_tokens).into();
    fields
}

fn schema() -> Value {
    let memory = json!({
        "category": { "type": "string", "enum": Category::ALL },
        "text": { "type": "string" },
        "cites": { "type": "array", "items": { "type": "integer" } },
        "settles": { "type": ["string", "null"] },
        "correction": { "type": "boolean" },
        "everywhere": { "type": "boolean" },
    });
    llm::list_schema("memories", memory)
}
