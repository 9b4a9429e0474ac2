//! The index in a process that lives on, against one that is built afresh.

use std::fs;
use std::path::PathBuf;

use jiff::civil::date;
use proptest::prelude::*;

use super::index::{Index, IndexedFiles};
use super::*;
use crate::progress::Silent;
use crate::store::root::Root;
use crate::text::seeded::seeded;

pub(super) struct Folder {
    root: Root,
    _temporary: tempfile::TempDir,
}

impl Folder {
    pub fn new() -> Self {
        let temporary = tempfile::tempdir().unwrap();
        Self { root: Root::new(temporary.path().into(), None), _temporary: temporary }
    }

    pub fn source(&self) -> IndexedFiles<'_> {
        IndexedFiles { root: &self.root, progress: &Silent }
    }

    fn path(&self, path: &str) -> PathBuf {
        let path = self.root.join(path);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        path
    }

    pub fn write(&self, path: &str, text: &str) {
        fs::write(self.path(path), text).unwrap();
    }

    pub fn ask(&self, index: &Index, request: &SearchRequest) -> SearchResults {
        search(
            &self.root,
            &index.current(self.source()).unwrap().corpus(|_| true),
            request,
            None,
            date(2026, 3, 4),
        )
        .unwrap()
    }

    pub fn found(&self, index: &Index, query: &str) -> Vec<String> {
        self.ask(index, &SearchRequest::new(query))
            .results
            .into_iter()
            .map(|hit| hit.snippet)
            .collect()
    }

    fn cache_files(&self) -> Vec<PathBuf> {
        fs::read_dir(self.path(".otolith/cache/index"))
            .unwrap()
            .map(|entry| entry.unwrap().path())
            .collect()
    }
}

fn server() -> Index {
    let index = Index::default();
    index.watch();
    index
}

/// Enough text that its segment is not merged into the next one.
fn ballast() -> String {
    (0..60).map(|number| format!("- ballast {number} {}\n", "stone ".repeat(30))).collect()
}

#[test]
fn a_server_sees_new_folders_and_appends_at_once() {
    let (folder, index) = (Folder::new(), server());
    assert!(folder.found(&index, "tram").is_empty());
    for round in 0..20 {
        folder.write(&format!("memory/trips/{round}/deep/note.md"), &format!("- tram{round}x\n"));
        assert!(Index::inspect(&folder.root).behind > 0);
        assert_eq!(folder.found(&index, &format!("tram{round}x"))[0], format!("tram{round}x"));
        folder.write("MEMORY.md", &format!("- bus{round:02}\n"));
        assert_eq!(folder.found(&index, &format!("bus{round:02}"))[0], format!("bus{round:02}"));
        assert_eq!(Index::inspect(&folder.root).behind, 0);
    }
}

#[test]
fn a_server_outlives_its_cache_being_cut_short_or_deleted() {
    let (folder, index) = (Folder::new(), server());
    folder.write("memory/a.md", &(ballast() + "- the ferry leaves at noon\n"));
    for damage in [|path| fs::write(path, "x"), fs::remove_file::<PathBuf>] {
        assert_eq!(folder.found(&index, "ferry"), ["the ferry leaves at noon"]);
        folder.cache_files().into_iter().for_each(|path| damage(path).unwrap());
        assert_eq!(folder.found(&index, "ferry"), ["the ferry leaves at noon"]);
        assert_eq!(Index::inspect(&folder.root).behind, 0);
    }
}

#[cfg(unix)]
#[test]
fn a_server_sees_an_edit_through_a_hard_link_and_a_swapped_folder() {
    let (folder, index) = (Folder::new(), server());
    folder.write("elsewhere/a.md", "- quince\n");
    fs::hard_link(folder.path("elsewhere/a.md"), folder.path("memory/a.md")).unwrap();
    for _ in 0..3 {
        assert_eq!(folder.found(&index, "quince"), ["quince"]);
    }
    folder.write("elsewhere/a.md", "- ripe quince\n");
    assert_eq!(folder.found(&index, "quince"), ["ripe quince"]);

    folder.write("restored/b.md", "- quince jam\n");
    fs::rename(folder.path("memory"), folder.path("old")).unwrap();
    fs::rename(folder.path("restored"), folder.path("memory")).unwrap();
    assert_eq!(folder.found(&index, "quince"), ["quince jam"]);
}

#[test]
fn after_a_purge_no_segment_has_the_removed_text() {
    let (folder, index) = (Folder::new(), server());
    let holds = || {
        let has = |path| memchr::memmem::find(&fs::read(path).unwrap(), b"zqxjkvw").is_some();
        folder.cache_files().into_iter().any(has)
    };
    folder.write("memory/a.md", "- zqxjkvw\n");
    folder.write("memory/b.md", &ballast());
    folder.found(&index, "stone");
    folder.write("memory/a.md", "- gone\n");
    assert!(folder.found(&index, "zqxjkvw").is_empty() && holds());

    Index::default().purge(folder.source()).unwrap();
    assert!(!holds());
    folder.write("memory/c.md", "- later\n");
    assert_eq!(folder.found(&index, "later"), ["later"]);
    assert!(!holds(), "a process that had the old segment open doesn't write it back");
}

