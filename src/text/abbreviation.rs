//! Which full stops end no sentence.

const ABBREVIATIONS: &str =
    "mr mrs ms dr prof st vs e.g i.e approx inc ltd u.s jan feb aug sept oct nov dec";
/// What follows a time within its sentence, though it has a capital. So does a zone, such as EST.
const AFTER_A_TIME: &str =
    "I Monday Tuesday Wednesday Thursday Friday Saturday Sunday Eastern Pacific";

/// Whether a sentence goes on past the full stop that stands between `before` and `after`.
pub(crate) fn goes_on(before: &str, after: &str) -> bool {
    let word = before.rsplit([' ', '(']).next().unwrap_or_default();
    if ["a.m", "p.m"].iter().any(|time| word.to_ascii_lowercase().ends_with(time)) {
        let next =
            after.trim_start().split(|c: char| !c.is_alphanumeric()).next().unwrap_or_default();
        return !next.starts_with(char::is_uppercase)
            || !next.contains(char::is_lowercase)
            || AFTER_A_TIME.split(' ').any(|known| known == next);
    }
    // "It took 40 ms."
    word != "ms" && ABBREVIATIONS.split(' ').any(|short| word.eq_ignore_ascii_case(short))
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
