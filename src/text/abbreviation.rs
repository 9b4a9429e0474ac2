//! Which full stops end no sentence.

const ABBREVIATIONS: &str =
    "mr mrs ms dr prof st vs e.g i.e approx inc ltd u.s jan feb aug sept oct nov dec";
/// What follows a time within its sentence, though it has a capital. So does a zone, such as EST.
const AFTER_A_TIME: &str =
    "I Monday Tuesday Wednesday Thursday Friday Saturday Sunday Eastern Pacific";

/// Words that have a capital only because they open a sentence.
const OPENERS: &str = "I I'm It It's We You He She They The This That There Then And But So If \
    In On My Our Please Do Don't Can What How Why Also Now Use";

/// Whether a sentence goes on past the full stop that stands between `before` and `after`.
pub(crate) fn goes_on(before: &str, after: &str) -> bool {
    let mut words = before.rsplit(|c: char| matches!(c, ' ' | '(') || c >= '\u{2e80}');
    let word = words.next().unwrap_or_default();
    let after = after.trim_start();
    if is_initial(word) {
        // An initial stands among names, and "plan B." or "so do I." does not.
        let follows_name = words.next().is_none_or(|name| name.starts_with(char::is_uppercase));
        let next = after.split([' ', '.']).next().unwrap_or_default();
        let opens_sentence = OPENERS.split(' ').any(|opener| opener == next);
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
            || AFTER_A_TIME.split(' ').any(|known| known == next);
    }
    // "It took 40 ms."
    word != "ms" && ABBREVIATIONS.split(' ').any(|short| word.eq_ignore_ascii_case(short))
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
