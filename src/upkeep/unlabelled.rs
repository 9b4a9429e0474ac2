//! The category of a log's line that no checkbox, heading or label gives one.
//!
//! Much of a real log is an agent's hourly rounds, so here the built-in judge is held to more.

use std::collections::HashMap;

use crate::judge::{self, Role, Turn};
use crate::store::daily_log::Category;
use crate::store::document::Passage;

/// A line that one file has this often, but for its numbers, is a routine check.
const ROUTINE: usize = 3;
const ROUNDS: &str = "heartbeat|心跳";
/// Tasks and lessons are put before the agent every day, so they need a word that says so.
const PENDING: &str = "need to|needs to|have to|has to|must |todo|to do|remind|remember to|waiting|\
    follow up|follow-up|not yet|still |blocked|due |待|需|还没|尚未|记得|提醒|要";
const LESSON: &str = "lesson|learn|never |always |should |mistake|next time|don't |do not |\
    教训|下次|以后|今后|不要|别再|不能|务必|踩坑";

pub(super) struct Unlabelled {
    /// How many of the file's lines have each wording.
    wordings: HashMap<String, usize>,
}

impl Unlabelled {
    pub fn among(passages: &[Passage]) -> Self {
        let mut wordings = HashMap::new();
        passages.iter().for_each(|passage| *wordings.entry(wording(passage)).or_default() += 1);
        Self { wordings }
    }

    /// A log is mostly the agent's words, so nothing unlabelled in it counts as the owner's preference.
    pub fn category(&self, passage: &Passage, text: &str) -> Option<Category> {
        if self.wordings.get(&wording(passage)) >= Some(&ROUTINE)
            || passage.headings.iter().any(|heading| has(heading, ROUNDS))
        {
            return None;
        }
        let by = |role| judge::builtin::judge(&[Turn::new(role, text)], 0);
        let proposals = by(Role::Owner).into_iter().chain(by(Role::Assistant));
        proposals.map(|proposal| proposal.category).find(|category| match category {
            Category::Pending => has(text, PENDING),
            Category::Lesson => has(text, LESSON),
            Category::Preference | Category::Fact => false,
            _ => true,
        })
    }
}

fn wording(passage: &Passage) -> String {
    passage.text.replace(|c: char| !c.is_alphabetic(), "")
}

fn has(text: &str, words: &str) -> bool {
    let text = text.to_lowercase();
    words.split('|').any(|word| text.contains(word))
}
