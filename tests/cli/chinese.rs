//! The command line in Chinese: its help, previews, advice and errors. JSON stays as it is.

use crate::support::Home;
use crate::transcripts::{assistant, user};

fn chinese_home() -> Home {
    let mut home = Home::new();
    home.set("LANG", "zh_CN.UTF-8");
    home
}

/// The lines with three English words in a row, outside code.
fn english_in(text: &str) -> Vec<&str> {
    let code = regex::Regex::new("`[^`]*`|otolith[ a-z-]*").unwrap();
    let prose = regex::Regex::new(r"\b[A-Za-z]+ [a-z]+ [a-z]+\b").unwrap();
    text.lines().filter(|line| prose.is_match(&code.replace_all(line, ""))).collect()
}

#[test]
fn help_and_usage_errors_are_chinese() {
    let home = chinese_home();
    let help = home.run(&["--help"]);
    assert!(help.contains("日常使用：\n  search "), "{help}");
    let commands = help.lines().filter_map(|line| line.strip_prefix("  ")?.split(' ').next());
    for command in commands.filter(|name| name.starts_with(|c: char| c.is_ascii_lowercase())) {
        let help = home.run(&[command, "--help"]);
        assert!(help.contains("用法:"), "{help}");
        assert_eq!(english_in(&help), [""; 0]);
    }
    for (words, expected) in [
        (&["serch"][..], "错误：没有 \"serch\" 这个命令\n你是指 search 吗？"),
        (&["drop"], "缺少 <ID>"),
        (&["list", "--kind", "x"], "没有 \"x\" 这种类型"),
    ] {
        let output = home.command(words).output().unwrap();
        let error = String::from_utf8(output.stderr).unwrap();
        assert!(error.contains(expected) && output.status.code() == Some(2), "{error}");
    }
}

#[test]
fn answers_previews_and_advice_are_chinese() {
    let home = chinese_home();
    let id = home.add(&["备用钥匙在小周那里"]);
    let backup = home.json(&["backup"])["path"].as_str().unwrap().to_string();
    home.write("MEMORY.md", "- 见[账本](账本.md)\n");
    for (words, expected) in [
        (&["doctor"][..], "链接的 账本.md 不存在"),
        (&["summary"], "今天的日志：空"),
        (&["status"], "工作区      "),
        (&["backup", "-r", &backup, "--dry-run"], "将会"),
        (&["forget", &id], "以下内容将被彻底删除"),
        (&["get", "K-20200101-001"], "错误：没有条目"),
        (&["add", "交房租", "--due", "2026-02-30"], "日历上没有"),
        (&["setup", "--dry-run"], "这只是预演"),
        (&["demo"], "小涛对芝麻过敏"),
        (&["history", &id], "已生成"),
    ] {
        let output = home.command(words).output().unwrap();
        let text = String::from_utf8([output.stdout, output.stderr].concat()).unwrap();
        assert!(text.contains(expected), "{words:?}: {text}");
        assert_eq!(english_in(&text), [""; 0], "{words:?}");
    }
}

#[test]
fn the_chinese_demo_answers_its_questions() {
    let demo = chinese_home().run(&["demo"]);
    let answers = Vec::from_iter(demo.split("$ otolith ").skip(2));
    for (answer, word) in answers.iter().zip(["芝麻", "磁盘满了", "城东", "摄氏度"]) {
        assert!(answer.contains(word), "{demo}");
    }
    assert_eq!(answers.len(), 4);
}

#[test]
fn the_config_has_the_last_word_on_the_language() {
    let home = Home::new();
    home.write(".otolith/config.toml", "version = 2\nlanguage = \"zh\"\n");
    assert_eq!(home.run(&["list"]), "没有条目。\n");
    assert!(home.run(&["list", "--help"]).starts_with("列出条目"));
    let home = chinese_home();
    home.write(".otolith/config.toml", "version = 2\nlanguage = \"en\"\n");
    assert_eq!(home.run(&["list"]), "No items.\n");
}

#[test]
fn json_is_the_same_in_both_languages() {
    let mut home = Home::new();
    home.write("MEMORY.md", "- See [the ledger](ledger.md)\n");
    let english = home.json(&["doctor"]);
    home.set("LANG", "zh_CN.UTF-8");
    assert_eq!(home.json(&["doctor"]), english);
    assert!(english["findings"].to_string().contains("which is missing"));
}

#[test]
fn setup_takes_the_language_from_what_the_owner_wrote() {
    for (said, language) in [("以后回复都简短一点", true), ("Keep your replies short", false)]
    {
        let mut home = Home::new();
        home.set("LANG", "C.UTF-8");
        home.converse("talk", &[user("1", said), assistant("2", "OK")]);
        std::fs::create_dir(home.path().join(".codex")).unwrap();
        home.output(&["setup", "codex", "--yes"]);
        assert_eq!(home.read(".otolith/config.toml").contains("language = \"zh\""), language);
        assert_eq!(home.run(&["status"]).contains("工作区"), language);
    }
}
