//! Every memory is sure or a guess. Guesses are found, and not told.

use serde_json::Value;

use crate::support::{Home, each};
use crate::transcripts::{at, user};

fn say_on(home: &mut Home, day: &str, text: &str) -> Value {
    home.set_now(&format!("{day}T12:00:00Z"));
    home.converse(day, &[at(user("1", text), &format!("{day}T11:00:00Z"))]);
    let scanned = home.json(&["scan"]);
    home.run(&["distill"]);
    scanned
}

fn statuses(home: &Home, kind: &str) -> Vec<String> {
    each(&home.json(&["list", "--kind", kind])["items"], "status")
        .into_iter()
        .map(String::from)
        .collect()
}

#[test]
fn a_guess_is_found_and_marked_but_not_told_until_it_is_kept() {
    let home = Home::new();
    let id = home.add(&["Prefers oat milk", "--kind", "preference", "--confidence", "low"]);
    home.add(&["The shed key is blue"]);
    home.run(&["merge"]);
    assert_eq!(home.json(&["search", "oat"])["results"][0]["guess"], true);
    assert_eq!(home.json(&["search", "shed"])["results"][0]["guess"], false);
    assert!(home.run(&["search", "oat"]).contains("[guess] Prefers oat milk"));
    assert!(
        !home.run(&["context", "--full"]).contains("oat")
            && !home.read("MEMORY.md").contains("oat")
    );

    home.run(&["edit", &id, "--confidence", "high"]);
    assert!(
        home.run(&["context", "--full"]).contains("oat") && home.read("MEMORY.md").contains("oat")
    );
}

#[test]
fn a_second_child_replaces_nobody() {
    let mut home = Home::new();
    say_on(&mut home, "2026-03-04", "My daughter is called Ida.");
    say_on(&mut home, "2026-03-05", "My daughter is called Nell.");
    assert_eq!(statuses(&home, "relationship"), ["active", "active"]);
}

#[test]
fn a_value_that_the_owner_says_has_changed_takes_the_sure_ones_place() {
    for (old, new, was, is) in [
        (
            "The printer's address is 10.0.0.4",
            "The printer's address is now 10.0.0.9",
            "0.0.4",
            "0.0.9",
        ),
        ("My rent is 700", "My rent is now 780", "700", "780"),
        ("打印机的地址是 10.0.0.4", "打印机的地址现在是 10.0.0.9", "0.0.4", "0.0.9"),
    ] {
        let mut home = Home::new();
        home.add(&[old]);
        say_on(&mut home, "2026-03-06", new);
        let told = home.run(&["context", "--full"]);
        assert!(told.contains(is) && !told.contains(was), "{told}");
    }
}

#[test]
fn a_choice_that_is_made_again_is_the_last_word() {
    let mut home = Home::new();
    say_on(&mut home, "2026-03-04", "We decided to use Redis as the queue.");
    say_on(&mut home, "2026-03-07", "We decided to use RabbitMQ as the queue.");
    let third = say_on(&mut home, "2026-03-10", "We decided to use Redis as the queue.");
    assert_eq!(third["memories"].as_array().unwrap().len(), 1);
    let first = &home.json(&["search", "queue decided"])["results"][0];
    assert!(
        first["snippet"].as_str().unwrap().contains("Redis") && first["date"] == "2026-03-10",
        "{first}"
    );
}

#[test]
fn a_chore_that_comes_round_is_closed_each_time_and_one_that_is_called_off_too() {
    let mut home = Home::new();
    for (asked, done) in [("2026-03-04", "2026-03-05"), ("2026-03-18", "2026-03-19")] {
        say_on(&mut home, asked, "I need to pay the gardener.");
        say_on(&mut home, done, "I paid the gardener.");
    }
    say_on(&mut home, "2026-03-20", "I need to order the skip.");
    say_on(&mut home, "2026-03-21", "I no longer need to order the skip.");
    assert_eq!(statuses(&home, "task"), ["completed"; 3]);
}

#[test]
fn the_first_tick_among_months_of_notes_makes_few_items_and_tells_fewer() {
    let mut home = Home::new();
    for day in 1..=28 {
        let lines = |sort: &str| {
            String::from_iter(
                (0..8).map(|n| format!("- {sort} number {day}{n} of room {n}{day}\n")),
            )
        };
        let log = format!(
            "## TODO\n{}## Decisions\n{}## Done\n{}",
            lines("Paint shelf"),
            lines("Keep plan"),
            lines("Swept floor")
        );
        home.write(&format!("memory/2026-02-{day:02}.md"), log);
    }
    for day in ["2026-03-04", "2026-03-05"] {
        home.set_now(&format!("{day}T21:00:00Z"));
        home.run(&["tick"]);
        assert_eq!(home.json(&["list"])["items"].as_array().unwrap().len(), 30);
        assert_eq!(home.run(&["context", "--full"]).matches("(T-").count(), 10);
    }
    assert!(home.run(&["search", "Paint shelf number 13 of room 31"]).contains("2026-02-01.md"));
}

