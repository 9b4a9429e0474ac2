use otolith::{ItemFields, Result};
use rmcp::model::CallToolResult;

use super::tool::{Call, Effect, Tool, given, reply};
use crate::commands::item_flags::{describe, parse_expiry, set_due};

#[derive(serde::Deserialize, schemars::JsonSchema)]
pub struct Add {
    /// One fact that stands on its own, with its subject named and dates written out.
    text: String,
    #[serde(flatten)]
    fields: Fields,
}

#[derive(serde::Deserialize, schemars::JsonSchema)]
pub struct Fields {
    /// preference, knowledge, relationship, task, skill, event, lesson or persona.
    kind: Option<String>,
    title: Option<String>,
    tags: Option<Vec<String>>,
    /// Where it came from.
    source: Option<String>,
    /// high, medium or low.
    confidence: Option<String>,
    /// IDs of related items.
    links: Option<Vec<String>>,
    /// YYYY-MM-DD, or YYYY-MM if vague: when it is due or takes place. "never" clears it.
    due: Option<String>,
    /// How often it repeats: year, month, week or lunar-year.
    every: Option<String>,
    /// YYYY-MM-DD: the first day on which it no longer holds.
    expires: Option<String>,
    /// The ID of an item that this makes untrue.
    replaces: Option<String>,
    /// Keep it where no group chat or other profile can see it. Set it if the user asks for privacy.
    private: Option<bool>,
    /// Only if it is not about the current project, or the user says that it holds in all of them.
    pub everywhere: Option<bool>,
}

impl Fields {
    pub fn parse(self) -> Result<ItemFields> {
        let mut fields = ItemFields::default();
        fields.kind = given(self.kind).map(|kind| kind.parse()).transpose()?;
        fields.confidence =
            given(self.confidence).map(|confidence| confidence.parse()).transpose()?;
        fields.expires = given(self.expires).as_deref().map(parse_expiry).transpose()?;
        set_due(&mut fields, given(self.due), given(self.every))?;
        (fields.title, fields.source, fields.replaces) =
            (given(self.title), given(self.source), given(self.replaces));
        (fields.tags, fields.links) = (self.tags, self.links);
        // Models fill in `false` unasked, which must not make a private item public.
        fields.private = self.private.filter(|private| *private);
        Ok(fields)
    }
}

impl Tool for Add {
    const NAME: &str = "memory_add";
    const DESCRIPTION: &str = "Save one lasting fact, preference or task. A repeat is stored once, and secrets are masked. \
        Never save what the user said off the record.";
    const EFFECT: Effect = Effect::Adds;

    fn call(self, call: &Call) -> Result<CallToolResult> {
        call.require_unexcluded()?;
        let everywhere = self.fields.everywhere == Some(true);
        let mut fields = self.fields.parse()?;
        fields.text = Some(self.text);
        let saved = call.workspace.add_heard(&fields, everywhere, call.now)?;
        reply(&saved, describe(&saved, "Saved"), &saved.warnings)
    }
}
