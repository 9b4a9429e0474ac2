// What goes in front of the owner's message.
//
// The host shows it to the model for one turn and stores only the bare message, so each turn is given
// what it needs afresh.

import { toJson } from "./binary.js";

/** @import { Otolith } from "./binary.js" */

/** The program gives up by itself before this. */
const TIMEOUT_MS = 6000;
/** How much of the conversation's end is checked for what the model has in view already. */
const SEEN_CHARACTERS = 200_000;
/** That runtime leaves MEMORY.md out of the prompt, and a hook isn't told which runtime is in use. */
const MAY_RUN_ON_CODEX = ["openai", "openai-codex", "codex"];

/**
 * @param {Otolith} otolith
 * @param {{ prompt: string, currentUserMessage?: string, messages: unknown[] }} event
 * @param {string} [provider] Of the turn's model.
 * @returns {Promise<string | undefined>}
 */
export async function recall(otolith, { prompt, currentUserMessage, messages }, provider = "") {
  const input = toJson({
    hook_event_name: "Turn",
    prompt: currentUserMessage ?? prompt,
    first: !messages.some((message) => Object(message).role === "assistant"),
    memory_file_unseen: MAY_RUN_ON_CODEX.includes(provider),
    seen: messages.map(textOf).join("\n").slice(-SEEN_CHARACTERS),
  });
  const output = await otolith.run(["hook", "openclaw"], { input, timeoutMs: TIMEOUT_MS });
  return output.trim() ? JSON.parse(output).hookSpecificOutput.additionalContext : undefined;
}

/** @param {unknown} message */
function textOf(message) {
  const { content } = Object(message);
  const parts = Array.isArray(content) ? content.map((part) => part?.text) : [content];
  return parts.filter((part) => typeof part === "string").join("\n");
}
