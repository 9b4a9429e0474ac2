//! A bare "Done." says nothing alone. With the request before it, it reports finished work.

use super::mentions::{is_one_of, is_punctuation};
use super::message::{Message, Sentence};
use super::order::{as_done, is_delegation, is_same_work, lacks_object};
use super::picking::{MOST_PER_MESSAGE, Pick};
use super::subject::{Earlier, leans_back, names_something};
use super::wording::{after, noted, without_opener};
use super::words::{Classes, Shape, is_han};
use super::{Category, referent};

/// In bytes. A longer reply says for itself what was done.
const LONGEST_REPLY: usize = 120;
/// How many messages, counting the request, its object is looked for in.
const OBJECT_REACH: usize = 3;
const COMPLETIONS: &str = "done|both done|yes i did|yes i have|yes done|all done|all set|sorted|that's done|it's done|that's sorted|\
    done that|did it|did that|i did|i did it|i have|done and dusted|taken care of|好了|都好了|好啦|搞定|搞定了|\
    弄好了|办好了|改好了|处理好了|已处理|处理完了|清完了|删了|发了|关了|交了";
const ASSENTS: &str = "yes|yes please|yep|yeah|sure|ok|okay|please|please do|do it|go ahead|go for it|\
    好|好的|好啊|行|可以|要|嗯|是的";
const OFFERS: &str = "shall i |should i |want me to |do you want me to |would you like me to |\
    需要我|要不要我|要我";
/// How the assistant asks after a task, and how the owner sets themselves one.
const NUDGES: &str =
    "did you |reminder: |don't forget to |remember to |time to |提醒：|别忘了|记得";
const RESOLUTIONS: &str =
    "i need to |i still need to |i have to |need to |remind me to |我得|我还得|提醒我";

pub(super) struct Errand {
    pub category: Category,
    pub text: String,
    /// The turn that asked for it.
    pub turn: usize,
}

/// Whether the message says that something is done, without saying what and with no "but".
pub(super) fn is_bare_completion(message: &Message) -> bool {
    message.bytes <= LONGEST_REPLY
        && !message.classes.any(&["not", "but", "fault", "wait", "working", "hedge", "will"])
        && message.sentences.iter().take(2).any(completes)
}

fn completes(sentence: &Sentence) -> bool {
    let clause =
        without_opener(sentence.span.text).split([',', '，', '—']).next().unwrap_or_default();
    let text = clause.trim_matches(|letter: char| !letter.is_alphanumeric());
    let is_past = text.contains(['已', '了'])
        || sentence.classes.has("irregular")
        || sentence.words.iter().any(|word| word.shape == Shape::Past);
    // "Sent.", "I've booked it", "已发送".
    let is_verb_alone = is_past
        && sentence.classes.any(&["finish", "change", "drop"])
        && !names_something(sentence)
        && sentence.words.iter().all(|word| word.shape != Shape::Number);
    !sentence.is_question() && (is_one_of(&text.replace('’', "'"), COMPLETIONS) || is_verb_alone)
}

/// What a bare completion reports, going by the turns before it. That takes the place of any of the
/// message's `picks` that says only "done".
pub(super) fn reported_by(
    message: &Message,
    picks: &mut Vec<Pick>,
    earlier: &Earlier,
) -> Vec<Errand> {
    let sentences = |pick: &Pick| message.sentences[pick.sentences.clone()].iter();
    let says_what = |sentence: &Sentence| {
        names_something(sentence)
            && sentence.classes.any(&["finish", "change"])
            && !completes(sentence)
    };
    if !is_bare_completion(message) || picks.iter().flat_map(sentences).any(says_what) {
        return Vec::new();
    }
    let asked = if message.from_owner {
        own_task(earlier).into_iter().collect()
    } else {
        requests(earlier)
    };
    let errand = |asked: Asked| {
        let Asked { at, done: text, .. } = with_object(asked, earlier)?;
        let classes = Classes::in_text(&text);
        let has_value = text.contains(|letter: char| letter.is_ascii_digit())
            && !classes.any(&["day", "month", "future"]);
        let sets = classes.has("change") && (classes.has("setting") || has_value);
        let category = if sets { Category::Config } else { Category::Done };
        // "Cancelled." after "renew it" is not the renewal.
        let is_called_off = message.classes.has("drop") && !classes.has("drop");
        (!is_called_off).then_some(Errand { category, text, turn: earlier[at].0 })
    };
    let errands: Vec<_> = asked.into_iter().take(MOST_PER_MESSAGE).filter_map(errand).collect();
    picks.retain(|pick| errands.is_empty() || sentences(pick).any(names_something));
    errands
}

