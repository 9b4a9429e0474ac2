//! Holds the shape of the library: imports point down, and none go in a circle.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use proc_macro2::{TokenStream, TokenTree};

/// Every top-level module, from top to bottom. A module may import only those that come after it.
const LAYERS: [&[&str]; 8] = [
    // What the binary and the fuzz targets call.
    &["fuzz", "internal"],
    // The one door, and the whole config, which nothing below may see.
    &["workspace", "config"],
    // The capabilities.
    &["doctor", "sharing", "transfer", "migrate", "backup", "upkeep", "pages", "judge"],
    &["recall", "context", "search", "meaning"],
    &["forget", "promote", "revise", "agenda", "capture"],
    // What several capabilities need.
    &["llm", "projects", "chat_exports", "hosts", "access", "tokens", "audit"],
    &["store", "text"],
    &["net", "progress", "environment", "limits", "hash", "error", "messages"],
];

/// The names in a path, as `["store", "files"]`. The crate's root has none.
type Names = Vec<String>;

#[derive(Default)]
struct Module {
    /// Every path in its code, from a `use` or not.
    paths: Vec<Names>,
    /// The path behind each name that a `use` brings in.
    imported: BTreeMap<String, Names>,
}

impl Module {
    /// Tokens are read rather than syntax, so that the paths inside macro calls are found too.
    fn read(&mut self, code: TokenStream) {
        let tokens = Vec::from_iter(code);
        let mut rest = &tokens[..];
        while let [first, after @ ..] = rest {
            rest = match (first, after) {
                (_, [name, TokenTree::Group(_), after @ ..])
                    if is(first, "mod") && is(name, "tests") =>
                {
                    after
                }
                (TokenTree::Ident(_), _) if is(first, "use") => self.read_path(&[], after, true),
                (TokenTree::Ident(_), _) => self.read_path(&[], rest, false),
                (TokenTree::Group(group), _) => {
                    self.read(group.stream());
                    after
                }
                _ => after,
            };
        }
    }

    /// Reads one path, or a tree of them, and returns the tokens after it.
    fn read_path<'a>(
        &mut self,
        start: &[String],
        tokens: &'a [TokenTree],
        is_use: bool,
    ) -> &'a [TokenTree] {
        match tokens {
            [TokenTree::Group(group), after @ ..] => {
                for branch in Vec::from_iter(group.stream()).split(|token| is(token, ",")) {
                    self.read_path(start, branch, is_use);
                }
                after
            }
            [name, after @ ..] => {
                let path = [start, &[name.to_string()]].concat();
                let known_as = match after {
                    [one, two, after @ ..] if is(one, ":") && is(two, ":") => {
                        return self.read_path(&path, after, is_use);
                    }
                    [word, alias, ..] if is(word, "as") => alias.to_string(),
                    _ if is(name, "self") => start.last().cloned().unwrap_or_default(),
                    _ => name.to_string(),
                };
                if is_use {
                    self.imported.insert(known_as, path.clone());
                }
                self.paths.push(path);
                after
            }
            [] => tokens,
        }
    }
}

fn is(token: &TokenTree, text: &str) -> bool {
    !matches!(token, TokenTree::Group(_)) && token.to_string() == text
}

struct Library(BTreeMap<Names, Module>);

/// For two modules with one parent: a path by which the first, or a file under it, uses the second.
type Imports = BTreeMap<(Names, Names), String>;

