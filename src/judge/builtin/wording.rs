//! Words a memory so that it can be read without its conversation.

use std::collections::VecDeque;
use std::ops::Range;

use jiff::civil::Date;

use super::message::{Message, Sentence};
use super::picking::Pick;
use super::subject::{self, substance};
use super::words::is_han;
use crate::text::dates::make_absolute;

/// In characters.
const LONGEST: usize = 300;
/// Sentences are joined up to this length, which leaves room for dates.
const LONGEST_JOINED: usize = 260;
const LONGEST_SUBJECT: usize = 110;

/// Dropped from the start, when a space or punctuation follows.
const OPENERS: &str = "ok|okay|oh|and|also|but|so|btw|by the way|fyi|yeah|yep|hmm|um|uh|lol|\
    haha|anyway|alright|ugh|nah|plus|separately|hey|that reminds me";
/// Dropped only before punctuation: "Right, ..." is filler and "Right knee ..." is not.
const INTERJECTIONS: &str = "yes|no|right|well|sure|great|cool|thanks|actually|one more thing|\
    for the record|for context|just so you know|remember|good news|好|好的|行|行吧|嗯|嗯嗯|哦|\
    噢|对|不对|唉|哎|哈哈|算了|是的|还有|顺便说一下|顺便说一句";
const CHINESE_OPENERS: &str = "对了|哦对了|另外|不过|话说";
const CLOSERS: &str = " btw| by the way| lol| haha| tho|哈哈";
/// Longest first, where one starts another.
const REQUESTS_TO_REMEMBER: &str = "remember that |remember this:|remember:|please remember that |please remember |\
    can you remember that |could you remember that |don't forget that |make a note that |for future reference,|\
    请记住|帮我记住|帮我记一下|记住|记一下";

/// The memory's text, and the earlier turn that its subject was taken from, if any.
pub(super) fn stand_alone(
    message: &Message,
    pick: &Pick,
    earlier: &VecDeque<(usize, Message)>,
    today: Date,
) -> (String, Option<usize>) {
    let Range { mut start, end } = pick.sentences;
    if subject::is_missing(&message.sentences[start..end], pick.category)
        && start > 0
        && subject::can_explain(&message.sentences[start - 1], &message.sentences[start])
        && !message.sentences[start - 1].is_question()
        && fits(message, start - 1..end)
    {
        start -= 1;
    }
    let text = shorten(make_absolute(&plain(message, start..end), today), LONGEST);
    let found = subject::find(&message.sentences[start..end], pick.category, earlier);
    let Some((turn, subject)) = found else { return (text, None) };
    let subject =
        shorten(tidy(subject.span.text).trim_end_matches(['.', '。']).to_owned(), LONGEST_SUBJECT);
    let named = if text.contains(is_han) {
        format!("{text}（关于：{subject}）")
    } else {
        format!("{text} (re: {subject})")
    };
    if named.chars().count() <= LONGEST { (named, Some(turn)) } else { (text, None) }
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
    let unmarked = text.replace("**", "");
    let trailing = |letter: char| letter.is_whitespace() || ",，;；:：—".contains(letter);
    let text = without_opener(&unmarked);
    let text = what_to_remember(text).unwrap_or(text).trim_end_matches(trailing);
    let text = CLOSERS.split('|').find_map(|closer| text.strip_suffix(closer)).unwrap_or(text);
    text.trim_end_matches(trailing).split_whitespace().collect::<Vec<_>>().join(" ")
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
