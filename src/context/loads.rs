//! Who has had the day's full context.

use std::collections::BTreeSet;

use jiff::civil::Date;
use serde::{Deserialize, Serialize};

use crate::store::state::State;

#[derive(Debug, Default, Serialize, Deserialize)]
pub(crate) struct Loads {
    day: Option<Date>,
    /// Pairs of host and profile.
    full: BTreeSet<(String, String)>,
}

impl State for Loads {
    const FILE: &str = "context.json";
}

impl Loads {
    /// Notes a full load, and says whether it is the first today for this host and profile.
    pub fn record(&mut self, today: Date, host: &str, profile: &str) -> bool {
        if self.day.replace(today) != Some(today) {
            self.full.clear();
        }
        self.full.insert((host.into(), profile.into()))
    }
}
