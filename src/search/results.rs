//! What a search returns, and its text form.

use std::collections::{BTreeMap, HashMap};
use std::fmt::{self, Write};

use jiff::civil::Date;
use serde::Serialize;

use crate::messages::{Language, Messages};
use crate::store::item::Kind;
use crate::text::fence;
use crate::text::turns::Party;
use crate::text::vocabulary::vocabulary;

vocabulary! {
    /// Why a hit no longer holds.
    #[non_exhaustive]
    pub enum Retired as "status" {
        /// A newer item took its place.
        Replaced = "replaced",
        /// Its expiry date has come.
        Expired = "expired",
        /// It was put away.
        Archived = "archived",
    }
}

/// A line or paragraph that was found. Secrets are masked.
#[derive(Debug, Clone, PartialEq, Serialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Hit {
    /// Its file, relative to the workspace.
    pub path: String,
    /// Counted from 1.
    pub start_line: usize,
    /// Its last line.
    pub end_line: usize,
    /// From 0 to 1, comparable within one search.
    pub score: f64,
    /// Its text, cut to 1,000 bytes around the match.
    pub snippet: String,
    /// The day that it was written, if that is known.
    pub date: Option<Date>,
    /// The ID, if it is an item or one of otolith's entries in a log.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub id: Option<String>,
    /// Whether it is only a guess of the judge's.
    pub guess: bool,
    /// The project that it belongs to.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub project: Option<String>,
    /// The kind, if it is an item.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub kind: Option<Kind>,
    /// An item's next date, if the query asks what is open or due.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub due: Option<Date>,
    /// An item's title, or the headings above a note where the query matched them.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub heading: Option<String>,
    /// `owner` or `assistant` for a message that was captured or saved in a note, and `actions` for a list of what the agent did.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub speaker: Option<String>,
    /// Whether a web page, an outside tool or another person may have shaped it.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub tainted: bool,
    /// Set if it is, or is a copy of, an item that no longer holds.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub status: Option<Retired>,
    /// A key that stays the same while this text is in this file, on whichever line.
    pub key: String,
    /// The citation of the raw message that it is part of.
    #[serde(skip)]
    pub(crate) message: Option<String>,
    /// If asked for: each signal's share of the score.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub explain: BTreeMap<&'static str, f64>,
}

/// The hits of a search, best first. Displayed, they are grouped under their file and date, in
/// the order in which they were written.
#[derive(Debug, Clone, Default, PartialEq, Serialize)]
#[non_exhaustive]
pub struct SearchResults {
    /// The hits.
    pub results: Vec<Hit>,
    /// Whether more were found than the count or the byte budget allowed.
    pub more: bool,
    /// The files that could not be searched, or only in part.
    pub warnings: Vec<String>,
}

impl Hit {
    /// About how many bytes the hit adds to the text form.
    pub(super) fn bytes(&self, opens_group: bool) -> usize {
        (if opens_group { self.header().len() + 2 } else { 0 }) + self.body().len()
    }

    /// The snippet as a model should see it.
    pub(crate) fn marked_snippet(&self) -> String {
        let is_unmarked = self.tainted && !self.snippet.contains(fence::OUTSIDE);
        [if is_unmarked { fence::OUTSIDE } else { "" }, &self.snippet].concat()
    }

    pub(super) fn group(&self) -> (&str, Option<Date>) {
        (&self.path, self.date)
    }

    fn header(&self) -> String {
        let facts: Vec<String> = [
            self.date.map(|date| format!("{date} {}", Language::spoken().weekday(date))),
            self.kind.and(self.id.clone()),
        ]
        .into_iter()
        .flatten()
        .collect();
        let header = if facts.is_empty() {
            self.path.clone()
        } else {
            format!("{} ({})", self.path, facts.join(", "))
        };
        header.replace(char::is_control, " ")
    }

    /// Every line is indented, so that no text can pass for a header.
    fn body(&self) -> String {
        let mut text = format!("  {}", self.start_line);
        text.extend((self.end_line > self.start_line).then(|| format!("-{}", self.end_line)));
        text += ": ";
        text.extend(
            self.status.map(|status| format!("[{}] ", Messages::word(&status.to_string()))),
        );
        text.extend(self.project.iter().map(|project| t!("[project {project}] ", project)));
        text.extend(self.guess.then(|| t!("[guess] ")));
        text.extend(self.due.map(|due| t!("[due {due}] ", due)));
        let is_labelled =
            self.snippet.split_once([':', '：']).and_then(|(it, _)| Party::labelled(it));
        let speaker =
            self.speaker.iter().filter(|_| self.message.is_some() || is_labelled.is_none());
        text.extend(speaker.map(|speaker| format!("({}) ", Messages::word(speaker))));
        text.extend(self.heading.iter().map(|heading| format!("{heading} > ")));
        text += &self.marked_snippet();
        text.extend(self.id.iter().filter(|_| self.kind.is_none()).map(|id| format!(" ({id})")));
        if !self.explain.is_empty() {
            let shares: Vec<String> =
                self.explain.iter().map(|(name, share)| format!("{name} {share:.3}")).collect();
            text += &format!("\n= {:.3}: {}", self.score, shares.join(", "));
        }
        text.replace(|c: char| c.is_control() && !matches!(c, '\n' | '\t'), "")
            .replace('\n', "\n    ")
            + "\n"
    }
}

/// Empty if there are no hits. Warnings are left to the caller.
impl fmt::Display for SearchResults {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (mut groups, mut places) = (Vec::<Vec<&Hit>>::new(), HashMap::new());
        for hit in &self.results {
            let place = *places.entry(hit.group()).or_insert(groups.len());
            groups.resize_with(groups.len().max(place + 1), Vec::new);
            groups[place].push(hit);
        }
        for (place, group) in groups.iter_mut().enumerate() {
            group.sort_by_key(|hit| hit.start_line);
            if place > 0 {
                f.write_char('\n')?;
            }
            writeln!(f, "{}", group[0].header())?;
            group.iter().try_for_each(|hit| f.write_str(&hit.body()))?;
        }
        Ok(())
    }
}
