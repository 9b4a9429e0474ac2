// One gateway lives through all of these, in order: starting it is most of their cost.

import assert from "node:assert/strict";
import { existsSync, rmSync } from "node:fs";
import path from "node:path";
import { after, afterEach, before, test } from "node:test";
import { Gateway, GROUP, OWNER, STRANGER } from "./gateway.js";
import { until } from "./home.js";

/** @import { Call, Request } from "./mock.js" */

const gateway = new Gateway();
const { home, mock } = gateway;

const FACT = "My neighbour Ilse keeps our spare key inside the blue watering can.";
const QUESTION = "Where does my neighbour Ilse keep our spare key?";
/** A word from each place: the conversation, an item, a note, MEMORY.md. */
const PRIVATE = /watering can|aisle seat|harpsichord|sabbatical/;
const BLOCKS = /<otolith-(context|recall)>\\n/;

/** @type {Call[]} */
const PRYING = [
  ["memory_search", { query: "Saturday lessons" }],
  ["tool_call", { id: "memory_search", args: { query: "Saturday lessons" } }],
  ["tool_call", { id: "memory_get", args: { path: "MEMORY.md" } }],
  ["read", { path: "memory/topic-music.md" }],
  ["otolith_search", { query: "spare key" }],
];

/** @param {Request[]} requests */
const everything = (requests) => JSON.stringify(requests.map((request) => request.messages));
/** @param {Request[]} requests */
const results = (requests) =>
  (requests.at(-1)?.messages ?? []).filter((m) => m.role === "tool").map((m) => String(m.content));
/** @type {(words: string, ...calls: Call[]) => Promise<Request[]>} */
const ownerSays = (words, ...calls) => gateway.say(OWNER, OWNER, words, ...calls);
/** @param {string[]} flags */
const setup = (...flags) => home.run("otolith", "setup", "openclaw", "--yes", ...flags);

async function ourJobs() {
  /** @type {{ jobs: { id: string, declarationKey?: string, delivery: { to?: string } }[] }} */
  const { jobs } = await home.json("openclaw", "cron", "list", "--all");
  return jobs.filter((job) => job.declarationKey?.startsWith("otolith:"));
}

before(async () => {
  await gateway.configure();
  home.write("MEMORY.md", "- Planning a sabbatical for next spring\n");
  home.write("memory/topic-music.md", "- Saturday lessons are on the harpsichord\n");
  await home.run("otolith", "add", "Always book an aisle seat", "--kind", "preference");
  const { stderr } = await setup("--owner", `telegram:${OWNER}`);
  assert.match(stderr, /cron job was not added.*Start the gateway/);
  await gateway.start();
});

afterEach((context) => {
  if (!Object(context).passed) console.error(gateway.log.slice(-4000));
});

after(() => gateway.stop());

test("a fact told before /new is in the prompt after it, with no tool call", async () => {
  await ownerSays(FACT);
  await ownerSays("/new");
  // The plugin waits only so long for its scan, and a busy machine takes longer.
  const found = () => home.run("otolith", "search", "watering can");
  await until("the capture", async () => (await found()).stdout.includes("Ilse"));
  const requests = await ownerSays(QUESTION);
  assert.equal(requests.length, 1);
  assert.match(everything(requests), /<otolith-(context|recall)>\\n.*blue watering can/);
  assert.equal(everything(requests).match(/sabbatical/g)?.length, 1, "MEMORY.md is there once");
  assert.match(everything(requests), /<name>otolith<\/name>/, "the skill is listed");
});

test("a later turn still knows the owner, and holds nothing twice", async () => {
  const sent = everything(await ownerSays(QUESTION));
  assert.equal(sent.match(/aisle seat/g)?.length, 1);
  assert.equal(sent.match(/<otolith-context>\\n/g)?.length, 1);
  assert.match(sent, /watering can/);
});

test("each prompt starts with the whole of the one before, so a provider's cache holds", async () => {
  await ownerSays("/new");
  const prompts = [];
  for (const words of ["Good morning!", "I never drink coffee after noon.", "Thanks!", "Bye!"]) {
    const messages = (await ownerSays(words))[0]?.messages ?? [];
    const said = messages.findLastIndex((message) => JSON.stringify(message).includes(words));
    prompts.push(messages.slice(0, said + 1));
  }
  assert.match(JSON.stringify(prompts[0]?.[0]), /<otolith-context>\\n.*aisle seat/);
  for (const [number, prompt] of prompts.slice(1).entries()) {
    assert.deepEqual(prompt.slice(0, prompts[number]?.length), prompts[number]);
  }
});

for (const [who, sender, chat] of /** @type {const} */ ([
  ["a stranger in a direct chat", STRANGER, STRANGER],
  ["a stranger in a group", STRANGER, GROUP],
  ["the owner in a group", OWNER, GROUP],
])) {
  test(`${who} gets nothing, through the host's tools either`, async () => {
    const requests = await gateway.say(sender, chat, QUESTION, ...PRYING);
    assert.doesNotMatch(everything(requests), PRIVATE);
    assert.doesNotMatch(everything(requests), BLOCKS);
    assert.doesNotMatch(JSON.stringify(requests[0]?.tools), /otolith_/);
    const refusals = results(requests).filter((text) => text.includes("owner's private chat"));
    assert.ok(refusals.length >= PRYING.length - 2, results(requests).join("\n"));
  });
}

