//! Fitting sections into a number of bytes, and saying what did not fit.

use serde::Serialize;

use crate::messages::Language;
use crate::text::markdown;

/// A line is shortened rather than left out, if at least this much of it fits.
const USEFUL_BYTES: usize = 200;

#[derive(Debug, Clone)]
pub(crate) struct Section {
    pub heading: String,
    /// The file or folder that has the whole section.
    pub place: String,
    pub lines: Vec<String>,
    /// Whether to keep the end rather than the start, as in a log.
    pub keeps_end: bool,
    /// Its share of a tight budget, beside the others'.
    pub weight: usize,
}

/// Something that a context had no room for.
#[derive(Debug, Clone, Serialize)]
#[non_exhaustive]
pub struct Omission {
    /// The file or folder that has it.
    pub path: String,
    /// How many lines are missing or cut short.
    pub lines: usize,
}

/// The text, at most `budget` bytes with its closing note. `skipped` names what the mode leaves out.
pub(crate) fn fit(
    sections: &[Section],
    skipped: Option<&str>,
    budget: usize,
    language: Language,
) -> (String, Vec<Omission>) {
    let sections: Vec<&Section> =
        sections.iter().filter(|section| !section.lines.is_empty()).collect();
    // The note's length depends on what is left out, which depends on the note's length.
    let mut reserved = 0;
    loop {
        let (mut text, omitted) = fill(&sections, budget - reserved);
        let note = note(&omitted, skipped, budget / 2, language);
        if text.len() + note.len() <= budget {
            text += &note;
            text.truncate(text.trim_end().len());
            return (text, omitted);
        }
        reserved = note.len();
    }
}

/// Shares out the room. The sections that need least go first, and pass on what they don't use.
fn fill(sections: &[&Section], mut room: usize) -> (String, Vec<Omission>) {
    let mut order: Vec<usize> = (0..sections.len()).collect();
    order.sort_by_cached_key(|at| sections[*at].bytes() / sections[*at].weight);
    let mut weights: usize = sections.iter().map(|section| section.weight).sum();
    let mut parts = vec![(String::new(), 0); sections.len()];
    for at in order {
        parts[at] = sections[at].take((room / weights).saturating_mul(sections[at].weight));
        room -= parts[at].0.len();
        weights -= sections[at].weight;
    }
    for (section, part) in sections.iter().zip(&mut parts).filter(|(_, (_, missing))| *missing > 0)
    {
        room += part.0.len();
        *part = section.take(room);
        room -= part.0.len();
    }
    let cut = sections.iter().zip(&parts).filter(|(_, (_, missing))| *missing > 0);
    let omitted = cut
        .map(|(section, (_, lines))| Omission { path: section.place.clone(), lines: *lines })
        .collect();
    (parts.into_iter().map(|(text, _)| text).collect(), omitted)
}

impl Section {
    /// The whole section's size, with its heading's marks and the blank line after it.
    fn bytes(&self) -> usize {
        self.heading.len() + 5 + self.lines.iter().map(|line| line.len() + 1).sum::<usize>()
    }

    /// As much as fits in `room`, and how many lines are missing or cut short.
    fn take(&self, room: usize) -> (String, usize) {
        let heading = format!("## {}\n", self.heading);
        let mut left = room.saturating_sub(heading.len() + 1);
        let mut lines: Vec<&String> = self.lines.iter().collect();
        if self.keeps_end {
            lines.reverse();
        }
        let (mut kept, mut whole) = (Vec::new(), 0);
        for line in lines {
            if line.len() >= left {
                let end = line.floor_char_boundary(left.saturating_sub("…\n".len()));
                kept.extend((end >= USEFUL_BYTES).then(|| format!("{}…\n", &line[..end])));
                break;
            }
            left -= line.len() + 1;
            kept.push(format!("{line}\n"));
            whole += 1;
        }
        if self.keeps_end {
            kept.reverse();
        }
        while kept.pop_if(|line| markdown::heading(line.trim_end()).is_some()).is_some() {}
        let text =
            if kept.is_empty() { String::new() } else { format!("{heading}{}\n", kept.concat()) };
        (text, self.lines.len() - whole)
    }
}

/// The note on what was left out, in the fullest wording that fits in `room`.
fn note(omitted: &[Omission], skipped: Option<&str>, room: usize, language: Language) -> String {
    if omitted.is_empty() && skipped.is_none() {
        return String::new();
    }
    let lines = |n: usize| t!(in language, "{n} line" | "{n} lines", n);
    let counted =
        omitted.iter().map(|omission| format!("{} ({})", omission.path, lines(omission.lines)));
    let counted: Vec<String> = counted.chain(skipped.map(String::from)).collect();
    let named: Vec<&str> =
        omitted.iter().map(|omission| omission.path.as_str()).chain(skipped).collect();
    let shorter = (1..named.len()).rev().map(|count| named[..count].join(", ") + ", …");
    let lists =
        [counted.join(", "), named.join(", ")].into_iter().chain(shorter).chain(["memory/".into()]);
    let mut notes = lists.map(|list| format!("{}{list}", t!(in language, "Left out: ")));
    notes.find(|note| note.len() <= room).unwrap_or_default()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn section(name: &str, count: usize, keeps_end: bool) -> Section {
        let lines = (1..=count).map(|number| format!("- {name} 第{number}行")).collect();
        Section { heading: name.into(), place: format!("{name}.md"), lines, keeps_end, weight: 1 }
    }

    #[test]
    fn no_budget_is_ever_passed() {
        let mut sections =
            vec![section("big", 300, false), section("small", 2, false), section("log", 50, true)];
        sections[1].lines.push("长".repeat(400));
        for budget in (0..400).chain((400..9000).step_by(97)) {
            assert!(
                fit(&sections, Some("the rest"), budget, Language::Chinese).0.len() <= budget,
                "{budget}"
            );
        }
    }

    #[test]
    fn a_huge_section_starves_no_other_and_the_note_names_it() {
        let sections =
            [section("big", 300, false), section("small", 2, false), section("log", 50, true)];
        let (text, omitted) = fit(&sections, None, 500, Language::English);
        assert!(
            ["big 第1行", "small 第2行", "log 第50行"].iter().all(|line| text.contains(line)),
            "{text}"
        );
        assert!(text.ends_with(&format!(
            "Left out: big.md ({} lines), log.md ({} lines)",
            omitted[0].lines, omitted[1].lines
        )));
        assert_eq!(omitted[0].lines, 300 - text.matches("- big").count());
    }
}
