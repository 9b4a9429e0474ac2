//! Puts a name in the place of a pronoun, when the sentence before leaves no doubt about it.

use super::mentions::{Kind, Mention, is_one_of, is_punctuation, mentions};
use super::words::{Classes, is_han, phrases, words};

/// In words. A later pronoun may stand for something in its own sentence.
const LATEST_PRONOUN: usize = 7;
/// In characters.
const LONGEST_CHINESE_NAME: usize = 8;
const PERSONAL: &str = "he|him|his|he's|hes|she|her|she's|shes";
const IMPERSONAL: &str = "it|its|it's|they|them|their";
const CAUSES: [&str; 5] = [" because ", "是因为", "因为", "原因是", "由于"];
/// What has no room is what gets more of it.
const NO_ROOM: &str = " full| too small| out of |满了|不够|太小";
const ROOM: &str = "quota|limit|size|capacity|上限|配额|容量|空间";
/// Where the subject of a Chinese sentence ends.
const CHINESE_PREDICATES: &str = "是|叫|在|住|今|昨|刚|说|已|下周|上周|，";

/// `text` with its first pronoun named, if `before` mentions just one thing that it can stand for.
pub(super) fn resolve(text: &str, before: &str) -> Option<String> {
    if text.contains(is_han) { in_chinese(text, before) } else { in_english(text, before) }
}

/// What `before` is about in a few words, for when `text` could mean more than one thing in it.
pub(super) fn topic(text: &str, before: &str) -> String {
    let few_words = if before.contains(is_han) {
        chinese_topic(text, before)
    } else if is_of_someone(text) {
        person(before)
    } else {
        english_topic(before)
    };
    few_words.unwrap_or_else(|| before.to_owned())
}

pub(super) fn is_of_someone(text: &str) -> bool {
    pronoun(text).is_some_and(|(_, word)| is_one_of(&word, PERSONAL))
}

fn english_topic(sentence: &str) -> Option<String> {
    let found = mentions(sentence);
    // With a stray noun first, the phrases that follow may be mere detail.
    let (first, rest) = found.split_first().filter(|(first, _)| first.kind != Kind::Stray)?;
    let second = rest.iter().find(|one| matches!(one.kind, Kind::Thing | Kind::Things));
    Some(second.map_or(first.text.clone(), |second| format!("{}, {}", first.text, second.text)))
}

/// With no spaces to find a noun by, the topic is a clause.
fn chinese_topic(text: &str, sentence: &str) -> Option<String> {
    if text.starts_with(['他', '她']) {
        let clause = sentence.split(is_punctuation).find(|clause| is_someone(clause));
        return clause.map(String::from);
    }
    split_cause(sentence)
        .map(|(effect, _)| effect.to_owned())
        .filter(|effect| effect.chars().count() > 3)
}

/// The first pronoun, and its place among the words.
fn pronoun(text: &str) -> Option<(usize, String)> {
    text.split(' ').take(LATEST_PRONOUN).enumerate().find_map(|(at, token)| {
        let word = token.trim_end_matches(is_punctuation).to_lowercase().replace('’', "'");
        (is_one_of(&word, PERSONAL) || is_one_of(&word, IMPERSONAL)).then_some((at, word))
    })
}

fn in_english(text: &str, before: &str) -> Option<String> {
    let mut tokens: Vec<String> = text.split(' ').map(|word| word.replace('’', "'")).collect();
    let (at, pronoun) = pronoun(text)?;
    let next = tokens.get(at + 1).map_or(Classes::default(), |next| Classes::in_text(next));
    let name = match pronoun.trim_end_matches("'s") {
        "it" => only(before, Kind::Thing),
        "its" => only(before, Kind::Thing).or_else(|| lacking_room(text, before)),
        "they" | "them" | "their" => only(before, Kind::Things),
        // "Send her flowers" may be either "Ana" or "Ana's".
        "her" if at > 0 && !next.any(&["article", "my", "to", "place", "future"]) => None,
        _ => person(before),
    }?;
    let is_perfect = tokens.get(at + 1).is_some_and(|next| is_one_of(next, "been|got|had"));
    let ending = match pronoun.as_str() {
        "it's" | "he's" | "hes" | "she's" | "shes" if is_perfect => " has",
        // "It's expired" may be either "is" or "has".
        "it's" | "he's" | "she's"
            if tokens.get(at + 1)?.trim_end_matches(is_punctuation).ends_with("ed") =>
        {
            "'s"
        }
        "it's" | "he's" | "hes" | "she's" | "shes" => " is",
        // As people type it, "its" is often "it's".
        "its" if at == 0 && next.any(&["article", "place", "not"]) => " is",
        "her" if at > 0 => "",
        "its" | "his" | "her" => "'s",
        "their" => "'",
        _ => "",
    };
    tokens[at] = name + ending + tokens[at].get(pronoun.len()..)?;
    Some(tokens.join(" "))
}

