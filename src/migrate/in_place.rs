//! Upgrading a workspace where it lies: telling when that is due, and making every change or none.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::io::Write;

use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use super::rulings::{DISTILLED, FORGOTTEN, RETIRED};
use super::{Notes, Rulings, has_old_lines, is_unlinked, upgrade};
use crate::error::IoContext;
use crate::messages::Language;
use crate::store::decisions::{self, Act};
use crate::store::forgotten::{self, Forgotten, Mark};
use crate::store::item::{self, Item, render};
use crate::store::journal::{self, Attributes, FileChange};
use crate::store::lock::WriteLock;
use crate::store::root::{self, Root};
use crate::store::shelf::{self, write};
use crate::store::state::State;
use crate::store::{files, format, memory_file, skills};
use crate::text::{dates, markdown};
use crate::{Error, Result};

/// The machine name in the migration's files of records, which are the same on every machine.
const MACHINE: &str = "format-1";

/// Up to this many files, looking through them again costs less than storing `Checked`.
const FEW_FILES: usize = 200;

/// This machine's note that it has looked for format 1.
#[derive(Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Checked {
    /// When git had last merged or pulled, which may have brought more files in format 1.
    merged: Option<Timestamp>,
}

impl State for Checked {
    const FILE: &str = "upgraded.json";
}

impl Checked {
    pub fn now(root: &Root) -> Self {
        let merge =
            root.folder().ancestors().find_map(|it| it.join(".git/ORIG_HEAD").metadata().ok());
        Self { merged: merge.and_then(|file| file.modified().ok()?.try_into().ok()) }
    }

    fn exists(root: &Root) -> bool {
        root.join(&Self::path()).exists()
    }

    /// Whether to look again. A few `stat`s and two small files, cheap enough for every command.
    pub fn is_due(root: &Root) -> Result<bool> {
        Ok(!format::is_current(root)? && WriteLock::was_ever_taken(root)
            || !Self::exists(root)
            || root.join(FORGOTTEN).exists()
            || Self::load_or_start_over(root)? != Self::now(root))
    }

    /// A failure to store the note, as on a read-only disk, costs only time.
    pub fn store(&self, root: &Root) {
        if !Self::exists(root) || Self::load(root).is_ok_and(|stored| stored != *self) {
            let _ = self.save(root);
        }
    }
}

/// The files that may be in format 1, but for the raw layer, whose form is the same.
pub(crate) struct Look {
    /// Only the paths, since most looks find nothing and the texts can be hundreds of megabytes.
    notes: Vec<String>,
    /// The items with no stamp, each with its file's text.
    items: Vec<(Item, String)>,
    files: usize,
    /// Whether this machine's state may be that of format 1.
    is_first: bool,
    has_old: bool,
}

impl Look {
    /// Reads the workspace. A file that isn't text is left as it is, until it is repaired.
    pub fn at(root: &Root) -> Result<Self> {
        let is_first = !format::is_current(root)? || !Checked::exists(root);
        let mut paths = Vec::new();
        for folder in [root::MEMORY, root::ARCHIVE, root::PRIVATE, "vault/notes", ".learnings"] {
            paths.extend(root.all_files_under(folder).0);
        }
        paths.retain(|path| root::is_markdown(path) && !skills::is_foreign(path));
        let (mut notes, mut items, mut has_old_notes) = (Vec::new(), Vec::new(), false);
        for path in &paths {
            let Some(text) = text_of(root, path)? else { continue };
            if !shelf::is_item_path(path) {
                has_old_notes = has_old_notes || has_old_lines(&text);
                notes.push(path.clone());
            } else if !text.contains("<!-- otolith:wrote ") {
                items.push((item::parse(path, &text).item, text));
            }
        }
        // Leave out the items whose edits format 2 has already recorded.
        if items.iter().any(|(item, _)| is_unlinked(item)) {
            let edits = decisions::load(root, |_| true, |line| line.contains(Act::Edited.name()))?;
            let edited = BTreeSet::from_iter(edits.iter().map(|record| &record.id));
            items.retain(|(item, _)| !edited.contains(&item.id));
        }
        let has_old = RETIRED.iter().any(|path| root.join(path).exists())
            || items.iter().any(|(item, _)| is_unlinked(item))
            || has_old_notes
            || is_first
                && crate::audit::entries(root)?.iter().any(|entry| {
                    ["add", "judge", "distill", "import"].contains(&entry.operation.as_str())
                });
        Ok(Self { notes, items, files: paths.len(), is_first, has_old })
    }

