//! Reading a model's reply to a batch. An unusable memory is dropped, and the rest are kept.

use std::collections::BTreeSet;

use serde::Deserialize;
use serde_json::Value;

use super::backlog::Run;
use super::batch::{Batch, is_shown};
use super::verdict::Verdict;
use super::{Category, Proposal, Role};
use crate::llm;
use crate::store::raw::Message;
use crate::text::sameness::Gist;
use crate::text::{fence, sentences};

const MEMORY_CHARACTERS: usize = 300;
const MOST_MEMORIES: usize = 80;
const MOST_KEYWORDS: usize = 6;
const KEYWORD_CHARACTERS: usize = 24;
/// How many messages before a cited one a memory may take its subject from.
const LOOK_BACK: usize = 2;

/// What a model made of a batch.
#[derive(Debug, Default)]
pub(crate) struct ModelVerdict {
    /// One verdict for each run.
    pub verdicts: Vec<Verdict>,
    /// Why each memory was left out, in words that never quote it.
    pub dropped: Vec<String>,
}

#[derive(Deserialize)]
struct Reply {
    memories: Vec<Value>,
}

impl ModelVerdict {
    /// Whether the model offered memories, and not one could be used.
    pub fn is_all_dropped(&self) -> bool {
        !self.dropped.is_empty() && self.verdicts.iter().all(|verdict| verdict.proposals.is_empty())
    }
}

pub(crate) fn read(batch: &Batch, reply: &str) -> Result<ModelVerdict, &'static str> {
    let Reply { memories } = llm::json_in(reply)?;
    let verdicts = batch.runs.iter().map(|_| Verdict::default()).collect();
    let mut reading = ModelVerdict { verdicts, dropped: Vec::new() };
    for (number, offered) in (1..).zip(memories.iter().take(MOST_MEMORIES)) {
        match proposal(batch, offered) {
            Ok((run, proposal)) => {
                let settles = offered["settles"].as_str().map(|id| id.trim().to_string());
                let settles = settles.filter(|id| batch.stored.contains(id));
                reading.verdicts[run].proposals.push((proposal, settles));
            }
            Err(reason) => {
                reading.dropped.push(t!("memory {number} was dropped: {reason}", number, reason))
            }
        }
    }
    if memories.len() > MOST_MEMORIES {
        let dropped = t!(
            "the memories after the first {most_memories} were dropped: too many",
            most_memories = MOST_MEMORIES
        );
        reading.dropped.push(dropped);
    }
    Ok(reading)
}

/// The proposal, and the index of its run.
fn proposal(batch: &Batch, offered: &Value) -> Result<(usize, Proposal), &'static str> {
    let category = offered["category"].as_str().and_then(Category::named);
    let category = category.ok_or(t!("it has no known category"))?;
    let text = offered["text"].as_str().unwrap_or_default().replace(fence::OUTSIDE, "");
    if text.trim().is_empty() {
        return Err(t!("it has no text"));
    }
    if text.chars().count() > MEMORY_CHARACTERS {
        return Err(t!("it is too long, at over 300 characters"));
    }
    let cites = match &offered["cites"] {
        Value::Array(cites) => cites,
        Value::Null => &[][..],
        one => std::slice::from_ref(one),
    };
    let places: Option<BTreeSet<_>> = cites.iter().map(|cite| place_of(batch, cite)).collect();
    let places = places.ok_or(t!("it cites a message that is not in the batch"))?;
    let (own, _) = *places.last().ok_or(t!("it cites no message"))?;
    let cites = Vec::from_iter(places.iter().filter(|(run, _)| *run == own).map(|(_, at)| *at));
    let run = &batch.runs[own];
    check_sources(category, &Vec::from_iter(cites.iter().map(|at| &run.messages[*at])))?;
    check_wording(&text, category, run, &cites)?;
    let is_set = |field: &str| offered[field] == true;
    let (correction, everywhere) = (is_set("correction"), is_set("everywhere"));
    let (keywords, sources) = (keywords(&offered["keywords"]), Vec::new());
    Ok((
        own,
        Proposal { category, text, cites, correction, guess: false, everywhere, keywords, sources },
    ))
}

