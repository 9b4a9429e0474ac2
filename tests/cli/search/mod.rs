mod cache;
mod chats;
mod copies;
mod excluded;
mod filters;
mod finding;
mod languages;
mod links;
mod showing;

use crate::support::{Home, each};

/// The snippets that a search finds, best first.
#[track_caller]
fn found(home: &Home, arguments: &[&str]) -> Vec<String> {
    field(home, arguments, "snippet")
}

#[track_caller]
fn field(home: &Home, arguments: &[&str], name: &str) -> Vec<String> {
    let answer = home.json(&[&["search"], arguments].concat());
    each(&answer["results"], name).into_iter().map(String::from).collect()
}
