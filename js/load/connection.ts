// A load's channel to its job: in a worker where one can be had, and else on this thread.

import { makeError, messageOf } from "../errors.js";
import { assetUrl } from "../init.js";
import { ASSET_ADVICE, mismatch } from "../modules.js";
import { unreadable } from "../platform.js";
import { SLICE_BYTES } from "../upload.js";
import { SCRIPT_BUILD } from "../wasm/build-id.js";
import { importJob } from "./own-thread.js";
import { KEPT_SLICES, MessageQueue, type Reply, type Request } from "./protocol.js";
import { type Listener, Thread } from "./thread.js";

interface Channel {
  post(request: Request): void;
  close(): void;
}

/** A file of any size goes through this many buffers, so it never piles up between the threads. */
const MOST_SLICES = KEPT_SLICES + 6;
/**
 * While a large worker's memory is freed, every thread of the process that maps memory has to wait, as the page's does
 * when it uploads the model. So after this many slices, the worker stays for this many milliseconds.
 */
const [LARGE_LOAD, CLOSE_DELAY] = [64, 1500];

/** Its memory never shrinks, so a worker that has more bytes than this gets no other load. */
const MOST_KEPT_MEMORY = 16 << 20;

const workerUrl = () => assetUrl("worker.js", () => new URL("./worker.js", import.meta.url));

export class Connection {
  readonly replies = new MessageQueue<Reply>();
  /** Nothing may be sent before this, since a worker that never starts would swallow the bytes. */
  readonly ready: Promise<void>;
  #becomeReady: (() => void) | undefined;
  #channel: Channel | undefined;
  readonly #spares = new MessageQueue<Uint8Array>();
  #slicesMade = 0;
  #slicesReceived = 0;
  /** The worker's memory, once its job has succeeded. */
  #finalMemory: number | undefined;
  #isClosed = false;

  constructor() {
    this.ready = new Promise((resolve) => {
      this.#becomeReady = resolve;
    });
    // One that has died while idle is replaced.
    const reused = this.#listener(() => this.#startWorker());
    this.#channel = Thread.reuse(workerUrl(), reused);
    if (!this.#channel) this.#startWorker();
  }

  send(request: Request): void {
    this.#channel?.post(request);
  }

  /** A buffer for a `bytes` request. */
  async emptySlice(): Promise<Uint8Array> {
    return this.#slicesMade++ < MOST_SLICES ? new Uint8Array(SLICE_BYTES) : this.#spares.take();
  }

  /** Ends the worker, which is the only way to give its memory back, unless it has done well and is still small. */
  close(hasSucceeded = false): void {
    const channel = this.#channel;
    [this.#channel, this.#isClosed] = [undefined, true];
    this.#spares.fail("the load has ended");
    if (!hasSucceeded || !(channel instanceof Thread)) channel?.close();
    else if ((this.#finalMemory ?? Infinity) <= MOST_KEPT_MEMORY) channel.release();
    else if (this.#slicesReceived > LARGE_LOAD && globalThis.document) setTimeout(() => channel.close(), CLOSE_DELAY);
    else channel.close();
  }

  #startWorker(): void {
    const runHere = () => void this.#runHere().catch((error) => this.replies.fail(error));
    try {
      this.#channel = new Thread(workerUrl(), this.#listener(runHere));
    } catch {
      runHere();
    }
  }

  /** `instead` is for a worker that is lost before it is ready. */
  #listener(instead: () => void): Listener {
    return {
      onReply: (reply) => this.#receive(reply),
      onLost: (cause) => {
        this.#channel = undefined;
        if (this.#becomeReady) return instead();
        this.replies.fail(
          makeError("too-large", `the worker stopped, most likely for lack of memory: ${messageOf(cause)}`),
        );
      },
    };
  }

  #receive(reply: Reply): void {
    if (reply.kind === "ready" && reply.build !== SCRIPT_BUILD) {
      this.replies.fail(unreadable(workerUrl(), `${mismatch(reply.build, SCRIPT_BUILD)}. ${ASSET_ADVICE}`));
    } else if (reply.kind === "ready") {
      this.#becomeReady?.();
      this.#becomeReady = undefined;
    } else if (reply.kind === "spare") {
      this.#spares.put(new Uint8Array(reply.bytes.buffer));
    } else {
      if (reply.kind === "asset") this.#slicesReceived++;
      if (reply.kind === "done") this.#finalMemory = reply.memory;
      this.replies.put(reply);
    }
  }

  async #runHere(): Promise<void> {
    const { runJob } = await importJob(workerUrl());
    if (this.#isClosed) return;
    const requests = new MessageQueue<Request>();
    this.#channel = { post: (request) => requests.put(request), close: () => requests.fail("the load has ended") };
    runJob(requests, (reply) => this.#receive(reply));
    this.#receive({ kind: "ready", build: SCRIPT_BUILD });
  }
}
