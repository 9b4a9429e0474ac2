import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import * as fs from "node:fs";
import path from "node:path";
import { createInterface } from "node:readline";
import { test } from "node:test";
import { CURRENT, Home, NEXT, NOTE, PLATFORM, PROMPT, ROOT, readJson, tarballs } from "./home.js";

const PLUGIN = path.join(CURRENT, "plugins/claude-code/plugin/claude-code");
const RECALLED = new RegExp(NOTE);

/** @param {Home} home */
function pluginHook(home) {
  const { hooks } = readJson(path.join(PLUGIN, "hooks/hooks.json"));
  const { command } = hooks.UserPromptSubmit[0].hooks[0];
  return home.run(["env", `CLAUDE_PLUGIN_ROOT=${PLUGIN}`, "sh", "-c", command], PROMPT);
}

/**
 * The names of the tools that the plugin's MCP server offers.
 * @param {Home} home
 * @returns {Promise<string[]>}
 */
async function pluginTools(home) {
  /** @type {{ command: string, args: string[] }} */
  const { command, args } = readJson(path.join(PLUGIN, ".mcp.json")).mcpServers.otolith;
  const words = args.map((word) => word.replace(/\$\{CLAUDE_PLUGIN_ROOT}/, PLUGIN));
  const server = spawn(command, words, { env: home.environment, cwd: home.folder });
  const replies = createInterface({ input: server.stdout })[Symbol.asyncIterator]();
  /** @param {object} message */
  const send = (message) =>
    server.stdin.write(`${JSON.stringify({ jsonrpc: "2.0", ...message })}\n`);
  const clientInfo = { name: "test", version: "1" };
  const params = { protocolVersion: "2025-06-18", capabilities: {}, clientInfo };
  send({ id: 0, method: "initialize", params });
  const { id, result } = JSON.parse(String((await replies.next()).value));
  send({ method: "notifications/initialized" });
  send({ id: 1, method: "tools/list" });
  /** @type {{ name: string }[]} */
  const tools = JSON.parse(String((await replies.next()).value)).result?.tools ?? [];
  server.stdin.end();
  assert.deepEqual(await once(server, "exit"), [0, null]);
  assert.deepEqual([id, "tools" in result.capabilities], [0, tools.length > 0]);
  return tools.map(({ name }) => name);
}

test("Claude Code's plugin says once that the program is missing, then finds it", async (context) => {
  const home = new Home(context);
  assert.match(JSON.parse(pluginHook(home)).systemMessage, /needs the otolith program/);
  assert.equal(pluginHook(home), "");
  assert.deepEqual(await pluginTools(home), []);

  home.installWithNpm(CURRENT);
  home.run(["otolith", "add", NOTE]);
  home.remove("node");
  assert.match(pluginHook(home), RECALLED);
  assert.ok((await pluginTools(home)).includes("memory_search"));
});

test("Claude Code's plugin gives way to setup, and never widens a profile", async (context) => {
  const home = new Home(context);
  home.run(["sh", path.join(CURRENT, "install.sh")]);
  fs.mkdirSync(home.path(".claude"));
  fs.writeFileSync(
    home.path(".claude/settings.json"),
    '{"enabledPlugins":{"otolith@otolith":true}}',
  );
  assert.match(home.run(["otolith", "status"]), /Claude Code +wired in/);
  home.wire();
  assert.match(home.hook(), RECALLED);
  assert.deepEqual([pluginHook(home), await pluginTools(home)], ["", []]);

  home.remove(".claude.json");
  assert.ok((await pluginTools(home)).includes("memory_search"));
  home.run(["otolith", "setup", "claude-code", "--yes", "--as", "guest"]);
  home.remove(".claude.json");
  assert.deepEqual(await pluginTools(home), []);

  const removal = home.run(["otolith", "setup", "claude-code", "--yes", "--remove"]);
  assert.match(removal, /plugin takes over/);
  assert.match(pluginHook(home), RECALLED);
});

test("Claude Code's plugin has the events and time limits that setup writes", (context) => {
  const home = new Home(context);
  home.run([path.join(CURRENT, "../otolith"), "setup", "claude-code", "--yes"]);
  /** @param {string} file */
  const shape = (file) =>
    JSON.stringify(readJson(file).hooks, (key, value) => (key === "command" ? "" : value));
  assert.equal(
    shape(path.join(PLUGIN, "hooks/hooks.json")),
    shape(home.path(".claude/settings.json")),
  );
});

test("OpenClaw's plugin finds the program in npm's package", (context) => {
  const home = new Home(context);
  home.run(["tar", "-xzf", path.join(NEXT, "plugins/otolith-openclaw-99.0.0.tgz")]);
  const script = 'console.log((await import("./package/locate.js")).locate())';
  const located = () => home.run(["node", "--input-type=module", "--eval", script]).trim();
  assert.equal(located(), "otolith");
  home.installWithNpm(NEXT);
  assert.equal(located(), home.path(`npm/lib/node_modules/otolith-${PLATFORM}/bin/otolith`));
});

test("setup takes OpenClaw's packed plugin for its own, unless it is another version", (context) => {
  const home = new Home(context);
  const folder = home.path(".openclaw/extensions/otolith");
  fs.mkdirSync(folder, { recursive: true });
  fs.symlinkSync("/bin/true", home.path("node/openclaw"));
  const differs = [CURRENT, NEXT].map((dist) => {
    const [packed = ""] = tarballs(path.join(dist, "plugins"));
    home.run(["tar", "-xzf", packed, "--strip-components=1", "-C", folder]);
    const plan = home.run([path.join(CURRENT, "../otolith"), "setup", "openclaw", "--dry-run"]);
    return plan.includes("from another version");
  });
  assert.deepEqual(differs, [false, true]);
});

test("the plugins have the program's version", (context) => {
  const printed = new Home(context).run([path.join(CURRENT, "../otolith"), "--version"]);
  for (const manifest of ["openclaw/package.json", "claude-code/.claude-plugin/plugin.json"]) {
    assert.equal(`otolith ${readJson(path.join(ROOT, "plugin", manifest)).version}\n`, printed);
  }
});
