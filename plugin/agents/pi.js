// Long-term memory for pi. `otolith setup` writes this file, and replaces any change to it.
//
// What the model is told is added to each request and never stored, so it is in no shared session
// and no export.

import { EXPANDED, Hooks, isScripted, MARK, SCRIPTED, SERVER } from "./otolith/program.js";

/** @typedef {{ role: string, content: string | { type: string, text?: string }[], timestamp: number }} Message */
/** @typedef {{ cwd: string, hasUI: boolean, ui: any, sessionManager: any }} Context */

/** @param {any} pi */
export default function otolith(pi) {
  /** What the model has been told, by the time of the message that it follows. @type {Map<number, string>} */
  const told = new Map();
  /** The texts that were sent and have yet to start a turn, each with its source. @type {Map<string, string>} */
  const sources = new Map();
  /** The message that has the start-up context. @type {number | undefined} */
  let opening;
  /** The prompts that have yet to have their recall. @type {string[]} */
  let waiting = [];
  let isOwners = false;
  let reply = "";
  /** @type {Context | undefined} */
  let latest;
  /** @type {(message: string, level: string) => void} */
  const show = (message, level) => {
    if (latest?.hasUI) latest.ui.notify(message, level);
    else if (level === "warning") console.error(message);
  };
  const hooks = new Hooks("pi", (message) => show(message, "warning"));
  /** @type {(name: string, handle: (event: any, context: Context) => unknown) => void} */
  const on = (name, handle) =>
    pi.on(name, (/** @type {unknown} */ event, /** @type {Context} */ context) => {
      latest = context;
      return handle(event, context);
    });

  const [command, ...args] = SERVER;
  pi.registerMcpServer?.("otolith", { command, args, exposure: "direct" });

  on("input", ({ text, source }) => void sources.set(text, source));

  // pi stores a message just after this event, so a mark comes right before its prompt.
  on("message_end", ({ message }, context) => {
    if (message.role === "assistant") reply = textOf(message);
    if (message.role !== "user") return;
    const text = textOf(message);
    const origin = isScripted(!context.hasUI) ? SCRIPTED : originOf(text, sources);
    if (origin) pi.appendEntry(MARK, origin);
    if (origin === SCRIPTED) return;
    isOwners = true;
    waiting.push(text.replace(/^<skill name="[\s\S]*<\/skill>/, ""));
  });

  // The start-up context is given again when it is out of view, after a compaction or a rewind.
  on("context", async (/** @type {{ messages: Message[] }} */ { messages }, context) => {
    if (!isOwners) return;
    const anchors = messages.filter(({ role }) => role === "user" || role === "compactionSummary");
    const last = anchors.at(-1)?.timestamp;
    if (last === undefined) return;
    const answers = [];
    const prompt = waiting.join("\n");
    waiting = [];
    if (!anchors.some(({ timestamp }) => timestamp === opening)) {
      opening = last;
      answers.push(await hooks.start(conversationOf(context)));
    }
    if (prompt) answers.push(await hooks.recall(conversationOf(context), prompt));
    const texts = [told.get(last), ...answers.map((answer) => answer.told)];
    told.set(last, texts.filter(Boolean).join("\n\n"));
    const line = answers.map((answer) => answer.shown).filter(Boolean);
    if (line.length) show(line.join("\n"), "info");
    const withMemory = (/** @type {Message} */ message) => {
      const { timestamp } = message;
      const content = anchors.includes(message) && told.get(timestamp);
      const added = { role: "custom", customType: MARK, content, display: false, timestamp };
      return content ? [message, added] : [message];
    };
    return { messages: messages.flatMap(withMemory) };
  });

  on("agent_end", async (_, context) => {
    const conversation = conversationOf(context);
    if (isOwners && conversation.transcript_path) await hooks.capture(conversation, reply);
  });
}

/**
 * `undefined` for a prompt as the owner typed it. A template's text was never among the inputs.
 * @param {string} text
 * @param {Map<string, string>} sources
 */
function originOf(text, sources) {
  const inputs = [...sources.keys()];
  const sent = sources.has(text) ? text : inputs.findLast((input) => text.includes(input));
  const input = sent ?? inputs.find((input) => input.startsWith("/")) ?? "";
  const source = sources.get(input);
  sources.delete(input);
  if (source === "extension") return SCRIPTED;
  return sent === undefined && /^\/(?!skill:)/.test(input) ? EXPANDED : undefined;
}

/** @param {Context} context */
function conversationOf({ cwd, sessionManager: sessions }) {
  return { session_id: sessions.getSessionId(), transcript_path: sessions.getSessionFile(), cwd };
}

/** @param {Message} message */
function textOf({ content }) {
  if (typeof content === "string") return content;
  return content.flatMap((part) => (part.type === "text" ? part.text : [])).join("\n");
}
