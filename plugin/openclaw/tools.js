// The agent's tools. Each is the MCP tool of the same verb, with its commonest arguments.

/** @import { AnyAgentTool } from "openclaw/plugin-sdk/plugin-entry" */
/** @import { Otolith } from "./binary.js" */

/** @param {string} description */
const string = (description) => ({ type: "string", description });
/** @param {string} description */
const integer = (description) => ({ type: "integer", minimum: 1, description });

const ITEM = {
  kind: string("preference, knowledge, relationship, task, skill, event, lesson or persona"),
  title: string("One line"),
  tags: { type: "array", items: { type: "string" } },
  due: string("YYYY-MM-DD, or YYYY-MM if vague: when it is due or takes place"),
  every: string("How often it repeats: year, month, week or lunar-year"),
  expires: string("YYYY-MM-DD, the first day on which it no longer holds"),
  private: {
    type: "boolean",
    description: "Keep it outside memory/, if the owner asks for privacy",
  },
};

const TOOLS = {
  search: {
    description: "Search the owner's memory and past conversations. Use it before memory_search.",
    required: ["query"],
    properties: {
      query: string("Names and key words, or a question"),
      maxResults: integer("By default, the hits that fit in 4,000 bytes"),
      since: string("YYYY-MM-DD"),
      until: string("YYYY-MM-DD"),
      all: { type: "boolean", description: "Also what was replaced or has expired" },
    },
  },
  get: {
    description: "Read a memory file, or the lines around a hit.",
    required: ["path"],
    properties: {
      path: string("A hit's path, or an item's ID"),
      from: integer("The first line"),
      lines: integer("How many lines"),
      offset: integer("Where to go on in a line that was cut"),
    },
  },
  add: {
    description:
      "Save one lasting fact about the owner or their work, unless it was off the record.",
    required: ["text"],
    properties: {
      text: string("A sentence that stands on its own"),
      ...ITEM,
      replaces: string("The ID of an item that this makes out of date"),
    },
  },
  edit: {
    description: "Correct a saved item, or mark a task completed.",
    required: ["id"],
    properties: {
      id: string("The item's ID"),
      text: string("Its new text"),
      status: string("active, completed or archived"),
      ...ITEM,
    },
  },
  forget: {
    description:
      "Erase an item and the lines that it came from, for good. Only when the owner asks.",
    required: ["id"],
    properties: { id: string("The item's ID") },
  },
};

export const TOOL_NAMES = Object.keys(TOOLS).map((verb) => `otolith_${verb}`);

/**
 * @param {Otolith} otolith
 * @returns {AnyAgentTool[]}
 */
export function toolsFor(otolith) {
  return Object.entries(TOOLS).map(([verb, { description, required, properties }]) => ({
    name: `otolith_${verb}`,
    label: `Memory: ${verb}`,
    description,
    // Otherwise the model would have to search for these tools before it could use them.
    catalogMode: "direct-only",
    parameters: { type: "object", required, properties },
    async execute(_callId, parameters) {
      const { content, isError } = await otolith.call(`memory_${verb}`, parameters);
      if (isError) throw new Error(content.map((part) => part.text).join("\n"));
      return { content, details: {} };
    },
  }));
}
