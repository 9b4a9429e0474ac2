//! A change that takes back what was said.

use super::gist::{Clause, NOT, Term};
use super::lexicon::EMPLOYER;
use super::repeat::bare;
use super::values;

/// "I drink coffee", then "I don't drink coffee any more", or the other way round.
pub(super) fn denies(new: &Clause, old: &Clause) -> bool {
    fn affirmed(clause: &Clause) -> Vec<&Term> {
        clause.terms.iter().filter(|term| !term.is("<not> again use")).collect()
    }
    let (said, mut held) = (affirmed(new), affirmed(old));
    // Giving a thing up ends the habit too, but taking it up says nothing of how often.
    let ends_it = new.has(NOT);
    if ends_it {
        held.retain(|term| {
            said.contains(term) || !term.is("everi day morn daili often usual 每 天 早 上 经 常")
        });
    }
    // "I gave up coffee" and 把咖啡戒了 leave the drinking unsaid.
    if ends_it
        && new.changed
        && held.len() > said.len()
        && held[0].is("drink eat play 喝 吃 抽")
        && said.first() != held.first()
    {
        held.remove(0);
    }
    let is_same = held.strip_prefix(&said[..]).is_some_and(|rest| {
        rest.first().is_none_or(|next| ends_it && new.changed && next.is("at for as with"))
    });
    is_same && ends_it != old.has(NOT) && !said.is_empty()
}

/// "I work at Norvik", then "I left Norvik".
pub(super) fn leaves(new: &Clause, old: &Clause) -> bool {
    let Some(([attribute], value)) = old.sides().filter(|_| !old.has(NOT)) else {
        return false;
    };
    let left = match &new.terms[..] {
        [verb, firm @ ..] if verb.is("leav") && new.past || verb.text == NOT && new.changed => firm,
        [from, firm @ .., leave, job] if from.is("从") && leave.is("离 辞") && job.is("职") => {
            firm
        }
        _ => return false,
    };
    attribute.text == EMPLOYER
        && !left.is_empty()
        && left == values::proper_name(value).unwrap_or(value)
}

/// "I use vim", then "I switched from vim to helix".
pub(super) fn gives_up(new: &Clause, old: &Clause) -> bool {
    if new.former.is_empty() || new.has(NOT) || old.has(NOT) {
        return false;
    }
    let former = bare(&new.former);
    let Some(at) = old.terms.windows(former.len()).position(|window| window == former) else {
        return false;
    };
    let (before, after) = (&old.terms[..at], &old.terms[at + former.len()..]);
    let is_light = |term: &Term| term.is("use prefer drive at for as <home> <employer> 做 开");
    // "We replaced Jenkins with Drone" names no job, so it holds for the one that Jenkins had.
    let is_outright = new.verb.as_ref().is_some_and(|verb| verb.is("replac"));
    if is_outright
        && matches!(before, [verb] if verb.is("use"))
        && after.first().is_some_and(|next| next.is("for as"))
        && !new.has("for as at")
    {
        return true;
    }
    let is_same_subject = match new.sides() {
        Some((subject, _)) => subject.iter().all(|term| is_light(term) || old.terms.contains(term)),
        // Without "is", the subject is whatever comes before the verb.
        None => new.terms.first() == old.terms.first(),
    };
    is_same_subject
        && before.iter().chain(after).all(|term| is_light(term) || new.terms.contains(term))
}
