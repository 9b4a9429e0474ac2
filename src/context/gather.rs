//! Collecting the sections of a context from the files, with nothing said twice.

use jiff::ToSpan;
use jiff::civil::Date;
use rustc_hash::FxHashSet;

use super::bullets::{Bullet, bullets};
use super::clutter::{is_blank_form, without_embedded_files};
use super::{ContextRequest, Mode, Section};
use crate::access::Access;
use crate::store::daily_log::{Category, entries};
use crate::store::decisions::{self, Act, Record};
use crate::store::item::{Item, Kind, Status, wording};
use crate::store::place::Place;
use crate::store::root::{self, Root};
use crate::store::skills;
use crate::store::source::Source;
use crate::store::{
    copies, daily_log, document, files, memory_file, sources, told, topics, working,
};
use crate::text::{dates, front_matter, host_notes, markdown, marks, secrets};
use crate::{Result, agenda};

const LATEST_LOGS: usize = 2;
const LATEST_NOTES: usize = 3;
/// A scratch value that has not been touched for this long is no longer about the task in hand.
const WORKING_DAYS: i64 = 14;
const ITEM_CHARACTERS: usize = 400;

pub(crate) struct Gatherer<'a> {
    root: &'a Root,
    access: &'a Access,
    today: Date,
    place: &'a Place,
    /// The wordings of what is in the context already, or no longer holds.
    said: FxHashSet<u64>,
    /// The wordings of the tasks that are told as open. The same words under Done are news.
    open: FxHashSet<u64>,
    /// The passages and entries that an item speaks for, since it is a task or has changed,
    /// and those whose item was dropped.
    spoken_for: Vec<Source>,
    pub sections: Vec<Section>,
    /// The lines of recent work that would be told, but for newer ones.
    pub crowded_out: Vec<String>,
    pub warnings: Vec<String>,
}

impl<'a> Gatherer<'a> {
    pub fn new(root: &'a Root, access: &'a Access, place: &'a Place, today: Date) -> Self {
        Self {
            root,
            access,
            place,
            today,
            said: FxHashSet::default(),
            open: FxHashSet::default(),
            spoken_for: Vec::new(),
            sections: Vec::new(),
            crowded_out: Vec::new(),
            warnings: Vec::new(),
        }
    }

    /// `items` are those that the profile may see, masked, oldest first.
    pub fn gather(&mut self, items: &[Item], mode: Mode, request: &ContextRequest) {
        let without_host_files = request.without_host_files;
        let full = mode == Mode::Full;
        let current = told::told_in(self.place, items.iter(), self.today).sure;
        let dropped = self.sources_of_dropped(items);
        let speaks = |item: &&Item| {
            item.kind == Kind::Task && !item.is_expired(self.today)
                || item.due.is_some()
                || item.corrected
                || item.status == Status::Replaced
        };
        self.spoken_for = items
            .iter()
            .filter(speaks)
            .flat_map(|item| item.sources.clone())
            .chain(dropped)
            .filter(|source| source.message().is_none())
            .collect();
        let in_prompt = if without_host_files && !request.memory_file_unseen {
            self.read(root::MEMORY_FILE).unwrap_or_default()
        } else {
            String::new()
        };
        if !without_host_files {
            let files = root::CORE_FILES.into_iter().chain([root::MEMORY_FILE]);
            files
                .take(if full { usize::MAX } else { 1 })
                .for_each(|path| self.add_file(path, false, 2));
        }
        // No host knows of Lobster's core, so it is given even beside the host's files.
        sources::core_paths(self.root).iter().for_each(|path| self.add_core(path));
        self.add_agenda(&current);
        let named = in_prompt.split("[[").filter_map(|rest| Some(rest.split_once("]]")?.0));
        let named = FxHashSet::from_iter(named);
        let is_hooked = |item: &Item| {
            named.contains(item.id.as_str()) && in_prompt.contains(&memory_file::item_hook(item))
        };
        let current = Vec::from_iter(current.into_iter().filter(|item| !is_hooked(item)));
        for kind in [Kind::Preference, Kind::Persona, Kind::Task] {
            self.add_items(&current, kind, 3);
        }
        self.add_working();
        // A guest has no log, so its few public items are all that a light context can give.
        if full || !self.access.is_owner() {
            for kind in [Kind::Relationship, Kind::Knowledge, Kind::Lesson, Kind::Skill] {
                self.add_items(&current, kind, 1);
            }
        }
        let retired = items.iter().filter(|item| item.status == Status::Replaced);
        // A setting that was put back has the words of a retired item, and holds.
        let holding: FxHashSet<u64> = current.iter().flat_map(|item| item.wordings()).collect();
        let retired = retired.flat_map(Item::wordings);
        self.said.extend(retired.filter(|text| !holding.contains(text)));
        if full {
            self.add_topics(items, &in_prompt);
            // Newest first, so that a line that two days share is told under the later day.
            let start = self.sections.len();
            let logs = self.logs();
            logs.iter().rev().take(LATEST_LOGS).for_each(|(_, path)| self.add_file(path, true, 2));
            self.sections[start..].reverse();
            self.latest_notes().iter().for_each(|path| self.add_file(path, true, 1));
            self.add_items(&current, Kind::Event, 1);
        } else {
            for (_, path) in
                Vec::from_iter(self.logs().into_iter().filter(|(day, _)| *day == self.today))
            {
                self.add_file(&path, true, 2);
            }
            // The other skills keep today's log as events.
            let is_todays =
                |item: &&Item| item.date == Some(self.today) && skills::is_foreign(&item.path);
            let todays: Vec<&Item> = current.into_iter().filter(is_todays).collect();
            self.add_items(&todays, Kind::Event, 1);
        }
        self.add_recent_work(full);
    }

