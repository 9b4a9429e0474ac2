//! What a newcomer meets first: the demo, the help and the command reference.

use crate::support::{Home, each};

const REFERENCE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/docs/commands.md");

#[test]
fn the_demo_answers_its_questions_and_leaves_the_home_alone() {
    let home = Home::new();
    let demo = home.json(&["demo"]);
    let first = |search: &serde_json::Value| each(&search["results"], "snippet")[0].to_string();
    let answers: Vec<String> = demo["searches"].as_array().unwrap().iter().map(first).collect();
    assert!(
        answers
            .iter()
            .zip(["sesame", "disk was full", "城东"])
            .all(|(answer, word)| answer.contains(word)),
        "{answers:?}"
    );
    assert!(demo["context"]["text"].as_str().unwrap().contains("Celsius"));
    assert!(home.files("").is_empty());
}

#[test]
fn completions_know_the_commands() {
    assert!(Home::new().run(&["completions", "zsh"]).contains("distill"));
}

/// The help of a command, and of each command under it, with the global options given once.
fn sections(home: &Home, path: &[&str]) -> String {
    let help = home.run(&[path, &["--help"]].concat());
    let own = if path.is_empty() { &help } else { help.split("\nGlobal options:").next().unwrap() };
    let lines: Vec<&str> = own.trim_end().lines().map(str::trim_end).collect();
    let mut text = format!(
        "\n## {}\n\n```text\n{}\n```\n",
        [&["otolith"], path].concat().join(" "),
        lines.join("\n")
    );
    let first = if path.is_empty() { "Every day:" } else { "Commands:" };
    let listed = help
        .lines()
        .skip_while(|line| *line != first)
        .take_while(|line| !["Options:", "Arguments:", "Global options:"].contains(line));
    let names = listed
        .filter(|line| line.starts_with("  ") && !line.starts_with("   "))
        .filter_map(|line| line.split_whitespace().next());
    text.extend(
        names.filter(|name| *name != "help").map(|name| sections(home, &[path, &[name]].concat())),
    );
    text
}

#[test]
fn the_command_reference_is_the_help() {
    let reference = format!(
        "# Commands\n\nGenerated from `otolith --help`. After changing the help, run `UPDATE_DOCS=1 cargo test command_reference`.\n{}",
        sections(&Home::new(), &[])
    );
    if std::env::var_os("UPDATE_DOCS").is_some() {
        std::fs::write(REFERENCE, &reference).unwrap();
    }
    assert!(
        std::fs::read_to_string(REFERENCE).unwrap() == reference,
        "docs/commands.md is out of date; its first lines say how to mend that"
    );
}
