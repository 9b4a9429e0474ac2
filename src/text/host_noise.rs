//! OpenClaw's own prompts and replies, known by their text.
//!
//! Each rule looks at how a text starts or what the whole of it is, so a mention never matches.

/// Marks that open a prompt from the host.
const MARKS: [&str; 14] = [
    "[OpenClaw heartbeat poll]",
    "[OpenClaw cron wake]",
    "[OpenClaw session event]",
    "[OpenClaw exec completion]",
    "[OpenClaw session new]",
    "[OpenClaw session reset]",
    "[User sent media without caption]",
    "[cron:",
    "[Subagent Context]",
    "[Subagent Task]",
    "[Inter-session message]",
    "[Internal task completion event]",
    "[Startup context loaded by runtime]",
    "[System Message]",
];

/// Clauses that open one.
const OPENINGS: [&str; 11] = [
    "Read HEARTBEAT.md if it exists",
    "A new session was started via /new or /reset",
    "You are running a boot check",
    "Pre-compaction memory flush",
    "A scheduled reminder has been triggered",
    "A scheduled cron event was triggered",
    "An async command you ran earlier has completed",
    "Continue where you left off. The previous model attempt failed or timed out",
    "OpenClaw runtime context (internal)",
    "Agent-to-agent announce step",
    "Automation repair request from the scheduler",
];

/// Whole replies that tell the host to send nothing.
const SILENCES: [&str; 4] = ["NO_REPLY", "HEARTBEAT_OK", "ANNOUNCE_SKIP", "REPLY_SKIP"];

pub(crate) const UNTRUSTED: &str = "<<<EXTERNAL_UNTRUSTED_CONTENT";

/// `signed` is whether the message names a sender. A person may well start by quoting a mark.
pub(crate) fn is_prompt(text: &str, signed: bool) -> bool {
    let first_line = text.lines().next().unwrap_or_default().trim_end();
    let has_opening =
        OPENINGS.iter().filter_map(|opening| text.strip_prefix(opening)).any(|rest| {
            let rest = rest.trim_start_matches(' ');
            rest.is_empty() || rest.starts_with(['.', ',', ':', '(', '\r', '\n'])
        });
    has_opening
        || MARKS.contains(&first_line)
        || matches!(text, "/new" | "/reset" | "/compact")
        || is_scheduled(text)
        || !signed && is_unsigned_prompt(text)
}

/// `[cron:<job> <name>]`
fn is_scheduled(text: &str) -> bool {
    let tag = text.strip_prefix("[cron:").and_then(|rest| rest.split_once(']'));
    tag.is_some_and(|(tag, _)| tag.contains(' ') && !tag.contains('\n'))
}

fn is_unsigned_prompt(text: &str) -> bool {
    // The host signs off with the time whatever heartbeat prompt its owner has set.
    let last_line = text.lines().next_back().unwrap_or_default();
    MARKS.iter().any(|mark| text.starts_with(mark))
        || last_line.starts_with("Current time: ") && last_line.ends_with(" UTC")
        || text.lines().any(|line| line.starts_with(UNTRUSTED))
}

/// What a reader of the chat saw of a reply.
pub(crate) fn spoken(reply: &str) -> &str {
    let mut text = reply.trim();
    if text.starts_with("<think>") {
        text = text.split_once("</think>").map_or(text, |(_, after)| after.trim_start());
    }
    let inside_final = text.strip_prefix("<final>").and_then(|text| text.strip_suffix("</final>"));
    text = inside_final.map_or(text, str::trim);
    if text.starts_with("[[reply_to") {
        text = text.split_once("]]").map_or(text, |(_, after)| after.trim_start());
    }
    if SILENCES.contains(&text.trim_matches(['*', '`', '.'])) { "" } else { text }
}
