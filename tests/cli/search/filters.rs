//! Filters and profiles, which both come before the cut to the best hits.

use super::{field, found};
use crate::support::Home;

/// Far more good matches for "ladder" than a search ever scores in full.
fn crowded() -> Home {
    let home = Home::new();
    home.write(
        "memory/2026-02-01.md",
        (0..900).map(|n| format!("- ladder ladder {n}\n")).collect::<String>(),
    );
    home
}

#[test]
fn a_filter_finds_what_ranks_far_below_the_rest() {
    let home = crowded();
    let (task, note) =
        ("Take the long ladder back to the neighbours", "An old ladder stood in the barn #Farm");
    home.add(&[task, "--kind", "task", "--tag", "odd jobs"]);
    home.write("memory/2026-01-15.md", format!("- {note}\n"));
    assert_eq!(found(&home, &["ladder", "--kind", "task"]), [task]);
    assert_eq!(found(&home, &["ladder", "-t", "#Odd Jobs"]), [task]);
    assert_eq!(found(&home, &["ladder", "--since", "2026-02-02"]), [task]);
    assert_eq!(found(&home, &["ladder", "-t", "farm"]), [note]);
    assert_eq!(found(&home, &["ladder", "--until", "2026/1/15"]), [note]);
    assert!(found(&home, &["ladder", "-t", "farm", "--kind", "task"]).is_empty());
}

#[test]
fn filters_alone_list_the_newest_first() {
    let home = Home::new();
    home.write("memory/2026-02-01.md", "- sowed\n- watered\n");
    home.write("memory/z/2026-01-01.md", "- dug\n");
    home.write("memory/a-diary.md", "## 2026-02-09\n- weeded\n## 2025-02-09\n- bought the plot\n");
    assert_eq!(found(&home, &["--since", "2026-01-01"]), ["weeded", "watered", "sowed", "dug"]);
}

#[test]
fn items_are_shown_by_id_and_listed_by_kind() {
    let home = crowded();
    let tea = home.add(&["Likes smoked tea", "--kind", "preference"]);
    let old = home.add(&["The hall seats 80"]);
    let new = home.add(&["The hall seats 95", "--replaces", &old]);
    assert_eq!(field(&home, &["-i", &old.to_lowercase()], "status"), ["replaced"]);
    assert!(found(&home, &["-i", "K-20200101-001"]).is_empty());
    let list = format!(
        "Preferences (1)\n  {tea}  Likes smoked tea\n\nKnowledge (1)\n  {new}  The hall seats 95\n"
    );
    assert_eq!(home.run(&["search", "-l"]), list);

    let path = &field(&home, &["-i", &new], "path")[0];
    home.write(&path.replace(".md", "-twin.md"), home.read(path));
    assert!(home.error(&["search", "-i", &new]).contains("-twin.md"));
}

#[test]
fn a_floor_on_the_score_drops_the_weak_hits() {
    let home = Home::new();
    home.write("memory/a.md", "- blue enamel kettle\n");
    home.write("memory/b.md", "- blue sky\n");
    let answer = home.json(&["search", "blue enamel kettle"]);
    let scores: Vec<f64> = answer["results"]
        .as_array()
        .unwrap()
        .iter()
        .map(|hit| hit["score"].as_f64().unwrap())
        .collect();
    assert!(1.0 >= scores[0] && scores[0] > scores[1] && scores[1] > 0.0, "{scores:?}");
    assert_eq!(
        found(&home, &["blue enamel kettle", "--min-score", &scores[0].to_string()]),
        ["blue enamel kettle"]
    );
}

#[test]
fn a_guest_gets_its_hits_and_nothing_else_shows_in_its_answer() {
    let (busy, bare) = (crowded(), Home::new());
    for home in [&busy, &bare] {
        home.add(&["The club lends out a ladder", "--tag", "public"]);
        home.add(&["The club meets on Mondays", "--tag", "public"]);
    }
    busy.add(&["My own ladder is broken", "--tag", "public", "--private"]);
    busy.write("memory/secret-plan.md", b"- ladder \xff #public\n");
    let ask = |home: &Home| {
        home.output(&["search", "club ladder", "--profile", "guest", "--json", "--explain"])
    };
    assert_eq!(ask(&busy), ask(&bare));
    assert_eq!(found(&busy, &["ladder", "--profile", "guest"]), ["The club lends out a ladder"]);
    assert!(busy.error(&["index", "--profile", "guest"]).contains("may not"));
}

#[cfg(unix)]
#[test]
fn a_link_opens_nothing_outside_or_private() {
    let home = Home::new();
    home.write("vault/private/diary.md", "- afraid of ladders\n");
    home.write("memory/a.md", "- sold the ladder\n");
    home.write(".otolith/config.toml", "[profiles.team]\nread = ['memory', 'MEMORY.md']\n");
    std::fs::write(home.path().join("outside.md"), "- ladder outside\n").unwrap();
    let link = |to: std::path::PathBuf, name| {
        std::os::unix::fs::symlink(to, home.workspace().join(name)).unwrap()
    };
    link(home.path().join("outside.md"), "memory/out.md");
    link(home.workspace().join("vault/private/diary.md"), "memory/in.md");
    link(home.workspace().join("vault/private/diary.md"), "MEMORY.md");
    assert_eq!(found(&home, &["ladder", "--profile", "team"]), ["sold the ladder"]);
    assert!(home.output(&["search", "ladder"]).1.contains("memory/out.md is a link"));
}
