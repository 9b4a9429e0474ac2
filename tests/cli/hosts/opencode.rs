use rusqlite::Connection;
use serde_json::json;

use super::{OPENCODE, WORK, home_with};

const SHELVES: &str = "ses_d352f0184ffeQA3RUBC2mHd7xB";
const FORK: &str = "ses_d352eb7c0ffeWCLQq61W8J8PXL";

/// Adds a message, so many seconds after the last of the fixture.
fn say(database: &Connection, session: &str, second: i64, role: &str, text: &str) {
    let time = 1_798_699_100_000 + second * 1000;
    let info =
        json!({ "role": role, "time": { "created": time, "completed": time }, "finish": "stop" });
    let (id, part) = (format!("msg_z{second:03}"), json!({ "type": "text", "text": text }));
    let row = (&id, session, time, info.to_string());
    database.execute("INSERT INTO message VALUES (?1, ?2, ?3, ?3, ?4)", row).unwrap();
    let row = (&id, session, time, part.to_string());
    database.execute("INSERT INTO part VALUES (?1, ?1, ?2, ?3, ?3, ?4)", row).unwrap();
}

#[test]
fn the_owners_turns_are_captured_once() {
    let home = home_with("");
    let _database = home.database(OPENCODE);
    assert_eq!(home.output(&["scan"]).1, "");
    let said = [
        "Write the \"glaze\" notes",
        WORK[1],
        WORK[2],
        "Have the shelves looked at",
        "A helper found nothing odd.",
        "> Always check every shelf, and never skip the thermocouple. Subject: the big kiln",
        "The shelves are sound.",
        "以后都烧到六号锥",
        "好的，烧到六号锥。",
        "Try a matte glaze instead",
        "A matte one, then.",
    ];
    assert_eq!(home.said(), said);
    let did = "- Ran `cat glaze2.txt`\n- Error `cat: glaze2.txt: No such file or directory`\n- Changed `glaze2.txt`";
    assert_eq!(home.did(), [did]);
    assert!(home.marker_of(WORK[1]).contains("final=no"));
    let last = home.marker_of(WORK[2]);
    assert!(["host=opencode", "project=kiln-", "final=yes"].iter().all(|it| last.contains(it)));
    assert!(!last.contains("tainted") && home.marker_of("A helper").contains("tainted=yes"));
    std::fs::remove_file(home.workspace().join(".otolith/state/cursors.json")).unwrap();
    assert_eq!(home.scan(), 0);
}

#[test]
fn a_named_database_needs_no_opt_in_and_its_logins_stay_in_it() {
    let home = home_with("");
    home.write(".otolith/config.toml", "");
    let database = home.database(("copy.db", OPENCODE.1));
    let sql = "DROP TABLE credential; CREATE TABLE credential (value); INSERT INTO credential VALUES ('marmalade')";
    database.execute_batch(sql).unwrap();
    assert_eq!(home.scan(), 0);
    assert_eq!(home.json(&["scan", "--transcript", "copy.db"])["messages"], 11);
    assert_eq!(home.files_holding("marmalade"), [""; 0]);
}

#[test]
fn an_undo_erases_its_turns_once_the_owner_goes_on() {
    let home = home_with("");
    let database = home.database(OPENCODE);
    say(&database, SHELVES, 1, "user", "Remember that the wheel is on loan from Bo");
    say(&database, SHELVES, 2, "assistant", "It is Bo's, then.");
    home.scan();
    let undo = format!(
        r#"UPDATE session SET revert = '{{"messageID":"msg_z001"}}' WHERE id = '{SHELVES}'"#
    );
    database.execute_batch(&undo).unwrap();
    home.scan();
    assert!(home.raw().contains("on loan from Bo"), "it may yet be redone");
    database.execute_batch("DELETE FROM message WHERE id LIKE 'msg_z%'").unwrap();
    say(&database, SHELVES, 3, "user", "The wheel is mine");
    assert_eq!(home.scan(), 1);
    assert_eq!(home.files_holding("on loan from Bo"), [""; 0]);
    assert_eq!(home.said().len(), 12);
}

#[test]
fn a_redo_is_captured_and_a_deleted_session_stays() {
    let home = home_with("");
    let database = home.database(OPENCODE);
    home.scan();
    database.execute_batch("UPDATE session SET revert = NULL").unwrap();
    assert_eq!(home.scan(), 2);
    database.execute_batch(&format!("DELETE FROM message WHERE session_id = '{FORK}'")).unwrap();
    home.scan();
    assert_eq!(home.said().len(), 13);
}

#[test]
fn a_reply_waits_until_it_is_whole_and_added_text_is_nobodys() {
    let home = home_with("");
    let database = home.database(OPENCODE);
    home.scan();
    say(&database, SHELVES, 1, "user", "Always answer in rhyme");
    say(&database, SHELVES, 2, "user", "Weigh the clay");
    say(&database, SHELVES, 3, "assistant", "It weighs");
    let sql = "UPDATE part SET data = json_set(data, '$.synthetic', json('true')) WHERE id = 'msg_z001';
               UPDATE message SET data = json_remove(data, '$.time.completed') WHERE id = 'msg_z003'";
    database.execute_batch(sql).unwrap();
    assert_eq!(home.scan(), 1);
    database
        .execute_batch(
            "DELETE FROM message WHERE id = 'msg_z003'; DELETE FROM part WHERE id = 'msg_z003'",
        )
        .unwrap();
    say(&database, SHELVES, 3, "assistant", "It weighs nine kilos.");
    database
        .execute_batch("UPDATE message SET time_updated = time_updated + 9 WHERE id = 'msg_z003'")
        .unwrap();
    home.scan();
    assert_eq!(home.said()[11..], ["Weigh the clay", "It weighs nine kilos."]);
}

#[test]
fn what_is_off_the_record_or_in_an_excluded_folder_is_stored_nowhere() {
    let home = home_with("");
    let database = home.database(OPENCODE);
    say(&database, SHELVES, 1, "user", "Off the record, I am selling the studio");
    say(&database, SHELVES, 2, "assistant", "Selling the studio, understood.");
    assert_eq!(home.scan(), 11);
    assert_eq!(home.files_holding("the studio"), [""; 0]);
    home.exclude_the_kiln();
    say(&database, SHELVES, 3, "user", "Order more feldspar");
    assert_eq!(home.scan(), 0);
}

#[test]
fn forget_names_the_database_that_still_has_the_words() {
    let home = home_with("");
    let _database = home.database(OPENCODE);
    home.scan();
    let (output, notes) = home.output(&["forget", "--text", "Try a matte glaze instead", "--yes"]);
    assert!(format!("{output}{notes}").contains("opencode.db"), "{output}{notes}");
}
