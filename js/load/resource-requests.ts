// The job's side of `resource-loader.ts`: asks the page for files that the model can do without.

import type { MessageQueue, Reply, Request } from "./protocol.js";

type Bytes = Uint8Array<ArrayBuffer>;

export class ResourceRequests {
  readonly #queue: MessageQueue<Request>;
  readonly #send: (reply: Reply) => void;
  readonly #files = new Map<string, Promise<Bytes>>();
  readonly #open = new Map<string, { resolve(bytes: Bytes): void; reject(reason: unknown): void }>();

  constructor(queue: MessageQueue<Request>, send: (reply: Reply) => void) {
    this.#queue = queue;
    this.#send = send;
  }

  /** Asks only once for each. It rejects with the reason. Nothing else may take from the queue meanwhile. */
  file(uri: string): Promise<Bytes> {
    let file = this.#files.get(uri);
    if (!file) {
      file = new Promise((resolve, reject) => this.#open.set(uri, { resolve, reject }));
      // Its user may be waiting for another file when this one fails.
      file.catch(() => {});
      this.#files.set(uri, file);
      this.#send({ kind: "resource-request", uri });
      if (this.#open.size === 1) this.#listen();
    }
    return file;
  }

  async #listen(): Promise<void> {
    try {
      while (this.#open.size > 0) {
        const answer = await this.#queue.take();
        if (answer.kind === "resource") this.#open.get(answer.uri)?.resolve(answer.bytes);
        else if (answer.kind === "resource-failed") this.#open.get(answer.uri)?.reject(answer.reason);
        if ("uri" in answer) this.#open.delete(answer.uri);
      }
    } catch (reason) {
      for (const { reject } of this.#open.values()) reject(reason);
      this.#open.clear();
    }
  }
}
