// A temporary home, with the otolith under test on its PATH.

import { execFile } from "node:child_process";
import * as fs from "node:fs";
import { tmpdir } from "node:os";
import path from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { promisify } from "node:util";

const ROOT = path.resolve(import.meta.dirname, "../..");
const BUILT = process.env.OTOLITH_BINARY ?? path.join(ROOT, "target/debug/otolith");

/** Generous: a busy machine takes a minute to start a gateway. */
const PATIENCE_MS = 300_000;

export class Home {
  folder = fs.realpathSync(fs.mkdtempSync(path.join(tmpdir(), "otolith home ")));
  workspace = path.join(this.folder, ".openclaw/workspace");
  binary = path.join(this.folder, "bin/otolith");
  environment = {
    HOME: this.folder,
    TMPDIR: this.folder,
    PATH: [
      path.dirname(this.binary),
      path.dirname(process.execPath),
      path.join(ROOT, "node_modules/.bin"),
      "/usr/bin:/bin",
    ].join(":"),
    DO_NOT_TRACK: "1",
    OPENCLAW_DISABLE_BONJOUR: "1",
    OPENCLAW_NO_AUTO_UPDATE: "1",
    OPENCLAW_NO_RESPAWN: "1",
    OPENCLAW_OFFLINE: "1",
    OTOLITH_HOOK_SECONDS: "120",
  };

  constructor() {
    fs.mkdirSync(this.workspace, { recursive: true });
    fs.mkdirSync(path.dirname(this.binary));
    this.restoreBinary();
  }

  restoreBinary() {
    fs.rmSync(this.binary, { force: true });
    fs.symlinkSync(BUILT, this.binary);
  }

  /** @param {string} [script] What stands in for the program. Without it, nothing does. */
  replaceBinary(script) {
    fs.rmSync(this.binary, { force: true });
    if (script) fs.writeFileSync(this.binary, `#!/bin/sh\n${script}\n`, { mode: 0o755 });
  }

  /**
   * @param {string} program
   * @param {string[]} words
   */
  run(program, ...words) {
    const options = { env: this.environment, cwd: this.folder, timeout: PATIENCE_MS };
    return promisify(execFile)(program, words, options);
  }

  /**
   * @param {string} program
   * @param {string[]} words
   */
  async json(program, ...words) {
    return JSON.parse((await this.run(program, ...words, "--json")).stdout);
  }

  /**
   * @param {string} file Relative to the workspace.
   * @param {string} text
   */
  write(file, text) {
    const full = path.join(this.workspace, file);
    fs.mkdirSync(path.dirname(full), { recursive: true });
    fs.writeFileSync(full, text);
  }

  remove() {
    fs.rmSync(this.folder, { recursive: true, force: true, maxRetries: 5 });
  }
}

/**
 * @param {string} what
 * @param {() => unknown} holds
 */
export async function until(what, holds) {
  const deadline = Date.now() + PATIENCE_MS;
  while (!(await holds())) {
    if (Date.now() > deadline) throw new Error(`gave up waiting for ${what}`);
    await sleep(200);
  }
}
