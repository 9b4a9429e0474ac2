use crate::support::{Home, each};

fn summary(home: &Home) -> Vec<String> {
    let items = home.json(&["list"])["items"].take();
    let line = |item: &serde_json::Value| {
        ["kind", "status", "text"].map(|field| item[field].as_str().unwrap()).join(" ")
    };
    items.as_array().unwrap().iter().map(line).collect()
}

#[test]
fn a_decision_is_promoted_with_its_source_and_scraps_are_not() {
    let home = Home::new();
    let dream = "<!-- openclaw:dreaming:rem:start -->\n- Candidate: Decided to paint it\n  - confidence: 0.71\n<!-- openclaw:dreaming:rem:end -->";
    home.write("memory/2026-03-03.md", format!("# 2026-03-03\n\n## Decisions\n\n## Later\n```sh\nrm -r build\n```\n{dream}\n- Decided to reprint the atlas in June\n## Pending\n- none\n"));
    let items = home.json(&["distill"])["items"].take();
    assert_eq!(
        (each(&items, "text"), each(&items, "source")),
        (vec!["Decided to reprint the atlas in June"], vec!["memory/2026-03-03.md:13"])
    );
    assert!(home.read("memory/indexes/timeline.md").contains("reprint the atlas"));
}

#[test]
fn logs_notes_and_learnings_become_events_lessons_and_tasks() {
    let home = Home::new();
    home.write("memory/2026-03-02.md", "## 待确认\r\n- 合同还没寄给房东\r\n- 烤箱还没报修\r\n## 今日完成\r\n- 盘点\r\n  - 少了三箱面粉\r\n");
    home.write("memory/2026-03-03.md", "## ✅ DONE (evening)\n- 合同已经寄给房东了\n");
    home.write("memory/short-term/2026-03-03-0900.md", "09:00 - [L2] The lease runs five years\n");
    let entry = "## [LRN-20260303-001] correction\n\n**Priority**: high\n\n### Summary\nUse pnpm here, not npm\n\n### Details\nThe lock file differs.\n";
    home.write(
        ".learnings/LEARNINGS.md",
        format!("# Learnings\n\nThings found out while working.\n\n{entry}"),
    );
    home.run(&["distill"]);
    let expected = [
        "task completed 合同还没寄给房东",
        "task active 烤箱还没报修",
        "event active The lease runs five years",
        "lesson active Use pnpm here, not npm",
    ];
    assert_eq!(summary(&home), expected);
    assert_eq!(
        home.read_plain("memory/improvement_log.md"),
        "# Improvement log\n\n## 2026-03-03\n- Use pnpm here, not npm\n"
    );
}

#[test]
fn an_item_that_the_owner_edited_or_deleted_is_not_made_again() {
    let home = Home::new();
    home.run(&["log", "Hired Pia for the summer", "--category", "decision"]);
    home.run(&["log", "Sold the old van", "--category", "decision"]);
    let items = home.json(&["distill"])["items"].take();
    home.run(&["edit", items[0]["id"].as_str().unwrap(), "--text", "Pia starts in June"]);
    std::fs::remove_file(home.workspace().join(items[1]["path"].as_str().unwrap())).unwrap();
    home.run(&["distill"]);
    assert_eq!(summary(&home), ["event active Pia starts in June"]);
}

#[test]
fn expired_items_are_shown_archived_listed_and_deleted() {
    let home = Home::new();
    home.add(&["Still good", "--expires", "2026-03-05"]);
    let stale = home.add(&["The voucher is for tea", "--expires", "2026-03-04"]);
    assert_eq!(each(&home.json(&["clean"])["items"], "status"), ["active"]);
    home.run(&["clean", "-a"]);
    assert_eq!(each(&home.json(&["clean", "-l"])["items"], "id"), [stale]);
    home.add(&["The pass is for March 1", "--expires", "2026-03-02"]);
    assert_eq!(home.json(&["clean", "-f"])["deleted"], 1);
    assert_eq!(
        summary(&home),
        ["knowledge active Still good", "knowledge archived The voucher is for tea"]
    );
}

#[test]
fn labels_and_usual_headings_make_tasks_and_ticking_one_completes_it() {
    let home = Home::new();
    let log = "- [ ] Repaint the shed\n- TODO: ring the vet\n## 待办事项\n- 给自行车换胎\n";
    home.write("memory/2026-03-02.md", log);
    home.run(&["distill"]);
    home.write("memory/2026-03-02.md", log.replace("[ ]", "[x]"));
    home.write("memory/2026-03-03.md", "## 已完成\n- 给自行车换胎\n");
    home.run(&["distill"]);
    let tasks: Vec<String> =
        summary(&home).into_iter().filter(|line| line.starts_with("task")).collect();
    assert_eq!(
        tasks,
        [
            "task completed Repaint the shed",
            "task active ring the vet",
            "task completed 给自行车换胎"
        ]
    );
}

