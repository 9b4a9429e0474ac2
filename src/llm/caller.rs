//! Putting a question to a model, within the day's cap and the model's pauses.

use std::thread;
use std::time::{Duration, Instant};

use jiff::civil::Date;
use jiff::{SignedDuration, Timestamp, ZonedDateTime};

use super::calls::{Calls, LONGEST_WAIT};
use super::endpoint::Endpoint;
use super::settings::Route;
use super::{Failure, Fault, JudgeSettings, Model, Purpose, Question, command};
use crate::store::lock::JobLock;
use crate::store::root::Root;
use crate::store::state::State;
use crate::{Environment, Result};

/// How many times a busy server is tried, unless its last call failed.
const TRIES: u32 = 3;
const BETWEEN_TRIES: Duration = Duration::from_millis(500);
/// A longer `Retry-After` is left to a later scan.
const LONGEST_SLEEP: Duration = Duration::from_secs(5);
/// So many of a day's calls, or a third of them if that is more, are made without pacing.
const EAGER_CALLS: u32 = 8;
/// The other calls are spread over this long, so that a talkative morning doesn't use them up.
const WAKING_DAY: SignedDuration = SignedDuration::from_hours(16);

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd)]
pub(crate) enum Urgency {
    /// The question would gain by waiting until there is more to ask.
    Low,
    Normal,
    /// The owner asked for this call explicitly.
    High,
}

/// One process's turn at calling models. Taking turns keeps the count exact.
pub(crate) struct Caller<'a> {
    root: &'a Root,
    settings: &'a JudgeSettings,
    environment: &'a Environment,
    calls: Calls,
    today: Date,
    began: (Timestamp, Instant),
    _turn: JobLock,
}

impl<'a> Caller<'a> {
    pub fn start(
        root: &'a Root,
        settings: &'a JudgeSettings,
        environment: &'a Environment,
        now: &ZonedDateTime,
    ) -> Result<Self> {
        let began = (now.timestamp(), Instant::now());
        let turn = JobLock::acquire(root, "judge")?;
        let calls = Calls::load_or_start_over(root)?;
        Ok(Self { root, settings, environment, calls, today: now.date(), began, _turn: turn })
    }

    /// Whether the model may be asked now.
    pub fn is_ready(&self, model: &Model, urgency: Urgency) -> bool {
        let (health, now) = (self.calls.health(model), self.now());
        let is_ahead = |time: Option<Timestamp>| {
            time.is_some_and(|time| time > now && time.duration_since(now) <= LONGEST_WAIT)
        };
        let cap = self.settings.calls_per_day();
        let eager = EAGER_CALLS.max(cap / 3);
        let is_paced = || {
            let pace = WAKING_DAY.div_f64(f64::from(cap - eager));
            health.last_call.is_some_and(|then| now.duration_since(then).abs() < pace)
        };
        self.made() < cap
            && !is_ahead(health.not_before)
            && (urgency == Urgency::High || !is_ahead(health.paused_until))
            && (urgency > Urgency::Low || self.made() < eager || !is_paced())
    }

    /// Whether the model's last call failed, or the day's calls are used up.
    pub fn is_out(&self, model: &Model) -> bool {
        self.calls.health(model).failures > 0 || self.made() >= self.settings.calls_per_day()
    }

    /// Whether the question that ended in `failure` should not be asked again.
    pub fn should_give_up(&self, model: &Model, failure: &Failure) -> bool {
        failure.fault == Fault::Unanswered && self.calls.health(model).has_tried_enough()
    }

    /// Asks a model that `is_ready`. Every request that reaches it counts as a call.
    pub fn ask<Q: Question>(
        &mut self,
        model: &Model,
        question: &mut Q,
    ) -> Result<Q::Answer, Failure> {
        let reply = match &model.route {
            Route::Endpoint => self.post(model, question),
            Route::Command(words) => self.run(model, words, question),
            Route::Host => Err(Failure::new(Fault::Unsent, t!("it can't be called"))),
        };
        self.conclude(model, question, reply)
    }

