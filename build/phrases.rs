//! The `[phrases]` of every language, gathered by class.

use std::collections::BTreeMap;

use super::file::LanguageFile;

pub fn classes(files: &[LanguageFile]) -> String {
    let mut classes: BTreeMap<&str, [Vec<String>; 2]> = BTreeMap::new();
    for file in files {
        for (class, entry) in file.entries("phrases") {
            let entry = expand(file, entry);
            let is_unspaced = entry.contains(|c| c >= '\u{2e80}');
            classes.entry(class).or_default()[usize::from(is_unspaced)].push(entry);
        }
    }
    let written = Vec::from_iter(classes.values().map(|both| both.clone().map(|it| it.join("\n"))));
    let arms = classes.keys().enumerate().map(|(at, name)| format!("{name:?} => Some({at}),\n"));
    format!(
        "const CLASSES: usize = {};\n\
         static WRITTEN: [[&str; 2]; CLASSES] = {written:?};\n\
         fn number_of(class: &str) -> Option<usize> {{ match class {{ {} _ => None }} }}\n",
        classes.len(),
        String::from_iter(arms),
    )
}

/// Puts the entries of the class `kin` in the place of `{kin}`, each with the ending that follows it.
fn expand(file: &LanguageFile, entry: &str) -> String {
    let Some((before, rest)) = entry.split_once('{') else { return entry.into() };
    let (class, rest) = rest.split_once('}').expect("a brace is closed");
    let (ending, after) = rest.split_at(rest.find(['|', ' ', '$']).unwrap_or(rest.len()));
    let choices = file.class("phrases", class).map(|choice| choice.replace(' ', "_") + ending);
    let choices = Vec::from_iter(choices);
    assert!(!choices.is_empty(), "{}.txt has no class {class}", file.code);
    [before, &choices.join("|"), &expand(file, after)].concat()
}
