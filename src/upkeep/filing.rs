//! Which topic an entry of the week belongs in.

use std::collections::{HashMap, HashSet};

use crate::promote::Candidate;
use crate::store::daily_log::Category;
use crate::store::item::tag_key;
use crate::store::root;
use crate::store::topics::Topic;
use crate::text::language::Language;

pub(super) struct Filing<'a> {
    /// Those that name a subject, each with its name as a tag and as words.
    topics: Vec<(&'a Topic, String, String)>,
    /// The different texts that have each tag.
    tagged: HashMap<String, HashSet<&'a str>>,
    language: Language,
}

impl<'a> Filing<'a> {
    pub fn new(topics: &'a [Topic], week: &'a [Candidate], language: Language) -> Self {
        let is_general = |topic: &&Topic| {
            let mut general =
                Category::ALL.iter().filter_map(|category| general_topic(*category, language));
            general.any(|(name, _)| name == topic.name)
        };
        let named = topics.iter().filter(|topic| !is_general(topic));
        let topics =
            named.map(|topic| (topic, tag_key(&topic.name), as_words(&topic.name))).collect();
        let mut tagged: HashMap<String, HashSet<&str>> = HashMap::new();
        for entry in week {
            for tag in &entry.tags {
                tagged.entry(tag_key(tag)).or_default().insert(&entry.text);
            }
        }
        Self { topics, tagged, language }
    }

    /// The name and description of a topic that the entry names; else of a tag that recurs this
    /// week; else of the topic for its category.
    pub fn topic_for(&self, entry: &Candidate) -> Option<(String, String)> {
        let (text, tags) =
            (as_words(&entry.summary()), Vec::from_iter(entry.tags.iter().map(|tag| tag_key(tag))));
        let named = self
            .topics
            .iter()
            .filter(|(_, tag, words)| tags.contains(tag) || mentions(&text, words));
        if let Some((topic, ..)) = named.max_by_key(|(topic, ..)| topic.name.len()) {
            return Some((root::file_stem(&topic.path).into(), String::new()));
        }
        let recurs = |key: &String| {
            !["public", "important"].contains(&key.as_str())
                && self.tagged.get(key).is_some_and(|texts| texts.len() > 1)
        };
        if let Some((tag, _)) = entry.tags.iter().zip(&tags).find(|(_, key)| recurs(key)) {
            let description =
                self.language.pick(format!("Notes tagged {tag}"), format!("标签为 {tag} 的记录"));
            return Some((tag.to_lowercase(), description));
        }
        general_topic(entry.category, self.language)
            .map(|(name, description)| (name.into(), description.into()))
    }
}

/// Finished work with no subject stays in its log: a list of all of it would be one more log.
fn general_topic(category: Category, language: Language) -> Option<(&'static str, &'static str)> {
    match category {
        Category::Decision => {
            Some(language.pick(("decisions", "What was decided, by day"), ("决策", "历次决定")))
        }
        Category::Finding => {
            Some(language.pick(("findings", "What was found out, by day"), ("发现", "历次发现")))
        }
        Category::Config => {
            Some(language.pick(("config", "Changed settings, by day"), ("配置", "历次配置变更")))
        }
        _ => None,
    }
}

fn as_words(text: &str) -> String {
    text.to_lowercase().replace('-', " ")
}

/// As whole words, where the script has them: `nas` is not in `dynasty`.
fn mentions(text: &str, name: &str) -> bool {
    let is_edge = |c: Option<char>| c.is_none_or(|c| !c.is_ascii_alphanumeric());
    let stands_alone = |(at, _): (usize, &str)| {
        !name.is_ascii()
            || is_edge(text[..at].chars().next_back())
                && is_edge(text[at + name.len()..].chars().next())
    };
    text.contains(name) && name.chars().count() > 1 && text.match_indices(name).any(stands_alone)
}
