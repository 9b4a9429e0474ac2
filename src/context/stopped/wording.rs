//! What the words of a message say about where work stands.

use crate::text::languages::Phrases;
use crate::text::{markdown, sentences};

/// A longer message has a subject, whatever else it says.
const SHORT_BYTES: usize = 200;
/// How much of a message's end is searched for a next step.
const CLOSING_BYTES: usize = 4 << 10;
const MOST_STEPS: usize = 3;
/// The classes of the words that name no subject.
const EMPTY: [&str; 7] = ["filler", "link", "common", "farewell", "recap", "onward", "upcoming"];

/// What a prompt asks about the work so far.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) enum Asks {
    /// "Where did we leave off?"
    Recap,
    /// "Continue."
    Onward,
}

impl Asks {
    pub fn in_prompt(prompt: &str) -> Option<Self> {
        let phrases = (prompt.len() <= SHORT_BYTES).then(|| Phrases::of(prompt))?;
        let is_onward = || phrases.has("onward") && !has_subject(prompt);
        phrases.has("recap").then_some(Self::Recap).or_else(|| is_onward().then_some(Self::Onward))
    }

    /// Whether a prompt only asks about the work so far, and names nothing else to search for.
    pub fn is_all_of(prompt: &str) -> bool {
        Self::in_prompt(prompt).is_some() && !has_subject(prompt)
    }
}

/// Whether a text has a subject. "Thanks", "yes please" and "continue" have none.
pub(super) fn has_subject(text: &str) -> bool {
    text.len() > SHORT_BYTES || Phrases::of(text).words_outside(&EMPTY).next().is_some()
}

pub(super) struct NextStep {
    /// As it stands in the message.
    pub whole: String,
    /// Without a label such as "Next step:".
    pub text: String,
}

/// The last sentence that names what is to be done next, or the list under a heading that does.
pub(super) fn next_step(text: &str) -> Option<NextStep> {
    let start = text.ceil_char_boundary(text.len().saturating_sub(CLOSING_BYTES));
    let text = &text[if start == 0 { 0 } else { start + text[start..].find('\n').unwrap_or(0) }..];
    sentences::ranges(text).into_iter().rev().find_map(|span| {
        let sentence = plain(&text[span.clone()]);
        let phrases = Phrases::of(&sentence);
        let label = phrases.find("upcoming").filter(|_| !phrases.has("recap"))?;
        if phrases.words_outside(&EMPTY).next().is_some() && !sentence.ends_with([':', '：']) {
            let after = sentence[label.end..].trim_start().strip_prefix([':', '：']);
            let step = after.filter(|_| label.start == 0).unwrap_or(&sentence).trim();
            return Some(NextStep { whole: text[span].into(), text: step.into() });
        }
        let (mut end, mut steps) = (span.end, Vec::new());
        for line in text[span.end..].split_inclusive('\n') {
            let is_item = markdown::after_list_marker(line.trim()).is_some();
            if !line.trim().is_empty() {
                if steps.len() == MOST_STEPS || !is_item && !steps.is_empty() {
                    break;
                }
                steps.push(plain(line));
            }
            end += line.len();
        }
        (!steps.is_empty())
            .then(|| NextStep { whole: text[span.start..end].into(), text: steps.join("; ") })
    })
}

/// The start of a text on one line, without its blocks of code or quotations, which are not the speaker's.
pub(super) fn brief(text: &str, most_bytes: usize) -> String {
    let mut in_code = false;
    let prose = text.lines().map(str::trim).filter(|line| {
        let is_fence = line.starts_with("```");
        in_code ^= is_fence;
        !(in_code || is_fence || line.starts_with('>'))
    });
    let line = markdown::one_line(&Vec::from_iter(prose.map(plain)).join(" "));
    markdown::shorten(&line, line[..line.floor_char_boundary(most_bytes)].chars().count())
}

fn plain(line: &str) -> String {
    let line = line.trim();
    let line = markdown::heading(line)
        .map(|(_, title)| title)
        .or(markdown::after_list_marker(line))
        .unwrap_or(line);
    line.replace("**", "")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_next_step_is_a_sentence_or_the_list_under_a_heading() {
        let cases = [
            ("Merged. **Next step:** move the tide table. Bye.", Some("move the tide table.")),
            (
                "Done.\n\n## Next steps\n1. Tag it\n2. Tell Ines\n\nThanks",
                Some("Tag it; Tell Ines"),
            ),
            ("Parsed. The writer still needs a test.", Some("The writer still needs a test.")),
            ("改好了。下一步：迁移潮汐表。", Some("迁移潮汐表。")),
            ("The next page now loads, and no errors remain.", None),
        ];
        for (text, step) in cases {
            assert_eq!(next_step(text).map(|step| step.text).as_deref(), step, "{text}");
        }
    }

    #[test]
    fn only_a_bare_continue_asks_to_go_on() {
        for prompt in ["So where were we?", "what were we working on", "我们上次做到哪了？"]
        {
            assert_eq!(Asks::in_prompt(prompt), Some(Asks::Recap), "{prompt}");
        }
        for prompt in ["ok, keep going", "Continue.", "继续吧", "接着做"] {
            assert_eq!(Asks::in_prompt(prompt), Some(Asks::Onward), "{prompt}");
        }
        for prompt in ["continue the loop on a timeout", "where is the tide table?", "继续写解析器"]
        {
            assert_eq!(Asks::in_prompt(prompt), None, "{prompt}");
        }
    }
}
