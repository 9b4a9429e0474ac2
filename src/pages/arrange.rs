//! The owner's decisions about pages. Each is written in front matter, so it lasts and travels.

use jiff::civil::Date;

use crate::store::lock::WriteLock;
use crate::store::root::Root;
use crate::store::topics::page::{self, Page};
use crate::store::{files, memory_file, roll, topics};
use crate::text::{front_matter, markdown, names};
use crate::{Error, Result};

/// What to do with a page.
#[derive(Debug, Clone)]
pub enum Arrangement {
    /// Adds another name for the page.
    Alias(String),
    /// Gives the page a new name and file. The old name still leads to it.
    Rename(String),
    /// Takes in the page of this name, with its text and its names.
    Join(String),
    /// Starts a page of this name, and moves the memories with these IDs to it.
    Split(String, Vec<String>),
}

/// Returns the path of the page that results. Its block is left to a refresh.
pub(crate) fn apply(
    root: &Root,
    _: &WriteLock,
    path: &str,
    arrangement: &Arrangement,
    today: Date,
) -> Result<String> {
    let page = read(root, path)?;
    roll::sign(root)?;
    match arrangement {
        Arrangement::Alias(name) => {
            free_path(root, name, &page)?;
            change(root, path, |page| with_names(page, std::slice::from_ref(name)))?;
            Ok(path.into())
        }
        Arrangement::Rename(name) => rename(root, &page, name),
        Arrangement::Join(name) => join(root, &page, name).map(|()| path.into()),
        Arrangement::Split(name, ids) => split(root, &page, name, ids, today),
    }
}

fn read(root: &Root, path: &str) -> Result<Page> {
    Ok(Page::read(path, &root.read_text(path)?.unwrap_or_default()))
}

fn change(root: &Root, path: &str, change: impl Fn(&Page) -> String) -> Result<()> {
    files::update(&root.prepare(path)?, |text| Ok(Some(change(&Page::read(path, text))))).map(drop)
}

/// The file for `name`. It is an error if the name leads to another page.
fn free_path(root: &Root, name: &str, page: &Page) -> Result<String> {
    let (found, own) = (topics::path_for(root, name)?, topics::file_for(name)?);
    let is_taken = |path: &String| *path != page.path && root.join(path).exists();
    match [found, own.clone()].into_iter().find(is_taken) {
        Some(other) => Err(Error::conflict(t!("{name:?} leads to {other} already", name, other))
            .hint(t!("choose another name, or make one page of the two with --join"))),
        None => Ok(own),
    }
}

fn is_same(a: &str, b: &str) -> bool {
    names::key(a) == names::key(b)
}

/// The page's text with `names` added to the owner's names for it.
fn with_names(page: &Page, names: &[String]) -> String {
    let mut aliases: Vec<String> = Vec::new();
    for name in page.aliases.iter().chain(names) {
        if !is_same(name, &page.name) && !aliases.iter().any(|own| is_same(own, name)) {
            aliases.push(name.clone());
        }
    }
    let learned = page.learned.iter().filter(|name| !names.iter().any(|own| is_same(own, name)));
    page.with_aliases(&aliases, &Vec::from_iter(learned.cloned()))
}

/// Renames a page. It is then the owner's, and stays when it is empty.
fn rename(root: &Root, page: &Page, name: &str) -> Result<String> {
    let path = free_path(root, name, page)?;
    change(root, &page.path, |page| {
        let text = page::with_list(&topics::with_key(&page.text, "name", name), page::FOUNDED, &[]);
        with_names(&Page::read(&path, &text), std::slice::from_ref(&page.name))
    })?;
    if path != page.path {
        files::rename(&root.join(&page.path), &root.join(&path))?;
    }
    Ok(path)
}

/// Joins another page to this one. The other's file is removed last, so a crash loses nothing.
fn join(root: &Root, page: &Page, name: &str) -> Result<()> {
    let path = topics::path_for(root, name)?;
    if path == page.path {
        return Err(Error::invalid(t!("{name:?} leads to {path} already", name, path)));
    } else if !root.join(&path).exists() {
        return Err(Error::not_found(t!("there is no topic {name:?}", name))
            .hint(t!("to add a name, use --alias")));
    }
    let other = read(root, &path)?;
    let theirs = memory_file::without_block(&other.text);
    let theirs = markdown::with_line_feeds(&theirs);
    let mut lines = Vec::from_iter(theirs.lines());
    let front = front_matter::take(&mut lines);
    let tags = (!front.tags.is_empty()).then(|| format!("#{}", front.tags.join(" #")));
    let described = front.described.into_iter().map(|(_, text)| text).chain(tags);
    let described = String::from_iter(described.map(|text| markdown::bullet(&text) + "\n"));
    let moved = format!("{described}\n{}", lines.join("\n").trim_start_matches('\n'));
    change(root, &page.path, |page| {
        let with = [&page.with[..], &other.with].concat();
        let without = Vec::from_iter(page.without.iter().filter(|id| !with.contains(id)).cloned());
        let text = with_names(page, &Vec::from_iter(other.own_names().cloned()));
        let text =
            page::with_list(&page::with_list(&text, page::WITH, &with), page::WITHOUT, &without);
        match moved.trim_matches('\n') {
            moved if text.contains(moved) => text,
            moved => format!(
                "{}\n\n## {}\n{moved}\n",
                text.trim_end_matches('\n'),
                markdown::escape_inline(&other.name)
            ),
        }
    })?;
    files::remove(&root.join(&path))
}

fn split(root: &Root, page: &Page, name: &str, ids: &[String], today: Date) -> Result<String> {
    let path = topics::file_for(name)?;
    if path == page.path || is_same(name, &page.name) {
        return Err(Error::invalid(t!("the new page needs a name of its own"))
            .hint(t!("such as \"{name} (work)\"", name)));
    }
    // A page that was split off earlier can be given more memories.
    let found = topics::path_for(root, name)?;
    let path = if found == page.path { path } else { found };
    change(root, &path, |new| {
        let text = if new.text.is_empty() {
            topics::opening(name, None, "reference", today)
        } else {
            new.text.clone()
        };
        let without = Vec::from_iter(new.without.iter().filter(|id| !ids.contains(id)).cloned());
        let text = page::with_list(&text, page::WITHOUT, &without);
        page::with_list(&text, page::WITH, &[&new.with[..], ids].concat())
    })?;
    change(root, &page.path, |page| {
        let others = |names: &[String]| {
            Vec::from_iter(names.iter().filter(|own| !is_same(own, name)).cloned())
        };
        let text = page.with_aliases(&others(&page.aliases), &others(&page.learned));
        page::with_list(&text, page::WITHOUT, &[&page.without[..], ids].concat())
    })?;
    Ok(path)
}
