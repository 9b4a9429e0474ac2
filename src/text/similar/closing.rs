//! Whether finished work is the thing that was pending.

use super::gist::{Class, Clause, Gist, Joint, NOT, Term};

/// Words that don't tell one task from another.
const LIGHT: &str = "<not> <finished> to for of at with about up out be get go have it this some today tonight \
    tomorrow yesterday soon later next week morn afternoon final asap 去 得 好 完 还 再 掉 过 都 尽 快";
/// Work that was only begun, talked about, or undone. English entries are stems.
const UNFINISHED: &str = "<not> tri attempt fail start begin began almost near half part partial decid agre discuss \
    ask remind plan schedul postpon cancel forgot forget promis want skip revert cannot unabl";
const UNFINISHED_CHINESE: &str =
    "尝试 试着 失败 开始 一半 部分 决定 讨论 推迟 取消 忘 正在 差点 快要 答应 催";
/// Verbs whose subject and object can trade places.
const TWO_WAY: &str = "call email pay text messag ring repli invit visit thank phone contact";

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
        && tasks.all(|(_, task)| done.clauses.iter().any(|work| work.past && finishes(work, task)))
        && !done.clauses.iter().any(is_taken_back)
}

fn finishes(work: &Clause, task: &Clause) -> bool {
    let wanted = essentials(without_deadline(&task.terms));
    let did = essentials(&work.terms);
    let missing: Vec<&Term> = wanted.iter().copied().filter(|term| !did.contains(term)).collect();
    let extra = did.iter().filter(|term| !wanted.contains(term)).count();
    let is_covered = match missing[..] {
        [] => wanted.len() >= 2 && extra <= wanted.len() + 2,
        // "Finished the report" does for "write the report".
        [verb] => {
            work.has("<finished>")
                && extra == 0
                && !did.is_empty()
                && verb.is("write make prepar finish complet 写 做")
        }
        _ => false,
    };
    is_covered && !work.pending && !is_unfinished(work, task) && keeps_roles(work, &did, &wanted)
}

fn essentials(terms: &[Term]) -> Vec<&Term> {
    terms.iter().filter(|term| !term.is(LIGHT) && !term.is_date()).collect()
}

/// Drops "by Friday" from the end, and 周五前 or 明天 from the start.
fn without_deadline(terms: &[Term]) -> &[Term] {
    const WHEN: &str = "今 明 后 天 晚 早 上 下 午 这 本 周 个 月 底 之 前 一 二 三 四 五 六 日";
    let is_day = |term: &Term| term.text.ends_with("day") && term.class == Class::Name;
    let end = terms
        .iter()
        .position(|term| term.is("by befor until") || is_day(term))
        .filter(|&end| end > 0);
    let terms = &terms[..end.unwrap_or(terms.len())];
    let when = terms.iter().take_while(|term| term.is(WHEN) || term.is_date());
    let start = when
        .enumerate()
        .filter(|(at, term)| {
            term.is_date() || *at > 0 && term.is("天 晚 午 周 底 前 一 二 三 四 五 六 日")
        })
        .last();
    &terms[start.map_or(0, |(at, _)| at + 1)..]
}

fn is_unfinished(work: &Clause, task: &Clause) -> bool {
    let spelled =
        |clause: &Clause| clause.terms.iter().map(|term| term.text.as_str()).collect::<String>();
    let (work_text, task_text) = (spelled(work), spelled(task));
    // "Wrote a script to renew the cert" renews nothing.
    let is_purpose = work.terms.windows(3).any(|three| {
        !three[0].is("manag abl got get")
            && three[1].is("to")
            && Some(&three[2]) == task.terms.first()
    });
    // "Cancel the gym" is finished by cancelling.
    work.has(NOT)
        || is_purpose
        || work.terms.iter().any(|term| term.is(UNFINISHED) && !task.terms.contains(term))
        || UNFINISHED_CHINESE
            .split(' ')
            .any(|word| work_text.contains(word) && !task_text.contains(word))
}

/// The same words can tell another story: "the dentist called".
fn keeps_roles(work: &Clause, did: &[&Term], wanted: &[&Term]) -> bool {
    let after = |terms: &[&Term], word: &str| {
        terms
            .iter()
            .position(|term| term.text == word)
            .map(|at| terms.get(at + 1).map(|term| term.text.clone()))
    };
    let same_party = ["给", "from"]
        .iter()
        .all(|word| after(wanted, word).is_none_or(|party| Some(party) == after(did, word)));
    let is_reversed = work.copula.is_none()
        && did.first().is_some_and(|&first| first != wanted[0] && wanted.contains(&first))
        && (wanted[0].is(TWO_WAY)
            || wanted[0].is("send give tell") && did.get(1) == wanted.first() && did.len() > 2);
    // Words may move as blocks, but scattered characters make other words.
    let breaks =
        wanted.windows(2).filter(|pair| !did.windows(2).any(|other| other == *pair)).count();
    let numbers = |terms: &[&Term]| {
        terms
            .iter()
            .filter(|term| term.class == Class::Number && wanted.contains(term))
            .map(|term| term.text.clone())
            .collect::<Vec<_>>()
    };
    same_party && !is_reversed && breaks <= 2 && numbers(did) == numbers(wanted)
}
