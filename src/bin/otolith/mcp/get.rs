use otolith::internal::fence;
use otolith::{Result, Span};
use rmcp::model::CallToolResult;

use super::tool::{Call, Effect, Tool, count, reply};
use crate::commands::get::describe;

/// A whole day of conversation would fill a model's context. `nextFrom` says where to go on.
const MOST_BYTES: usize = 64 << 10;

#[derive(serde::Deserialize, schemars::JsonSchema)]
pub struct Get {
    /// A path from memory_search, or an item's ID.
    #[serde(alias = "id")]
    path: String,
    /// The first line, counted from 1.
    from: Option<f64>,
    /// How many lines.
    lines: Option<f64>,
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
        let excerpt = call.workspace.get(&self.path, span, call.now)?;
        let more = excerpt
            .next_from
            .map(|line| format!("\nThe file goes on from line {line}."))
            .unwrap_or_default();
        reply(&excerpt, fence("otolith-recall", &describe(&excerpt)) + &more, &excerpt.warnings)
    }
}
