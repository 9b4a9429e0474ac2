//! The library's names and values, as the reader says them.

use jiff::civil::Date;
use otolith::internal::{Act, Condition, DayTally, Host, Language, Purpose, Role, due_text};
use otolith::{Every, Item};

/// A kind of item, a section of a log, or another sort of row.
pub fn sort(name: &str) -> &str {
    match name {
        "preference" => t!("Preference"),
        "knowledge" => t!("Knowledge"),
        "relationship" => t!("Person"),
        "task" => t!("Task"),
        "skill" => t!("Skill"),
        "event" => t!("Event"),
        "lesson" => t!("Lesson"),
        "persona" => t!("Persona"),
        "done" => t!("Work done"),
        "decision" => t!("Decision"),
        "finding" => t!("Finding"),
        "config" => t!("Setting"),
        "pending" => t!("To do"),
        "fact" => t!("Fact"),
        "note" => t!("Note"),
        "conversation" => t!("Conversation"),
        _ => name.parse().map_or(name, |it| role(&it)),
    }
}

pub fn role(role: &Role) -> &'static str {
    match role {
        Role::Owner => t!("You"),
        Role::Assistant => t!("Agent"),
        Role::Actions => t!("What the agent did"),
    }
}

/// The first word of a step in a list of what the agent did.
pub fn deed(label: &str) -> &str {
    match label {
        "Ran" => t!("Ran"),
        "Error" => t!("Met an error"),
        "Changed" => t!("Changed"),
        "Committed" => t!("Committed"),
        _ => label,
    }
}

pub fn condition(condition: &Condition) -> &'static str {
    match condition {
        Condition::Active => t!("Active"),
        Condition::Completed => t!("Completed"),
        Condition::Replaced => t!("Replaced"),
        Condition::Archived => t!("Archived"),
        Condition::Expired => t!("Expired"),
    }
}

pub fn every(every: &Every) -> &'static str {
    match every {
        Every::Week => t!("Every week"),
        Every::Month => t!("Every month"),
        Every::LunarYear => t!("Every lunar year"),
        _ => t!("Every year"),
    }
}

pub fn act(act: &Act) -> &'static str {
    match act {
        Act::Edited => t!("Edited"),
        Act::Dropped => t!("Dropped"),
        Act::Withdrawn => t!("Withdrawn when a model judged it"),
        Act::Undone => t!("Undone"),
        Act::Made | Act::Repeated | Act::Closed | Act::Passed => t!("Made"),
    }
}

/// Who changed a memory.
pub fn author(name: &str) -> String {
    match name {
        "owner" => t!("by you").into(),
        "judge" => t!("by the judge").into(),
        "model" => t!("by a model").into(),
        "upkeep" => t!("by upkeep").into(),
        profile => t!("by the profile {profile}", profile),
    }
}

pub fn purpose(purpose: &Purpose) -> &'static str {
    match purpose {
        Purpose::Judge => t!("Judging conversations"),
        Purpose::Tidy => t!("Tidying memories"),
        Purpose::Procedure => t!("Writing a procedure"),
        Purpose::Summary => t!("Summarising topics"),
    }
}

/// What an entry of the audit log did. Rare operations go by the names of their commands.
pub fn operation(name: &str) -> &str {
    match name {
        "add" => t!("Added"),
        "edit" => t!("Edited"),
        "keep" => t!("Kept"),
        "mend" => t!("Mended"),
        "drop" => t!("Dropped"),
        "undo" => t!("Undone"),
        "complete" => t!("Completed"),
        "archive" => t!("Archived"),
        "reopen" => t!("Reopened"),
        "move" => t!("Moved"),
        "forget" => t!("Erased"),
        "log" => t!("Logged"),
        "topic" => t!("Changed a topic"),
        "scan" => t!("Captured conversations"),
        "distill" | "merge" | "clean" | "cleanup" | "fix" | "prune" | "upgrade" => t!("Upkeep"),
        "judge" => t!("Judged conversations"),
        "judge batch" => t!("Sent to a model"),
        "tidy" => purpose(&Purpose::Tidy),
        "procedure" => purpose(&Purpose::Procedure),
        "summarise" => purpose(&Purpose::Summary),
        "report" => t!("Wrote a report"),
        "backup" => t!("Made a backup"),
        "verify" => t!("Verified a backup"),
        "restore" => t!("Restored a backup"),
        "import" => t!("Imported"),
        "export" => t!("Exported"),
        "search" => t!("Searched"),
        "context" => t!("Read the context"),
        "get" | "read" | "history" | "working" | "preview forget" => t!("Opened"),
        "list" | "tags" | "agenda" | "review" => t!("Listed"),
        "status" | "summary" | "doctor" => t!("Checked"),
        _ => name,
    }
}

/// A key of a topic's front matter. `None` for those that only otolith needs.
pub fn topic_key(key: &str) -> Option<&str> {
    match key {
        "name" | "kept-by" | "type" | "memories" | "except" => None,
        "aliases" => Some(t!("Also called")),
        "created" => Some(t!("Started on")),
        "description" => Some(t!("About")),
        _ => Some(key),
    }
}

pub fn host(name: &str) -> &str {
    Host::ALL.into_iter().find(|host| host.name() == name).map_or(name, |host| host.title())
}

pub fn day(day: &Date) -> String {
    format!("{day} {}", Language::spoken().weekday(*day))
}

/// When an item is due next, and how far that is from `today`.
pub fn due(item: &Item, today: Date) -> Option<String> {
    let next = item.next_date(today)?;
    let distance = match (next - today).get_days() {
        days @ ..0 => t!("{n} day late" | "{n} days late", n = -days),
        _ if item.due_from.is_some() => return Some(t!("Due in {time}", time = due_text(item))),
        0 => t!("today").into(),
        1 => t!("tomorrow").into(),
        days => t!("in {days} days", days),
    };
    let due = t!("Due {day}, {distance}", day = next, distance);
    Some(item.every.map_or(due.clone(), |it| format!("{due} · {}", every(&it))))
}

pub fn tally(tally: &DayTally) -> String {
    let parts = [
        (tally.items > 0).then(|| t!("{n} item" | "{n} items", n = tally.items)),
        (tally.notes > 0).then(|| t!("{n} line of notes" | "{n} lines of notes", n = tally.notes)),
        tally.has_conversation.then(|| t!("a day with conversations").into()),
    ];
    Vec::from_iter(parts.into_iter().flatten()).join(" · ")
}
