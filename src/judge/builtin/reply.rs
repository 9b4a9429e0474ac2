//! What an agent's final reply reports: a finished piece of work, a setting or a cause.

use std::collections::HashSet;

use super::prose::{BlockKind, Sentence};
use super::{Category, Pick, classifier};

/// Within how many sentences a report says what came of the work.
const OPENING: usize = 3;
/// Within how many sentences a cause or a setting is looked for.
const HEAD: usize = 8;
/// In bytes. A reply this short is no report, so each of its sentences stands alone.
const LONGEST_REMARK: usize = 320;
/// The most characters in a record.
pub(super) const LONGEST_RECORD: usize = 280;
/// With this many words of substance, a sentence says what it is about.
pub(super) const ENOUGH_SUBSTANCE: usize = 5;

pub(super) struct Reply<'a> {
    pub turn: usize,
    pub sentences: &'a [Sentence],
    /// The turn and sentences of the message that it answers.
    pub request: Option<(usize, &'a [Sentence])>,
    /// Whether the agent spoke before it, as it does between tool calls.
    pub follows_narration: bool,
    /// Whether a statement was kept from the request, which the reply may only say back.
    pub may_echo: bool,
}

/// Whether a message ends by saying what the agent is about to do.
pub(super) fn is_narration(sentences: &[Sentence]) -> bool {
    sentences.last().is_some_and(|last| {
        last.has("narration") && !last.is_question() && last.block == BlockKind::Paragraph
    })
}

pub(super) fn is_remark(sentences: &[Sentence]) -> bool {
    sentences.last().is_none_or(|last| last.source.end <= LONGEST_REMARK)
}

pub(super) fn shows_code(sentences: &[Sentence]) -> bool {
    sentences.iter().any(|sentence| sentence.text.contains('`'))
}

/// Whether a message has enough of a subject to name a piece of work.
pub(super) fn names_work(sentences: &[Sentence]) -> bool {
    sentences.iter().any(|sentence| sentence.substance() > 0)
}