    pub fn has_old(&self) -> bool {
        self.has_old
    }

    pub fn was_slow(&self) -> bool {
        self.files > FEW_FILES
    }
}

/// A file's text, as [`files::update`] would show it.
fn text_of(root: &Root, path: &str) -> Result<Option<String>> {
    match files::read_text(&root.join(path)) {
        Ok(text) => Ok(text.map(|text| files::as_edited(text).0)),
        Err(error)
            if error.kind() == crate::ErrorKind::Io && fs::File::open(root.join(path)).is_ok() =>
        {
            Err(error)
        }
        Err(_) => Ok(None),
    }
}

/// An item's file with the fields that changed, and its stamp on the blank line under the heading.
fn stamped(text: &str, item: &Item) -> String {
    let text = match item.sources.is_empty() && text.lines().nth(1) == Some("") {
        true => text.replacen("\n\n", "\n<!-- otolith:wrote -->\n", 1),
        false => text.into(),
    };
    render::patch(&text, &item::parse(&item.path, &text), item, Language::English)
}

/// By path: the text that a file had, and the text that it is to have. `None` removes the file.
#[derive(Default)]
pub(crate) struct Migration(BTreeMap<String, (String, Option<String>)>);

impl Migration {
    pub fn plan(root: &Root, look: Look) -> Result<Self> {
        let mut migration = Self::default();
        if !look.has_old {
            return Ok(migration);
        }
        let Look { notes: paths, mut items, is_first, .. } = look;
        let mut notes = Notes::new();
        for path in paths {
            notes.extend(text_of(root, &path)?.map(|text| (path, text)));
        }
        let rulings = Rulings::read(root, is_first)?;
        // Someone else's file gets no stamp, as its title is theirs.
        items.retain(|(item, _)| {
            is_unlinked(item)
                || is_first && item.sources.is_empty() && write::is_ours(root, &item.path)
        });
        let before = notes.clone();
        for path in root.files_under(root::RAW)?.into_iter().filter(|path| root::is_markdown(path))
        {
            let text = files::read(&root.join(&path))?.map(|file| file.text).unwrap_or_default();
            notes.insert(path, markdown::with_line_feeds(&text).into());
        }
        let mut upgraded = Vec::from_iter(items.iter().map(|(item, _)| item.clone()));
        let mut records = upgrade(&mut upgraded, &mut notes, &rulings);
        for (path, old) in before {
            let new = notes.remove(&path);
            migration.change(path, old, new);
        }
        for ((was, old), item) in items.into_iter().zip(&upgraded) {
            let new = stamped(&old, item);
            if item.path == was.path {
                migration.change(was.path, old, Some(new));
            } else if !root.join(&item.path).exists() {
                migration.change(was.path, old, None);
                migration.change(item.path.clone(), String::new(), Some(new));
            }
        }

        let known = decisions::load(root, |_| true, |_| true)?;
        let mut keys = BTreeSet::from_iter(known.into_iter().map(|record| record.key));
        records.retain(|record| keys.insert(record.key.clone()));
        for (path, lines) in decisions::files_for(&records, MACHINE)? {
            migration.append(root, path, &lines)?;
        }
        let shelf = shelf::Shelf::load(root)?.items;
        let listed = Forgotten::load(root)?;
        // An item that is listed as forgotten but exists was restored on purpose.
        let is_back =
            |mark: &Mark| matches!(mark, Mark::Item(id) if shelf.iter().any(|it| it.id == *id));
        let marks = rulings.forgotten.iter().filter(|mark| !listed.has(mark) && !is_back(mark));
        let list = format!("{}/forgotten.{MACHINE}.jsonl", root::DECISIONS);
        migration.append(root, list, &forgotten::lines(marks.cloned())?)?;
        for path in RETIRED.into_iter().filter(|path| root.join(path).exists()) {
            migration.change(path.into(), String::new(), None);
        }
        // Keep the day of the last run, and drop the hashes, which have become records.
        let distilled = text_of(root, DISTILLED)?.unwrap_or_default();
        if let Ok(serde_json::Value::Object(mut state)) = serde_json::from_str(&distilled)
            && state.shift_remove("entries").is_some()
        {
            let state = serde_json::Value::Object(state);
            migration.change(DISTILLED.into(), distilled, Some(format!("{state:#}\n")));
        }
        if !migration.is_empty() {
            migration.rebuild_block(root, shelf, upgraded)?;
        }
        Ok(migration)
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn paths(&self) -> impl Iterator<Item = &String> {
        self.0.keys()
    }

    fn change(&mut self, path: String, old: String, new: Option<String>) {
        if new.as_ref() != Some(&old) {
            self.0.insert(path, (old, new));
        }
    }

    fn append(&mut self, root: &Root, path: String, lines: &str) -> Result<()> {
        let old = files::read_text(&root.join(&path))?
            .map(|text| files::as_edited(text).0)
            .unwrap_or_default();
        if !lines.is_empty() {
            let gap = if old.is_empty() || old.ends_with('\n') { "" } else { "\n" };
            let new = format!("{old}{gap}{lines}");
            self.change(path, old, Some(new));
        }
        Ok(())
    }

    /// Rebuilds the block in `MEMORY.md` as of the newest memory's day, in the language it had.
    fn rebuild_block(&mut self, root: &Root, before: Vec<Item>, upgraded: Vec<Item>) -> Result<()> {
        let old = text_of(root, root::MEMORY_FILE)?.unwrap_or_default();
        let lines = memory_file::block_lines(&old);
        let logs = crate::store::daily_log::paths(root).into_iter().map(|(day, _)| day);
        let day = before
            .iter()
            .filter_map(|item| item.date.or(dates::in_path(&item.id)))
            .chain(logs)
            .max();
        let is_link = root.join(root::MEMORY_FILE).is_symlink();
        let Some(day) = day.filter(|_| !lines.is_empty() && !is_link) else { return Ok(()) };
        let is_chinese = lines.iter().any(|line| line.starts_with("## ") && !line.is_ascii());
        let language = if is_chinese { Language::Chinese } else { Language::English };
        let upgraded = BTreeMap::from_iter(upgraded.iter().map(|item| (&item.path, item)));
        let after = Vec::from_iter(
            before.iter().map(|it| upgraded.get(&it.path).copied().unwrap_or(it).clone()),
        );
        let new = memory_file::rebuilt(root, &old, (&before, &after), day, language)?;
        self.change(root::MEMORY_FILE.into(), old, Some(new));
        Ok(())
    }

    /// Makes every change or none, even across a crash. Returns what the owner should know.
    pub fn carry_out(self, root: &Root, _: &WriteLock) -> Result<Vec<String>> {
        let (mut steps, mut contents) = (Vec::new(), Vec::new());
        for (path, (old, new)) in self.0 {
            let file = root.join(&path);
            let before = files::unless_missing(fs::read(&file)).cannot("read", &file)?;
            // The file keeps its encoding and line ends.
            let encode = |new: String| {
                files::changed(before.as_deref().unwrap_or_default(), &file, &mut |text| {
                    Ok((text == old).then(|| new.clone()))
                })?
                .ok_or_else(|| {
                    Error::conflict(t!("another program changed {path} meanwhile", path))
                        .hint(t!("try again"))
                })
            };
            let after = new.map(encode).transpose()?;
            let [old, new] = [&before, &after].map(|bytes| bytes.as_deref().map(files::hash_of));
            steps.push(FileChange { path, old, new });
            contents.push(after.unwrap_or_default());
        }
        journal::run(root, steps, |stage| {
            stage.slots().try_for_each(|(slot, path)| {
                let fill = |mut file: &fs::File| {
                    file.write_all(&contents[slot]).cannot("write", &root.join(path))
                };
                stage.write(slot, Attributes::default(), fill)
            })
        })
    }
}
