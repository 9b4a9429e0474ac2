//! A page for each person, project or thing: a topic whose block says what holds about it now.
//!
//! Nothing is kept between runs. The subjects are worked out from the memories and from the topics'
//! front matter, which is where the owner's decisions are.

pub(crate) mod arrange;
mod bearers;
mod founding;
mod listing;
mod memories;
mod old_copies;
mod subjects;
pub(crate) mod summary;

use std::collections::BTreeSet;

use jiff::civil::Date;

use self::listing::Listing;
use self::memories::PageMemories;
use self::subjects::Subject;
use crate::store::item::Item;
use crate::store::lock::WriteLock;
use crate::store::root::Root;
use crate::store::shelf::{LazyShelf, Shelf};
use crate::store::topics::page::{self, CitingLine, Page};
use crate::store::{files, memory_file, roll, topics};
use crate::text::front_matter;
use crate::{ErrorKind, Result};

/// The owner gets a page once there is this much to sum up.
const FEWEST_ABOUT_OWNER: usize = 3;

/// What became of the pages.
#[derive(Debug, Default)]
pub(crate) struct Rewritten {
    pub is_changed: bool,
    /// After a merge: for each page, how many of its memories are from the days that were merged.
    pub recent: Vec<usize>,
    pub warnings: Vec<String>,
}

/// Every page, with the memories that are about it.
struct Book<'a> {
    root: &'a Root,
    today: Date,
    memories: PageMemories,
    pages: Vec<Page>,
    /// The pages' subjects, and then the subjects that have no page.
    subjects: Vec<Subject>,
}

/// Founds the pages that are due, and gives every topic its block.
pub(crate) fn merge(
    root: &Root,
    _: &WriteLock,
    about_owner: bool,
    first: Date,
    today: Date,
) -> Result<Rewritten> {
    let (pages, problems) = page::all(root)?;
    let mut book = Book::open(root, pages, &Shelf::load(root)?.items, today)?;
    book.found(about_owner)?;
    let mut rewritten = book.write(|_| true)?;
    rewritten.warnings.extend(problems);
    for (_, subject) in book.pages.iter().zip(&book.subjects).filter(|(page, _)| !page.is_off) {
        let holding = book.holding(&subject.members);
        rewritten.recent.push(holding.iter().filter(|item| item.date >= Some(first)).count());
    }
    Ok(rewritten)
}

/// Brings the existing blocks up to date, and those of the pages at `paths`.
pub(crate) fn refresh(
    root: &Root,
    _: &WriteLock,
    shelf: &LazyShelf,
    paths: &[&str],
    today: Date,
) -> Result<Rewritten> {
    let is_kept =
        |page: &Page| page.is_founded || page.has_block() || paths.contains(&page.path.as_str());
    let (pages, _) = page::all(root)?;
    if !pages.iter().any(is_kept) {
        return Ok(Rewritten::default());
    }
    Book::open(root, pages, shelf.items()?, today)?.write(is_kept)
}

impl<'a> Book<'a> {
    fn open(root: &'a Root, pages: Vec<Page>, items: &[Item], today: Date) -> Result<Self> {
        let memories = PageMemories::of(root, items, today)?;
        let subjects = subjects::find(&pages, &bearers::find(&memories), &memories);
        Ok(Self { root, today, memories, pages, subjects })
    }

    fn found(&mut self, about_owner: bool) -> Result<()> {
        let chosen = founding::choose(&self.pages, &self.subjects, &self.memories).into_iter();
        let mut new =
            Vec::from_iter(chosen.map(|it| {
                (if it.is_person() { "person" } else { "reference" }, it.name, it.members)
            }));
        if about_owner && !self.pages.iter().any(|page| page.is_about_owner) {
            let members = subjects::about_owner(&self.memories);
            let holding = self.holding(&members);
            let name = t!(in listing::language_of(&holding), "About me");
            new.extend(
                (holding.len() >= FEWEST_ABOUT_OWNER)
                    .then(|| (page::OWNER, name.into(), members.clone())),
            );
        }
        let before = self.pages.len();
        for (topic_type, name, members) in new {
            let Ok(path) = topics::path_for(self.root, &name) else { continue };
            if self.root.join(&path).exists() || self.pages.iter().any(|page| page.path == path) {
                continue;
            }
            // The page is dated by its first memory, so that two machines create the same file.
            let created = members
                .iter()
                .find_map(|at| self.memories.all[*at].item.date)
                .unwrap_or(self.today);
            let text = topics::with_key(
                &topics::opening(&name, None, topic_type, created),
                page::FOUNDED,
                "otolith",
            );
            self.pages.push(Page::read(&path, &text));
        }
        if self.pages.len() > before {
            self.subjects =
                subjects::find(&self.pages, &bearers::find(&self.memories), &self.memories);
        }
        Ok(())
    }

    fn holding(&self, members: &BTreeSet<usize>) -> Vec<&Item> {
        let memories = members.iter().map(|at| &self.memories.all[*at]);
        memories.filter(|memory| memory.holds).map(|memory| &memory.item).collect()
    }

    fn listing(&self, at: usize, page: &Page) -> Listing {
        let holding =
            if page.is_off { Vec::new() } else { self.holding(&self.subjects[at].members) };
        Listing::of(page, &holding, self.today)
    }

    /// Writes the wanted pages. It goes on past a failure, or the others might keep a private line.
    fn write(&self, is_wanted: impl Fn(&Page) -> bool) -> Result<Rewritten> {
        let (mut rewritten, mut failure) = (Rewritten::default(), None);
        for at in (0..self.pages.len()).filter(|at| is_wanted(&self.pages[*at])) {
            match self.write_page(at, None) {
                Ok(is_changed) => rewritten.is_changed |= is_changed,
                Err(error) if error.kind() == ErrorKind::Io => failure = failure.or(Some(error)),
                Err(error) => rewritten.warnings.push(error.to_string()),
            }
        }
        if rewritten.is_changed {
            roll::sign(self.root)?;
        }
        failure.map_or(Ok(rewritten), Err)
    }

    /// Writes one page, and returns whether its file changed.
    fn write_page(&self, at: usize, summary: Option<&[CitingLine]>) -> Result<bool> {
        let (known, subject) = (&self.pages[at], &self.subjects[at]);
        let mut is_spent = false;
        let path = self.root.prepare(&known.path)?;
        let changed = files::update(&path, |text| {
            let is_new = text.is_empty() && known.is_founded;
            let page = Page::read(&known.path, if is_new { &known.text } else { text });
            let text = old_copies::given_way(self.root, &page, &subject.members, &self.memories);
            let page = Page::read(&page.path, text.as_deref().unwrap_or_default());
            let listing = self.listing(at, &page);
            is_spent = text.is_none() || listing.lines.is_empty() && !page.is_owners();
            // A file of the owner's that has no front matter is given none.
            let has_front =
                !front_matter::take(&mut Vec::from_iter(page.text.lines())).lines.is_empty();
            let learned = if has_front && !page.is_off { &subject.learned[..] } else { &[] };
            let text = memory_file::with_block(
                &page.with_aliases(&page.aliases, learned),
                &listing.block(&page, summary),
            );
            Ok((!is_spent && !text.is_empty()).then_some(text))
        })?;
        // Even the page's name came from memories that may have become private, or been forgotten.
        if is_spent && path.exists() {
            return files::remove(&path).map(|()| true);
        }
        Ok(changed)
    }
}
