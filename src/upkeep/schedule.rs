//! When each step of upkeep is due, and how it last went.

use std::collections::BTreeMap;

use jiff::civil::{Date, DateTime, Weekday};
use jiff::{Timestamp, ToSpan, ZonedDateTime};
use serde::{Deserialize, Serialize};

use crate::store::state::State;
use crate::text::vocabulary::vocabulary;

vocabulary! {
    /// The steps, in running order. The backup comes before those that rewrite and move files.
    pub enum Step as "step" {
        Scan = "scan",
        Backup = "backup",
        Clean = "clean",
        Distill = "distill",
        Tidy = "tidy",
        Merge = "merge",
        Report = "report",
        Agenda = "agenda",
    }
}

impl Step {
    /// When the step last fell due, up to `now`. By the wall clock, so daylight saving skips none.
    pub(crate) fn last_due(self, now: DateTime) -> DateTime {
        let (weekday, hour) = match self {
            Self::Scan => return now,
            Self::Backup => (None, 18),
            Self::Clean | Self::Tidy => (None, 0),
            Self::Agenda => (None, 8),
            Self::Distill => (None, 20),
            Self::Merge => (Some(Weekday::Saturday), 0),
            Self::Report => (Some(Weekday::Sunday), 20),
        };
        let days = (0..8_i64).map(|back| now.date().saturating_sub(back.days()));
        let mut times = days
            .filter(|day| weekday.is_none_or(|weekday| day.weekday() == weekday))
            .map(|day| day.at(hour, 0, 0, 0));
        times.find(|time| *time <= now).unwrap_or(now)
    }
}

/// How a step last went.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct LastRun {
    pub succeeded: Option<Timestamp>,
    /// Why the last try failed, or what went wrong in one that got through.
    pub error: Option<String>,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Runs {
    /// The day of the oldest memory at the first tick. No step counts as missed before it.
    pub began: Option<Date>,
    pub steps: BTreeMap<Step, LastRun>,
}

impl State for Runs {
    const FILE: &str = "runs.json";
}

impl Runs {
    /// Whether a step is due. However many times it was missed, it is due once.
    pub fn is_due(&self, step: Step, now: &ZonedDateTime) -> bool {
        let due = step.last_due(now.datetime());
        // Yesterday's agenda is no use, and would wake its reader.
        if step == Step::Agenda && due.date() != now.date() {
            return false;
        }
        match self.steps.get(&step).and_then(|run| run.succeeded) {
            // A clock that was once far ahead must not stop upkeep until it gets there again.
            Some(then) if then.duration_since(now.timestamp()).as_hours() > 24 => true,
            Some(then) => now.time_zone().to_datetime(then) < due,
            None => self.began.is_none_or(|began| began <= due.date()),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn due(step: Step, succeeded: &str, now: &str) -> bool {
        let run = LastRun { succeeded: Some(succeeded.parse().unwrap()), error: None };
        Runs { began: None, steps: [(step, run)].into() }.is_due(step, &now.parse().unwrap())
    }

    #[test]
    fn steps_fall_due_by_the_owners_clock() {
        let noon = "2026-03-06T12:00:00+08:00";
        assert!(!due(Step::Distill, noon, "2026-03-06T19:59[+08:00]"));
        assert!(due(Step::Distill, noon, "2026-03-06T20:00[+08:00]"));
        assert!(!due(Step::Merge, noon, "2026-03-06T23:59[+08:00]"));
        assert!(due(Step::Merge, noon, "2026-03-07T00:00[+08:00]"));
        assert!(due(Step::Merge, noon, "2026-03-24T09:00[+08:00]"));
        assert!(due(Step::Backup, "2031-01-01T00:00:00Z", "2026-03-24T09:00[+08:00]"));
    }
}
