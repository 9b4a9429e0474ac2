// The plugin's parts on their own, for the cases that would each cost a gateway's start.

import assert from "node:assert/strict";
import { after, test } from "node:test";
import { audienceOf, Turns } from "../../plugin/openclaw/audience.js";
import { Otolith } from "../../plugin/openclaw/binary.js";
import { Capture } from "../../plugin/openclaw/capture.js";
import { wouldLeak } from "../../plugin/openclaw/guard.js";
import { recall } from "../../plugin/openclaw/recall.js";
import { toolsFor } from "../../plugin/openclaw/tools.js";
import { Home } from "./home.js";

const home = new Home();
const otolith = new Otolith(home.binary, home.workspace);
// The plugin hands the program its own environment.
process.env = { ...home.environment, NODE_TEST_CONTEXT: process.env.NODE_TEST_CONTEXT };
after(() => home.remove());

test("only the owner, alone, is the owner", () => {
  /** @type {[string | undefined, boolean | undefined, string | undefined, string][]} */
  const turns = [
    ["agent:main:main", true, "telegram", "owner"],
    ["agent:main:main:thread:17", true, "slack", "owner"],
    ["agent:work:telegram:bot2:direct:111", true, "telegram", "owner"],
    ["agent:main:dashboard:1f", true, "webchat", "owner"],
    ["agent:main:main", false, "telegram", "others"],
    ["agent:main:main", undefined, undefined, "others"],
    ["agent:main:telegram:group:-3", true, "telegram", "others"],
    ["agent:main:discord:channel:direct:1", true, undefined, "others"],
    ["agent:main:feishu:room:9", true, "feishu", "others"],
    ["agent:main:hook:gmail:1", true, undefined, "others"],
    ["agent:main:subagent:1f", true, undefined, "subagent"],
    ["agent:main:cron:job:run:1", true, undefined, "schedule"],
    [undefined, true, undefined, "others"],
  ];
  for (const [sessionKey, senderIsOwner, messageChannel, audience] of turns) {
    assert.equal(audienceOf({ sessionKey, senderIsOwner, messageChannel }), audience, sessionKey);
  }
});

test("a group that is routed into the main session is still a group", () => {
  const turn = {
    sessionKey: "agent:main:main",
    senderIsOwner: true,
    messageChannel: "telegram",
    requesterSenderId: "111",
    config: { session: { groupScope: /** @type {const} */ ("main") } },
  };
  assert.equal(audienceOf({ ...turn, deliveryContext: { to: "telegram:-333" } }), "others");
  assert.equal(audienceOf({ ...turn, deliveryContext: { to: "telegram:111" } }), "owner");
  assert.equal(audienceOf(turn), "others");
});

test("a stranger's tool call is not covered by the owner's turn before it", () => {
  const turns = new Turns();
  const sessionKey = "agent:main:main";
  assert.equal(turns.of(sessionKey).audience, "others");
  turns.begin({ sessionKey, senderIsOwner: true });
  assert.equal(turns.of(sessionKey).audience, "owner");
  assert.equal(turns.of(sessionKey, { senderIsOwner: false }).audience, "others");
});

test("a system prompt gets the context only in the very turn that the factory saw", () => {
  const turns = new Turns();
  const sessionKey = "agent:main:main";
  const owner = { sessionKey, senderIsOwner: true, requesterSenderId: "111" };
  /** @type {(senderId: string) => boolean} */
  const gets = (senderId) => turns.takeOwners({ sessionKey, senderId }) !== undefined;
  turns.begin(owner);
  assert.deepEqual([gets("111"), gets("111")], [true, false]);
  turns.begin(owner);
  assert.equal(gets("222"), false);
  for (const doubt of [
    { senderIsOwner: false },
    { sandboxed: true },
    { config: { tools: { allow: ["read"] } } },
  ]) {
    turns.begin({ ...owner, ...doubt });
    assert.equal(gets("111"), false, JSON.stringify(doubt));
  }
});

