//! The exchange with a language model, the same whether it is an endpoint's or the host's.

use std::collections::BTreeSet;

use serde::Deserialize;
use serde_json::{Value, json};

use super::backlog::Run;
use super::verdict::Verdict;
use super::{BuiltIn, Category, Judge, Proposal};
use crate::promote::Known;
use crate::store::item::Item;
use crate::store::raw::Message;
use crate::text::sameness::Gist;
use crate::text::{fence, markdown};

pub(crate) const SYSTEM: &str = include_str!("instructions.txt");
pub(crate) const MOST_TOKENS: usize = 1500;
pub const REPLY_BYTES: usize = 1 << 20;
const BATCH_MESSAGES: usize = 40;
const BATCH_CHARACTERS: usize = 8000;
const MESSAGE_CHARACTERS: usize = 1500;
const CONTEXT_CHARACTERS: usize = 200;
const MEMORY_CHARACTERS: usize = 300;
const MOST_MEMORIES: usize = 60;
const STORED_ITEMS: usize = 15;

/// As many messages as one request takes.
#[derive(Debug, Clone)]
pub(crate) struct Batch {
    pub runs: Vec<Run>,
}

/// Cuts runs into batches, keeping their order.
pub(crate) fn batches(runs: &[Run]) -> Vec<Batch> {
    let mut batches: Vec<Batch> = Vec::new();
    let (mut messages_left, mut characters_left) = (0, 0);
    for run in runs {
        let sizes: Vec<usize> = run
            .new_messages()
            .iter()
            .map(|message| message.text.chars().take(MESSAGE_CHARACTERS).count())
            .collect();
        let mut done = 0;
        while done < sizes.len() {
            let mut count = 0;
            while let Some(size) = sizes
                .get(done + count)
                .filter(|size| messages_left > 0 && **size <= characters_left)
            {
                (messages_left, characters_left, count) =
                    (messages_left - 1, characters_left - size, count + 1);
            }
            if let Some(batch) = batches.last_mut().filter(|_| count > 0) {
                batch.runs.push(run.part(done, count));
            }
            done += count;
            if done < sizes.len() {
                batches.push(Batch { runs: Vec::new() });
                (messages_left, characters_left) = (BATCH_MESSAGES, BATCH_CHARACTERS);
            }
        }
    }
    batches
}

/// For servers that can hold a model to it. The reply is checked here either way.
pub(crate) fn schema() -> Value {
    let categories: Vec<&str> = Category::ALL.iter().map(|category| category.name()).collect();
    let memory = json!({
        "type": "object",
        "properties": {
            "category": { "type": "string", "enum": categories },
            "text": { "type": "string" },
            "cites": { "type": "array", "items": { "type": "integer" } },
            "settles": { "type": ["string", "null"] },
            "correction": { "type": "boolean" },
        },
        "required": ["category", "text", "cites", "settles", "correction"],
        "additionalProperties": false,
    });
    json!({
        "type": "object",
        "properties": { "memories": { "type": "array", "items": memory } },
        "required": ["memories"],
        "additionalProperties": false,
    })
}

#[derive(Deserialize)]
struct Reply {
    memories: Vec<Offered>,
}

#[derive(Deserialize)]
struct Offered {
    category: Category,
    text: String,
    cites: Vec<Value>,
    settles: Option<String>,
    correction: Option<bool>,
}

impl Batch {
    /// JSON, so that nothing a message says can pass for the prompt's own words.
    pub fn prompt(&self, known: &Known) -> String {
        let mut number = 0;
        let mut conversation = |run: &Run| {
            let earlier = run.messages[..run.first_new].iter().filter(|message| !message.private);
            let earlier = earlier.map(|message| json!({ "role": message.role, "text": marked(message, markdown::shorten(&message.text, CONTEXT_CHARACTERS)) }));
            let messages = run.new_messages().iter().filter_map(|message| {
                number += 1;
                let text = marked(message, both_ends(&message.text));
                (!message.private)
                    .then(|| json!({ "n": number, "role": message.role, "text": text }))
            });
            let date = run.day.strftime("%Y-%m-%d, %A").to_string();
            json!({ "date": date, "earlier": earlier.collect::<Vec<_>>(), "messages": messages.collect::<Vec<_>>() })
        };
        let stored = self.stored(known).into_iter().filter(|item| known.is_current(&item.path));
        let stored = stored.map(|item| json!({ "id": item.id, "text": markdown::shorten(&item.summary(), CONTEXT_CHARACTERS) }));
        json!({ "stored": stored.collect::<Vec<_>>(), "conversations": self.runs.iter().map(&mut conversation).collect::<Vec<_>>() }).to_string()
    }