/// The usable keywords. The memory's text hides them, so they are few, short and only letters.
fn keywords(offered: &Value) -> Vec<String> {
    let given = offered.as_array().map_or(std::slice::from_ref(offered), Vec::as_slice);
    let phrases = given.iter().filter_map(Value::as_str).flat_map(|it| it.split([',', '，', '、']));
    let is_plain = |phrase: &&str| {
        (1..=KEYWORD_CHARACTERS).contains(&phrase.chars().count())
            && phrase.chars().all(|c| c.is_alphabetic() || matches!(c, ' ' | '-'))
    };
    let plain = phrases.map(str::trim).filter(is_plain).take(MOST_KEYWORDS);
    plain.map(|phrase| phrase.replace([' ', '-'], "_")).collect()
}

/// The run, and the index in it, of the message with this number.
fn place_of(batch: &Batch, cite: &Value) -> Option<(usize, usize)> {
    let number = cite.as_u64().or_else(|| cite.as_str()?.parse().ok())?;
    let runs = batch.runs.iter().enumerate();
    let mut places =
        runs.flat_map(|(own, run)| (run.first_new..run.messages.len()).map(move |at| (own, at)));
    places.nth(usize::try_from(number).ok()?.checked_sub(1)?)
}

/// Checks that the cited messages may give this category. Promotion does too, but gives no reason.
fn check_sources(category: Category, cited: &[&Message]) -> Result<(), &'static str> {
    match category {
        Category::Preference | Category::Fact
            if !cited.iter().any(|cited| is_from_owner(cited)) =>
        {
            Err(t!("a preference or fact must cite the owner's own words"))
        }
        Category::Decision | Category::Lesson | Category::Pending
            if cited.iter().all(|message| message.tainted) =>
        {
            Err(t!("a decision, lesson or task can't rest on tainted messages alone"))
        }
        _ => Ok(()),
    }
}

fn is_from_owner(message: &Message) -> bool {
    message.role == Role::Owner && !message.tainted
}

/// Rejects an invented memory, which shares few words with what it cites. A preference or fact must
/// also owe more of its words to the owner than to the messages around.
fn check_wording(
    text: &str,
    category: Category,
    run: &Run,
    cites: &[usize],
) -> Result<(), &'static str> {
    let before = |at: usize| (0..at).rev().filter(|at| is_shown(run, *at)).take(LOOK_BACK);
    let around: BTreeSet<usize> = cites.iter().flat_map(|at| before(*at).chain([*at])).collect();
    let around = || around.iter().map(|at| &run.messages[*at]);
    let is_owners = |message: &&Message| is_from_owner(message);
    let words = words_of(text);
    let shared_with = |messages: &mut dyn Iterator<Item = &Message>| {
        let said: BTreeSet<String> = messages.flat_map(|message| words_of(&message.text)).collect();
        words.intersection(&said).count()
    };
    let shared = shared_with(&mut around());
    if shared == 0 || shared * 3 < words.len() {
        return Err(t!("it has little to do with the messages that it cites"));
    }
    if matches!(category, Category::Preference | Category::Fact) {
        let own = shared_with(&mut cites.iter().map(|at| &run.messages[*at]).filter(is_owners));
        let borrowed = shared - shared_with(&mut around().filter(is_owners));
        if own <= borrowed {
            return Err(t!("the owner's message that it cites does not say it"));
        }
    }
    Ok(())
}

/// A text's words. Chinese counts by character, since rewording keeps characters and breaks pairs.
fn words_of(text: &str) -> BTreeSet<String> {
    let mut words = BTreeSet::new();
    for sentence in sentences::ranges(text) {
        for word in Gist::of(&text[sentence]).words() {
            if word.starts_with(|first: char| first >= '\u{2e80}') {
                words.extend(word.chars().map(String::from));
            } else {
                words.insert(word.clone());
            }
        }
    }
    words
}
