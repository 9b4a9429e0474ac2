//! Fourteen months of a family and two projects, in which the owner only talks to their agent.

use std::collections::BTreeSet;

use jiff::ToSpan;
use jiff::civil::{Date, date};

use crate::support::Home;
use crate::transcripts::{assistant, at, user};

const FIRST: Date = date(2026, 1, 5);
const THREE_MONTHS_IN: Date = date(2026, 4, 5);
const LAST: Date = date(2027, 3, 8);
/// The laptop is opened on the days of `TALK` and on these. In between it is shut, often for weeks.
const QUIET_DAYS: [&str; 7] = [
    "2026-04-06",
    "2026-05-04",
    "2026-06-15",
    "2026-09-14",
    "2026-10-05",
    "2026-11-09",
    "2027-01-18",
];
const OWN_TEXT: &str = "# Bakery\n\nThe van is Mum's. Nobody else may edit this line.\n";

/// Each on a Monday, with the agent's reply.
const TALK: [(&str, &str, &str); 29] = [
    ("2026-01-05", "I live in Leeds.", "Good to know."),
    ("2026-01-05", "My daughter Freya is allergic to walnuts.", "Noted."),
    ("2026-01-12", "My husband Anton works at Northgate.", "Noted."),
    ("2026-01-12", "Freya's birthday is on 19 June.", "Noted."),
    ("2026-01-19", "Remember that the bakery rent is 900.", "Noted."),
    ("2026-01-26", "Remind me to renew the bakery insurance before 20 November.", "I will."),
    ("2026-02-02", "记住，阳台改造的预算是三万。", "好的。"),
    ("2026-02-09", "我们决定了，阳台改造用断桥铝的窗。", "好的。"),
    ("2026-02-16", "提醒我5月15日之前付阳台改造的尾款。", "好的。"),
    ("2026-03-02", "I prefer short answers.", "OK."),
    ("2026-03-02", "Keep this private: remember that Freya sees a counsellor.", "Of course."),
    ("2026-03-09", "Remember that Anton likes jazz.", "Noted."),
    ("2026-03-16", "My colleague Anton is allergic to latex.", "Noted."),
    ("2026-03-16", "Remember that I'm on antibiotics until Friday.", "Get well soon."),
    ("2026-03-23", "Remind me to renew Freya's passport before 15 October.", "I will."),
    ("2026-03-30", "Remember that Freya has a dentist appointment on 14 April.", "Noted."),
    ("2026-03-30", "We decided to open the bakery on Sundays.", "Good."),
    ("2026-05-11", "阳台改造的尾款已经付了。", "好的。"),
    ("2026-05-18", "记住，阳台改造的预算是四万。", "好的。"),
    ("2026-06-22", "Remember that the bakery rent is now 1050.", "Noted."),
    ("2026-08-10", "I live in York now.", "Congratulations!"),
    ("2026-08-17", "My husband Anton works at Southfield now.", "Noted."),
    ("2026-08-24", "Remember that the bakery inspection is on 10 September.", "Noted."),
    ("2026-08-31", "Remember that the bakery inspection is now on 24 September.", "Noted."),
    ("2026-10-12", "I renewed Freya's passport.", "Well done."),
    ("2026-11-16", "I renewed the bakery insurance.", "Well done."),
    ("2026-12-07", "Remind me to file the bakery accounts by 31 January.", "I will."),
    ("2027-01-25", "I filed the bakery accounts.", "Well done."),
    ("2027-03-08", "morning!", "Good morning."),
];

/// Words of each, and the day that it is due.
const DEADLINES: [(&str, Date); 7] = [
    ("dentist", date(2026, 4, 14)),
    ("之前付", date(2026, 5, 15)),
    ("birthday", date(2026, 6, 19)),
    ("inspection", date(2026, 9, 24)),
    ("renew Freya's passport", date(2026, 10, 15)),
    ("renew the bakery insurance", date(2026, 11, 20)),
    ("file the bakery accounts", date(2027, 1, 31)),
];

