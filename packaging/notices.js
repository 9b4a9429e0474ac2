// Prints the licences of what is built into the program for one Rust target.

import { execFileSync } from "node:child_process";
import { readdirSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";

/** @typedef {{ id: string, name: string, version: string, license: string, manifest_path: string }} Crate */
/** @typedef {{ id: string, deps: { pkg: string, dep_kinds: { kind: string | null }[] }[] }} Node */

const GLIBC = `This program contains the GNU C Library, under the GNU Lesser General Public License, version 2.1
or later. Its source and that licence are at https://sourceware.org/glibc/. To link the program with
another copy of the library, run scripts/build-release in otolith's source.`;

const target = process.argv[2] ?? "";
const query = ["metadata", "--locked", "--format-version=1", `--filter-platform=${target}`];
/** @type {{ packages: Crate[], resolve: { root: string, nodes: Node[] } }} */
const { packages, resolve } = JSON.parse(
  execFileSync("cargo", query, { encoding: "utf8", maxBuffer: Infinity }),
);

const linked = new Set([resolve.root]);
for (const id of linked) {
  for (const { pkg, dep_kinds } of resolve.nodes.find((node) => node.id === id)?.deps ?? []) {
    if (dep_kinds.some(({ kind }) => kind === null)) linked.add(pkg);
  }
}
linked.delete(resolve.root);

/** @type {Map<string, string[]>} Many crates have the same text. */
const cratesByText = new Map();
for (const crate of packages.filter(({ id }) => linked.has(id))) {
  const folder = dirname(crate.manifest_path);
  const texts = readdirSync(folder, { withFileTypes: true })
    .filter((entry) => entry.isFile() && /^(licen[cs]e|copying|notice)/i.test(entry.name))
    .map((entry) => readFileSync(join(folder, entry.name), "utf8").trim());
  for (const text of texts.length ? texts : [`Licensed under ${crate.license}.`]) {
    cratesByText.set(text, [...(cratesByText.get(text) ?? []), `${crate.name} ${crate.version}`]);
  }
}

const notices = [...cratesByText].map(([text, crates]) => `${crates.join(", ")}\n\n${text}`);
if (target.endsWith("-linux-gnu")) notices.unshift(GLIBC);
console.log(notices.join(`\n\n${"=".repeat(80)}\n\n`));
