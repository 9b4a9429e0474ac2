// A real OpenClaw gateway that talks only to the mock.

import { spawn } from "node:child_process";
import { once } from "node:events";
import * as fs from "node:fs";
import { createServer } from "node:net";
import path from "node:path";
import { Home, until } from "./home.js";
import { Mock } from "./mock.js";

/** @import { Call } from "./mock.js" */

export const OWNER = 111;
export const STRANGER = 222;
export const GROUP = -333;

export class Gateway {
  home = new Home();
  mock = new Mock();
  log = "";
  #configPath = path.join(this.home.folder, ".openclaw/openclaw.json");
  /** @type {import("node:child_process").ChildProcess | undefined} */
  #process;

  async configure() {
    const settings = config(await this.mock.start(), await freePort());
    fs.writeFileSync(this.#configPath, JSON.stringify(settings));
  }

  get config() {
    return JSON.parse(fs.readFileSync(this.#configPath, "utf8"));
  }

  async start() {
    const { environment: env, folder: cwd } = this.home;
    const child = spawn("openclaw", ["gateway", "run"], { env, cwd });
    this.#process = child;
    for (const stream of [child.stdout, child.stderr]) {
      stream.on("data", (chunk) => {
        this.log += chunk;
      });
    }
    const ready = `http://127.0.0.1:${this.config.gateway.port}/readyz`;
    await until("the gateway", async () => {
      if (child.exitCode !== null) throw new Error(`the gateway stopped:\n${this.log}`);
      return this.mock.polled && (await fetch(ready).catch(() => undefined))?.ok;
    });
  }

  async stop() {
    const child = this.#process;
    if (child?.kill()) {
      const impatience = setTimeout(() => child.kill("SIGKILL"), 30_000);
      await once(child, "exit");
      clearTimeout(impatience);
    }
    this.mock.stop();
    this.home.remove();
  }

  /**
   * Sends a message and waits for the answer. Resolves to all that the model was sent for it.
   * @param {number} sender
   * @param {number} chat
   * @param {string} words
   * @param {Call[]} calls The tools that the model calls before it answers.
   */
  async say(sender, chat, words, ...calls) {
    const { mock } = this;
    const [turns, sent] = [mock.turns.length, mock.sent.length];
    const answer = words.startsWith("/") ? /./ : /^Reply \d+/;
    mock.calls = calls;
    mock.post(sender, chat, words);
    const logged = this.log.length;
    await until(`an answer to "${words}"`, () => {
      const failure = this.log.slice(logged).match(/agent failed before reply.*/);
      if (failure) throw new Error(failure[0]);
      return mock.sent.slice(sent).some((m) => Number(m.chat_id) === chat && answer.test(m.text));
    });
    return mock.turns.slice(turns);
  }
}

async function freePort() {
  const server = createServer().listen(0, "127.0.0.1");
  await once(server, "listening");
  const { port } = Object(server.address());
  await once(server.close(), "close");
  return port;
}

/**
 * @param {string} mock Its address.
 * @param {number} port
 */
function config(mock, port) {
  const model = { id: "m", name: "m", contextWindow: 200_000, maxTokens: 4096 };
  const provider = {
    baseUrl: `${mock}/v1`,
    apiKey: "x",
    api: "openai-completions",
    models: [model],
  };
  return {
    gateway: {
      mode: "local",
      bind: "loopback",
      port,
      auth: { mode: "token", token: "test" },
      controlUi: { enabled: false },
    },
    update: { checkOnStart: false },
    telemetry: { enabled: false },
    discovery: { mdns: { mode: "off" } },
    logging: { file: "~/gateway.log" },
    models: { mode: "replace", catalogRefresh: { enabled: false }, providers: { mock: provider } },
    agents: { defaults: { model: { primary: "mock/m" }, skipBootstrap: true } },
    // A profile that lets in only the plugin tools that ask for it.
    tools: { profile: "coding" },
    memory: { search: { provider: "none" } },
    plugins: {
      allow: ["memory-core", "telegram"],
      // It would call the model if the tests ran at three in the morning.
      entries: { "memory-core": { config: { dreaming: { enabled: false } } } },
    },
    channels: {
      telegram: {
        enabled: true,
        botToken: "1000:mock",
        apiRoot: mock,
        dmPolicy: "allowlist",
        allowFrom: [String(OWNER), String(STRANGER)],
        groupPolicy: "open",
        groups: { "*": { requireMention: false } },
        streaming: { mode: "off" },
      },
    },
  };
}
