//! Whether a person sent a prompt to Claude Code, and which of its words are theirs.
//!
//! Editors drive Claude Code through the SDK as scripts do, so `promptSource: "sdk"` proves nothing.
//! Anthropic's own apps have an entrypoint each, and other editors mark a typed prompt as `human`.

use serde_json::Value;

use crate::hosts::event;
use crate::hosts::openclaw::CONTEXT_MARK;
use crate::hosts::speaker::{self, Occasion};

/// What the host adds to a prompt, or writes in the owner's name.
const HOST_TAGS: [&str; 12] = [
    "system-reminder",
    "command-name",
    "command-message",
    "command-args",
    "local-command-stdout",
    "local-command-stderr",
    "local-command-caveat",
    "bash-input",
    "bash-stdout",
    "bash-stderr",
    "ide_opened_file",
    "ide_selection",
];

fn is_for_programs(entrypoint: &str) -> bool {
    entrypoint.starts_with("sdk-")
        || entrypoint.ends_with("_trigger")
        || ["mcp", "bench", "claude-code-github-action"].contains(&entrypoint)
}

/// Older versions name no origin.
pub(super) fn may_be_human(record: &Value) -> bool {
    record["origin"]["kind"].as_str().is_none_or(|kind| kind == "human")
}

/// Whether a program sent the prompt in this record.
pub(super) fn is_scripted(record: &Value) -> bool {
    let content = &record["message"]["content"];
    let has_programs_entrypoint = record["entrypoint"].as_str().is_some_and(is_for_programs);
    // `claude -p` inherits the entrypoint of an editor that it runs in, but sends no list of parts.
    let is_piped = record["turnOrigin"] == "sdk" && content.is_string();
    let is_relayed = (record["promptSource"] == "sdk" || has_programs_entrypoint)
        && event::text_of(content).contains(CONTEXT_MARK);
    is_relayed || record["origin"]["kind"] != "human" && (has_programs_entrypoint || is_piped)
}

/// A hook's event doesn't carry the `human` mark, so under the SDK only the transcript can tell.
pub(super) fn is_attended(occasion: Occasion) -> bool {
    let variable = |name| occasion.environment.get(name);
    let first_prompt = || occasion.first_records().find(super::is_prompt);
    match variable("CLAUDE_CODE_ENTRYPOINT") {
        Some(entrypoint) if is_for_programs(entrypoint) => first_prompt()
            .is_some_and(|prompt| prompt["entrypoint"] == entrypoint && !is_scripted(&prompt)),
        Some("cli") => true,
        Some(_) => variable("CLAUDE_CODE_SESSION_ATTENDED") != Some("0"),
        None => first_prompt().map_or(occasion.source != Some("sdk"), |it| !is_scripted(&it)),
    }
}

/// A prompt's text without what the host added. `None` if it is a notice from the host.
pub(super) fn words_in(text: &str) -> Option<String> {
    let words = event::without_blocks(text, &HOST_TAGS);
    match words.trim() {
        "[Request interrupted by user]" | "[Request interrupted by user for tool use]" => Some(""),
        "" => Some(arguments_in(text).unwrap_or_default()),
        words => (!speaker::is_notice(words)).then_some(words),
    }
    .map(String::from)
}

/// What was typed after a command, unless it is the one word of a setting, as in `/model opus`.
fn arguments_in(text: &str) -> Option<&str> {
    let (_, rest) = text.split_once("<command-args>")?;
    let arguments = rest.rsplit_once("</command-args>")?.0.trim();
    let is_for_the_model = text.trim_start().starts_with("<command-message>");
    let is_one_word = arguments.is_ascii() && !arguments.contains(char::is_whitespace);
    (is_for_the_model || !is_one_word).then_some(arguments)
}

/// What was typed into the box of `AskUserQuestion`, each under its question as a quotation. An
/// option that was only picked is in the model's words.
pub(super) fn answers_in(result: &Value) -> Option<String> {
    let typed = |question: &Value| {
        let asked = question["question"].as_str()?;
        let mut answer = result["answers"][asked].as_str().unwrap_or_default();
        // The choices of a question that takes several come first, joined by commas.
        while let Some(rest) = event::parts(&question["options"]).iter().find_map(|option| {
            let rest =
                answer.strip_prefix(option["label"].as_str().filter(|it| !it.is_empty())?)?;
            let has_more = rest.strip_prefix(", ").filter(|_| question["multiSelect"] == true);
            has_more.or(rest.is_empty().then_some(rest))
        }) {
            answer = rest;
        }
        let notes = result["annotations"][asked]["notes"].as_str().unwrap_or_default();
        let words = format!("{answer}\n{notes}");
        (!words.trim().is_empty()).then(|| format!("{}\n\n{}", event::quoted(asked), words.trim()))
    };
    let answers = Vec::from_iter(event::parts(&result["questions"]).iter().filter_map(typed));
    (!answers.is_empty()).then(|| answers.join("\n\n"))
}
