// otolith in OpenClaw. This decides who is asking; the otolith program does the rest.

import { Turns } from "./audience.js";
import { Otolith } from "./binary.js";
import { Capture } from "./capture.js";
import { withoutMemoryFile, wouldLeak } from "./guard.js";
import { locate } from "./locate.js";
import { parted, recall } from "./recall.js";
import { TOOL_NAMES, toolsFor } from "./tools.js";

/** @import { OpenClawPluginApi } from "openclaw/plugin-sdk/plugin-entry" */
/** @import { Model } from "./capture.js" */
/** @typedef {{ workspace: string, otolith: Otolith, capture: Capture }} Agent */
/** @typedef {(context: { agentId?: string }) => Agent} Agents */
/**
 * @typedef {object} Context
 * @property {string} [agentId]
 * @property {string} [modelProviderId]
 * @property {string} [trigger]
 * @property {{ kind?: string }} [inputProvenance]
 */

const MODEL_TIMEOUT_MS = 120_000;
/** How long a reset or a prompt waits for the scan before it. */
const SCAN_PATIENCE_MS = 3000;
const AFTER_TURN_PATIENCE_MS = 10_000;
/** The name of the cron job that setup adds, less the agent's ID. Events leave out its key. */
const TICK_JOB = "otolith-tick-";
const SAID_MISSING = Symbol.for("otolith.saidMissing");
const REFUSAL = { block: true, blockReason: "Memory is open only in the owner's private chat." };

// The host may load this module more than once, and every copy must see the same turns.
/** @type {Record<symbol, Turns | undefined>} */
const shared = Object(globalThis);
const turns = shared[Symbol.for("otolith.turns")] ?? new Turns();
shared[Symbol.for("otolith.turns")] = turns;

export default {
  id: "otolith",
  /** @param {OpenClawPluginApi} api */
  register(api) {
    const agentOf = agents(api);
    registerTools(api, agentOf);
    registerRecall(api, agentOf);
    registerCapture(api, agentOf);
    if (api.pluginConfig?.guard !== false) registerGuard(api, agentOf);
  },
};

/**
 * @param {OpenClawPluginApi} api
 * @returns {Agents}
 */
function agents(api) {
  /** @type {Map<string, Agent>} */
  const known = new Map();
  const binary = String(api.pluginConfig?.binary ?? locate());
  return ({ agentId = "main" }) => {
    // Not the turn's own workspace, which in a sandbox is a copy.
    const workspace = api.runtime.agent.resolveAgentWorkspaceDir(api.config, agentId);
    let agent = known.get(workspace);
    if (!agent) {
      const otolith = new Otolith(binary, workspace);
      agent = { workspace, otolith, capture: new Capture(otolith, warner(api)) };
      known.set(workspace, agent);
    }
    return agent;
  };
}

/**
 * @param {OpenClawPluginApi} api
 * @param {string | undefined} agentId
 * @returns {Model}
 */
function modelOf(api, agentId) {
  return async ({ system, prompt, maxTokens }) => {
    const reply = await api.runtime.llm.complete({
      agentId,
      systemPrompt: system,
      messages: [{ role: "user", content: prompt }],
      maxTokens,
      purpose: "otolith.judge",
      signal: AbortSignal.timeout(MODEL_TIMEOUT_MS),
    });
    return reply.text;
  };
}

/**
 * @param {OpenClawPluginApi} api
 * @returns {(error: unknown) => undefined}
 */
function warner(api) {
  return (error) => {
    const { message = error, cause } = Object(error);
    // Every turn would find the program missing again.
    if (cause?.code === "ENOENT") {
      if (shared[SAID_MISSING]) return;
      Object(shared)[SAID_MISSING] = true;
    }
    api.logger.warn(`otolith: ${message}`);
  };
}

/**
 * @param {OpenClawPluginApi} api
 * @param {Agents} agentOf
 */
function registerTools(api, agentOf) {
  api.registerTool(
    (turn) => (turns.begin(turn) === "owner" ? toolsFor(agentOf(turn).otolith) : null),
    { names: TOOL_NAMES },
  );
  // A heartbeat or a cron wake runs as the owner in the main session, but may answer elsewhere.
  api.on("before_tool_call", ({ toolName }, { sessionKey }) =>
    TOOL_NAMES.includes(toolName) && turns.of(sessionKey).byMachine ? REFUSAL : undefined,
  );
}