#[test]
fn a_setting_that_was_put_back_is_in_the_context_and_its_topic() {
    let home = Home::new();
    for (day, seconds) in [(2, 30), (3, 45), (4, 30)] {
        let log = format!("## Config\n- I changed the booking timeout to {seconds} seconds.\n");
        home.write(&format!("memory/2026-03-0{day}.md"), log);
    }
    home.run(&["topic", "booking", "--description", "the shop's calendar"]);
    home.run(&["merge"]);
    for text in [home.run(&["context"]), home.read("memory/topic-booking.md")] {
        assert!(text.contains("30 seconds") && !text.contains("45 seconds"), "{text}");
    }
}

#[test]
fn an_entry_keeps_the_subject_of_its_heading_and_is_found_once() {
    let home = Home::new();
    let log = "## Config\n### Grafana\n- Port: 3000\n### Redis\n- Port: 6379\n## Milestones\n- Oiled the turnstile\n  - The turnstile squeaked\n";
    home.write("memory/2026-03-03.md", log.replace('\n', "\r"));
    home.run(&["distill"]);
    let expected = [
        "event active Port: 3000",
        "event active Port: 6379",
        "event active Oiled the turnstile: The turnstile squeaked",
    ];
    assert_eq!(summary(&home), expected);
    assert!(home.run(&["list"]).contains("Grafana: Port: 3000"));
    let found = |query| each(&home.json(&["search", query])["results"], "snippet").join("|");
    assert_eq!(found("grafana port"), "Port: 3000|Port: 6379");
    assert_eq!(found("turnstile"), "Oiled the turnstile: The turnstile squeaked");
    let context = home.run(&["context", "--full"]);
    assert_eq!(["3000", "6379"].map(|port| context.matches(port).count()), [1, 1], "{context}");

    home.write("memory/2026-03-04.md", "## Config\n### Grafana\n- Port: 3001\n");
    assert_eq!(home.json(&["distill"])["settled"], serde_json::json!(["E-20260303-001"]));
    home.run(&["forget", "E-20260303-002", "--yes"]);
    assert_eq!(home.files_holding("6379"), [""; 0]);
}

#[test]
fn a_task_is_closed_by_its_own_subjects_work_and_stays_closed() {
    let home = Home::new();
    let pending = "## Pending\n- Get the boiler serviced\n### Alice\n- Send the invoice\n### Bob\n- Send the invoice\n### Kitchen\n- [ ] Export the oven costs\n";
    home.write("memory/2026-03-02.md", pending);
    let done = "## Pending\n- Get the boiler serviced\n## Done\n### Bob\n- Sent the invoice\n## Budget\n- [x] Export the oven costs\n";
    home.write("memory/2026-03-03.md", done);
    for _ in 0..2 {
        home.run(&["distill"]);
        let tasks = home.json(&["list", "--kind", "task"])["items"].take();
        assert_eq!(each(&tasks, "title"), ["Get the boiler serviced", "Alice", "Bob", "Kitchen"]);
        assert_eq!(each(&tasks, "status"), ["active", "active", "completed", "completed"]);
        std::fs::remove_dir_all(home.workspace().join(".otolith/state")).unwrap();
    }
}

#[test]
fn a_channel_named_public_opens_nothing_and_stays_a_word() {
    let home = Home::new();
    home.write("memory/2026-03-03.md", "## Decisions\n- Moved the payroll bot out of #public\n");
    home.run(&["distill"]);
    assert_eq!(summary(&home), ["event active Moved the payroll bot out of #public"]);
    assert!(!home.run(&["--profile", "guest", "context"]).contains("payroll"));
}

#[test]
fn saved_chats_and_an_agents_rounds_make_no_items() {
    let home = Home::new();
    let chat = "# Session: 2026-03-03 09:00:00 UTC\nuser: We decided that invoices go to Lisbon.\nassistant: Fine.\n## Next steps\n- Delete the old folder\n";
    home.write("memory/2026-03-03-0900.md", chat);
    let rounds =
        [9, 10, 11].map(|hour| format!("- {hour}:00 Cleared {hour} files from the cache.\n"));
    let beats =
        "- 08:14 HEARTBEAT_OK (续费仍待用户处理)\n## 心跳记录\n- 套餐已过期，仍待用户决定\n";
    home.write("memory/2026-03-03.md", rounds.concat() + beats);
    home.run(&["distill"]);
    assert_eq!(summary(&home), [""; 0]);
}

