//! The folders that past conversations were held in, as their transcripts still say.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use super::cursors::Cursors;
use super::discover::Search;
use super::lines::Lines;
use super::{Host, Intake};
use crate::store::state::State;

/// How many records are searched for the folder, which hosts name near the start.
const FIRST_RECORDS: usize = 200;

/// For each of `conversations` that is found: its first folder, and that repository's remote if it is given.
pub(crate) fn folders_of(
    intake: Intake,
    conversations: &BTreeSet<String>,
) -> BTreeMap<String, (PathBuf, Option<String>)> {
    let mut search = Search::every_copy(intake);
    let cursors = Cursors::load(intake.root).unwrap_or_default();
    cursors.files.keys().for_each(|path| search.add(Path::new(path), false));
    let mut folders = BTreeMap::new();
    for transcript in search.found.iter().filter(|found| !found.is_database) {
        let Ok(mut lines) = Lines::open(&transcript.path, 0) else { continue };
        for line in std::iter::from_fn(|| lines.read().ok()?).take(FIRST_RECORDS).flatten() {
            let Some(record) = Host::of(&line).map(|host| host.read(&line)) else { continue };
            if let Some((id, folder)) = record.conversation.zip(record.folder)
                && conversations.contains(id)
            {
                folders
                    .entry(id.into())
                    .or_insert((folder.into(), record.remote.map(String::from)));
            }
        }
    }
    folders
}
