//! The owner's deadlines, appointments and birthdays. A date ahead and the sort of thing that it is
//! for make a statement sure, since being told too late is as bad as not being told.

use jiff::civil::Date;

use super::Category;
use super::owner::OwnerMessage;
use super::prose::Sentence;
use crate::text::dates::matter::{self, Matter, Sort};
use crate::text::languages::Phrases;

/// A stand-in for today, as the judge has no clock. Written dates are after it, "yesterday" before.
const SOME_DAY: Date = jiff::civil::date(2001, 1, 17);

impl OwnerMessage<'_> {
    pub fn dated(&self, statement: &Sentence) -> Option<Category> {
        let is_task = statement.has_any(&["task", "errand", "heed"]);
        let matter = Matter::of(&statement.text, SOME_DAY, is_task)?;
        let rest = Phrases::of(&matter::without_dates(&statement.text, SOME_DAY));
        let is_task = is_task || rest.has("task");
        if matter.sort == Sort::State
            && rest.has("manner")
            && rest.has("order")
            && !rest.has("pointer")
        {
            return Some(Category::Preference);
        }
        let is_doubtful = statement.has_any(&[
            "hedge",
            "joke",
            "hearsay",
            "handover",
            "generality",
            "cancellation",
            "called-off",
        ]) || rest.has_any(&["pointer", "bygone"])
            && matter.sort != Sort::Anniversary
            || rest.opens_with("pronoun")
            || matter::subject(&statement.text, SOME_DAY).is_empty()
            || !is_task && (matter::gives_order(&rest) || rest.has("request"))
            || !is_task && rest.opens_with("condition");
        let is_personal = rest.has_any(&["speaker", "self", "kin"]);
        // A statement that doesn't mention the owner must be nearly all that they say, and go
        // undiscussed. A date that the agent worked on belongs to that work, unless it is an
        // appointment.
        let is_worked_on =
            self.was_acted_on && !self.was_noted && !is_task && matter.sort != Sort::Appointment;
        let is_theirs =
            is_personal || self.sentences.len() <= 2 && !self.was_answered && !is_worked_on;
        if is_doubtful || !is_theirs {
            return None;
        }
        let is_ahead = matter.last > SOME_DAY || matter.every.is_some();
        match matter.sort {
            Sort::Anniversary => Some(Category::Fact),
            Sort::State => {
                (is_personal && rest.has_any(&["self", "sojourn", "kin"])).then_some(Category::Fact)
            }
            _ if !is_ahead => None,
            Sort::Appointment if rest.has("finished") => Some(Category::Done),
            Sort::Deadline | Sort::Lapse | Sort::Appointment => Some(Category::Pending),
            Sort::Other => is_task.then_some(Category::Pending),
        }
    }
}
