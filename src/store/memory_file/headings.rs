//! The names that the owner gave the sections of `MEMORY.md`, which otolith's sections take too.

use crate::messages::Language;
use crate::store::item::{Item, Kind};
use crate::text::{markdown, words};

const MILESTONES: &str = "milestone|achievement|里程碑|大事记";
const DECISIONS: &str = "decision|决策|决定";
const EVENTS: &str = "event|timeline|事件";
pub(super) const TOPICS: &str = "topics|主题|专题";
/// A heading longer than this names one subject, not a section.
const MOST_WORDS: usize = 4;
const MOST_BYTES: usize = 36;

pub(super) struct Headings<'a>(Vec<(&'a str, String)>);

impl<'a> Headings<'a> {
    /// The section headings of `text`, below its title and outside code.
    pub fn of(text: &'a str) -> Self {
        let mut is_code = false;
        let prose = text.lines().filter(|line| {
            is_code ^= line.starts_with("```") || line.starts_with("~~~");
            !is_code
        });
        let headings = prose.filter_map(markdown::heading).filter(|(level, heading)| {
            *level > 1
                && heading.len() <= MOST_BYTES
                && heading.split(' ').count() <= MOST_WORDS
                && !heading.contains("<!--")
        });
        Self(
            headings
                .map(|(_, heading)| (heading, words::simplified(heading).to_lowercase()))
                .collect(),
        )
    }

    /// The first heading that has one of the `|`-separated words.
    pub fn with(&self, words: &str) -> Option<&'a str> {
        let has = |heading: &str, word: &str| {
            let starts_word = |(at, _)| !heading[..at].ends_with(|c: char| c.is_ascii_alphabetic());
            heading.match_indices(word).any(starts_word)
        };
        let found = self.0.iter().find(|(_, plain)| words.split('|').any(|word| has(plain, word)));
        found.map(|(heading, _)| *heading)
    }

    pub fn over(&self, item: &Item, language: Language) -> &'a str {
        let choices: &[&str] = match item.kind {
            Kind::Event if item.has_tag("milestone") => &[MILESTONES, EVENTS],
            Kind::Event => &[DECISIONS, EVENTS, MILESTONES],
            Kind::Lesson => &["lesson|learnings|教训|经验|踩坑"],
            Kind::Preference => &["preference|偏好|喜好"],
            Kind::Relationship => &["people|contacts|relationships|人物|联系人|人际"],
            Kind::Task => &["tasks|todo|to-do|to do|open loops|待办|任务"],
            Kind::Knowledge => &["knowledge|facts|知识|事实"],
            Kind::Skill => &["skills|how-to|技能"],
            Kind::Persona => &["personality|人设"],
        };
        choices.iter().find_map(|words| self.with(words)).unwrap_or(item.kind.heading(language))
    }
}