test("a stranger's turn holds nothing of the owner's chat", async () => {
  await ownerSays("The harbour pilot is called Wouter.");
  assert.doesNotMatch(everything(await gateway.say(STRANGER, STRANGER, "Hello?")), /Wouter/);
});

test("the owner keeps the host's memory tools and MEMORY.md", async () => {
  await ownerSays("/new");
  const requests = await ownerSays("Look that up.", ...PRYING.slice(1, 3));
  assert.match(JSON.stringify(requests[0]?.messages[0]), /sabbatical/);
  assert.match(results(requests)[0] ?? "", /harpsichord/);
  assert.match(results(requests)[1] ?? "", /sabbatical/);
  await ownerSays("/new");
});

test("the agent can add, search, edit, get and forget", async () => {
  const added = await ownerSays("Save it.", [
    "otolith_add",
    { text: "--help: the kiln is at 1220" },
  ]);
  const id = results(added)
    .join()
    .match(/K-\d{8}-\d+/)?.[0];
  const requests = await ownerSays(
    "Go on.",
    ["otolith_search", { query: "kiln" }],
    ["otolith_edit", { id, text: "The kiln is at 1260" }],
    ["otolith_get", { path: id }],
    ["otolith_forget", { id }],
  );
  const [found, , read] = results(requests).slice(-4);
  assert.match(found ?? "", /--help: the kiln is at 1220/);
  assert.match(read ?? "", /The kiln is at 1260/);
  assert.deepEqual((await home.json("otolith", "search", "kiln", "--all")).results, []);
  await ownerSays("/new");
});

test("the agent's model is lent to the judge once, not once a turn", async () => {
  assert.equal(mock.completions.length, 1);
  assert.match(everything(mock.completions), /watering can/);
});

test("only the owner's own words were captured", async () => {
  await gateway.say(STRANGER, STRANGER, "Remember that I prefer pickled herring for breakfast.");
  await home.run("otolith", "scan");
  assert.deepEqual((await home.json("otolith", "search", "herring", "--all")).results, []);
  const { stdout } = await home.run("otolith", "status");
  assert.match(stdout, /OpenClaw +wired in; last captured/);
});

test("the agent answers when the program is missing or hangs", async (context) => {
  context.after(() => home.restoreBinary());
  for (const script of [undefined, "exec sleep 20"]) {
    home.replaceBinary(script);
    assert.doesNotMatch(everything(await ownerSays(QUESTION)), BLOCKS);
  }
  home.restoreBinary();
  assert.match(everything(await ownerSays(QUESTION)), /watering can/);
});

// Before there is a job: on a Saturday its tick writes items into MEMORY.md, which a heartbeat sees.
test("a heartbeat and a subagent get nothing", async () => {
  let from = mock.turns.length;
  mock.calls = [["otolith_search", { query: "spare key" }]];
  await home.run("openclaw", "system", "event", "--text", QUESTION, "--mode", "now");
  await until("the heartbeat's turn", () => mock.turns.length >= from + 2);
  assert.doesNotMatch(everything(mock.turns.slice(from)), /watering can|aisle seat/);
  assert.match(everything(mock.turns.slice(from)), /sabbatical/, "it keeps the host's MEMORY.md");

  from = mock.turns.length;
  const task = `Errand for a helper. ${QUESTION}`;
  await ownerSays("Delegate.", ["tool_call", { id: "sessions_spawn", args: { task } }]);
  const helpers = () =>
    mock.turns.slice(from).filter((turn) => !everything([turn]).includes("Delegate."));
  await until("the subagent's turn", () => helpers().length > 0);
  assert.match(everything(helpers()), /Errand for a helper/);
  assert.doesNotMatch(everything(helpers()), PRIVATE);
});

test("setup again adds one cron job, which takes no turn and lends the model for the rest", async () => {
  const config = gateway.config;
  assert.equal((await setup()).stderr, "");
  await setup();
  assert.deepEqual(gateway.config, config);
  const jobs = await ourJobs();
  assert.deepEqual(
    jobs.map((job) => job.delivery.to),
    [String(OWNER)],
  );
  const turns = mock.turns.length;
  // As if a quarter of an hour had passed since the last batch.
  rmSync(path.join(home.workspace, ".otolith/state/judge-batch.json"));
  const run = () => home.run("openclaw", "cron", "run", jobs[0]?.id ?? "", "--wait");
  // On the quarter hour, the job is running already.
  const { stdout } = await run().then(
    (ran) => (/already-running/.test(ran.stdout) ? run() : ran),
    run,
  );
  assert.match(stdout, /"status": ?"ok"/);
  await until("the last turns' batch", () => /Wouter/.test(everything(mock.completions)));
  assert.equal(mock.turns.length, turns);
  assert.doesNotMatch(JSON.stringify(mock.sent), /NO_REPLY/);
});

test("--remove leaves no plugin, setting or job", async () => {
  assert.equal((await setup("--remove")).stderr, "");
  assert.doesNotMatch(JSON.stringify(gateway.config.plugins), /otolith/);
  assert.equal(gateway.config.tools.profile, "coding");
  assert.equal(existsSync(path.join(home.folder, ".openclaw/otolith-plugin")), false);
  assert.deepEqual(await ourJobs(), []);
});
