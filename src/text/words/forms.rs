//! Other forms of one word, which a stemmer cannot know.

use std::borrow::Cow;
use std::ops::RangeInclusive;
use std::sync::LazyLock;

/// Every character here has three bytes, so swapping one for another moves nothing.
pub(super) const PLAIN_HAN: RangeInclusive<char> = '\u{3400}'..='\u{9fff}';

/// By a character's place in `PLAIN_HAN`: its simplified form, from OpenCC's table.
static SIMPLIFIED: LazyLock<Vec<char>> = LazyLock::new(|| {
    const TABLE: &str = hanconv::RawDictionary::TSCharacters.text();
    let mut forms: Vec<char> = PLAIN_HAN.collect();
    for line in TABLE.lines() {
        let mut characters = line.chars();
        if let (Some(from), Some(to)) = (characters.next().and_then(place), characters.nth(1))
            && PLAIN_HAN.contains(&to)
        {
            forms[from] = to;
        }
    }
    forms
});

fn place(c: char) -> Option<usize> {
    PLAIN_HAN.contains(&c).then(|| c as usize - *PLAIN_HAN.start() as usize)
}

/// Traditional Chinese characters as simplified ones, each at the byte where it was.
pub(crate) fn simplified(text: &str) -> Cow<'_, str> {
    let simple = |c: char| place(c).map_or(c, |place| SIMPLIFIED[place]);
    if text.chars().all(|c| simple(c) == c) {
        text.into()
    } else {
        text.chars().map(simple).collect()
    }
}

pub(crate) fn is_irregular_past(word: &str) -> bool {
    const NO_PAST: [&str; 8] =
        ["children", "feet", "goes", "men", "mice", "teeth", "wives", "women"];
    regular(word) != word && !NO_PAST.contains(&word)
}

/// The plain form of an irregular English verb or plural. Forms that are other words too ("rose", "bit") stay.
#[rustfmt::skip]
pub(super) fn regular(word: &str) -> &str {
    match word {
        "ate" | "eaten" => "eat", "became" => "become", "began" | "begun" => "begin", "bought" => "buy",
        "broke" | "broken" => "break", "brought" => "bring", "built" => "build", "came" => "come",
        "caught" => "catch", "children" => "child", "chose" | "chosen" => "choose", "drank" | "drunk" => "drink",
        "drew" | "drawn" => "draw", "drove" | "driven" => "drive", "fed" => "feed", "feet" => "foot",
        "fell" | "fallen" => "fall", "felt" => "feel", "flew" | "flown" => "fly", "forgot" | "forgotten" => "forget",
        "fought" => "fight", "found" => "find", "froze" | "frozen" => "freeze", "gave" | "given" => "give",
        "got" | "gotten" => "get", "grew" | "grown" => "grow", "heard" => "hear", "held" => "hold",
        "hid" | "hidden" => "hide", "hung" => "hang", "kept" => "keep", "knew" | "known" => "know",
        "learnt" => "learn", "left" => "leave", "lent" => "lend", "lost" => "lose", "made" => "make",
        "meant" => "mean", "men" => "man", "met" => "meet", "mice" => "mouse", "overcame" => "overcome",
        "paid" => "pay", "ran" => "run", "rode" | "ridden" => "ride", "said" => "say", "sang" | "sung" => "sing",
        "saw" | "seen" => "see", "sent" => "send", "shot" => "shoot", "slept" => "sleep", "sold" => "sell",
        "spent" => "spend", "spoke" | "spoken" => "speak", "stole" | "stolen" => "steal", "stood" => "stand",
        "swam" | "swum" => "swim", "taught" => "teach", "teeth" => "tooth", "thought" => "think",
        "threw" | "thrown" => "throw", "told" => "tell", "took" | "taken" => "take", "understood" => "understand",
        "went" | "gone" | "goes" => "go", "wives" => "wife", "woke" | "woken" => "wake", "women" => "woman",
        "won" => "win", "wore" | "worn" => "wear", "wrote" | "written" => "write",
        _ => word,
    }
}
