// Running the otolith program for OpenCode and pi: no shell, and users' text only ever on stdin.

import { execFile } from "node:child_process";
import { readFileSync } from "node:fs";

/** @typedef {{ session_id: string, cwd: string, transcript_path?: string }} Conversation */
/** @typedef {{ told: string, shown?: string }} Answer */

/** The key under which a prompt that no person typed is marked, and what otolith reads there. */
export const MARK = "otolith";
export const SCRIPTED = "scripted";
export const EXPANDED = "expanded";

/** @type {{ program: string, options: string[] }} */
const { program, options } = JSON.parse(
  readFileSync(new URL("settings.json", import.meta.url), "utf8"),
);

/** The program gives up by itself before this. */
const TIMEOUT_MS = (Number(process.env.OTOLITH_HOOK_SECONDS) || 3) * 1000 + 3000;

/** The command that starts the MCP server. */
export const SERVER = [program, "mcp", ...options];

// A host that this one's tools start inherits the mark, and so knows that an agent sent its prompt.
const startedBy = process.env.OTOLITH_AGENT;
process.env.OTOLITH_AGENT = String(process.pid);

/**
 * Whether a program is speaking. One prompt given at a shell is the owner's, unless an agent gave it.
 * @param {boolean} isOneShot
 */
export function isScripted(isOneShot) {
  const { OPENCLAW_CLI, OTOLITH_JUDGING, CLAUDECODE, CODEX_THREAD_ID } = process.env;
  const isInAgent = CLAUDECODE || CODEX_THREAD_ID || (startedBy && +startedBy !== process.pid);
  return Boolean(OPENCLAW_CLI || OTOLITH_JUDGING || (isOneShot && isInAgent));
}

/** One host's hooks. They never throw, so the agent answers without memory if the program fails. */
export class Hooks {
  #host;
  #warn;

  /**
   * @param {string} host
   * @param {(message: string) => void} warn
   */
  constructor(host, warn) {
    this.#host = host;
    this.#warn = warn;
  }

  /** @param {Conversation} conversation */
  start(conversation) {
    return this.#send({ ...conversation, hook_event_name: "SessionStart", source: "startup" });
  }

  /**
   * @param {Conversation} conversation
   * @param {string} prompt
   */
  recall(conversation, prompt) {
    return this.#send({ ...conversation, hook_event_name: "UserPromptSubmit", prompt });
  }

  /**
   * @param {Conversation} conversation
   * @param {string} reply
   */
  capture(conversation, reply) {
    return this.#send({ ...conversation, hook_event_name: "Stop", last_assistant_message: reply });
  }

  /**
   * @param {object} event
   * @returns {Promise<Answer>}
   */
  async #send(event) {
    try {
      const answer = JSON.parse((await this.#run(JSON.stringify(event))).trim() || "{}");
      const told = answer.hookSpecificOutput?.additionalContext ?? "";
      return { told, shown: answer.systemMessage };
    } catch (error) {
      this.#warn(`otolith failed (${error}); run \`otolith setup ${this.#host}\``);
      return { told: "" };
    }
  }

  /**
   * @param {string} input
   * @returns {Promise<string>}
   */
  #run(input) {
    const limits = { timeout: TIMEOUT_MS, killSignal: 9, windowsHide: true };
    return new Promise((resolve, reject) => {
      const words = ["hook", this.#host, ...options];
      const { stdin } = execFile(program, words, limits, (error, output, complaint) => {
        if (complaint && !error) this.#warn(`otolith: ${complaint.trim()}`);
        return error ? reject(error) : resolve(output);
      });
      // A program that has left closes the pipe, and the callback says why it left.
      stdin?.on("error", () => {}).end(input);
    });
  }
}
