//! Questions as people ask them, through the hook, `search` and MCP. Today is Wednesday 2026-03-04.

use super::*;
use crate::mcp_client::Client;
use crate::support::each;

fn recalled(home: &Home, text: &str) -> String {
    send(home, &json!({ "hook_event_name": "UserPromptSubmit", "prompt": text }))
}

fn found(home: &Home, arguments: &[&str]) -> Vec<String> {
    let answer = home.json(&[&["search"], arguments].concat());
    each(&answer["results"], "snippet").into_iter().map(String::from).collect()
}

#[track_caller]
fn assert_has(text: &str, present: &[&str], absent: &[&str]) {
    present.iter().for_each(|words| assert!(text.contains(words), "no {words:?} in:\n{text}"));
    absent.iter().for_each(|words| assert!(!text.contains(words), "{words:?} is in:\n{text}"));
}

fn home_with_logs() -> Home {
    let home = Home::new();
    let checks = String::from_iter((0..40).map(|n| format!("- Inbox looked at, round {n}\n")));
    let steps = String::from_iter((0..60).map(|n| format!("- Sanded plank {n} of the deck\n")));
    home.write(
        "memory/2026-03-03.md",
        format!("## Heartbeat\n{checks}## Deck\n{steps}## 发票\n- 寄出了三月的发票\n## Done\n- Moved the hives\n"),
    );
    home.write(
        "memory/2026-03-04.md",
        "- What happened yesterday was odd\n- 昨天做了什么，想不起来\n",
    );
    home.write("memory/2026-02-23.md", format!("## Fence\n{}", steps.replace("deck", "fence")));
    home.write("memory/2026-02-27.md", "- Signed the orchard lease\n");
    home.write("memory/2025-02-27.md", "- Bought the ladder\n");
    home
}

#[test]
fn a_question_that_names_only_a_day_gets_its_main_work() {
    let home = home_with_logs();
    for question in ["So what did we get done yesterday?", "昨天都忙了些什么", "recap 3 March"]
    {
        let main = ["Moved the hives", "Deck > Sanded plank 0", "三月的发票"];
        for text in [recalled(&home, question), home.run(&["search", "-n", "3", question])] {
            assert_has(&text, &main, &["Inbox", "was odd", "想不起来", "orchard"]);
        }
    }
    assert_eq!(found(&home, &["2月27号发生了什么"]), ["Signed the orchard lease"]);
    assert_eq!(found(&home, &["what happened on 27 February 2025"]), ["Bought the ladder"]);
    assert_eq!(recalled(&home, "what did I do on 12 January?"), "");
}

#[test]
fn a_week_is_told_by_a_little_of_each_day() {
    let home = home_with_logs();
    assert_has(&recalled(&home, "上周干了啥？"), &["orchard lease", "of the fence"], &["hives"]);
    let answer = Client::start(&home, &[])
        .answer("memory_search", json!({ "query": "summarise last week", "maxResults": 2 }));
    let mut days = each(&answer["results"], "date");
    days.sort_unstable();
    assert_eq!(days, ["2026-02-23", "2026-02-27"]);
}

fn home_with_tasks() -> Home {
    let home = Home::new();
    home.write(
        "memory/2026-02-20.md",
        "- [ ] Oil the gate\n- [ ] Order seed trays\n- [ ] 给房东回电话\n- The task runner has no open tasks\n\
        ## 待办\n- 暂无\n- 换纱窗\n- ~~修水龙头~~\n",
    );
    home.write(
        "memory/2026-02-25.md",
        "- [x] Oil the gate\n- [ ] Order seed trays\n- TODO: label the jars\n## Pending\n- No tasks today\n",
    );
    home.write("memory/shed.md", "# Shed\n- [ ] Felt the roof\n```\n- [ ] an example\n```\n");
    home.add(&["Renew the permit", "--due", "2026-03-06"]);
    home.add(&["Service the mower", "--due", "2026-09-01"]);
    let done = home.add(&["Return the drill", "--kind", "task"]);
    home.run(&["edit", &done, "--status", "completed"]);
    home.run(&["log", "Chase the glazier", "--category", "pending"]);
    home
}

