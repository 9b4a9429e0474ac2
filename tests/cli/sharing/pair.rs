//! Two homes, and the real git or a stand-in for a sync tool between their workspaces.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;

use serde_json::Value;

use crate::backup::shell;
use crate::support::{Home, TODAY, each};

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Carrier {
    Git,
    /// It carries every file, and keeps the loser of two changes as a conflict copy.
    SyncTool,
}

#[cfg(unix)]
pub const CARRIERS: [Carrier; 2] = [Carrier::Git, Carrier::SyncTool];
/// The tests drive git through sh.
#[cfg(windows)]
pub const CARRIERS: [Carrier; 2] = [Carrier::SyncTool; 2];

pub struct Pair {
    pub homes: [Home; 2],
    pub carrier: Carrier,
    /// The files that git stopped at, or that the sync tool made copies of.
    pub conflicts: Vec<String>,
    agreed: BTreeMap<String, Vec<u8>>,
    minutes: u32,
}

const COMMIT: &str = "git add -A; git commit -q --allow-empty -m notes";

impl Pair {
    /// Two empty workspaces, neither of which knows of the other.
    pub fn strangers(carrier: Carrier) -> Self {
        let homes = [Home::new(), Home::new()];
        for home in homes.iter().filter(|_| carrier == Carrier::Git) {
            shell(home, "git init -qb main; git config user.name a; git config user.email a@b");
            shell(home, "git config merge.renames false");
        }
        Self { homes, carrier, conflicts: Vec::new(), agreed: BTreeMap::new(), minutes: 0 }
    }

    /// The first machine has set the workspace up, and the second has a copy.
    pub fn new(carrier: Carrier) -> Self {
        let mut pair = Self::strangers(carrier);
        pair.homes[0].run(&["init"]);
        pair.exchange();
        pair
    }

    /// A machine, a minute later.
    pub fn on(&mut self, machine: usize) -> &Home {
        self.minutes += 1;
        let now = format!("{TODAY}T{:02}:{:02}:00Z", 9 + self.minutes / 60, self.minutes % 60);
        self.homes.iter_mut().for_each(|home| home.set_now(&now));
        &self.homes[machine]
    }

    /// Afterwards both have the same shared files. otolith has not run.
    pub fn exchange(&mut self) {
        if self.carrier == Carrier::SyncTool {
            return self.sync();
        }
        self.homes.iter().for_each(|home| _ = shell(home, COMMIT));
        for (home, other) in [(1, 0), (0, 1)] {
            let from = self.homes[other].workspace();
            let pull = format!(
                "git pull -q --no-rebase --allow-unrelated-histories '{}' main >/dev/null || \
                 {{ git diff --name-only --diff-filter=U; {COMMIT}; }}",
                from.display()
            );
            self.conflicts.extend(shell(&self.homes[home], &pull).lines().map(String::from));
        }
    }

    fn sync(&mut self) {
        let files = self.homes.each_ref().map(|home| home.files(""));
        let mut agreed = BTreeMap::new();
        for path in BTreeSet::from_iter(files.iter().flat_map(BTreeMap::keys)) {
            let (base, [a, b]) = (self.agreed.get(path), files.each_ref().map(|it| it.get(path)));
            let (a, b) = if self.minutes.is_multiple_of(2) { (a, b) } else { (b, a) };
            let winner = if a == base {
                b
            } else if b == base {
                a
            } else {
                a.or(b)
            };
            agreed.extend(winner.map(|bytes| (path.clone(), bytes.clone())));
            if let Some(loser) = b.filter(|_| b != winner && b != base) {
                let dot = path.rfind('.').filter(|dot| Some(*dot) > path.rfind('/'));
                let (stem, extension) = path.split_at(dot.unwrap_or(path.len()));
                let copy = format!("{stem}.sync-conflict-20260304-{:06}-KQ7X2AB", self.minutes);
                agreed.insert(copy + extension, loser.clone());
                self.conflicts.push(path.clone());
            }
        }
        for (home, files) in self.homes.iter().zip(&files) {
            for path in files.keys().filter(|path| files.get(*path) != agreed.get(*path)) {
                fs::remove_file(home.workspace().join(path)).unwrap();
            }
            for (path, bytes) in agreed.iter().filter(|(path, new)| files.get(*path) != Some(new)) {
                home.write(path, bytes);
            }
        }
        self.agreed = agreed;
    }

    /// Both tidy each merge, each without knowing that the other does.
    pub fn meet(&mut self) {
        for _ in 0..2 {
            self.exchange();
            (0..2).for_each(|machine| _ = self.on(machine).scan());
        }
    }

    /// No conflict is left, and both have the same memory.
    #[track_caller]
    pub fn assert_settled(&self) {
        let shared = self.homes.each_ref().map(|home| {
            let findings = home.command(&["--json", "doctor"]).output().unwrap().stdout;
            let findings = serde_json::from_slice::<Value>(&findings).unwrap()["findings"].take();
            let is_of_a_merge =
                |check: &&str| !["backup", "permissions", "capture"].contains(check);
            assert!(!each(&findings, "check").iter().any(is_of_a_merge), "{findings:#}");
            let mut files = home.files("memory");
            files.retain(|path, _| !path.contains(".decisions"));
            Vec::from_iter(
                files.into_iter().map(|(path, it)| (path, String::from_utf8(it).unwrap())),
            )
        });
        assert_eq!(shared[0], shared[1], "{:?}", self.carrier);
    }

    /// Git's own history and the backups are named by `forget`, and not erased.
    pub fn files_holding(&self, text: &str) -> Vec<String> {
        let mut paths = Vec::from_iter(self.homes.iter().flat_map(|home| home.files_holding(text)));
        paths.retain(|path| !path.starts_with(".git/") && !path.starts_with("backups/"));
        paths
    }
}

pub fn found(home: &Home, query: &str) -> Vec<String> {
    let hits = home.json(&["search", query, "--limit", "50"])["results"].take();
    let mut snippets = Vec::from_iter(each(&hits, "snippet").into_iter().map(String::from));
    snippets.sort();
    snippets
}

/// The text of each item, by ID.
pub fn items(home: &Home) -> BTreeMap<String, String> {
    let items = home.json(&["list"])["items"].take();
    let pairs = each(&items, "id").into_iter().zip(each(&items, "text"));
    let by_id = BTreeMap::from_iter(pairs.map(|(id, text)| (id.into(), text.into())));
    assert_eq!(by_id.len(), items.as_array().unwrap().len(), "{items:#}");
    by_id
}
