//! What to search for, given a prompt: its words less greetings, and each of its questions alone.

use std::ops::Range;

use crate::text::languages::{Phrases, Shape};
use crate::text::sentences;

/// How much of each end of a long prompt is read. The question is seldom inside a paste.
const END_BYTES: usize = 2000;
/// A name is one word, or at most three characters.
const NAME_HALF_WORDS: usize = 3;
/// How many of a prompt's last questions are also searched for alone.
const MOST_QUESTIONS: usize = 2;
/// The classes of the words that make a question.
const ASKING: [&str; 3] = ["question", "inquiry", "interrogative"];

#[derive(Debug, PartialEq)]
pub(crate) struct PromptQueries {
    pub whole: String,
    /// For each question, its wordings from the fullest to the barest.
    pub questions: Vec<Vec<String>>,
}

impl PromptQueries {
    pub fn read(prompt: &str) -> Self {
        let mut text = ends(prompt);
        for span in unanswerable(&Phrases::of(&text)) {
            text.replace_range(span.clone(), &" ".repeat(span.len()));
        }
        let sentences = sentences::ranges(&text).into_iter().rev().map(|span| &text[span]);
        let questions = sentences.filter_map(wordings).take(MOST_QUESTIONS).collect();
        Self { whole: trimmed(&text), questions }
    }
}

fn ends(prompt: &str) -> String {
    if prompt.len() <= 2 * END_BYTES {
        return prompt.into();
    }
    let head = &prompt[..prompt.floor_char_boundary(END_BYTES)];
    let tail = &prompt[prompt.ceil_char_boundary(prompt.len() - END_BYTES)..];
    format!("{head}\n{tail}")
}

/// A text without the punctuation that removing a greeting leaves behind.
fn trimmed(text: &str) -> String {
    let is_mark = |c: char| ",.!?，。！？".contains(c);
    let text = text.trim_start_matches(|c: char| c.is_whitespace() || is_mark(c)).trim_end();
    text.trim_end_matches(is_mark).strip_suffix("  ").map_or(text, str::trim_end).into()
}

/// A question's wordings: the whole, then from its last asking clause on. `None` for a statement.
fn wordings(sentence: &str) -> Option<Vec<String>> {
    let phrases = Phrases::of(sentence);
    let asking = Vec::from_iter(ASKING.iter().flat_map(|class| phrases.spans(class)));
    let asks = sentence.ends_with(['?', '？'])
        || phrases.has_any(&["question", "inquiry"])
        || phrases.opens_with("interrogative");
    let clause = clauses(&phrases)
        .into_iter()
        .rfind(|clause| asking.iter().any(|span| clause.contains(&span.start)));
    let mut wordings =
        vec![trimmed(sentence), trimmed(&sentence[clause.map_or(0, |it| it.start)..])];
    wordings.dedup();
    (asks && sentence.contains(char::is_alphanumeric)).then_some(wordings)
}

/// The bytes of each run of words between marks.
fn clauses(phrases: &Phrases) -> Vec<Range<usize>> {
    let runs = phrases.tokens.split(|token| token.shape == Shape::Mark);
    runs.filter_map(|run| Some(run.first()?.span.start..run.last()?.span.end)).collect()
}

/// The clauses that greet someone, or ask how the world is just now, which no note can say.
///
/// Nobody need know the agent's name: it is the one word that is left in or beside a greeting.
fn unanswerable(phrases: &Phrases) -> Vec<Range<usize>> {
    if !phrases.has_any(&["greeting", "fleeting"]) {
        return Vec::new();
    }
    let clauses = clauses(phrases);
    let has = |class: &str, at: usize| {
        let clause = clauses.get(at);
        phrases.spans(class).any(|span| clause.is_some_and(|clause| clause.contains(&span.start)))
    };
    let rest = Vec::from_iter(phrases.words_outside(&["greeting", "filler", "link"]));
    let asking = Vec::from_iter(ASKING.iter().flat_map(|class| phrases.spans(class)));
    let half_words = |at: usize| -> usize {
        let words = rest.iter().filter(|word| clauses[at].contains(&word.span.start));
        let halves = words.map(|word| match word.shape {
            _ if asking.iter().any(|span| span.contains(&word.span.start)) => NAME_HALF_WORDS + 1,
            Shape::Character => 1,
            _ => 2,
        });
        halves.sum()
    };
    let only_greets = |at: usize| has("greeting", at) && half_words(at) == 0;
    let is_unanswerable = |&at: &usize| {
        let is_by_greeting =
            has("greeting", at) || only_greets(at + 1) || only_greets(at.wrapping_sub(1));
        is_by_greeting && half_words(at) <= NAME_HALF_WORDS
            || has("fleeting", at)
                && !["shared-past", "past", "bygone"].iter().any(|it| has(it, at))
    };
    let dropped = Vec::from_iter((0..clauses.len()).filter(is_unanswerable));
    // "Pip, will it rain?" leaves only the name.
    let mut kept = (0..clauses.len()).filter(|at| !dropped.contains(at));
    if !dropped.is_empty() && kept.all(|at| half_words(at) <= NAME_HALF_WORDS) {
        return clauses;
    }
    dropped.into_iter().map(|at| clauses[at].clone()).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_long_prompt_keeps_both_ends() {
        let query = PromptQueries::read(&format!("开头{}结尾", "长".repeat(50_000))).whole;
        assert!(query.starts_with("开头") && query.ends_with("结尾"));
        assert!(query.len() <= 2 * END_BYTES + 1);
    }

    #[test]
    fn nothing_is_left_of_a_greeting_or_of_a_question_about_the_moment() {
        let prompts = "Evening, Wren!|hi wren|Wren! Good afternoon.|thank you so much Wren|\
            Hey Wren, how are you doing today?|night night Wren|小满早|晚上好呀，小满满|小满在吗？|谢谢小满|\
            will it rain tomorrow?|Wren, how's the weather in Leeds|what time is it?|明天上海天气咋样";
        let spoken =
            prompts.split('|').filter(|prompt| !PromptQueries::read(prompt).whole.is_empty());
        assert_eq!(Vec::from_iter(spoken), [""; 0]);
    }

    #[test]
    fn a_question_is_kept_beside_a_greeting() {
        for (prompt, kept) in [
            ("Morning Wren, where is the ladder?", "where is the ladder?"),
            ("hey where's Imke", "hey where's Imke"),
            ("早上好小满，梯子在哪", "梯子在哪"),
            ("what was the weather like on our hike?", "what was the weather like on our hike?"),
            ("why does the weather widget crash", "why does the weather widget crash"),
        ] {
            assert_eq!(PromptQueries::read(prompt).whole, kept);
        }
    }

    #[test]
    fn a_question_is_found_among_sentences_and_clauses() {
        let prompt =
            PromptQueries::read("The form is long. 填表呢。我在填表，车牌是多少？Thanks a lot.");
        assert_eq!(prompt.questions[0], ["我在填表，车牌是多少？", "车牌是多少？"]);
    }
}
