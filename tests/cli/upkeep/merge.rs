use serde_json::Value;

use crate::http_mock::{Mock, Reply};
use crate::support::Home;

fn busy_week() -> Home {
    let home = Home::new();
    home.run(&["topic", "NAS", "--description", "disks and snapshots"]);
    home.write("memory/2026-03-02.md", "## Findings\n- The NAS fan rattles when cold\n- The dynasty ended in 1912\n## Done\n- Set the fence posts #garden\n- Hung the gate #garden\n");
    home
}

#[test]
fn entries_go_to_the_topic_that_they_name_or_share_and_only_once() {
    let home = busy_week();
    assert_eq!(home.json(&["merge"])["entries"], 4);
    assert!(
        home.read("memory/topic-nas.md")
            .ends_with("\n## 2026-03-02\n- The NAS fan rattles when cold\n")
    );
    assert!(home.read("memory/topic-findings.md").ends_with("- The dynasty ended in 1912\n"));
    assert!(
        home.read("memory/topic-garden.md").ends_with("- Set the fence posts\n- Hung the gate\n")
    );
    let before = (home.files("memory"), home.read("MEMORY.md"));
    assert_eq!(home.json(&["merge"])["news"], false);
    assert_eq!((home.files("memory"), home.read("MEMORY.md")), before);
}

#[test]
fn the_block_shrinks_to_the_room_that_the_owner_leaves() {
    let home = Home::new();
    for number in 1..=80 {
        home.write(
            &format!("memory/items/knowledge/K-20260301-{number:03}.md"),
            format!("Shelf {number} holds seeds\n"),
        );
    }
    let (above, below) =
        ("- mine\n".repeat(100), "<!-- openclaw-memory-promotion:x -->\n- the host's\n".repeat(30));
    home.write(
        "MEMORY.md",
        format!("{above}<!-- otolith:start -->\n- old\n<!-- otolith:end -->\n{below}"),
    );
    home.run(&["merge"]);
    let file = home.read("MEMORY.md");
    assert!(file.starts_with(&above) && file.ends_with(&below) && file.contains("Shelf 80"));
    assert!((190..=200).contains(&file.lines().count()), "{file}");
}

#[test]
fn a_webhook_gets_counts_and_no_memory_in_each_format() {
    for (format, text_at) in [("json", "/text"), ("slack", "/text"), ("feishu", "/content/text")] {
        let (home, mock) = (busy_week(), Mock::start(|_| Reply::Body(200, b"{\"code\":0}".into())));
        home.write(
            ".otolith/config.toml",
            format!("[notice]\nwebhook = '{}/hook'\nformat = '{format}'\n", mock.url),
        );
        let notice = home.run(&["merge"]);
        let body = &mock.requests()[0].body;
        assert_eq!(
            serde_json::from_str::<Value>(body).unwrap().pointer(text_at).unwrap(),
            notice.trim()
        );
        assert!(
            notice.contains("Entries filed: 4.")
                && !body.contains("garden")
                && !body.contains("NAS"),
            "{body}"
        );
    }
}

#[test]
#[cfg(unix)]
fn a_command_gets_the_notice_and_a_failing_webhook_is_named_without_its_token() {
    let (home, mock) = (busy_week(), Mock::start(|_| Reply::Body(500, Vec::new())));
    home.write(
        ".otolith/config.toml",
        format!(
            "[notice]\ncommand = ['/bin/sh', '-c', '/bin/cat > told']\nwebhook = '{}/t0ken'\n",
            mock.url
        ),
    );
    let (notice, warnings) = home.output(&["merge"]);
    assert_eq!(home.read("told"), notice);
    assert!(warnings.contains("answered 500") && !warnings.contains("t0ken"), "{warnings}");
}
