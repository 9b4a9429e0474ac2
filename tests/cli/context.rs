use crate::support::Home;

fn lived_in() -> Home {
    let home = Home::new();
    home.write("IDENTITY.md", "# Identity\nName: Wren\n");
    home.write("USER.md", "Call her Ines\n");
    home.write("MEMORY.md", "# Memory\n- We moved in 2019\n");
    home.write("memory/2026-02-20.md", "- An old day\n");
    home.write(
        "memory/2026-03-01.md",
        "# 2026-03-01\n## Empty\n## Done\n- Sowed leeks <!-- otolith:entry id=D-20260301-00000001 -->\n",
    );
    home.write("memory/short-term/2026-03-01-0900.md", "- Sowed leeks\n- Talked about hens\n");
    home.add(&["No meetings before ten", "--kind", "preference"]);
    home.add(&["Order gravel", "--kind", "task"]);
    home.run(&["log", "Swept the yard"]);
    home.run(&["working", "step", "sanding"]);
    home
}

#[test]
fn a_full_context_has_each_layer_and_says_nothing_twice() {
    insta::assert_snapshot!(lived_in().run(&["context"]), @r"
    ## IDENTITY.md
    ### Identity
    Name: Wren

    ## USER.md
    Call her Ines

    ## MEMORY.md
    ### Memory
    - We moved in 2019

    ## Preferences
    - No meetings before ten (P-20260304-001)

    ## Tasks
    - Order gravel (T-20260304-001)

    ## Working memory
    - step: sanding

    ## memory/2026-03-01.md
    ### Done
    - Sowed leeks

    ## memory/2026-03-04.md
    ### Notes
    - Swept the yard

    ## memory/short-term/2026-03-01-0900.md
    - Talked about hens
    ");
}

#[test]
fn each_host_and_profile_has_its_own_first_of_the_day() {
    let mut home = lived_in();
    let mode = |home: &Home, flags: &[&str]| {
        home.json(&[&["context"], flags].concat())["mode"].as_str().unwrap().to_string()
    };
    let calls: [&[&str]; 6] =
        [&["--light"], &[], &[], &["--host", "codex"], &["--profile", "guest"], &["--full"]];
    assert_eq!(
        calls.map(|flags| mode(&home, flags)),
        ["light", "full", "light", "full", "full", "full"]
    );
    let light = home.run(&["context"]);
    assert!(
        light.contains("No meetings") && light.contains("Swept") && !light.contains("2019"),
        "{light}"
    );
    home.set_now("2026-03-05T00:01:00Z");
    assert_eq!(mode(&home, &[]), "full");
}

#[test]
fn a_tight_budget_is_kept_and_what_was_left_out_is_named() {
    let home = lived_in();
    home.write("MEMORY.md", (0..900).map(|number| format!("- 第{number}条\n")).collect::<String>());
    let context = home.json(&["context", "--budget", "800"]);
    let text = context["text"].as_str().unwrap();
    assert!(
        text.len() <= 800 && text.contains("No meetings") && text.contains("Left out: MEMORY.md ("),
        "{text}"
    );
    assert_eq!(context["omitted"][0]["path"], "MEMORY.md");
}

#[test]
fn what_was_replaced_or_has_expired_stays_out() {
    let home = Home::new();
    let old = home.add(&["备份盘在书房"]);
    home.run(&["log", "备份盘在书房"]);
    home.run(&["topic", "house", "x"]);
    home.add(&["备份盘搬到了阁楼", "--replaces", &old]);
    home.add(&["The lockbox opens with 4471", "--expires", "2026-03-03"]);
    let context = home.run(&["context"]) + &home.read("MEMORY.md");
    assert!(
        context.contains("阁楼") && !context.contains("书房") && !context.contains("4471"),
        "{context}"
    );
}

#[test]
fn a_query_brings_in_old_lines() {
    let context = lived_in().run(&["context", "--light", "--query", "old day"]);
    assert!(context.contains("- An old day (memory/2026-02-20.md:1, 2026-02-20)"), "{context}");
}

#[test]
fn what_was_pending_and_is_done_in_the_same_words_shows_as_done() {
    let home = Home::new();
    home.run(&["log", "Repaint the shed", "--category", "pending"]);
    home.run(&["log", "Repaint the shed", "--category", "done"]);
    let context = home.run(&["context"]);
    assert!(context.contains("### Done\n- Repaint the shed"), "{context}");
}

#[test]
fn a_completed_task_is_not_given_as_pending_by_its_log() {
    let home = Home::new();
    home.run(&["log", "Repaint the shed", "--category", "pending"]);
    let made = home.json(&["distill"]);
    home.run(&["edit", made["items"][0]["id"].as_str().unwrap(), "--status", "completed"]);
    let context = home.run(&["context"]);
    assert!(!context.contains("shed"), "{context}");
}

#[test]
fn the_same_words_under_two_subjects_are_two_facts_and_the_last_state_is_shown() {
    let home = Home::new();
    let sections =
        [("Mill", "up"), ("Press", "up"), ("Mill, 11:00", "down"), ("Mill, 15:00", "up")];
    let log =
        sections.map(|(name, state)| format!("## {name}\n**Notes:**\n- Status: {state}\n---\n"));
    home.write("memory/2026-03-04.md", log.concat());
    let context = home.run(&["context"]);
    let shown = Vec::from_iter(context.lines().filter(|line| line.contains(['M', 'P', 'S'])));
    let expected = [
        "### Press",
        "- Status: up",
        "### Mill, 11:00",
        "- Status: down",
        "### Mill, 15:00",
        "- Status: up",
    ];
    assert_eq!(shown, expected, "{context}");
}

#[test]
fn a_replaced_fact_describes_no_topic() {
    let home = Home::new();
    let old = home.add(&["The till listens on port 5433"]);
    home.run(&["topic", "till", "The till listens on port 5433"]);
    home.add(&["Moved; connect to 6544 instead", "--replaces", &old]);
    for text in [home.run(&["context", "--full"]), home.read("MEMORY.md")] {
        assert!(text.contains("topic-till.md") && !text.contains("5433"), "{text}");
    }
    assert_eq!(home.json(&["doctor"])["findings"].to_string().matches("stale").count(), 0);
}

#[test]
fn a_bullet_stays_or_goes_with_its_details_and_the_later_day_has_the_last_word() {
    let home = Home::new();
    home.write("memory/2026-03-03.md", "- VPN is up\n- VPN is down\n");
    home.write("memory/2026-03-04.md", "- Called Bo\n  - he is ill\n- VPN is up\n- Called Bo\n");
    let context = home.run(&["context", "--full"]);
    let bullets = Vec::from_iter(context.lines().filter(|line| line.contains("- ")));
    assert_eq!(
        bullets,
        ["- VPN is down", "- Called Bo", "  - he is ill", "- VPN is up", "- Called Bo"]
    );
}
