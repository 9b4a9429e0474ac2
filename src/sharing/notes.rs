//! Tidying the logs, topics and other notes in which two machines' lines were put together.

use std::collections::{BTreeMap, HashMap, HashSet};

use jiff::civil::{Date, ISOWeekDate, Weekday};

use super::Settler;
use super::versions::MachineVersion;
use crate::Result;
use crate::store::copies::{self, Retold};
use crate::store::daily_log::{self, entries};
use crate::store::item::Item;
use crate::store::marked::{self, Fate};
use crate::store::source::Source;
use crate::store::{files, root, shelf, skills, topics};
use crate::text::{conflicts, front_matter, markdown, marks};

/// Whether otolith writes lines of its own into this note.
pub(super) fn is_shared_note(path: &str) -> bool {
    [root::MEMORY_FILE, skills::OVERVIEW, crate::promote::improvement_log::PATH].contains(&path)
        || daily_log::is_log_path(path)
        || topics::is_topic_path(path)
        || root::is_under(path, root::SHORT_TERM) && root::is_markdown(path)
}

/// The Monday of a report's week.
pub(super) fn week_of_report(path: &str) -> Option<Date> {
    let (year, week) = root::file_stem(path).split_once("-W")?;
    let monday = ISOWeekDate::new(year.parse().ok()?, week.parse().ok()?, Weekday::Monday).ok()?;
    root::is_under(path, root::REPORTS).then(|| monday.date())
}

