//! What a host's hooks ask for: the start of a conversation, and recall before each prompt.

use jiff::ZonedDateTime;

use super::Workspace;
use crate::Result;
use crate::context::stopped::Asks;
use crate::context::{self, ContextRequest, EarlierContext, Mode};
use crate::recall::{self, Ledger};
use crate::search::{SearchRequest, SurveyQuestion};
use crate::store::root;
use crate::text::discretion::without_private;
use crate::text::fence;

const CONTEXT_TAG: &str = "otolith-context";
const RECALL_TAG: &str = "otolith-recall";

/// Claude Code and Codex show a model only a preview of more than 10,000 characters.
const MOST_BYTES: usize = 9500;

/// How many characters of each file OpenClaw is sure to put in the prompt.
const HOST_FILES: [(&str, usize); 4] =
    [(root::MEMORY_FILE, 14_000), ("SOUL.md", 14_000), ("IDENTITY.md", 14_000), ("USER.md", 2800)];

/// One conversation in a host that keeps what a hook gave it.
#[derive(Debug, Clone, Copy)]
pub struct Conversation<'a> {
    pub host: &'a str,
    /// Without an ID, nothing is remembered from one prompt to the next.
    pub id: Option<&'a str>,
}

/// One turn in a host that injects the core files itself, and keeps nothing that a hook gave it.
#[derive(Debug, Clone, Copy)]
pub struct Turn<'a> {
    pub host: &'a str,
    pub prompt: &'a str,
    /// The conversation so far.
    pub seen: &'a str,
    /// Whether it opens the conversation.
    pub first: bool,
    /// Whether the host may leave `MEMORY.md` out of this prompt.
    pub memory_file_unseen: bool,
    /// For a context that goes into the system prompt: the block that is there now, which may be empty.
    pub standing: Option<&'a str>,
}

/// Each text that these methods return is in a marked block. `None` means there is nothing to say.
#[doc(hidden)]
impl Workspace {
    /// The start-up context. `resumed` is for a conversation that still holds what it was given.
    pub fn start_conversation(
        &self,
        conversation: Conversation,
        resumed: bool,
        now: &ZonedDateTime,
    ) -> Result<Option<String>> {
        if !resumed {
            self.reset_conversation(conversation);
        }
        let request = ContextRequest {
            host: Some(conversation.host.into()),
            conversation: conversation.id.map(String::from),
            ..Default::default()
        };
        self.with_ledger(conversation, |ledger| {
            let text = self.context(&request, now)?.text;
            let mut entries = text.lines().filter(|line| line.starts_with("- ")).peekable();
            if resumed && entries.peek().is_some() && entries.all(|line| ledger.was_given(line)) {
                return Ok(None);
            }
            ledger.note_given(&text);
            Ok(block(CONTEXT_TAG, &text))
        })
    }

    /// The memories that bear on a prompt, and that the conversation does not have yet.
    pub fn recall(
        &self,
        conversation: Conversation,
        prompt: &str,
        now: &ZonedDateTime,
    ) -> Result<Option<String>> {
        let _moment = self.index.moment();
        self.with_ledger(conversation, |ledger| self.recall_block(prompt, ledger, now))
    }

    /// The start-up context and the recall together.
    pub fn prepare_turn(&self, turn: Turn, now: &ZonedDateTime) -> Result<Vec<String>> {
        let _moment = self.index.moment();
        let mut ledger = Ledger::default();
        ledger.note_said(turn.seen);
        let is_seen =
            |(path, _): &(&str, _)| *path != root::MEMORY_FILE || !turn.memory_file_unseen;
        for (path, characters) in HOST_FILES.into_iter().filter(is_seen) {
            let text = self.root().read_text(path).ok().flatten().unwrap_or_default();
            ledger.note_said(&text.chars().take(characters).collect::<String>());
        }
        let request = ContextRequest {
            host: Some(turn.host.into()),
            mode: Some(if turn.first || turn.standing.is_some() {
                Mode::Full
            } else {
                Mode::Light
            }),
            without_host_files: true,
            memory_file_unseen: turn.memory_file_unseen,
            ..Default::default()
        };
        let was_said = &|text: &str| ledger.was_said(text);
        let standing = turn.standing.filter(|_| !turn.first);
        let standing = standing.and_then(|block| fence::unwrap(CONTEXT_TAG, block));
        let standing = standing.map(|text| EarlierContext { text, was_said });
        let text = self.context_after(standing, &request, now)?.text;
        ledger.note_given(&text);
        let context = block(CONTEXT_TAG, &text);
        Ok(context.into_iter().chain(self.recall_block(turn.prompt, &mut ledger, now)?).collect())
    }

