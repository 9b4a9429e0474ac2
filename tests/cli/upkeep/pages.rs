//! A page for each person, project or thing that recurs.

use serde_json::json;

use crate::support::{Home, each};
use crate::transcripts::{assistant, at, user};

fn pages(home: &Home) -> Vec<String> {
    let name =
        |path: String| Some(path.strip_prefix("memory/topic-")?.strip_suffix(".md")?.to_string());
    home.files("memory").into_keys().filter_map(name).collect()
}

fn page(home: &Home, name: &str) -> String {
    home.read(&format!("memory/topic-{name}.md"))
}

fn add<const N: usize>(home: &Home, texts: [&str; N]) -> [String; N] {
    texts.map(|text| home.add(&[text]))
}

/// Which of the IDs the page lists.
fn listed<const N: usize>(home: &Home, name: &str, ids: &[String; N]) -> Vec<usize> {
    let page = page(home, name);
    (0..N).filter(|at| page.contains(&format!("[[{}]]", ids[*at]))).collect()
}

fn recalled(home: &Home, prompt: &str) -> String {
    let event =
        json!({ "hook_event_name": "UserPromptSubmit", "transcript_path": null, "prompt": prompt });
    home.run(&["index"]);
    let mut hook = assert_cmd::Command::from_std(home.command(&["hook", "claude-code"]));
    String::from_utf8(hook.write_stdin(event.to_string()).output().unwrap().stdout).unwrap()
}

#[test]
fn chats_about_one_thing_become_one_page_and_their_people_are_filed() {
    let mut home = Home::new();
    let said = [
        "记住，阳台改造的预算是三万。",
        "我们决定了，阳台改造用断桥铝的窗。",
        "提醒我给阳台改造付尾款。",
        "我女儿糖糖对鸡蛋过敏。",
    ];
    for (day, text) in (4..).zip(said) {
        let time = format!("2026-03-0{day}T08:00:00Z");
        home.converse(
            &format!("chat{day}"),
            &[at(user("u", text), &time), at(assistant("a", "好的。"), &time)],
        );
        home.set_now(&format!("2026-03-0{day}T09:00:00Z"));
        home.scan();
    }
    home.run(&["merge"]);
    assert_eq!(pages(&home), ["阳台改造"]);
    let text = page(&home, "阳台改造");
    assert!(
        text.contains("三万")
            && text.contains("断桥铝")
            && text.contains("## 待办与日程\n- 提醒我"),
        "{text}"
    );
    assert!(home.read("MEMORY.md").contains("- [阳台改造](memory/topic-阳台改造.md)"));
    let people = home.json(&["list", "--kind", "relationship"])["items"].take();
    assert_eq!(people[0]["tags"], json!(["糖糖"]), "{people}");
}

#[test]
fn a_page_says_what_holds_now_and_the_owners_text_is_untouched() {
    let mut home = Home::new();
    let theirs = "# Modem\r\n\r\nIt hangs behind the sofa.\r\n";
    home.write("memory/topic-modem.md", theirs);
    let ids = add(
        &home,
        [
            "The modem is at 10.0.0.1",
            "The modem came from Brightline",
            "The modem has a spare cable. Its label says heron",
            "The modem is leased",
        ],
    );
    home.add(&["The modem is on loan to the neighbours", "--expires", "2026-03-06"]);
    home.add(&["The modem bill is paid by Mum", "--private"]);
    home.write("memory/items/knowledge/K-20260301-001.md", "## K-20260301-001 Driver\n\n- **Project**: ledger-3f2a1c\n- **Content**: The modem driver is vendored\n");
    home.run(&["merge"]);
    assert_eq!(listed(&home, "modem", &ids), [0, 1, 2, 3]);
    assert_eq!(page(&home, "modem").matches("[[").count(), 5);

    let is_gone = |home: &Home, text: &str| assert!(!page(home, "modem").contains(text), "{text}");
    home.add(&["The modem is at 10.0.0.254", "--replaces", &ids[0]]);
    is_gone(&home, &ids[0]);
    home.run(&["edit", &ids[1], "--private"]);
    is_gone(&home, "Brightline");
    home.run(&["forget", "--text", "label says heron", "--yes"]);
    is_gone(&home, "heron");
    home.run(&["drop", &ids[3]]);
    is_gone(&home, "leased");
    home.set_now("2026-03-06T09:00:00Z");
    home.run(&["tick"]);
    let text = page(&home, "modem");
    assert!(text.starts_with(&format!("{theirs}\r\n<!-- otolith:start -->")), "{text}");
    assert!(text.contains("10.0.0.254") && text.matches("[[").count() == 2, "{text}");
}