#[test]
fn ticks_bold_labels_and_traditional_headings_are_read() {
    let home = Home::new();
    let log = "## Next steps\n- ✅ Fix the latch\n- ~~Renew the pass~~ (done)\n\n**Lesson learned:**\n- Measure twice\n## 待辦\n- 換輪胎\n";
    home.write("memory/2026-03-03.md", log);
    home.run(&["distill"]);
    let mut items = summary(&home);
    items.sort();
    let expected = ["lesson active Measure twice", "task active 換輪胎"];
    assert_eq!(items, expected);
}

fn distilled(logs: &[&str]) -> Vec<String> {
    let home = Home::new();
    for (log, day) in logs.iter().zip(1..) {
        home.write(&format!("memory/2026-03-0{day}.md"), log);
        home.run(&["distill"]);
    }
    summary(&home)
}

#[test]
fn a_task_is_one_task_under_headings_that_drift() {
    let carried =
        ["Open items", "Travel", "Admin"].map(|it| format!("## {it}\n- [ ] Renew Pia's passport"));
    for logs in [
        &[&*carried[0], &carried[1], &carried[2], "## Trip\n- Done: renewed Pia's passport"][..],
        &[&carried[1], &carried[2], "## Errands in town\n- [x] Renew Pia's passport"],
        &["## 家里网络\n- 待办：更换路由器", "## 网络升级\n- 已完成：更换了路由器"],
        &["## Grafana\n- TODO: add disk alert", "## Monitoring\n- Done: added disk alert"],
        &["## Ops\n- [ ] Add disk alert\n  - threshold 90%", "## Ops\n- [x] Add disk alert"],
    ] {
        let tasks = Vec::from_iter(distilled(logs).into_iter().filter(|it| it.starts_with("task")));
        assert!(matches!(&tasks[..], [task] if task.starts_with("task completed")), "{tasks:?}");
    }
}

#[test]
fn work_that_names_one_of_two_subjects_closes_only_that_task() {
    let pending = "## Mum\n- [ ] Book flu jab\n## Dad\n- [ ] Book flu jab";
    for (done, dads) in [("Booked flu jab for Dad", "completed"), ("Booked flu jab", "active")] {
        let items = distilled(&[pending, &format!("## Done\n- {done}")]);
        assert_eq!(
            items[..2],
            ["active", dads].map(|status| format!("task {status} Book flu jab"))
        );
    }
}

#[test]
fn a_setting_is_replaced_by_its_own_subjects_and_no_others() {
    let is_replaced = |logs: &[&str]| distilled(logs)[0].starts_with("event replaced");
    for log in [
        "## Config\n### Prod database\n- Database port: 5432\n### Test database\n- Database port: 6544",
        "## 配置\n### 线上数据库\n- 数据库端口：5432\n### 测试数据库\n- 数据库端口：6544",
        "## Config\n**Grafana:**\n- Port: 3000\n\n**Redis:**\n- Port: 6379",
    ] {
        assert!(!is_replaced(&[log]), "{log}");
    }
    for later in [
        "### Grafana\n- Grafana port: 3001",
        "### Grafana setup\n- Port: 3001",
        "- Changed the Grafana port from 3000 to 3001",
    ] {
        let logs = ["## Config\n### Grafana\n- Port: 3000", &format!("## Config\n{later}")];
        assert!(is_replaced(&logs), "{later}");
    }
}

#[test]
fn a_label_is_left_off_and_a_lesson_is_learnt_once() {
    let logs = [
        "## Hugo blog\n- Lesson: always minify first\n## Grafana\n- Config: port is 3000",
        "## Blog\n- Lesson: always minify first\n## Grafana\n- Config: port is 3001",
    ];
    assert_eq!(
        distilled(&logs),
        [
            "event replaced port is 3000",
            "lesson active always minify first",
            "event active port is 3001"
        ]
    );
}

#[test]
fn a_task_that_leans_on_its_heading_is_not_closed_under_another() {
    for (first, second, task) in [
        ("Acme", "Globex", "Send the invoice"),
        ("Prod database", "Test database", "Rotate the backup keys"),
    ] {
        let logs = [(first, ' '), (second, ' '), (second, 'x')]
            .map(|(heading, mark)| format!("## {heading}\n- [{mark}] {task}"));
        let items = distilled(&logs.each_ref().map(String::as_str));
        assert_eq!(
            items[..2],
            ["active", "completed"].map(|status| format!("task {status} {task}"))
        );
    }
}
