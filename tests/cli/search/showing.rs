//! Hits are shown so that a reader can answer from them.

use super::found;
use crate::support::Home;

#[test]
fn lines_stand_in_their_order_under_a_date_with_its_weekday() {
    let home = Home::new();
    home.write(
        "memory/2026-02-03.md",
        "- Ordered a kiln shelf\n- Lunch\n- The kiln shelf cracked\n",
    );
    assert_eq!(found(&home, &["kiln shelf cracked"])[0], "The kiln shelf cracked");
    assert_eq!(
        home.run(&["search", "kiln shelf cracked"]),
        "memory/2026-02-03.md (2026-02-03 Tue)\n  1: Ordered a kiln shelf\n  3: The kiln shelf cracked\n"
    );
}

#[test]
fn a_pronoun_comes_with_the_line_that_explains_it() {
    let home = Home::new();
    let english = "## Fair\n- Met Ottilie\n- She sells saffron\n## Home\n- It hailed\n";
    home.write("memory/2026-02-03.md", english);
    home.write("memory/2026-02-04.md", "- 下午见了老邱\n- 他下周去拉萨\n");
    assert_eq!(found(&home, &["saffron"]), ["She sells saffron", "Met Ottilie"]);
    assert_eq!(found(&home, &["拉萨"]), ["他下周去拉萨", "下午见了老邱"]);
    assert_eq!(found(&home, &["hailed"]), ["It hailed"]);
}

#[test]
fn distinct_facts_come_before_near_copies() {
    let home = Home::new();
    for day in 1..=28 {
        let check = |hour| format!("- {hour}:00 pond pump checked, {day} litres\n");
        home.write(&format!("memory/2026-02-{day:02}.md"), String::from_iter((1..=20).map(check)));
    }
    let facts = [
        "The pond pump came from the shop on Weir Lane, with two years of warranty",
        "A frog got into the pond pump, so the inlet has a finer mesh from today",
    ];
    home.write("memory/2025-06-01.md", format!("- {}\n", facts.join("\n- ")));
    let hits = found(&home, &["-n", "6", "pond pump"]);
    assert_eq!(hits.len(), 6);
    assert!(facts.iter().all(|fact| hits.contains(&fact.to_string())), "{hits:?}");
}

#[test]
fn how_old_asks_for_the_age_today() {
    let home = Home::new();
    home.write("memory/2025-01-10.md", "- Our tortoise is 11 years old\n");
    home.write("memory/2026-01-10.md", "- Our tortoise is now 12 years old\n");
    assert!(found(&home, &["how old is the tortoise"])[0].contains("12"));
}
