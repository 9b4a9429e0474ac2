// Who will see the answer. Whatever is not known to be the owner, alone, counts as someone else.

/** @import { OpenClawConfig, OpenClawPluginToolContext } from "openclaw/plugin-sdk/plugin-entry" */

/** @typedef {"owner" | "schedule" | "subagent" | "others"} Audience */

const SHARED = /(^|:)(group|channel|hook|acp)(:|$)/;
const MAIN = /^(main|global)(:thread:.+)?$/;
const DIRECT = /^([^:]+:){0,2}direct:/;

/**
 * @param {OpenClawPluginToolContext} turn
 * @returns {Audience}
 */
export function audienceOf(turn) {
  const key = (turn.sessionKey ?? "").replace(/^agent:[^:]+:/, "");
  if (key.startsWith("cron:")) return "schedule";
  if (/(^|:)subagent:/.test(key)) return "subagent";
  if (turn.senderIsOwner !== true || key === "" || SHARED.test(key)) return "others";
  // The terminal and the control page have no other readers, whatever they name a session.
  if ([undefined, "webchat"].includes(turn.messageChannel) || DIRECT.test(key)) return "owner";
  const mayBeGroup = groupsShareMain(turn.runtimeConfig ?? turn.config) && !repliesToSender(turn);
  return MAIN.test(key) && !mayBeGroup ? "owner" : "others";
}

/** @param {OpenClawConfig | undefined} config */
function groupsShareMain(config) {
  const scopes = [config, ...(config?.bindings ?? [])].map((part) =>
    part && "session" in part ? part.session?.groupScope : undefined,
  );
  return scopes.includes("main") || config?.session?.scope === "global";
}

/** @param {OpenClawPluginToolContext} turn */
function repliesToSender({ requesterSenderId, deliveryContext }) {
  const target = deliveryContext?.to?.replace(/^[a-z-]+:/, "");
  return requesterSenderId !== undefined && target === requesterSenderId;
}

/** How many sessions are remembered. Turns run one at a time in each. */
const MOST_SESSIONS = 1000;

/**
 * The latest turn of each session. Only a tool factory is told who is asking, and the host calls
 * it as each turn starts, so the hooks that follow look the turn up here.
 */
export class Turns {
  /** @type {Map<string | undefined, { audience: Audience, byMachine?: boolean }>} */
  #latest = new Map();

  /** @param {OpenClawPluginToolContext} turn */
  begin(turn) {
    const audience = audienceOf(turn);
    this.#latest.delete(turn.sessionKey);
    this.#latest.set(turn.sessionKey, { audience });
    if (this.#latest.size > MOST_SESSIONS) this.#latest.delete(this.#latest.keys().next().value);
    return audience;
  }

  /**
   * @param {string | undefined} sessionKey
   * @param {{ senderIsOwner?: boolean, channel?: string }} [requester] Who a tool call is for.
   */
  of(sessionKey, { senderIsOwner, channel } = {}) {
    const known = senderIsOwner === false ? undefined : this.#latest.get(sessionKey);
    return (
      known ?? { audience: audienceOf({ sessionKey, senderIsOwner, messageChannel: channel }) }
    );
  }
}