#[test]
fn many_small_edits_leave_few_segments() {
    let (folder, index) = (Folder::new(), server());
    for number in 0..40 {
        folder.write(&format!("memory/{number}.md"), &ballast()[..3000]);
        folder.found(&index, "stone");
    }
    assert!(folder.cache_files().len() <= 2 + 6);
}

#[test]
fn a_skipped_hit_keeps_its_key_when_lines_move_and_takes_no_room() {
    let (folder, index) = (Folder::new(), Index::default());
    folder.write("memory/a.md", "- oak oak\n- an oak by the mill\n");
    let mut request = SearchRequest { limit: Some(1), ..SearchRequest::new("oak") };
    let first = folder.ask(&index, &request).results.remove(0);
    folder.write("memory/a.md", "- elm\n- oak oak\n- an oak by the mill\n");
    request.skip.push(first.key);
    assert_ne!(folder.ask(&index, &request).results[0].snippet, first.snippet);
}

#[test]
fn passages_are_counted_by_day() {
    let folder = Folder::new();
    folder.write("memory/2026-01-02.md", "- a\n- b\n");
    folder.write("memory/diary.md", "undated\n## 2026-01-02\n- c\n## 2026-01-05\n- d\n");
    let counts =
        passages_by_day(&Index::default().current(folder.source()).unwrap().corpus(|_| true));
    assert_eq!(counts, [(date(2026, 1, 2), 3), (date(2026, 1, 5), 1)].into());
}

const PATHS: [&str; 7] = [
    "MEMORY.md",
    "memory/2026-01-01.md",
    "memory/2026-02-01.md",
    "memory/a/b.md",
    "memory/a.md",
    "memory/items/knowledge/K-20260101-001.md",
    "vault/raw/2026-01-01.md",
];
const WORDS: [&str; 7] = ["oak", "elm", "ash", "yew", "松树", "柳树", "#tree"];

#[derive(Debug, Clone)]
enum Step {
    Write(&'static str, String),
    Append(&'static str, String),
    Rename(&'static str, &'static str),
    Delete(&'static str),
    /// Another process brings the shared cache up to date.
    OtherSearch,
    Purge,
}

fn steps() -> impl Strategy<Value = Vec<Step>> {
    let path = || prop::sample::select(&PATHS[..]);
    let text = || {
        let line = prop::collection::vec(prop::sample::select(&WORDS[..]), 1..4);
        let lines =
            prop::collection::vec(line.prop_map(|words| format!("- {}\n", words.join(" "))), 0..6);
        (lines, prop::bool::weighted(0.3))
            .prop_map(|(lines, heavy)| lines.concat() + &ballast().repeat(heavy.into()))
    };
    let step = prop_oneof![
        4 => (path(), text()).prop_map(|(path, text)| Step::Write(path, text)),
        2 => (path(), text()).prop_map(|(path, text)| Step::Append(path, text)),
        2 => (path(), path()).prop_map(|(from, to)| Step::Rename(from, to)),
        1 => path().prop_map(Step::Delete),
        1 => Just(Step::OtherSearch),
        1 => Just(Step::Purge),
    ];
    prop::collection::vec(step, 1..16)
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 24, ..seeded() })]

    #[test]
    fn an_updated_index_answers_as_a_rebuilt_one(steps in steps()) {
        let (folder, updated) = (Folder::new(), server());
        for step in steps {
            match step {
                Step::Write(path, text) => folder.write(path, &text),
                Step::Append(path, text) => folder.write(path, &(fs::read_to_string(folder.path(path)).unwrap_or_default() + &text)),
                Step::Rename(from, to) => drop(fs::rename(folder.path(from), folder.path(to))),
                Step::Delete(path) => drop(fs::remove_file(folder.path(path))),
                Step::OtherSearch => drop(folder.found(&Index::default(), "oak")),
                Step::Purge => Index::default().purge(folder.source()).unwrap(),
            }
            folder.found(&updated, "oak");
        }
        let queries = ["oak", "elm ash 松树", "yew in January", "stone oak"].map(SearchRequest::new);
        let listing = SearchRequest { tags: vec!["tree".into()], ..SearchRequest::default() };
        let answers = |index: &Index| -> Vec<_> { queries.iter().chain([&listing]).map(|request| folder.ask(index, request)).collect() };
        let (in_server, from_disk) = (answers(&updated), answers(&Index::default()));
        let rebuilt = Index::default();
        rebuilt.rebuild(folder.source()).unwrap();
        prop_assert_eq!(&in_server, &answers(&rebuilt));
        prop_assert_eq!(in_server, from_disk);
    }
}
