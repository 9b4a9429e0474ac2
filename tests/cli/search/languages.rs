use serde_json::json;

use super::found;
use crate::support::Home;

/// Each note, and words that must find it first.
const NOTES: [(&str, &[&str]); 20] = [
    ("Вчера отвезли собаку к ветеринару", &["собака", "ветеринары", "где моя собака?"]),
    ("Купили ёлку на рынке", &["елка", "рынки"]),
    (
        "Wir haben zwei Häuser in der Hauptstraße besichtigt",
        &["Haus", "hauptstrasse", "besichtigen"],
    ),
    ("Die Kinder sind noch bei Müller", &["Wo ist mein Kind?", "Mueller", "muller"]),
    ("Ma sœur a vendu les chevaux cet été", &["soeur", "cheval", "vendus", "été"]),
    ("Le but est de finir avant le thé", &["but", "thé"]),
    ("Ayer pintamos las habitaciones de los niños", &["habitación", "pintar", "nino"]),
    ("Ho prenotato i biglietti per il treno", &["biglietto", "prenotare"]),
    ("Kitapları kütüphaneye geri verdim", &["kitap", "kütüphane", "kutuphane", "KİTABI"]),
    ("Söimme eilen uudessa ravintolassa", &["ravintola", "ravintolaan"]),
    ("Ostin uuden auton", &["auto", "autot"]),
    ("Bilarna står i garaget och är låsta", &["bil"]),
    ("Zostawiłem książki w samochodzie", &["książka", "zostawilem"]),
    ("Πλήρωσα τους λογαριασμούς του ρεύματος", &["λογαριασμός", "ΡΕΥΜΑ"]),
    ("ذهبت بالسيارة إلى المَدرسة", &["سيارة", "مدرسة", "للمدرسة", "السيارات"]),
    ("השארתי את המפתחות במטבח ליד הגן", &["מפתח", "מטבח", "המטבח", "גן"]),
    ("मैंने किताबें खरीदीं", &["किताब"]),
    ("The old hat is in the car", &["hat", "car"]),
    ("Grandad never spoke of the war or the pain", &["war", "pain"]),
    ("Der Zug war voll und hat lange gestanden", &["Züge"]),
];

fn home_with(notes: impl IntoIterator<Item = &'static str>) -> Home {
    let home = Home::new();
    let lines = notes.into_iter().map(|note| format!("- {note}\n"));
    home.write("memory/notes.md", String::from_iter(lines));
    home
}

fn recalled(home: &Home, prompt: &str) -> String {
    let event =
        json!({"hook_event_name": "UserPromptSubmit", "session_id": prompt, "prompt": prompt});
    let mut command = assert_cmd::Command::from_std(home.command(&["hook", "claude-code"]));
    let output = command.write_stdin(event.to_string()).output().unwrap();
    String::from_utf8(output.stdout).unwrap()
}

#[test]
fn a_word_is_found_in_its_other_forms_among_notes_in_many_languages() {
    let home = home_with(NOTES.map(|(note, _)| note));
    let mut missed: Vec<&str> = Vec::new();
    for (note, queries) in NOTES {
        let misses = |query: &&str| found(&home, &[*query]).first().is_none_or(|hit| hit != note);
        missed.extend(queries.iter().copied().filter(misses));
    }
    assert_eq!(missed, [""; 0]);
}

#[test]
fn recall_is_silent_where_only_function_words_are_shared() {
    let home = home_with([
        "Ich habe die Miete noch nicht überwiesen, weil die Bank zu war",
        "Je n'ai pas encore payé le loyer, car la banque est fermée",
        "Я ещё не заплатил за квартиру, потому что банк закрыт",
        "Danke, Henrike",
    ]);
    for prompt in [
        "Ich habe die Folien noch nicht",
        "warum nicht?",
        "danke",
        "Je n'ai pas encore fini",
        "Я ещё не начал",
        "What do you know about the war?",
        "Where is my car?",
    ] {
        assert_eq!(recalled(&home, prompt), "", "{prompt}");
    }
    assert!(recalled(&home, "Was ist mit den Mieten?").contains("Miete"));
    assert!(recalled(&home, "Что там с квартирой?").contains("квартиру"));
}

#[test]
fn english_words_are_not_cut_by_other_stemmers() {
    let home = home_with(["The corner shelf is up", "Paid the ticket"]);
    assert!(found(&home, &["corn"]).is_empty() && found(&home, &["tick"]).is_empty());
}

#[test]
fn a_chinese_pronoun_finds_nothing_by_itself() {
    let home = home_with(["医生说绿茶要少喝", "我能周五去取车", "我想学吉他"]);
    assert_eq!(found(&home, &["我能喝绿茶吗"]), ["医生说绿茶要少喝"]);
    assert_eq!(found(&home, &["吉他"]), ["我想学吉他"]);
}

#[test]
fn hashes_are_found_by_their_start_and_versions_as_a_whole() {
    let long = "Reverted 5c1a9ed07b3e44f1a2c6d8e90b1f23a4c5d6e7f8";
    let lettered = "Tagged abcdfed07b3e44f1a2c6d8e90b1f23a4c5d6e7f8";
    let home =
        home_with([long, lettered, "Picked 90b7ded", "Ships 2.7.11", "Pinned to v2.11.7 for now"]);
    assert_eq!(found(&home, &["5C1A9ED"]), [long]);
    assert_eq!(found(&home, &["abcdfed"]), [lettered]);
    assert_eq!(found(&home, &["90b7ded41f0c2b6a8d3e5f7091a2b3c4d5e6f708"]), ["Picked 90b7ded"]);
    assert_eq!(found(&home, &["2.11.7"])[0], "Pinned to v2.11.7 for now");
    assert_eq!(found(&home, &["v2.7.11"])[0], "Ships 2.7.11");
}
