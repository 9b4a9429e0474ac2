//! Words a memory so that it can be read without its conversation.

use std::ops::Range;

use jiff::civil::Date;

use super::dictation::is_hesitation;
use super::message::{Message, Sentence};
use super::picking::Pick;
use super::subject::{self, Earlier, substance};
use super::words::is_han;
use super::{Category, referent};
use crate::text::dates::make_absolute;

/// In characters.
const LONGEST: usize = 300;
/// Sentences are joined up to this length, which leaves room for dates.
const LONGEST_JOINED: usize = 260;
const LONGEST_SUBJECT: usize = 110;

/// Dropped from the start, when a space or punctuation follows.
const OPENERS: &str = "ok|okay|oh|and|also|but|so|btw|by the way|fyi|yeah|yep|hmm|um|uh|lol|\
    haha|anyway|alright|ugh|nah|plus|separately|hey|that reminds me|what else|basically|hi|the thing is";
/// Dropped only before punctuation: "Right, ..." is filler and "Right knee ..." is not.
const INTERJECTIONS: &str = "yes|no|right|well|sure|great|cool|thanks|actually|one more thing|\
    for the record|for context|just so you know|remember|good news|all good|sorry|you're right|抱歉|对不起|不好意思|好|好的|行|行吧|嗯|嗯嗯|哦|\
    噢|对|不对|唉|哎|哈哈|算了|是的|还有|顺便说一下|顺便说一句";
const CHINESE_OPENERS: &str = "对了|哦对了|啊对了|另外呢|另外|不过|话说|喂那个|嗯那个|啊那个|呃|嗯|\
    然后呢|然后|还有啊|还有就是|再就是|就是说|就是那个";
const CAPITALISED: &str = "i|we|my|our|the|a|an|you|your|never|always|don|please|from|let";
const CLOSERS: &str = " btw| by the way| lol| haha| tho|哈哈";
/// Longest first, where one starts another.
const REQUESTS_TO_REMEMBER: &str = "remember that |remember this:|remember:|please remember that |please remember |\
    can you remember that |could you remember that |don't forget that |make a note that |for future reference,|\
    请记住|帮我记住|帮我记一下|记住|记一下";

/// The memory's text, and the earlier turn that its subject was taken from, if any.
pub(super) fn stand_alone(
    message: &Message,
    pick: &Pick,
    picks: &[Pick],
    earlier: &Earlier,
    today: Date,
) -> (String, Option<usize>) {
    let Range { mut start, end } = pick.sentences;
    let sentences = &message.sentences;
    let is_explained = subject::is_missing(&sentences[start..end], pick.category)
        && start > 0
        && subject::can_explain(&sentences[start - 1], &sentences[start])
        && !sentences[start - 1].is_question();
    // A sentence that is a memory of its own is not said twice.
    if let Some(kept) = picks.iter().find(|other| is_explained && other.sentences.end == start) {
        let named = sentences[kept.sentences.clone()].iter().rfind(|one| !subject::leans_back(one));
        let text = plain(message, start..end);
        return (
            finish(
                &with_subject(&text, &sentences[start], named.unwrap_or(&sentences[start - 1])),
                today,
            ),
            None,
        );
    }
    if is_explained && fits(message, start - 1..end) {
        start -= 1;
    }
    let text = plain(message, start..end);
    match subject::find(&sentences[start..end], pick.category, earlier) {
        Some((turn, before)) if text.chars().count() <= LONGEST_JOINED - LONGEST_SUBJECT => {
            let is_choice = pick.category == Category::Decision;
            let text = if is_choice && !subject::leans_back(&sentences[start]) {
                noted(&text, before.span.text)
            } else {
                with_subject(&text, &sentences[start], before)
            };
            (finish(&text, today), Some(turn))
        }
        _ => (finish(&text, today), None),
    }
}

/// `text` starts with `sentence`, which leans on the one `before`.
fn with_subject(text: &str, sentence: &Sentence, before: &Sentence) -> String {
    let before = tidy(before.span.text);
    let named = subject::leans_back(sentence).then(|| referent::resolve(text, &before));
    named.flatten().unwrap_or_else(|| noted(text, &referent::topic(text, &before)))
}

/// The text with a note of what it is about.
pub(super) fn noted(text: &str, subject: &str) -> String {
    let subject = shorten(tidy(subject).trim_end_matches(['.', '。']).to_owned(), LONGEST_SUBJECT);
    if text.contains(is_han) {
        format!("{text}（关于：{subject}）")
    } else {
        format!("{text} (re: {subject})")
    }
}