    /// Call before adding the other items, so that a dated item is told only here, with its date.
    fn add_agenda(&mut self, current: &[&Item]) {
        let (coming, language) = (agenda::told(current, self.today), self.root.language());
        self.said.extend(coming.iter().flat_map(|coming| coming.item.wordings()));
        self.sections.push(Section {
            heading: agenda::heading(language).into(),
            place: "otolith agenda".into(),
            lines: coming.iter().map(|coming| coming.line(self.today, language)).collect(),
            keeps_end: false,
            weight: 4,
        });
    }

    /// The one place where guesses are told, and only as what was lately worked on.
    fn add_recent_work(&mut self, full: bool) {
        let first = self.today.saturating_sub(if full { told::RECENT_DAYS } else { 0 }.days());
        let mut logged = self.or_warn(entries::load(self.root, first..=self.today));
        logged.retain(|entry| {
            self.access.may_read(&entry.path, &[])
                && !self.is_spoken_for(&Source::memory(&entry.id))
        });
        logged.iter_mut().for_each(|entry| _ = entry.mask());
        let is_mixed = self.place.project().is_none();
        let place =
            if full || self.place.project().is_some() { self.place } else { &Place::Outside };
        let told = told::told_in(place, logged.iter(), self.today);
        let line = |entry: &Item| {
            let place = entry
                .date
                .map(|date| date.to_string())
                .into_iter()
                .chain(entry.project.clone().filter(|_| is_mixed));
            format!(
                "- {} ({})",
                markdown::shorten(&entry.summary(), ITEM_CHARACTERS),
                Vec::from_iter(place).join(", ")
            )
        };
        self.crowded_out.extend(told.earlier_work.into_iter().map(line));
        let work = told.recent_work.into_iter().filter(|entry| self.is_new(&entry.text));
        let lines = work.map(line).collect();
        let heading = t!(in self.root.language(), "Recent work").into();
        self.sections.push(Section {
            heading,
            place: root::MEMORY.into(),
            lines,
            keeps_end: false,
            weight: 1,
        });
    }

    fn may_tell(&self, path: &str) -> bool {
        self.access.may_read(path, &[]) && told::is_file_told(self.place, path)
    }

    /// The passages behind this and last month's memories that were dropped and not restored.
    fn sources_of_dropped(&mut self, items: &[Item]) -> Vec<Source> {
        let days = [self.today.saturating_sub(1.month()), self.today];
        let records =
            decisions::load_months_of(self.root, &days, |line| line.contains("\"dropped\""));
        let is_gone = |record: &Record| {
            record.act == Act::Dropped && !items.iter().any(|item| item.id == record.id)
        };
        let sources =
            self.or_warn(records).into_iter().filter(is_gone).flat_map(|record| record.from);
        sources.filter(|source| source.path().is_some()).collect()
    }

    fn is_spoken_for(&self, source: &Source) -> bool {
        self.spoken_for.iter().any(|own| own.meets(source))
    }

