//! Which names lead to which page, and so which memories are about it.

use std::collections::{BTreeSet, HashMap, HashSet};

use jiff::civil::Date;

use super::bearers::{self, Bearer};
use super::memories::{PageMemories, PageMemory};
use crate::store::item::Kind;
use crate::store::topics::page::Page;
use crate::text::names::{self, Evidence, Tie};

/// A page, or someone or something that has none yet.
#[derive(Debug, Default)]
pub(super) struct Subject {
    /// Each name with its key.
    names: Vec<(String, String)>,
    /// Who the subject is known to be. The owner may have joined several bearers.
    pub bearers: Vec<Bearer>,
    /// The other names that its memories give it, and that nothing else has.
    pub learned: Vec<String>,
    pub members: BTreeSet<usize>,
}

/// A subject for each of `pages`, in their order, and then for each bearer that has no page.
pub(super) fn find(pages: &[Page], bearers: &[Bearer], memories: &PageMemories) -> Vec<Subject> {
    let mut subjects = Vec::from_iter(pages.iter().map(|page| {
        let names = page.own_names().filter(|_| !page.is_about_owner);
        Subject {
            names: names.map(|name| (name.clone(), names::key(name))).collect(),
            ..Subject::default()
        }
    }));
    let mut owners: HashMap<String, usize> = HashMap::new();
    for (at, subject) in subjects.iter().enumerate().rev() {
        owners.extend(subject.names.iter().map(|(_, key)| (key.clone(), at)));
    }
    seat(bearers, pages, &owners, &mut subjects);
    learn_names(pages, &owners, &mut subjects);
    let holders = holders(&subjects);
    let members =
        Vec::from_iter((0..subjects.len()).map(|at| members(at, &subjects, &holders, memories)));
    for (subject, members) in subjects.iter_mut().zip(members) {
        subject.members = members;
        subject
            .learned
            .retain(|name| holders.get(&names::key(name)).is_none_or(|all| all.len() == 1));
    }
    add_neighbours(&mut subjects, memories);
    for (subject, page) in subjects.iter_mut().zip(pages) {
        if page.is_about_owner {
            subject.members = about_owner(memories);
        }
        subject.members.extend(page.with.iter().flat_map(|id| memories.with_successors(id)));
        for at in page.without.iter().flat_map(|id| memories.with_successors(id)) {
            subject.members.remove(&at);
        }
    }
    subjects
}

/// What the owner has said of themselves, and how they want things.
pub(super) fn about_owner(memories: &PageMemories) -> BTreeSet<usize> {
    let is_about_them = |memory: &PageMemory| match memory.item.kind {
        Kind::Preference => true,
        Kind::Knowledge | Kind::Relationship => names::opens_with_owner(&memory.item.text),
        _ => false,
    };
    memories.trusted().filter(|(_, memory)| is_about_them(memory)).map(|(at, _)| at).collect()
}

/// Gives each bearer its page. A page under a bare name goes to the first bearer of that name.
fn seat(
    bearers: &[Bearer],
    pages: &[Page],
    owners: &HashMap<String, usize>,
    subjects: &mut Vec<Subject>,
) {
    let mut qualified = HashMap::new();
    for (at, page) in pages.iter().enumerate() {
        qualified.extend(page.own_names().filter_map(|name| Some((with_role(name)?, at))));
    }
    let mut taken = HashSet::new();
    for bearer in bearers {
        let owner = |name: &String| owners.get(&names::key(name)).copied();
        let role = bearer.role.as_ref();
        let by_role =
            || bearer.names.iter().find_map(|name| qualified.get(&(names::key(name), role?.key)));
        let by_full_name =
            || bearer.names.iter().filter(|name| bearers::is_full_name(name)).find_map(owner);
        let by_name = || {
            bearer.names.iter().filter(|name| !taken.contains(&names::key(name))).find_map(owner)
        };
        // A page such as "my mum" was there before her name was known.
        let by_role_alone = || {
            let role = role.filter(|role| !role.is_shared)?;
            let is_alone = bearers.iter().filter(|other| other.has_role(role)).count() == 1;
            owner(&role.name())
                .filter(|at| is_alone && subjects[*at].names[0].1 == names::key(&role.name()))
        };
        match by_role().copied().or_else(by_full_name).or_else(by_name).or_else(by_role_alone) {
            Some(at) => {
                taken.extend(
                    bearer
                        .names
                        .iter()
                        .filter(|name| owner(name) == Some(at))
                        .map(|name| names::key(name)),
                );
                subjects[at].bearers.push(bearer.clone());
            }
            None => subjects.push(Subject { bearers: vec![bearer.clone()], ..Subject::default() }),
        }
    }
}

/// The name and the role in "Sam (colleague)".
fn with_role(name: &str) -> Option<(String, &'static str)> {
    let (name, role) = name.strip_suffix([')', '）'])?.rsplit_once(['(', '（'])?;
    Some((names::key(name), Tie::named(role)?.key))
}

