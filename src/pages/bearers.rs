//! Which mentions are of one person or thing. Namesakes stay apart if anything distinguishes them.

use std::collections::{BTreeMap, HashMap};

use jiff::civil::Date;

use super::memories::PageMemories;
use crate::text::names::{self, Evidence, Mention, Tie, first_name};

/// Whoever or whatever bears a name.
#[derive(Debug, Clone)]
pub(super) struct Bearer {
    /// The bearer's names, in the order in which they were first used.
    pub names: Vec<String>,
    pub role: Option<Tie>,
    pub evidence: Evidence,
    /// The day of its first mention.
    pub since: Option<Date>,
}

pub(super) fn find(memories: &PageMemories) -> Vec<Bearer> {
    let mut bearers: Vec<Bearer> = Vec::new();
    let mut by_first_name: HashMap<String, Vec<usize>> = HashMap::new();
    // A replaced memory still shows who is who, but only the others teach a name or a role.
    let mut current: BTreeMap<usize, Bearer> = BTreeMap::new();
    for (_, memory) in memories.trusted() {
        for mention in memory.mentions.iter().filter(|mention| !mention.names.is_empty()) {
            let keys =
                Vec::from_iter(mention.names.iter().map(|name| first_name(name).to_lowercase()));
            let mut fitting = Vec::from_iter(
                keys.iter().filter_map(|key| by_first_name.get(key)).flatten().copied(),
            );
            fitting.sort_unstable();
            fitting.dedup();
            fitting.retain(|at| bearers[*at].may_be(mention));
            let surely = fitting.iter().copied().find(|at| bearers[*at].surely_is(mention));
            let at = match (surely, &fitting[..]) {
                (Some(at), _) | (None, &[at]) => at,
                (None, []) => {
                    let (evidence, since) = (mention.evidence, memory.item.date);
                    bearers.push(Bearer { names: Vec::new(), role: None, evidence, since });
                    bearers.len() - 1
                }
                (None, _) => continue,
            };
            bearers[at].absorb(mention);
            if !memory.is_replaced() {
                let unnamed = || Bearer { names: Vec::new(), role: None, ..bearers[at] };
                current.entry(at).or_insert_with(unnamed).absorb(mention);
            }
            for key in keys {
                let known = by_first_name.entry(key).or_default();
                known.extend((!known.contains(&at)).then_some(at));
            }
        }
    }
    let mut bearers = Vec::from_iter(current.into_values());
    for bearer in bearers.iter_mut().filter(|bearer| bearer.evidence == Evidence::Person) {
        let first = first_name(&bearer.names[0]).to_string();
        if !bearer.has(&first) && !names::is_general(&first) {
            bearer.names.push(first);
        }
    }
    bearers
}

pub(super) fn is_full_name(name: &str) -> bool {
    name.split(' ').filter(|word| !names::is_title(word)).count() > 1
}

impl Bearer {
    fn has(&self, name: &str) -> bool {
        self.names.iter().any(|own| own.to_lowercase() == name.to_lowercase())
    }

    fn may_be(&self, mention: &Mention) -> bool {
        let roles = self.role.as_ref().zip(mention.role.as_ref());
        let has_other_surname = |name: &String| {
            let is_namesake =
                |own: &String| is_full_name(own) && first_name(own) == first_name(name);
            is_full_name(name) && !self.has(name) && self.names.iter().any(is_namesake)
        };
        roles.is_none_or(|(own, other)| own.key == other.key)
            && !mention.names.iter().any(has_other_surname)
    }

    fn surely_is(&self, mention: &Mention) -> bool {
        self.role.is_some() && mention.role.is_some()
            || mention.names.iter().any(|name| is_full_name(name) && self.has(name))
    }

    fn absorb(&mut self, mention: &Mention) {
        for name in &mention.names {
            if !self.has(name) {
                self.names.push(name.clone());
            }
        }
        self.role = self.role.take().or(mention.role.clone());
        self.evidence = self.evidence.max(mention.evidence);
    }
}
