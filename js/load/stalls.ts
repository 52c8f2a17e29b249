// Gives up the downloads that a model can do without, once nothing comes of any of them.

import type { Fetch } from "../platform.js";
import { download, onArrival } from "./download.js";
import type { Source } from "./streams.js";

/**
 * How long each silence may last, in milliseconds. Downloads that were queued behind stalled ones, or that stand in
 * for them, get the later ones, and after those none starts. So all of a model's stalls together take 25 s at most.
 */
const PATIENCE = [18_000, 4_000, 2_000, 1_000];
const REASON = "its download stalled";

export class StallWatch {
  readonly #open = new Set<AbortController>();
  #stalls = 0;
  #timer: ReturnType<typeof setTimeout> | undefined;

  /** `signal` is the load's. */
  constructor(signal: AbortSignal) {
    signal.addEventListener("abort", () => this.#abortAll(signal.reason));
  }

  async download(url: URL, fetch: Fetch | undefined): Promise<Source> {
    if (this.#stalls === PATIENCE.length) throw "the downloads before it stalled";
    const controller = new AbortController();
    const { signal } = controller;
    // The caller's `fetch` may not heed the signal.
    const aborted = new Promise<never>((_, reject) => signal.addEventListener("abort", () => reject(signal.reason)));
    const restart = () => this.#restart();
    const close = () => this.#open.delete(controller) && restart();
    this.#open.add(controller);
    if (this.#open.size === 1) restart();

    // A browser holds a request back while other loads fill its connections to that host.
    const stopListening = onArrival(url, restart);
    const source = await Promise.race([aborted, download(url, signal, fetch)])
      .catch((error) => {
        close();
        throw error;
      })
      .finally(stopListening);
    restart();
    async function* chunks() {
      try {
        for (;;) {
          const { done, value } = await Promise.race([aborted, source.chunks.next()]);
          if (done) return;
          restart();
          yield value;
        }
      } finally {
        close();
        controller.abort();
      }
    }
    return { ...source, chunks: chunks() };
  }

  #restart(): void {
    clearTimeout(this.#timer);
    if (this.#open.size === 0) return;
    this.#timer = setTimeout(() => {
      this.#stalls++;
      this.#abortAll(REASON);
    }, PATIENCE[this.#stalls]);
  }

  #abortAll(reason: unknown): void {
    clearTimeout(this.#timer);
    for (const controller of this.#open) controller.abort(reason);
    this.#open.clear();
  }
}
