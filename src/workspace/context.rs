//! The start-up context.

use jiff::ZonedDateTime;

use super::Workspace;
use crate::context::{self, Context, ContextRequest, Gatherer, Loads, Mode};
use crate::store::state::State;
use crate::{Result, limits};

impl Workspace {
    /// What a conversation should start with, within a budget of bytes.
    pub fn context(&self, request: &ContextRequest, now: &ZonedDateTime) -> Result<Context> {
        let host = request.host.as_deref().unwrap_or("cli");
        limits::check("the host's name", host, limits::LABEL_BYTES)?;
        let mut loads = Loads::load_or_start_over(self.root()).unwrap_or_default();
        let first_today =
            request.mode != Some(Mode::Light) && loads.record(now.date(), host, self.profile());
        let mode = request.mode.unwrap_or(if first_today { Mode::Full } else { Mode::Light });

        let shelf = self.shelf()?;
        let mut gatherer = Gatherer::new(&self.config, &self.access, now.date());
        gatherer.gather(&shelf.items, mode, request.without_host_files);
        let language = self.config.language;
        let skipped = language.pick(
            "the rest of memory/ and MEMORY.md (ask for the full context)",
            "memory/ 的其余部分和 MEMORY.md（见完整上下文）",
        );
        let skipped = (mode == Mode::Light && self.access.is_owner()).then_some(skipped);
        let budget = request.budget.unwrap_or(mode.default_budget());
        let (text, omitted) = context::fit(&gatherer.sections, skipped, budget, language);

        // Unlocked, so that a conversation never waits to start. A lost note costs one more full context.
        if first_today && self.root().folder().is_dir() {
            let _ = loads.save(self.root());
        }
        let shown = gatherer.sections.iter().filter(|section| !section.lines.is_empty());
        self.audit(now, "context", shown.map(|section| &section.place));
        Ok(Context {
            mode,
            text,
            omitted,
            warnings: [shelf.warnings(), gatherer.warnings].concat(),
        })
    }
}