impl Settler<'_> {
    pub(super) fn tidy_notes(&mut self, folded_into: &[String], items: &[Item]) -> Result<()> {
        let (root, mut paths) = (self.reviser.root, folded_into.to_vec());
        if self.is_shared || !self.moves.is_empty() {
            paths = [root.files_in(root::MEMORY)?, root.files_in(root::SHORT_TERM)?].concat();
            paths.push(root::MEMORY_FILE.into());
            paths.retain(|path| is_shared_note(path));
            paths.extend(root.files_in(root::REPORTS)?);
        }
        let lifted = HashMap::from_iter(items.iter().filter_map(|it| Some((it.entry_id()?, it))));
        for path in paths {
            // Git's markers mean that the owner is in the middle of a merge.
            let text = root.read_text(&path).ok().flatten();
            let Some(text) = text.filter(|text| !conflicts::has_markers(text)) else { continue };
            if text.starts_with(marks::DIGEST) && text.matches("\n# ").count() > 1 {
                self.settled.reports.extend(week_of_report(&path));
            }
            let tidied =
                files::update(&root.join(&path), |text| self.tidied(&path, text).map(Some));
            self.settled.warnings.extend(tidied.err().map(|error| error.to_string()));
            if text.contains(" edited=") {
                self.follow_edited_entries(&path, &lifted)?;
            }
        }
        let is_forgotten = |id: &str| self.fates.is_forgotten(id);
        self.settled.needs_erasing |=
            self.is_shared && self.fates.records.iter().any(|record| is_forgotten(&record.id));
        Ok(())
    }

    fn tidied(&mut self, path: &str, text: &str) -> Result<String> {
        let mut text = self.with_each_copy_once(&without_second_top(path, text));
        if daily_log::is_log_path(path) {
            text = self.with_each_entry_once(path, &text)?;
            text = entries::under_their_headings(&text, self.reviser.root.language());
        }
        let is_kept = |line: &&str| !self.fates.erasures.has_line(path, line);
        let kept = String::from_iter(text.split_inclusive('\n').filter(is_kept));
        if kept != text {
            self.settled
                .warnings
                .push(t!("a forgotten line came back in {path}, and was erased again", path));
        }
        Ok(kept)
    }

    fn with_each_copy_once(&self, text: &str) -> String {
        let mut seen = HashSet::new();
        marked::rewrite(text, copies::SORT, |copy| {
            let Some(of) = copy.value("of").filter(|_| copy.is_as_written()) else {
                return Fate::Stays;
            };
            let moved = self.moves.iter().find(|moved| {
                let says_it = |item: &Item| {
                    marked::text_hash(&item.summary()) == marked::text_hash(&copy.text)
                };
                moved.old == of && (moved.on.is_none() || moved.item.as_ref().is_some_and(says_it))
            });
            let of = moved.map_or(of, |moved| moved.new.clone());
            if self.fates.is_forgotten(&of)
                || self.fates.is_out_of_notes(&of)
                || !seen.insert(of.clone())
            {
                Fate::Goes
            } else if moved.is_some() {
                Fate::Becomes(Retold { of: Source::memory(&of), text: copy.text.clone() }.line())
            } else {
                Fate::Stays
            }
        })
    }

    fn with_each_entry_once(&mut self, path: &str, text: &str) -> Result<String> {
        let mut by_id = BTreeMap::<String, Vec<MachineVersion>>::new();
        for (_, memory) in entries::read(path, text) {
            let version = MachineVersion {
                memory,
                file: String::new(),
                text: String::new(),
                is_second: false,
            };
            by_id.entry(version.memory.id.clone()).or_default().push(version);
        }
        let mut changes = HashMap::<&str, Option<Item>>::new();
        for (id, versions) in &by_id {
            if self.fates.is_forgotten(id) {
                // In a shared workspace the sentences that it came from may be here too.
                self.settled.needs_erasing |= self.is_shared;
                changes.extend((!self.is_shared).then_some((id.as_str(), None)));
            } else if self.fates.is_out_of_notes(id) {
                changes.insert(id, None);
            } else if versions.len() > 1 {
                changes.insert(id, Some(self.merge(versions)?.1));
            }
        }
        Ok(marked::rewrite(text, entries::SORT, |marked| {
            match marked.value("id").and_then(|id| changes.get_mut(id.as_str())).map(Option::take) {
                None => Fate::Stays,
                Some(None) => Fate::Goes,
                Some(Some(entry)) => Fate::Becomes(entries::line_in(&entry, marked.value("in"))),
            }
        }))
    }

    /// One machine edited an entry while another made an item of it. The later words go to both.
    fn follow_edited_entries(&self, path: &str, lifted: &HashMap<&str, &Item>) -> Result<()> {
        let (root, lock) = (self.reviser.root, self.reviser.lock);
        for (_, entry) in entries::read(path, &root.read_text(path)?.unwrap_or_default()) {
            let item = lifted.get(entry.id.as_str()).filter(|item| shelf::is_item_path(&item.path));
            let Some(item) = item.filter(|_| entry.corrected && entry.trail.edited.is_some())
            else {
                continue;
            };
            let text = daily_log::bare(&entry.text);
            if entry.trail.edited > item.trail.edited && text != item.text {
                // The edit keeps its own time, or it would outrank one that was made since.
                let mut author = self.reviser.author;
                author.time = entry.trail.edited.unwrap_or(author.time);
                let reviser = crate::revise::Reviser::new(root, lock, author);
                reviser.change(item, None, |item| item.text = text.into())?;
            } else {
                entries::change(root, lock, &entry, |entry| entry.corrected = false)?;
            }
        }
        Ok(())
    }
}

/// Two machines that each began a file have each given it a title, or front matter.
fn without_second_top(path: &str, text: &str) -> String {
    let lines = Vec::from_iter(text.split_inclusive('\n'));
    let front = front_matter::take(&mut Vec::from_iter(text.lines())).lines;
    let key = |line: &str| {
        let keys = ["name: ", "description: ", "type: ", "created: "];
        keys.into_iter().find(|key| topics::is_topic_path(path) && line.starts_with(key))
    };
    let (mut kept, mut seen, mut number) = (String::new(), HashSet::new(), 0);
    while let Some(line) = lines.get(number) {
        let keys = lines[number..].iter().take_while(|line| key(line).is_some()).count();
        let is_stray = number >= front.end && !front.is_empty() && keys > 0;
        if is_stray && lines.get(number + keys).is_some_and(|line| line.trim_end() == "---") {
            number += keys + 1;
            continue;
        }
        let is_title = line.starts_with(marks::DIGEST)
            || markdown::heading(line).is_some_and(|(level, _)| level == 1)
                && (number < 2 || seen.contains(line));
        let once = key(line).filter(|_| front.contains(&number)).or(is_title.then_some(*line));
        if once.is_none_or(|once| seen.insert(once)) {
            kept += line;
        }
        number += 1;
    }
    kept
}