    /// A verdict for each run, or why the reply is nonsense. The reason never quotes it.
    pub fn read_reply(&self, reply: &str, known: &Known) -> Result<Vec<Verdict>, &'static str> {
        // Models wrap JSON in a fence, or think aloud first.
        let answer = reply.rsplit("</think>").next().unwrap_or(reply);
        let object = answer
            .find('{')
            .zip(answer.rfind('}'))
            .and_then(|(start, end)| answer.get(start..=end));
        let Reply { memories } = object
            .and_then(|json| serde_json::from_str(json).ok())
            .ok_or("its reply did not fit the schema")?;
        if memories.len() > MOST_MEMORIES {
            return Err("its reply had too many memories");
        }
        let stored = self.stored(known);
        let mut verdicts: Vec<Verdict> =
            self.runs.iter().map(|run| of_private_messages(run, known)).collect();
        for Offered { category, text, cites, settles, correction } in memories {
            let places: Option<BTreeSet<(usize, usize)>> =
                cites.iter().map(|cite| self.place_of(cite)).collect();
            let places = places.ok_or("it cited a message that is not in the batch")?;
            let (run, _) = *places.last().ok_or("a memory in its reply cited no message")?;
            if text.trim().is_empty() || text.chars().count() > MEMORY_CHARACTERS {
                return Err("a memory in its reply was empty or too long");
            }
            let cites: Vec<usize> =
                places.iter().filter(|(own, _)| *own == run).map(|(_, at)| *at).collect();
            if !is_grounded(&text, &self.runs[run], &cites) {
                return Err(
                    "a memory in its reply had little to do with the messages that it cited",
                );
            }
            // An item may have turned private since it was shown, and what replaces it must follow it.
            let settles = settles
                .filter(|id| stored.iter().any(|shown| shown.id == *id) || known.is_private(id));
            let text = text.replace(fence::OUTSIDE, "");
            verdicts[run].proposals.push((
                Proposal {
                    category,
                    text,
                    cites,
                    correction: correction == Some(true),
                    guess: false,
                    everywhere: false,
                    sources: Vec::new(),
                },
                settles,
            ));
        }
        Ok(verdicts)
    }

    fn stored<'a>(&self, known: &'a Known) -> Vec<&'a Item> {
        let said =
            self.runs.iter().flat_map(Run::new_messages).map(|message| both_ends(&message.text));
        let Some(last) = self.runs.last() else { return Vec::new() };
        known.related(&said.collect::<Vec<_>>().join("\n"), last.day, STORED_ITEMS)
    }

    /// The run, and the index in it, of the message with this number.
    fn place_of(&self, cite: &Value) -> Option<(usize, usize)> {
        let number = cite.as_u64().or_else(|| cite.as_str()?.parse().ok())?;
        let runs = self.runs.iter().enumerate();
        let mut places = runs
            .flat_map(|(own, run)| (run.first_new..run.messages.len()).map(move |at| (own, at)));
        places.nth(usize::try_from(number).ok()?.checked_sub(1)?)
    }
}

fn marked(message: &Message, text: String) -> String {
    if message.tainted { format!("{}{text}", fence::OUTSIDE) } else { text }
}

/// No model sees a private message, so the built-in judge takes those.
fn of_private_messages(run: &Run, known: &Known) -> Verdict {
    if !run.messages.iter().any(|message| message.private) {
        return Verdict::default();
    }
    let is_private = |at: &usize| run.messages.get(*at).is_some_and(|message| message.private);
    let judged = BuiltIn.judge(vec![run.clone()], known, &mut Vec::new());
    let proposals = judged.into_iter().flat_map(|(_, verdict)| verdict.proposals);
    Verdict { proposals: proposals.filter(|(made, _)| made.cites.iter().any(is_private)).collect() }
}

/// A long message says what it did at the start, and what came of it at the end.
fn both_ends(text: &str) -> String {
    let length = text.chars().count();
    if length <= MESSAGE_CHARACTERS {
        return text.into();
    }
    let (head, tail) = (MESSAGE_CHARACTERS * 2 / 3, MESSAGE_CHARACTERS / 3);
    text.chars().take(head).chain(" … ".chars()).chain(text.chars().skip(length - tail)).collect()
}

/// An invention, or a provider's error in a memory's clothes, shares few words with what it cites.
fn is_grounded(text: &str, run: &Run, cites: &[usize]) -> bool {
    let around = cites.iter().flat_map(|at| &run.messages[at.saturating_sub(2)..=*at]);
    let texts: Vec<String> = around.map(|message| both_ends(&message.text)).collect();
    let gists: Vec<Gist> = texts
        .iter()
        .flat_map(|text| {
            text.split_inclusive(['\n', '。']).flat_map(|part| part.split_inclusive(". "))
        })
        .map(Gist::of)
        .collect();
    let said: BTreeSet<&String> = gists.iter().flat_map(Gist::words).collect();
    let gist = Gist::of(text);
    let shared = gist.words().iter().filter(|term| said.contains(term)).count();
    shared > 0 && shared * 3 >= gist.words().len()
}