fn only(sentence: &str, kind: Kind) -> Option<String> {
    let mut found = mentions(sentence);
    found.retain(|mention| mention.kind != Kind::Person);
    match found.pop()? {
        mention if found.is_empty() && mention.kind == kind && !mention.oblique => {
            Some(mention.text)
        }
        _ => None,
    }
}

fn person(sentence: &str) -> Option<String> {
    let is_place =
        |name: &str| ["in", "at"].iter().any(|word| sentence.contains(&format!(" {word} {name}")));
    let mut found = mentions(sentence);
    found.retain(|one| one.kind == Kind::Person || one.kind == Kind::Name && !is_place(&one.text));
    // "Ana is a nurse" is of one person.
    found.retain(|one| !one.predicative || one.text.starts_with(char::is_uppercase));
    match &found[..] {
        [one] if one.kind == Kind::Person || sentence.starts_with(&one.text) => {
            Some(one.text.clone())
        }
        [role, name] if names(sentence, role, name) => Some(format!("{} {}", role.text, name.text)),
        _ => None,
    }
}

/// "My sister is Ana".
fn names(sentence: &str, role: &Mention, name: &Mention) -> bool {
    let lower = sentence.to_lowercase();
    let said =
        |link: &&str| lower.contains(&format!("{} {link} {}", role.text, name.text).to_lowercase());
    role.kind == Kind::Person && ["is", "is called", "is named"].iter().any(said)
}

/// "It failed because the disk was full. I raised its quota."
fn lacking_room(text: &str, before: &str) -> Option<String> {
    let (_, cause) =
        split_cause(before).filter(|_| ROOM.split('|').any(|word| text.contains(word)))?;
    let end = NO_ROOM.split('|').find_map(|sign| cause.find(sign))?;
    let subject = &cause[..end];
    if subject.contains(is_han) { chinese_name(subject) } else { only(subject, Kind::Thing) }
}

fn split_cause(sentence: &str) -> Option<(&str, &str)> {
    CAUSES.iter().find_map(|link| sentence.split_once(link))
}

fn in_chinese(text: &str, before: &str) -> Option<String> {
    let (at, pronoun) = text.match_indices(['它', '他', '她']).next()?;
    let (head, tail) = (&text[..at], &text[at + pronoun.len()..]);
    if tail.starts_with('们') || head.ends_with('其') {
        return None;
    }
    let name = if pronoun == "它" { lacking_room(text, before) } else { chinese_person(before) }?;
    Some(format!("{head}{name}{tail}"))
}

/// The subject of "我姐在南京" or "我的牙医叫周岚", unless someone else is in the sentence too.
fn chinese_person(sentence: &str) -> Option<String> {
    let end = CHINESE_PREDICATES.split('|').filter_map(|word| sentence.find(word)).min()?;
    let (subject, rest) = sentence.split_at(end);
    let ends_in_role = phrases(&words(subject)).last()?.classes.any(&["kin", "person"]);
    if !ends_in_role || is_someone(rest) {
        return None;
    }
    let name = rest.strip_prefix('叫').map(|name| name.trim_end_matches(is_punctuation));
    Some(chinese_name(subject)? + name.filter(|name| name.chars().count() <= 3).unwrap_or_default())
}

fn chinese_name(text: &str) -> Option<String> {
    let text = text.trim_end_matches("已经").trim();
    let is_name = (2..=LONGEST_CHINESE_NAME).contains(&text.chars().count())
        && !text.contains(is_punctuation)
        && !Classes::in_text(text).any(&["and", "pronoun", "le", "ba"]);
    is_name.then(|| text.to_owned())
}

fn is_someone(text: &str) -> bool {
    Classes::in_text(text).any(&["kin", "person"])
}
