//! Words a memory so that it can be read without its conversation.

use std::collections::{HashSet, VecDeque};
use std::ops::Range;

use jiff::civil::Date;

use super::Category;
use super::message::{Message, Sentence};
use super::picking::{Pick, is_personal};
use super::words::is_han;
use crate::text::dates::make_absolute;

/// In characters.
const LONGEST: usize = 300;
/// Sentences are joined up to this length, which leaves room for dates.
const LONGEST_JOINED: usize = 260;
const LONGEST_SUBJECT: usize = 110;

/// Dropped from the start, when a space or punctuation follows.
const OPENERS: &str = "ok|okay|oh|and|also|but|so|btw|by the way|fyi|yeah|yep|hmm|um|uh|lol|\
    haha|anyway|alright|ugh|nah|plus|separately|hey";
/// Dropped only before punctuation: "Right, ..." is filler and "Right knee ..." is not.
const INTERJECTIONS: &str = "yes|no|right|well|sure|great|cool|thanks|actually|one more thing|\
    for the record|for context|just so you know|remember|good news|好|好的|行|行吧|嗯|嗯嗯|哦|\
    噢|对|唉|哎|哈哈|算了|是的|还有|顺便说一下|顺便说一句";
const CHINESE_OPENERS: &str = "对了|哦对了|另外|不过|话说";
const CLOSERS: &str = " btw| by the way| lol| haha| tho|哈哈";
/// Longest first, where one starts another.
const REQUESTS_TO_REMEMBER: &str = "remember that |remember this:|remember:|please remember that |please remember |\
    can you remember that |could you remember that |don't forget that |make a note that |for future reference,|\
    请记住|帮我记住|帮我记一下|记住|记一下";
const BACK_REFERENCES: &str = "it|its|they|their|he|his|she|her|that|those|both|this is|\
    this was|this means|shes|hes|thats";
const CHINESE_BACK_REFERENCES: &str = "它|他|她|这是|那是|这样|对方|原因是|是因为";

/// The memory's text, and the earlier turn that its subject was taken from, if any.
pub(super) fn stand_alone(
    message: &Message,
    pick: &Pick,
    earlier: &VecDeque<(usize, Message)>,
    today: Date,
) -> (String, Option<usize>) {
    let Range { mut start, end } = pick.sentences;
    let lacks_subject = |start: usize| {
        leans_back(&message.sentences[start])
            || is_bare(&message.sentences[start..end], pick.category)
    };
    if lacks_subject(start)
        && start > 0
        && names_something(&message.sentences[start - 1])
        && fits(message, start - 1..end)
    {
        start -= 1;
    }
    let text = shorten(make_absolute(&plain(message, start..end), today), LONGEST);
    let found = lacks_subject(start)
        .then(|| subject(&message.sentences[start..end], pick.category, earlier))
        .flatten();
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

/// Whether it opens with a pronoun that stands for something said before.
pub(super) fn leans_back(sentence: &Sentence) -> bool {
    let text = without_opener(sentence.span.text);
    let ends_word = |rest: &str| rest.starts_with([' ', '\'', '’']);
    BACK_REFERENCES.split('|').any(|word| after(text, word).is_some_and(ends_word))
        || CHINESE_BACK_REFERENCES.split('|').any(|word| text.starts_with(word))
        || acts_on_pronoun(text)
}

/// "I raised its quota", "我把它关了": only the speaker comes before the pronoun.
fn acts_on_pronoun(text: &str) -> bool {
    // In "I find it hard" and "I like it when", the pronoun stands for what follows.
    if ["i find it", "i like it", "i love it", "i hate it", "i prefer it"]
        .iter()
        .any(|start| after(text, start).is_some())
    {
        return false;
    }
    let listed = |list: &str, word: &str| list.split('|').any(|one| word.eq_ignore_ascii_case(one));
    let mut words = text.split([' ', '\'', '’', ',', '.']);
    let by_speaker = words.next().is_some_and(|first| listed("i|we|ive", first));
    let object = text.trim_start_matches(['我', '们', '已', '经']).strip_prefix(['把', '给', '将']);
    by_speaker && words.take(3).any(|word| listed("it|its|them|their|him|his|her", word))
        || object.is_some_and(|object| object.starts_with(['它', '他', '她']))
}

/// Whether it names next to nothing, as "go with B" does. "I'm vegan" is short but whole.
fn is_bare(sentences: &[Sentence], category: Category) -> bool {
    let least = if category == Category::Decision { 3 } else { 2 };
    !is_personal(category) && sentences.iter().map(substance).sum::<usize>() < least
}

fn names_something(sentence: &Sentence) -> bool {
    substance(sentence) > 0 && !sentence.is_question()
}

/// Roughly how many words of subject matter it has. Most Chinese words take two characters.
fn substance(sentence: &Sentence) -> usize {
    let count = sentence.topic().count();
    if sentence.span.text.contains(is_han) { count.div_ceil(2) } else { count }
}

/// The nearest earlier sentence that shares a word with these, or else the nearest of the owner's
/// that names something. A preference or a fact takes nothing from the assistant.
fn subject<'a>(
    sentences: &[Sentence],
    category: Category,
    earlier: &'a VecDeque<(usize, Message)>,
) -> Option<(usize, &'a Sentence<'a>)> {
    let topic: HashSet<u32> = sentences.iter().flat_map(Sentence::topic).collect();
    // A pronoun points at something close by; a choice may have been offered a while ago.
    let reach = if is_bare(sentences, category) { 4 } else { 2 };
    let candidates = |owner_only: bool| {
        let turns = earlier
            .iter()
            .take(reach)
            .filter(move |(_, message)| message.from_owner || !owner_only);
        let all = turns
            .flat_map(|(turn, message)| message.sentences.iter().map(|sentence| (*turn, sentence)));
        all.filter(|(_, sentence)| substance(sentence) >= 2 && !sentence.is_mostly_quoted())
    };
    let shares = |(_, sentence): &(usize, &Sentence)| {
        2 * sentence.topic().filter(|word| topic.contains(word)).count() >= topic.len().max(1)
    };
    candidates(is_personal(category)).find(shares).or_else(|| candidates(true).next())
}

fn tidy(text: &str) -> String {
    let unmarked = text.replace("**", "");
    let trailing = |letter: char| letter.is_whitespace() || ",，;；:：—".contains(letter);
    let text = without_opener(&unmarked);
    let text = what_to_remember(text).unwrap_or(text).trim_end_matches(trailing);
    let text = CLOSERS.split('|').find_map(|closer| text.strip_suffix(closer)).unwrap_or(text);
    text.trim_end_matches(trailing).split_whitespace().collect::<Vec<_>>().join(" ")
}

fn without_opener(mut text: &str) -> &str {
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
fn after<'a>(text: &'a str, prefix: &str) -> Option<&'a str> {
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