/**
 * @param {OpenClawPluginApi} api
 * @param {Agents} agentOf
 */
function registerRecall(api, agentOf) {
  /** @type {(event: Parameters<typeof recall>[1], context: Context, standing?: string) => Promise<string>} */
  const tell = async (event, context, standing) => {
    const { otolith, capture } = agentOf(context);
    otolith.lendModel();
    await capture.settle(SCAN_PATIENCE_MS);
    const told = recall(otolith, event, context.modelProviderId, standing);
    return (await told.catch(warner(api))) ?? "";
  };
  // Only this earlier phase may add to the system prompt.
  api.on("before_prompt_build", async (event, context) => {
    const turn = turns.takeOwners(context);
    if (!turn?.owners || isByMachine(context)) return;
    turn.recalled = "";
    const told = parted(await tell(event, context, turn.owners.context ?? ""));
    turn.owners.context = told.context;
    turn.recalled = told.recalled;
    return told.context ? { appendSystemContext: told.context } : undefined;
  });
  api.on(
    "before_prompt_build",
    async (event, context) => {
      const turn = turns.of(context.sessionKey);
      turn.byMachine = isByMachine(context);
      if (turn.byMachine) return;
      // The host's proof, for this very turn, that the owner's tools were offered.
      const hasTools = context.toolAuthority?.allows("otolith_search") === true;
      if (turn.audience === "owner" && turn.owners) turn.owners.hadTools = hasTools;
      const prependContext = hasTools && (turn.recalled ?? (await tell(event, context)));
      return prependContext ? { prependContext } : undefined;
    },
    { requiresToolAuthority: true },
  );
}

/** @param {Context} context */
function isByMachine({ trigger, inputProvenance }) {
  return trigger !== "user" || (inputProvenance?.kind ?? "external_user") !== "external_user";
}

/**
 * The program reads the transcript and decides whose words are kept; these are only its cues.
 * @param {OpenClawPluginApi} api
 * @param {Agents} agentOf
 */
function registerCapture(api, agentOf) {
  /** @type {(event: unknown, context: { agentId?: string }) => Promise<void>} */
  const scan = async (_event, context) => {
    const { capture } = agentOf(context);
    capture.scan();
    await capture.settle(SCAN_PATIENCE_MS);
  };
  api.on("before_reset", scan);
  api.on("before_compaction", scan);
  // The host lends its model only while a hook is running, so this one waits for the exchange.
  api.on("agent_end", async (_event, context) => {
    const { capture } = agentOf(context);
    capture.scan();
    const scanned = await capture.settle(AFTER_TURN_PATIENCE_MS);
    if (scanned && api.pluginConfig?.lendModel !== false) {
      await capture.judge(modelOf(api, context.agentId));
    }
  });
  // A chat's last turns have no turn after them, so they go to the model after the next tick.
  api.on("cron_changed", async ({ action, job }) => {
    if (action !== "finished" || !job?.name?.startsWith(TICK_JOB)) return;
    if (api.pluginConfig?.lendModel === false) return;
    const agentId = job.name.slice(TICK_JOB.length);
    await agentOf({ agentId }).capture.judge(modelOf(api, agentId));
  });
}

/**
 * @param {OpenClawPluginApi} api
 * @param {Agents} agentOf
 */
function registerGuard(api, agentOf) {
  api.on("before_tool_call", (call, context) => {
    const { audience } = turns.of(context.sessionKey, context.requester);
    return wouldLeak(call, audience, agentOf(context).workspace) ? REFUSAL : undefined;
  });
  // Until the host names an owner, it takes the owner for a stranger too.
  if (!api.config.commands?.ownerAllowFrom?.length) return;
  api.registerHook(
    "agent:bootstrap",
    ({ sessionKey, context }) => {
      if (turns.of(sessionKey).audience === "owner") return;
      context.bootstrapFiles = withoutMemoryFile(Object(context).bootstrapFiles ?? []);
    },
    { name: "otolith-guard", description: "Keeps MEMORY.md out of strangers' prompts" },
  );
}
