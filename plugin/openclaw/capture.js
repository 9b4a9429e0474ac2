// Saving what was said, and lending the agent's model to the judge.

import { setTimeout as sleep } from "node:timers/promises";

/** @import { Otolith } from "./binary.js" */
/** @typedef {{ batch: string, system: string, prompt: string, maxTokens: number }} Batch */
/** @typedef {(batch: Batch) => Promise<string>} Model */

/** Long enough for a first scan of years of history. */
const SCAN_TIMEOUT_MS = 10 * 60_000;
const JUDGE_TIMEOUT_MS = 60_000;
/** The host waits for a hook only so long, so the rest is left to the next one. */
const MOST_BATCHES = 2;

/** Capture for one agent. It never throws. */
export class Capture {
  #otolith;
  #warn;
  /** Resolves to whether the latest scan succeeded. */
  #scans = Promise.resolve(true);
  #queued = false;

  /**
   * @param {Otolith} otolith
   * @param {(error: unknown) => undefined} warn
   */
  constructor(otolith, warn) {
    this.#otolith = otolith;
    this.#warn = warn;
  }

  /** One scan runs at a time, and one more behind it covers any number of turns. */
  scan() {
    if (this.#queued) return;
    this.#queued = true;
    this.#scans = this.#scans.then(async () => {
      this.#queued = false;
      const output = this.#otolith.run(["scan"], { timeoutMs: SCAN_TIMEOUT_MS });
      return (await output.catch(this.#warn)) !== undefined;
    });
  }

  /**
   * Waits for the scans, but not for ever, and says whether they succeeded.
   * @param {number} patienceMs
   */
  settle(patienceMs) {
    return Promise.race([this.#scans, sleep(patienceMs, false, { ref: false })]);
  }

  /**
   * The program keeps the pace and the day's cap, so this asks until it is given nothing.
   * @param {Model} model
   */
  async judge(model) {
    const timeoutMs = JUDGE_TIMEOUT_MS;
    try {
      for (let round = 0; round < MOST_BATCHES; round++) {
        const ask = ["judge", "batch", "--paced", "--json"];
        /** @type {Batch | { batch: null }} */
        const batch = JSON.parse(await this.#otolith.run(ask, { timeoutMs }));
        if (batch.batch === null) return;
        // An empty answer says that the model failed, and the batch waits for a later try.
        const input = (await model(batch).catch(this.#warn)) ?? "";
        await this.#otolith.run(["judge", "answer", "--", batch.batch], { input, timeoutMs });
        if (!input) return;
      }
    } catch (error) {
      this.#warn(error);
    }
  }
}
