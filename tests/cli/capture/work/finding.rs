//! Searching for what was done.

use serde_json::Value;

use super::{Talk, coding_home};
use crate::support::Home;

fn first(home: &Home, query: &str) -> Value {
    home.json(&["search", query])["results"][0].take()
}

#[test]
fn an_error_a_path_or_a_hash_finds_the_work() {
    let home = coding_home();
    Talk::new(&home, "a", "tides", 3).mend().release("1.0.0").write();
    home.scan();
    let whole_hash = format!("9c41f0e2ab{}", "70".repeat(15));
    for query in ["ERR_NATIVE_LOAD", "src/chart/depths.js", "9c41f0e", "9c41f0e2ab", &whole_hash] {
        let hit = first(&home, query);
        assert_eq!(
            [&hit["speaker"], &hit["heading"]],
            ["actions", "Get the suite passing"],
            "{query}"
        );
        assert!(hit["snippet"].as_str().unwrap().contains("npm rebuild geos-native"), "{query}");
    }
    assert!(home.run(&["search", "fly deploy"]).contains("(actions) Cut release 1.0.0 > - Ran"));
}

#[test]
fn in_a_long_exchange_the_hit_has_the_command_after_the_error() {
    let home = coding_home();
    let busy = |talk: Talk, what: &str| {
        (0..20).fold(talk, |talk, number| {
            talk.run(&format!("{what} --part {number} --verbose --all"), "")
        })
    };
    let talk = busy(Talk::new(&home, "a", "tides", 3).ask("Load the charts"), "make");
    let talk = busy(talk.run("./load", "Exit code 1\nfatal: datum mismatch"), "ls");
    talk.run("./reproject wgs84", "").reply("Loaded.").write();
    home.scan();
    let snippet = first(&home, "datum mismatch")["snippet"].as_str().unwrap().to_string();
    let steps = "- Ran `./load`\n- Error `fatal: datum mismatch`\n- Ran `./reproject wgs84`";
    assert!(snippet.len() <= 1000 && snippet.contains(steps), "{snippet}");
}

#[test]
fn a_question_of_how_finds_the_last_times_commands() {
    let home = coding_home();
    for day in 1..=4 {
        Talk::new(&home, &format!("r{day}"), "tides", day)
            .release(&format!("1.{day}.0"))
            .mend()
            .write();
    }
    Talk::new(&home, "zh", "tides", 2)
        .ask("发布新版本")
        .run("make dist", "")
        .reply("发布好了。")
        .write();
    home.scan();
    let steps = "- Ran `npm version 1.4.0`\n- Ran `npm run bundle`\n- Ran `fly deploy --app tides`";
    assert_eq!(first(&home, "How do we cut a release?")["snippet"], steps);
    assert_eq!(first(&home, "怎么发布新版本？")["snippet"], "- Ran `make dist`");
}
