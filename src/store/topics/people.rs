//! The people that a memory names.

use crate::store::item::{Item, Kind, same_tag};
use crate::text::names::{self, Evidence, Mention};

/// A longer title is a sentence, not a name.
const NAME_WORDS: usize = 3;
const NAME_BYTES: usize = 30;

impl Item {
    /// The names in the item. A relationship's title or opening name is taken for a person.
    pub(crate) fn mentions(&self) -> Vec<Mention> {
        let mut mentions = self.mentions_in_text();
        if self.kind != Kind::Relationship {
            return mentions;
        }
        let title = self.title.trim();
        let is_name = title.len() <= NAME_BYTES && title.split(' ').count() <= NAME_WORDS;
        if self.has_own_title() && is_name && !names::is_general(title) {
            let evidence = Evidence::Person;
            mentions.insert(
                0,
                Mention { names: vec![title.into()], role: None, evidence, is_first: true },
            );
        } else if let Some(first) = mentions.first_mut().filter(|first| first.is_first) {
            first.evidence = Evidence::Person;
        }
        mentions
    }

    /// Tags the item with the people it names. A fact about one of them becomes a relationship.
    pub(crate) fn file_under_people(&mut self) {
        let is_about = |person: &Mention| person.is_first || person.role.is_some();
        if self.kind == Kind::Knowledge && people(&self.text).iter().any(is_about) {
            self.kind = Kind::Relationship;
        }
        self.add_tags(name_tags(&self.text));
    }

    /// Removes the tags of the people whom the `earlier` text named and the current text doesn't.
    pub(crate) fn untag_people_of(&mut self, earlier: &str) {
        if self.tags.is_empty() || earlier == self.text {
            return;
        }
        let text = names::searchable(&self.text, &[]);
        for gone in name_tags(earlier).filter(|tag| !text.contains(&names::key(tag))) {
            self.tags.retain(|tag| !same_tag(tag, &gone));
        }
    }
}

fn people(text: &str) -> Vec<Mention> {
    let mut mentions = names::mentions(text);
    mentions.retain(|mention| mention.evidence == Evidence::Person && !mention.names.is_empty());
    mentions
}

fn name_tags(text: &str) -> impl Iterator<Item = String> + use<> {
    people(text).into_iter().map(|person| person.names[0].replace('.', "").replace(' ', "-"))
}
