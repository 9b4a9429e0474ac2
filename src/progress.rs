//! How long jobs tell their caller how far they are, since the library never prints.

use std::sync::OnceLock;
use std::sync::atomic::{AtomicU64, Ordering};

/// A listener for long jobs. Stages don't nest: `begin` ends the one before.
pub trait Progress: Send + Sync {
    /// A stage of `total` steps starts.
    fn begin(&self, _stage: &str, _total: u64) {}
    /// `steps` more steps are done.
    fn advance(&self, _steps: u64) {}
    /// The stage is over.
    fn end(&self) {}
}

pub(crate) struct Silent;

impl Progress for Silent {}

/// One stage, which another job may interrupt with a stage of its own.
pub(crate) struct Resumable<'a> {
    listener: &'a dyn Progress,
    stage: OnceLock<(String, u64)>,
    done: AtomicU64,
}

impl<'a> Resumable<'a> {
    pub fn new(listener: &'a dyn Progress) -> Self {
        Self { listener, stage: OnceLock::new(), done: AtomicU64::new(0) }
    }

    pub fn interrupted_by<T>(&self, job: impl FnOnce() -> T) -> T {
        let outcome = job();
        if let Some((stage, total)) = self.stage.get() {
            self.listener.begin(stage, *total);
            self.listener.advance(self.done.load(Ordering::Relaxed));
        }
        outcome
    }
}

impl Progress for Resumable<'_> {
    fn begin(&self, stage: &str, total: u64) {
        self.stage.get_or_init(|| (stage.into(), total));
        self.listener.begin(stage, total);
    }

    fn advance(&self, steps: u64) {
        self.done.fetch_add(steps, Ordering::Relaxed);
        self.listener.advance(steps);
    }

    fn end(&self) {
        self.listener.end();
    }
}
