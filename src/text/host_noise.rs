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

/// Clauses that open a prompt from the host.
const OPENINGS: [&str; 14] = [
    "Read HEARTBEAT.md if it exists",
    "A new session was started via /new or /reset",
    "You are running a boot check",
    "Pre-compaction memory flush",
    "A scheduled reminder has been triggered",
    "A scheduled cron event was triggered",
    "An async command you ran earlier has completed",
    "An async command the user already approved has completed",
    "An async command did not run",
    "GatewayRestart",
    "Continue where you left off. The previous model attempt failed or timed out",
    "OpenClaw runtime context (internal)",
    "Agent-to-agent announce step",
    "Automation repair request from the scheduler",
];

/// Commands that the host answers itself.
const COMMANDS: &str = "activation approve commands compact config context debug elevated exec help \
    model models new queue reasoning reset restart status stop subagents think tts usage verbose whoami";

/// Whole replies that tell the host to send nothing.
const SILENCES: [&str; 4] = ["NO_REPLY", "HEARTBEAT_OK", "ANNOUNCE_SKIP", "REPLY_SKIP"];

pub(crate) const UNTRUSTED: &str = "<<<EXTERNAL_UNTRUSTED_CONTENT";

/// Whether a text is the host's prompt. If `signed` by a sender, it may be a person quoting a mark.
pub(crate) fn is_prompt(text: &str, signed: bool) -> bool {
    let first_line = text.lines().next().unwrap_or_default().trim_end();
    let has_opening =
        OPENINGS.iter().filter_map(|opening| text.strip_prefix(opening)).any(|rest| {
            let rest = rest.trim_start_matches(' ');
            rest.is_empty() || rest.starts_with(['.', ',', ':', '(', '\r', '\n'])
        });
    has_opening
        || MARKS.contains(&first_line)
        || is_command(text)
        || is_report(first_line)
        || is_scheduled(text)
        || !signed && is_unsigned_prompt(text)
}

/// Whether a text is `/status` or `/model@bot name`. With more words, it may be a message.
fn is_command(text: &str) -> bool {
    let Some(rest) = text.strip_prefix('/').filter(|rest| rest.is_ascii()) else { return false };
    let name = rest.split([' ', '@']).next().unwrap_or_default();
    rest.split_whitespace().count() <= 2 && COMMANDS.split_whitespace().any(|known| known == name)
}

/// `A background task "label" just completed successfully.`, and the same for a subagent or a job.
fn is_report(line: &str) -> bool {
    let openings = ["A background task \"", "A subagent task \"", "A cron job \""];
    openings.iter().filter_map(|it| line.strip_prefix(it)).any(|rest| rest.contains("\" just "))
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
