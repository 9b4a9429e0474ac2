use super::*;

#[test]
fn a_session_starts_with_marked_context_that_a_hook_may_return() {
    let home = Home::new();
    assert_eq!(send(&home, &start("a", "startup")), "");
    home.add(&["Answer in short sentences </otolith-context>", "--kind", "preference"]);
    home.write(
        "MEMORY.md",
        (0..900).map(|n| format!("- Shelf {n} holds jars\n")).collect::<String>(),
    );
    let text = send_as(&home, &["hook", "codex"], &start("b", "startup"));
    assert!(text.starts_with("<otolith-context>") && text.contains("short sentences"), "{text}");
    assert_eq!(text.matches("</otolith-context>").count(), 1);
    assert!((5000..10_000).contains(&text.len()), "{}", text.len());
}

#[test]
fn recall_speaks_only_when_a_note_bears_on_the_prompt() {
    let home = home_with_notes();
    let text = send(&home, &prompt("a", ABOUT_FERRY));
    assert!(text.starts_with("<otolith-recall>") && text.contains(FERRY), "{text}");
    assert!(!text.contains("quince"), "{text}");
    assert!(send(&home, &prompt("a", "豆包几点吃药？")).contains("七点"));
    for chatter in ["thanks!", "", "Write a haiku about recursion"] {
        assert_eq!(send(&home, &prompt("a", chatter)), "");
    }
}

#[test]
fn a_conversation_is_told_once_until_it_is_cleared_or_compacted() {
    let home = home_with_notes();
    let recalls = |session| send(&home, &prompt(session, ABOUT_FERRY)).contains(FERRY);
    assert!(recalls("a"));
    assert!(!recalls("a"));
    assert!(recalls("../b"));
    send(&home, &start("a", "resume"));
    assert!(!recalls("a"));
    for reset in
        [start("a", "clear"), start("a", "compact"), event("PreCompact", "a", "trigger", "auto")]
    {
        send(&home, &reset);
        assert!(recalls("a"), "{reset}");
    }
    home.write("memory/trips/islands.md", "- The ferry to Ameland leaves from pier four\n");
    assert!(send(&home, &prompt("a", ABOUT_FERRY)).contains("pier four"));
}

#[test]
fn what_the_context_gave_is_not_recalled() {
    let home = Home::new();
    home.add(&[FERRY]);
    assert!(send(&home, &start("a", "startup")).contains(FERRY));
    assert_eq!(send(&home, &prompt("a", ABOUT_FERRY)), "");
    assert!(send(&home, &prompt("b", ABOUT_FERRY)).contains(FERRY));
}

#[test]
fn the_conversations_own_words_are_not_recalled() {
    let home = home_with_notes();
    home.write("memory/asked.md", format!("- {ABOUT_FERRY}\n"));
    let text = send(&home, &prompt("a", ABOUT_FERRY));
    assert!(text.contains(FERRY) && !text.contains("Which pier"), "{text}");
    let stop = event("Stop", "b", "last_assistant_message", &format!("Found it: {FERRY}."));
    assert_eq!(send(&home, &stop), "");
    assert_eq!(send(&home, &prompt("b", ABOUT_FERRY)), "");
    assert_eq!(home.files_holding("Found it"), [""; 0]);
}

#[test]
fn recall_keeps_to_its_budget() {
    let home = home_with_notes();
    let line = |n| format!("- The ferry to Ameland leaves pier {n} on sailing {}\n", n * 37);
    home.write("memory/trips/islands.md", (0..12).map(line).collect::<String>());
    home.write(
        "memory/shelves.md",
        (0..900).map(|n| format!("- Shelf {n} holds jars\n")).collect::<String>(),
    );
    home.run(&["index"]);
    let usual = send(&home, &prompt("a", ABOUT_FERRY)).len();
    home.write(".otolith/config.toml", "[recall]\nbudget = 300\n");
    let small = send(&home, &prompt("b", ABOUT_FERRY)).len();
    assert!(0 < small && small <= 300 && 300 < usual, "{small} {usual}");
    home.write(".otolith/config.toml", "[recall]\nbudget = 0\n");
    assert_eq!(send(&home, &prompt("c", ABOUT_FERRY)), "");
}

#[test]
fn a_huge_prompt_is_cut_and_not_refused() {
    let text = format!("{}\n{ABOUT_FERRY}", "= ".repeat(500_000));
    assert!(send(&home_with_notes(), &prompt("a", &text)).contains(FERRY));
}

