use otolith::internal::fence;
use otolith::{Result, Span};
use rmcp::model::CallToolResult;

use super::tool::{Call, Effect, RECALL, Tool, count, recalled};
use crate::commands::get::describe;

/// Codex cuts the middle out of a result of more than 10,000 bytes. `nextFrom` says where to go on.
const MOST_BYTES: usize = 8000;
/// The limit on the same text as JSON, which is what the model gets.
const MOST_ESCAPED_BYTES: usize = 8800;

#[derive(serde::Deserialize, schemars::JsonSchema)]
pub struct Get {
    /// A path from memory_search, or an item's ID.
    #[serde(alias = "id")]
    path: String,
    /// The first line, counted from 1.
    from: Option<f64>,
    /// How many lines.
    lines: Option<f64>,
    /// The `nextOffset` of a line that was cut.
    offset: Option<f64>,
}

impl Tool for Get {
    const NAME: &str = "memory_get";
    const DESCRIPTION: &str =
        "Read exact lines of a memory file, such as those around a hit, or an item with its links.";
    const EFFECT: Effect = Effect::Reads;

    fn call(self, call: &Call) -> Result<CallToolResult> {
        let mut span = Span::default();
        (span.from, span.lines, span.bytes) =
            (count("from", self.from)?, count("lines", self.lines)?, Some(MOST_BYTES));
        span.offset = count("offset", self.offset)?;
        let mut excerpt = call.workspace.get(&self.path, span, call.now)?;
        while serde_json::Value::from(excerpt.text.as_str()).to_string().len() > MOST_ESCAPED_BYTES
        {
            span.bytes = Some(excerpt.text.len() * 3 / 4);
            excerpt = call.workspace.get(&self.path, span, call.now)?;
        }
        let offset = excerpt.next_offset.map(|at| format!(", offset {at}")).unwrap_or_default();
        let more = excerpt
            .next_from
            .map(|line| format!("\nThe file goes on from line {line}{offset}."))
            .unwrap_or_default();
        let text = fence(RECALL, &describe(&excerpt)) + &more;
        recalled(RECALL, &excerpt, text, &excerpt.warnings)
    }
}
