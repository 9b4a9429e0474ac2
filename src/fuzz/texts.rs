//! The parsers that are functions of a text.

use serde_json::Value;

use super::now;
use crate::judge::{JudgedMessage, builtin};
use crate::messages::Language;
use crate::store::item::{self, Item, Kind, render};
use crate::store::raw::{self, Message, Role};
use crate::store::{document, memory_file, skills};
use crate::text::sameness::{self, Gist};
use crate::text::{dates, markdown, secrets};

fn assert_lines_exist(path: &str, text: &str) {
    let lines = markdown::with_line_feeds(text).split('\n').count();
    for passage in document::read(path, text).passages {
        let (start, end) = (passage.start_line, passage.end_line);
        assert!(1 <= start && start <= end && end <= lines, "{path}: {start}-{end} of {lines}");
    }
}

/// Markdown, with front matter, our marks, the host's scratch and open-memory-system's fields.
pub(super) fn note(text: &str) {
    let paths = [
        "memory/2026-03-04.md",
        "memory/user/events/2026-03-04.md",
        "memory/user/preferences/a.md",
    ];
    paths.into_iter().for_each(|path| assert_lines_exist(path, text));
    if memory_file::block_lines(text).is_empty() {
        assert_eq!(memory_file::without_block(text), text);
    }
}

/// Any file can be read as an item, and any text can be saved in one without becoming a field.
pub(super) fn item(text: &str) {
    let path = "memory/items/knowledge/K-20260304-001.md";
    assert_lines_exist(path, text);
    let file = item::parse(path, text);
    let tagged = Item { tags: vec!["checked".into()], ..file.item.clone() };
    render::patch(text, &file, &tagged, Language::English);

    let text = markdown::tidy(text);
    if !text.is_empty() {
        let saved = Item {
            id: "K-20260304-001".into(),
            ..Item::draft(Kind::Knowledge, &text, now().date())
        };
        let read = item::parse(path, &render::render(&saved, Language::Chinese)).item;
        let fields = |item: &Item| {
            (item.id.clone(), item.kind, item.status, item.expires, item.tags.clone())
        };
        assert_eq!(fields(&read), fields(&saved));
        assert_eq!(
            markdown::one_line(&read.text),
            markdown::one_line(&markdown::unescape_comments(&text))
        );
    }
}

pub(super) fn message(text: &str) -> Message {
    Message {
        host: "openclaw".into(),
        conversation: format!("c{}", markdown::shorten(text, 20)),
        id: "m1".into(),
        role: Role::Assistant,
        time: now().timestamp(),
        project: None,
        tainted: true,
        is_final: None,
        branch: None,
        results: 0,
        private: false,
        text: text.into(),
    }
}

/// No message can pass for two.
pub(super) fn raw(text: &str) {
    assert_lines_exist("vault/raw/2026-03-04.md", text);
    let message = message(text);
    let stored = raw::parse(&message.render(now().time_zone(), Language::English));
    let read: Vec<_> =
        stored.into_iter().map(|stored| Message { text: text.into(), ..stored.message }).collect();
    assert_eq!(read, [message]);
}

/// Cutting members out of valid JSON leaves valid JSON.
pub(super) fn json(text: &str) {
    assert_lines_exist("memory-system/MEMORY/long-term/people.json", text);
    let cut = skills::json_without(text, &|text| text.contains('x'));
    if serde_json::from_str::<Value>(text).is_ok()
        && let Ok(Some(cut)) = cut
    {
        assert!(serde_json::from_str::<Value>(&cut).is_ok(), "{cut}");
    }
}

pub(super) fn dates(text: &str) {
    for line in text.lines() {
        let _ = (dates::parse(line), dates::find(line), dates::in_path(line));
        dates::make_absolute(line, now().date());
        let mut days =
            dates::stretches(line, now().date()).into_iter().flat_map(|stretch| stretch.days);
        assert!(days.all(|(first, last)| first <= last));
    }
}

pub(super) fn secrets(text: &str) {
    let masked = secrets::mask(text).text;
    assert_eq!(masked.matches('\n').count(), text.matches('\n').count());
    assert_eq!(secrets::mask(&masked).text, masked);
}

/// The readers of English and Chinese sentences: the built-in judge, and the comparison of memories.
pub(super) fn sentence(text: &str) {
    let roles = [Role::Owner, Role::Assistant].into_iter().cycle();
    let turns: Vec<JudgedMessage> =
        text.lines().zip(roles).map(|(text, role)| JudgedMessage::new(role, text)).collect();
    let mut cites = builtin::judge(&turns, 0).into_iter().flat_map(|proposal| proposal.cites);
    assert!(cites.all(|cite| cite < turns.len()));
    let gists: Vec<Gist> = text.lines().map(Gist::of).collect();
    for pair in gists.windows(2) {
        let _ = (sameness::supersedes(&pair[1], &pair[0]), sameness::closes(&pair[1], &pair[0]));
    }
}
