//! What the lists hold, and that each count agrees with the list that it leads to.

use serde_json::json;

use super::{Site, between, cards, link, without_tags};
use crate::support::Home;
use crate::transcripts::{assistant, at, user};

fn tally(page: &str) -> &str {
    between(page, "tally\">", "<")[0]
}

fn newest(site: &Site) -> Vec<String> {
    cards(between(&site.page("/?"), "id=\"newest\"", "</section>")[0])
}

/// Sets a file's time back, as if it had been written an hour ago.
fn age(home: &Home, path: &str) {
    let file = std::fs::File::options().write(true).open(home.workspace().join(path)).unwrap();
    file.set_modified(std::time::SystemTime::now() - std::time::Duration::from_secs(3600)).unwrap();
}

#[test]
fn the_newest_is_the_last_written_of_any_sort_that_still_holds() {
    let home = Home::new();
    for number in 0..9 {
        let saved = home.json(&["add", &format!("Sand plank {number}"), "--kind", "task"]);
        age(&home, saved["path"].as_str().unwrap());
    }
    home.add(&["The kiln is blue"]);
    let site = Site::start(&home, &[]);
    assert_eq!(newest(&site)[0], "The kiln is blue");
    drop(site);

    let mut home = home;
    home.add(&["The shop is shut", "--expires", "2026-03-05"]);
    home.set_now("2026-03-06T09:00:00Z");
    home.write("memory/2026-03-05.md", "- Walked to the weir\n");
    assert_eq!(newest(&Site::start(&home, &[]))[..2], ["Walked to the weir", "The kiln is blue"]);
}

#[test]
fn undated_notes_are_shown_and_an_empty_workspace_names_itself() {
    let home = Home::new();
    let elsewhere = home.path().join("other place");
    let page = Site::start(&home, &["--workspace", elsewhere.to_str().unwrap()]).page("/?");
    let commands = between(&page, "<pre>", "</pre>");
    assert!(commands.len() == 2 && commands.iter().all(|it| it.contains("other place")), "{page}");
    home.write("MEMORY.md", "# Facts\n- The well is twelve metres deep\n");
    assert_eq!(newest(&Site::start(&home, &[])), ["The well is twelve metres deep"]);
}

#[test]
fn search_offers_the_sorts_that_exist_and_each_finds_its_own() {
    let home = Home::new();
    home.add(&["The heron nests by the weir"]);
    home.write("memory/2026-03-01.md", "- Saw a heron fishing\n");
    home.converse("talk", &[user("1", "What does a heron eat?")]);
    home.scan();
    let site = Site::start(&home, &[]);
    let page = site.page("/search?");
    let offered = between(between(&page, "name=\"kind\"", "</select>")[0], "value=\"", "\"");
    assert_eq!(offered, ["", "knowledge", "note", "conversation"]);
    let found = |kind: &&str| cards(&site.page(&format!("/search?q=heron&kind={kind}&")));
    assert_eq!(
        Vec::from_iter(offered[1..].iter().map(found)),
        [["The heron nests by the weir"], ["Saw a heron fishing"], ["What does a heron eat?"]]
    );
}

#[test]
fn a_day_a_tag_and_a_kind_each_hold_what_was_counted() {
    let home = Home::new();
    home.write(
        "memory/2026-03-04.md",
        "## Morning\n- Fed the bees #hive\n## Evening\n- Shut the gate\n",
    );
    home.add(&["The queen is marked red", "--tag", "Hive"]);
    let old = home.add(&["The queen is marked blue", "--tag", "hive"]);
    home.run(&["edit", &old, "--status", "archived"]);
    home.write("memory/topics/bees.md", "They swarm in May.\n");
    let site = Site::start(&home, &[]);

    let front = site.page("/?");
    let day = site.follow(link(&front, "<title>2026-03-04: 2 items · 2 lines of notes<"));
    assert_eq!((tally(&day), cards(&day).len()), ("2 items · 2 lines of notes", 2));
    assert!(
        without_tags(&day).contains("Morning Fed the bees #hive Evening Shut the gate"),
        "{day}"
    );

    let bar = between(&front, "class=\"bar knowledge\"", "</a>")[0];
    assert_eq!(between(bar, "<b>", "</b>"), ["1"]);
    assert_eq!(tally(&site.follow(between(bar, "href=\"", "\"")[0])), "1 memory");

    let tags = site.page("/tags?");
    assert!(tags.contains("<small>3 memories</small>"), "{tags}");
    assert_eq!(cards(&site.follow(link(&tags, "3 memories"))).len(), 3);
    assert!(site.follow(link(&site.page("/topics?"), "bees")).contains("They swarm in May."));
}

#[test]
fn the_timeline_jumps_to_a_date_and_a_report_names_its_days() {
    let home = Home::new();
    home.write("memory/2025-01-10.md", "- Pruned the quince\n");
    home.add(&["The kiln is blue"]);
    home.run(&["report"]);
    let site = Site::start(&home, &[]);
    assert_eq!(cards(&site.page("/timeline?")), ["The kiln is blue", "Pruned the quince"]);
    assert_eq!(cards(&site.page("/timeline?until=2025-06-01&")), ["Pruned the quince"]);
    assert!(site.page("/reports?").contains("2026-03-02 – 2026-03-08"));
}

