use otolith::Result;
use otolith::internal::Target;
use rmcp::model::CallToolResult;

use super::tool::{Call, Effect, Tool, reply};
use crate::commands::forget::describe;

/// There is no text form: with nobody to see a preview, one word could erase too much.
#[derive(serde::Deserialize, schemars::JsonSchema)]
#[schemars(description = "")]
pub struct Forget {
    /// Such as K-20260511-002, or the handle of a line that an earlier call listed as alike.
    id: String,
}

impl Tool for Forget {
    const NAME: &str = "memory_forget";
    const DESCRIPTION: &str = "Erase one memory for good, with its copies and the lines that it came from. Lines that are only alike are listed, not erased. Only when the user asks to forget it.";
    const EFFECT: Effect = Effect::Destroys;

    fn call(self, call: &Call) -> Result<CallToolResult> {
        let erasure =
            call.workspace.forget_unless(&Target::named(self.id), call.cancelled, call.now)?;
        reply(&erasure, describe(&erasure), &erasure.warnings)
    }
}
