// A worker, in a browser or in Node, and its idle time between two loads.

import { nodeModule } from "../platform.js";
import { type Reply, type Request, transferOf } from "./protocol.js";

export interface Listener {
  onReply(reply: Reply): void;
  onLost(cause: unknown): void;
}

interface Port {
  post(request: Request): void;
  terminate(): void;
  /** Says whether Node is to stay alive for it. */
  hold?(isNeeded: boolean): void;
}

/** How long a worker waits for another load, in milliseconds. */
const IDLE_TIMEOUT = 1000;

const idle = new Map<Thread, ReturnType<typeof setTimeout>>();

export class Thread {
  readonly #href: string;
  readonly #port: Port;
  readonly #ended = new AbortController();
  #listener: Listener | undefined;

  /** An idle worker of this script, if there is one. As a new one does, it begins with `ready`. */
  static reuse(url: URL, listener: Listener): Thread | undefined {
    // The one that worked last, so that those which are not needed run out their time.
    const thread = [...idle.keys()].reverse().find((other) => other.#href === url.href);
    if (!thread) return undefined;
    thread.#stopIdling();
    thread.#listener = listener;
    thread.#port.hold?.(true);
    thread.post({ kind: "restart" });
    return thread;
  }

  constructor(url: URL, listener: Listener) {
    this.#href = url.href;
    this.#listener = listener;
    const own: Listener = {
      onReply: (reply) => (reply.kind === "holding" ? this.#watch(reply.lock) : this.#listener?.onReply(reply)),
      onLost: (cause) => this.#lost(cause),
    };
    this.#port = openInNode(url, own) ?? openInBrowser(url, own);
  }

  post(request: Request): void {
    this.#port.post(request);
  }

  release(): void {
    this.#listener = undefined;
    this.#port.hold?.(false);
    const timer = setTimeout(() => this.close(), IDLE_TIMEOUT);
    // In a browser it is a number.
    timer.unref?.();
    idle.set(this, timer);
  }

  close(): void {
    this.#stopIdling();
    this.#listener = undefined;
    this.#ended.abort();
    this.#port.terminate();
  }

  #stopIdling(): void {
    clearTimeout(idle.get(this));
    idle.delete(this);
  }

  #watch(lock: string): void {
    // The lock can come free before the worker's last messages have arrived.
    const wait = () => void setTimeout(() => this.#lost("it was ended from outside"), 250);
    globalThis.navigator?.locks?.request(lock, { signal: this.#ended.signal }, wait).catch(() => {});
  }

  #lost(cause: unknown): void {
    if (this.#ended.signal.aborted) return;
    const listener = this.#listener;
    this.close();
    listener?.onLost(cause);
  }
}

function openInNode(url: URL, { onReply, onLost }: Listener): Port | undefined {
  const [threads, urls] = [nodeModule("worker_threads"), nodeModule("url")];
  if (url.protocol !== "file:" || !threads || !urls) return undefined;
  // The parent's flags, such as --input-type, may not suit a worker. A test's DOM has a `URL` class of its own.
  const worker = new threads.Worker(new urls.URL(url.href), { execArgv: [] });
  worker.on("message", onReply).on("error", onLost);
  worker.on("exit", (code) => onLost(`exit code ${code}`));
  return {
    post: (request) => worker.postMessage(request, transferOf(request)),
    terminate: () => void worker.terminate(),
    hold: (isNeeded) => (isNeeded ? worker.ref() : worker.unref()),
  };
}

function openInBrowser(url: URL, { onReply, onLost }: Listener): Port {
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
    terminate() {
      worker.terminate();
      if (shim) URL.revokeObjectURL(shim);
    },
  };
}
