// Prints an npm package's manifest, for scripts/package.

const SHARED = { license: "MIT OR Apache-2.0" };

/**
 * The package that people install. It names only the platforms that were built, since anyone could
 * publish under the name of another.
 * @param {string} version
 * @param {string[]} platforms
 */
function launcher(version, platforms) {
  const packages = platforms.toSorted().map((platform) => [`otolith-${platform}`, version]);
  return {
    name: "otolith",
    version,
    description: "Long-term memory for AI agents: Markdown that you own, captured by itself",
    ...SHARED,
    keywords: ["memory", "agent", "mcp", "openclaw", "claude-code", "codex"],
    type: "module",
    bin: { otolith: "bin/otolith.js" },
    engines: { node: ">=18" },
    optionalDependencies: Object.fromEntries(packages),
  };
}

/**
 * @param {string} version
 * @param {string[]} platforms
 */
function platform(version, [name = ""]) {
  const [os, cpu] = name.split("-");
  return {
    name: `otolith-${name}`,
    version,
    description: `The otolith program for ${name}. Install the package otolith to get it`,
    ...SHARED,
    os: [os],
    cpu: [cpu],
    // Yarn would otherwise leave the program in a zip file.
    preferUnplugged: true,
  };
}

const [kind = "", version = "", ...rest] = process.argv.slice(2);
const make = { launcher, platform }[kind];
if (!make) throw new Error(`there is no manifest called "${kind}"`);
console.log(JSON.stringify(make(version, rest), null, 2));