    /// What a conversation would get at its start and then for `prompt`, with nothing noted as given.
    pub(super) fn preview_conversation(
        &self,
        host: &str,
        prompt: &str,
        full: bool,
        now: &ZonedDateTime,
    ) -> Result<Vec<String>> {
        let mode = Some(if full { Mode::Full } else { Mode::Light });
        let request = ContextRequest { host: Some(host.into()), mode, ..Default::default() };
        let mut ledger = Ledger::default();
        let text = self.context(&request, now)?.text;
        ledger.note_given(&text);
        let context = block(CONTEXT_TAG, &text);
        Ok(context.into_iter().chain(self.recall_block(prompt, &mut ledger, now)?).collect())
    }

    /// Keeps the agent's own reply from being recalled to it.
    pub fn note_reply(&self, conversation: Conversation, reply: &str) {
        self.with_ledger(conversation, |ledger| ledger.note_said(reply));
    }

    /// The conversation was cleared or compacted, so what it was given may be given again.
    pub fn reset_conversation(&self, conversation: Conversation) {
        if let Some(name) = self.ledger_name(conversation) {
            Ledger::discard(self.root(), &name);
        }
    }

    /// Does ahead of time what would make a prompt wait: above all, the first indexing.
    pub fn prepare_recall(&self) -> Result<()> {
        Ledger::prune(self.root());
        let _moment = self.index.moment();
        self.passages_by_day()?;
        self.shelf().map(drop)
    }

    fn recall_block(
        &self,
        prompt: &str,
        ledger: &mut Ledger,
        now: &ZonedDateTime,
    ) -> Result<Option<String>> {
        let is_first = ledger.is_unspoken();
        // Noted before searching, since the prompt's own words may be in the raw layer already.
        ledger.note_prompt(prompt);
        let prompt = without_private(prompt);
        let budget = self.config.settings.recall.budget.min(MOST_BYTES);
        let budget = budget.saturating_sub(fence::overhead(RECALL_TAG));
        if budget == 0 || prompt.trim().is_empty() {
            return Ok(None);
        }
        let agenda = self.agenda_for(prompt.trim(), budget, now)?;
        ledger.note_given(&agenda);
        let budget = budget - agenda.len();
        let own = ledger.conversation.as_deref();
        let stopped = Vec::from_iter(self.stopped_for(prompt.trim(), own, is_first, now)?);
        let (stopped, _) = context::fit(&stopped, None, budget, self.config.language);
        let is_survey =
            || SurveyQuestion::of(&SearchRequest::new(prompt.trim()), now.date()).is_some();
        if Asks::is_all_of(prompt.trim()) && !is_survey() {
            return Ok(block(RECALL_TAG, &format!("{agenda}{stopped}")));
        }
        let stopped = if stopped.is_empty() { stopped } else { stopped + "\n\n" };
        let budget = budget.saturating_sub(stopped.len());
        let search = |query: &str| {
            let mut request = SearchRequest::new(query);
            request.only_relevant = true;
            request.borrows_model = true;
            request.limit = Some(budget.div_ceil(recall::SMALL_HIT_BYTES).max(1));
            self.search(&request, now).map(|found| found.results)
        };
        let error = match recall::work::error_in(&prompt) {
            Some(error) => Some((error.clone(), search(&error)?)),
            None => None,
        };
        let found = recall::work::with_fixes(error, recall::find(prompt.trim(), search)?, own);
        let chosen = recall::choose(found, ledger, budget);
        chosen.results.iter().for_each(|hit| ledger.note_given(&hit.snippet));
        Ok(block(RECALL_TAG, &format!("{agenda}{stopped}{chosen}")))
    }

    pub(super) fn with_ledger<T>(
        &self,
        conversation: Conversation,
        work: impl FnOnce(&mut Ledger) -> T,
    ) -> T {
        let Some(name) = self.ledger_name(conversation) else {
            return work(&mut Ledger::default());
        };
        let mut ledger = Ledger::load(self.root(), &name);
        ledger.conversation = conversation.id.map(String::from);
        let answer = work(&mut ledger);
        ledger.save(self.root(), &name);
        answer
    }

    fn ledger_name(&self, conversation: Conversation) -> Option<String> {
        Some(format!("{} {} {}", self.profile(), conversation.host, conversation.id?))
    }
}

fn block(tag: &str, text: &str) -> Option<String> {
    (!text.trim().is_empty()).then(|| fence::wrap(tag, text))
}