/// Words of each, and the first day on which it is over, done or untrue.
const ENDINGS: [(&str, Date); 12] = [
    ("antibiotics", date(2026, 3, 22)),
    ("dentist", date(2026, 4, 15)),
    ("之前付", date(2026, 5, 11)),
    ("三万", date(2026, 5, 18)),
    ("is 900", date(2026, 6, 22)),
    ("Leeds", date(2026, 8, 10)),
    ("Northgate", date(2026, 8, 17)),
    ("10 September", date(2026, 8, 31)),
    ("inspection", date(2026, 9, 25)),
    ("renew Freya's passport", date(2026, 10, 12)),
    ("renew the bakery insurance", date(2026, 11, 16)),
    ("file the bakery accounts", date(2027, 1, 25)),
];

/// That day's talk, and a piece of routine work.
fn talk(home: &Home, day: Date, week: usize) {
    let (asked, done) = (
        format!("order {} sacks of flour for the bakery", 10 + week),
        format!("I placed flour order {} for the bakery.", 7100 + week),
    );
    let said = TALK.iter().filter(|talk| talk.0 == day.to_string()).map(|talk| (talk.1, talk.2));
    for (number, (said, reply)) in said.chain([(&*asked, &*done)]).enumerate() {
        let time = format!("{day}T08:{number:02}:00Z");
        let exchange = [user(&format!("u{number}"), said), assistant(&format!("a{number}"), reply)];
        home.converse(&format!("week{week}"), &exchange.map(|message| at(message, &time)));
    }
}

fn pages(home: &Home) -> String {
    let topics = home.files("memory").into_iter().filter(|(path, _)| path.contains("/topic-"));
    topics.map(|(_, bytes)| String::from_utf8(bytes).unwrap()).collect()
}

#[test]
fn deadlines_are_told_in_time_and_nothing_outlasts_its_end() {
    let mut home = Home::new();
    home.write("memory/topic-bakery.md", OWN_TEXT);
    home.write("MEMORY.md", "# Memory\n");
    let (mut faults, mut warned) = (BTreeSet::new(), BTreeSet::new());
    let (mut early_size, mut context) = (0, String::new());
    let weeks = FIRST.series(1.week()).take_while(|day| *day <= LAST).enumerate();
    let is_open = |day: &str| QUIET_DAYS.contains(&day) || TALK.iter().any(|talk| talk.0 == day);
    for (week, day) in weeks.filter(|(_, day)| is_open(&day.to_string())) {
        talk(&home, day, week);
        home.set_now(&format!("{day}T09:00:00Z"));
        let ticked = home.json(&["tick"]);
        assert_eq!(format!("{} {}", ticked["failed"], ticked["warnings"]), "{} []", "{day}");
        context = home.run(&["context", "--full"]);
        let shared = pages(&home) + &home.read("MEMORY.md");
        assert!(!shared.contains("counsellor"), "{shared}");
        for (words, due) in DEADLINES {
            let is_near = (0..=14).contains(&(due - day).get_days());
            warned.extend((is_near && context.contains(words)).then_some(words));
        }
        for (words, _) in ENDINGS.iter().filter(|(_, end)| day >= *end) {
            for (place, text) in [("context", &context), ("pages or MEMORY.md", &shared)] {
                let lines = text.lines().filter(|line| line.contains(words));
                faults.extend(lines.map(|line| format!("{place}: {line}")));
            }
        }
        if day <= THREE_MONTHS_IN {
            early_size = context.len();
        }
    }
    let missed = DEADLINES.iter().filter(|(words, _)| !warned.contains(words));
    faults.extend(missed.map(|(words, _)| format!("never told: {words}")));
    assert!(faults.is_empty(), "{faults:#?}\n{context}\n{}", pages(&home));
    assert!(
        context.len() <= early_size,
        "{early_size} bytes grew to {}:\n{context}",
        context.len()
    );

    let truths = [
        ("freya", &["walnuts", "2027-06-19"][..]),
        ("anton", &["Southfield", "jazz"]),
        ("bakery", &[OWN_TEXT, "1050", "Sundays"]),
        ("阳台改造", &["四万", "断桥铝"]),
    ];
    for (name, truths) in truths {
        let page = home.read(&format!("memory/topic-{name}.md"));
        assert!(
            truths.iter().all(|truth| page.contains(truth)) && !page.contains("latex"),
            "{page}"
        );
    }
    assert!(home.read("MEMORY.md").lines().count() <= 200);
}
