// A load's line to its job: in a worker where one can be had, and else on this thread.

import { makeError, messageOf } from "../errors.js";
import { assetUrl } from "../init.js";
import { mismatch } from "../modules.js";
import { nodeModule, unreadable } from "../platform.js";
import { SLICE_BYTES } from "../upload.js";
import { SCRIPT_BUILD } from "../wasm/build-id.js";
import { Inbox, KEPT_SLICES, type Reply, type Request, transferOf } from "./protocol.js";

interface Line {
  post(request: Request): void;
  close(): void;
}

/** A file of any size goes through this many buffers, so it never piles up between the threads. */
const MOST_SLICES = KEPT_SLICES + 6;
/**
 * While a large worker's memory is freed, every thread of the process that maps memory has to wait, as the page's does
 * when it uploads the model. So after this many slices, the worker stays for this many milliseconds.
 */
const [LARGE_LOAD, LINGER] = [64, 1500];

export const ASSET_ADVICE =
  "Serve the package's dist folder whole, or say where its files are with the `assets` option of init()";

const workerUrl = () => assetUrl("worker.js", () => new URL("./worker.js", import.meta.url));

export class Connection {
  readonly replies = new Inbox<Reply>();
  #line: Line | undefined;
  /** Requests wait here until the worker has started, since a worker that never does would swallow their bytes. */
  #waiting: Request[] | undefined = [];
  readonly #spares = new Inbox<Uint8Array>();
  #slicesMade = 0;
  #slicesReceived = 0;
  readonly #closed = new AbortController();

  constructor() {
    try {
      this.#line = openWorker(
        (reply) => this.#receive(reply),
        (cause) => this.#lost(cause),
      );
    } catch (cause) {
      this.#lost(cause);
    }
  }

  send(request: Request): void {
    if (this.#waiting) this.#waiting.push(request);
    else this.#line?.post(request);
  }

  /** A buffer for a `bytes` request. */
  async emptySlice(): Promise<Uint8Array> {
    return this.#slicesMade++ < MOST_SLICES ? new Uint8Array(SLICE_BYTES) : this.#spares.take();
  }

  /** Ends the worker, which is the only way to give its memory back. */
  close(hasSucceeded = false): void {
    this.#closed.abort();
    this.#spares.fail(this.#closed.signal.reason);
    if (this.#line && hasSucceeded && this.#slicesReceived > LARGE_LOAD && globalThis.document)
      setTimeout(this.#line.close, LINGER);
    else this.#line?.close();
    this.#line = undefined;
  }

  #receive(reply: Reply): void {
    if (reply.kind === "ready" && reply.build !== SCRIPT_BUILD) {
      this.replies.fail(unreadable(workerUrl(), `${mismatch(reply.build, SCRIPT_BUILD)}. ${ASSET_ADVICE}`));
    } else if (reply.kind === "ready") {
      const waiting = this.#waiting ?? [];
      this.#waiting = undefined;
      for (const request of waiting) this.send(request);
    } else if (reply.kind === "spare") {
      this.#spares.put(new Uint8Array(reply.bytes.buffer));
    } else if (reply.kind === "holding") {
      const died = () => this.#lost("it was ended from outside");
      // The lock can come free before the worker's last messages have arrived.
      const wait = () => void setTimeout(died, 250);
      globalThis.navigator?.locks?.request(reply.lock, { signal: this.#closed.signal }, wait).catch(() => {});
    } else {
      if (reply.kind === "asset") this.#slicesReceived++;
      this.replies.put(reply);
    }
  }

  #lost(cause: unknown): void {
    if (this.#closed.signal.aborted) return;
    this.#line?.close();
    this.#line = undefined;
    if (this.#waiting) {
      this.#runHere().catch((error) => this.replies.fail(unreadable(workerUrl(), error)));
    } else {
      this.replies.fail(
        makeError("too-large", `the worker stopped, most likely for lack of memory: ${messageOf(cause)}`),
      );
    }
  }

  async #runHere(): Promise<void> {
    const { runJob } = await import("./job.js");
    if (this.#closed.signal.aborted || this.#line) return;
    const requests = new Inbox<Request>();
    this.#line = { post: (request) => requests.put(request), close: () => requests.fail("the load has ended") };
    runJob(requests, (reply) => this.#receive(reply));
    this.#receive({ kind: "ready", build: SCRIPT_BUILD });
  }
}

function openWorker(onReply: (reply: Reply) => void, onLost: (cause: unknown) => void): Line {
  const url = workerUrl();
  const threads = url.protocol === "file:" && nodeModule("worker_threads");
  if (threads) {
    // The parent's flags, such as --input-type, may not suit a worker.
    const worker = new threads.Worker(url, { execArgv: [] });
    const onExit = (code: number) => onLost(`exit code ${code}`);
    worker.on("message", onReply).on("error", onLost).on("exit", onExit);
    return {
      post: (request) => worker.postMessage(request, transferOf(request)),
      close: () => void worker.off("exit", onExit).terminate(),
    };
  }
  // A worker's script must be of the page's own origin, but what it imports need not be.
  const isForeign = url.origin !== globalThis.location.origin;
  const shim =
    isForeign && URL.createObjectURL(new Blob([`import ${JSON.stringify(url.href)}`], { type: "text/javascript" }));
  const worker = new Worker(shim || url, { type: "module", name: "raypick" });
  worker.onmessage = (event) => onReply(event.data);
  worker.onerror = worker.onmessageerror = (event: Event) => {
    event.preventDefault();
    onLost((event as ErrorEvent).message ?? event.type);
  };
  return {
    post: (request) => worker.postMessage(request, transferOf(request)),
    close() {
      worker.terminate();
      if (shim) URL.revokeObjectURL(shim);
    },
  };
}
