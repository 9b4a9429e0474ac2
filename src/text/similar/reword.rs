//! A change told in other words: "the rent is 900 a month", then "I pay 1050 in rent now".
//!
//! With no shared frame to go by, the new text must say that something changed, the two must have
//! the same subject matter word for word, and their values must be of a kind that has one at a time.

use std::collections::BTreeSet;

use super::gist::{Class, Clause, NOT, Term};
use super::swap::RIVALS;
use super::values::{self, DAYS};

/// Words that only carry a subject to its value. English entries are stems.
const FRAME: &str = "at to for of with have use take pay cost run listen start go hold dose day everi \
    per month this time amount 用 放 开 上 吃 交 跑 加 减 到 每 天 个 月 课 为 都 从 起";
/// Words that ask for one thing rather than another.
const CHOOSING: &str = "prefer use give book keep want choos pick show 给 订 改 选 用 尽 量";
const REPLYING: &str = "repli respond answer respons 回 答 复";
const WEEK: &str = "周 期 拜";

pub(super) fn rewords(new: &Clause, old: &Clause) -> bool {
    let is_plain =
        |clause: &Clause| !clause.has(NOT) && !clause.terms.iter().any(values::is_qualifier);
    new.changed
        && !new.novel
        && is_plain(new)
        && is_plain(old)
        && (of_quantities(new, old) || of_rivals(new, old))
}

/// What a clause counts, or when it says that something happens.
#[derive(Default, PartialEq)]
struct Quantities<'a> {
    days: Vec<&'a str>,
    hours: Vec<&'a str>,
    amounts: Vec<&'a str>,
}

impl Quantities<'_> {
    fn counts(&self) -> [usize; 3] {
        [self.days.len(), self.hours.len(), self.amounts.len()]
    }
}

fn of_quantities(new: &Clause, old: &Clause) -> bool {
    let (Some((value, topic)), Some((old_value, old_topic))) = (part(new), part(old)) else {
        return false;
    };
    // With two of a kind, one may be a name: "server 2 has 8 cores".
    let counts = value.counts();
    counts == old_value.counts()
        && counts.iter().all(|&count| count <= 1)
        && value != old_value
        && topic == old_topic
        && !topic.is_empty()
}

/// A clause's quantities and its other words. `None` if a number may be a name: "room 4".
fn part(clause: &Clause) -> Option<(Quantities<'_>, BTreeSet<&str>)> {
    let terms = &clause.terms;
    let is_measured = (1..=terms.len())
        .any(|end| values::attribute(&terms[..end]) == Some(values::Attribute::Measure));
    let (mut found, mut topic) = (Quantities::default(), BTreeSet::new());
    for (at, term) in terms.iter().enumerate() {
        let follows = |list| at > 0 && terms[at - 1].is(list);
        let next = terms.get(at + 1);
        let precedes = |list| next.is_some_and(|next| next.is(list));
        let is_number = term.class == Class::Number;
        if term.is(DAYS) || is_number && follows(WEEK) {
            found.days.push(&term.text);
        } else if is_number
            && (precedes("am pm 点")
                || term.text.contains(':')
                || follows("at") && next.is_none() && !is_measured)
        {
            found.hours.push(&term.text);
        } else if is_number {
            let is_last_word = terms[at + 1..]
                .iter()
                .all(|later| later.is(FRAME) || values::is_unit(later) || later.is("端 口"));
            let is_amount = precedes("mg mcg ml 毫 微")
                || follows("pay cost take 交")
                || is_measured && is_last_word;
            // "2 months" is a length of time, where "900 a month" is a rate.
            let is_span = precedes("个 month day") && term.text.len() <= 2;
            (is_amount && !is_span).then(|| found.amounts.push(&term.text))?;
        } else if !term.is(FRAME) && !is_of_clock(term, terms) {
            topic.insert(term.text.as_str());
        }
    }
    Some((found, topic))
}

/// "Morning" belongs to an hour, but tells one dose from another.
fn is_of_clock(term: &Term, terms: &[Term]) -> bool {
    let has_hour = terms.iter().any(|term| term.is("am pm 点") || term.text.contains(':'));
    term.is("周 星 期 礼 拜") || has_hour && term.is(values::TIME_WORDS)
}

/// "Give me temperatures in Celsius", then "use Fahrenheit for temperatures from now on".
fn of_rivals(new: &Clause, old: &Clause) -> bool {
    let chooses = |clause: &Clause| clause.has(CHOOSING) || clause.has(REPLYING);
    let differ = |sides: &&str| {
        let side = |clause: &Clause| {
            let mut taken = sides.split('|').enumerate().filter(|(_, words)| clause.has(words));
            taken.next().filter(|_| taken.next().is_none()).map(|(side, _)| side)
        };
        let topic = |clause: &'_ Clause| -> BTreeSet<String> {
            let is_light = |term: &Term| {
                term.is(FRAME)
                    || term.is(CHOOSING)
                    || term.is("like 喜 欢 靠 一 点 1")
                    || sides.split('|').any(|words| term.is(words))
            };
            let name =
                |term: &Term| if term.is(REPLYING) { "<reply>".into() } else { term.text.clone() };
            clause.terms.iter().filter(|term| !is_light(term)).map(name).collect()
        };
        side(new).zip(side(old)).is_some_and(|(new, old)| new != old)
            && topic(new) == topic(old)
            && !topic(new).is_empty()
    };
    chooses(new) && (chooses(old) || old.has("like")) && RIVALS.iter().any(differ)
}
