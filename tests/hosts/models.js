// The APIs that Claude Code and Codex call, on loopback. Every answer is the same few words.

import { once } from "node:events";
import { createServer } from "node:http";
import { text } from "node:stream/consumers";

export const REPLY = "Duly noted.";

const MESSAGES = [
  {
    type: "message_start",
    message: { type: "message", role: "assistant", model: "m", content: [], usage: {} },
  },
  { type: "content_block_start", index: 0, content_block: { type: "text", text: "" } },
  { type: "content_block_delta", index: 0, delta: { type: "text_delta", text: REPLY } },
  { type: "content_block_stop", index: 0 },
  { type: "message_delta", delta: { stop_reason: "end_turn" }, usage: { output_tokens: 1 } },
  { type: "message_stop" },
];

const RESPONSES = [
  { type: "response.created", response: { id: "r" } },
  {
    type: "response.output_item.done",
    item: {
      type: "message",
      role: "assistant",
      phase: "final_answer",
      content: [{ type: "output_text", text: REPLY }],
    },
  },
  { type: "response.completed", response: { id: "r" } },
];

export class Models {
  /** The body of each request in an agent's turn. @type {string[]} */
  turns = [];
  #server = createServer(async (request, response) => {
    const body = await text(request);
    const api = request.url?.split("?")[0];
    const events = api === "/v1/messages" ? MESSAGES : api === "/v1/responses" ? RESPONSES : [];
    if (!events.length) return response.writeHead(404).end();
    if (JSON.parse(body).tools?.length) this.turns.push(body);
    response.setHeader("content-type", "text/event-stream");
    const lines = events.map((event) => `event: ${event.type}\ndata: ${JSON.stringify(event)}\n\n`);
    response.end(lines.join(""));
  });

  async start() {
    await once(this.#server.listen(0, "127.0.0.1"), "listening");
    return `http://127.0.0.1:${Object(this.#server.address()).port}`;
  }

  stop() {
    this.#server.close().closeAllConnections();
  }
}
