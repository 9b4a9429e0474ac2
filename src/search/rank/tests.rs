//! Each signal, by the order of hits that it decides.

use std::io;

use jiff::civil::date;

use super::{QueryMeaning, Ranking, rank};
use crate::search::SearchRequest;
use crate::search::index::{Doc, Index};
use crate::search::query::Query;
use crate::search::tests::Folder;

/// Files under `memory/`, by their stem. Today is 2026-03-04.
fn notes(files: &[(&str, &str)]) -> Folder {
    let folder = Folder::new();
    files.iter().for_each(|(stem, text)| folder.write(&format!("memory/{stem}.md"), text));
    folder
}

fn found(files: &[(&str, &str)], query: &str) -> Vec<String> {
    notes(files).found(&Index::default(), query)
}

fn recalled(folder: &Folder, prompt: &str) -> Vec<String> {
    let request = SearchRequest { only_relevant: true, ..SearchRequest::new(prompt) };
    folder.ask(&Index::default(), &request).results.into_iter().map(|hit| hit.snippet).collect()
}

#[test]
fn the_named_speaker_comes_before_one_who_only_names_them() {
    let chat = "- Odile: Bram, I planted leeks\n- Bram: hello\n- Odile: hello\n- Bram: I planted garlic there\n- Odile: well\n- Bram: bye\n";
    assert_eq!(
        found(&[("2026-01-05", chat)], "What did Bram plant?")[0],
        "Bram: I planted garlic there"
    );
    assert_eq!(
        found(&[("2026-01-05", chat)], "What did Odile plant?")[0],
        "Odile: Bram, I planted leeks"
    );
}

#[test]
fn i_means_the_owner_and_you_the_assistant() {
    let files =
        [("a", "- user: picked the green tent\n"), ("b", "- assistant: picked the brown tent\n")];
    assert!(found(&files, "which tent did I pick")[0].contains("green"));
    assert!(found(&files, "which tent did you pick")[0].contains("brown"));
}

#[test]
fn the_reply_to_a_matching_question_is_found_but_not_the_next_line_of_a_list() {
    let chat =
        "- Odile: morning\n- Bram: what is the parrot called?\n- Odile: Fennel\n- Bram: sweet\n";
    assert!(found(&[("a", chat)], "parrot name")[..2].contains(&"Odile: Fennel".into()));
    assert_eq!(
        found(&[("a", "- feed the parrot\n- oil the gate\n")], "parrot"),
        ["feed the parrot"]
    );
}

#[test]
fn a_turn_with_an_agent_needs_a_word_unless_its_side_is_asked_for() {
    let files = [("a", "- user: it bangs at night\n- assistant: bleed the radiator valve\n")];
    assert_eq!(found(&files, "radiator valve advice").len(), 1);
    assert_eq!(found(&files, "what is wrong with my radiator").len(), 2);
}

#[test]
fn a_word_of_its_own_beats_one_from_the_item_above() {
    let files = [("a", "- The rake hangs by the door\n  - since May\n")];
    assert_eq!(found(&files, "rake"), ["The rake hangs by the door", "since May"]);
}

#[test]
fn a_date_finds_notes_of_that_day_and_notes_about_it() {
    let files = [
        ("2025-11-02", "- tuned the piano yesterday\n"),
        ("2026-02-10", "- plumber comes on 2026-03-20\n- tuned the harp\n"),
        ("2026-03-03", "- painted the shed\n"),
    ];
    assert_eq!(found(&files, "what did I do yesterday")[0], "painted the shed");
    assert_eq!(found(&files, "20 March")[0], "plumber comes on 2026-03-20");
    assert_eq!(found(&files, "what was tuned in November")[0], "tuned the piano yesterday");
    assert_eq!(found(&files, "what was tuned last month")[0], "tuned the harp");
}

