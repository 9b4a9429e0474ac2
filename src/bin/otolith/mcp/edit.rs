use otolith::internal::Destination;
use otolith::{ItemFields, Result};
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
        let everywhere = self.fields.everywhere == Some(true);
        let mut fields = self.fields.parse()?;
        fields.text = given(self.text);
        fields.status = given(self.status).map(|status| status.parse()).transpose()?;
        let edit = || call.workspace.edit(&self.id, &fields, call.now);
        let saved = if everywhere {
            let edited = (fields != ItemFields::default()).then(edit).transpose()?;
            let mut moved =
                call.workspace.move_memory(&self.id, Destination::Everywhere, call.now)?;
            moved.warnings.extend(edited.into_iter().flat_map(|edited| edited.warnings));
            moved
        } else {
            edit()?
        };
        reply(&saved, describe(&saved, "Changed"), &saved.warnings)
    }
}