    /// The lines of a file that are not told: copies, entries that are guesses or no longer hold,
    /// and what an item speaks for.
    fn untold_lines(&self, path: &str, text: &str) -> Vec<std::ops::Range<usize>> {
        let mut untold = Vec::from_iter(copies::in_text(text).map(|(copy, _)| copy.lines));
        for (lines, entry) in entries::read(path, text) {
            let is_told =
                !told::told([&entry].into_iter(), entry.date.unwrap_or(self.today)).sure.is_empty();
            untold.extend(
                (!is_told || self.is_spoken_for(&Source::memory(&entry.id))).then_some(lines),
            );
        }
        if self.spoken_for.iter().any(|source| source.path() == Some(path)) {
            let passages = document::read(path, text).keyed().into_iter();
            let linked = passages
                .filter(|(key, _)| self.is_spoken_for(&Source::file(path, vec![key.clone()])));
            untold.extend(linked.map(|(_, passage)| passage.start_line - 1..passage.end_line));
        }
        untold
    }

    /// Notes a text as said. False if the context says it already.
    pub fn is_new(&mut self, text: &str) -> bool {
        self.said.insert(wording(text))
    }

    /// As [`Self::is_new`], for a bullet of a file.
    fn is_new_bullet(&mut self, bullet: &Bullet) -> bool {
        let is_done = bullet.category == Some(Category::Done);
        let closes = is_done && self.open.remove(&bullet.says);
        self.said.insert(bullet.says) || closes
    }

    fn add_items(&mut self, items: &[&Item], kind: Kind, weight: usize) {
        if kind == Kind::Task {
            let tasks = items.iter().filter(|item| item.kind == kind);
            self.open.extend(tasks.flat_map(|item| item.wordings()));
        }
        let mut is_new = |item: &Item| {
            let [text, summary] = item.wordings().map(|wording| self.said.insert(wording));
            if item.has_own_title() { summary } else { text }
        };
        let new = items.iter().filter(|item| item.kind == kind && is_new(item));
        let line = |item: &&Item| {
            let until = item.expires.map(|date| format!(", expires {date}")).unwrap_or_default();
            format!(
                "- {} ({}{until})",
                markdown::shorten(&item.summary(), ITEM_CHARACTERS),
                item.id
            )
        };
        let lines = new.map(line).collect();
        let place = format!("{}/{}", root::ITEMS, kind.folder());
        let heading = kind.heading(self.root.language()).into();
        self.sections.push(Section { heading, place, lines, keeps_end: false, weight });
    }

    fn add_core(&mut self, path: &str) {
        if !root::has_extension(path, "json") {
            return self.add_file(path, false, 2);
        }
        if self.may_tell(path) {
            let records = self.or_warn(skills::read(self.root, path));
            let line =
                |item: &Item| format!("- {}", markdown::shorten(&item.summary(), ITEM_CHARACTERS));
            let lines = records.iter().map(|record| line(&record.item)).collect();
            self.sections.push(Section {
                heading: path.into(),
                place: path.into(),
                lines,
                keeps_end: false,
                weight: 2,
            });
        }
    }

    fn add_working(&mut self) {
        if self.may_tell(root::WORKING) {
            let values = self.or_warn(working::read_since(
                self.root,
                self.today.saturating_sub(WORKING_DAYS.days()),
            ));
            let lines = values
                .iter()
                .map(|(key, value)| markdown::one_line(&format!("- {key}: {value}")))
                .collect();
            let heading = t!(in self.root.language(), "Working memory").into();
            self.sections.push(Section {
                heading,
                place: root::WORKING.into(),
                lines,
                keeps_end: true,
                weight: 2,
            });
        }
    }

    fn add_topics(&mut self, items: &[Item], in_prompt: &str) {
        let mut topics = self.or_warn(topics::current(self.root, items, self.today));
        let lines = self.sections.iter().flat_map(|section| &section.lines);
        let lines = Vec::from_iter(lines.filter(|line| line.contains(".m") || line.contains(".M")));
        let linked =
            |name: &str| in_prompt.contains(name) || lines.iter().any(|line| line.contains(name));
        topics.retain(|topic| self.may_tell(&topic.path) && !linked(root::file_name(&topic.path)));
        let (heading, lines) = (
            t!(in self.root.language(), "Topics").into(),
            topics.iter().map(memory_file::topic_hook).collect(),
        );
        self.sections.push(Section {
            heading,
            place: "memory/topic-*.md".into(),
            lines,
            keeps_end: false,
            weight: 1,
        });
    }

