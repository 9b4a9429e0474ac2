//! A model's summary at the top of a page.

use serde_json::json;

use super::{completion, home_using, host, prompts};
use crate::http_mock::Mock;
use crate::support::Home;

const PAGE: &str = "memory/topic-ines.md";
const IDS: [&str; 3] = ["K-20260304-001", "K-20260304-002", "K-20260304-003"];

fn reply() -> String {
    let sentence = |text: &str, id: &str| json!({ "page": "Ines", "text": text, "ids": [id] });
    let sentences = [
        sentence("Her home is Porto.", IDS[0]),
        sentence("Figs please her, and so does opera.", IDS[1]),
        sentence("She flies planes.", "K-20200101-001"),
    ];
    json!({ "sentences": sentences }).to_string()
}

fn tell_of_ines(home: &Home) {
    for text in ["Ines lives in Porto", "Ines likes figs", "Ines loves opera"] {
        home.add(&[text, "--kind", "knowledge"]);
    }
    home.add(&["Ines owes the bank money", "--private"]);
}

#[test]
fn each_sentence_cites_its_memories_and_goes_with_them() {
    let mock = Mock::start(|_| completion(&reply()));
    let home = home_using(&mock, "");
    tell_of_ines(&home);
    home.run(&["merge"]);
    let [home_town, figs, opera] = IDS;
    let opening = format!(
        "start -->\n> Her home is Porto. [[{home_town}]]\n> Figs please her, and so does opera. [[{figs}]] [[{opera}]]\n<!--"
    );
    assert!(home.read(PAGE).contains(&opening), "{}", home.read(PAGE));
    assert!(home.run(&["search", "tell me about Ines"]).contains("Her home is"));
    assert!(!home.run(&["search", "Porto"]).contains("Her home is"));
    home.run(&["merge"]);
    assert_eq!(mock.requests().len(), 1);
    assert!(!mock.requests()[0].body.contains("bank"));

    home.run(&["edit", opera, "--private"]);
    assert!(home.read(PAGE).contains("Her home is") && !home.read(PAGE).contains("opera"));
    home.run(&["edit", home_town, "--text", "Ines lives in Braga"]);
    assert!(!home.read(PAGE).contains("Porto"));
    home.run(&["merge"]);
    assert_eq!(mock.requests().len(), 2);
}

#[test]
fn the_owner_gets_a_page_and_the_days_cap_holds() {
    let mock = Mock::start(|_| completion(&reply()));
    let home = home_using(&mock, "calls_per_day = 1");
    for text in ["I live in Hull", "I work nights", "I prefer short answers", "Rain is due"] {
        home.add(&[text]);
    }
    home.run(&["merge"]);
    let shown = &prompts(&mock)[0]["pages"][0];
    assert_eq!(
        (&shown["page"], shown["memories"].as_array().unwrap().len()),
        (&json!("About me"), 3)
    );
    home.add(&["I keep bees"]);
    home.run(&["merge"]);
    assert!(home.read("memory/topic-about-me.md").contains("bees") && mock.requests().len() == 1);
}

#[test]
fn a_hosts_model_is_asked_later_and_its_answer_to_an_outdated_page_is_dropped() {
    let mut home = Home::new();
    home.write(".otolith/config.toml", "[judge]\nuse = 'host'\n");
    tell_of_ines(&home);
    for is_outdated in [true, false] {
        home.run(&["merge"]);
        let batch = home.json(&["judge", "batch"]);
        assert_eq!(batch["purpose"], "summary");
        if is_outdated {
            home.run(&["edit", IDS[1], "--text", "Ines likes ripe figs"]);
        }
        host::answer(&home, &batch, &reply()).unwrap();
        assert_eq!(home.read(PAGE).contains("Her home is"), !is_outdated);
        home.set_now("2026-03-05T09:00:00Z");
    }
}
