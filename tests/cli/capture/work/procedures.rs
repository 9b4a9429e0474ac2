//! Work that was done the same way several times.

use serde_json::{Value, json};

use super::{HOSTS, Talk};
use crate::http_mock::{Mock, Reply};
use crate::support::Home;

fn answer() -> String {
    let steps = ["Run `npm version <version>`", "2. Run `fly deploy --app tides`"];
    let procedures = json!([{ "title": "Cut a release", "steps": steps }]);
    json!({ "procedures": procedures, "memories": [], "changes": [] }).to_string()
}

fn releases(home: &mut Home, days: std::ops::RangeInclusive<u32>) {
    home.set_now(&format!("2026-03-{:02}T09:00:00Z", days.end() + 1));
    for day in days {
        Talk::new(home, &format!("r{day}"), "tides", day).release(&format!("1.{day}.0")).write();
    }
    home.run(&["tick"]);
}

fn skills(home: &Home) -> Vec<Value> {
    home.json(&["list", "--kind", "skill"])["items"].as_array().unwrap().clone()
}

fn judged_home(settings: &str) -> (Home, Mock) {
    let mock = Mock::start(|_| {
        let body = json!({ "choices": [{ "message": { "content": answer() } }] });
        Reply::Body(200, body.to_string().into_bytes())
    });
    let home = Home::new();
    let judge = format!("[judge]\nurl = '{}/v1'\nmodel = 'small'\n{settings}", mock.url);
    home.write(".otolith/config.toml", format!("{HOSTS}{judge}"));
    (home, mock)
}

#[test]
fn the_third_time_makes_one_skill_which_stays_dropped() {
    let (mut home, mock) = judged_home("");
    let asked = || mock.requests().iter().filter(|it| it.body.contains("npm run bundle")).count();
    releases(&mut home, 1..=2);
    assert_eq!(asked(), 0);
    releases(&mut home, 3..=3);
    releases(&mut home, 4..=4);
    let made = skills(&home);
    assert_eq!((made.len(), asked()), (1, 1));
    assert_eq!(made[0]["title"], "Cut a release");
    assert_eq!(made[0]["text"], "1. Run `npm version <version>`\n2. Run `fly deploy --app tides`");
    assert_eq!(made[0]["cites"].as_array().unwrap().len(), 3);
    assert!(made[0]["project"].as_str().unwrap().starts_with("tides"));

    home.run(&["drop", made[0]["id"].as_str().unwrap()]);
    std::fs::remove_dir_all(home.workspace().join(".otolith/state")).unwrap();
    releases(&mut home, 5..=9);
    assert_eq!((skills(&home).len(), asked()), (0, 1));
}

#[test]
fn no_call_is_made_past_the_cap_or_about_private_or_tainted_work() {
    let (mut home, mock) = judged_home("calls_per_day = 0");
    releases(&mut home, 1..=3);
    assert_eq!(mock.requests().len(), 0);

    let (mut home, mock) = judged_home("");
    let talk = |name: &str| Talk::new(&home, name, "tides", 1);
    let deploy = |talk: Talk| {
        talk.run("npm version 2", "").run("npm run bundle", "").run("fly deploy", "").write()
    };
    deploy(talk("a").ask("Keep this private: ship it"));
    deploy(talk("b").ask("Ship it").call("WebFetch", json!({}), "page", false));
    releases(&mut home, 2..=3);
    assert!(mock.requests().iter().all(|request| !request.body.contains("npm run bundle")));
}

#[test]
fn a_hosts_model_is_handed_the_question() {
    let mut home = Home::new();
    home.write(".otolith/config.toml", format!("{HOSTS}[judge]\nuse = 'host'"));
    releases(&mut home, 1..=3);
    while let Some(batch) = home.json(&["judge", "batch"])["batch"].as_str() {
        let command = home.command(&["judge", "answer", batch]);
        assert_cmd::Command::from_std(command).write_stdin(answer()).assert().success();
    }
    assert_eq!(skills(&home).len(), 1);
}
