use otolith::internal::fence;
use otolith::{ContextRequest, Mode, Result};
use rmcp::model::CallToolResult;

use super::tool::{Call, Effect, Tool, count, given, recalled};

const TAG: &str = "otolith-context";

#[derive(serde::Deserialize, schemars::JsonSchema)]
pub struct Context {
    /// Adds the best hits for this.
    query: Option<String>,
    /// The most bytes to return.
    budget: Option<f64>,
    /// Everything that fits, as the day's first call gives.
    full: Option<bool>,
    /// Only preferences, open tasks and today's log, as later calls give.
    light: Option<bool>,
}

impl Tool for Context {
    const NAME: &str = "memory_context";
    const DESCRIPTION: &str = "What to know at the start of a conversation: the user's preferences, open tasks and recent days.";
    const EFFECT: Effect = Effect::Reads;

    fn call(self, call: &Call) -> Result<CallToolResult> {
        let mut request = ContextRequest::default();
        (request.query, request.budget, request.host) =
            (given(self.query), count("budget", self.budget)?, call.client.clone());
        request.mode = (self.full == Some(true))
            .then_some(Mode::Full)
            .or((self.light == Some(true)).then_some(Mode::Light));
        let context = call.workspace.context(&request, call.now)?;
        let text = if context.text.is_empty() {
            "Nothing is stored yet.".into()
        } else {
            fence(TAG, &context.text)
        };
        recalled(TAG, &context, text, &context.warnings)
    }
}
