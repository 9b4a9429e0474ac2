//! The parsers that read from the disk, reached through a workspace.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use serde_json::json;
use tempfile::TempDir;

use super::now;
use super::texts::message;
use crate::capture::CaptureRequest;
use crate::judge::backlog::Run;
use crate::judge::batch::Batch;
use crate::meaning::model::Embedder;
use crate::store::files;
use crate::workspace::ImportRequest;
use crate::{Config, Environment, SearchRequest, Workspace};

/// A workspace that doesn't exist yet, and beside it one file.
fn beside(name: &str, bytes: impl AsRef<[u8]>) -> (TempDir, Workspace, PathBuf) {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join(name);
    fs::write(&file, bytes).unwrap();
    let config = Config::load(folder.path().join("workspace"), Environment::default()).unwrap();
    (folder, Workspace::open(config).unwrap(), file)
}

fn assert_nothing_got_out(folder: &Path) {
    let names = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().file_name());
    assert_eq!(names.filter(|name| name != "workspace").count(), 1);
}

/// Each host's records. Reading them again finds nothing new.
pub(super) fn transcript(text: &str) {
    for part in text.split("\n\n") {
        let (_folder, workspace, file) = beside("talk.jsonl", part);
        let request = CaptureRequest { transcripts: vec![file], ..CaptureRequest::default() };
        if workspace.capture(&request, &now()).is_ok() {
            assert_eq!(workspace.capture(&request, &now()).unwrap().messages, 0);
        }
    }
}

/// An export's lines, and a plain note.
pub(super) fn export(text: &str) {
    for name in ["export.jsonl", "note.md"] {
        let (folder, workspace, file) = beside(name, text);
        let (sources, dry_run) = (vec![file], name == "note.md");
        let _ = workspace.import(&ImportRequest { sources, dry_run, account: None }, &now());
        assert_nothing_got_out(folder.path());
    }
}

/// ChatGPT's and Claude's conversations. Importing them again finds nothing new.
pub(super) fn chats(text: &str) {
    for part in text.split("\n\n") {
        let (_folder, workspace, file) = beside("conversations.json", part);
        let request = ImportRequest { sources: vec![file], ..ImportRequest::default() };
        if workspace.import(&request, &now()).is_ok() {
            assert_eq!(workspace.import(&request, &now()).unwrap().messages, 0);
        }
    }
}

/// Members are `name`, a line end and their text, with blank lines between. They are packed with
/// true checksums, which a fuzzer would never guess, so that it reaches the code behind them.
pub(super) fn archive(text: &str) {
    let members: Vec<_> = text.split("\n\n").filter_map(|member| member.split_once('\n')).collect();
    let hashes: BTreeMap<_, _> =
        members.iter().map(|(name, text)| (name, files::hash_of(text.as_bytes()))).collect();
    let roots: Vec<_> = hashes.keys().collect();
    let manifest =
        json!({"version": 1, "created": now().timestamp(), "roots": roots, "sha256": hashes});
    for manifest in [Some(manifest.to_string()), None] {
        let mut tar =
            tar::Builder::new(flate2::write::GzEncoder::new(Vec::new(), Default::default()));
        let manifest = manifest.as_deref().map(|text| ("otolith-manifest.json", text));
        for (name, text) in members.iter().copied().chain(manifest) {
            let mut header = tar::Header::new_gnu();
            header
                .as_old_mut()
                .name
                .iter_mut()
                .zip(name.bytes())
                .for_each(|(slot, byte)| *slot = byte);
            header.set_size(text.len() as u64);
            header.set_cksum();
            tar.append(&header, text.as_bytes()).unwrap();
        }
        let (folder, workspace, file) =
            beside("a.tar.gz", tar.into_inner().unwrap().finish().unwrap());
        let _ = workspace.restore(&file, None, &[], |_| Ok(true), &now());
        assert_nothing_got_out(folder.path());
        let after =
            Config::load(workspace.config().folder(), Environment::default()).unwrap().settings;
        assert!(after.profiles.is_empty() && after.owners.is_empty() && after.folders.is_empty());
    }
}

pub(super) fn query(text: &str) {
    static SEARCHED: LazyLock<(TempDir, Workspace)> = LazyLock::new(|| {
        let (folder, workspace, _) = beside("unused", "");
        for line in include_str!("seeds/sentence.txt").lines() {
            workspace.log(line, None, &now()).unwrap();
        }
        (folder, workspace)
    });
    if let Ok(found) = SEARCHED.1.search(&SearchRequest::new(text), &now()) {
        assert!(found.results.iter().all(|hit| hit.score.is_finite()));
    }
}

/// A model judge's reply. What it proposes cites messages of the batch.
pub(super) fn reply(text: &str) {
    let run = Run {
        in_play: Default::default(),
        path: String::new(),
        day: now().date(),
        opening: message(""),
        messages: vec![message("The kiln cools for nine hours."), message("窑已经修好。")],
        first_new: 0,
    };
    let batch = Batch { runs: vec![run], stored: Vec::new() };
    let verdicts = crate::judge::reply::read(&batch, text).unwrap_or_default().verdicts;
    for (proposal, settles) in verdicts.iter().flat_map(|verdict| &verdict.proposals) {
        assert!(!proposal.cites.is_empty() && proposal.cites.iter().all(|&cite| cite < 2));
        assert_eq!(*settles, None);
    }
}

/// A line each for an embedding model's config, its tokenizer, and the header of its weights.
pub(super) fn model(text: &str) {
    let mut lines = text.lines();
    let (folder, ..) = beside("config.json", lines.next().unwrap_or_default());
    fs::write(folder.path().join("tokenizer.json"), lines.next().unwrap_or_default()).unwrap();
    let header = lines.next().unwrap_or_default().as_bytes();
    let weights = [&(header.len() as u64).to_le_bytes(), header, &[0x3c; 256]].concat();
    fs::write(folder.path().join("model.safetensors"), weights).unwrap();
    let _ = Embedder::try_out(folder.path());
}
