//! How a candidate stands to what is known. When that is unclear, it is new, and both are kept.

use super::bearing::Bearing;
use super::subjects::{self, Relation};
use super::{Candidate, Known, dated};
use crate::revise::LOG_DAYS;
use crate::store::daily_log::{self, Category};
use crate::store::item::{Item, Kind, Status};
use crate::store::place;
use crate::text::languages::Phrases;
use crate::text::sameness::{Gist, closes, resembles};

fn is_logged(memory: &Item) -> bool {
    daily_log::is_log_path(&memory.path)
}

/// Whether both are in one project, since each has its own staging server and its own release.
fn shares_place(memory: &Item, candidate: &Candidate) -> bool {
    place::same(memory.project.as_deref(), candidate.project.as_deref())
}

/// Whether the memory is recent enough to be repeated. Weeks later, the thing has happened again.
fn is_recent(memory: &Item, candidate: &Candidate) -> bool {
    memory
        .date
        .is_some_and(|date| (0..=LOG_DAYS).contains(&(candidate.date - date).get_days().into()))
}

/// Whether both came from the same words. If not, going back to an old preference is news.
pub(super) fn is_from_same_words(memory: &Item, candidate: &Candidate) -> bool {
    memory.sources.iter().any(|own| {
        candidate
            .sources
            .iter()
            .any(|other| own.meets(other) || own.message().is_some() && own.origin == other.origin)
    })
}

/// What the candidate means for the known memories. `with_logs` compares with the logs too, for a
/// candidate that would go to one.
pub(super) fn bearing(known: &Known, candidate: &Candidate, with_logs: bool) -> Bearing {
    match dated::bearing(known, candidate) {
        // The entry is new here. The item that is later lifted from it replaces the old item.
        Some(Bearing::Changes(_)) if with_logs => return Bearing::New,
        Some(bearing) => return bearing,
        None => {}
    }
    let gist = Gist::of(&candidate.text);
    let is_task = candidate.category == Category::Pending;
    let is_choice = matches!(candidate.category, Category::Decision | Category::Config);
    let (mut outdated, mut written, mut overtaken) = (Vec::new(), None, false);
    let is_comparable = |memory: &Item| {
        let is_past =
            is_logged(memory) || candidate.category == Category::Done && memory.date.is_some();
        let is_unsorted = memory.id.is_empty() && memory.category.is_none();
        (with_logs || !is_logged(memory))
            && (!is_past || is_recent(memory, candidate))
            && ((memory.kind == Kind::Task) == is_task || is_unsorted)
            && shares_place(memory, candidate)
    };
    for (memory, stored) in known.near(&gist, is_comparable) {
        // A complaint is worded anew each time, and is still the rule that it complains of.
        let is_complaint =
            candidate.correction && candidate.guess && memory.kind == Kind::Preference;
        match subjects::compare(candidate, &gist, memory, stored) {
            Relation::Repeat if memory.id.is_empty() => {
                written = written.or((!overtaken).then_some(memory))
            }
            Relation::Repeat
                if memory.holds(candidate.date) && !overtaken
                    || memory.date > Some(candidate.date)
                    || is_from_same_words(memory, candidate) =>
            {
                return Bearing::Repeats(Box::new(memory.clone()));
            }
            Relation::Repeat => {}
            Relation::Change if !is_task && may_replace(candidate, memory) => outdated.push(memory),
            Relation::Unrelated
                if is_complaint && memory.holds(candidate.date) && resembles(&gist, stored) =>
            {
                return Bearing::Repeats(Box::new(memory.clone()));
            }
            // Only the latest word on a subject counts: a choice that is put back, or a task reopened, is news.
            _ => overtaken |= is_choice && memory.kind == Kind::Event && resembles(&gist, stored),
        }
    }
    // A task is finished rather than replaced, unless its date has moved.
    let is_moved = |memory: &Item| memory.due.is_some() && is_task && candidate.looks_ahead();
    let named = named_by(known, candidate).filter(|memory| {
        may_replace(candidate, memory)
            && if is_moved(memory) { !with_logs } else { memory.kind != Kind::Task }
    });
    // If it might overturn several, pick one only if all are logged, as versions of one setting.
    let only = outdated
        .first()
        .filter(|_| outdated.len() == 1 || outdated.iter().all(|memory| is_logged(memory)));
    match (named.or(only.copied()), written) {
        (Some(memory), _) => Bearing::Changes(Box::new(memory.clone())),
        (None, Some(line)) => Bearing::Repeats(Box::new(line.clone())),
        (None, None) => Bearing::New,
    }
}

/// Makes the owner's guess sure if it announces a change to a sure memory: "the rent is now 1050".
pub(super) fn as_sure_update(known: &Known, candidate: &Candidate) -> Option<Candidate> {
    let says_so = || {
        let phrases = Phrases::of(&candidate.text);
        phrases.has("update")
            && !phrases.has_any(&["hedge", "hearsay", "joke", "once", "condition", "order"])
    };
    let is_update = candidate.guess
        && candidate.from_owner
        && says_so()
        && matches!(bearing(known, candidate, false), Bearing::Changes(old) if !old.is_guess());
    is_update.then(|| Candidate { guess: false, ..candidate.clone() })
}

/// The open tasks that `done` finishes or cancels.
pub(super) fn tasks_closed_by(known: &Known, done: &Candidate) -> Vec<Item> {
    let gist = Gist::of(&done.text);
    // A ticked box, or a line moved under Done, keeps the words of its task, or its link.
    let is_ticked = |task: &Item| {
        done.category == Category::Done
            && (subjects::is_same_entry(&done.text, &task.text)
                || task.sources.iter().any(|own| {
                    own.path().is_some() && done.sources.iter().any(|other| own.meets(other))
                }))
    };
    let is_due = |task: &Item| {
        task.kind == Kind::Task
            && !task.id.is_empty()
            && task.date <= Some(done.date)
            && shares_place(task, done)
    };
    let closed = known.near(&gist, is_due).into_iter().filter(|(task, pending)| {
        closes(&gist, pending) || is_ticked(task) || dated::is_finished_by(task, &gist)
    });
    let tasks = Vec::from_iter(closed.map(|(task, _)| task));
    let meant = tasks.iter().copied().filter(|task| subjects::is_meant(done, task, &tasks));
    let all = meant.chain(named_by(known, done).filter(|task| is_due(task)));
    let mut open = Vec::from_iter(all.filter(|task| task.status == Status::Active).cloned());
    open.retain(|task| dated::is_its_turn(task, done));
    open.extend(dated::called_off(known, done));
    open.sort_by(|a, b| a.id.cmp(&b.id));
    open.dedup();
    open
}

fn named_by<'a>(known: &'a Known, candidate: &Candidate) -> Option<&'a Item> {
    known.home(candidate.settles.as_ref()?).filter(|memory| shares_place(memory, candidate))
}

fn may_replace(candidate: &Candidate, memory: &Item) -> bool {
    let is_instruction = matches!(memory.kind, Kind::Preference | Kind::Persona);
    !memory.id.is_empty()
        && memory.holds(candidate.date)
        && (candidate.from_owner || !is_instruction)
}
