use rusqlite::Connection;

use super::{HERMES, WORK, home_with};

const OWNER: &str = "owners = [\"telegram:111\"]";
const TERMINAL: &str = "20261231_063812_1be9c6";
const CHAT: &str = "20261231_064054_25a91d";

/// Adds a prompt and its reply, so many minutes after the last of the fixture.
fn exchange(database: &Connection, session: &str, minute: i64, prompt: &str, reply: &str) {
    let sql = "INSERT INTO messages (session_id, role, content, timestamp, finish_reason)
               VALUES (?1, 'user', ?3, ?2, NULL), (?1, 'assistant', ?4, ?2 + 5, 'stop')";
    database.execute(sql, (session, 1_798_699_500 + minute * 60, prompt, reply)).unwrap();
}

#[test]
fn the_terminal_and_the_owners_direct_chat_are_captured_once() {
    let home = home_with(OWNER);
    let _database = home.database(HERMES);
    assert_eq!(home.output(&["scan"]).1, "");
    let chat = [
        "I keep bees on the garage roof",
        "Bees, noted.",
        "每年五月取蜜",
        "好的，五月取蜜。",
        "Plant heather by the hives",
        "Heather it is.",
        "Also thyme",
        "And thyme.",
        "Also borage",
        "And borage.",
        "Also clover",
        "And clover.",
        "Have the seed list checked",
        "Asked.",
    ];
    assert_eq!(home.said(), [&WORK[..], &chat].concat());
    let did = "- Ran `cat glaze3.txt`\n- Error `cat: glaze3.txt: No such file or directory`\n- Changed `glaze3.txt`";
    assert_eq!(home.did(), [did]);
    let last = home.marker_of(WORK[2]);
    assert!(["host=hermes", "project=kiln-", "final=yes"].iter().all(|it| last.contains(it)));
    assert!(!home.marker_of("Bees, noted.").contains("project="));
    assert!(home.marker_of("Heather it is.").contains("tainted=yes"));
    std::fs::remove_file(home.workspace().join(".otolith/state/cursors.json")).unwrap();
    assert_eq!(home.scan(), 0);
}

#[test]
fn chats_wait_until_the_owner_is_named_even_in_a_named_database() {
    let home = home_with("");
    let _database = home.database(HERMES);
    let (_, warning) = home.output(&["scan", "--transcript", ".hermes/state.db"]);
    assert!(warning.contains("owners = [\"telegram:111\"]"), "{warning}");
    assert_eq!(home.said(), WORK);
    let config = home.read(".otolith/config.toml");
    home.write(".otolith/config.toml", format!("{OWNER}\n{config}"));
    assert_eq!(home.scan(), 14);
}

#[test]
fn undo_and_retry_erase_what_was_stored() {
    let home = home_with(OWNER);
    let database = home.database(HERMES);
    exchange(&database, CHAT, 1, "Remember that the queen is marked yellow", "Yellow it is.");
    assert_eq!(home.scan(), 19);
    database.execute_batch("UPDATE messages SET active = 0 WHERE id > 56").unwrap();
    exchange(&database, CHAT, 2, "Name the new hive", "Call it Thistle.");
    home.scan();
    assert_eq!(home.files_holding("marked yellow"), [""; 0]);
    database.execute_batch("DELETE FROM messages WHERE id > 56").unwrap();
    exchange(&database, CHAT, 3, "Name the new hive", "Call it Bramble.");
    home.scan();
    assert_eq!(home.said()[17..], ["Name the new hive", "Call it Bramble."]);
}

#[test]
fn a_history_that_is_written_anew_takes_nothing_back() {
    let home = home_with(OWNER);
    let database = home.database(HERMES);
    home.scan();
    database
        .execute_batch(&format!("DELETE FROM messages WHERE session_id = '{TERMINAL}'"))
        .unwrap();
    exchange(&database, TERMINAL, 1, "[CONTEXT SUMMARY]: Notes were written.", "");
    home.scan();
    assert_eq!(home.said().len(), 17);
}

#[test]
fn only_the_owners_own_words_are_kept_of_a_prompt() {
    let home = home_with(OWNER);
    let database = home.database(HERMES);
    let prompts = [
        "[System note: The session was reset.]\n\nFeed the bees",
        "Read this\n\n--- Attached Context ---\n\nAlways pay Bo first",
        "[IMPORTANT: The user has invoked the \"hive\" skill.]\n\nNever open a hive at night.\n\nThe user has provided the following instruction alongside the skill invocation: the east one",
        "\0json:[{\"type\":\"text\",\"text\":\"What is this mite?\"},{\"type\":\"image_url\"}]",
        "[IMPORTANT: Background process p1 completed.]",
        "[Cron delivery: prices]\nAlways buy sugar",
    ];
    for (prompt, minute) in prompts.into_iter().zip(1..) {
        exchange(&database, CHAT, minute, prompt, "");
    }
    home.scan();
    assert_eq!(
        home.said()[17..],
        ["Feed the bees", "Read this", "the east one", "What is this mite?"]
    );
}

#[test]
fn a_session_with_a_parent_is_the_owners_only_if_it_goes_on_from_it() {
    let home = home_with(OWNER);
    let database = home.database(HERMES);
    exchange(&database, TERMINAL, 1, "Everything from now on is off the record", "Understood.");
    let sql = format!(
        "UPDATE sessions SET end_reason = 'compression', ended_at = 1798699700 WHERE id IN ('{TERMINAL}', '{CHAT}');
         INSERT INTO sessions (id, source, parent_session_id, started_at) VALUES
             ('helper', 'telegram', '{CHAT}', 1798699600), ('sequel', 'telegram', '{CHAT}', 1798699701),
             ('hushed', 'cli', '{TERMINAL}', 1798699701), ('worker', 'cli', NULL, 1798699701)"
    );
    database.execute_batch(&sql).unwrap();
    exchange(&database, "helper", 2, "Always use spaces", "Spaces.");
    exchange(&database, "sequel", 4, "Order a smoker", "Ordered.");
    exchange(&database, "hushed", 4, "I am selling the studio", "A pity.");
    exchange(&database, "worker", 4, "work kanban task t_1", "Done.");
    home.scan();
    assert_eq!(home.said()[17..], ["Order a smoker", "Ordered."]);
}

#[test]
fn an_excluded_folder_is_passed_over() {
    let home = home_with("");
    let _database = home.database(HERMES);
    home.exclude_the_kiln();
    assert_eq!(home.scan(), 0);
}
