//! Whether finished work is the thing that was pending.

use super::deadline::without_deadline;
use super::gist::{Class, Clause, Gist, Joint, NOT, Term};
use super::lexicon::CHANGES;
use super::values;

/// Words that don't tell one task from another.
const LIGHT: &str = "<not> <finished> to for of at with about up out be get go have it this some today tonight \
    tomorrow yesterday soon later next week weekend morn afternoon final asap 去 得 好 完 还 再 掉 过 都 尽 快";
/// Work that was only begun, talked about, or undone. English entries are stems.
const UNFINISHED: &str = "<not> tri attempt fail start begin began almost near half part partial decid agre discuss \
    ask remind plan schedul postpon cancel forgot forget promis want skip revert cannot unabl";
const UNFINISHED_CHINESE: &str =
    "尝试 试着 失败 开始 一半 部分 决定 讨论 推迟 取消 忘 正在 差点 快要 答应 催";
/// Verbs whose subject and object can trade places.
const TWO_WAY: &str = "call email pay text messag ring repli invit visit thank phone contact";
/// Each line holds verbs that finish the same task.
const SYNONYMS: &[&str] = &[
    "send email mail forward",
    "book schedul reserv",
    "buy order purchas",
    "fix repair resolv solv",
    "call phone rang",
    "submit file",
    "pick collect fetch",
    "repli answer respond",
    "delet remov",
];
/// What ends a wait.
const DELIVERY: &str =
    "send email give share deliv arriv came come receiv from back repli 发 寄 给 来 到 收 回 复";
const OTHER_PEOPLE: &str = "爸 妈 哥 姐 弟 妹 婆 他 她 友";

/// Whether `done` reports as finished everything that `pending` asks for.
pub(crate) fn closes(done: &Gist, pending: &Gist) -> bool {
    let is_taken_back = |clause: &Clause| {
        clause.is_unsure()
            || clause.terms.first().is_some_and(|term| term.is("but except 但"))
            || clause.has("fail revert 败")
    };
    let marked = pending.clauses.iter().any(|clause| clause.pending);
    let mut was_task = false;
    let mut tasks = pending
        .clauses
        .iter()
        .enumerate()
        .filter(|(index, clause)| {
            was_task = clause.pending
                || (!marked && *index == 0)
                || (was_task && clause.joint == Joint::And);
            was_task
        })
        .peekable();
    tasks.peek().is_some()
        && tasks.all(|(_, task)| done.clauses.iter().any(|work| finishes(work, task)))
        && !done.clauses.iter().any(is_taken_back)
}

fn finishes(work: &Clause, task: &Clause) -> bool {
    let wanted = essentials(without_deadline(&task.terms));
    let Some(&verb) = wanted.first().filter(|_| !work.pending) else {
        return false;
    };
    let mut did = essentials(without_means(&work.terms, &wanted));
    if work.became {
        return makes_the_change(work, task, &did, &wanted);
    }
    did.iter_mut()
        .filter(|term| is_synonym(term, verb) && !wanted.contains(term))
        .for_each(|term| *term = verb);
    let is_covered = if task.awaited {
        ends_the_wait(&did, &wanted)
    } else {
        covers(work, &did, &wanted) && keeps_roles(work, &did, &wanted)
    };
    work.past && is_covered && !is_unfinished(work, task, verb)
}

fn is_synonym(a: &Term, b: &Term) -> bool {
    SYNONYMS.iter().any(|verbs| a.is(verbs) && b.is(verbs))
}

fn absent<'a>(terms: &[&'a Term], from: &[&Term]) -> Vec<&'a Term> {
    terms.iter().copied().filter(|term| !from.contains(term)).collect()
}

fn covers(work: &Clause, did: &[&Term], wanted: &[&Term]) -> bool {
    let (mut missing, extra) = (absent(wanted, did), absent(did, wanted));
    let is_ready = work.has("<finished> 好 完") && extra.is_empty() && !did.is_empty();
    if is_ready && wanted[0].is("给") {
        missing.retain(|term| !term.is("给 做"));
    }
    let is_verb =
        wanted.starts_with(&missing) && !missing.iter().any(|term| term.is("send email 发 寄"));
    match missing[..] {
        [] => wanted.len() >= 2 && extra.len() <= wanted.len() + 2,
        // "Finished the report" does for "write the report".
        [verb] if verb.is("write make prepar finish complet 写 做") => is_ready,
        // 修好了 does for 修复.
        [half]
            if half.class == Class::Character
                && is_ready
                && wanted.len() > 3
                && wanted[..2].contains(&half) =>
        {
            did.last().is_some_and(|last| wanted[..2].contains(last))
                || is_verb && work.has("<finished>")
        }
        // "The report is done" does for most verbs.
        [_] => is_ready && is_verb && work.copula.is_some(),
        [first, _] => {
            is_ready && is_verb && first.class == Class::Character && work.has("<finished>")
        }
        _ => false,
    }
}

