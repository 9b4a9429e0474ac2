// The host shows memory/ to anyone who asks its agent, and otolith fills that folder.

import { homedir } from "node:os";
import path from "node:path";

/** @import { Audience } from "./audience.js" */

const HOST_TOOLS = ["memory_search", "memory_get"];
const MEMORY_PLACES = ["memory", "memory.md", "vault", "backups", ".otolith"];

/**
 * Whether a call of one of the host's tools would show the owner's memory to someone else.
 * @param {{ toolName: string, params: Record<string, unknown> }} call
 * @param {Audience} audience
 * @param {string} workspace
 */
export function wouldLeak(call, audience, workspace) {
  if (audience === "owner" || audience === "schedule") return false;
  const { name, parameters } = unwrap(call);
  return HOST_TOOLS.includes(name) || (name === "read" && isMemory(parameters?.path, workspace));
}

/**
 * Most tools are called through the host's `tool_call`, by an ID that ends in their name.
 * @param {{ toolName: string, params: Record<string, unknown> }} call
 * @returns {{ name: string, parameters?: { path?: unknown } }}
 */
function unwrap({ toolName, params }) {
  if (toolName !== "tool_call") return { name: toolName, parameters: params };
  const name = String(params.id).trim().toLowerCase().replace(/^.*:/, "");
  return { name, parameters: Object(params.args) };
}

/**
 * @param {unknown} file
 * @param {string} workspace
 */
function isMemory(file, workspace) {
  if (typeof file !== "string") return false;
  const full = path.resolve(workspace, file.replace(/^@/, "").replace(/^~(?=[\\/])/, homedir));
  const [top = ""] = path.relative(workspace, full).split(path.sep);
  return MEMORY_PLACES.includes(top.toLowerCase());
}

/**
 * The host leaves MEMORY.md out of a group's prompt, but not out of a stranger's.
 * @template {{ name: string }} File
 * @param {File[]} files
 */
export function withoutMemoryFile(files) {
  return files.filter((file) => file.name.toLowerCase() !== "memory.md");
}