#[test]
fn every_list_keeps_to_the_chosen_project() {
    let home = Home::new();
    let folder = home.path().join("kiln");
    std::fs::create_dir(&folder).unwrap();
    let guess = ["--due", "2026-03-05", "--confidence", "low", "--tag"];
    let inside = ["Order cones", "--project", folder.to_str().unwrap()];
    home.add(&[&inside[..], &guess, &["cones"]].concat());
    home.add(&[&["Order bulbs"][..], &guess, &["bulbs"]].concat());
    let name = home.json(&["status"])["projects"][0]["name"].as_str().unwrap().to_string();
    let site = Site::start(&home, &[]);
    assert!(link(&site.page("/projects?"), "kiln").contains("project=kiln"));
    for path in ["/?", "/search?q=order&", "/review?", "/agenda?", "/timeline?", "/tags?", "/day?"]
    {
        let has = |project: &str| {
            let page = site.page(&format!("{path}project={project}&"));
            ["cones", "bulbs"].map(|word| page.contains(word))
        };
        assert_eq!(
            [has(""), has(&name), has("-")],
            [[true; 2], [true, false], [false, true]],
            "{path}"
        );
    }
}

#[test]
fn a_distilled_item_leads_to_its_line_even_after_that_has_moved() {
    let home = Home::new();
    let log = "memory/2026-03-04.md";
    home.write(log, "## Lessons\n- Never glaze a damp pot\n");
    home.run(&["distill"]);
    home.write(log, format!("- Woke late\n\n{}", home.read(log)));
    let site = Site::start(&home, &[]);
    let line = site.follow(link(&site.page("/item?id=L-20260304-001&"), "2026-03-04.md:4"));
    let chosen = between(&line, "id=\"L4\"", "</aside>")[0];
    assert!(chosen.contains("Never glaze") && chosen.contains("L-20260304-001"), "{line}");
}

#[test]
fn a_conversation_shows_its_own_messages_and_leads_to_its_other_days() {
    let home = Home::new();
    let earlier = at(user("0", "Morning!"), "2026-03-01T08:00:00Z");
    home.converse(
        "one",
        &[earlier, user("1", "I am allergic to walnuts."), assistant("2", "Noted.")],
    );
    home.converse("two", &[user("1", "How tall is a larch?")]);
    home.scan();
    let site = Site::start(&home, &[]);
    let page = site.follow(link(&site.page("/conversations?"), "walnuts"));
    assert!(page.contains("Noted.") && !page.contains("larch"), "{page}");
    assert!(link(&page, "Remembered:").starts_with("/item?"));
    assert!(site.follow(link(&page, "on 2026-03-01")).contains("Morning!"));
}

#[test]
fn the_preview_is_what_the_next_conversation_gets() {
    let home = Home::new();
    home.add(&["I prefer aisle seats", "--kind", "preference"]);
    home.add(&["The kiln is blue"]);
    let site = Site::start(&home, &[]);
    let mut told = Vec::new();
    for session in ["first", "second"] {
        let page = site.page("/agent?host=claude-code&");
        let shown = between(&page, "<pre>", "</pre>")[0];
        let shown = [("&#60;", "<"), ("&#62;", ">"), ("&#39;", "'"), ("&#34;", "\"")]
            .into_iter()
            .fold(shown.to_string(), |text, (entity, c)| text.replace(entity, c));
        let event = json!({ "hook_event_name": "SessionStart", "session_id": session });
        let mut hook = assert_cmd::Command::from_std(home.command(&["hook", "claude-code"]));
        let output = hook.env("OTOLITH_HOOK_SECONDS", "60").write_stdin(event.to_string()).unwrap();
        let answer: serde_json::Value = serde_json::from_slice(&output.stdout).unwrap();
        assert_eq!(answer["hookSpecificOutput"]["additionalContext"], shown);
        told.push(shown);
    }
    assert_ne!(told[0], told[1]);
}

#[test]
#[cfg(unix)]
fn each_model_call_is_listed_with_its_purpose_and_its_end() {
    let home = Home::new();
    for (id, script) in [("1", "exit 3"), ("2", "echo '{\"memories\":[]}'")] {
        let command = json!(["/bin/sh", "-c", format!("/bin/cat >/dev/null; {script}")]);
        home.write(".otolith/config.toml", format!("[judge]\ncommand = {command}\n"));
        home.converse("talk", &[user(id, "I am allergic to walnuts.")]);
        home.output(&["scan"]);
    }
    let page = Site::start(&home, &[]).page("/calls?");
    let rows =
        Vec::from_iter(between(&page, "<tr>", "</tr>").into_iter().skip(1).map(without_tags));
    assert!(rows.iter().all(|row| row.contains("Judging conversations")), "{rows:?}");
    assert!(rows[0].ends_with("Answered") && rows[1].contains("Failed: "), "{rows:?}");
    assert!(!home.read(".otolith/state/model-calls.json").contains("walnuts"));
}
