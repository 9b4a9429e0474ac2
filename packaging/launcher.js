#!/usr/bin/env node
// The `otolith` command of the npm package. It runs the program in this platform's package.

import { spawn } from "node:child_process";
import { createRequire } from "node:module";
import { constants } from "node:os";

/** @type {NodeJS.Signals[]} */
const PASSED_ON = ["SIGHUP", "SIGINT", "SIGQUIT", "SIGTERM"];

const isWindows = process.platform === "win32";
const platformPackage = `otolith-${process.platform}-${process.arch}`;

/**
 * @param {string} message
 * @returns {never}
 */
function fail(message) {
  console.error(`error: ${message}`);
  process.exit(1);
}

function findProgram() {
  const require = createRequire(import.meta.url);
  const file = `${platformPackage}/bin/otolith${isWindows ? ".exe" : ""}`;
  try {
    const [wanted, found] = ["..", platformPackage].map(
      (name) => require(`${name}/package.json`).version,
    );
    if (found !== wanted)
      fail(`otolith ${wanted} found ${platformPackage} ${found}; install that at ${wanted} too`);
    return require.resolve(file);
  } catch {
    fail(
      `the package ${platformPackage}, which holds the program, is not installed; install its ` +
        "tarball too, or install otolith again without --omit=optional",
    );
  }
}

const program = findProgram();
for (const signal of PASSED_ON) {
  // A Windows console tells the program itself, and kill would end it before it could tidy up.
  process.on(signal, () => isWindows || child.kill(signal));
}
const child = spawn(program, process.argv.slice(2), { stdio: "inherit" });
child.on("error", (error) => fail(`can't run ${program}: ${error.message}`));
child.on("exit", (code, signal) => {
  if (!signal) process.exit(code);
  process.removeAllListeners(signal);
  process.kill(process.pid, signal);
  // Node ignores some signals, such as SIGPIPE.
  process.exitCode = 128 + constants.signals[signal];
});