fn learn_names(pages: &[Page], owners: &HashMap<String, usize>, subjects: &mut [Subject]) {
    let is_seated = Vec::from_iter(subjects.iter().map(|subject| !subject.bearers.is_empty()));
    for (at, subject) in subjects.iter_mut().enumerate() {
        let roles = subject.bearers.iter().filter_map(|bearer| bearer.role.as_ref());
        let roles = roles.filter(|role| !role.is_shared).map(|role| (role.name(), true));
        let used = subject
            .bearers
            .iter()
            .flat_map(|bearer| &bearer.names)
            .map(|name| (name.clone(), false));
        for (name, is_role) in Vec::from_iter(used.chain(roles)) {
            let key = names::key(&name);
            // The owner gave the name to another page, and no namesake explains that.
            let is_split_off = owners.get(&key).is_some_and(|owner| is_role || !is_seated[*owner]);
            if is_split_off || subject.names.iter().any(|(_, own)| *own == key) {
                continue;
            }
            subject.learned.push(name.clone());
            if pages.get(at).is_none_or(|page| !page.refuses(&name)) {
                subject.names.push((name, key));
            }
        }
    }
}

/// The subjects that answer to each key.
fn holders(subjects: &[Subject]) -> HashMap<String, Vec<usize>> {
    let mut holders: HashMap<String, Vec<usize>> = HashMap::new();
    for (at, subject) in subjects.iter().enumerate() {
        for key in HashSet::<&String>::from_iter(subject.keys()) {
            holders.entry(key.clone()).or_default().push(at);
        }
    }
    holders
}

fn members(
    at: usize,
    subjects: &[Subject],
    holders: &HashMap<String, Vec<usize>>,
    memories: &PageMemories,
) -> BTreeSet<usize> {
    let (subject, mut members) = (&subjects[at], BTreeSet::new());
    for (name, key) in subject.names.iter().filter(|(name, _)| name.chars().nth(1).is_some()) {
        let rivals = Vec::from_iter(
            holders[key].iter().filter(|other| **other != at).map(|other| &subjects[*other]),
        );
        let is_its = |memory: &PageMemory| {
            // "Sam" is not named by the first word of "Sam Lee", who is someone else.
            let used = memory.mentions.iter().flat_map(|mention| &mention.names);
            let is_anothers = |used: &&String| {
                let longer = names::key(used);
                longer != *key
                    && longer.contains(key)
                    && holders.get(&longer).is_some_and(|all| !all.contains(&at))
            };
            let longer = used
                .filter(|used| used.len() > name.len() && subject.is_person())
                .filter(is_anothers)
                .count();
            let said =
                || names::searchable(&memory.item.summary(), &[]).matches(key.trim_end()).count();
            (longer == 0 || said() > longer)
                && (rivals.is_empty() || subject.is_meant(memory, &rivals))
        };
        members.extend(memories.holding(key).filter(|member| is_its(&memories.all[*member])));
    }
    members
}

/// A memory that names nobody, such as "She is six", is about the person that its message names.
fn add_neighbours(subjects: &mut [Subject], memories: &PageMemories) {
    let mut by_message: HashMap<&str, BTreeSet<usize>> = HashMap::new();
    for (at, subject) in subjects.iter().enumerate().filter(|(_, subject)| subject.is_person()) {
        for cite in subject.members.iter().flat_map(|member| &memories.all[*member].item.cites) {
            by_message.entry(cite).or_default().insert(at);
        }
    }
    for (member, memory) in memories.all.iter().enumerate() {
        let named = memory.item.cites.first().and_then(|cite| by_message.get(cite.as_str()));
        if let Some(at) = named.filter(|all| all.len() == 1).and_then(BTreeSet::first)
            && names::opens_with_pronoun(&memory.item.text)
        {
            subjects[*at].members.insert(member);
        }
    }
}

impl Bearer {
    pub fn has_role(&self, role: &Tie) -> bool {
        self.role.as_ref().is_some_and(|own| own.key == role.key)
    }
}

impl Subject {
    pub fn is_person(&self) -> bool {
        self.bearers.iter().any(|bearer| bearer.evidence == Evidence::Person)
    }

    pub fn keys(&self) -> impl Iterator<Item = &String> {
        self.names.iter().map(|(_, key)| key)
    }

    fn since(&self) -> Option<Date> {
        self.bearers.iter().filter_map(|bearer| bearer.since).min()
    }

    /// Whether a name that `rivals` share means this subject. An ambiguous memory is on no page.
    fn is_meant(&self, memory: &PageMemory, rivals: &[&Self]) -> bool {
        let is_told = |subject: &Self| {
            let named = memory.mentions.iter().filter(|mention| !mention.names.is_empty());
            let mut roles = named.filter_map(|mention| mention.role.as_ref());
            roles.any(|role| subject.bearers.iter().any(|bearer| bearer.has_role(role)))
        };
        let is_later = |rival: &&Self| rival.since() > memory.item.date && !is_told(rival);
        // The owner may give one name to several pages.
        is_told(self) || rivals.iter().all(is_later) || self.bearers.is_empty()
    }
}