#[test]
fn an_event_names_the_time_before_it_and_after() {
    let files = [
        ("2025-02-01", "- my dentist is Okafor\n- 游泳在城东\n"),
        ("2025-06-10", "- we moved to Leeds\n- 今天搬家\n"),
        ("2025-10-01", "- my dentist is Lindqvist\n- 游泳在河西\n"),
    ];
    for (query, expected) in [
        ("who was my dentist before the move?", "Okafor"),
        ("who was my dentist after we moved?", "Lindqvist"),
        ("搬家前我在哪游泳", "城东"),
        ("搬家之后在哪游泳", "河西"),
    ] {
        let hits = found(&files, query);
        assert!(hits[0].ends_with(expected), "{query}: {hits:?}");
    }
}

#[test]
fn before_and_after_a_month_leave_that_month_out() {
    let days = ["2025-02-10", "2025-04-10", "2025-06-10"];
    let notes = days.map(|day| format!("- physio 理疗 {}\n", &day[5..7]));
    let files = [0, 1, 2].map(|at| (days[at], notes[at].as_str()));
    for (query, month) in
        [("physio before April", "02"), ("四月之前的理疗", "02"), ("physio after April", "06")]
    {
        assert!(found(&files, query)[0].ends_with(month), "{query}");
    }
}

#[test]
fn a_later_note_of_a_change_wins_with_fewer_of_the_words() {
    for (old, new, query) in [
        ("合唱在三楼", "合唱现在在五楼", "合唱在哪里"),
        ("周会在三楼会议室开", "周会改到五楼小会议室了", "周会在哪里开"),
        (
            "Chess club meets at the pub",
            "Chess club is now at the library",
            "where does chess club meet",
        ),
    ] {
        let files = [("2025-01-09", old), ("2025-06-09", new)];
        assert_eq!(found(&files, query), [new, old]);
    }
}

#[test]
fn a_later_change_of_something_else_does_not() {
    for (old, new, query) in [
        (
            "The spare house key is under the pot",
            "The spare car key is now in the drawer",
            "where is the spare house key",
        ),
        ("小明的钢琴课是周二四点", "小红的钢琴课改到周五", "小明的钢琴课是什么时候"),
        ("Mia dentist visit is at noon", "Moved my dentist visit to four", "Mia dentist visit"),
    ] {
        assert_eq!(found(&[("2025-01-09", old), ("2025-06-09", new)], query), [old, new]);
    }
}

#[test]
fn one_character_of_a_keyword_is_no_match_and_a_dotted_number_keeps_its_order() {
    let files = [("a", "- 周末吃火锅\n- nas at 10.0.1.20\n- hub at 10.0.20.1 in the hall\n")];
    assert_eq!(found(&files, "火山 潜水艇"), [""; 0]);
    assert_eq!(found(&files, "火 潜水艇"), ["周末吃火锅"]);
    assert!(found(&files, "10.0.20.1")[0].starts_with("hub"));
}

#[test]
fn a_match_lifts_the_days_around_it() {
    let files = [
        ("2025-02-01", "- receipt for paint\n"),
        ("2025-06-10", "- the roofer mended the gutter, receipt to follow\n"),
        ("2025-06-11", "- receipt for zinc\n"),
        ("2025-10-01", "- receipt for soap\n"),
    ];
    assert_eq!(found(&files, "roofer gutter receipt")[1], "receipt for zinc");
}

#[test]
fn the_newer_of_two_answers_wins_unless_the_past_is_asked_for() {
    let old = "- Choir practice is in the crypt\n";
    let new = "- bought stamps\n- Because of the damp, choir practice is in the school gym\n";
    let files = [
        ("2025-01-09", old),
        ("2025-09-09", new),
        ("2026-01-01", "- choir robes washed\n- where is choir practice?\n"),
    ];
    assert!(found(&files, "where is choir practice")[0].contains("gym"));
    assert!(found(&files, "where is choir practice these days")[0].contains("gym"));
    assert!(found(&files, "where was choir practice originally")[0].contains("crypt"));
}

