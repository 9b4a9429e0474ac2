//! What a preference is about, which decides how far it reaches.

use super::languages::Phrases;

/// A preference with a word of these classes is about the owner's life, whatever else it says.
const PERSONAL: [&str; 3] = ["kin", "person", "ailment"];

/// The words of a rule that name no subject.
const FRAME: [&str; 12] = [
    "common",
    "filler",
    "link",
    "manner",
    "rule",
    "henceforth",
    "preference",
    "taste",
    "ban",
    "order",
    "liking",
    "speaker",
];

/// Whether a text is plainly about how the owner likes to be answered, and about nothing else.
pub(crate) fn is_about_answers(text: &str) -> bool {
    let phrases = Phrases::of(text);
    // One word may say which manner. With more, as in "reply to webhooks with 202", it has a subject.

    phrases.has("manner")
        && phrases.half_words_outside(&FRAME) <= 3
        && !phrases.has_any(&["place", "occasion", "craft"])
        && !phrases.has_any(&PERSONAL)
        && !text.contains('`')
}

/// Whether it says how an agent should answer or work.
pub(crate) fn is_for_any_agent(text: &str) -> bool {
    let phrases = Phrases::of(text);
    (phrases.has_any(&["manner", "craft", "conduct"]) || text.contains('`'))
        && !phrases.has_any(&PERSONAL)
}

/// Whether a text is worded as a preference, for an item that was saved with no kind.
pub(crate) fn is_worded_as_one(text: &str) -> bool {
    Phrases::of(text).has_any(&["rule", "preference", "henceforth"])
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_manner_of_answers_leaves_a_project() {
        for text in [
            "Keep your replies brief",
            "Never use emojis",
            "以后回答简短一点",
            "From now on, always answer me in Dutch",
            "I prefer short answers",
            "以后都用中文回答我",
        ] {
            assert!(is_about_answers(text), "{text}");
        }
        let bound =
            ["API responses are always JSON", "No emojis in commit messages", "注释一律用中文"];
        for text in bound.into_iter().chain([
            "Be concise in this repo",
            "Always use yarn",
            "Always answer a bad token with 401",
            "Never use emojis on the receipt printer",
            "以后给供应商的回复都要带订单号",
        ]) {
            assert!(!is_about_answers(text), "{text}");
        }
    }

    #[test]
    fn home_life_is_for_no_coding_agent() {
        for text in [
            "I prefer tabs to spaces",
            "Ask me before deleting",
            "Likes short answers",
            "提交前先跑测试",
        ] {
            assert!(is_for_any_agent(text), "{text}");
        }
        for text in ["I prefer aisle seats", "Reply to my aunt in Frisian", "我不吃香菜"] {
            assert!(!is_for_any_agent(text), "{text}");
        }
    }
}
