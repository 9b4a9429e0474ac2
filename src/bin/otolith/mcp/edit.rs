use otolith::Result;
use rmcp::model::CallToolResult;

use super::add::Fields;
use super::tool::{Call, Effect, Tool, given, reply};
use crate::commands::item_flags::describe;

#[derive(serde::Deserialize, schemars::JsonSchema)]
pub struct Edit {
    /// Such as K-20260511-002.
    id: String,
    text: Option<String>,
    /// active, completed, replaced or archived.
    status: Option<String>,
    #[serde(flatten)]
    fields: Fields,
}

impl Tool for Edit {
    const NAME: &str = "memory_edit";
    const DESCRIPTION: &str = "Correct, complete or archive an item. Only the fields given change. \
        When a fact itself has changed, use memory_add with `replaces`, which keeps the history.";
    const EFFECT: Effect = Effect::Destroys;

    fn call(self, call: &Call) -> Result<CallToolResult> {
        call.require_unexcluded()?;
        let mut fields = self.fields.parse()?;
        fields.text = given(self.text);
        fields.status = given(self.status).map(|status| status.parse()).transpose()?;
        let saved = call.workspace.edit(&self.id, &fields, call.now)?;
        reply(&saved, describe(&saved, "Changed"), &saved.warnings)
    }
}
