//! The owner's lasting statements.

use super::prose::{BlockKind, Sentence};
use super::wording::{by_wording, remembered, statement_in};
use super::{Category, Pick, classifier};
use crate::text::preference;

/// In bytes. A longer message is a brief for one task, whose "always" may end with the task.
const LONGEST_REMARK: usize = 700;
/// In bytes. A longer message may be a pasted document, in which only a "remember" is sure.
const LONGEST_OWN_MESSAGE: usize = 2_500;
/// In characters. A statement is kept whole or not at all.
const LONGEST_STATEMENT: usize = 500;
const MOST_PER_MESSAGE: usize = 12;
/// The classes of words that make a statement last, even beside a word such as "today".
const LASTING: [&str; 2] = ["henceforth", "identity"];
const COMPLAINTS: [&str; 2] = ["rebuke", "repetition"];

/// One message of the owner's, in their own voice.
pub(super) struct OwnerMessage<'a> {
    pub turn: usize,
    pub sentences: &'a [Sentence],
    /// The turn and last sentence of the owner's message before it.
    pub earlier: Option<(usize, &'a Sentence)>,
    /// Whether the agent went to work on the message, which makes it a request.
    pub was_acted_on: bool,
    /// Whether the agent answered at length, which makes it a question.
    pub was_answered: bool,
    /// Whether the agent said that it would remember the message.
    pub was_noted: bool,
}

struct OwnerStatement {
    statement: Sentence,
    category: Category,
    sure: bool,
}