fn distilled(path: &str, log: &str) -> (Home, Vec<String>) {
    let home = Home::new();
    home.write(path, log);
    home.run(&["distill"]);
    let texts =
        each(&home.json(&["list"])["items"], "text").into_iter().map(String::from).collect();
    (home, texts)
}

#[test]
fn a_persons_to_do_list_makes_tasks_wherever_the_log_lies_and_its_summary_none() {
    let log = "## Summary\nSlow morning, Noor listing her todos\n\n## Noor's To Dos\n- Descale the kettle\n## 明天的待办清单\n- 给车加油\n## What not to do\n- Panic\n";
    for path in
        ["memory/2026-03-04.md", "memory/daily/2026-03-04.md", "memory/logs/2026/2026-03-04.md"]
    {
        let (home, texts) = distilled(path, log);
        assert_eq!(texts, ["Descale the kettle", "给车加油"], "{path}");
        assert!(home.run(&["context", "--light"]).contains("Slow morning"), "{path}");
        assert!(home.json(&["report"])["text"].to_string().contains("Descale"), "{path}");
    }
}

#[test]
fn a_thing_to_do_is_closed_however_it_is_ticked() {
    let log = "## TODO\n- [✓] Wash the van\n- 【x】买米\n- DONE Mend the fence\n- Post the form (done)\n- 交电费（已完成）\n- Donegal trip plans\n- 【 】订票\n";
    assert_eq!(distilled("memory/2026-03-04.md", log).1, ["Donegal trip plans", "订票"]);
}

#[test]
fn a_log_in_another_encoding_is_named_and_passed_over() {
    let mut home = Home::new();
    home.write(
        "memory/2026-03-02.md",
        encoding_rs::GBK.encode("## TODO\n- 修理水龙头\n## Lessons\n- 先备份\n").0,
    );
    home.write("memory/2026-03-03.md", "- [ ] Oil the hinge\n");
    home.set_now("2026-03-08T21:00:00Z");
    let ticked = home.json(&["tick"]);
    assert!(
        ticked["failed"].as_object().unwrap().is_empty()
            && ticked["warnings"].to_string().contains("2026-03-02.md"),
        "{ticked}"
    );
    assert_eq!(each(&home.json(&["list"])["items"], "text"), ["Oil the hinge"]);
    assert!(home.read("memory/reports/2026-W10.md").contains("Oil the hinge"));
    assert!(!home.run(&["context", "--full"]).contains('\u{fffd}'));
}

#[test]
fn images_front_matter_blank_forms_and_stale_scratch_are_not_told() {
    let home = Home::new();
    let image = format!("![plan](data:image/png;base64,{})", "iVBORw0K".repeat(2500));
    home.write(
        "memory/2026-03-04.md",
        format!("---\nmood: calm\n---\n- Sketched the porch {image}\n- Rang the mill\n"),
    );
    home.write("IDENTITY.md", "# Who am I?\nFill this in.\n- **Name:**\n  _(choose one)_\n- **Vibe:**\n- **Emoji:** _(any)_\n");
    home.write("memory/working.json", r#"{"old": {"value": "sanding", "updated": "2025-11-25T10:00:00"}, "new": {"value": "priming", "updated": "2026-03-03T10:00:00"}}"#);
    let context = home.run(&["context", "--full"]);
    assert!(
        ["Sketched the porch", "Rang the mill", "priming"]
            .iter()
            .all(|told| context.contains(told)),
        "{context}"
    );
    assert!(
        ["iVBOR", "mood", "Fill this in", "sanding"].iter().all(|untold| !context.contains(untold)),
        "{context}"
    );
}

#[test]
fn a_rule_that_is_complained_of_is_one_rule_and_a_recurring_mistake() {
    let mut home = Home::new();
    for (day, text) in [
        ("2026-03-02", "以后回复不要用感叹号"),
        ("2026-03-03", "你怎么又用感叹号了"),
        ("2026-03-05", "我说过不要用感叹号"),
    ] {
        say_on(&mut home, day, text);
    }
    assert_eq!(statuses(&home, "preference"), ["active"]);
    let report = home.json(&["report"])["text"].to_string();
    assert!(
        report.split("Recurring mistakes").nth(1).is_some_and(|rest| rest.contains("感叹号")),
        "{report}"
    );
}

#[test]
fn what_is_taken_back_after_its_scan_is_withdrawn_and_what_it_replaced_holds_again() {
    let home = Home::new();
    for (id, text) in
        [("1", "I live in Bergen."), ("2", "I live in Narnia now."), ("3", "Just kidding!")]
    {
        home.converse("talk", &[user(id, text)]);
        home.scan();
        home.run(&["merge"]);
    }
    assert_eq!(
        each(&home.json(&["list", "--status", "active"])["items"], "text"),
        ["I live in Bergen."]
    );
    assert!(!home.read("MEMORY.md").contains("Narnia"));
}
