//! The record of today's calls, and of how each model last answered.

use std::collections::BTreeMap;

use jiff::civil::Date;
use jiff::{SignedDuration, Timestamp};
use serde::{Deserialize, Serialize};

use super::dialect::Dialect;
use super::{Failure, Fault, Model, Purpose};
use crate::store::state::State;

/// After up to this many failures in a row, the next scan tries again. After more, pauses begin.
const PROMPT_RETRIES: u32 = 2;
const FIRST_PAUSE: SignedDuration = SignedDuration::from_mins(5);
const LONGEST_PAUSE: SignedDuration = SignedDuration::from_hours(1);
/// A time further ahead than this came from a wrong clock or a wrong header.
pub(super) const LONGEST_WAIT: SignedDuration = SignedDuration::from_hours(24);
/// A question is given up after so many refusals or useless replies, so that it holds up no others.
const MOST_UNANSWERED: u32 = 3;
/// About a week's, under the default cap.
const KEPT_CALLS: usize = 200;

#[derive(Debug, Default, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(crate) struct Calls {
    day: Option<Date>,
    made: BTreeMap<Purpose, u32>,
    /// Each model's health, by its key.
    models: BTreeMap<String, Health>,
    /// Oldest first.
    pub latest: Vec<ModelCall>,
}

/// One request to a model. It holds nothing of what was sent or answered.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct ModelCall {
    pub time: Timestamp,
    pub model: String,
    pub purpose: Purpose,
    pub answered: bool,
    /// Why it failed. With no answer and no failure, the reply never came back.
    pub failure: Option<String>,
}

impl State for Calls {
    const FILE: &str = "model-calls.json";
}

#[derive(Debug, Default, Clone, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(super) struct Health {
    pub last_call: Option<Timestamp>,
    /// The parameters with which the endpoint last answered.
    pub dialect: Option<Dialect>,
    /// Failures since the model's last answer.
    pub failures: u32,
    unanswered: u32,
    cause: Option<String>,
    /// Our own pause, which the owner can cut short.
    pub paused_until: Option<Timestamp>,
    /// The server's `Retry-After`, which always holds.
    pub not_before: Option<Timestamp>,
}

impl Calls {
    pub fn made_on(&self, day: Date) -> BTreeMap<Purpose, u32> {
        if self.day == Some(day) { self.made.clone() } else { BTreeMap::new() }
    }

    /// Why the model's last call failed, if it did.
    pub fn trouble(&self, model: &Model) -> Option<String> {
        self.health(model).cause
    }

    pub(super) fn count(&mut self, day: Date, purpose: Purpose, change: i32) {
        (self.made, self.day) = (self.made_on(day), Some(day));
        let count = self.made.entry(purpose).or_default();
        *count = count.saturating_add_signed(change);
    }

    pub(super) fn note_call(&mut self, model: &Model, purpose: Purpose, time: Timestamp) {
        let model = model.name.clone();
        self.latest.push(ModelCall { time, model, purpose, answered: false, failure: None });
        self.latest.drain(..self.latest.len().saturating_sub(KEPT_CALLS));
    }

    /// Notes how the model's last call ended, unless that is known already.
    pub(super) fn note_end(&mut self, model: &Model, failure: Option<&Failure>) {
        let last = self.latest.iter_mut().rfind(|call| call.model == model.name);
        if let Some(call) = last.filter(|call| !call.answered && call.failure.is_none()) {
            call.answered = failure.is_none();
            call.failure = failure.map(|failure| failure.cause.clone());
        }
    }

    pub(super) fn health(&self, model: &Model) -> Health {
        self.models.get(&model.key).cloned().unwrap_or_default()
    }

    pub(super) fn health_mut(&mut self, model: &Model) -> &mut Health {
        self.models.entry(model.key.clone()).or_default()
    }
}

impl Health {
    pub fn note_answer(&mut self) {
        *self = Self { last_call: self.last_call, dialect: self.dialect, ..Self::default() };
    }

    pub fn note_failure(&mut self, failure: &Failure, now: Timestamp) {
        self.failures = self.failures.saturating_add(1);
        if failure.fault == Fault::Unanswered {
            self.unanswered = self.unanswered % MOST_UNANSWERED + 1;
        }
        let doublings = self.failures.checked_sub(PROMPT_RETRIES + 1);
        let pause = doublings.map(|count| (FIRST_PAUSE * (1 << count.min(8))).min(LONGEST_PAUSE));
        self.not_before = failure.not_before;
        self.paused_until = pause
            .filter(|_| self.not_before.is_none())
            .and_then(|pause| now.checked_add(pause).ok());
        self.cause = Some(failure.cause.clone());
    }

    pub fn has_tried_enough(&self) -> bool {
        self.unanswered == MOST_UNANSWERED
    }
}
