//! Which subjects get a page. A junk page is told in every conversation, so this errs towards none.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet, HashSet};

use super::bearers::{self, Bearer};
use super::memories::{PageMemories, PageMemory};
use super::subjects::Subject;
use crate::store::told::EVERYWHERE;
use crate::store::topics::page::Page;
use crate::text::names::{self, Evidence};

/// Past this many pages, only people get new ones.
const MOST_PAGES: usize = 60;
const FEWEST_LINES: usize = 2;
/// Among at least this many memories, a word that more than a third of them have is no subject.
const MANY_MEMORIES: usize = 40;
const NAME_CHARACTERS: usize = 40;

/// What makes something a subject, the strongest reason first.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Reason {
    Person,
    Tag,
    Heading,
    Name,
    Word,
}

pub(super) struct NewSubject {
    pub name: String,
    pub members: BTreeSet<usize>,
    reason: Reason,
}

impl NewSubject {
    pub fn is_person(&self) -> bool {
        self.reason == Reason::Person
    }

    fn recurs(&self, memories: &PageMemories) -> bool {
        let members = || {
            self.members.iter().map(|at| &memories.all[*at]).filter(|memory| memory.is_trusted())
        };
        let occasions = HashSet::<_>::from_iter(members().map(PageMemory::occasion)).len();
        let is_rare =
            memories.all.len() < MANY_MEMORIES || 3 * self.members.len() <= memories.all.len();
        let is_enough = match self.reason {
            Reason::Person | Reason::Tag => true,
            Reason::Heading => occasions >= 2 && is_rare,
            Reason::Name | Reason::Word => occasions >= 3 && is_rare,
        };
        is_enough && members().filter(|memory| memory.holds).count() >= FEWEST_LINES
    }
}

/// The subjects to found pages for. `subjects` starts with those of `pages`.
pub(super) fn choose(
    pages: &[Page],
    subjects: &[Subject],
    memories: &PageMemories,
) -> Vec<NewSubject> {
    let (paged, unpaged) = subjects.split_at(pages.len());
    let mut candidates = Vec::from_iter(unpaged.iter().map(|subject| of_bearer(subject, subjects)));
    candidates.extend(by_structure(subjects, memories));
    candidates.retain(|candidate| {
        (2..=NAME_CHARACTERS).contains(&candidate.name.chars().count())
            && !names::is_general(&candidate.name)
            && candidate.recurs(memories)
    });
    // Of two words with the same memories, the longer is the whole name.
    candidates.sort_by_cached_key(|it| {
        (it.reason, Reverse((it.members.len(), it.name.len())), it.name.clone())
    });
    let is_subject = |(page, _): &(&Page, &Subject)| !page.is_about_owner;
    let mut covered = Vec::from_iter(
        pages.iter().zip(paged).filter(is_subject).map(|(_, it)| it.members.clone()),
    );
    candidates.retain(|candidate| {
        let covers = |page: &BTreeSet<usize>| {
            3 * page.intersection(&candidate.members).count() >= 2 * candidate.members.len()
        };
        let is_new =
            candidate.is_person() || covered.len() < MOST_PAGES && !covered.iter().any(covers);
        covered.extend(is_new.then(|| candidate.members.clone()));
        is_new
    });
    candidates
}

fn of_bearer(subject: &Subject, all: &[Subject]) -> NewSubject {
    let bearer = &subject.bearers[0];
    let reason = match bearer.evidence {
        Evidence::Person => Reason::Person,
        Evidence::Name => Reason::Name,
        Evidence::Opening => Reason::Word,
    };
    let first = &bearer.names[0];
    let bears_it = |other: &&Bearer| other.names.contains(first);
    let has_namesake = || all.iter().flat_map(|other| &other.bearers).filter(bears_it).count() > 1;
    let name = match (bearer.names.iter().find(|name| bearers::is_full_name(name)), &bearer.role) {
        _ if subject.members.len() < FEWEST_LINES || !has_namesake() => first.clone(),
        (Some(full), _) if full != first => full.clone(),
        (_, Some(role)) if first.starts_with(names::is_han) => format!("{first}（{}）", role.word),
        (_, Some(role)) => format!("{first} ({})", role.word),
        _ => first.clone(),
    };
    NewSubject { name, members: subject.members.clone(), reason }
}

/// Roles with no name, tags, headings, and the words that stand where a subject does.
fn by_structure(subjects: &[Subject], memories: &PageMemories) -> Vec<NewSubject> {
    let bearers = Vec::from_iter(subjects.iter().flat_map(|subject| &subject.bearers));
    let named = HashSet::<String>::from_iter(
        bearers
            .iter()
            .filter(|bearer| bearer.evidence == Evidence::Person)
            .flat_map(|bearer| &bearer.names)
            .map(|name| names::key(name)),
    );
    let mut places: BTreeMap<(Reason, String), (String, BTreeSet<usize>)> = BTreeMap::new();
    for (at, PageMemory { item, mentions, .. }) in memories.trusted() {
        let roles = mentions.iter().filter_map(|mention| mention.role.as_ref());
        let roles = roles
            .filter(|role| !role.is_shared && !bearers.iter().any(|bearer| bearer.has_role(role)));
        let tags = item.tags.iter().filter(|tag| *tag != EVERYWHERE);
        let found = (roles.map(|role| (Reason::Person, role.name())))
            .chain(tags.map(|tag| (Reason::Tag, tag.clone())))
            .chain(item.subject().map(|heading| (Reason::Heading, heading.into())))
            .chain(names::things(&item.text).into_iter().map(|word| (Reason::Word, word)));
        for (reason, name) in found {
            places
                .entry((reason, names::key(&name)))
                .or_insert((name, BTreeSet::new()))
                .1
                .insert(at);
        }
    }
    let paged = HashSet::<&String>::from_iter(subjects.iter().flat_map(Subject::keys));
    let candidate =
        |((reason, key), (name, places)): ((Reason, String), (String, BTreeSet<usize>))| {
            let is_taken = named.contains(&key) || reason == Reason::Person && paged.contains(&key);
            let members =
                BTreeSet::from_iter(memories.holding(&key).take_while(|_| places.len() > 1));
            // A real subject often stands in a subject's place, a mere verb or adjective seldom.
            let is_placed = reason != Reason::Word || 5 * places.len() >= 2 * members.len();
            (!is_taken && is_placed).then_some(NewSubject { name, members, reason })
        };
    places.into_iter().filter_map(candidate).collect()
}
