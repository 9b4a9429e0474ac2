// Long-term memory for OpenCode. `otolith setup` writes this file, and replaces any change to it.
//
// What the model is told is added to each request and never stored, so it is in no shared session,
// no export and no request for a title.

import { EXPANDED, Hooks, isScripted, MARK, SCRIPTED, SERVER } from "./otolith/program.js";

/** @typedef {{ type: string, text?: string, synthetic?: boolean, metadata?: object }} Part */
/** @typedef {{ info: { id: string, sessionID: string, role: string }, parts: Part[] }} Message */

/** What a conversation of the owner's has been told, by the ID of the prompt that it goes with. */
class Session {
  /** @type {Map<string, string>} */
  told = new Map();
  /** The prompt that has the start-up context. @type {string | undefined} */
  opening;
  /** The latest prompt, until it has had its recall. @type {string | undefined} */
  waiting;
  reply = "";
  isCompacting = false;

  /** @param {import("./otolith/program.js").Conversation} conversation */
  constructor(conversation) {
    this.conversation = conversation;
  }
}

/** @param {{ client: any }} host */
export const otolith = async ({ client }) => {
  /** @type {Map<string, Session>} */
  const sessions = new Map();
  /** @type {Set<Promise<unknown>>} */
  const captures = new Set();
  const scripted = isScripted(process.argv.includes("run"));
  /** @type {(message: string, variant: string) => void} */
  const show = (message, variant) => {
    client.tui.showToast({ body: { message, variant } }).catch(() => {});
  };
  const hooks = new Hooks("opencode", (message) => show(message, "warning"));

  /**
   * The start-up context is given again when its prompt is out of view, after a compaction or an undo.
   * @param {Session} session
   * @param {Message[]} prompts
   * @param {Message} last
   */
  async function prepare(session, prompts, last) {
    const { conversation, told, waiting } = session;

    const answers = [];
    session.waiting = undefined;
    if (!prompts.some(({ info }) => info.id === session.opening)) {
      session.opening = last.info.id;
      answers.push(await hooks.start(conversation));
    }
    if (waiting === last.info.id) answers.push(await hooks.recall(conversation, typed(last.parts)));
    const texts = [told.get(last.info.id), ...answers.map((answer) => answer.told)];
    told.set(last.info.id, texts.filter(Boolean).join("\n\n"));
    const line = answers.map((answer) => answer.shown).filter(Boolean);
    if (line.length) show(line.join("\n"), "info");
  }

  return {
    /** @param {{ mcp?: Record<string, object> }} config */
    async config(config) {
      config.mcp = { otolith: { type: "local", command: SERVER }, ...config.mcp };
    },

    /** @type {(input: unknown, output: { parts: Part[] }) => Promise<void>} */
    "command.execute.before": async (_, { parts }) => mark(parts, EXPANDED),

    /** @type {(input: { sessionID: string }, output: { message: { id: string }, parts: Part[] }) => Promise<void>} */
    "chat.message": async ({ sessionID: id }, { message, parts }) => {
      if (scripted) return mark(parts, SCRIPTED);
      let session = sessions.get(id);
      if (!session) {
        const { data } = await client.session.get({ path: { id } }).catch(() => ({}));
        // A session with a parent is a subagent's.
        if (!data || data.parentID) return;
        session = new Session({ session_id: id, cwd: data.directory });
        sessions.set(id, session);
      }
      if (typed(parts)) session.waiting = message.id;
    },

    /** @param {{ sessionID: string }} input */
    "experimental.session.compacting": async ({ sessionID }) => {
      const session = sessions.get(sessionID);
      if (session) session.isCompacting = true;
    },

    /** @type {(input: unknown, output: { messages: Message[] }) => Promise<void>} */
    "experimental.chat.messages.transform": async (_, { messages }) => {
      const prompts = messages.filter(({ info }) => info.role === "user");
      const last = prompts.at(-1);
      const session = last && sessions.get(last.info.sessionID);
      if (!session) return;
      // A summary is stored, so it is written without memory in view.
      if (session.isCompacting) {
        session.isCompacting = false;
        return;
      }
      await prepare(session, prompts, last);
      for (const { info, parts } of prompts) {
        const text = session.told.get(info.id);
        if (text) parts.push({ type: "text", text, synthetic: true });
      }
    },

    /** @type {(input: { sessionID: string }, output: { text: string }) => Promise<void>} */
    "experimental.text.complete": async ({ sessionID }, { text }) => {
      const session = sessions.get(sessionID);
      if (session) session.reply = text;
    },

    /** @param {{ event: { type: string, properties: { sessionID: string } } }} input */
    async event({ event }) {
      const session = event.type === "session.idle" && sessions.get(event.properties.sessionID);
      if (!session) return;
      session.isCompacting = false;
      const capture = hooks.capture(session.conversation, session.reply);
      captures.add(capture);
      await capture;
      captures.delete(capture);
    },

    async dispose() {
      await Promise.all(captures);
    },
  };
};

/** @param {Part[]} parts */
function typed(parts) {
  const texts = parts.filter((part) => part.type === "text" && !part.synthetic);
  return texts.map((part) => part.text).join("\n");
}

/**
 * @param {Part[]} parts
 * @param {string} origin
 */
function mark(parts, origin) {
  for (const part of parts.filter(({ type }) => type === "text")) {
    part.metadata = { ...part.metadata, [MARK]: origin };
  }
}