test("the guard stops ways into memory, and no others", () => {
  /** @type {(toolName: string, params: Record<string, unknown>) => boolean} */
  const leaks = (toolName, params) => wouldLeak({ toolName, params }, "others", "/w");
  assert.ok(leaks("tool_call", { id: "openclaw:memory-core:memory_get" }));
  assert.ok(leaks("read", { path: "notes/../vault/raw/2026-03-04.md" }));
  assert.ok(leaks("tool_call", { id: "read", args: { path: "/w/MEMORY.md" } }));
  assert.ok(!leaks("read", { path: "src/memory/pool.rs" }));
  assert.ok(!leaks("web_search", { query: "memory_search" }));
  assert.ok(!wouldLeak({ toolName: "memory_search", params: {} }, "schedule", "/w"));
});

test("a prompt stays text, and what is in view is not recalled", async () => {
  const note = "The ferry to Ameland leaves from pier nine";
  home.write("memory/trips/ferry.md", `- ${note}\n`);
  const prompt = "--help $(reboot) Which pier does the ferry to Ameland leave from? \ud83d";
  assert.match((await recall(otolith, { prompt, messages: [] })) ?? "", /pier nine/);
  const messages = [{ role: "assistant", content: [{ type: "text", text: `${note}.` }] }];
  assert.doesNotMatch((await recall(otolith, { prompt, messages })) ?? "", /pier nine/);
});

test("MEMORY.md is recalled from only where the host may leave it out", async () => {
  home.write("MEMORY.md", "- The sauna key hangs behind the clock\n");
  const event = { prompt: "Where does the sauna key hang?", messages: [] };
  assert.doesNotMatch((await recall(otolith, event, "anthropic")) ?? "", /clock/);
  assert.match((await recall(otolith, event, "openai")) ?? "", /behind the clock/);
});

test("each tool reaches the program, and its refusal is an error", async () => {
  /** @type {(verb: string, parameters: object) => Promise<string>} */
  const call = async (verb, parameters) => {
    const tool = toolsFor(otolith).find(({ name }) => name === `otolith_${verb}`);
    return JSON.stringify((await tool?.execute("call", parameters))?.content);
  };
  const id = (await call("add", { text: "--help: the kiln is at 1220" })).match(/K-\d+-\d+/)?.[0];
  assert.match(await call("search", { query: "kiln" }), /<otolith-recall>.*--help: the kiln/);
  await call("edit", { id, text: "The kiln is at 1260" });
  assert.match(await call("get", { path: id }), /The kiln is at 1260/);
  await call("forget", { id });
  assert.doesNotMatch(await call("search", { query: "kiln", all: true }), /kiln/);
  await assert.rejects(call("forget", { id }), new RegExp(String(id)));
});

test("a program that is missing, fails or hangs is an error in good time", async (context) => {
  context.after(() => home.restoreBinary());
  home.replaceBinary();
  await assert.rejects(otolith.run(["scan"], { timeoutMs: 60_000 }), /ENOENT.*otolith setup/);
  await assert.rejects(otolith.call("memory_search", {}), /ENOENT.*otolith setup/);
  home.replaceBinary("echo the disk is full >&2; exit 1");
  await assert.rejects(otolith.call("memory_search", {}), /the disk is full/);
  // Its child outlives it, and keeps the pipes open.
  home.replaceBinary("sleep 3");
  await assert.rejects(otolith.run(["scan"], { timeoutMs: 100 }), /no answer in 0.1 s/);
});

test("a model that fails hands the batch back", async () => {
  /** @type {string[]} */
  const commands = [];
  const program = new Otolith("", "");
  program.run = async (command, { input }) => {
    commands.push(`${command.join(" ")} <${input ?? "nothing"}>`);
    return JSON.stringify({ batch: "b1", system: "", prompt: "", maxTokens: 1 });
  };
  const capture = new Capture(program, () => undefined);
  capture.scan();
  capture.scan();
  assert.equal(await capture.settle(60_000), true);
  await capture.judge(() => Promise.reject(new Error("rate limit")));
  assert.deepEqual(commands, [
    "scan <nothing>",
    "judge batch --paced --json <nothing>",
    "judge answer -- b1 <>",
  ]);
});