/// Sentence `index` of `earlier[at]`, worded as a report.
struct Asked {
    at: usize,
    index: usize,
    done: String,
}

/// What the owner last asked for, or agreed to. Only talk of progress may lie between.
fn requests(earlier: &Earlier) -> Vec<Asked> {
    let in_progress = |(_, message): &&(usize, Message)| {
        !message.from_owner
            && message.classes.any(&["working", "okay"])
            && !is_bare_completion(message)
    };
    let at = earlier.iter().take_while(in_progress).count();
    let Some((_, message)) = earlier.get(at).filter(|(_, message)| message.from_owner) else {
        return Vec::new();
    };
    let assents = |sentence: &Sentence| {
        is_one_of(without_opener(sentence.span.text).trim_end_matches(is_punctuation), ASSENTS)
    };
    if message.sentences.iter().all(assents) {
        return led_by(OFFERS, earlier, at + 1).into_iter().collect();
    }
    let asked = |(index, sentence): (usize, &Sentence)| {
        Some(Asked { at, index, done: as_done(sentence.span.text)? })
    };
    message.sentences.iter().enumerate().filter_map(asked).collect()
}

/// The task that the owner has just been reminded of, or has just mentioned.
fn own_task(earlier: &Earlier) -> Option<Asked> {
    let (_, last) = earlier.front()?;
    if last.from_owner {
        return led_by(RESOLUTIONS, earlier, 0);
    }
    // After "Run this first", it is that step which is done.
    let only_agrees = last.classes.has("okay") && !last.sentences.iter().any(names_something);
    led_by(NUDGES, earlier, 0).or_else(|| led_by(RESOLUTIONS, earlier, 1).filter(|_| only_agrees))
}

/// The last sentence of `earlier[at]`, if it puts forward a task in one of these ways.
fn led_by(leads: &str, earlier: &Earlier, at: usize) -> Option<Asked> {
    let sentences = &earlier.get(at)?.1.sentences;
    let done = task(leads, sentences.last()?)?;
    Some(Asked { at, index: sentences.len() - 1, done })
}

fn task(leads: &str, sentence: &Sentence) -> Option<String> {
    let text = without_opener(sentence.span.text);
    let task = leads.split('|').find_map(|lead| after(text, lead))?;
    // "Shall I fix it or leave it?" is not settled by "yes".
    let is_either = task.contains(" or ") || task.contains("还是");
    as_done(&format!("{}{task}", if task.contains(is_han) { "请" } else { "please " }))
        .filter(|_| !is_either)
}

/// Finds what "renew it" or "bump to 8" was about. With nothing to be found, it is no memory.
fn with_object(asked: Asked, earlier: &Earlier) -> Option<Asked> {
    if !lacks_object(&asked.done) {
        return Some(asked);
    }
    let before = earlier.iter().enumerate().skip(asked.at).take(OBJECT_REACH);
    let mut before = before.flat_map(|(at, (_, message))| {
        let end = if at == asked.at { asked.index } else { message.sentences.len() };
        message.sentences[..end].iter().rev().map(move |sentence| (at, sentence))
    });
    let (at, subject) = before
        .find(|(_, one)| names_something(one) && !leans_back(one) && !one.is_mostly_quoted())?;
    let text = without_opener(subject.span.text);
    // "I need to renew the lease" and 租约还没续 say what "do it" and 续一下 mean.
    let stated = task(RESOLUTIONS, subject)
        .or_else(|| text.contains("还没").then(|| text.replacen("还没", "已", 1)));
    let done = match stated.filter(|stated| is_same_work(&asked.done, stated)) {
        Some(stated) => stated,
        None if is_delegation(&asked.done) => return None,
        None => referent::resolve(&asked.done, text)
            .unwrap_or_else(|| noted(&asked.done, &referent::topic(&asked.done, text))),
    };
    Some(Asked { at, done, ..asked })
}
