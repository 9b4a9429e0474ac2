//! What a query finds, and how a hit is shown.

use super::{field, found};
use crate::support::Home;

fn notes(texts: &[&str]) -> Home {
    let home = Home::new();
    for (number, text) in texts.iter().enumerate() {
        home.write(&format!("memory/2026-02-{:02}.md", number + 1), format!("- {text}\n"));
    }
    home
}

#[test]
fn a_word_is_found_inside_unspaced_text() {
    let texts = ["周五给狗剪指甲再洗澡", "明日は図書館で辞書を借ります", "어제 우산을 잃어버렸다"];
    let home = notes(&texts);
    for (query, note) in [("指甲", 0), ("狗", 0), ("辞書", 1), ("우산", 2)] {
        assert_eq!(found(&home, &[query]), [texts[note]]);
    }
}

#[test]
fn latin_and_chinese_may_run_together() {
    let home = notes(&["Redis 的内存上限调高了", "Redis 的密钥已经轮换"]);
    assert_eq!(found(&home, &["redis内存上限"])[0], "Redis 的内存上限调高了");
}

#[test]
fn an_absent_word_does_not_empty_the_answer() {
    let home = notes(&["白鹭游泳馆周一闭馆"]);
    assert_eq!(found(&home, &["白鹭游泳馆 收费标准"]), ["白鹭游泳馆周一闭馆"]);
    assert!(found(&home, &["沙漠 直升机"]).is_empty());
    assert_eq!(home.run(&["search", "tuba"]), "No hits.\n");
}

#[test]
fn the_newer_of_two_answers_comes_first_with_its_date() {
    let home = notes(&[
        "Choir practice is in the chapel",
        "Choir practice is now in the old library annex",
    ]);
    assert_eq!(field(&home, &["where is choir practice"], "date"), ["2026-02-02", "2026-02-01"]);
}

#[test]
fn punctuation_is_never_an_operator() {
    let home = notes(&["Pinned libfoo to 2.x", "It was The Who"]);
    for query in
        ["\"libfoo", "libfoo AND (", "-libfoo", "title:libfoo^2 *", "[libfoo TO \\", "\u{1}libfoo"]
    {
        assert_eq!(found(&home, &["--", query]), ["Pinned libfoo to 2.x"], "{query}");
    }
    assert!(found(&home, &["?!*"]).is_empty());
    assert_eq!(found(&home, &["the who"]), ["It was The Who"]);
}

#[test]
fn a_request_that_makes_no_sense_is_refused_with_the_cause() {
    let home = Home::new();
    assert!(home.error(&["search", &"a ".repeat(9000)]).contains("the limit is 16384"));
    assert!(home.error(&["search", " "]).contains("nothing to search for"));
    assert!(home.error(&["search", "a", "--since", "soon"]).contains("--since"));
    assert!(
        home.error(&["search", "--since", "2026-02-02", "--until", "2026-02-01"]).contains("swap")
    );
    assert!(home.error(&["search", "a", "--min-score", "35"]).contains("from 0 to 1"));
}

#[test]
fn a_huge_line_gives_one_short_hit_around_the_match() {
    let filler = "and so the road went on ".repeat(1000);
    let home = notes(&[&format!("{filler}past a heron {filler}")]);
    let snippets = found(&home, &["heron"]);
    assert!(
        snippets.len() == 1 && snippets[0].len() <= 1000 && snippets[0].contains("past a heron")
    );
    assert_eq!(found(&home, &["road"]).len(), 1);
}

#[test]
fn without_a_count_the_answer_fits_the_budget() {
    let home = Home::new();
    let lines: String =
        (0..400).map(|number| format!("- Planted row {number} of the leek bed\n")).collect();
    home.write("memory/2026-02-01.md", lines);
    assert!((3800..=4000).contains(&home.run(&["search", "leek"]).len()));
    assert_eq!(home.json(&["search", "leek"])["more"], true);
    assert_eq!(found(&home, &["leek", "-n", "3"]).len(), 3);
    assert_eq!(found(&home, &["leek", "-n", "1000"]).len(), 400);
}