impl Reply<'_> {
    pub fn records(&self) -> Vec<Pick> {
        if self.asked().iter().any(|sentence| sentence.has("composition")) {
            return Vec::new();
        }
        let is_news = |sentence: &&Sentence| {
            let is_courtesy = sentence.opens_with("pleasantry")
                && (sentence.substance() == 0 && sentence.leads_on()
                    || !sentence.has_any(&["result", "cause", "fault", "lesson"]));
            !(is_courtesy
                || sentence.is_question()
                || sentence.has("narration")
                || self.echoes(sentence))
        };
        let news: Vec<&Sentence> = self.sentences.iter().filter(is_news).collect();
        let mut picks: Vec<Pick> = self.outcome(&news).into_iter().collect();
        // Besides the outcome, only a lesson or a wait that the reply states outright is kept.
        let is_lesson = |sentence: &Sentence| {
            sentence.has("lesson") && !self.may_echo
                || sentence.has("henceforth") && news.iter().any(|other| other.has("fault"))
        };
        let lesson =
            news.iter().find(|sentence| is_lesson(sentence)).map(|found| (Category::Lesson, found));
        let is_own_work = self.is_remark() || !picks.is_empty();
        let open =
            news.iter().find(|sentence| sentence.has("waiting") && is_own_work && !self.may_echo);
        for (category, sentence) in
            lesson.into_iter().chain(open.map(|found| (Category::Pending, found)))
        {
            let mut pick = Pick::new(category);
            pick.add(self.turn, sentence);
            if sentence.substance() >= 2 && !sentence.leads_on() && pick.length() <= LONGEST_RECORD
            {
                picks.retain(|other| !pick.holds(other));
                picks.push(pick);
            }
        }
        picks
    }

    fn asked(&self) -> &[Sentence] {
        self.request.map_or(&[], |(_, sentences)| sentences)
    }

    pub fn is_remark(&self) -> bool {
        is_remark(self.sentences)
    }

    fn echoes(&self, sentence: &Sentence) -> bool {
        let said: HashSet<u32> = self.asked().iter().flat_map(Sentence::topic).collect();
        let (old, new): (Vec<u32>, Vec<u32>) =
            sentence.topic().partition(|word| said.contains(word));
        self.may_echo
            && (sentence.has("noting") || old.len() >= new.len() && !sentence.has("result"))
    }

    /// The one record of the exchange.
    fn outcome(&self, news: &[&Sentence]) -> Option<Pick> {
        let asked = self.asked();
        let is_ordered = asked.iter().any(|sentence| sentence.has_any(&["order", "request"]));
        let is_troubled = asked.iter().any(|sentence| sentence.has("trouble"));
        let did_something =
            self.follows_narration || is_ordered && !self.is_remark() && shows_code(self.sentences);
        let reports = |sentence: &&Sentence| {
            sentence.has("result")
                && (sentence.block == BlockKind::Paragraph
                    || self.follows_narration
                    || self.is_remark())
                || sentence.has("state") && did_something && !sentence.opens_with("order")
        };
        let result = news.iter().take(OPENING).position(reports);
        // Once the agent has looked into a fault, any "because" explains it.
        let takes_reason = is_troubled && self.follows_narration && result.is_none();
        let explains = |sentence: &&Sentence| {
            (sentence.has("cause") || takes_reason && sentence.has("reason"))
                && !sentence.has_any(&["hedge", "unreal"])
        };
        let is_own_affair = self.is_remark()
            || shows_code(self.sentences)
            || asked.iter().any(|sentence| sentence.has("speaker"));
        let has_looked = result.is_some()
            || self.follows_narration
            || is_own_affair && (is_troubled || asked.is_empty());
        let cause = news.iter().take(HEAD).position(explains).filter(|_| has_looked);
        let setting =
            news.iter().take(HEAD).position(|sentence| sentence.has_any(&["setting", "schedule"]));
        // Deep in a report, a number is one detail among others.
        let is_plain = |at: &usize| news[*at].block != BlockKind::Item || news[*at].has("schedule");
        let setting = setting.filter(|at| {
            is_plain(at)
                && (result.is_some()
                    || self.is_remark() && is_ordered && news[*at].has("adjustment"))
        });

        let category = match (cause, setting, result) {
            (Some(_), ..) => Category::Finding,
            (_, Some(_), _) => Category::Config,
            (.., Some(_)) => Category::Done,
            _ => return self.by_classifier(news),
        };
        // A bare "Fixed!" needs the next sentence to say what was fixed.
        let sequel = result.filter(|at| news[*at].substance() == 0).map(|at| at + 1);
        let sequel = sequel.filter(|at| {
            news.get(*at)
                .is_some_and(|next| next.block == BlockKind::Paragraph && next.substance() > 1)
        });
        let mut chosen: Vec<usize> = [result, sequel, cause, setting.filter(|_| cause.is_none())]
            .into_iter()
            .flatten()
            .collect();
        chosen.sort_unstable();
        chosen.dedup();
        let substance =
            |chosen: &[usize]| chosen.iter().map(|at| news[*at].substance()).sum::<usize>();
        // "Commit" and "run it again" are steps, unless the reply has something to tell.
        let is_chore = asked.iter().map(Sentence::substance).sum::<usize>() <= 3
            && asked.iter().any(|sentence| sentence.has("chore"));
        let is_acknowledged = self.may_echo && substance(&chosen) == 0;
        if category == Category::Done
            && (is_chore && substance(&chosen) < ENOUGH_SUBSTANCE || is_acknowledged)
        {
            return None;
        }
        let enough = if self.is_remark() && cause.is_none() { 1 } else { 2 * ENOUGH_SUBSTANCE };
        let details =
            self.details(&news[*chosen.last()?..], enough.saturating_sub(substance(&chosen)));
        self.record(
            category,
            &chosen.into_iter().map(|at| news[at]).chain(details).collect::<Vec<_>>(),
        )
    }

    /// What follows `news[0]`: the list that it leads to, or enough to make up the `lacking` substance.
    fn details<'a>(&self, news: &[&'a Sentence], mut lacking: usize) -> Vec<&'a Sentence> {
        let mut details = Vec::new();
        let mut in_list = false;
        for (last, next) in news.iter().zip(&news[1..]) {
            in_list = (in_list || last.leads_on()) && next.block == BlockKind::Item;
            let is_more_news = || {
                self.is_remark()
                    && next.block == BlockKind::Paragraph
                    && (next.has("setting") || classifier::category(next, false).is_some())
            };
            if !(in_list || last.leads_on() || lacking > 0 || is_more_news()) {
                break;
            }
            let is_path = next.phrases.tokens.len() == 1 && !last.leads_on();
            if next.block != BlockKind::Heading && next.substance() > 0 && !is_path {
                lacking = lacking.saturating_sub(next.substance());
                details.push(*next);
            }
        }
        details
    }

    /// Classifies a short reply that has no telling word.
    fn by_classifier(&self, news: &[&Sentence]) -> Option<Pick> {
        // A long question with no "my" or "we" in it is about the world.
        let asked = self.asked();
        let is_quiz = asked.iter().map(Sentence::substance).sum::<usize>() > 2 * ENOUGH_SUBSTANCE
            && !self.follows_narration
            && !asked.iter().any(|sentence| sentence.has_any(&["speaker", "request", "trouble"]));
        let rated = news.iter().filter(|sentence| {
            self.is_remark()
                && !is_quiz
                && sentence.substance() >= 3
                && !sentence.has_any(&["hedge", "once", "generality"])
        });
        let mut kept =
            rated.filter_map(|sentence| Some((classifier::category(sentence, false)?, *sentence)));
        let (category, first) = kept.next()?;
        let is_status = category == Category::Finding && first.opens_with("sighting");
        let is_owed = category == Category::Pending && first.has("date");
        let is_owned_up = category == Category::Lesson && first.has("fault");
        if !(matches!(category, Category::Done | Category::Finding | Category::Config)
            || is_owed
            || is_owned_up)
            || is_status
        {
            return None;
        }
        let sentences: Vec<&Sentence> =
            [first].into_iter().chain(kept.map(|(_, sentence)| sentence)).collect();
        self.record(category, &sentences)
    }
}
