// Hermes on a chat channel, where anyone may be speaking.

import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { after, before, test } from "node:test";
import { until } from "../openclaw/home.js";
import { Agents, OWNER, STRANGER, sent } from "./agents.js";

/** @import { Call } from "../openclaw/mock.js" */

const agents = new Agents();
const { home, mock } = agents;
/** @type {import("node:child_process").ChildProcess | undefined} */
let gateway;

const GROUP = -333;
const QUESTION = "Where does my neighbour Ilse keep our spare key?";
const PRIVATE = /watering can|aisle seat/;
/** @type {Call} */
const SEARCH = ["otolith_search", { query: "spare key" }];

/**
 * Sends a message and waits for the answer. Resolves to all that the model was sent for it.
 * @param {number} sender
 * @param {number} chat
 * @param {string} words
 * @param {Call[]} calls
 */
async function say(sender, chat, words, ...calls) {
  const [turns, answers] = [mock.turns.length, mock.sent.length];
  mock.calls = calls;
  mock.post(sender, chat, words);
  await until(`an answer to "${words}"`, () =>
    mock.sent.slice(answers).some(({ text }) => /^Reply \d+/.test(text)),
  );
  return sent(mock.turns.slice(turns));
}

before(async () => {
  await agents.configure();
  home.write("memory/house.md", "- Neighbour Ilse keeps our spare key in the watering can\n");
  await home.run("otolith", "add", "Always book an aisle seat", "--kind", "preference");
  await home.run("otolith", "setup", "hermes", "--yes", "--owner", `telegram:${OWNER}`);
  const options = { env: agents.environment, cwd: home.folder };
  gateway = spawn("hermes", ["gateway", "run"], { ...options, stdio: "ignore" });
  await until("the gateway", () => mock.polled);
});

after(async () => {
  if (gateway?.kill()) await once(gateway, "exit");
  agents.stop();
});

test("the owner's direct chat has context, recall and tools, and is captured", async () => {
  const first = await say(OWNER, OWNER, QUESTION);
  assert.match(first, /<otolith-context.*aisle seat.*<otolith-recall.*watering can/);
  const second = await say(OWNER, OWNER, "I keep bees on the garage roof.", SEARCH);
  assert.match(second, /"role":"tool"[^}]*watering can/);
  const last = JSON.stringify(mock.turns.at(-1)?.messages);
  assert.equal(last.match(/<otolith-context>\\n/g)?.length, 1);
  await agents.captured("bees on the garage roof");
});

for (const [who, sender, chat] of /** @type {const} */ ([
  ["a stranger", STRANGER, STRANGER],
  ["a stranger in a group", STRANGER, GROUP],
  ["the owner in a group", OWNER, GROUP],
])) {
  test(`${who} is told nothing, and is not captured`, async () => {
    const told = await say(sender, chat, `@mock_bot I live in Lisbon. ${QUESTION}`, SEARCH);
    assert.doesNotMatch(told, PRIVATE);
    assert.match(told, /only for the owner/);
    await home.run("otolith", "scan");
    assert.doesNotMatch(agents.raw, /Lisbon/);
  });
}

test("a retry leaves one prompt and its new reply", async () => {
  await say(OWNER, OWNER, "Name the new hive.");
  const reply = mock.sent.at(-1)?.text.replace("\\", "") ?? "";
  await agents.captured(reply);
  await say(OWNER, OWNER, "/retry");
  await until("the first reply to go", () => !agents.raw.includes(reply));
  assert.equal(agents.raw.match(/Name the new hive/g)?.length, 1);
});
