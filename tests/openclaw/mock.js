// A model and a Telegram server in one, on loopback.

import { once } from "node:events";
import { createServer } from "node:http";
import { text } from "node:stream/consumers";
import { setTimeout as sleep } from "node:timers/promises";

/** @import { ServerResponse } from "node:http" */
/** @typedef {{ role: string, content: unknown }} Message */
/** @typedef {{ messages: Message[], stream?: boolean, tools?: { function: { name: string } }[] }} Request */
/** @typedef {[name: string, parameters: object]} Call */

const BOT = { id: 1000, is_bot: true, first_name: "Bot", username: "mock_bot" };

export class Mock {
  /** What the model was asked in agents' turns. @type {Request[]} */
  turns = [];
  /** What it was asked with no tools on offer, as the judge asks. @type {Request[]} */
  completions = [];
  /** The tools that it calls next, one to a request. @type {Call[]} */
  calls = [];
  /** What the bot sent. @type {{ chat_id: string | number, text: string }[]} */
  sent = [];
  polled = false;
  /** @type {{ update_id: number, message: object }[]} */
  #updates = [];
  #count = 0;
  #server = createServer(async (request, response) => {
    const sent = await text(request);
    const isForm = request.headers["content-type"]?.includes("urlencoded");
    const body = isForm ? Object.fromEntries(new URLSearchParams(sent)) : JSON.parse(sent || "{}");
    if (request.url?.endsWith("/chat/completions")) return this.#complete(body, response);
    if (!request.url?.startsWith("/bot")) return response.writeHead(404).end();
    const result = await this.#telegram(request.url?.split(/[/?]/)[2], body);
    response.setHeader("content-type", "application/json");
    response.end(JSON.stringify({ ok: true, result }));
  });

  async start() {
    await once(this.#server.listen(0, "127.0.0.1"), "listening");
    return `http://127.0.0.1:${Object(this.#server.address()).port}`;
  }

  stop() {
    this.#server.close().closeAllConnections();
  }

  /**
   * @param {number} sender
   * @param {number} chat Negative for a group.
   * @param {string} words
   */
  post(sender, chat, words) {
    const id = ++this.#count;
    const message = {
      message_id: id,
      date: Math.floor(Date.now() / 1000),
      from: { id: sender, is_bot: false, first_name: `User${sender}` },
      chat: chat < 0 ? { id: chat, type: "group", title: "Club" } : { id: chat, type: "private" },
      text: words,
      entities: words.startsWith("/")
        ? [{ type: "bot_command", offset: 0, length: words.length }]
        : [],
    };
    this.#updates.push({ update_id: id, message });
  }

  /**
   * @param {string | undefined} method
   * @param {{ offset?: number, chat_id: string, text: string }} body
   */
  async #telegram(method, body) {
    if (method === "getMe") return BOT;
    if (method === "getWebhookInfo") {
      return { url: "", pending_update_count: 0, has_custom_certificate: false };
    }
    if (method === "getUpdates") {
      this.polled = true;
      await sleep(300);
      return this.#updates.filter((update) => update.update_id >= (body.offset ?? 0));
    }
    if (method !== "sendMessage") return true;
    this.sent.push(body);
    const chat = { id: Number(body.chat_id), type: "private" };
    return { message_id: ++this.#count, date: 0, from: BOT, chat, text: body.text };
  }

  /**
   * @param {Request} request
   * @param {ServerResponse} response
   */
  #complete(request, response) {
    const isTurn = Boolean(request.tools?.length);
    (isTurn ? this.turns : this.completions).push(request);
    const call = isTurn ? this.calls.shift() : undefined;
    const id = `call_${++this.#count}`;
    const asked = call && { name: call[0], arguments: JSON.stringify(call[1]) };
    const delta = asked
      ? { role: "assistant", tool_calls: [{ index: 0, id, type: "function", function: asked }] }
      : { role: "assistant", content: `Reply ${this.#count}.` };
    const choices = [{ delta }, { delta: {}, finish_reason: call ? "tool_calls" : "stop" }];
    response.setHeader("content-type", "text/event-stream");
    for (const choice of choices) {
      const chunk = { id, object: "chat.completion.chunk", choices: [{ index: 0, ...choice }] };
      response.write(`data: ${JSON.stringify(chunk)}\n\n`);
    }
    response.end("data: [DONE]\n\n");
  }
}
