//! Finding every place that holds what is to be forgotten, and then erasing it there.

use std::collections::BTreeSet;

use serde::Serialize;

use super::erase::erase;
use super::{Scope, Target};
use crate::store::forgotten::{Forgotten, Mark};
use crate::store::item::shelf::{self, Shelf};
use crate::store::item::{Item, Status, write};
use crate::store::lock::WriteLock;
use crate::store::{files, memory_file, raw, root, skills, sources};
use crate::text::{markdown, marks, secrets};
use crate::{Config, Result};

const PREVIEW_CHARACTERS: usize = 120;

/// One item, message or line that goes.
#[derive(Debug, Clone, Serialize)]
pub struct Removal {
    pub path: String,
    /// `None` when the whole file goes, or a value of a JSON file.
    pub line: Option<usize>,
    /// For the preview. It is left out of JSON, which tends to be logged.
    #[serde(skip)]
    pub text: String,
}

pub(crate) struct Plan {
    scope: Scope,
    pub removals: Vec<Removal>,
    /// The files that will still hold the text or could not be checked, each with the reason.
    pub remaining: Vec<String>,
    items: Vec<Item>,
    /// Their IDs, in upper case.
    ids: BTreeSet<String>,
    /// The other items that name one of those.
    linking: Vec<String>,
    edited: Vec<String>,
    deleted: Vec<String>,
    /// The other skills' files that lose whole records, each with whether it then loses lines too.
    foreign: Vec<(String, bool)>,
    /// What is put on record before anything goes, and after all has.
    marks: [Vec<Mark>; 2],
}

impl Plan {
    /// Reads only. `shelf` has every item.
    pub fn find(config: &Config, shelf: &Shelf, target: &Target) -> Result<Self> {
        let (scope, named) = Scope::of(target, &shelf.items, |id| shelf.find(id))?;
        let mut plan = Self {
            scope,
            removals: Vec::new(),
            remaining: Vec::new(),
            items: Vec::new(),
            ids: BTreeSet::new(),
            linking: Vec::new(),
            edited: Vec::new(),
            deleted: Vec::new(),
            foreign: Vec::new(),
            marks: Default::default(),
        };
        let item_files: BTreeSet<&String> = shelf
            .items
            .iter()
            .map(|item| &item.path)
            .filter(|path| shelf::is_item_path(path))
            .collect();
        let (raw, others): (Vec<String>, Vec<String>) = every_file(config, &mut plan.remaining)?
            .into_iter()
            .partition(|path| root::is_under(path, root::RAW));
        // The raw layer first: which messages go decides which memories were made from them.
        if !matches!(target, Target::Promotion(_) | Target::PublicFrom(_)) {
            raw.iter().for_each(|path| plan.inspect(config, path));
        }
        plan.choose_items(&shelf.items, &named);
        let going: BTreeSet<String> = plan.items.iter().map(|item| item.path.clone()).collect();
        for path in &others {
            match (going.contains(path), item_files.contains(path)) {
                (true, true) => {}
                (false, true) => plan.note_if_held(
                    config,
                    path,
                    "it is another item; forget that too, or edit it",
                ),
                _ => {
                    if plan.inspect_records(config, path, target).is_none() {
                        plan.inspect(config, path);
                    }
                }
            }
        }
        root::CORE_FILES.iter().for_each(|path| {
            plan.note_if_held(config, path, "otolith never writes it; edit it yourself")
        });
        plan.marks[0].extend(
            plan.scope
                .messages
                .iter()
                .filter(|_| plan.scope.conversations.is_empty())
                .cloned()
                .map(Mark::Message),
        );
        plan.marks[0].extend(plan.items.iter().map(|item| Mark::Item(item.id.clone())));
        plan.marks[1].extend(plan.scope.conversations.iter().cloned().map(Mark::Conversation));
        if let Target::Promotion(text) = target {
            plan.marks[0].push(Mark::dropped(markdown::without_closing_tags(text)));
        }
        Ok(plan)
    }

    /// The texts by which to look for copies elsewhere.
    pub fn needles(&self) -> Vec<&str> {
        self.scope
            .wordings
            .iter()
            .map(|wording| wording.text.trim_end_matches(['.', '。']))
            .collect()
    }

    /// The conversations that the forgotten messages belong to.
    pub fn conversations(&self) -> Vec<String> {
        let cited: BTreeSet<String> =
            self.scope.messages.iter().map(|cite| raw::conversation_of(cite)).collect();
        cited.into_iter().collect()
    }

    /// The files that go and are named for what they said, with the paths that they had before an import.
    pub fn telling_paths(&self) -> Vec<&str> {
        let notes = self.deleted.iter().map(String::as_str);
        let mut paths: Vec<&str> =
            notes.filter(|path| !root::is_under(path, root::SHORT_TERM)).collect();
        for (path, _) in &self.foreign {
            let origin = skills::origin(path).unwrap_or(path);
            if skills::open_memory::holds_one(origin) {
                paths.extend([path.as_str(), origin]);
            }
        }
        paths
    }

