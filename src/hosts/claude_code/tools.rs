//! Which of Claude Code's tool calls bring in text from outside, its subagents' calls included.

use serde_json::Value;

use crate::hosts::Memo;
use crate::hosts::event::{self, Event};
use crate::hosts::lines::Lines;

/// More subagents than run at once. A limit is needed, as an interrupted call is never answered.
const MOST_DELEGATIONS: usize = 32;

pub(super) fn reaches_out(message: &Value) -> bool {
    event::parts(&message["content"]).iter().any(|part| {
        let tool = part["name"].as_str().unwrap_or_default();
        ["Web", "web_"].iter().any(|start| tool.starts_with(start))
            || event::is_outside_tool(tool)
            || event::fetches(&part["input"]["command"])
    })
}

fn delegations(message: &Value) -> impl Iterator<Item = String> {
    let calls = event::parts(&message["content"]).iter();
    let calls = calls.filter(|call| matches!(call["name"].as_str(), Some("Agent" | "Task")));
    calls.filter_map(|call| event::label(&call["id"]))
}

pub(super) fn note_delegations(message: &Value, memo: &mut Memo) {
    memo.delegations.extend(delegations(message));
    memo.delegations.drain(..memo.delegations.len().saturating_sub(MOST_DELEGATIONS));
}

/// Older versions write a subagent's records among the conversation's own, so its calls are in view.
pub(super) fn in_sidechain(record: &Value, memo: &mut Memo) -> Vec<Event> {
    memo.delegations.clear();
    Vec::from_iter(reaches_out(&record["message"]).then_some(Event::Taint))
}

/// Taints a subagent's result if it fetched anything, or if its transcript can't be read.
pub(super) fn taint_of(result: &Value, details: &Value, memo: &mut Memo) -> Option<Event> {
    let call = memo.delegations.iter().position(|id| result["tool_use_id"] == **id)?;
    memo.delegations.remove(call);
    let fetched = || details["agentId"].as_str().and_then(|agent| has_fetched(agent, memo));
    (details["status"] != "async_launched" && fetched() != Some(false)).then_some(Event::Taint)
}

/// Taints a background task's report if it fetched anything. A shell task has no transcript.
pub(super) fn taint_of_report(report: &str, memo: &Memo) -> Option<Event> {
    let (agent, _) = report.split_once("<task-id>")?.1.split_once('<')?;
    has_fetched(agent, memo)?.then_some(Event::Taint)
}

fn has_fetched(agent: &str, memo: &Memo) -> Option<bool> {
    let is_name = agent.chars().all(|c| c.is_ascii_alphanumeric() || "-_".contains(c));
    let folder = memo.path.as_ref().filter(|_| is_name)?.with_extension("").join("subagents");
    let mut records = Lines::open(&folder.join(format!("agent-{agent}.jsonl")), 0).ok()?.records();
    Some(records.any(|record| {
        reaches_out(&record["message"]) || delegations(&record["message"]).next().is_some()
    }))
}