#[test]
fn hits_are_grouped_under_their_file_and_date() {
    let home = Home::new();
    home.write(
        "memory/2026-02-01.md",
        "# 2026-02-01\n\n## Canoe\n- Patched\n  the bow\n\n## Shop\n- Canoe wax\n",
    );
    let text = home.run(&["search", "canoe patch"]);
    assert_eq!(
        text,
        "memory/2026-02-01.md (2026-02-01 Sun)\n  4-5: Canoe > Patched\n    the bow\n  8: Canoe wax\n"
    );
}

#[test]
fn a_file_reads_the_same_however_it_was_saved() {
    let text = "# Shed\n\n- The 铁锹 hangs by the door\n";
    let utf16: Vec<u8> =
        format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    let windows = format!("\u{feff}{}", text.replace('\n', "\r\n"));
    for bytes in [utf16, windows.into(), text.replace("door", "do\0or").into()] {
        let home = Home::new();
        home.write("memory/shed.md", bytes);
        assert_eq!(
            home.run(&["search", "铁锹 door"]),
            "memory/shed.md\n  3: The 铁锹 hangs by the door\n"
        );
    }
}

#[test]
fn a_bad_file_is_named_and_the_rest_is_searched() {
    let home = notes(&["The gate sticks"]);
    home.write("memory/mangled.md", b"- the gate \xff\xfe creaks\n");
    home.write("memory/huge.md", "");
    let huge = std::fs::File::options().write(true).open(home.workspace().join("memory/huge.md"));
    huge.unwrap().set_len(40 << 20).unwrap();
    for _ in ["indexing", "from the cache"] {
        let answer = home.json(&["search", "gate"]);
        assert_eq!(answer["results"].as_array().unwrap().len(), 2);
        let warnings = answer["warnings"].to_string();
        assert!(
            warnings.contains("\"memory/huge.md is larger")
                && warnings.contains("\"memory/mangled.md is not valid")
        );
    }
}

#[test]
fn a_name_or_number_is_found_however_it_is_joined() {
    let home = Home::new();
    let cases = [
        ("getUserById is slow", "get_user_by_id"),
        ("Bought an iPhone15 case", "iphone"),
        ("The RTX 4090 is in the rack", "rtx4090"),
        ("Rent is $1,250", "1250"),
        ("房东电话 138 0013 8000", "13800138000"),
        ("The wi-fi box is in the attic", "wifi"),
        ("Vitamin C helps", "vitamin c"),
        ("The engine is in C++", "C++"),
        ("The editor is in C#", "c#"),
    ];
    home.write("memory/notes.md", cases.map(|(note, _)| format!("- {note}\n")).concat());
    for (note, query) in cases {
        assert_eq!(super::found(&home, &[query])[0], note);
    }
}

#[test]
fn an_id_finds_its_item_and_a_date_its_day() {
    let home = Home::new();
    let id = home.add(&["Oil the gate", "--kind", "task"]);
    home.write("memory/2026-01-05.md", "- Mended the tap\n");
    home.write("memory/2026-01-08.md", "- Room 5 on floor 1\n");
    assert_eq!(super::found(&home, &[&id]), ["Oil the gate"]);
    for query in ["1月5日做了什么", "2026/1/5", "January 5"] {
        assert_eq!(super::found(&home, &[query])[0], "Mended the tap", "{query}");
    }
    home.write("memory/2026-01-02.md", "- Dentist on January 8\n- 1月8日 体检\n");
    for (query, planned) in [("January 8", "Dentist on January 8"), ("1月8日", "1月8日 体检")]
    {
        assert!(super::found(&home, &[query]).contains(&planned.into()), "{query}");
    }
}