#[test]
fn a_page_goes_with_its_memories_and_an_other_name_with_its_source() {
    let home = Home::new();
    let ids =
        add(&home, ["My sister Ines goes by Nessie", "Ines lives in Porto", "Ines likes figs"]);
    home.run(&["merge"]);
    assert!(page(&home, "ines").contains("aliases: [Nessie, my sister]"));
    home.run(&["forget", &ids[0], "--yes"]);
    assert_eq!(home.files_holding("Nessie"), [""; 0]);
    for id in &ids[1..] {
        home.run(&["edit", id, "--private"]);
    }
    assert!(pages(&home).is_empty() && !home.read("MEMORY.md").contains("Ines"));
}

#[test]
fn other_names_lead_to_one_page_which_two_machines_write_alike() {
    let written = [("en_GB.UTF-8", "04"), ("zh_CN.UTF-8", "09")].map(|(locale, day)| {
        let mut home = Home::new();
        let ids = add(
            &home,
            [
                "我女儿糖糖英文名叫Candy",
                "Candy swims on Tuesdays",
                "My daughter can't stand peas",
                "糖糖在学钢琴",
                "Her daughter is a pilot",
            ],
        );
        home.set("LANG", locale);
        home.set_now(&format!("2026-03-{day}T09:00:00Z"));
        home.run(&["merge"]);
        assert_eq!(
            (pages(&home), listed(&home, "糖糖", &ids)),
            (vec!["糖糖".into()], vec![0, 1, 2, 3])
        );
        assert_eq!(home.run(&["topic", "my daughter"]), home.run(&["topic", "candy"]));
        page(&home, "糖糖")
    });
    assert_eq!(written[0], written[1]);
}

#[test]
fn two_people_of_one_name_stay_two() {
    let mut home = Home::new();
    let early = add(&home, ["My sister Robin lives in Leeds", "Robin likes opera"]);
    home.run(&["merge"]);
    home.set_now("2026-03-09T09:00:00Z");
    let late = add(
        &home,
        [
            "My colleague Robin runs payroll",
            "Robin, my colleague, is off on Fridays",
            "Robin has a new phone",
            "My sister keeps bees",
        ],
    );
    home.run(&["merge"]);
    assert_eq!(pages(&home), ["robin-colleague", "robin"]);
    assert_eq!(
        (listed(&home, "robin", &early), listed(&home, "robin", &late)),
        (vec![0, 1], vec![3])
    );
    assert_eq!(
        (listed(&home, "robin-colleague", &early), listed(&home, "robin-colleague", &late)),
        (vec![], vec![0, 1])
    );
}

