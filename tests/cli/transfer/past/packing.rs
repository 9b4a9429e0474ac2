//! The forms that an export arrives in, and the ways in which it can be damaged.

use serde_json::{Value, json};
use zip::CompressionMethod::Stored;

use super::{bytes, chat, packed, put, zipped};
use crate::support::Home;

fn about(word: &str) -> Value {
    chat(word, &[&format!("Tell me about {word}.")])
}

#[test]
fn every_form_of_one_export_gives_the_same_messages() {
    let (first, second) = (bytes(json!([about("alders")])), bytes(json!([about("birches")])));
    let both = json!([about("alders"), about("birches")]);
    let upload = zipped(&[("conversations.json", &bytes(json!([about("strangers")])))]);
    let numbered = zipped(&[
        ("conversations-000.json", &first),
        ("conversations-001.json", &second),
        ("shared_conversations.json", b"[{}]"),
        ("file-7-backup.zip", &upload),
    ]);
    let saved = format!("\u{feff}{both:#}").replace('\n', "\r\n").into_bytes();
    let both = bytes(both);
    let forms = [
        ("9f2c.zip", vec![("9f2c.zip", numbered.clone())]),
        ("got", vec![("got/9f2c.zip", numbered.clone())]),
        (
            "portal.zip",
            vec![(
                "portal.zip",
                zipped(&[("Activity/Conversations_9f-chatgpt-0001.zip", &numbered)]),
            )],
        ),
        (
            "mac.zip",
            vec![(
                "mac.zip",
                zipped(&[
                    ("x/Conversations.json", &both),
                    ("__MACOSX/x/._Conversations.json", b"\0"),
                ]),
            )],
        ),
        (
            "out",
            vec![
                ("out/x/conversations.json", both.clone()),
                ("out/x/file-3-essay.md", b"An upload.".into()),
            ],
        ),
        ("conversations (1).json", vec![("conversations (1).json", saved)]),
        ("renamed.json", vec![("renamed.json", both.clone())]),
    ];
    for (named, files) in forms {
        let home = Home::new();
        files.iter().for_each(|(path, contents)| _ = put(&home, path, contents));
        let shown = home.run(&["import", named]);
        assert!(shown.contains("(2 new messages in 2 conversations)"), "{named}: {shown}");
        assert_eq!(home.said(), ["Tell me about alders.", "Tell me about birches."], "{named}");
    }
}

#[test]
fn a_folder_of_notes_stays_one_whatever_lies_in_it() {
    let home = Home::new();
    put(&home, "notes/hedge.md", "Trim the hedge in August.");
    put(&home, "notes/memories-2019.zip", zipped(&[("beach.jpg", b"")]));
    put(&home, "notes/conversations.json", r#"[{"with": "Oda"}]"#);
    assert_eq!(home.json(&["import", "notes"])["items"], 1);
}

#[test]
fn a_damaged_export_is_named_and_changes_nothing() {
    let good = bytes(json!([about("alders"), about("birches")]));
    let after =
        |bad: &[u8]| zipped(&[("conversations-000.json", &good), ("conversations-001.json", bad)]);
    let changed = |change: fn(&mut Value)| {
        let mut talk = chat("c", &["One.", "Two."]);
        change(&mut talk);
        after(&bytes(json!([about("cedars"), talk])))
    };
    let whole = after(&good);
    let mut flipped = packed(Stored, &[("conversations.json", &good)]);
    let at = memchr::memmem::find(&flipped, b"about birches").unwrap();
    flipped[at] = b'A';
    let outer = packed(Stored, &[("a.zip", &whole), ("b.zip", &whole)]);
    let nested = (0..3).fold(whole.clone(), |inner, _| zipped(&[("inner.zip", &inner)]));
    let cases = [
        (whole[..whole.len() / 2].to_vec(), "x.zip is damaged"),
        (outer[..outer.len() * 3 / 4].to_vec(), "x.zip is damaged"),
        (Vec::new(), "x.zip is damaged"),
        (flipped, "x.zip/conversations.json is damaged"),
        (
            after(&good[..good.len() - 30]),
            "-001.json is damaged, so nothing was imported: it is cut short",
        ),
        (after(b""), "-001.json is damaged"),
        (after(b"<html>Link expired</html>"), "-001.json is damaged"),
        (changed(|talk| *talk = json!(7)), "entry 2 is not an object"),
        (changed(|talk| *talk = json!({ "turns": [] })), "entry 2 is not a conversation"),
        (changed(|talk| talk["mapping"] = json!("gone")), "entry 2 has a `mapping`"),
        (changed(|talk| talk["mapping"]["c-1"]["message"] = json!("Two.")), "no author"),
        (changed(|talk| talk["mapping"]["c-0"]["parent"] = json!("c-1")), "entry 2 has a cycle"),
        (nested, "lies inside 3 other zips"),
        (after(&vec![b' '; 65 << 20]), "zip bomb"),
        (zipped(&[("beach.jpg", b"")]), "found no conversations"),
    ];
    let home = Home::new();
    for (zip, expected) in cases {
        let error = home.error(&["import", put(&home, "x.zip", zip)]);
        assert!(error.contains(expected), "{expected}: {error}");
        assert!(home.files("").is_empty(), "{expected}");
    }
    let manifest = put(&home, "manifest-9d-2026.json", r#"{"data_files": []}"#);
    assert!(home.error(&["import", manifest]).contains("download the zips"));
}
