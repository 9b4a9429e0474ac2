//! Traditional Chinese characters, read as simplified ones.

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
