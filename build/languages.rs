//! What search knows of each language that has a `[language]` section. A set of them is one bit for each.

use std::collections::BTreeMap;

use super::file::LanguageFile;
use crate::key::key;

/// The bit of a function word that is no sign of its language.
const HOMONYM: u64 = 1 << 63;

pub fn tables(files: &[LanguageFile]) -> String {
    let files = Vec::from_iter(files.iter().filter(|file| file.lines("language").next().is_some()));
    let (mut letters, mut words) = (BTreeMap::<char, u64>::new(), BTreeMap::<u64, u64>::new());
    for (number, file) in files.iter().enumerate() {
        for range in file.class("language", "letters") {
            let ends = range.chars().next().zip(range.chars().last()).expect("it has a letter");
            (ends.0..=ends.1).for_each(|letter| *letters.entry(letter).or_default() |= 1 << number);
        }
        function_words(file).for_each(|word| *words.entry(key(word)).or_default() |= 1 << number);
    }
    for word in files.iter().flat_map(|file| file.class("language", "homonym")) {
        words.entry(key(word)).and_modify(|set| *set |= HOMONYM);
    }
    let arms = letters.iter().map(|(letter, set)| format!("{letter:?} => {set},\n"));
    format!(
        "const HOMONYM: u64 = {HOMONYM};\n\
         const COUNT: usize = {count};\n\
         static ALL: [Language; COUNT] = [{languages}];\n\
         static FUNCTION_KEYS: [u64; {words}] = {keys:?};\n\
         static FUNCTION_SETS: [u64; {words}] = {sets:?};\n\
         fn having_letter(letter: char) -> u64 {{ match letter {{ {arms} _ => 0 }} }}\n",
        count = files.len(),
        languages = String::from_iter(files.iter().map(|file| language(file))),
        words = words.len(),
        keys = words.keys(),
        sets = words.values(),
        arms = String::from_iter(arms),
    )
}

#[expect(clippy::redundant_closure, reason = "the closure shortens the lifetime of the words")]
fn function_words(file: &LanguageFile) -> impl Iterator<Item = &str> {
    let published = file.class("language", "stop-words").flat_map(|code| stop_words::get(code));
    let own = file.class("language", "function").chain(file.class("words", "common"));
    let is_content = |word: &str| file.class("language", "content").any(|listed| listed == word);
    published.copied().filter(move |word| !is_content(word)).chain(own)
}

fn language(file: &LanguageFile) -> String {
    let stemmer = match file.class("language", "stemmer").next() {
        Some(name) => format!("Some(Algorithm::{}{})", name[..1].to_uppercase(), &name[1..]),
        None => "None".into(),
    };
    let [prefixes, suffixes] =
        ["prefix", "suffix"].map(|class| Vec::from_iter(file.class("language", class)));
    format!(
        "Language {{ code: {:?}, stemmer: {stemmer}, prefixes: &{prefixes:?}, suffixes: &{suffixes:?} }},\n",
        file.code
    )
}