    /// Items go last, so that after a crash the same command finds the rest. With `revive`, what
    /// they had replaced holds again.
    pub fn carry_out(&self, config: &Config, lock: &WriteLock, revive: bool) -> Result<()> {
        let root = &config.root;
        let mut forgotten = Forgotten::load(root)?;
        forgotten.record(root, lock, self.marks[0].iter().cloned())?;
        let edit = |path: &str| {
            files::update(&root.join(path), |text| {
                Ok(self.without(path, text)?.map(|(text, ..)| text))
            })
        };
        for path in self.edited.iter().rev() {
            edit(path)?;
        }
        let is_gone = |id: &String| self.ids.contains(&id.to_uppercase());
        for path in &self.linking {
            write::change(config, lock, path, None, |item| {
                item.links.retain(|id| !is_gone(id));
                item.replaces.take_if(|id| is_gone(id));
                if item.replaced_by.take_if(|id| is_gone(id)).is_some()
                    && revive
                    && item.status == Status::Replaced
                {
                    item.status = Status::Active;
                }
            })?;
        }
        let deleted = self.deleted.iter().map(|path| root.join(path));
        for path in deleted.chain(root.leftovers(&sources::roots(config))) {
            files::remove(&path)?;
        }
        for (path, loses_lines) in self.foreign.iter().rev() {
            skills::erase_records(root, lock, path, &|record| self.takes(record))?;
            if *loses_lines {
                edit(path)?;
            }
        }
        for item in self.items.iter().filter(|item| !skills::is_foreign(&item.path)) {
            files::remove(&root.join(&item.path))?;
        }
        forgotten.record(root, lock, self.marks[1].iter().cloned())
    }

    fn choose_items(&mut self, items: &[Item], named: &[&Item]) {
        let named = BTreeSet::from_iter(named.iter().map(|item| (&item.path, &item.id)));
        let goes = |item: &&Item| {
            named.contains(&(&item.path, &item.id))
                || self.scope.derives(&item.summary(), &item.cites)
                    && !(self.scope.spares_private && item.is_private())
        };
        let (shared, own): (Vec<&Item>, Vec<&Item>) =
            items.iter().filter(goes).partition(|item| item.shares_its_file());
        self.remaining.extend(shared.iter().map(|item| {
            format!("{}: it holds a second item; give that a file of its own first", item.path)
        }));
        self.items = own.into_iter().cloned().collect();
        self.removals
            .extend(self.items.iter().map(|item| removal(&item.path, None, &item.summary())));
        self.ids = self.items.iter().map(|item| item.id.to_uppercase()).collect();
        let ids = &self.ids;
        let names_one = |item: &&Item| {
            item.links
                .iter()
                .chain(&item.replaces)
                .chain(&item.replaced_by)
                .any(|id| ids.contains(id))
        };
        let linking = items
            .iter()
            .filter(|item| {
                !ids.contains(&item.id.to_uppercase()) && !skills::is_foreign(&item.path)
            })
            .filter(names_one);
        self.linking = linking.map(|item| item.path.clone()).collect();
    }

    /// Whether a record of another skill's file goes.
    fn takes(&self, record: &Item) -> bool {
        self.ids.contains(&record.id.to_uppercase()) || self.scope.derives(&record.summary(), &[])
    }

    /// Another skill's file loses whole records, and forgetting one item leaves the others whole.
    /// `None` if the file is to be treated as any other text.
    fn inspect_records(&mut self, config: &Config, path: &str, target: &Target) -> Option<()> {
        let origin = skills::origin(path)?;
        let text = files::read(&config.root.join(path)).ok()??.text;
        let left = skills::without_records(origin, &text, &|record| self.takes(record)).ok()?;
        if left.is_none() && !matches!(target, Target::Item(_)) {
            return None;
        }
        let more = self.without(path, left.as_deref().unwrap_or(&text)).ok().flatten();
        let loses_lines = more.is_some() && matches!(target, Target::Text(_));
        if left.is_some() {
            self.foreign.push((path.into(), loses_lines));
            if !self.items.iter().any(|item| item.path == path) {
                self.removals.push(removal(path, None, "(a copy)"));
            }
        }
        match more {
            Some((_, removals, _)) if loses_lines => self.removals.extend(removals),
            Some(_) => self.remaining.push(format!("{path}: another record has some of its words")),
            None => {}
        }
        Some(())
    }