impl Library {
    /// `files` has each file's path under `src/`, without `.rs`, and its code.
    fn of<'a>(files: impl IntoIterator<Item = (&'a str, &'a str)>) -> Self {
        let read = |(file, code): (&str, &str)| {
            let name = file.split(['/', '\\']).filter(|name| !["mod", "lib"].contains(name));
            let mut module = Module::default();
            module.read(code.parse().unwrap_or_else(|error| panic!("{file}: {error}")));
            (name.map(String::from).collect(), module)
        };
        Self(files.into_iter().map(read).collect())
    }

    fn on_disk() -> Self {
        let src = Path::new(env!("CARGO_MANIFEST_DIR")).join("src");
        let mut files = Vec::new();
        for entry in walkdir::WalkDir::new(&src) {
            let path = entry.unwrap().into_path();
            let name = path.strip_prefix(&src).unwrap().with_extension("");
            let is_library = !name.starts_with("bin") && !name.iter().any(|part| part == "tests");
            if is_library && path.extension().is_some_and(|extension| extension == "rs") {
                files.push((name.display().to_string(), std::fs::read_to_string(path).unwrap()));
            }
        }
        Self::of(files.iter().map(|(name, code)| (name.as_str(), code.as_str())))
    }

    /// The first module on `path`, as written in `at`, that is neither `user` nor a parent of it.
    /// A name that a parent only passes on, such as `crate::Config`, is followed to its home.
    fn reached(&self, user: &[String], mut at: Names, path: &[String]) -> Option<Names> {
        for (step, name) in path.iter().enumerate() {
            match name.as_str() {
                "crate" => at.clear(),
                "super" => drop(at.pop()),
                "self" => {}
                _ if self.0.contains_key(&[&at[..], &path[step..=step]].concat()) => {
                    at.push(name.clone());
                    if !user.starts_with(&at) {
                        return Some(at);
                    }
                }
                _ => {
                    let home = self.0[&at].imported.get(name).filter(|home| home[0] != *name)?;
                    return self.reached(user, at, &[home, &path[step + 1..]].concat());
                }
            }
        }
        None
    }

    fn imports(&self) -> Imports {
        let mut imports = Imports::new();
        for (user, module) in &self.0 {
            for path in module.paths.iter().filter(|path| path.len() > 1) {
                let used = self.reached(user, user.clone(), path);
                if let Some(used) = used.filter(|used| used.len() <= user.len()) {
                    let example = format!("{} uses {}", user.join("/"), path.join("::"));
                    imports.entry((user[..used.len()].to_vec(), used)).or_insert(example);
                }
            }
        }
        imports
    }

    fn upward_imports(&self, layers: &[&str]) -> Vec<String> {
        let depth = |module: &Names| layers.iter().position(|name| *name == module[0]);
        let imports = self.imports().into_iter();
        let upward = imports.filter(|((user, used), _)| depth(used) < depth(user));
        upward.map(|(_, example)| example).collect()
    }

    /// The imports that lead back to the module that makes them.
    fn circular_imports(&self) -> Vec<String> {
        let imports = self.imports();
        let leads_to = |start: &Names, goal: &Names| {
            let (mut seen, mut waiting) = (BTreeSet::new(), vec![start]);
            while let Some(module) = waiting.pop() {
                let next = imports.keys().filter(|(user, _)| user == module).map(|(_, used)| used);
                waiting.extend(next.filter(|used| seen.insert(*used)));
            }
            seen.contains(goal)
        };
        let circular = imports.iter().filter(|((user, used), _)| leads_to(used, user));
        circular.map(|(_, example)| example.clone()).collect()
    }
}

#[test]
fn imports_point_down() {
    let (library, layers) = (Library::on_disk(), LAYERS.concat());
    let found =
        BTreeSet::from_iter(library.0.keys().filter_map(|name| Some(name.first()?.as_str())));
    let listed = BTreeSet::from_iter(layers.iter().copied());
    let unmatched = Vec::from_iter(found.symmetric_difference(&listed));
    assert!(
        unmatched.is_empty(),
        "LAYERS must list the modules of src/, but differs in {unmatched:?}"
    );
    let upward = library.upward_imports(&layers);
    assert!(upward.is_empty(), "these imports point up in LAYERS:\n{}", upward.join("\n"));
}

#[test]
fn no_imports_go_in_a_circle() {
    let circular = Library::on_disk().circular_imports();
    assert!(
        circular.is_empty(),
        "these imports go in a circle; move what the files share to one below them:\n{}",
        circular.join("\n")
    );
}

#[test]
fn an_import_is_found_however_it_is_written() {
    let with = |code| {
        let root = "pub use top::{Thing as Renamed};";
        Library::of([
            ("lib", root),
            ("top", "use crate::low;"),
            ("low/mod", ""),
            ("low/part", code),
        ])
    };
    for code in [
        "use crate::{low::{self}, top::Thing};",
        "use crate::Renamed;",
        "fn f() { println!(\"{}\", super::super::top::f()); }",
    ] {
        assert_eq!(with(code).upward_imports(&["top", "low"]).len(), 1, "{code}");
        assert_eq!(with(code).circular_imports().len(), 2, "{code}");
    }
    let harmless = "// crate::top\nconst A: &str = \"crate::top\"; mod tests { use crate::top; }";
    assert_eq!(with(harmless).circular_imports(), [""; 0]);
}
