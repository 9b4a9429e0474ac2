//! From raw messages to memories, by each of the three judges.

mod endpoint;
mod host;
mod promoting;

use serde_json::{Value, json};

/// A model's reply with one memory.
fn reply(category: &str, text: &str, cites: &[u32]) -> Value {
    json!({ "memories": [{ "category": category, "text": text, "cites": cites }] })
}
