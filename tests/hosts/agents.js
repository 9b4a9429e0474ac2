// Real OpenCode, Hermes Agent and pi in one temporary home, talking only to the mock.

import { execFile } from "node:child_process";
import * as fs from "node:fs";
import path from "node:path";
import { promisify } from "node:util";
import { Home, until } from "../openclaw/home.js";
import { Mock } from "../openclaw/mock.js";

/** @import { Call, Request } from "../openclaw/mock.js" */
/** @typedef {keyof typeof ONE_SHOT} Host */

/** How each host is asked one thing. */
const ONE_SHOT = { opencode: ["run"], hermes: ["chat", "-Q", "-q"], pi: ["-p"] };

export const HOSTS = /** @type {Host[]} */ (Object.keys(ONE_SHOT));
export const OWNER = 111;
export const STRANGER = 222;

export class Agents {
  mock = new Mock();

  constructor(home = new Home()) {
    this.home = home;
    this.environment = Object.assign(home.environment, {
      PATH: `${home.environment.PATH}:${process.env.OTOLITH_HOSTS}`,
      LANG: "C.UTF-8",
      HERMES_TELEGRAM_DISABLE_FALLBACK_IPS: "1",
      OPENCODE_DISABLE_LSP_DOWNLOAD: "1",
      OPENCODE_DISABLE_MODELS_FETCH: "1",
      PI_OFFLINE: "1",
      npm_config_offline: "true",
    });
  }

  async configure() {
    for (const [file, text] of Object.entries(settings(await this.mock.start()))) {
      const full = path.join(this.home.folder, file);
      fs.mkdirSync(path.dirname(full), { recursive: true });
      fs.writeFileSync(full, typeof text === "string" ? text : JSON.stringify(text));
    }
  }

  stop() {
    this.mock.stop();
    this.home.remove();
  }

  /**
   * Resolves to all that the model was sent.
   * @param {Host} host
   * @param {string} words
   * @param {{ calls?: Call[], cwd?: string, variables?: Record<string, string> }} options
   */
  async ask(host, words, { calls = [], cwd = this.home.folder, variables = {} } = {}) {
    const before = this.mock.turns.length;
    this.mock.calls = calls;
    const options = { cwd, env: { ...this.environment, ...variables }, timeout: 600_000 };
    const running = promisify(execFile)(host, [...ONE_SHOT[host], words], options);
    running.child.stdin?.end();
    await running;
    return sent(this.mock.turns.slice(before));
  }

  /** The raw layer, as one text. */
  get raw() {
    const files = fs.globSync("vault/raw/*.md", { cwd: this.home.workspace });
    return files.map((file) => fs.readFileSync(path.join(this.home.workspace, file))).join("");
  }

  /**
   * Waits for a hook's own capture, and then for its judging and indexing.
   * @param {string} words
   */
  async captured(words) {
    await until(`"${words}" in the raw layer`, () => this.raw.includes(words));
    await this.home.run("otolith", "scan");
    await this.home.run("otolith", "index");
  }
}

/** @param {Request[]} requests */
export function sent(requests) {
  if (!requests.length) throw new Error("the model was sent nothing");
  return JSON.stringify(requests.map((request) => request.messages));
}

/** @param {string} mock Its address. */
function settings(mock) {
  const url = `${mock}/v1`;
  const options = { baseURL: url, apiKey: "x" };
  const provider = { baseUrl: url, api: "openai-completions", apiKey: "x", models: [{ id: "m" }] };
  return {
    ".config/opencode/opencode.json": {
      model: "mock/m",
      autoupdate: false,
      permission: "allow",
      provider: { mock: { npm: "@ai-sdk/openai-compatible", options, models: { m: {} } } },
    },
    ".pi/agent/models.json": { providers: { mock: provider } },
    ".pi/agent/settings.json": { defaultProvider: "mock", defaultModel: "m" },
    ".hermes/.env": `TELEGRAM_BOT_TOKEN=1000:mock\nTELEGRAM_ALLOWED_USERS=${OWNER},${STRANGER}\n`,
    ".hermes/config.yaml": `# The owner's comment.
model: { provider: custom, base_url: "${url}", default: m, api_key: x, context_length: 200000 }
model_catalog: { enabled: false }
security: { tirith_enabled: false, allow_lazy_installs: false }
platforms:
  telegram: { enabled: true, extra: { base_url: "${mock}/bot" } }
`,
  };
}
