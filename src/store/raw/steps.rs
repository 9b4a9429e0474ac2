//! What the agent did in one exchange, as the list that a raw message of the role `actions` holds.
//!
//! ```text
//! - Ran `npm test`
//! - Error `TypeError: tide is not a function`
//! - Changed `src/tide.js`
//! - Committed `3f9a1c7 Export the tide table`
//! ```

use std::collections::HashSet;

use crate::text::{markdown, shell};

const MOST_BYTES: usize = 2000;
/// A longer step is cut to this length.
const STEP_BYTES: usize = 240;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum Deed {
    Ran,
    Error,
    Changed,
    Committed,
}

impl Deed {
    const ALL: [Self; 4] = [Self::Ran, Self::Error, Self::Changed, Self::Committed];

    fn label(self) -> &'static str {
        ["Ran", "Error", "Changed", "Committed"][self as usize]
    }
}

#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub(crate) struct WorkStep {
    pub deed: Deed,
    pub text: String,
}

impl WorkStep {
    pub fn parse(line: &str) -> Option<Self> {
        let (label, code) = markdown::after_list_marker(line.trim())?.split_once(' ')?;
        let deed = Deed::ALL.into_iter().find(|deed| deed.label() == label)?;
        Some(Self { deed, text: code.trim_matches('`').trim().into() })
    }

    pub fn only_looks(&self) -> bool {
        self.deed == Deed::Ran && shell::only_looks(&self.text)
    }

    fn line(&self) -> String {
        let text = markdown::one_line(&self.text.replace('\n', "; ")).replace(char::is_control, "");
        let kept = &text[..text.floor_char_boundary(STEP_BYTES)];
        let cut = if kept.len() < text.len() { "…" } else { "" };
        let longest = kept.split(|c| c != '`').map(str::len).max().unwrap_or(0);
        let (ticks, gap) = ("`".repeat(longest + 1), if longest > 0 { " " } else { "" });
        format!("- {} {ticks}{gap}{kept}{cut}{gap}{ticks}\n", self.deed.label())
    }
}

/// The steps in their order, as many as fit, and then how many did not.
pub(crate) fn render(steps: &[WorkStep]) -> String {
    let lines = Vec::from_iter(steps.iter().map(WorkStep::line));
    let (mut kept, mut room) = (vec![false; steps.len()], MOST_BYTES);
    for group in by_worth(steps, &lines) {
        let bytes = group.iter().filter(|at| !kept[**at]).map(|at| lines[*at].len()).sum();
        if let Some(left) = room.checked_sub(bytes) {
            room = left;
            group.into_iter().for_each(|at| kept[at] = true);
        }
    }
    let missing = kept.iter().filter(|kept| !**kept).count();
    let shown = lines.into_iter().zip(kept).filter_map(|(line, kept)| kept.then_some(line));
    shown.chain((missing > 0).then(|| format!("- … +{missing}\n"))).collect()
}

/// Groups of steps that are kept or dropped together, the most valuable first. An error is grouped
/// with the command that caused it and the next that isn't read-only. The four deeds share the room
/// equally, latest first; repeats and read-only commands get what is left.
fn by_worth(steps: &[WorkStep], lines: &[String]) -> Vec<Vec<usize>> {
    let looks = Vec::from_iter(steps.iter().map(WorkStep::only_looks));
    let (mut seen, mut spent, mut groups) = (HashSet::new(), [0; 4], Vec::new());
    let mut next_command = None;
    for (at, step) in steps.iter().enumerate().rev() {
        let mut group = vec![at];
        match step.deed {
            Deed::Error => group.extend(at.checked_sub(1).into_iter().chain(next_command)),
            Deed::Ran if !looks[at] => next_command = Some(at),
            _ => {}
        }
        let is_minor = !seen.insert(step) || looks[at];
        let spent = &mut spent[step.deed as usize];
        groups.push(((is_minor, *spent), group.clone()));
        if !is_minor {
            *spent += group.iter().map(|at| lines[*at].len()).sum::<usize>();
        }
    }
    groups.sort_by_key(|(worth, _)| *worth);
    groups.into_iter().map(|(_, group)| group).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn step(deed: Deed, text: impl Into<String>) -> WorkStep {
        WorkStep { deed, text: text.into() }
    }

    #[test]
    fn a_step_stays_one_span_of_code_and_is_read_back() {
        let text = render(&[step(Deed::Ran, "cd `pwd`\n# echo <b>")]);
        assert_eq!(text, "- Ran `` cd `pwd`; # echo <b> ``\n");
        assert_eq!(WorkStep::parse(&text), Some(step(Deed::Ran, "cd `pwd`; # echo <b>")));
    }

    #[test]
    fn a_long_exchange_keeps_its_error_the_fix_and_some_of_each_deed() {
        let mut steps = vec![
            step(Deed::Ran, "make"),
            step(Deed::Error, "fatal: no compiler"),
            step(Deed::Ran, "ls /usr/bin"),
            step(Deed::Ran, "apt install gcc"),
            step(Deed::Committed, "3f9a1c7 Build it"),
        ];
        for number in 0..300 {
            steps.push(step(Deed::Changed, format!("src/part{number}.c")));
            steps.push(step(Deed::Ran, format!("make part{number}")));
        }
        let text = render(&steps);
        let opening =
            "- Ran `make`\n- Error `fatal: no compiler`\n- Ran `apt install gcc`\n- Committed";
        assert!(text.starts_with(opening) && text.len() < 2048, "{text}");
        assert!(text.contains("- Changed `src/part299.c`\n- Ran `make part299`\n- … +"), "{text}");
    }
}
