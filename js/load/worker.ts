// The worker's entry point. It is bundled with all that it imports, so that bundlers can copy it as a plain file.

import { nodeModule } from "../platform.js";
import { SCRIPT_BUILD } from "../wasm/build-id.js";
import { runJob } from "./job.js";
import { MessageQueue, type Reply, type Request, transferOf } from "./protocol.js";

const queue = new MessageQueue<Request>();
const port = (nodeModule("worker_threads")?.parentPort ?? globalThis) as unknown as MessagePort;
const send = (reply: Reply) => port.postMessage(reply, transferOf(reply));

function beginJob(): void {
  runJob(queue, send);
  send({ kind: "ready", build: SCRIPT_BUILD });
}

port.addEventListener("message", ({ data }: MessageEvent<Request>) =>
  data.kind === "restart" ? beginJob() : queue.put(data),
);
beginJob();

// No event tells a page that its worker was killed, but a lock that the worker holds then comes free.
const lock = `raypick-${Math.random()}`;
globalThis.navigator?.locks?.request(lock, () => new Promise(() => send({ kind: "holding", lock }))).catch(() => {});
