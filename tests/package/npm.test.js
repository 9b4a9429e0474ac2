import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import * as fs from "node:fs";
import path from "node:path";
import { text } from "node:stream/consumers";
import { test } from "node:test";
import { CURRENT, Home, NEXT, NOTE, PLATFORM, readJson, tarballs } from "./home.js";

const PACKAGE = `otolith-${PLATFORM}`;
const RECALLED = new RegExp(NOTE);

test("the tarballs install with no script, and an upgrade reaches the hosts at once", (context) => {
  const home = new Home(context);
  home.installWithNpm(CURRENT);
  for (const name of ["otolith", PACKAGE]) {
    assert.equal(
      readJson(home.path(`npm/lib/node_modules/${name}/package.json`)).scripts,
      undefined,
    );
  }
  assert.match(home.run(["otolith", "demo"]), /allergic to sesame/);
  home.run(["otolith", "setup", "claude-code", "--dry-run"]);
  assert.equal(fs.existsSync(home.path(".local/share/otolith/bin")), false);
  home.wire();
  assert.match(home.hook(), RECALLED);

  home.installWithNpm(NEXT);
  assert.match(home.hook(), /the next release ran: hook claude-code/);
  const { command, args } = readJson(home.path(".claude.json")).mcpServers.otolith;
  assert.match(home.run([command, ...args]), /the next release ran: mcp/);
});

test("hosts outlast the folder that npm used, and follow the next install", (context) => {
  const home = new Home(context);
  home.installWithNpm(CURRENT);
  home.wire();
  fs.renameSync(home.path("npm"), home.path("newer node"));
  assert.match(home.hook(), RECALLED);

  // From a registry, npm puts the platform's package inside the other.
  const packages = home.path("newer node/lib/node_modules");
  const nested = path.join(packages, "otolith/node_modules", PACKAGE);
  fs.mkdirSync(path.dirname(nested), { recursive: true });
  fs.renameSync(path.join(packages, PACKAGE), nested);
  const launcher = home.path("newer node/bin/otolith");
  assert.match(home.run([launcher, "setup", "claude-code", "--dry-run"]), /Nothing to change/);
  fs.rmSync(path.join(nested, "bin/otolith"));
  fs.copyFileSync(
    path.join(import.meta.dirname, "next-release.sh"),
    path.join(nested, "bin/otolith"),
  );
  assert.match(home.hook(), /the next release ran/);
});

test("another install takes the hosts over only if it is newer", (context) => {
  const home = new Home(context);
  home.installWithNpm(CURRENT);
  home.wire();
  fs.cpSync(home.path("npm"), home.path("other"), { recursive: true, verbatimSymlinks: true });
  const record = home.path(".local/share/otolith/bin/otolith-origin.json");
  const first = readJson(record);
  home.run([home.path("other/bin/otolith"), "--version"]);
  assert.deepEqual(readJson(record), first);
  fs.writeFileSync(record, JSON.stringify({ ...first, version: "0.0.9" }));
  home.run([home.path("other/bin/otolith"), "--version"]);
  assert.ok(readJson(record).program.startsWith(home.path("other")));
});

test("after npm has uninstalled it, hooks do nothing and can still be removed", (context) => {
  const home = new Home(context);
  home.installWithNpm(CURRENT);
  home.wire();
  home.npm("npm", "uninstall", "otolith", PACKAGE);
  assert.equal(home.hook(), "");
  const { command } = readJson(home.path(".claude.json")).mcpServers.otolith;
  assert.match(home.attempt([command, "mcp"]).stderr, /was uninstalled.*setup --remove/);
  assert.match(home.attempt([path.join(CURRENT, "../otolith"), "status"]).stderr, /which is gone/);
  home.run([command, "setup", "claude-code", "--remove", "--yes"]);
  assert.equal(fs.existsSync(home.path(".claude/settings.json")), false);
});

test("the command passes on arguments, input, exit codes and signals", async (context) => {
  const home = new Home(context);
  home.installWithNpm(NEXT);
  const { status, stdout } = home.attempt(["otolith", "repeat", "a b", "", "$HOME"], "输入\n");
  assert.deepEqual([status, stdout], [7, "输入\n<repeat><a b><><$HOME>"]);
  assert.equal(home.attempt(["otolith", "die"]).signal, "SIGKILL");
  for (const signal of /** @type {const} */ (["SIGTERM", "SIGINT", "SIGHUP"])) {
    const child = spawn("otolith", ["wait"], { env: home.environment });
    await once(child.stdout, "readable");
    child.kill(signal);
    const ended = await Promise.all([text(child.stdout), once(child, "exit")]);
    assert.deepEqual(ended, ["ready\ntidied\n", [5, null]]);
  }
});

test("another platform's tarball lies apart, and a missing one is named", (context) => {
  assert.deepEqual(fs.readdirSync(path.join(NEXT, "other-platforms")), [
    "otolith-win32-x64-99.0.0.tgz",
  ]);
  assert.equal(tarballs(NEXT).length, 2);
  const home = new Home(context);
  home.npm("npm", "install", path.join(NEXT, "otolith-99.0.0.tgz"));
  const { optionalDependencies } = readJson(home.path("npm/lib/node_modules/otolith/package.json"));
  assert.deepEqual(optionalDependencies, { [PACKAGE]: "99.0.0", "otolith-win32-x64": "99.0.0" });
  const { status, stderr } = home.attempt(["otolith", "demo"]);
  assert.equal(status, 1);
  assert.match(stderr, new RegExp(`${PACKAGE}, which holds the program, is not installed`));
});
