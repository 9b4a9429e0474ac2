//! Finding every place that holds what is to be forgotten. It reads only.

use std::collections::BTreeSet;

use jiff::civil::Date;
use rustc_hash::FxHashSet;

use super::alike::{Alike, AlikeFinder};
use super::erase::{Remainder, erase};
use super::messages::MessageReader;
use super::scope::{ForgetScope, StoredMemories};
use super::{Removal, Target};
use crate::store::daily_log::entries;
use crate::store::forgotten::Mark;
use crate::store::item::Item;
use crate::store::root::{self, Root};
use crate::store::shelf::{self, Shelf};
use crate::store::{decisions, document, files, raw, skills, sources};
use crate::text::{marks, secrets};
use crate::{ErrorKind, Result};

#[derive(Default)]
pub(crate) struct ForgetPlan {
    pub(super) scope: ForgetScope,
    pub removals: Vec<Removal>,
    pub alike: Vec<Alike>,
    /// The files that will still hold the text or could not be checked, each with the reason.
    pub remaining: Vec<String>,
    /// The items that go. Entries go with their logs' other lines.
    pub(super) items: Vec<Item>,
    /// The memories that stay, but lose a sentence or a link.
    pub(super) trimmed: Vec<Item>,
    /// Raw files first, oldest first.
    pub(super) edited: Vec<String>,
    pub(super) deleted: Vec<String>,
    /// The other skills' files that lose whole records, each with whether it then loses lines too.
    pub(super) foreign: Vec<(String, bool)>,
    /// What is put on record before anything goes.
    pub(super) marks: Vec<Mark>,
    /// Whether to revive what the memories replaced or closed, as when they were made in error.
    pub(super) revives: bool,
}

impl ForgetPlan {
    pub fn find(root: &Root, target: &Target) -> Result<Self> {
        let plan = Self::with(root, |shelf, stored| {
            // An ID that names two files is refused. One with no file may be a dropped memory's.
            if let Target::Item(id) = target
                && let Err(error) = shelf.find(id)
                && (error.kind() != ErrorKind::NotFound || !is_known(id, stored))
            {
                return Err(error);
            }
            let mut scope = ForgetScope::of(target, stored)?;
            if let Target::Project(project) = target {
                let held = raw::conversations_in_projects(root)?.into_keys();
                scope
                    .conversations
                    .extend(held.filter(|(name, _)| project.owns(Some(name))).map(|(_, id)| id));
            }
            Ok(scope)
        })?;
        Ok(Self { revives: matches!(target, Target::Messages(_)), ..plan })
    }

    /// What is left to do here of the forgetting that `marks` record.
    pub fn for_marks(root: &Root, marks: &[Mark]) -> Result<Self> {
        let plan = Self::with(root, |_, stored| Ok(ForgetScope::of_marks(marks, stored)))?;
        Ok(Self { marks: [marks, &plan.marks].concat(), ..plan })
    }

    pub fn carries_out(&self, mark: &Mark) -> bool {
        self.marks.contains(mark)
    }

    fn with(
        root: &Root,
        scope: impl FnOnce(&Shelf, StoredMemories) -> Result<ForgetScope>,
    ) -> Result<Self> {
        let shelf = Shelf::load(root)?;
        let mut memories = shelf.items.clone();
        memories.append(&mut entries::load(root, Date::MIN..=Date::MAX)?);
        let records = decisions::load(root, |_| true, |_| true)?;
        let stored = StoredMemories { memories: &memories, records: &records };
        let mut scope = scope(&shelf, stored)?;
        let mut unread = Vec::new();
        let mut paths = every_file(root, &mut unread)?;
        let item_files = FxHashSet::from_iter(
            shelf.items.iter().map(|item| &item.path).filter(|path| shelf::is_item_path(path)),
        );
        paths.retain(|path| !item_files.contains(path));
        paths.sort_unstable();
        paths.dedup();
        paths.sort_by_key(|path| !root::is_under(path, root::RAW));

        // What goes from one file can show that more goes from another, such as a copy or a paraphrase.
        let mut plan = loop {
            let mut plan = Self { remaining: unread.clone(), ..Self::default() };
            let (mut reader, mut finder, mut gone) =
                (MessageReader::new(&scope), AlikeFinder::new(&scope.texts), Vec::new());
            for path in &paths {
                gone.extend(
                    plan.inspect(root, path, &scope, &mut reader, &mut finder)
                        .into_iter()
                        .flat_map(|erased| erased.sources),
                );
            }
            gone.iter().for_each(|source| scope.note_lost(source));
            if !scope.take_paraphrases(stored) {
                plan.choose_memories(root, &scope, stored, &mut finder);
                plan.name_the_rest(root, finder);
                break plan;
            }
        };
        plan.marks.retain(|_| scope.conversations.is_empty());
        let minted = memories.iter().map(|memory| (&memory.id, &memory.trail.minted_on));
        let minted = minted.chain(records.iter().map(|record| (&record.id, &record.on)));
        plan.marks.extend(
            minted
                .filter(|(id, _)| scope.has(id))
                .filter_map(|(id, on)| Some(Mark::Minted { id: id.clone(), on: on.clone()? })),
        );
        plan.marks
            .extend(scope.ids.iter().filter(|id| is_known(id, stored)).cloned().map(Mark::Item));
        plan.marks.extend(scope.conversations.iter().cloned().map(Mark::Conversation));
        plan.marks.extend(scope.words.is_some().then(|| Mark::Words(crate::hash::random() as u32)));
        let earlier = records.iter().filter(|record| {
            let holds = |snapshot: &decisions::EarlierText| {
                scope.words.as_ref().is_some_and(|words| words.are_in(&snapshot.text))
            };
            !record.before.is_empty() && scope.has(&record.id) || record.before.iter().any(holds)
        });
        plan.removals.extend(earlier.map(|record| {
            Removal::new(root::HISTORY, None, &t!("(an earlier text of {id})", id = record.id))
        }));
        Ok(Self { scope, ..plan })
    }