    /// Adds a file's own words, without marks, blank lines, repeated bullets or empty sections.
    pub fn add_file(&mut self, path: &str, keeps_end: bool, weight: usize) {
        let Some(text) =
            self.read(path).filter(|text| !(path == "IDENTITY.md" && is_blank_form(text)))
        else {
            return;
        };
        let untold = self.untold_lines(path, &text);
        let text = host_notes::unwrapped(&text);
        let mut source: Vec<&str> = text.lines().collect();
        front_matter::take(&mut source);
        marks::blank_machinery(&mut source);
        untold.into_iter().for_each(|lines| source[lines].fill(""));
        let mut lines: Vec<String> = Vec::new();
        for bullet in bullets(&source) {
            if bullet.is_repeated || !self.is_new_bullet(&bullet) {
                source[bullet.lines].fill("");
            }
        }
        for line in source {
            let plain = without_embedded_files(&marks::split_citations(line).0);
            if let Some((level, title)) = heading(&plain) {
                drop_bare_headings(&mut lines, level + 1);
                // The section's own heading names the day.
                if !(title.is_empty() || level == 1 && keeps_end && dates::find(title).is_some()) {
                    lines.push(format!("{} {title}", "#".repeat((level + 1).clamp(3, 6))));
                }
            } else if plain.contains(|c: char| !"-*_ ".contains(c)) {
                lines.push(format!("{}{plain}", &line[..line.len() - line.trim_start().len()]));
            }
        }
        drop_bare_headings(&mut lines, 0);
        self.sections.push(Section {
            heading: path.into(),
            place: path.into(),
            lines,
            keeps_end,
            weight,
        });
    }

    /// The logs that may be told, oldest first, without those for days to come.
    fn logs(&self) -> Vec<(Date, String)> {
        let mut logs = daily_log::paths(self.root);
        logs.retain(|(day, path)| *day <= self.today && self.may_tell(path));
        logs
    }

    /// The newest conversation notes, oldest first.
    fn latest_notes(&mut self) -> Vec<String> {
        let mut paths = self.or_warn(self.root.files_in(root::SHORT_TERM));
        paths.retain(|path| {
            root::is_markdown(path)
                && self.may_tell(path)
                && dates::in_path(path).is_none_or(|day| day <= self.today)
        });
        paths.sort_by_cached_key(|path| dates::in_path(path));
        paths.split_off(paths.len().saturating_sub(LATEST_NOTES))
    }

    fn read(&mut self, path: &str) -> Option<String> {
        if self.may_tell(path) {
            self.or_warn(self.root.refuse_link_out(path));
        }
        let real = self.root.resolve(path).filter(|real| {
            told::is_file_told(self.place, path) && self.access.may_read(real, &[])
        })?;
        let decoded = self.or_warn(files::read(&self.root.join(&real)))?;
        self.warnings.extend(decoded.flaw.iter().map(ToString::to_string));
        // A line that is not text, as in a file of another encoding, would only mislead.
        let is_text =
            |line: &&str| decoded.flaw.is_none() || !line.contains(char::REPLACEMENT_CHARACTER);
        let text = String::from_iter(decoded.text.split_inclusive('\n').filter(is_text));
        Some(
            secrets::mask(&markdown::tidy(&crate::text::conflicts::both_sides(&text)))
                .text
                .into_owned(),
        )
    }

    /// Turns an error into a warning, so that one unreadable file doesn't cost the agent the rest.
    fn or_warn<T: Default>(&mut self, result: Result<T>) -> T {
        result.map_err(|error| self.warnings.push(error.to_string())).unwrap_or_default()
    }
}

/// A bold label counts as the deepest heading that a context has.
fn heading(line: &str) -> Option<(usize, &str)> {
    let label = markdown::bold_line(line).filter(|(_, colon)| colon.is_some());
    markdown::heading(line).or(label.map(|(words, _)| (5, words)))
}

fn drop_bare_headings(lines: &mut Vec<String>, from_level: usize) {
    while lines
        .pop_if(|line| markdown::heading(line).is_some_and(|(level, _)| level >= from_level))
        .is_some()
    {}
}
