//! Which lessons and corrections keep coming back, and which deserve a rule in `SOUL.md`.

use std::collections::{BTreeSet, HashMap};

use jiff::civil::Date;

use crate::promote::Candidate;
use crate::text::languages::lists;
use crate::text::sameness::identity;
use crate::text::words::{self, WordKind};

/// Of the mistakes that share a word with a lesson, only the latest so many are compared with it.
const NEAR_PER_WORD: usize = 64;

/// The lessons and corrections on one subject.
pub(super) struct Mistake<'a> {
    /// The lesson to quote: the latest that is worded as a rule, else the first.
    pub lesson: &'a Candidate,
    pub days: BTreeSet<Date>,
    wordings: BTreeSet<String>,
    subject: BTreeSet<String>,
}

impl Mistake<'_> {
    /// A correction and the apology for it are two wordings of one occasion.
    pub fn recurs(&self) -> bool {
        self.days.len() > 1 || self.wordings.len() > 2
    }

    pub fn deserves_rule(&self) -> bool {
        self.recurs() || is_rule(&self.lesson.text)
    }

    pub fn is_covered_by(&self, subjects: &[BTreeSet<String>]) -> bool {
        subjects.iter().any(|other| is_alike(&self.subject, other))
    }
}

/// Groups lessons into mistakes, the most frequent first. `lessons` are oldest first.
pub(super) fn group(lessons: &[Candidate]) -> Vec<Mistake<'_>> {
    let mut mistakes: Vec<Mistake<'_>> = Vec::new();
    let (mut by_word, mut by_wording) = (HashMap::<String, Vec<usize>>::new(), HashMap::new());
    for lesson in lessons {
        let (wording, about) = (identity(&lesson.text), subject(&lesson.text));
        let holders = about.iter().filter_map(|word| by_word.get(word));
        let near = holders.flat_map(|holders| holders.iter().rev().take(NEAR_PER_WORD)).copied();
        let alike = near.filter(|at| is_alike(&mistakes[*at].subject, &about));
        let known = alike.chain(by_wording.get(&wording).copied()).min();
        by_wording.insert(wording.clone(), known.unwrap_or(mistakes.len()));
        for word in about.iter().filter(|_| known.is_none()) {
            by_word.entry(word.clone()).or_default().push(mistakes.len());
        }
        match known {
            Some(at) => {
                mistakes[at].days.insert(lesson.date);
                mistakes[at].wordings.insert(wording);
                if is_rule(&lesson.text) {
                    mistakes[at].lesson = lesson;
                }
            }
            None => mistakes.push(Mistake {
                lesson,
                days: BTreeSet::from([lesson.date]),
                wordings: BTreeSet::from([wording]),
                subject: about,
            }),
        }
    }
    mistakes.sort_by_key(|mistake| std::cmp::Reverse(mistake.days.len()));
    mistakes
}

fn is_rule(text: &str) -> bool {
    lists::RULE.places(&text.to_lowercase()).next().is_some()
}

pub(super) fn subject(text: &str) -> BTreeSet<String> {
    let mut subject = BTreeSet::new();
    words::for_each(text, |word| {
        if matches!(word.kind, WordKind::Stem | WordKind::Pair)
            && word.text.chars().any(char::is_alphabetic)
            && !lists::ANY_LESSON.has_stem(word.text)
        {
            subject.insert(word.text.to_string());
        }
    });
    subject
}

/// Whether two subjects share two words, and at least half of the shorter one's.
fn is_alike(a: &BTreeSet<String>, b: &BTreeSet<String>) -> bool {
    let shared = a.intersection(b).count();
    shared >= 2 && 2 * shared >= a.len().min(b.len())
}
