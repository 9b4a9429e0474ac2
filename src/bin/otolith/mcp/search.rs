use otolith::internal::{fence, parse_date};
use otolith::{Result, SearchRequest};
use rmcp::model::CallToolResult;

use super::tool::{Call, Effect, RECALL, Tool, count, given, recalled};

#[derive(serde::Deserialize, schemars::JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Search {
    /// A question or key words, in any language. Dates in it are understood.
    query: String,
    /// By default, as many as fit in about 4,000 bytes.
    max_results: Option<f64>,
    /// From 0 to 1.
    min_score: Option<f64>,
    /// preference, knowledge, relationship, task, skill, event, lesson or persona.
    kind: Option<String>,
    /// Only what has all of these.
    tags: Option<Vec<String>>,
    /// YYYY-MM-DD.
    since: Option<String>,
    /// YYYY-MM-DD.
    until: Option<String>,
    /// Include replaced, expired and archived memories.
    all: Option<bool>,
    /// Include the user's other projects.
    everywhere: Option<bool>,
}

impl Tool for Search {
    const NAME: &str = "memory_search";
    const DESCRIPTION: &str = "Search long-term memory: past conversations, logs and saved facts. Returns dated lines, best first. Also answers what happened on a day, and what is open or due.";
    const EFFECT: Effect = Effect::Reads;

    fn call(self, call: &Call) -> Result<CallToolResult> {
        let mut request = SearchRequest::new(self.query);
        request.limit = count("maxResults", self.max_results)?;
        request.min_score = self.min_score;
        request.kind = given(self.kind).map(|kind| kind.parse()).transpose()?;
        request.tags.extend(self.tags.into_iter().flatten().filter_map(|tag| given(Some(tag))));
        request.since = given(self.since).map(|day| parse_date("since", &day)).transpose()?;
        request.until = given(self.until).map(|day| parse_date("until", &day)).transpose()?;
        request.all = self.all == Some(true);
        request.everywhere = self.everywhere == Some(true);
        let found = call.workspace.search(&request, call.now)?;
        let text = if found.results.is_empty() {
            "No hits.".into()
        } else {
            fence(RECALL, &found.to_string())
        };
        recalled(RECALL, &found, text, &found.warnings)
    }
}
