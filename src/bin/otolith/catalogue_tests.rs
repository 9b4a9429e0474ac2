//! Holds the catalogue to the code: no message lacks its Chinese, and no Chinese is left over.

use std::cell::RefCell;
use std::collections::{BTreeMap, BTreeSet};

use clap::CommandFactory;
use otolith::internal::{Act, CATALOGUE, Severity};
use otolith::{Category, Kind, Status};
use regex::Regex;

const LITERAL: &str = r#""(?:[^"\\]|\\(?s:.))*""#;

fn sources() -> Vec<String> {
    let files = walkdir::WalkDir::new(concat!(env!("CARGO_MANIFEST_DIR"), "/src")).into_iter();
    let paths = files.map(|entry| entry.unwrap().into_path()).filter(|path| {
        path.extension().is_some_and(|it| it == "rs" || it == "html")
            && !path.ends_with("messages/mod.rs")
            && !path.ends_with("catalogue_tests.rs")
    });
    paths.map(|path| std::fs::read_to_string(path).unwrap().replace('\r', "")).collect()
}

fn unquoted(literal: &str) -> String {
    let joined = Regex::new(r"\\\n\s*").unwrap().replace_all(literal, "");
    serde_json::from_str(&joined).unwrap_or_else(|error| panic!("{literal}: {error}"))
}

fn placeholders(message: &str) -> BTreeSet<String> {
    let names = message.split('{').skip(1).filter_map(|rest| rest.split(['}', ':']).next());
    names.filter(|name| name.starts_with(char::is_alphabetic)).map(String::from).collect()
}

/// The names of the arguments that follow a message, up to the bracket that closes `t!`.
fn arguments(code: &str, token: &Regex) -> BTreeSet<String> {
    let (mut names, mut depth, mut previous) = (BTreeSet::new(), 0, "");
    for token in token.find_iter(code).map(|found| found.as_str()) {
        match token {
            "(" | "[" | "{" => depth += 1,
            ")" if depth == 0 => break,
            ")" | "]" | "}" => depth -= 1,
            name if depth == 0 && previous == "," => _ = names.insert(name.into()),
            _ => {}
        }
        previous = token;
    }
    names
}

/// Each message in a `t!`, with the names of its arguments.
fn in_macros() -> Vec<(String, BTreeSet<String>)> {
    let call = format!(r#"\bt!\(\s*(?:in [^"]*?,\s*)?(?:{LITERAL}\s*\|\s*)?({LITERAL})"#);
    let call = Regex::new(&call).unwrap();
    let token = Regex::new(&format!(r"{LITERAL}|'.'|\w+|\S")).unwrap();
    let mut messages = Vec::new();
    for source in sources() {
        for found in call.captures_iter(&source) {
            let rest = &source[found.get_match().end()..];
            messages.push((unquoted(&found[1]), arguments(rest, &token)));
        }
    }
    messages
}

/// What is looked up by a value: the help, the verbs of I/O errors, and the names of kinds and the like.
fn by_value() -> BTreeSet<String> {
    let help = RefCell::new(BTreeSet::from(["Global options".to_string()]));
    let mut command = crate::Cli::command();
    command.build();
    crate::help::translated(command, &|text| {
        help.borrow_mut().insert(text.into());
        text.into()
    });
    let mut messages = help.into_inner();
    let word = format!(r"(?:\.cannot\(|Error::io\(|enum \w+ as |help_heading = )\s*({LITERAL})");
    let word = Regex::new(&word).unwrap();
    for source in sources() {
        messages.extend(word.captures_iter(&source).map(|found| unquoted(&found[1])));
    }
    messages.extend(Kind::ALL.iter().map(ToString::to_string));
    messages.extend(Status::ALL.iter().map(ToString::to_string));
    messages.extend(Category::ALL.iter().map(ToString::to_string));
    messages.extend(Severity::ALL.iter().map(ToString::to_string));
    messages.extend(Act::ALL.iter().map(ToString::to_string));
    let counted =
        "preferences entities tasks skills events episodes other expired owner assistant actions";
    messages.extend(counted.split(' ').map(String::from));
    messages
}

#[test]
fn neither_language_lacks_an_entry() {
    let mut english = by_value();
    english.extend(in_macros().into_iter().map(|(message, _)| message));
    let chinese = BTreeSet::from_iter(CATALOGUE.iter().map(|(key, _)| key.to_string()));
    let list = |messages: BTreeSet<String>| {
        String::from_iter(messages.iter().map(|it| format!("{it:?}\n")))
    };
    let (missing, unused) = (list(&english - &chinese), list(&chinese - &english));
    assert!(
        missing.is_empty() && unused.is_empty(),
        "add to locales/zh:\n{missing}\ntake out of locales/zh:\n{unused}"
    );
}

#[test]
fn a_message_its_values_and_its_chinese_have_the_same_names() {
    let catalogue = BTreeMap::from_iter(CATALOGUE.iter().copied());
    let mut wrong = in_macros();
    wrong.retain(|(message, arguments)| {
        let chinese = catalogue.get(message.as_str());
        placeholders(message) != *arguments
            || chinese.is_some_and(|it| it.is_empty() || placeholders(it) != *arguments)
    });
    assert_eq!(wrong, []);
}
