//! A month in which the owner only talks to their agent, and the laptop is often shut.

use crate::support::{Home, each};
use crate::transcripts::{assistant, at, user};

const OWN_TEXT: &str = "# Memory\n\n- My own line, which no program may touch.\n";
const AWAY: [u32; 9] = [7, 8, 9, 10, 11, 12, 21, 22, 28];
const TALK: [(u32, &str, &str); 12] = [
    (2, "I live in Leeds.", "Good to know."),
    (2, "I prefer aisle seats on long flights.", "Noted."),
    (3, "I still need to renew the shop's TLS certificate.", "Shall I look into it?"),
    (4, "haha nice weather today", "Enjoy it!"),
    (5, "We decided to print the catalogue on recycled paper.", "Good choice."),
    (6, "set the booking timeout to 30", "I changed the booking timeout to 30 seconds."),
    (13, "I prefer aisle seats on long flights.", "Yes, I remember."),
    (16, "can you do the certificate?", "I renewed the shop's TLS certificate."),
    (18, "make it 45", "I changed the booking timeout to 45 seconds."),
    (
        20,
        "No, that's wrong. Never email customers before I have read the draft.",
        "Sorry about that.",
    ),
    (24, "I live in York now.", "Congratulations!"),
    (26, "Remind me to book the boiler service.", "OK."),
];

fn live_through_march() -> Home {
    let mut home = Home::new();
    home.write("MEMORY.md", OWN_TEXT);
    home.write("memory/2026-03-05.md", "My own diary entry, with no line end");
    for day in (2..=31).filter(|day| !AWAY.contains(day)) {
        for (number, (_, said, reply)) in TALK.iter().enumerate().filter(|(_, talk)| talk.0 == day)
        {
            let time = format!("2026-03-{day:02}T08:{number:02}:00Z");
            home.converse(
                "main",
                &[
                    at(user(&format!("u{number}"), said), &time),
                    at(assistant(&format!("a{number}"), reply), &time),
                ],
            );
        }
        for hour in ["09", "21"] {
            home.set_now(&format!("2026-03-{day:02}T{hour}:00:00Z"));
            let ticked = home.json(&["tick"]);
            assert_eq!(
                (ticked["failed"].to_string(), ticked["warnings"].to_string()),
                ("{}".into(), "[]".into())
            );
        }
    }
    home
}

#[test]
fn facts_change_tasks_close_nothing_repeats_and_the_owners_text_is_untouched() {
    let home = live_through_march();
    let with_status =
        |status: &str| each(&home.json(&["list", "--status", status])["items"], "text").join(" | ");
    assert_eq!(with_status("replaced"), "I live in Leeds.");
    assert_eq!(with_status("completed"), "I still need to renew the shop's TLS certificate.");
    assert_eq!(with_status("active").matches("aisle").count(), 1);

    let (memory, context) = (home.read("MEMORY.md"), home.run(&["context"]));
    assert!(
        memory.starts_with(OWN_TEXT)
            && home
                .read("memory/2026-03-05.md")
                .starts_with("My own diary entry, with no line end\n")
    );
    for text in [&memory, &context] {
        for holds in ["York", "aisle", "boiler", "Never email"] {
            assert_eq!(text.matches(holds).count(), 1, "{holds} in {text}");
        }
        assert!(
            ["Leeds", "30 seconds", "need to renew", "weather"]
                .iter()
                .all(|stale| !text.contains(stale)),
            "{text}"
        );
    }
    assert!(home.read("memory/improvement_log.md").contains("Never email customers"));
    assert_eq!(
        each(&home.json(&["search", "where do I live"])["results"], "snippet")[0],
        "I live in York now."
    );
    assert_eq!(home.run(&["search", "recycled"]).matches("recycled paper").count(), 1);
    let timeouts = home.run(&["search", "booking timeout seconds"]);
    assert!(timeouts.contains("45 seconds") && !timeouts.contains("30 seconds"), "{timeouts}");
    assert_eq!(home.run(&["doctor"]), "All is well.\n");
}
