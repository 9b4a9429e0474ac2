// `otolith ui` on a temporary home, and a headless Chromium to look at it with.

import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, relative } from "node:path";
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
      if (this.server?.kill()) await once(this.server, "exit");
      rmSync(this.folder, { recursive: true, force: true, maxRetries: 5 });
    });
  }

  run(...words) {
    return JSON.parse(execFileSync(binary, ["--json", ...words], { env: this.env }));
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
