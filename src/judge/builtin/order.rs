//! Reads a request to do something, and words it as done: "cancel the van" is "Cancelled the van".

use super::mentions::{is_one_of, is_punctuation};
use super::subject::opens_with;
use super::wording::{after, without_opener};
use super::words::{Classes, is_han, phrases, words};

/// Verbs of work that outlasts the conversation, with the past form if it isn't the verb and "-ed".
const VERBS: &str = "add apply:applied approve archive assign back block book build:built bump \
    buy:bought call cancel:cancelled change clean clear close commit:committed configure confirm \
    copy:copied create cut:cut decline decrease delete deploy disable downgrade download draft \
    drop:dropped email enable export extend file finish fix forward import increase install invite \
    lower merge message migrate move mute order patch pay:paid pin:pinned point post print publish \
    purge push put:put raise re-enable re-run:re-ran reboot rebuild:rebuilt redeploy reduce \
    reenable refactor refund register remove rename renew reply:replied replace rerun:reran \
    reschedule resend:resent reserve reset:reset restart restore return revert revoke roll rotate \
    schedule send:sent set:set share ship:shipped shut:shut sign submit:submitted switch sync \
    tag:tagged text transfer:transferred turn uninstall unsubscribe update upgrade upload wipe";
const COURTESIES: &str = "please |pls |plz |can you |could you |can u |would you |will you |\
    go ahead and |i need you to |i want you to |just |now |then |kindly ";
const CLOSING_COURTESIES: &str = " please| pls| plz| for me| thanks| thx| now| when you can| asap";
const CHINESE_COURTESIES: &str =
    "能不能|可以|能|麻烦|请|你|帮我|帮忙|替我|给我|顺便|先|再|去|那就|那";
/// These ask for words, or for something later, so "Done" only means "noted".
const NOT_WORK: &str =
    "remind|remember|note |notes|to-do|todo|task| list|清单|提醒|记|待办|告诉|看|查";
const OF_WORDS: &str = "make|explain|describe|tell|show|give|say|be|keep|use|try|check|look|see|find|\
    read|search|think|help|let|continue|repeat|answer|shorten|expand|compare|list|not";
const DELEGATIONS: &str = "do it|do that|handle it|handle that|sort it|take care of it|take care of that|\
    已弄|已办|已处理|已搞";
/// Nobody looks these up afterwards.
const PASSING: &str = " light| lamp| music| song| volume| timer| tv|灯|音乐|歌|音量|电视|计时";

/// The request in `sentence` as a report, if it is one. It may follow a clause that gives its reason.
pub(super) fn as_done(sentence: &str) -> Option<String> {
    read(sentence).map(|(_, done)| done)
}

/// Whether the sentence is a request and nothing more.
pub(super) fn is_whole(sentence: &str) -> bool {
    read(sentence).is_some_and(|(start, _)| start == 0)
}

/// Whether a report has only a pronoun, or nothing, for the thing that was worked on.
pub(super) fn lacks_object(done: &str) -> bool {
    if done.contains(is_han) {
        let rest = done.trim_start_matches(['已', '把', '给']);
        let opens_with_change =
            phrases(&words(rest)).first().is_some_and(|verb| verb.classes.has("change"));
        return rest.starts_with(['它', '他', '她'])
            || rest.chars().count() <= 3
            || ["这个了", "那个了", "这个。", "那个。"].iter().any(|end| rest.contains(end))
            || opens_with_change
                && rest.chars().nth(1).is_some_and(|link| "到成为".contains(link));
    }
    let object = done.trim_start_matches("Done: ").split_once(' ').map_or("", |(_, object)| object);
    opens_with(object, "it|its|them|their|to|him|her")
        || [" it.", " that.", " this.", " those."].iter().any(|end| done.ends_with(end))
}

/// "Do it", which doesn't even name the work.
pub(super) fn is_delegation(done: &str) -> bool {
    is_one_of(done.trim_start_matches("Done: ").trim_end_matches(is_punctuation), DELEGATIONS)
}

/// Whether a report that lacks its object could be the `whole` one.
pub(super) fn is_same_work(done: &str, whole: &str) -> bool {
    let verb = done.trim_start_matches("Done: ").trim_start_matches('已').split([' ', '。']).next();
    is_delegation(done) || verb.is_some_and(|verb| whole.contains(verb))
}

