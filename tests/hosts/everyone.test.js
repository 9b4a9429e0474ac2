// All six hosts on one memory. Each is told a fact, and then asked for the others'.

import assert from "node:assert/strict";
import { after, before, test } from "node:test";
import { Gateway, OWNER } from "../openclaw/gateway.js";
import { Agents, sent } from "./agents.js";
import { Terminals } from "./terminals.js";

const gateway = new Gateway();
const { home } = gateway;
const agents = new Agents(home);
const terminals = new Terminals(home);

const HOSTS = /** @type {const} */ ([
  [
    "openclaw",
    "The dentist in Haarlem is called Doctor Vermeulen.",
    "Who is the dentist in Haarlem?",
    "Vermeulen",
  ],
  [
    "claude-code",
    "The greenhouse heater is set to eleven degrees.",
    "What is the greenhouse heater set to?",
    "eleven degrees",
  ],
  [
    "codex",
    "The choir rehearses in the old tram depot.",
    "Where does the choir rehearse?",
    "tram depot",
  ],
  [
    "opencode",
    "My neighbour Ilse keeps our spare key inside the blue watering can.",
    "Where does my neighbour Ilse keep our spare key?",
    "watering can",
  ],
  [
    "hermes",
    "The ferry to Ameland leaves from pier nine.",
    "Which pier does the ferry to Ameland leave from?",
    "pier nine",
  ],
  ["pi", "我家的猫叫豆包，它每天早上七点吃甲状腺药。", "豆包几点吃药？", "早上七点"],
]);

/**
 * Resolves to all that the model was sent.
 * @param {typeof HOSTS[number][0]} host
 * @param {string} words
 */
async function ask(host, words) {
  if (host === "openclaw") return sent(await gateway.say(OWNER, OWNER, words));
  if (host === "claude-code" || host === "codex") return terminals.ask(host, words);
  return agents.ask(host, words);
}

before(async () => {
  await Promise.all([gateway.configure(), agents.configure(), terminals.configure()]);
  // The mocks' models would judge nothing worth keeping.
  await home.run("otolith", "setup", "--yes", "--no-lend-model", "--owner", `telegram:${OWNER}`);
  await gateway.start();
});

after(async () => {
  agents.mock.stop();
  await terminals.stop();
  await gateway.stop();
});

for (const [host, fact] of HOSTS) {
  test(`${host} captures a fact and its reply`, async () => {
    await ask(host, fact);
    await agents.captured(`> ${fact}\n`);
    assert.match(agents.raw, new RegExp(`host=${host} .*role=assistant.*final=yes`));
  });
}

for (const [host] of HOSTS) {
  for (const [other, , question, answer] of HOSTS.filter(([other]) => other !== host)) {
    test(`${host} recalls what ${other} was told`, async () => {
      assert.ok((await ask(host, question)).includes(answer));
    });
  }
}

test("otolith understands all that they wrote", async () => {
  assert.equal((await home.run("otolith", "scan")).stderr, "");
  assert.doesNotMatch((await home.run("otolith", "doctor")).stdout, /format|can't read/);
});