    /// The texts by which to look for copies elsewhere.
    pub fn needles(&self) -> Vec<&str> {
        self.scope.texts.iter().map(|text| text.trim_end_matches(['.', '。'])).collect()
    }

    /// The conversations that the forgotten messages belong to.
    pub fn conversations(&self) -> Vec<String> {
        let cited = self
            .marks
            .iter()
            .filter_map(|mark| if let Mark::Message(cite) = mark { Some(cite) } else { None });
        Vec::from_iter(BTreeSet::from_iter(cited.map(|cite| raw::conversation_of(cite))))
    }

    /// The files that go and are named for what they said, with the paths that they had before an import.
    pub fn telling_paths(&self) -> Vec<&str> {
        let notes = self.deleted.iter().map(String::as_str);
        let mut paths: Vec<&str> =
            notes.filter(|path| !root::is_under(path, root::SHORT_TERM)).collect();
        for (path, _) in &self.foreign {
            let origin = skills::origin(path).unwrap_or(path);
            if skills::holds_one(origin) {
                paths.extend([path.as_str(), origin]);
            }
        }
        paths
    }

    fn choose_memories(
        &mut self,
        root: &Root,
        scope: &ForgetScope,
        stored: StoredMemories,
        finder: &mut AlikeFinder,
    ) {
        let lifted = BTreeSet::from_iter(stored.memories.iter().filter_map(Item::entry_id));
        for memory in stored.memories {
            let (path, is_foreign) = (&memory.path, skills::is_foreign(&memory.path));
            if scope.has(&memory.id) && memory.shares_its_file() {
                self.remaining.push(t!(
                    "{path}: it holds a second item; give that a file of its own first",
                    path
                ));
            } else if scope.has(&memory.id) && !memory.is_entry() {
                self.removals.push(Removal::new(path, None, &memory.summary()));
                self.items.push(memory.clone());
            } else if !scope.has(&memory.id) {
                let mut left = memory.clone();
                scope.trim(&mut left, true);
                let has_old_heading = memory.has_stale_heading
                    && scope
                        .words
                        .as_ref()
                        .zip(root.read_text(path).ok().flatten())
                        .is_some_and(|(words, file)| words.are_in(&file));
                let said = |memory: &Item| {
                    (
                        memory.summary(),
                        memory.notes.clone(),
                        memory.tags.clone(),
                        memory.source.clone(),
                        memory.trail.keywords.clone(),
                    )
                };
                let is_trimmed = left != *memory;
                if !is_foreign && (is_trimmed && said(&left) != said(memory) || has_old_heading) {
                    let gone = scope
                        .words
                        .iter()
                        .flat_map(|words| words.sentences_in(&memory.text))
                        .map(|span| &memory.text[span]);
                    self.removals.push(Removal::new(
                        path,
                        None,
                        &format!("{}: {}", memory.id, Vec::from_iter(gone).join(" ")),
                    ));
                }
                if !lifted.contains(memory.id.as_str()) {
                    finder.look_at_memory(&left);
                }
                self.trimmed.extend(
                    (!is_foreign && (is_trimmed || has_old_heading)).then(|| memory.clone()),
                );
            }
        }
    }

    fn name_the_rest(&mut self, root: &Root, finder: AlikeFinder) {
        for path in root::CORE_FILES {
            if files::read(&root.join(path))
                .ok()
                .flatten()
                .is_some_and(|file| finder.holds(&file.text))
            {
                self.remaining.push(t!("{path}: otolith never writes it; edit it yourself", path));
            }
        }
        self.alike = finder.finish();
        let holding = BTreeSet::from_iter(
            self.alike.iter().filter(|alike| alike.is_exact).map(|alike| &alike.path),
        );
        self.remaining.extend(holding.into_iter().map(|path| {
            t!("{path}: it has the same words, with no link to what was forgotten; `forget --text` erases those too", path)
        }));
    }

