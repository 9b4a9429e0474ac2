//! Spellings of one word that differ in case, accents or ligatures.

use std::borrow::Cow;

use unicode_normalization::UnicodeNormalization;

/// Longer runs are hashes or encoded data, whose start identifies them well enough.
pub(super) const WORD_BYTES: usize = 64;

/// A word in lower case and with its accents, as stemmers and lists of function words expect it.
pub(super) fn plain(word: &str) -> Cow<'_, str> {
    let word = &word[..word.floor_char_boundary(WORD_BYTES)];
    if word.bytes().all(|byte| byte.is_ascii_lowercase()) {
        return word.into();
    }
    // The lower case of İ has a second dot.
    let is_kept = |c: &char| !is_optional(*c) && *c != '\u{307}';
    word.to_lowercase().nfkc().filter(is_kept).collect()
}

pub(super) fn folded(word: &str) -> String {
    let mut text = String::new();
    fold(word, &mut text);
    text
}

/// Lower case, at normal width, and without accents or ligatures.
pub(super) fn fold(word: &str, folded: &mut String) {
    folded.clear();
    if word.is_ascii() {
        folded.push_str(word);
        folded.make_ascii_lowercase();
    } else {
        let letters = word.nfkd().flat_map(char::to_lowercase);
        for letter in letters.filter(|c| c.is_alphanumeric() && !is_optional(*c)) {
            match base_of(letter) {
                Some(base) => folded.push_str(base),
                None => folded.push(letter),
            }
        }
    }
    folded.truncate(folded.floor_char_boundary(WORD_BYTES));
}

/// The vowel points of Hebrew and Arabic, and the stroke that stretches an Arabic word.
fn is_optional(c: char) -> bool {
    matches!(c, '\u{591}'..='\u{5c7}' | '\u{640}' | '\u{64b}'..='\u{65f}' | '\u{670}')
}

/// What people type for a letter that Unicode does not take apart, or that has its shape only at the end of a word.
#[rustfmt::skip]
fn base_of(letter: char) -> Option<&'static str> {
    Some(match letter {
        'ß' => "ss", 'æ' => "ae", 'œ' => "oe", 'þ' => "th",
        'ø' => "o", 'đ' | 'ð' => "d", 'ł' => "l", 'ħ' => "h", 'ı' => "i",
        'ς' => "σ",
        'ך' => "כ",
        'ם' => "מ",
        'ן' => "נ",
        'ף' => "פ",
        'ץ' => "צ",
        'ٱ' => "ا",
        'ة' => "ه",
        'ى' | 'ی' => "ي",
        'ک' => "ك",
        _ => return None,
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn accents_ligatures_and_points_make_no_difference() {
        for (written, typed) in [
            ("Fußweg", "FUSSWEG"),
            ("sœur", "soeur"),
            ("Łódź", "lodz"),
            ("Tromsø", "tromso"),
            ("IŞIK", "ışık"),
            ("İzmir", "izmir"),
            ("самолёт", "самолет"),
            ("ΚΗΠΟΣ", "κήπος"),
            ("مَدْرَسَة", "مدرسه"),
            ("שֻׁלְחָן", "שלחן"),
        ] {
            assert_eq!(folded(written), folded(typed));
        }
    }
}
