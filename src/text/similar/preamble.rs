//! Clauses that are about the telling and not the thing told: "as I said before", "correction".

use super::gist::{Clause, Joint, NOT, Term};

/// English entries are stems.
const TELLING: &str = "said say mention told tell remind again repeat rememb know note news head clear \
    说 提 醒 强 调 申";
const CORRECTING: &str = "correct updat sorri mistak oop 更 纠 错";
const SMALL: &str = "as like you befor earlier quick small good up to be onc \
    再 一 遍 次 之 前 过 跟 和 你 重 正 新 搞";

pub(super) fn is_one(clause: &Clause) -> bool {
    let is_small = |term: &Term| term.is(SMALL) || term.is(TELLING) || term.is(CORRECTING);
    let is_telling = clause.has(TELLING) || clause.has(CORRECTING);
    // "Updated" alone reports work.
    let is_work = clause.past && clause.has("updat correct 新");
    is_objection(clause)
        || matches!(&clause.terms[..], [only] if only.is("as"))
        || (is_telling && !is_work && clause.copula.is_none() && clause.terms.iter().all(is_small))
}

pub(super) fn corrects(clause: &Clause) -> bool {
    clause.has(CORRECTING) || is_objection(clause)
}

/// "No" or 不对, at the start of a sentence.
fn is_objection(clause: &Clause) -> bool {
    clause.joint == Joint::Sentence
        && !clause.pending
        && clause.terms.first().is_some_and(|term| term.text == NOT)
        && clause.terms[1..].iter().all(|term| term.is("wait 对"))
}