    fn inspect(&mut self, config: &Config, path: &str) {
        let mut is_mentioned = false;
        let found = files::read(&config.root.join(path)).and_then(|file| {
            let Some(file) = file else { return Ok(None) };
            let is_its_note =
                |conversation: &String| file.text.starts_with(&raw::note_marker(conversation));
            if self.scope.conversations.iter().any(is_its_note) {
                return Ok(Some((String::new(), vec![removal(path, None, "")], Vec::new())));
            }
            let found = self.without(path, &file.text)?;
            let left = found.as_ref().map_or(&file.text, |(left, ..)| left);
            is_mentioned = !is_derived(path, left)
                && self.scope.is_mentioned_in(&memory_file::without_block(left));
            file.flaw.filter(|_| found.is_some()).map_or(Ok(found), Err)
        });
        self.remaining.extend(is_mentioned.then(|| {
            format!("{path}: it says the same of something else; `forget --text` erases that too")
        }));
        let is_named = |name: &str| self.scope.holds(&name.replace('-', " "));
        let named_after_it = is_named(root::file_stem(path));
        let folders = path.split_once('/').and_then(|(_, rest)| rest.rsplit_once('/'));
        if folders.is_some_and(|(folders, _)| folders.split('/').any(is_named)) {
            self.remaining.push(format!("{path}: its folder's name holds the text; rename it"));
        }
        match found {
            Ok(Some((left, removals, messages))) => {
                let is_emptied = left.is_empty() && root::is_under(path, root::SHORT_TERM)
                    || named_after_it
                        && crate::store::document::read(path, &left).passages.is_empty();
                if is_emptied { &mut self.deleted } else { &mut self.edited }.push(path.into());
                self.removals.extend(removals);
                self.scope.messages.extend(messages);
                self.remaining.extend(
                    (named_after_it && !is_emptied)
                        .then(|| format!("{path}: its name holds the text; rename it")),
                );
            }
            Ok(None) => self.remaining.extend(
                named_after_it.then(|| format!("{path}: its name holds the text; rename it")),
            ),
            Err(error) => self.remaining.push(error.to_string()),
        }
    }

    /// The file's new text, what went, and the raw messages that it was part of. `None` if nothing does.
    #[expect(clippy::type_complexity, reason = "one private caller each for the text and the rest")]
    fn without(
        &self,
        path: &str,
        text: &str,
    ) -> Result<Option<(String, Vec<Removal>, Vec<String>)>> {
        if root::has_extension(path, "json") {
            let left = skills::json_without(text, &|value| self.scope.holds(value));
            // Broken JSON is still text, and a line can come out of it.
            if let Ok(left) = left {
                return Ok(
                    left.map(|left| (left, vec![removal(path, None, "(a value)")], Vec::new()))
                );
            }
        }
        let erased = erase(path, text, &self.scope);
        let removals: Vec<Removal> =
            erased.pieces.iter().map(|(line, text)| removal(path, Some(*line), text)).collect();
        Ok((!removals.is_empty()).then_some((erased.text, removals, erased.messages)))
    }

    fn note_if_held(&mut self, config: &Config, path: &str, reason: &str) {
        if files::read(&config.root.join(path))
            .ok()
            .flatten()
            .is_some_and(|file| file.text.lines().any(|line| self.scope.is_left_in(line)))
        {
            self.remaining.push(format!("{path}: {reason}"));
        }
    }
}

/// Whether it only retells other files, which are named if they keep anything.
fn is_derived(path: &str, text: &str) -> bool {
    root::is_under(path, root::INDEXES) || text.starts_with(marks::DIGEST)
}

fn removal(path: &str, line: Option<usize>, text: &str) -> Removal {
    Removal {
        path: path.into(),
        line,
        text: markdown::shorten(&markdown::one_line(&secrets::mask(text).text), PREVIEW_CHARACTERS),
    }
}

/// More than a search covers: generated files, and the hidden ones in which skills and the host copy lines.
fn every_file(config: &Config, unread: &mut Vec<String>) -> Result<BTreeSet<String>> {
    let root = &config.root;
    let mut paths: BTreeSet<String> = skills::files_to_erase_from(root)?.into_iter().collect();
    for start in
        sources::roots(config).into_iter().chain([".learnings", "DREAMS.md"].map(String::from))
    {
        paths.extend(root.resolve(&start).filter(|_| root.join(&start).is_file()));
        let is_text = |path: &String| {
            root::is_markdown(path)
                || ["txt", "json", "jsonl"].iter().any(|kind| root::has_extension(path, kind))
        };
        let is_ours_to_erase = |path: &String| {
            *path != crate::store::forgotten::PATH
                && (root::is_under(path, root::MEMORY) || !root::has_extension(path, "json"))
        };
        let (found, errors) = root.all_files_under(&start);
        unread.extend(errors.iter().map(ToString::to_string));
        paths.extend(found.into_iter().filter(is_text).filter(is_ours_to_erase));
    }
    Ok(paths)
}