fn read(sentence: &str) -> Option<(usize, String)> {
    let later = sentence.match_indices([',', '，', ';']).map(|(at, mark)| at + mark.len());
    let mut starts = [0].into_iter().chain(later);
    let classes = Classes::in_text(sentence);
    let lower = sentence.to_lowercase();
    let is_listed = |list: &str| list.split('|').any(|word| lower.contains(word));
    let sets_style = classes.has("manner") && !classes.has("finish");
    if classes.any(&["always", "if", "forbid", "rework"])
        || sets_style
        || is_listed(PASSING)
        || is_listed(NOT_WORK)
    {
        return None;
    }
    starts.find_map(|start| {
        let clause = without_opener(sentence[start..].trim()).trim_end_matches(is_punctuation);
        let done = if clause.contains(is_han) { in_chinese(clause) } else { in_english(clause) };
        Some((start, done?))
    })
}

fn strip_all<'a>(mut text: &'a str, starts: &str) -> &'a str {
    while let Some(rest) = starts.split('|').find_map(|start| after(text, start)) {
        text = rest;
    }
    text
}

fn past(verb: &str) -> Option<String> {
    VERBS.split(' ').find_map(|entry| match entry.split_once(':') {
        Some((plain, past)) => verb.eq_ignore_ascii_case(plain).then(|| past.to_owned()),
        None => {
            verb.eq_ignore_ascii_case(entry).then(|| format!("{}ed", entry.trim_end_matches('e')))
        }
    })
}

fn in_english(clause: &str) -> Option<String> {
    let mut order = strip_all(clause, COURTESIES);
    while let Some(rest) = CLOSING_COURTESIES.split('|').find_map(|end| order.strip_suffix(end)) {
        order = rest.trim_end_matches(',');
    }
    let (verb, object) = order.split_once(' ')?;
    let Some(did) = past(verb) else {
        // After "please" comes a verb, even one that isn't listed.
        let is_asked = opens_with(clause, "please|pls|can you|could you")
            || verb.eq_ignore_ascii_case("write");
        let is_work = !is_one_of(verb, OF_WORDS) && !opens_with(object, "me|a|an|some");
        return (is_asked && is_work).then(|| format!("Done: {} {object}.", verb.to_lowercase()));
    };
    let tokens: Vec<&str> = object.split(' ').collect();
    // "Order 52 is late" and "Backup failed" order nothing. Nor is "send me the link" work to log.
    let states = tokens.iter().take(2).any(|word| is_one_of(word, "is|was|has|are|were|failed"));
    if states || tokens[0] == "me" && !is_one_of(verb, "book|order|buy|reserve|sign") {
        return None;
    }
    // In "Set the limit", nothing would show that it has happened.
    if did.eq_ignore_ascii_case(verb) {
        return Some(format!("Done: {did} {object}."));
    }
    let word = |at: usize| {
        let is_second_verb = at > 0
            && is_one_of(tokens[at - 1], "and|then")
            && tokens.get(at + 1).is_some_and(|next| {
                is_one_of(next, "the|a|an|my|our|it|them") || next.starts_with(char::is_uppercase)
            });
        past(tokens[at]).filter(|_| is_second_verb).unwrap_or_else(|| tokens[at].to_owned())
    };
    let object: Vec<String> = (0..tokens.len()).map(word).collect();
    Some(format!("{}{} {}.", did[..1].to_uppercase(), &did[1..], object.join(" ")))
}

fn in_chinese(clause: &str) -> Option<String> {
    let clause = clause.trim_end_matches(['吧', '吗', '呗', '啊', '哈']);
    let order = strip_all(clause, CHINESE_COURTESIES);
    let parts = phrases(&words(order));
    let is_polite = ["帮", "请", "麻烦", "替我"]
        .iter()
        .any(|word| clause[..clause.len() - order.len()].contains(word));
    let acts = parts.first()?.classes.any(&["change", "finish", "drop"]) && !order.ends_with('了');
    let is_order = is_polite
        || acts
        || order.starts_with('把')
        || order.starts_with('给') && !order.contains('了')
        || order.ends_with("一下");
    if !is_order || order.contains('已') || Classes::of(&parts).any(&["ask", "compose", "explain"])
    {
        return None;
    }
    let ending = if order.starts_with('把') && order.ends_with("一下") { "了" } else { "" };
    Some(format!("已{}{ending}。", order.replace("一下", "")))
}