#[test]
fn a_long_passage_is_first_if_it_is_the_best_and_otherwise_follows_short_ones() {
    let filler: String = (0..120).map(|number| format!("word{number} ")).collect();
    let (best, long) =
        (format!("- {filler} sourdough rye starter\n"), format!("- rye rye rye {filler}\n"));
    let files = [("a", &*long), ("b", &*best), ("c", "- rye is cheap\n")];
    let hits = found(&files, "sourdough rye starter");
    assert!(hits[0].ends_with("starter") && hits[1] == "rye is cheap", "{hits:?}");
}

#[test]
fn other_words_and_spellings_find_a_note_after_the_exact_ones() {
    let list = "- bought a cello\n- the restaurant shuts early\n- 電腦在書房\n- Mum rang\n- mother wrote\n- room 10442\n";
    for (query, expected) in [
        ("buy", &["bought a cello"][..]),
        ("instruments", &["bought a cello"]),
        ("resturant", &["the restaurant shuts early"]),
        ("电脑", &["電腦在書房"]),
        ("mother", &["mother wrote", "Mum rang"]),
        ("10443", &[]),
    ] {
        assert_eq!(found(&[("a", list)], query), expected, "{query}");
    }
}

#[test]
fn shares_add_up_to_the_score() {
    let folder = notes(&[("2026-03-01", "- Bram: any figs?\n- Odile: figs and plums\n")]);
    let request = SearchRequest { explain: true, ..SearchRequest::new("figs in March") };
    let hits = folder.ask(&Index::default(), &request).results;
    assert_eq!(hits.len(), 2);
    for hit in hits {
        assert!((hit.explain.values().sum::<f64>() - hit.score).abs() < 0.002, "{hit:?}");
        assert!(hit.explain["own"] > 0.0 && hit.explain["date"] > 0.0);
    }
}

#[test]
fn recall_speaks_of_what_a_prompt_touches_and_is_otherwise_silent() {
    let english = "- My uncle cannot eat gluten\n- The spare key is under the blue pot\n- Thanks were sent to the school\n\
        - Flew to Norway for a wedding\n- I write reports on Fridays\n";
    let chinese =
        "- 我妹妹对芒果过敏\n- 备用钥匙在花盆下面\n- 周五要写报告\n- 谢谢邻居帮忙收快递\n";
    let folder = notes(&[("en", english), ("zh", chinese), ("2026-03-03", "- painted the shed\n")]);
    for (prompt, expected) in [
        (
            "what could I bake when my uncle visits with his dog on a rainy weekend?",
            "My uncle cannot eat gluten",
        ),
        ("where's the spare key", "The spare key is under the blue pot"),
        ("what did I do yesterday?", "painted the shed"),
        ("周末给我妹妹做什么甜点好？", "我妹妹对芒果过敏"),
        ("给妹妹做什么菜", "我妹妹对芒果过敏"),
        ("备用钥匙放哪了", "备用钥匙在花盆下面"),
    ] {
        assert_eq!(recalled(&folder, prompt), [expected], "{prompt}");
    }
    for prompt in [
        "thanks",
        "ok, go ahead",
        "write a limerick",
        "what is the capital of Norway",
        "谢谢",
        "帮我写一首诗",
        "今天天气怎么样",
    ] {
        assert_eq!(recalled(&folder, prompt), [""; 0], "{prompt}");
    }
}

#[test]
fn meaning_finds_a_note_that_shares_no_word_and_outranks_a_chance_match() -> io::Result<()> {
    let folder =
        notes(&[("a", "- the boiler is serviced in autumn\n- 火车票已经订好\n- new socks\n")]);
    let current = Index::default().current(folder.source()).unwrap();
    let corpus = &current.corpus(|_| true);
    let query = &Query::parse("锅炉点火检修是哪个季节", date(2026, 3, 4));
    let meaning = Some(QueryMeaning { cosines: &[0.62, 0.12, 0.05], floor: 0.3 });
    let ranking = Ranking {
        corpus,
        query,
        eligible: &[true; 3],
        meaning,
        depth: 10,
        only_relevant: false,
        explain: false,
    };
    let docs: Vec<Doc> = rank(&ranking)?.hits.iter().map(|hit| hit.doc).collect();
    assert_eq!(docs, [0, 1]);
    Ok(())
}
