//! Speech that a phone wrote down: it has no punctuation, and it has every "um".

/// In bytes. A shorter stretch is one thought, punctuated or not.
const SHORTEST_RUN_ON: usize = 60;
/// Where a speaker starts on something else.
const TURNS: &str = " oh and | oh yeah | oh also | and um | and uh | and also | anyway | what else |\
    哦对了|啊对了|还有啊|还有就是|然后呢|再就是|另外呢";
const HESITATIONS: [&str; 6] = ["um", "umm", "uh", "uhh", "uhm", "erm"];

/// Cuts an unpunctuated run of speech where its subject changes.
pub(super) fn thoughts(text: &str) -> Vec<&str> {
    if text.len() < SHORTEST_RUN_ON || text.contains([',', '，', '"', '“', '`']) {
        return vec![text];
    }
    TURNS.split('|').fold(vec![text], |parts, turn| {
        parts.into_iter().flat_map(|part| part.split(turn)).collect()
    })
}

/// In capitals, "UM" is a name.
pub(super) fn is_hesitation(word: &str) -> bool {
    let word = word.trim_end_matches(',');
    HESITATIONS.iter().any(|one| word.eq_ignore_ascii_case(one))
        && word.ends_with(char::is_lowercase)
}
