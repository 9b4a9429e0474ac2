// Running the otolith program: no shell, and users' text only ever on stdin.

import { spawn } from "node:child_process";
import { once } from "node:events";
import { createInterface } from "node:readline";
import { text } from "node:stream/consumers";

/** @typedef {{ content: { type: "text", text: string }[], isError?: boolean }} ToolAnswer */

const TOOL_TIMEOUT_MS = 30_000;
/** A lender with no model ends at once, and another is not started for this long. */
const LENDER_REST_MS = 600_000;

const GREETING = {
  protocolVersion: "2025-11-25",
  capabilities: {},
  clientInfo: { name: "openclaw", version: "1" },
};

/** The program, pointed at one agent's workspace. */
export class Otolith {
  #nextLender = 0;

  /**
   * @param {string} binary
   * @param {string} workspace
   */
  constructor(binary, workspace) {
    this.binary = binary;
    this.workspace = workspace;
  }

  /**
   * Resolves to what a command printed.
   * @param {string[]} command
   * @param {{ timeoutMs: number, input?: string }} options
   */
  async run(command, { timeoutMs, input = "" }) {
    const { child, ended } = this.#start(command, timeoutMs);
    child.stdin.end(input);
    const [output] = await Promise.all([text(child.stdout), ended]);
    return output;
  }

  /**
   * Calls one tool of the MCP server, so that every host gets the same checks and wording.
   * @param {string} name
   * @param {unknown} parameters
   * @returns {Promise<ToolAnswer>}
   */
  async call(name, parameters) {
    const { child, ended } = this.#start(["mcp"], TOOL_TIMEOUT_MS);
    /** @param {object} message */
    const send = (message) => child.stdin.write(`${toJson({ jsonrpc: "2.0", ...message })}\n`);
    const converse = async () => {
      send({ id: "greeting", method: "initialize", params: GREETING });
      for await (const line of createInterface({ input: child.stdout })) {
        const { id, result, error } = JSON.parse(line);
        if (error) throw new Error(error.message);
        if (id === "call") return result;
        if (id === "greeting") {
          send({ method: "notifications/initialized" });
          send({ id: "call", method: "tools/call", params: { name, arguments: parameters } });
        }
      }
      return unanswered;
    };
    const unanswered = ended.then(() => Promise.reject(new Error("otolith gave no answer")));
    return Promise.race([converse(), unanswered]).finally(() => child.stdin.end());
  }

  /** Keeps a process that has the embedding model at hand for recall. It ends when this one does. */
  lendModel() {
    if (Date.now() < this.#nextLender) return;
    this.#nextLender = Number.POSITIVE_INFINITY;
    const command = [`--workspace=${this.workspace}`, "model", "lend"];
    const child = spawn(this.binary, command, {
      stdio: ["pipe", "ignore", "ignore"],
      windowsHide: true,
    });
    const rest = () => {
      this.#nextLender = Date.now() + LENDER_REST_MS;
    };
    child.on("error", rest).on("exit", rest).unref();
    Object(child.stdin).unref?.();
  }

  /**
   * `ended` settles within the time-out, whatever the program or its own children do.
   * @param {string[]} command
   * @param {number} timeoutMs
   */
  #start(command, timeoutMs) {
    const signal = AbortSignal.timeout(timeoutMs);
    const options = { signal, killSignal: /** @type {const} */ ("SIGKILL"), windowsHide: true };
    const child = spawn(this.binary, [`--workspace=${this.workspace}`, ...command], options);
    // A program that has left closes the pipe; `ended` says why it left.
    child.stdin.on("error", () => {});
    const ended = Promise.all([once(child, "close", { signal }), text(child.stderr)]).then(
      ([[code], complaint]) => {
        if (code !== 0) throw new Error(complaint.trim() || `otolith ${command[0]} failed`);
      },
      (error) => {
        const cause = signal.aborted ? `no answer in ${timeoutMs / 1000} s` : error.message;
        const advice = "install otolith, and run `otolith setup openclaw`";
        throw new Error(`can't run ${this.binary} (${cause}); ${advice}`, { cause: error });
      },
    );
    return { child, ended };
  }
}

/**
 * JSON without the half characters that cutting a string leaves, which the program would refuse.
 * @param {unknown} value
 */
export function toJson(value) {
  return JSON.stringify(value, (_, part) =>
    typeof part === "string" ? part.toWellFormed() : part,
  );
}
