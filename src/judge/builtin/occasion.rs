//! The neighbours that one of the owner's statements needs in order to stand alone.

use super::Category;
use super::owner::OwnerMessage;
use super::prose::{BlockKind, Sentence};
use super::wording::by_wording;

impl OwnerMessage<'_> {
    /// The sentence that says when a rule applies, or who a pronoun is.
    pub fn occasion(
        &self,
        at: usize,
        statement: &Sentence,
        category: Category,
    ) -> Option<(usize, &Sentence)> {
        let before = self.sentences[..at].last();
        if statement.opens_with("pronoun") || statement.has("anaphor") {
            let before = before.map(|before| (self.turn, before));
            let earlier = self.earlier.filter(|_| statement.has("relative"));
            return before.or(earlier).filter(|(_, before)| before.substance() > 0);
        }
        if category != Category::Preference {
            return None;
        }
        let is_rule = |other: &Sentence| by_wording(other).is_some_and(|(own, _)| own == category);
        let is_sibling = |other: &Sentence| {
            is_rule(other) && !other.leads_on() || other.block == BlockKind::Item
        };
        let Some(opening) = self.sentences[..at].iter().rfind(|other| !is_sibling(other)) else {
            let sets_occasion = |last: &Sentence| {
                last.has("occasion") && !last.is_question() && !is_rule(last) && !last.has("order")
            };
            return self
                .earlier
                .filter(|(_, last)| sets_occasion(last) && !statement.has("occasion"));
        };
        let is_named = opening.leads_on() || opening.has("occasion") && !opening.is_question();
        // A bare "always" is about whatever the owner was speaking of.
        let is_implied = statement.opens_with("rule")
            && !statement.has("occasion")
            && !opening.is_question()
            && (!opening.has_any(&["order", "request"]) || opening.has_any(&["kin", "person"]))
            && !opening.has_any(&["identity", "pleasantry"])
            && opening.substance() >= 2;
        let says_nothing = opening.has_any(&["profile", "remember"]) && !opening.has("occasion");
        ((is_named || is_implied || statement.has("pointer"))
            && !says_nothing
            && opening.substance() > 0)
            .then_some((self.turn, opening))
    }

    /// The few words after a rule that say what to do instead.
    pub fn sequel(&self, at: usize, category: Category) -> Option<&Sentence> {
        self.sentences.get(at + 1).filter(|next| {
            category == Category::Preference
                && next.line == self.sentences[at].line
                && next.opens_with("order")
                && (1..=3).contains(&next.substance())
                && !next.has_any(&["once", "pointer"])
                && !next.is_question()
                && self.sentences[at].has("norm")
        })
    }
}