#[test]
fn the_owners_joins_splits_and_renames_last_and_travel() {
    let home = Home::new();
    let ids = add(
        &home,
        [
            "Tariq likes chess",
            "Tariq lives in Derby",
            "Taz prefers tea",
            "Taz works at the mill",
            "Tariq fixed our roof",
        ],
    );
    home.run(&["merge"]);
    home.run(&["topic", "Taz", "Owes me a ladder"]);
    assert!(home.error(&["topic", "Tariq", "--rename", "Taz"]).contains("--join"));
    home.run(&["topic", "Tariq", "--join", "Taz"]);
    home.run(&["topic", "Taz", "--rename", "Tariq Aziz"]);
    home.run(&["topic", "Tariq", "--split", "Roofer", "--memory", &ids[4]]);

    let clone = Home::new();
    home.files("memory").into_iter().for_each(|(path, bytes)| clone.write(&path, bytes));
    for home in [&home, &clone] {
        home.run(&["merge"]);
        assert_eq!(pages(home), ["roofer", "tariq-aziz"]);
        assert_eq!(
            (listed(home, "tariq-aziz", &ids), listed(home, "roofer", &ids)),
            (vec![0, 1, 2, 3], vec![4])
        );
        assert!(page(home, "tariq-aziz").contains("- Owes me a ladder\n"));
    }
}

#[test]
fn a_question_about_a_subject_gets_its_page_first_and_each_line_once() {
    let home = Home::new();
    add(
        &home,
        ["My sister Ines lives in Porto", "My sister is afraid of geese", "Ines sells ceramics"],
    );
    home.write("memory/2026-03-01.md", "- Ines rang about nothing much\n");
    home.write(".otolith/config.toml", "[profiles.family]\nread = ['memory/topic-ines.md']\n");
    home.run(&["merge"]);
    let hits = home.json(&["search", "What do you know about Ines?"])["results"].take();
    let on_page = "memory/topic-ines.md";
    assert_eq!(each(&hits, "path"), [on_page, on_page, on_page, on_page, "memory/2026-03-01.md"]);
    for (profile, query) in
        [("owner", "geese"), ("family", "geese"), ("owner", "Is Ines afraid of geese?")]
    {
        let hits = home.json(&["--profile", profile, "search", query])["results"].take();
        let snippets = each(&hits, "snippet");
        assert_eq!(snippets[0], "My sister is afraid of geese");
        assert_eq!(snippets.iter().filter(|snippet| snippet.contains("geese")).count(), 1);
    }
}

#[test]
fn a_known_name_in_a_prompt_is_enough_for_recall() {
    let home = Home::new();
    add(&home, ["我女儿糖糖对鸡蛋过敏", "Tariq is allergic to sesame", "The build uses Gradle"]);
    assert!(recalled(&home, "给糖糖挑一份周六的下午茶点心").contains("鸡蛋"));
    assert!(recalled(&home, "write a dinner menu to send tariq").contains("sesame"));
    assert_eq!(recalled(&home, "write a poem about a candy shop"), "");
    add(&home, ["我女儿不吃香菜"]);
    home.run(&["merge"]);
    assert!(recalled(&home, "给糖糖挑一份周六的下午茶点心").contains("香菜"));
}

#[test]
fn old_copies_give_way_to_the_block_and_nothing_is_lost() {
    let home = Home::new();
    home.run(&["log", "We glaze the kiln shelves in May", "--category", "decision"]);
    home.run(&["report"]);
    let report = String::from_utf8(
        home.files("").into_iter().find(|(path, _)| path.contains("reports/")).unwrap().1,
    )
    .unwrap();
    let copy = report.lines().find(|line| line.contains("otolith:copy")).unwrap();
    let reworded = copy.replace("in May", "in June");
    home.write(
        "memory/topic-decisions.md",
        format!("---\nname: decisions\n---\n\n## 2026-03-04\n{copy}\n"),
    );
    home.write(
        "memory/topic-kiln.md",
        format!("---\nname: kiln\n---\n\n## 2026-03-03\n{reworded}\n\n## 2026-03-04\n{copy}\n"),
    );
    home.run(&["merge"]);
    assert_eq!(pages(&home), ["kiln"]);
    let text = page(&home, "kiln");
    assert!(text.contains(&format!("## 2026-03-03\n{reworded}\n\n<!-- otolith:start")), "{text}");
    assert_eq!(text.matches("in May").count(), 1);
}
