//! The notices that the webhook has not taken yet.

use jiff::civil::Date;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::store::state::State;

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Unsent {
    /// The day of the weekly notice, and the notice, which holds only counts.
    pub weekly: Option<(Date, Value)>,
    /// The day of the agenda. Its text is made anew, so that nothing forgotten meanwhile is kept or sent.
    pub agenda: Option<Date>,
}

impl State for Unsent {
    const FILE: &str = "notices.json";
}
