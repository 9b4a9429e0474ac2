//! Taking apart an item's file in which git kept the lines of two versions.

use std::collections::BTreeMap;

use super::fields::Field;
use super::{layout, stamp};
use crate::store::marked::{self, text_hash};
use crate::text::{conflicts, markdown};

/// Longer texts are kept whole, since finding one side's text tries every run of lines.
const MOST_LINES: usize = 100;

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
enum Slot {
    Heading(String),
    Stamp,
    Field(Field),
}

fn slot(line: &str) -> Option<Slot> {
    let field = || layout::labelled(line).filter(|_| line.starts_with("- **"));
    (layout::id_in_heading(line).map(Slot::Heading))
        .or(stamp::is_stamp(line).then_some(Slot::Stamp))
        .or_else(|| field().map(|(field, _)| Slot::Field(field)))
}

/// The two files that were merged, or `None` if nothing is doubled.
pub(crate) fn sides(text: &str) -> Option<[String; 2]> {
    let text = markdown::with_line_feeds(text);
    let text = conflicts::both_sides(&text);
    let lines = Vec::from_iter(text.lines());
    // The owner's notes come after a gap, and may look like anything.
    let content = lines.iter().position(|line| slot(line) == Some(Slot::Field(Field::Content)))?;
    let is_notes = |at: &usize| {
        let line = lines[*at];
        let is_unindented = lines[at - 1].is_empty() && !line.is_empty() && !line.starts_with(' ');
        is_unindented && !matches!(slot(line), Some(Slot::Heading(_)))
    };
    let has_markers = matches!(text, std::borrow::Cow::Owned(_));
    let end = (content + 1..lines.len()).find(is_notes).filter(|_| !has_markers);
    let (fields, notes) = lines.split_at(end.unwrap_or(lines.len()));
    let mut places = BTreeMap::<Slot, Vec<usize>>::new();
    for (at, line) in fields.iter().enumerate() {
        slot(line).into_iter().for_each(|slot| places.entry(slot).or_default().push(at));
    }
    if !has_markers && places.values().all(|places| places.len() == 1) {
        return None;
    }
    let is_text =
        |at: usize| at > content && (fields[at].is_empty() || fields[at].starts_with(' '));
    let said = Vec::from_iter((0..fields.len()).filter(|at| is_text(*at)).map(|at| fields[at]));
    Some([0, usize::MAX].map(|side| {
        let own = |slot: &Slot| places.get(slot).map(|all| all[side.min(all.len() - 1)]);
        let stamp = own(&Slot::Stamp).map_or("", |at| fields[at]);
        let hash = marked::value(stamp, "says").or(marked::value(stamp, "text"));
        let mut file = Vec::new();
        for (at, line) in fields.iter().enumerate().filter(|(at, _)| !is_text(*at)) {
            match slot(line) {
                _ if at == content => {
                    file.push(*line);
                    file.extend(with_hash(&said, hash.as_deref()));
                }
                Some(Slot::Field(Field::Content)) => {}
                // A heading and its stamp stay on top, wherever the merge put the second.
                Some(slot) if places[&slot][0] == at => {
                    file.extend(own(&slot).map(|at| fields[at]))
                }
                Some(_) => {}
                None => file.push(*line),
            }
        }
        file.extend((!notes.is_empty()).then_some(""));
        [&file, notes].concat().join("\n").trim().to_string() + "\n"
    }))
}

/// Removes the run of lines that the other side added, so that the rest match `hash`. Keeps every
/// line if no run does.
fn with_hash<'a>(lines: &[&'a str], hash: Option<&str>) -> Vec<&'a str> {
    let lines = &lines[..lines.iter().rposition(|line| !line.is_empty()).map_or(0, |at| at + 1)];
    let most = if lines.len() > MOST_LINES { 0 } else { lines.len() };
    let runs = (0..=most).flat_map(|start| (start..=most).map(move |end| (start, end)));
    let mut rests = runs.map(|(start, end)| [&lines[..start], &lines[end..]].concat());
    let is_it = |rest: &Vec<&str>| {
        Some(&*text_hash(&markdown::unescape_comments(&rest.join("\n")))) == hash
    };
    hash.and_then(|_| rests.find(is_it)).unwrap_or_else(|| lines.to_vec())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn two_edits_come_apart() {
        let top = |day: &str| {
            let says = text_hash(&format!("Bins:\n{day}"));
            format!("## K-20260304-001 {day}\n<!-- otolith:wrote says={says} -->\n")
        };
        let file =
            |top: &str, days: &str| format!("{top}- **Content**:\n  Bins:\n{days}\nA note\n");
        let merged = file(&(top("Monday") + &top("Friday")), "  Monday\n  Friday\n");
        let apart = ["Monday", "Friday"].map(|day| file(&top(day), &format!("  {day}\n")));
        assert_eq!(sides(&apart[0]), None);
        assert_eq!(sides(&merged), Some(apart));
    }
}
