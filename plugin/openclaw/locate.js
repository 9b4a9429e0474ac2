// Finding the otolith program when setup has not named it.

import { existsSync, realpathSync } from "node:fs";
import { createRequire } from "node:module";
import path from "node:path";

const NAME = process.platform === "win32" ? "otolith.exe" : "otolith";

/** npm's command would start Node for each call, so this gives the program in its package. */
export function locate() {
  for (const folder of (process.env.PATH ?? "").split(path.delimiter).filter(path.isAbsolute)) {
    const command = path.join(folder, "otolith");
    if (!existsSync(command)) continue;
    // On Windows the command is a script beside the packages, and elsewhere a link into ours.
    const launcher = [
      realpathSync(command),
      path.join(folder, "node_modules/otolith/bin/otolith.js"),
    ]
      .filter((file) => file.endsWith(".js"))
      .find(existsSync);
    if (!launcher) break;
    try {
      const packaged = `otolith-${process.platform}-${process.arch}/bin/${NAME}`;
      return createRequire(launcher).resolve(packaged);
    } catch {
      break;
    }
  }
  return "otolith";
}
