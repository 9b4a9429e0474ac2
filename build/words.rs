//! Plain lists of words, as `match` expressions.

use std::collections::{BTreeMap, BTreeSet};

use frostem::{Algorithm, Stemmer};

use super::file::LanguageFile;

/// A constant for each class of `[words]`, with the entries of every language.
pub fn lists(files: &[LanguageFile]) -> String {
    let mut classes: BTreeMap<&str, Vec<&str>> = BTreeMap::new();
    for (class, entry) in files.iter().flat_map(|file| file.entries("words")) {
        classes.entry(class).or_default().push(entry);
    }
    let (stemmer, plain) = (Stemmer::new(Algorithm::English), plain_forms(files));
    let stem = |word: &&str| stemmer.stem(plain.get(word).unwrap_or(word)).to_string();
    let list = |(class, entries): (&&str, &Vec<&str>)| {
        format!(
            "pub(crate) const {}: List = List {{ entries: &{entries:?}, has: {}, has_stem: {} }};\n",
            class.to_uppercase().replace('-', "_"),
            test(entries.iter().map(|entry| entry.to_string())),
            test(entries.iter().map(stem)),
        )
    };
    classes.iter().map(list).collect()
}

/// An expression for the plain form of `word`.
pub fn irregular(files: &[LanguageFile]) -> String {
    let arms =
        plain_forms(files).into_iter().map(|(form, plain)| format!("{form:?} => {plain:?},\n"));
    format!("match word {{ {} _ => word }}", String::from_iter(arms))
}

fn plain_forms(files: &[LanguageFile]) -> BTreeMap<&str, &str> {
    let forms = files.iter().flat_map(|file| file.entries("irregular"));
    forms.map(|(plain, form)| (form, plain)).collect()
}

fn test(words: impl Iterator<Item = String>) -> String {
    let patterns = BTreeSet::from_iter(words.map(|word| format!("{word:?}")));
    format!("|word| matches!(word, {})", Vec::from_iter(patterns).join(" | "))
}