#[test]
fn a_question_about_what_is_open_gets_the_open_tasks() {
    let home = home_with_tasks();
    let open = [
        "Renew the permit",
        "Chase the glazier",
        "[ ] Felt the roof",
        "[ ] Order seed trays",
        "TODO: label the jars",
        "[ ] 给房东回电话",
        "换纱窗",
        "Service the mower",
    ];
    for question in ["Which tasks are still open?", "还有什么没做完的？", "todo list"] {
        assert_eq!(found(&home, &[question]), open, "{question}");
        assert_has(&recalled(&home, question), &open, &["gate", "runner", "drill", "No tasks"]);
    }
    assert_eq!(found(&home, &["any open tasks for the shed?"]), ["[ ] Felt the roof"]);
    assert!(found(&home, &["task runner"])[0].contains("runner"));
}

#[test]
fn mcp_is_told_what_is_due_with_its_dates() {
    let home = home_with_tasks();
    let mut client = Client::start(&home, &[]);
    for question in ["what's due this week?", "这周有什么安排"] {
        let answer = client.answer("memory_search", json!({ "query": question }));
        assert_eq!(each(&answer["results"], "due"), ["2026-03-06"], "{question}");
    }
    assert!(home.run(&["search", "anything overdue?"]).contains("[due 2026-03-06] Renew"));
}

#[test]
fn a_box_whose_item_was_completed_is_not_open() {
    let home = Home::new();
    home.write("memory/2026-03-03.md", "- [ ] Descale the kettle\n- [ ] Patch the tent\n");
    home.run(&["distill"]);
    assert_eq!(found(&home, &["open tasks"]), ["Descale the kettle", "Patch the tent"]);
    let id = home.json(&["search", "kettle"])["results"][0]["id"].take();
    home.run(&["edit", id.as_str().unwrap(), "--status", "completed"]);
    assert_eq!(found(&home, &["open tasks"]), ["Patch the tent"]);
}

#[test]
fn a_guest_is_told_neither_the_day_nor_the_tasks() {
    let home = home_with_tasks();
    for question in ["open tasks", "what happened last week?", "what is due?"] {
        assert_eq!(found(&home, &["--profile", "guest", question]), [""; 0], "{question}");
    }
}

#[test]
fn a_question_is_recalled_whatever_stands_around_its_subject() {
    let home = home_with_notes();
    home.write("memory/house/roof.md", "- 屋顶翻修已经完成防水，周五铺瓦\n- 车位编号是 B214\n");
    for (question, answer) in [
        (
            "I spent all evening on a tedious council questionnaire about transport habits and my hand hurts. \
            Which pier does the ferry leave from? Sorry to be a pest.",
            FERRY,
        ),
        (
            "The neighbours are planning a big holiday with their cousins, so which pier is the ferry?",
            FERRY,
        ),
        ("Any news on the quince?", "pruning"),
        ("what's the current status of the quince", "pruning"),
        ("物业让大家重新登记资料，表格特别啰嗦，车位编号是多少？", "B214"),
        ("屋顶目前进展如何？", "铺瓦"),
        ("屋顶的事后来怎么样了", "铺瓦"),
    ] {
        assert!(recalled(&home, question).contains(answer), "{question}");
    }
}

#[test]
fn a_greeting_and_a_question_about_the_moment_get_silence() {
    let home = home_with_notes();
    for day in 10..16 {
        home.write(
            &format!("memory/2026-02-{day}.md"),
            format!("- Wren sent the morning weather: {day} degrees\n- 小满报了天气：{day} 度\n- Pollen count: {day}\n"),
        );
    }
    let prompts = "Good evening, Wren|morning wren!|小满早上好|How's the weather?|今天天气怎么样|\
        What's the pollen count today?";
    for text in prompts.split('|') {
        assert_eq!(recalled(&home, text), "", "{text}");
    }
    assert_has(&recalled(&home, &format!("Morning Wren! {ABOUT_FERRY}")), &[FERRY], &["degrees"]);
    assert!(recalled(&home, "What was the weather on 12 February?").contains("12 degrees"));
    assert!(recalled(&home, "Which pier does the ferry leave from today?").contains(FERRY));
}
