//! What sort of statement a sentence of the owner's is, going by its words.

use super::Category;
use super::prose::Sentence;

/// The statement that a sentence asks to "remember". `None` if the sentence only reminisces.
pub(super) fn remembered(sentence: &Sentence) -> Option<Sentence> {
    let cue = sentence.phrases.find("remember")?;
    let (before, after) =
        (sentence.part(0..cue.start), sentence.part(cue.end..sentence.text.len()));
    let asks = sentence.text.ends_with(['?', '？']);
    if asks && !sentence.has("request") {
        return None;
    }
    let length = after.text.trim_end_matches(['?', '？']).len();
    // In "remember this, but keep it private: …", the words before the colon say only how.
    let colon = after.text.find([':', '：']).filter(|colon| {
        let aside = after.part(0..*colon);
        *colon < length && aside.has("secrecy") && aside.substance() <= 2
    });
    [after.part(colon.unwrap_or(0)..length), before.without_opening(&["filler"])]
        .into_iter()
        .find(|part| part.substance() > 0)
}

/// The sentence without its lead-in, and without the question or request that it runs on into.
pub(super) fn statement_in(sentence: &Sentence) -> Option<Sentence> {
    let whole = sentence.without_opening(&["filler", "repetition"]);
    let stands = whole.has_any(&["henceforth", "rule", "reminder"]);
    if stands && (!whole.is_question() || whole.has("request") && !whole.has("self")) {
        return Some(whole);
    }
    let asking = ["question", "request"]
        .into_iter()
        .filter(|class| *class == "request" || whole.is_question());
    let asks_at = asking
        .filter_map(|class| whole.phrases.find(class))
        .map(|at| at.start)
        .filter(|at| *at > 0 || whole.is_question())
        .min();
    let Some(asks_at) = asks_at.or(whole.is_question().then_some(whole.text.len())) else {
        return Some(whole);
    };
    let clause = whole.text[..asks_at].rfind([',', '，', ';', '；', '—']);
    clause.map(|end| whole.part(0..end)).or((!whole.is_question()).then_some(whole))
}

/// The category that a statement's own words give it, and whether they make it sure.
pub(super) fn by_wording(statement: &Sentence) -> Option<(Category, bool)> {
    let has = |class| statement.has(class);
    let is_general = !statement.has_any(&["pointer", "once"]);
    let is_manner = has("manner") && is_general && statement.substance() <= 6;
    let rules_out = has("exclusion") && is_general && statement.opens_with("order");
    Some(if has("cancellation") && !has("henceforth") {
        (Category::Done, false)
    } else if has("lesson") {
        (Category::Lesson, has("henceforth"))
    } else if has("reminder") && !has("rule") {
        (Category::Pending, true)
    } else if statement.has_any(&["henceforth", "rule", "preference"])
        || has("ban") && is_manner
        || rules_out
    {
        (Category::Preference, true)
    } else if has("identity") {
        (Category::Fact, true)
    } else if has("taste") {
        (Category::Preference, is_general)
    } else if has("errand") {
        (Category::Pending, true)
    } else if has("decision") && (is_general || statement.substance() > 4) {
        (Category::Decision, false)
    } else if has("finished") && !has("pointer") {
        (Category::Done, false)
    } else if has("task") {
        (Category::Pending, false)
    } else if is_general && (has("habit") || has("conduct") || has("norm") || has("ban"))
        || is_manner && statement.opens_with("order") && !has("rebuke")
    {
        (Category::Preference, false)
    } else if has("belonging") || has("relative") {
        (Category::Fact, false)
    } else if has("setting") && is_general && !statement.has_any(&["order", "request", "trouble"]) {
        (if statement.opens_with("self") { Category::Fact } else { Category::Config }, false)
    } else {
        return None;
    })
}
