// A temporary home with Node and no Rust, and the packages that scripts/test-package has made.

import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import * as fs from "node:fs";
import { tmpdir } from "node:os";
import path from "node:path";

export const ROOT = path.resolve(import.meta.dirname, "../..");
export const PLATFORM = `${process.platform}-${process.arch}`;
export const CURRENT = path.join(String(process.env.PACKED), "current");
export const NEXT = path.join(String(process.env.PACKED), "next");

export const NOTE = "The canoe paddles hang in the boat shed";
export const PROMPT = JSON.stringify({
  hook_event_name: "UserPromptSubmit",
  prompt: "Where do the canoe paddles hang?",
});

/** @param {string} file */
export const readJson = (file) => JSON.parse(fs.readFileSync(file, "utf8"));

/** @param {string} dist */
export const tarballs = (dist) =>
  fs.globSync("*.tgz", { cwd: dist }).map((name) => path.join(dist, name));

export class Home {
  folder = fs.realpathSync(fs.mkdtempSync(path.join(tmpdir(), "otolith 家 ")));
  environment = {
    HOME: this.folder,
    PATH: [this.path(".local/bin"), this.path("npm/bin"), this.path("node"), "/usr/bin:/bin"].join(
      ":",
    ),
    OTOLITH_HOOK_SECONDS: "120",
  };

  /** @param {import("node:test").TestContext} context */
  constructor(context) {
    context.after(() => this.remove("."));
    // Node's own folder may hold other programs, such as an otolith or a claude.
    fs.mkdirSync(this.path("node"));
    for (const name of ["node", "npm"]) {
      fs.symlinkSync(path.join(path.dirname(process.execPath), name), this.path(`node/${name}`));
    }
  }

  /** @param {string} relative */
  path(relative) {
    return path.join(this.folder, relative);
  }

  /** @param {string} relative */
  remove(relative) {
    fs.rmSync(this.path(relative), { recursive: true, force: true, maxRetries: 10 });
  }

  /**
   * @param {string[]} command
   * @param {string} [input]
   */
  attempt([program = "", ...words], input = "") {
    const options = { env: this.environment, cwd: this.folder, input };
    return spawnSync(program, words, { ...options, encoding: "utf8" });
  }

  /**
   * What a command that must succeed printed.
   * @param {string[]} command
   * @param {string} [input]
   */
  run(command, input) {
    const { status, stdout, stderr, error } = this.attempt(command, input);
    assert.equal(status, 0, `${command.join(" ")}: ${error ?? stderr}`);
    return stdout;
  }

  /**
   * @param {string} dist
   * @param {string} [prefix]
   */
  installWithNpm(dist, prefix = "npm") {
    this.npm(prefix, "install", ...tarballs(dist));
  }

  /**
   * @param {string} prefix
   * @param {string[]} words
   */
  npm(prefix, ...words) {
    this.run(["npm", "--global", "--offline", `--prefix=${this.path(prefix)}`, ...words]);
  }

  /** Saves a note and sets up Claude Code. */
  wire() {
    this.run(["otolith", "add", NOTE]);
    this.run(["otolith", "setup", "claude-code", "--yes"]);
  }

  /** Runs the hook that setup wrote, with no Node to be found. */
  hook() {
    const { hooks } = readJson(this.path(".claude/settings.json"));
    const { command } = hooks.UserPromptSubmit[0].hooks[0];
    return this.run(["sh", "-c", `PATH=; ${command}`], PROMPT);
  }
}
