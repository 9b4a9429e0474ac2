//! The start-up context.

mod stopped;

use jiff::ZonedDateTime;

use super::Workspace;
use crate::context::{
    self, Context, ContextRequest, EarlierContext, Gatherer, Loads, Mode, Section,
};
use crate::store::state::State;
use crate::text::markdown;
use crate::{Result, SearchRequest, limits};

impl Workspace {
    /// What a conversation should start with, within a budget of bytes.
    pub fn context(&self, request: &ContextRequest, now: &ZonedDateTime) -> Result<Context> {
        self.context_after(None, request, now)
    }

    /// Makes every host's next context a full one, as if it were the day's first.
    #[doc(hidden)]
    pub fn reset_context(&self) -> Result<()> {
        self.access.require_owner(t!("reset the context"))?;
        let _lock = self.lock()?;
        Loads::default().save(self.root())
    }

    /// As [`Self::context`], but keeps the text of the `standing` context if that can stay.
    pub(super) fn context_after(
        &self,
        standing: Option<EarlierContext>,
        request: &ContextRequest,
        now: &ZonedDateTime,
    ) -> Result<Context> {
        let host = request.host.as_deref().unwrap_or("cli");
        limits::check(t!("the host's name"), host, limits::LABEL_BYTES)?;
        self.catch_up(now);
        let mut loads = Loads::load_or_start_over(self.root()).unwrap_or_default();
        // A project's context is short, and nothing else brings it to the agent, so it is always full.
        let in_project = self.project().is_some();
        let first_today = !in_project
            && request.mode != Some(Mode::Light)
            && loads.record(now.date(), host, self.profile());
        let mode = request.mode.unwrap_or(if first_today || in_project {
            Mode::Full
        } else {
            Mode::Light
        });

        let searches = request.query.is_some();
        let _moment = searches.then(|| self.index.moment());
        let shelf = self.shelf()?;
        let warnings = shelf.warnings();
        let mut gatherer = Gatherer::new(self.root(), &self.access, &self.place, now.date());
        let memories =
            context::memories_for(&self.place, self.root(), &self.access, shelf.items, now.date())?;
        let hits = request
            .query
            .as_deref()
            .map(|query| self.hits(query, &mut gatherer, now))
            .transpose()?;
        gatherer.sections.extend(self.stopped_at_start(request.conversation.as_deref(), now)?);
        gatherer.gather(&memories, mode, request);
        gatherer.sections.extend(hits);
        let language = self.config.language;
        let skipped =
            t!(in language, "the rest of memory/ and MEMORY.md (ask for the full context)");
        // An empty context gets no note on what was left out, which would cost bytes in every turn.
        let has_lines = gatherer.sections.iter().any(|section| !section.lines.is_empty());
        let skipped =
            (mode == Mode::Light && self.access.is_owner() && has_lines).then_some(skipped);
        let budget = request.budget.unwrap_or(mode.default_budget());
        let (text, omitted) = context::fit(&gatherer.sections, skipped, budget, language);
        let standing = standing.filter(|standing| standing.can_stay(&gatherer, &text));
        let text = standing.map_or(text, |standing| standing.text.into());

        // Saved unlocked, so that no conversation waits. A lost save costs one full context.
        if first_today && self.root().folder().is_dir() {
            let _ = loads.save(self.root());
        }
        let shown = gatherer.sections.iter().filter(|section| !section.lines.is_empty());
        self.audit(now, "context", shown.map(|section| &section.place));
        Ok(Context { mode, text, omitted, warnings: [warnings, gatherer.warnings].concat() })
    }

    /// The query's hits, as a section. Gathered first, so that a hit isn't dropped as a repeat of a
    /// line that the budget then cuts.
    fn hits(&self, query: &str, gatherer: &mut Gatherer, now: &ZonedDateTime) -> Result<Section> {
        let found = if query.trim().is_empty() {
            Vec::new()
        } else {
            self.search(&SearchRequest::new(query), now)?.results
        };
        let lines = found.iter().filter(|hit| gatherer.is_new(&hit.snippet)).map(|hit| {
            let place =
                hit.id.clone().unwrap_or_else(|| format!("{}:{}", hit.path, hit.start_line));
            let date = hit.date.map(|date| format!(", {date}")).unwrap_or_default();
            let project =
                hit.project.as_ref().map(|name| format!(", project {name}")).unwrap_or_default();
            format!("- {} ({place}{date}{project})", markdown::one_line(&hit.marked_snippet()))
        });
        let heading = t!(in self.config.language, "Related").into();
        Ok(Section {
            heading,
            place: "otolith search".into(),
            lines: lines.collect(),
            keeps_end: false,
            weight: 6,
        })
    }
}
