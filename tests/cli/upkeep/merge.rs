use serde_json::Value;

use crate::http_mock::{Mock, Reply};
use crate::support::Home;

fn busy_week() -> Home {
    let home = Home::new();
    home.run(&["topic", "NAS", "--description", "disks and snapshots"]);
    for text in ["The NAS fan rattles when cold", "The dynasty ended in 1912"] {
        home.run(&["log", text, "--category", "finding"]);
    }
    for text in ["Set the fence posts #garden", "Hung the gate #garden"] {
        home.run(&["log", text, "--category", "done"]);
    }
    home
}

#[test]
fn entries_go_to_the_topic_that_they_name_or_share_and_only_once() {
    let home = busy_week();
    assert_eq!(home.json(&["merge"])["entries"], 3);
    assert!(
        home.read("memory/topic-nas.md")
            .contains("- 2026-03-04: The NAS fan rattles when cold [[D-")
    );
    assert!(home.read("memory/topic-garden.md").contains(": Hung the gate [[D-"));
    assert_eq!(home.files("memory").keys().filter(|path| path.contains("topic-")).count(), 2);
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
        format!(
            "{above}<!-- otolith:start -->\n- old [[K-20260101-001]]\n<!-- otolith:end -->\n{below}"
        ),
    );
    home.run(&["merge"]);
    let file = home.read("MEMORY.md");
    assert!(file.starts_with(&above) && file.ends_with(&below) && file.contains("Shelf 80"));
    assert!((190..=200).contains(&file.lines().count()), "{file}");
}

#[test]
fn the_blocks_sections_take_the_names_of_the_owners() {
    let home = Home::new();
    let theirs = "# 长期记忆\n\n## 🏁 里程碑\n- 搬进新家\n\n## 踩坑与教训\n- 先量尺寸\n";
    home.write("MEMORY.md", theirs);
    home.write(
        "memory/2026-03-03.md",
        "## 里程碑\n- 网店接到第一单\n## 教训\n- 发货前要核对地址\n",
    );
    home.run(&["merge"]);
    let file = home.read("MEMORY.md");
    let block = file.strip_prefix(theirs).unwrap();
    assert!(block.contains("## 踩坑与教训\n- 发货前要核对地址"), "{file}");
    assert!(block.contains("## 🏁 里程碑\n- 2026-03-03 ") && block.contains("第一单"), "{file}");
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
            notice.contains("Entries filed: 3.")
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

#[test]
fn what_others_write_inside_the_block_is_found_and_kept() {
    for line_end in ["\n", "\r\n", "\r"] {
        let home = Home::new();
        home.add(&["The kiln cools for nine hours"]);
        let gate = home.add(&["The gate opens inwards"]);
        let quoted =
            "# Mine\n```\n<!-- otolith:start -->\n```\n## Tasks\n```\n<!-- otolith:end -->\n```\n";
        home.write("MEMORY.md", quoted);
        home.run(&["merge"]);
        let edited = home
            .read("MEMORY.md")
            .replace("nine hours", "eleven hours")
            .replace("## Knowledge\n", "## Knowledge\n- 对青霉素过敏\n");
        home.write("MEMORY.md", edited.replace('\n', line_end));
        for _ in 0..2 {
            assert!(home.run(&["search", "青霉素"]).contains("对青霉素过敏"));
            assert!(home.run(&["context", "--full"]).contains("对青霉素过敏"));
            home.run(&["merge"]);
        }
        home.run(&["edit", &gate, "--text", "The gate opens outwards"]);
        let file = home.read("MEMORY.md").replace(line_end, "\n");
        assert!(file.starts_with(quoted) && file.contains("eleven hours"), "{file}");
        assert!(!file.contains("nine") && !file.contains("inwards"), "{file}");
        assert_eq!(file.matches("otolith:start").count(), 2, "{file}");
    }
}

#[test]
fn a_block_without_a_seal_is_rebuilt_once_and_keeps_what_others_wrote() {
    let home = Home::new();
    let (kiln, gate) = (home.add(&["The kiln is gas"]), home.add(&["The gate is oak"]));
    let written = std::time::SystemTime::now() + std::time::Duration::from_secs(60);
    home.write(
        "MEMORY.md",
        format!(
            "<!-- otolith:start -->\n## Knowledge\n- The gate is ash [[{gate}]]\n- The kiln is gas [[{kiln}]]\n\
             - Gone [[K-20250101-001]]\n- See [[Garden]]\n- Bees swarm in May\n<!-- otolith:end -->\n"
        ),
    );
    let file = std::fs::File::options().write(true).open(home.workspace().join("MEMORY.md"));
    file.unwrap().set_modified(written).unwrap();
    home.run(&["merge"]);
    let expected = format!(
        "## Knowledge\n- The gate is ash [[{gate}]]\n- See [[Garden]]\n- Bees swarm in May\n\
         <!-- otolith:start -->\n## Knowledge\n- The kiln is gas [[{kiln}]]\n<!-- otolith:lines "
    );
    assert!(home.read("MEMORY.md").starts_with(&expected), "{}", home.read("MEMORY.md"));
}
