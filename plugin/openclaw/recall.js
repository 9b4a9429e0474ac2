// What the model is given in the owner's turn.
//
// The host shows it for one turn and stores only the bare message, so each turn is given what it needs
// afresh. A message that had something in front of it is thus another in the next prompt, and the
// provider's cache ends there. So the start-up context goes into the system prompt, and stays as it is.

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
 * @param {string} [standing] The context that the system prompt has, if it is to have one.
 * @returns {Promise<string | undefined>} The start-up context, and then the recall.
 */
export async function recall(otolith, event, provider = "", standing = undefined) {
  const { prompt, currentUserMessage, messages } = event;
  const input = toJson({
    hook_event_name: "Turn",
    prompt: currentUserMessage ?? prompt,
    first: !messages.some((message) => Object(message).role === "assistant"),
    memory_file_unseen: MAY_RUN_ON_CODEX.includes(provider),
    seen: messages.map(textOf).join("\n").slice(-SEEN_CHARACTERS),
    standing,
  });
  const output = await otolith.run(["hook", "openclaw"], { input, timeoutMs: TIMEOUT_MS });
  return output.trim() ? JSON.parse(output).hookSpecificOutput.additionalContext : undefined;
}

/**
 * Parts what `recall` gave. Nothing inside a block can imitate its tag.
 * @param {string} told
 */
export function parted(told) {
  const context = told.match(/^<otolith-context>\n.*?\n<\/otolith-context>/s)?.[0] ?? "";
  return { context, recalled: told.slice(context.length).trim() };
}

/** @param {unknown} message */
function textOf(message) {
  const { content } = Object(message);
  const parts = Array.isArray(content) ? content.map((part) => part?.text) : [content];
  return parts.filter((part) => typeof part === "string").join("\n");
}