    /// Counts a question that a host takes away to its own model.
    pub fn hand_out(&mut self, model: &Model, purpose: Purpose) -> Result<()> {
        self.calls.count(self.today, purpose, 1);
        self.calls.note_call(model, purpose, self.now());
        self.calls.health_mut(model).last_call = Some(self.now());
        self.calls.save(self.root)
    }

    /// Reads what a host brought back. An empty reply says that its model failed.
    pub fn take_reply<Q: Question>(
        &mut self,
        model: &Model,
        question: &Q,
        reply: &str,
    ) -> Result<Q::Answer, Failure> {
        self.conclude(model, question, Ok(reply.into()))
    }

    fn conclude<Q: Question>(
        &mut self,
        model: &Model,
        question: &Q,
        reply: Result<String, Failure>,
    ) -> Result<Q::Answer, Failure> {
        let answer = reply.and_then(|reply| match reply.trim() {
            "" => Err(Failure::new(Fault::Outage, t!("it gave no reply"))),
            reply => question.read(reply).map_err(|cause| Failure::new(Fault::Unanswered, cause)),
        });
        let now = self.now();
        self.calls.note_end(model, answer.as_ref().err());
        match &answer {
            Ok(_) => self.calls.health_mut(model).note_answer(),
            Err(failure) => self.calls.health_mut(model).note_failure(failure, now),
        }
        self.calls.save(self.root)?;
        answer
    }

    fn run(
        &mut self,
        model: &Model,
        words: &[String],
        question: &mut impl Question,
    ) -> Result<String, Failure> {
        let request = question.request()?;
        let (folder, environment) = (self.root.folder(), self.environment);
        let limit = self.settings.timeout();
        self.counted(model, request.purpose, || {
            command::run(words, &request, folder, environment, limit)
        })
    }

    fn post(&mut self, model: &Model, question: &mut impl Question) -> Result<String, Failure> {
        let health = self.calls.health(model);
        let mut endpoint = Endpoint::new(self.settings, self.environment, model, health.dialect)?;
        let mut tries_left = if health.failures == 0 { TRIES - 1 } else { 0 };
        loop {
            let (request, now) = (question.request()?, self.now());
            let before = endpoint.dialect;
            let failure =
                match self.counted(model, request.purpose, || endpoint.post(&request, now)) {
                    Ok(reply) => {
                        self.calls.health_mut(model).dialect = Some(endpoint.dialect);
                        return Ok(reply);
                    }
                    Err(failure) => failure,
                };
            if self.made() >= self.settings.calls_per_day() {
                return Err(failure);
            }
            if endpoint.dialect == before {
                let asked = failure.not_before.map(|time| time.duration_since(now).unsigned_abs());
                let pause = asked.unwrap_or(BETWEEN_TRIES);
                if failure.fault != Fault::Passing || tries_left == 0 || pause > LONGEST_SLEEP {
                    return Err(failure);
                }
                tries_left -= 1;
                thread::sleep(pause);
            }
        }
    }

    /// The call is on record before it is made, so a crash can't hide it from the cap.
    fn counted(
        &mut self,
        model: &Model,
        purpose: Purpose,
        call: impl FnOnce() -> Result<String, Failure>,
    ) -> Result<String, Failure> {
        self.hand_out(model, purpose)?;
        let reply = call();
        if reply.as_ref().is_err_and(|failure| failure.fault == Fault::Unsent) {
            self.calls.count(self.today, purpose, -1);
            self.calls.latest.pop();
        } else if let Err(failure) = &reply {
            self.calls.note_end(model, Some(failure));
        }
        reply
    }

    fn made(&self) -> u32 {
        self.calls.made_on(self.today).values().sum()
    }

    /// The caller's time, moved on by as long as the models have taken.
    fn now(&self) -> Timestamp {
        let (then, start) = self.began;
        then.checked_add(Duration::from_secs(start.elapsed().as_secs())).unwrap_or(then)
    }
}
