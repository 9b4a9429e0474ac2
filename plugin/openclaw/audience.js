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

/**
 * The host leaves out a factory whose tools are denied, or that no list allows. But where several
 * lists apply, a later one can still take the tools away.
 * @param {OpenClawPluginToolContext} turn
 */
function mayLoseTools({ sandboxed, runtimeConfig, config }) {
  const { tools, agents, channels } = runtimeConfig ?? config ?? {};
  return sandboxed || /"(allow|byProvider)":/.test(JSON.stringify([tools, agents, channels]));
}

/**
 * @typedef {object} Turn
 * @property {Audience} audience
 * @property {boolean} [byMachine]
 * @property {string} [sender]
 * @property {boolean} [isUnprompted] Whether its prompt is yet to be built.
 * @property {boolean} [keepsTools] Whether the tool policy is known to leave the owner our tools.
 * @property {string} [recalled] Set once the system prompt has its context.
 * @property {{ context?: string, hadTools?: boolean }} [owners] Of the owner's last turn there.
 */

/** How many sessions are remembered. Turns run one at a time in each. */
const MOST_SESSIONS = 1000;

/**
 * The latest turn of each session. Only a tool factory is told who is asking, and the host calls
 * it as each turn starts, so the hooks that follow look the turn up here.
 */
export class Turns {
  /** @type {Map<string | undefined, Turn>} */
  #latest = new Map();

  /** @param {OpenClawPluginToolContext} turn */
  begin(turn) {
    const audience = audienceOf(turn);
    const owners = this.#latest.get(turn.sessionKey)?.owners ?? {};
    const keepsTools = audience === "owner" && (owners.hadTools ?? !mayLoseTools(turn));
    const sender = turn.requesterSenderId;
    this.#latest.delete(turn.sessionKey);
    this.#latest.set(turn.sessionKey, { audience, sender, isUnprompted: true, keepsTools, owners });
    if (this.#latest.size > MOST_SESSIONS) this.#latest.delete(this.#latest.keys().next().value);
    return audience;
  }

  /**
   * The turn whose system prompt is being built, if it is the owner's. That is before the host can
   * prove it, so the factory's word counts only once, and only for the same sender.
   * @param {{ sessionKey?: string, senderId?: string }} context
   */
  takeOwners({ sessionKey, senderId }) {
    const turn = this.#latest.get(sessionKey);
    if (!turn) return;
    const isThisOne = turn.isUnprompted && turn.sender === senderId;
    turn.isUnprompted = false;
    turn.recalled = undefined;
    return isThisOne && turn.keepsTools ? turn : undefined;
  }

  /**
   * @param {string | undefined} sessionKey
   * @param {{ senderIsOwner?: boolean, channel?: string }} [requester] Who a tool call is for.
   * @returns {Turn}
   */
  of(sessionKey, { senderIsOwner, channel } = {}) {
    const known = senderIsOwner === false ? undefined : this.#latest.get(sessionKey);
    return (
      known ?? { audience: audienceOf({ sessionKey, senderIsOwner, messageChannel: channel }) }
    );
  }
}