impl OwnerMessage<'_> {
    pub fn statements(&self) -> Vec<Pick> {
        let mut picks: Vec<Pick> = Vec::new();
        for (at, sentence) in self.sentences.iter().enumerate() {
            let Some(OwnerStatement { statement, category, sure }) =
                self.asked_for(at).or_else(|| self.read(at))
            else {
                continue;
            };
            let mut pick = Pick::new(category);
            let occasion = self.occasion(at, &statement, category);
            if let Some((turn, occasion)) = occasion {
                pick.add(turn, occasion);
            }
            pick.add(self.turn, &statement);
            if let Some(sequel) = self.sequel(at, category) {
                pick.add(self.turn, sequel);
            }
            pick.sure = sure;
            pick.everywhere = category == Category::Preference
                && occasion.is_none()
                && preference::is_about_answers(&statement.text);
            pick.correction = matches!(category, Category::Preference | Category::Lesson)
                && (sentence.has_any(&COMPLAINTS)
                    || self.sentences[0].has_any(&COMPLAINTS)
                    || self.sentences[0].has("objection"));
            // Drop the previous pick if this one includes it as its occasion.
            picks.pop_if(|last| last.sure <= sure && pick.holds(last));
            let is_empty = statement.substance() == 0 && occasion.is_none();
            if !is_empty
                && pick.length() <= LONGEST_STATEMENT
                && !picks.last().is_some_and(|last| last.holds(&pick))
            {
                picks.push(pick);
            }
        }
        if picks.is_empty() && self.was_noted {
            picks.extend(self.as_noted());
        }
        picks.truncate(MOST_PER_MESSAGE);
        picks
    }

    /// A short message as one pick, for when the agent promised to remember it.
    fn as_noted(&self) -> Option<Pick> {
        let tells = |sentence: &&Sentence| sentence.substance() >= 2 && !sentence.is_question();
        let told: Vec<&Sentence> = self.sentences.iter().filter(tells).collect();
        let instructs =
            told.iter().any(|sentence| sentence.opens_with("order") || sentence.has("liking"));
        let mut pick = Pick::new(if instructs { Category::Preference } else { Category::Fact });
        told.iter()
            .for_each(|sentence| pick.add(self.turn, &sentence.without_opening(&["filler"])));
        let passes = told.iter().any(|sentence| sentence.has_any(&["once", "unreal"]));
        (!told.is_empty() && !passes && pick.length() <= LONGEST_STATEMENT / 2).then_some(pick)
    }

    fn bytes(&self) -> usize {
        self.sentences.iter().map(|sentence| sentence.text.len()).sum()
    }

    /// What a "remember" points at: the rest of its sentence or, if it stands alone, its neighbours.
    /// "From now on:" does the same for the list under it.
    fn asked_for(&self, at: usize) -> Option<OwnerStatement> {
        let sentence = &self.sentences[at];
        let is_bare = |other: &Sentence| {
            other.has("remember") && !other.is_question() && remembered(other).is_none()
        };
        let before = self.sentences[..at].iter().rfind(|other| other.block != BlockKind::Item);
        let heads_it = before.is_some_and(|before| {
            is_bare(before) || before.leads_on() && before.opens_with("remember")
        });
        let lists_rules = sentence.block == BlockKind::Item
            && before.is_some_and(|before| {
                before.leads_on() && (before.has("henceforth") || before.opens_with("rule"))
            });
        let follows_it = self.sentences.len() == at + 2 && is_bare(&self.sentences[at + 1]);
        let statement = if sentence.has("remember") {
            let heads_list = sentence.leads_on() && at + 1 < self.sentences.len();
            remembered(sentence).filter(|_| !heads_list)?
        } else if (heads_it || follows_it || lists_rules) && !sentence.is_question() {
            sentence.without_opening(&["filler"])
        } else {
            return None;
        };
        let category = match by_wording(&statement) {
            Some((category, _)) if category != Category::Done => category,
            _ if lists_rules || statement.opens_with("order") => Category::Preference,
            _ => match classifier::category(&statement, true) {
                Some(category @ (Category::Preference | Category::Pending)) => category,
                _ => Category::Fact,
            },
        };
        let passes = category == Category::Preference && statement.has("once");
        let sure = (!passes || statement.has("henceforth")) && !statement.has("mention");
        Some(OwnerStatement { sure, statement, category })
    }

    fn read(&self, at: usize) -> Option<OwnerStatement> {
        let sentence = &self.sentences[at];
        if sentence.block == BlockKind::Heading
            || sentence.leads_on()
            || sentence.has_any(&["unreal", "remember"])
        {
            return None;
        }
        let Some(statement) = statement_in(sentence) else { return self.complaint(sentence) };
        let worded = by_wording(&statement);
        let may_be_dated = self.bytes() <= LONGEST_REMARK
            && !sentence.has("joke")
            && !worded.is_some_and(|(_, sure)| sure);
        if let Some(category) = may_be_dated.then(|| self.dated(&statement)).flatten() {
            return Some(OwnerStatement { statement, category, sure: true });
        }
        let Some((category, sure)) = worded else {
            return self.complaint(sentence).or_else(|| {
                let category =
                    self.by_classifier(&statement).or_else(|| self.as_news(&statement))?;
                Some(OwnerStatement { statement, category, sure: false })
            });
        };
        let reading = OwnerStatement { statement, category, sure };
        let sure = sure && !sentence.has("joke") && !self.casts_doubt_on(&reading);
        (!self.is_passing(at, &reading)).then_some(OwnerStatement { sure, ..reading })
    }

    fn complaint(&self, sentence: &Sentence) -> Option<OwnerStatement> {
        let statement = sentence.without_opening(&["filler"]);
        (sentence.has_any(&COMPLAINTS)
            && statement.substance() >= 2
            && self.bytes() <= LONGEST_REMARK)
            .then_some(OwnerStatement { statement, category: Category::Lesson, sure: false })
    }

    /// `Done`, if the message only says what the owner did. Beside a request, it is just a step.
    fn as_news(&self, statement: &Sentence) -> Option<Category> {
        let is_alone = self.sentences.len() == 1 && !self.is_request() && !self.was_answered;
        (is_alone && statement.has("achieved")).then_some(Category::Done)
    }

    /// Whether the statement, for all its wording, is only about the matter in hand.
    fn is_passing(
        &self,
        at: usize,
        OwnerStatement { statement, category, sure }: &OwnerStatement,
    ) -> bool {
        let sets_term = |other: &Sentence| {
            other.has("once") && (other.leads_on() || other.has_any(&["rule", "occasion"]))
        };
        let is_for_now = statement.has("once") || self.sentences[..at].iter().any(sets_term);
        let is_of_owner = statement.has_any(&["speaker", "manner"]) || statement.opens_with("rule");
        let is_discussed = self.was_answered && !(*sure && self.was_acted_on);
        match category {
            Category::Pending => !sure && !statement.has("date") && self.is_request(),
            _ if statement.has_any(&LASTING) => false,
            Category::Preference => is_for_now || is_discussed && !is_of_owner,
            Category::Fact => is_for_now,
            _ => false,
        }
    }

    fn casts_doubt_on(&self, OwnerStatement { statement, category, .. }: &OwnerStatement) -> bool {
        let lasts = statement.has_any(&LASTING);
        let longest =
            if lasts || statement.has("self") { LONGEST_OWN_MESSAGE } else { LONGEST_REMARK };
        let gives_order =
            |other: &Sentence| other.opens_with("order") && by_wording(other).is_none();
        let is_step = statement.has("errand") && self.sentences.iter().any(gives_order)
            || statement.has("once") && !statement.has("date");
        // In "drop the filter, always show everything", it is the program that always does.
        let is_specification = statement.has("rule")
            && !statement.opens_with("rule")
            && (self.was_acted_on || statement.has("pointer") && !statement.has("place"));
        statement.has_any(&["hedge", "hearsay"])
            || self.bytes() > longest
            || *category == Category::Pending && is_step
            || is_specification && !lasts
    }

    fn is_request(&self) -> bool {
        self.was_acted_on
            || self
                .sentences
                .iter()
                .any(|sentence| sentence.is_question() || sentence.has("pointer"))
    }

    /// Classifies a statement with no telling word, in a message short enough to be a remark.
    fn by_classifier(&self, statement: &Sentence) -> Option<Category> {
        if self.bytes() > LONGEST_REMARK / 2
            || statement.substance() < 2
            || statement.opens_with("order")
            || statement.has_any(&["request", "hedge", "joke", "hearsay", "handover", "generality"])
        {
            return None;
        }
        let category = classifier::category(statement, true)?;
        let is_personal = matches!(category, Category::Preference | Category::Fact);
        let is_passing = is_personal && statement.has_any(&["once", "pointer", "date"])
            || (self.was_answered || self.was_acted_on && category != Category::Lesson)
                && !statement.opens_with("self")
            || self.was_answered && self.was_acted_on;
        (!is_passing).then_some(category)
    }
}
