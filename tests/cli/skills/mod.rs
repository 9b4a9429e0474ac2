//! Workspaces that other memory skills have filled.

mod habits;
mod leaving;
mod reading;
mod verbs;

use serde_json::Value;

use crate::support::Home;

pub const TEA: &str = "memory/user/preferences/tea.md";
pub const EVENTS: &str = "memory/user/events/2025-10-06.md";
pub const PEOPLE: &str = "memory-system/MEMORY/long-term/people.json";

pub const FILES: [(&str, &str); 13] = [
    (
        TEA,
        "# tea\n\n**值**: Oolong without sugar\n**时间**: 2025-10-05 09:41\n**原因**: teeth\n**过期**: 2026-01-03\n\n## 详情\nOolong without sugar\n",
    ),
    (
        "memory/user/preferences/diet.md",
        "# diet\n\n**值**: No walnuts this week\n**时间**: 2025-10-05 09:42\n**原因**: \n**过期**: 2025-10-12\n",
    ),
    ("memory/user/preferences/.abstract.md", "# Preferences 摘要\n\n- tea\n- diet"),
    (
        EVENTS,
        "## Roof\n\n**时间**: 2025-10-06 11:20\n**结果**: The slates arrived\n\n### 描述\nRoof\n\n\n---\n\n## Bell\n\n**时间**: 2025-10-06 12:00\n**结果**: 门铃换了电池\n\n### 描述\nBell\n",
    ),
    (
        PEOPLE,
        "{\n  \"people\": [\n    {\n      \"name\": \"Ida Vance\",\n      \"trade\": \"\\u78e8\\u5200\\u5e08\\u5085\",\n      \"tags\": [\"public\"]\n    },\n    {\"name\": \"Bo Lind\", \"note\": \"Sweeps chimneys in autumn\"}\n  ]\n}\n",
    ),
    ("memory-system/MEMORY/private/plans.json", "{\"gift\": \"A telescope for Ida\"}"),
    ("memory-system/CORE/identity.json", "{\"name\": \"Pincer\", \"version\": \"1\"}"),
    ("memory-system/CORE/soul.md", "# Soul\n\n- Never promise a date.\n"),
    ("memory-system/CONFIG/channels.json", "{\"room\": \"quokka\"}"),
    ("memory-system/CONFIG/notes.md", "quokka\n"),
    (
        "memory-system/CONFIG/permissions.json",
        "{\"owner\": [\"read\", \"write\"], \"clerk\": {\"read\": true, \"write\": false}}",
    ),
    (
        "memory-system/SKILLS/registry.json",
        "{\"skills\": [{\"name\": \"weather\", \"key\": \"quokka\"}]}",
    ),
    ("openclaw-kk/memory/private/MEMORY.md", "- The surprise is a harmonica.\n"),
];

/// A query, and what one hit must hold.
pub const FINDS: [(&str, &str); 7] = [
    ("oolong", "without sugar"),
    ("slates", "The slates arrived"),
    ("门铃", "换了电池"),
    ("磨刀", "磨刀师傅"),
    ("chimneys", "in autumn"),
    ("telescope", "for Ida"),
    ("harmonica", "surprise"),
];

pub fn filled() -> Home {
    let home = Home::new();
    FILES.iter().for_each(|(path, text)| home.write(path, text));
    home
}

pub fn hits(home: &Home, arguments: &[&str]) -> Vec<Value> {
    home.json(&[&["search"], arguments].concat())["results"].as_array().unwrap().clone()
}

#[track_caller]
pub fn assert_each_is_found_once(home: &Home) {
    for (query, text) in FINDS {
        let holds = |hit: &&Value| hit["snippet"].as_str().unwrap().contains(text);
        assert_eq!(hits(home, &[query]).iter().filter(holds).count(), 1, "{query}");
    }
}

/// The ID of the one active item that says this.
pub fn id_of(home: &Home, words: &str) -> String {
    let items = home.json(&["list", "--status", "active"])["items"].clone();
    let says = |item: &&Value| item["text"].as_str().unwrap().to_lowercase().contains(words);
    items.as_array().unwrap().iter().find(says).unwrap()["id"].as_str().unwrap().to_string()
}
