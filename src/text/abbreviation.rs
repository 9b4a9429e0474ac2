//! Which full stops end no sentence.

use super::languages::lists;

/// Whether a sentence goes on past the full stop that stands between `before` and `after`.
pub(crate) fn goes_on(before: &str, after: &str) -> bool {
    let mut words = before.rsplit(|c: char| matches!(c, ' ' | '(') || c >= '\u{2e80}');
    let word = words.next().unwrap_or_default();
    let after = after.trim_start();
    if is_initial(word) {
        // An initial stands among names, and "plan B." or "so do I." does not.
        let follows_name = words.next().is_none_or(|name| name.starts_with(char::is_uppercase));
        let next = after.split([' ', '.']).next().unwrap_or_default();
        let opens_sentence = lists::OPENER.has(next);
        return next.starts_with(char::is_uppercase)
            && !opens_sentence
            && (follows_name || word != "I");
    }
    if word == "etc" {
        return after.starts_with(char::is_lowercase);
    }
    if ["a.m", "p.m"].iter().any(|time| word.to_ascii_lowercase().ends_with(time)) {
        let next = after.split(|c: char| !c.is_alphanumeric()).next().unwrap_or_default();
        return !next.starts_with(char::is_uppercase)
            || !next.contains(char::is_lowercase)
            || lists::AFTER_A_TIME.has(next);
    }
    // "It took 40 ms."
    word != "ms" && lists::ABBREVIATION.has(&word.to_ascii_lowercase())
}

fn is_initial(word: &str) -> bool {
    let is_capital = |part: &str| part.starts_with(char::is_uppercase) && part.chars().count() == 1;
    word.split('.').all(is_capital) && !word.ends_with(".M")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_time_ends_its_sentence_only_before_a_new_one() {
        assert!(
            ["on Monday", "Friday", "EST", "I left"].iter().all(|after| goes_on("At 5 p.m", after))
        );
        assert!(!goes_on("It is at 5p.m", " My car is red") && goes_on("Ask Dr", "Lin"));
    }
}
