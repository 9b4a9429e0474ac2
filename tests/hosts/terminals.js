// Real Claude Code and Codex in tmux, since only a person at a terminal is given memory there.

import * as fs from "node:fs";
import path from "node:path";
import { until } from "../openclaw/home.js";
import { Models, REPLY } from "./models.js";

/** @import { Home } from "../openclaw/home.js" */
/** @typedef {keyof typeof COMMANDS} Host */

const COMMANDS = { "claude-code": ["claude"], codex: ["codex", "--no-daemon"] };
const ASKS_FOR_TRUST = "2. Trust all and continue";

export class Terminals {
  models = new Models();

  /** @param {Home} home */
  constructor(home) {
    this.home = home;
  }

  async configure() {
    const { folder, environment } = this.home;
    const url = await this.models.start();
    Object.assign(environment, {
      ANTHROPIC_BASE_URL: url,
      ANTHROPIC_AUTH_TOKEN: "x",
      CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: "1",
    });
    const projects = { [folder]: { hasTrustDialogAccepted: true } };
    const claude = JSON.stringify({ hasCompletedOnboarding: true, projects });
    fs.writeFileSync(path.join(folder, ".claude.json"), claude);
    fs.mkdirSync(path.join(folder, ".codex"));
    fs.writeFileSync(path.join(folder, ".codex/config.toml"), codexConfig(url, folder));
  }

  /** @param {string[]} words */
  async tmux(...words) {
    return (await this.home.run("tmux", "-S", "tmux.socket", "-u", ...words)).stdout;
  }

  /**
   * Holds a new conversation of one prompt. Resolves to all that the model was sent.
   * @param {Host} host
   * @param {string} words
   */
  async ask(host, words) {
    const before = this.models.turns.length;
    await this.tmux("new-session", "-d", "-x", "160", "-y", "50", ...COMMANDS[host], words);
    await until(`${host}'s reply`, async () => {
      const screen = await this.tmux("capture-pane", "-p");
      if (screen.includes(ASKS_FOR_TRUST)) await this.tmux("send-keys", "2", "Enter");
      return screen.includes(REPLY);
    });
    // Keys that come at once are taken for a paste, in which Enter sends nothing.
    await this.tmux("send-keys", "/exit");
    await until(`${host} to end`, async () => {
      await this.tmux("send-keys", "Enter").catch(() => {});
      return this.tmux("has-session").then(
        () => false,
        () => true,
      );
    });
    return this.models.turns.slice(before).join("\n");
  }

  async stop() {
    await this.tmux("kill-server").catch(() => {});
    this.models.stop();
  }
}

/**
 * @param {string} url
 * @param {string} folder
 */
function codexConfig(url, folder) {
  return `model = "m"
model_provider = "mock"
check_for_update_on_startup = false
analytics.enabled = false
features.plugins = false

[model_providers.mock]
name = "mock"
base_url = "${url}/v1"

[projects.${JSON.stringify(folder)}]
trust_level = "trusted"
`;
}
