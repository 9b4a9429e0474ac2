//! A clause in one shape, however it words a value: "raised the limit to 5" is "limit is 5".

use super::clause::{Clause, ClauseTerm, any, ends, starts};
use super::lexicon::*;

#[derive(Debug, Clone)]
pub(super) struct Claim {
    pub terms: Vec<ClauseTerm>,
    pub mood: Classes,
    /// The verb of change, which is not among the terms.
    pub verb: Option<ClauseTerm>,
    /// The value that it says was given up: the vim of "helix instead of vim".
    pub former: Vec<ClauseTerm>,
}

impl Claim {
    pub fn of(clause: &Clause) -> Self {
        let mut claim =
            Self { terms: clause.terms.clone(), mood: clause.mood, verb: None, former: Vec::new() };
        let terms = &mut claim.terms;
        if let Some(at) = terms.iter().position(|term| term.is(INSTEAD)) {
            claim.former = terms.drain(at..).skip(1).collect();
        }
        if starts(terms, NEW)
            && terms.windows(2).any(|two| two[0].is(SETTING | ROLE) && two[1].is(IS))
        {
            terms.remove(0);
            claim.mood = claim.mood | NOW;
        }
        if let [at, firm @ .., job] = &terms[..]
            && at.is(AT)
            && job.is(JOB)
        {
            *terms =
                [&[ClauseTerm::new("employ", EMPLOYER), ClauseTerm::new("=", IS)], firm].concat();
        }
        // "Tomas is my landlord" says "my landlord is Tomas".
        if let [name @ .., is, role] = &terms[..]
            && is.is(IS)
            && role.is(ROLE)
            && role.is(OWN)
            && name.iter().all(|term| term.is(NAME | CHARACTER | ROLE) && !term.is(NOT))
        {
            *terms = [&[role.clone(), is.clone()], name].concat();
        }
        // Before a time or a number, 在 does the work of "is".
        if let Some(at) = terms.iter().position(|term| term.is(AT))
            && ends(&terms[..at], CHARACTER)
            && !any(terms, IS)
            && terms[at + 1..].iter().all(|term| term.is(DAY | CLOCK | NUMERAL | UNIT))
        {
            terms[at] = ClauseTerm::new("=", IS);
        }
        claim.changed(clause).unwrap_or(claim)
    }

    /// What stands before "is", and what stands after it.
    pub fn sides(&self) -> Option<(&[ClauseTerm], &[ClauseTerm])> {
        let at = self.terms.iter().position(|term| term.is(IS))?;
        Some((&self.terms[..at], &self.terms[at + 1..]))
    }

    /// Reads "changed X from A to B", "X was moved to B" and 把 X 改成 B.
    fn changed(&self, clause: &Clause) -> Option<Self> {
        let terms = &self.terms;
        let to = (1..terms.len()).find(|at| terms[*at].is(TO) && any(&terms[..*at], CHANGE))?;
        let verb_at = terms[..to].iter().rposition(|term| term.is(CHANGE))?;
        let verb = &terms[verb_at];
        if verb.is(CHARACTER) && verb_at + 1 != to {
            return None;
        }
        let from = terms[..to].iter().position(|term| term.is(FROM)).unwrap_or(to);
        let kept = |range: std::ops::Range<usize>| -> Vec<ClauseTerm> {
            let terms = range.filter(|at| *at != verb_at).map(|at| &terms[at]);
            terms.filter(|term| !term.is(IS | HAVE)).cloned().collect()
        };
        let (mut subject, mut value) = (kept(0..from), kept(to + 1..terms.len()));
        drop_recent_time(&mut subject);
        drop_recent_time(&mut value);
        // "We moved to Stripe" is more often said of a tool than of a home.
        let is_move = verb.is(MOVE)
            && verb_at + 1 >= from
            && !clause.is_plural
            && value.iter().all(|term| term.is(NAME | CHARACTER) && !term.is(PRODUCT | DAY));
        let link = match (is_move, subject.is_empty()) {
            (true, _) => vec![ClauseTerm::new("<home>", HOME), ClauseTerm::new("=", IS)],
            (false, true) => vec![ClauseTerm::new("use", USE)],
            (false, false) => vec![ClauseTerm::new("=", IS)],
        };
        Some(Self {
            terms: [subject, link, value].concat(),
            mood: self.mood.without(PAST) | NOW,
            verb: Some(verb.clone()),
            former: [kept(from + 1..to), self.former.clone()].concat(),
        })
    }
}

/// Drops a closing "last week (2026-03-02)", which only says when a change was made.
fn drop_recent_time(terms: &mut Vec<ClauseTerm>) {
    if let Some(at) = terms.iter().position(|term| term.is(LATELY))
        && (ends(terms, LATELY) || at + 2 == terms.len() && ends(terms, DAY))
    {
        terms.truncate(at);
    }
}
