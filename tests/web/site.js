// `otolith ui` on a temporary home, and a headless Chromium to look at it with.

import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join, relative } from "node:path";
import { createInterface } from "node:readline";
import { chromium } from "playwright-core";

const binary = process.env.OTOLITH_BINARY;

export function launchBrowser() {
  const found = () => execFileSync("which", ["chromium"], { encoding: "utf8" }).trim();
  return chromium.launch({
    executablePath: process.env.CHROMIUM ?? found(),
    args: ["--disable-gpu", "--disable-quic", "--disable-sync"],
  });
}

/** Does something that loads another page, and waits until that page's script has run. */
export async function loading(page, action) {
  await Promise.all([page.waitForEvent("load"), action()]);
}
export const click = (page, role, name) =>
  loading(page, () => page.getByRole(role, { name }).first().click());
export const press = (page, key) => loading(page, () => page.keyboard.press(key));

/** A running server replaces the files of its cache. */
function readUnlessGone(path) {
  try {
    return readFileSync(path);
  } catch (error) {
    if (error.code === "ENOENT") return "";
    throw error;
  }
}

export class Home {
  constructor(test) {
    this.folder = mkdtempSync(join(tmpdir(), "otolith-"));
    this.workspace = join(this.folder, ".openclaw/workspace");
    this.env = { HOME: this.folder, TZ: "UTC", OTOLITH_NOW: "2026-03-04T09:00:00Z" };
    this.test = test;
    mkdirSync(this.workspace, { recursive: true });
    test.after(async () => {
      await this.stop();
      rmSync(this.folder, { recursive: true, force: true, maxRetries: 5 });
    });
  }

  run(...words) {
    return JSON.parse(execFileSync(binary, ["--json", ...words], { env: this.env }));
  }

  write(path, text) {
    mkdirSync(dirname(join(this.workspace, path)), { recursive: true });
    writeFileSync(join(this.workspace, path), text);
  }

  items() {
    return this.run("list").items;
  }

  /** Captures an exchange with Claude Code in a project, in which it runs `command`. */
  work(project, { asked, command, reply }) {
    const cwd = join(this.folder, project);
    const turns = [
      ["user", asked],
      ["assistant", [{ type: "tool_use", id: "call", name: "Bash", input: { command } }]],
      ["user", [{ type: "tool_result", tool_use_id: "call", content: "ok" }]],
      ["assistant", [{ type: "text", text: reply }]],
    ];
    const record = ([type, content], number) => ({
      type,
      uuid: `${project}-${number}`,
      sessionId: project,
      timestamp: this.env.OTOLITH_NOW,
      cwd,
      message: { role: type, content },
    });
    const transcript = join(this.folder, `${project}.jsonl`);
    mkdirSync(cwd, { recursive: true });
    writeFileSync(
      transcript,
      turns.map((turn, at) => `${JSON.stringify(record(turn, at))}\n`).join(""),
    );
    return this.run("scan", "--transcript", transcript);
  }

  async stop() {
    if (this.server?.kill()) await once(this.server, "exit");
  }

  /** Captures a conversation of `[role, text]` turns. */
  talk(session, turns) {
    const folder = join(this.folder, ".openclaw/agents/main/sessions");
    const timestamp = this.env.OTOLITH_NOW;
    const events = turns.map(([role, content], number) => ({
      type: "message",
      id: `m${number}`,
      timestamp,
      message: { role, content },
    }));
    const lines = [{ type: "session", version: 3, id: session }, ...events];
    mkdirSync(folder, { recursive: true });
    writeFileSync(
      join(folder, `${session}.jsonl`),
      lines.map((line) => `${JSON.stringify(line)}\n`).join(""),
    );
    return this.run("scan");
  }

  /** The workspace's files that hold `text`. */
  holding(text) {
    const entries = readdirSync(this.workspace, { recursive: true, withFileTypes: true });
    const paths = entries
      .filter((entry) => entry.isFile())
      .map((entry) => join(entry.parentPath, entry.name));
    return paths
      .filter((path) => readUnlessGone(path).includes(text))
      .map((path) => relative(this.workspace, path))
      .sort();
  }

  /** The front page, in a tab that records script errors and requests to anywhere else. */
  async open(browser, options = {}) {
    const stdio = ["ignore", "pipe", "inherit"];
    this.server = spawn(binary, ["ui", "--port", "0", "--json"], { env: this.env, stdio });
    const { value: line } = await createInterface(this.server.stdout)
      [Symbol.asyncIterator]()
      .next();
    const url = new URL(JSON.parse(line).url);
    const page = await browser.newPage({ viewport: { width: 1280, height: 900 }, ...options });
    this.test.after(() => page.close());
    page.setDefaultTimeout(120_000);
    page.problems = [];
    page.on("pageerror", (error) => page.problems.push(error.message));
    page.on("dialog", (dialog) => page.problems.push(dialog.message()) && dialog.dismiss());
    await page.route(
      (address) => address.origin !== url.origin,
      (route) => page.problems.push(route.request().url()) && route.abort(),
    );
    await page.goto(url.href);
    return page;
  }
}
