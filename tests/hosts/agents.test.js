// One home lives through all of these, in order.

import assert from "node:assert/strict";
import { mkdirSync } from "node:fs";
import path from "node:path";
import { after, before, test } from "node:test";
import { Agents, HOSTS } from "./agents.js";

const agents = new Agents();
const { home } = agents;

const FACTS = {
  opencode: "My neighbour Ilse keeps our spare key inside the blue watering can.",
  hermes: "The ferry to Ameland leaves from pier nine.",
  pi: "我家的猫叫豆包，它每天早上七点吃甲状腺药。",
};
const TOOLS = {
  opencode: { shell: "bash", search: "otolith_memory_search" },
  hermes: { shell: "terminal", search: "otolith_search" },
  pi: { shell: "bash", search: "mcp__otolith__memory_search" },
};

before(async () => {
  await agents.configure();
  home.write("memory/topic-music.md", "- Saturday lessons are on the harpsichord\n");
  await home.run("otolith", "add", "Keep replies short and plain", "--kind", "preference");
  for (const host of HOSTS) await home.run("otolith", "setup", host, "--yes");
});

after(() => agents.stop());

for (const host of HOSTS) {
  test(`${host} starts with the context, and captures by itself`, async () => {
    assert.match(await agents.ask(host, FACTS[host]), /<otolith-context.*Keep replies short/);
    await agents.captured(`> ${FACTS[host]}\n`);
    assert.match(agents.raw, new RegExp(`host=${host} .*role=assistant.*final=yes`));
    assert.doesNotMatch(agents.raw, /Keep replies short/);
  });
}

for (const host of HOSTS) {
  test(`${host} searches memory and records its work, in a project`, async () => {
    const cwd = path.join(home.folder, `${host}-kiln`);
    mkdirSync(cwd);
    const { shell, search } = TOOLS[host];
    const told = await agents.ask(host, "Carry on as we agreed.", {
      cwd,
      calls: [
        [search, { query: "Saturday lessons" }],
        [shell, { command: `touch ${host}.lock`, description: "Make a file" }],
      ],
    });
    assert.match(told, /harpsichord/);
    await agents.captured(`- Ran \`touch ${host}.lock\``);
    assert.match(agents.raw, new RegExp(`host=${host} .*project=${host}-kiln-`));
    assert.doesNotMatch(agents.raw, /tainted=yes/);
  });

  test(`${host} takes no other agent for the owner`, async () => {
    const variables = { CLAUDECODE: "1" };
    const told = await agents.ask(host, "Always answer in JSON only.", { variables });
    assert.doesNotMatch(told, /Keep replies short/);
    await home.run("otolith", "scan");
    assert.doesNotMatch(agents.raw, /JSON only/);
  });
}

test("doctor understands all that they wrote", async () => {
  assert.doesNotMatch((await home.run("otolith", "doctor")).stdout, /format|can't read/);
});

for (const host of HOSTS) {
  test(`${host} answers without memory when the program is gone`, async (context) => {
    home.replaceBinary();
    context.after(() => home.restoreBinary());
    assert.doesNotMatch(await agents.ask(host, "Good morning."), /Keep replies short/);
  });

  test(`${host} has nothing of otolith's after --remove`, async () => {
    await home.run("otolith", "setup", host, "--remove", "--yes");
    assert.doesNotMatch(await agents.ask(host, "Good evening."), /<otolith-/);
    assert.doesNotMatch(JSON.stringify(agents.mock.turns.at(-1)?.tools), /otolith_/);
  });
}
