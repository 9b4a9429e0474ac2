//! How long jobs tell their caller how far they are, since the library never prints.

/// A listener for long jobs. Stages don't nest: `begin` ends the one before.
pub trait Progress: Send + Sync {
    /// A stage of `total` steps starts.
    fn begin(&self, _stage: &str, _total: u64) {}
    /// So many more steps are done.
    fn advance(&self, _steps: u64) {}
    /// The stage is over.
    fn end(&self) {}
}

pub(crate) struct Silent;

impl Progress for Silent {}