/// Makes dates absolute, and gives back the capital that went with "ok, " or a pronoun.
pub(super) fn finish(text: &str, today: Date) -> String {
    let mut text = shorten(make_absolute(&tidy(text), today), LONGEST);
    // Any other word may be a name that has none: npm.
    if subject::opens_with(&text, CAPITALISED) && !text.contains(is_han) {
        let ends_word = text.trim_start_matches(char::is_alphabetic).starts_with([' ', '\'', '’']);
        if ends_word {
            text[..1].make_ascii_uppercase();
        }
    }
    text
}

/// The sentences as one line, without filler.
pub(super) fn plain(message: &Message, range: Range<usize>) -> String {
    let mut joined = String::new();
    for sentence in &message.sentences[range] {
        if joined.ends_with(char::is_alphanumeric) {
            joined.push(if joined.ends_with(is_han) { '。' } else { '.' });
        }
        if !joined.is_empty() && !joined.ends_with(['。', '！', '？', '，', '；', '：']) {
            joined.push(' ');
        }
        joined.push_str(sentence.span.text);
    }
    tidy(&joined)
}

pub(super) fn fits(message: &Message, range: Range<usize>) -> bool {
    let length = |sentence: &Sentence| sentence.span.text.chars().count() + 2;
    message.sentences[range].iter().map(length).sum::<usize>() <= LONGEST_JOINED
}

/// Whether it says in so many words to remember something, and says what.
pub(super) fn asks_to_remember(sentence: &Sentence) -> bool {
    let text = without_opener(sentence.span.text);
    let asks_back = sentence.is_question() && after(text, "remember").is_some();
    what_to_remember(text).is_some() && substance(sentence) > 0 && !asks_back
}

fn what_to_remember(text: &str) -> Option<&str> {
    let rest = REQUESTS_TO_REMEMBER.split('|').find_map(|request| after(text, request))?;
    let rest = rest.trim_start_matches([' ', ',', '，', ':', '：']).trim_end_matches('?');
    (!rest.is_empty() && !rest.starts_with(['了', '没']) && !rest.starts_with("to "))
        .then_some(rest)
}

fn tidy(text: &str) -> String {
    let unmarked = text.replace("**", "").replace('呃', "");
    let unmarked = unmarked.trim_start_matches(['✅', '⚠', '❌', '✔', '\u{fe0f}', ' ']);
    let trailing = |letter: char| letter.is_whitespace() || ",，;；:：—".contains(letter);
    let text = without_opener(unmarked);
    let text = what_to_remember(text).unwrap_or(text).trim_end_matches(trailing);
    let text = CLOSERS.split('|').find_map(|closer| text.strip_suffix(closer)).unwrap_or(text);
    text.trim_end_matches(trailing)
        .split_whitespace()
        .filter(|word| !is_hesitation(word))
        .collect::<Vec<_>>()
        .join(" ")
}

pub(super) fn without_opener(mut text: &str) -> &str {
    let pause = |letter: char| ",.!:…，。！：、".contains(letter);
    loop {
        let opener = OPENERS
            .split('|')
            .filter_map(|word| after(text, word))
            .find(|rest| rest.starts_with([' ', ',', '!', ':', '，']) || rest.starts_with(". "));
        let paused = |rest: &&str| {
            rest.starts_with(pause) || rest.starts_with(' ') && text.starts_with(is_han)
        };
        let rest = opener
            .or_else(|| INTERJECTIONS.split('|').filter_map(|word| after(text, word)).find(paused))
            .or_else(|| CHINESE_OPENERS.split('|').find_map(|word| text.strip_prefix(word)))
            .map(|rest| rest.trim_start_matches(|letter: char| pause(letter) || letter == ' '));
        match rest {
            Some(rest) if !rest.is_empty() => text = rest,
            _ => return text,
        }
    }
}

/// What follows `prefix`, in any letter case.
pub(super) fn after<'a>(text: &'a str, prefix: &str) -> Option<&'a str> {
    let (head, rest) = text.split_at_checked(prefix.len())?;
    head.eq_ignore_ascii_case(prefix).then_some(rest)
}

/// Cuts between words, and marks the cut.
fn shorten(text: String, most: usize) -> String {
    if text.chars().count() <= most {
        return text;
    }
    let head: String = text.chars().take(most - 1).collect();
    let whole_words =
        head.trim_end_matches(|letter: char| letter.is_ascii_alphanumeric()).trim_end();
    format!("{}…", if whole_words.is_empty() { &head } else { whole_words })
}