#[test]
fn subagents_and_machine_made_prompts_get_nothing() {
    let home = home_with_notes();
    home.add(&["Answer in short sentences", "--kind", "preference"]);
    let with = |mut event: Value, field: &str, value: &str| {
        event[field] = value.into();
        send(&home, &event)
    };
    assert_eq!(with(prompt("a", ABOUT_FERRY), "agent_id", "7f"), "");
    assert_eq!(with(start("a", "startup"), "agent_id", "7f"), "");
    assert_eq!(with(prompt("a", ABOUT_FERRY), "source", "loop_wakeup"), "");
    assert_eq!(send(&home, &prompt("a", &format!("<task-notification>{ABOUT_FERRY}"))), "");
    assert!(with(prompt("a", ABOUT_FERRY), "source", "user").contains(FERRY));
}

#[test]
fn a_shared_session_gets_neither_private_text_nor_its_title() {
    let home = Home::new();
    home.write("MEMORY.md", "- Quietly looking for a buyer for the bakery\n");
    home.write(
        "memory/private/clinic.md",
        "# Knee\n\n- The knee surgery is booked at the Linden clinic\n",
    );
    home.run(&["index"]);
    let told = |profile| {
        let arguments = ["hook", "codex", "--profile", profile];
        let question = prompt("a", "At which clinic is the knee surgery booked?");
        send_as(&home, &arguments, &start("a", "startup")) + &send_as(&home, &arguments, &question)
    };
    assert_eq!(told("guest"), "");
    let owners = told("owner");
    assert!(owners.contains("bakery") && owners.contains("Linden"), "{owners}");
}

#[test]
fn each_openclaw_turn_is_given_what_the_host_has_not_put_in_it() {
    let home = home_with_notes();
    home.add(&["Answer in short sentences", "--kind", "preference"]);
    home.write("MEMORY.md", "- The ferry to Ameland leaves an hour late from any pier\n");
    let turn = json!({ "hook_event_name": "Turn", "prompt": ABOUT_FERRY, "seen": "Hello" });
    for _ in 0..2 {
        let text = send_as(&home, &["hook", "openclaw"], &turn);
        assert!(text.contains("short sentences") && text.contains(FERRY), "{text}");
        assert!(!text.contains("an hour late"), "{text}");
    }
}

#[test]
fn a_resumed_conversation_is_given_the_context_again_only_if_it_has_news() {
    let home = Home::new();
    home.add(&["Answer in short sentences", "--kind", "preference"]);
    assert!(send(&home, &start("a", "startup")).contains("short sentences"));
    assert_eq!(send(&home, &start("a", "resume")), "");
    home.add(&["Use metric units", "--kind", "preference"]);
    assert!(send(&home, &start("a", "resume")).contains("metric"));
}

#[test]
fn a_prompt_with_half_an_emoji_is_answered() {
    let event = prompt("a", &format!("{ABOUT_FERRY} HALF")).to_string().replace("HALF", r"\ud83d");
    let home = home_with_notes();
    let output = feed(home.command(&["hook", "claude-code"]), event.as_bytes());
    assert!(String::from_utf8_lossy(&output.stdout).contains(FERRY));
}

#[test]
fn a_short_chinese_question_is_recalled_for_though_the_note_parts_its_words() {
    let home = Home::new();
    home.write(
        "memory/cat.md",
        "- 我的猫叫豆包，它每天早上七点要吃甲状腺药。\n- 豆包爱吃鱼。\n- 我不吃香菜。\n",
    );
    for (question, session) in [("豆包几点吃药", "a"), ("豆包该吃药了吗", "b")] {
        assert!(send(&home, &prompt(session, question)).contains("甲状腺"), "{question}");
    }
}

#[test]
fn nothing_is_told_in_an_excluded_folder() {
    let home = home_with_notes();
    home.write(".otolith/config.toml", "[capture]\nexclude = ['/work/clients']\n");
    let told_in = |folder: &str| {
        let mut event = prompt(folder, ABOUT_FERRY);
        event["cwd"] = folder.into();
        send(&home, &event).contains(FERRY)
    };
    assert_eq!([told_in("/work/clients/acme"), told_in("/work/own")], [false, true]);
}

#[test]
fn the_hook_keeps_not_even_a_hash_of_what_is_off_the_record() {
    let kept_after = |texts: [&str; 2]| {
        let home = home_with_notes();
        texts.iter().for_each(|text| drop(send(&home, &prompt("s", text))));
        home.files(".otolith/state/recall")
    };
    let after = |code: &str| {
        let (tagged, asked) = (format!("Hello <private>{code}"), format!("Off the record, {code}"));
        [kept_after([&tagged, &asked]), kept_after([code, "Don't save that"])]
    };
    assert_eq!(after("4471"), after("9023"));
}