    fn inspect(
        &mut self,
        root: &Root,
        path: &str,
        scope: &ForgetScope,
        reader: &mut MessageReader,
        finder: &mut AlikeFinder,
    ) -> Option<Remainder> {
        let is_named = |name: &str| scope.names_it(&name.replace('-', " "));
        let folders = path.split_once('/').and_then(|(_, rest)| rest.rsplit_once('/'));
        if folders.is_some_and(|(folders, _)| folders.split('/').any(is_named)) {
            self.remaining.push(t!("{path}: its folder's name holds the text; rename it", path));
        }
        let file = files::read(&root.join(path))
            .map_err(|error| self.remaining.push(error.to_string()))
            .ok()??;
        if scope
            .conversations
            .iter()
            .any(|conversation| file.text.starts_with(&raw::note_marker(conversation)))
        {
            self.removals.push(Removal::new(path, None, ""));
            self.deleted.push(path.into());
            return None;
        }
        // Another skill's file loses whole records first.
        let without_records = skills::origin(path).and_then(|origin| {
            skills::without_records(origin, &file.text, &|record| scope.takes_record(record))
                .ok()?
        });
        let erased = without(path, without_records.as_deref().unwrap_or(&file.text), scope, reader);
        let is_changed = erased.text != *without_records.as_ref().unwrap_or(&file.text);
        if without_records.is_some() {
            self.foreign.push((path.into(), is_changed));
            self.removals.extend(
                (!skills::is_foreign(path)).then(|| Removal::new(path, None, t!("(a copy)"))),
            );
        } else if let Some(flaw) = file.flaw.filter(|_| is_changed) {
            self.remaining.push(flaw.to_string());
            return None;
        } else {
            let named_after_it = is_named(root::file_stem(path));
            let is_emptied = is_changed
                && named_after_it
                && document::read(path, &erased.text).passages.is_empty();
            match (is_emptied, is_changed) {
                (true, _) => self.deleted.push(path.into()),
                (_, true) => self.edited.push(path.into()),
                _ => {}
            }
            self.remaining.extend(
                (named_after_it && !is_emptied)
                    .then(|| t!("{path}: its name holds the text; rename it", path)),
            );
        }
        let is_derived =
            root::is_under(path, root::INDEXES) || erased.text.starts_with(marks::DIGEST);
        if !is_derived
            && skills::origin(path).is_none()
            && sources::is_reached(path.trim_start_matches('.'))
        {
            finder.look_at_file(path, &erased.text);
        }
        let line = |line: &usize| (*line > 0).then_some(*line);
        self.removals.extend(
            erased.pieces.iter().map(|(number, text)| Removal::new(path, line(number), text)),
        );
        self.marks.extend(erased.marks.iter().cloned());
        Some(erased)
    }
}

fn is_known(id: &str, stored: StoredMemories) -> bool {
    let ids = stored
        .memories
        .iter()
        .map(|memory| &memory.id)
        .chain(stored.records.iter().map(|record| &record.id));
    let cited =
        stored.records.iter().flat_map(|record| &record.from).filter_map(|source| source.id());
    ids.map(String::as_str).chain(cited).any(|known| known.eq_ignore_ascii_case(id.trim()))
}

/// A file's text with what goes taken out. A JSON file loses whole values, which have no line.
pub(super) fn without(
    path: &str,
    text: &str,
    scope: &ForgetScope,
    reader: &mut MessageReader,
) -> Remainder {
    // xiazun's file repeats the log's latest entry, with no room for a link.
    let goes = |value: &str| {
        scope.words.as_ref().is_some_and(|words| words.are_in(value))
            || path == skills::LAST_WRITE
                && scope.texts.iter().any(|text| {
                    secrets::mask(text).text.starts_with(value.trim_end_matches('…'))
                        && value.len() > 1
                })
    };
    // Broken JSON is still text, and a line can come out of it.
    match root::has_extension(path, "json").then(|| skills::json_without(text, &goes)) {
        Some(Ok(Some(left))) => Remainder {
            text: left,
            pieces: vec![(0, t!("(a value)").into())],
            ..Remainder::default()
        },
        Some(Ok(None)) => Remainder { text: text.into(), ..Remainder::default() },
        _ => erase(path, text, scope, reader),
    }
}

/// Every file to erase from: what search covers, generated files, and the hidden files in which
/// skills and the host copy lines.
fn every_file(root: &Root, unread: &mut Vec<String>) -> Result<Vec<String>> {
    let mut paths = sources::files_to_erase_from(root)?;
    for start in
        sources::roots(root).into_iter().chain([".learnings", "DREAMS.md"].map(String::from))
    {
        paths.extend(root.resolve(&start).filter(|_| root.join(&start).is_file()));
        let is_text = |path: &String| {
            root::is_markdown(path)
                || ["txt", "json", "jsonl"].iter().any(|kind| root::has_extension(path, kind))
        };
        let is_ours_to_erase = |path: &String| {
            ![root::DECISIONS, root::HISTORY].iter().any(|records| root::is_under(path, records))
                && !crate::store::forgotten::is_list(path)
                && (root::is_under(path, root::MEMORY) || !root::has_extension(path, "json"))
        };
        let (found, errors) = root.all_files_under(&start);
        unread.extend(errors.iter().map(ToString::to_string));
        paths.extend(found.into_iter().filter(is_text).filter(is_ours_to_erase));
    }
    Ok(paths)
}