/// "Raised the limit to 5" for "raise the limit", but not "the upgrade moved to Monday" for "upgrade".
fn makes_the_change(work: &Clause, task: &Clause, did: &[&Term], wanted: &[&Term]) -> bool {
    if work.verb.as_ref().is_some_and(|verb| verb.is("replac") && verb == wanted[0]) {
        return wanted[1..].iter().all(|term| did.contains(term) || work.former.contains(term))
            && wanted.get(1).copied() == work.former.first();
    }
    let object = if wanted[0].is(CHANGES) { &wanted[1..] } else { wanted };
    let is_as_asked = did == object && (task.became || object.len() < wanted.len());
    let is_same_verb = work.verb.as_ref() == Some(wanted[0]) && did.starts_with(object);
    !object.is_empty() && !work.has(NOT) && (is_as_asked || is_same_verb)
}

/// The awaited thing came, or the awaited person acted: "I sent Ines the form" is not Ines sending it.
fn ends_the_wait(did: &[&Term], wanted: &[&Term]) -> bool {
    let is_inbound = did.first().is_some_and(|first| {
        *first == wanted[0] || first.is("receiv 收") || did.iter().any(|term| term.is("from arriv"))
    });
    is_inbound
        && absent(wanted, did).is_empty()
        && absent(did, wanted).iter().all(|term| term.is(DELIVERY) || term.is_date())
}

/// Drops how the work was done: "by adding a retry".
fn without_means<'a>(terms: &'a [Term], wanted: &[&Term]) -> &'a [Term] {
    let start = terms.iter().rposition(|term| wanted.contains(&term)).unwrap_or(0);
    let means = terms[start..].iter().position(|term| term.is("by after via with use"));
    &terms[..means.map_or(terms.len(), |at| start + at)]
}

fn essentials(terms: &[Term]) -> Vec<&Term> {
    terms.iter().filter(|term| !term.is(LIGHT) && !term.is_date()).collect()
}

fn is_unfinished(work: &Clause, task: &Clause, verb: &Term) -> bool {
    let spelled =
        |clause: &Clause| clause.terms.iter().map(|term| term.text.as_str()).collect::<String>();
    let (work_text, task_text) = (spelled(work), spelled(task));
    // "Wrote a script to renew the cert" renews nothing.
    let is_purpose = work.terms.windows(3).any(|three| {
        !three[0].is("manag abl got get")
            && three[1].is("to")
            && Some(&three[2]) == task.terms.first()
    });
    let is_part =
        work.terms.windows(2).any(|pair| pair[0].is("1 2 3 some most few") && pair[1].is("of"));
    // "Cancel the gym" is finished by cancelling.
    work.has(NOT)
        || is_purpose
        || is_part
        || work.terms.iter().any(|term| {
            term.is(UNFINISHED)
                && !task.terms.contains(term)
                && (!is_synonym(term, verb) || work.terms.contains(verb))
        })
        || UNFINISHED_CHINESE
            .split(' ')
            .any(|word| work_text.contains(word) && !task_text.contains(word))
}

/// "The signup bug, with the login team" is not "the login bug".
fn names_another(did: &[&Term], wanted: &[&Term]) -> bool {
    let place = |term: &Term| did.iter().position(|&other| other == term);
    wanted[1..].windows(2).any(|pair| match (place(pair[0]), place(pair[1])) {
        (Some(first), Some(second)) => {
            first > second
                && second > 0
                && !wanted.contains(&did[second - 1])
                && did.last() != Some(&pair[0])
        }
        _ => false,
    })
}

/// The same words can tell another story: "the dentist called".
fn keeps_roles(work: &Clause, did: &[&Term], wanted: &[&Term]) -> bool {
    let after = |terms: &[&Term], word: &str| {
        terms
            .iter()
            .position(|term| term.text == word)
            .map(|at| terms.get(at + 1).map(|term| term.text.clone()))
    };
    let same_party = ["给", "from"].iter().all(|word| {
        after(wanted, word).zip(after(did, word)).is_none_or(|(asked, got)| asked == got)
    });
    let doer: Vec<Term> =
        did.iter().take_while(|term| !wanted.contains(term)).map(|&term| term.clone()).collect();
    let is_anothers = values::is_person(&doer) || doer.iter().any(|term| term.is(OTHER_PEOPLE));
    let is_reversed = work.copula.is_none()
        && did.first().is_some_and(|&first| first != wanted[0] && wanted.contains(&first))
        && (wanted[0].is(TWO_WAY)
            || wanted[0].is("send give tell") && did.get(1) == wanted.first() && did.len() > 2);
    // Words may move as blocks, but scattered characters make other words.
    let breaks = wanted
        .windows(2)
        .filter(|pair| did.contains(&pair[0]) && !did.windows(2).any(|other| other == *pair))
        .count();
    let numbers = |terms: &[&Term]| {
        terms
            .iter()
            .filter(|term| term.class == Class::Number && wanted.contains(term))
            .map(|term| term.text.clone())
            .collect::<Vec<_>>()
    };
    same_party
        && !is_anothers
        && !names_another(did, wanted)
        && !is_reversed
        && breaks <= 2
        && numbers(did) == numbers(wanted)
}
