// One load from start to end: bytes to the worker, an asset back, objects into the scene.

import { makeError } from "../errors.js";
import { assetUrl } from "../init.js";
import { compileWasm } from "../modules.js";
import type { Store } from "../store.js";
import type { TrapGuard } from "../traps.js";
import type { LoadProgress } from "../types.js";
import { type Sink, SLICE_BYTES, writeMesh } from "../upload.js";
import { AssetReceiver } from "../wasm/core.js";
import { ASSET_ADVICE, Connection } from "./connection.js";
import { withWorkerSlot, yieldToEventLoop } from "./pace.js";
import { checkRequest, type LoadRequest } from "./request.js";
import { locateReference, open, type Source } from "./sources.js";

const modules = new Map<string, Promise<WebAssembly.Module>>();

/** Compiled once and shared by every worker. A failure is forgotten, so that the next load tries again. */
function compiled(name: string, beside: () => URL): Promise<WebAssembly.Module> {
  const url = assetUrl(name, beside);
  let module = modules.get(url.href);
  if (!module) {
    module = compileWasm(url, name, ASSET_ADVICE);
    modules.set(url.href, module);
    module.catch(() => modules.delete(url.href));
  }
  return module;
}

const readersModule = () => compiled("readers.wasm", () => new URL("./readers.wasm", import.meta.url));
const dracoModule = () => compiled("readers-draco.wasm", () => new URL("./readers-draco.wasm", import.meta.url));

export async function load(store: Store, source: unknown, options: unknown): Promise<number[]> {
  store.requireLive();
  const request = checkRequest(source, options);
  const controller = new AbortController();
  const { signal } = controller;
  const abort = () => controller.abort(request.signal?.reason);
  const aborted = new Promise<never>((_, reject) => signal.addEventListener("abort", () => reject(signal.reason)));
  if (request.signal?.aborted) abort();
  request.signal?.addEventListener("abort", abort);
  store.loads.add(controller);
  try {
    // Whatever the work is waiting for, an abort answers at once.
    return await Promise.race([aborted, new Load(request, signal, store.guard).run(store)]);
  } finally {
    store.loads.delete(controller);
    request.signal?.removeEventListener("abort", abort);
    // Stops a download that a failure has left running.
    controller.abort();
  }
}

class Load {
  readonly #request: LoadRequest;
  readonly #signal: AbortSignal;
  readonly #guard: TrapGuard;
  #lastProgress: LoadProgress | undefined;

  constructor(request: LoadRequest, signal: AbortSignal, guard: TrapGuard) {
    this.#guard = guard;
    this.#request = request;
    this.#signal = signal;
  }

  async run(store: Store): Promise<number[]> {
    const { input } = this.#request;
    this.#signal.throwIfAborted();
    const module = readersModule();
    const source = "location" in input ? await open(input.location, this.#signal) : undefined;
    return withWorkerSlot(async () => {
      this.#signal.throwIfAborted();
      const receiver = this.#guard.run(() => new AssetReceiver());
      const connection = new Connection();
      this.#signal.addEventListener("abort", () => {
        connection.replies.fail(this.#signal.reason);
        connection.close();
      });
      try {
        connection.send({ kind: "start", module: await module, hint: this.#request.hint });
        // Both at once, so that a failure in the worker is heard even while a download is stalled.
        await Promise.all([this.#receive(connection, receiver, source?.url), this.#sendModel(connection, source)]);
        connection.close(true);
        for (const warning of this.#guard.run(() => receiver.take_warnings())) this.#request.onWarning(warning);
        this.#progress("build", 1);
        this.#signal.throwIfAborted();
        const state = "state" in input ? input.state : undefined;

        const [first = 0, end = 0] = store.change((core) => receiver.add_to(core, state));
        return Array.from({ length: end - first }, (_, index) => first + index);
      } finally {
        connection.close();
        this.#guard.free(receiver);
      }
    });
  }

  async #sendModel(connection: Connection, source: Source | undefined): Promise<void> {
    const { input } = this.#request;
    this.#progress("download", 0);
    if (source) {
      // A compressed download is longer than its announced size.
      await this.#sendFile(connection, "", source, (sent) =>
        this.#progress("download", source.size && Math.min(sent / source.size, 0.99)),
      );
    } else if ("mesh" in input) {
      const sink: Sink = {
        begin: (...header) => connection.send({ kind: "begin", header }),
        append: (bytes) => connection.send({ kind: "slice", bytes: bytes.slice() }),
      };
      for (const _ of writeMesh(sink, input.mesh)) await this.#yieldToEventLoop();
    }
    connection.send({ kind: "end" });
  }

  async #sendFile(
    connection: Connection,
    uri: string,
    source: Source,
    onSent?: (bytes: number) => void,
  ): Promise<void> {
    connection.send({ kind: "file", uri, expected: source.size });
    let [slice, used, sent] = [await connection.emptySlice(), 0, 0];
    for await (const chunk of source.chunks) {
      for (let offset = 0; offset < chunk.length; ) {
        const count = Math.min(chunk.length - offset, SLICE_BYTES - used);
        slice.set(chunk.subarray(offset, offset + count), used);
        [offset, used, sent] = [offset + count, used + count, sent + count];
        if (used === SLICE_BYTES) {
          connection.send({ kind: "bytes", bytes: slice });
          [slice, used] = [await connection.emptySlice(), 0];
        }
        onSent?.(sent);
        await this.#yieldToEventLoop();
      }
    }
    connection.send({ kind: "bytes", bytes: slice.subarray(0, used) });
  }

  async #receive(connection: Connection, receiver: AssetReceiver, base: URL | undefined): Promise<void> {
    for (;;) {
      const reply = await connection.replies.take();
      await this.#yieldToEventLoop();
      if (reply.kind === "done") return;
      if (reply.kind === "failed") throw makeError(reply.code, reply.message);
      if (reply.kind === "asset") this.#guard.run(() => receiver.receive(reply.bytes));
      else if (reply.kind === "progress") {
        if (this.#lastProgress?.stage === "download") this.#progress("download", 1);
        this.#progress(reply.progress.stage, reply.progress.fraction);
      } else if (reply.kind === "needs") {
        if (reply.draco) connection.send({ kind: "draco", module: await dracoModule() });
        for (const uri of reply.uris) {
          const location = await locateReference(uri, this.#request.files, base);
          await this.#sendFile(connection, uri, await open(location, this.#signal));
        }
        connection.send({ kind: "end" });
      }
    }
  }

  async #yieldToEventLoop(): Promise<void> {
    await yieldToEventLoop();
    this.#signal.throwIfAborted();
  }

  #progress(stage: LoadProgress["stage"], fraction: number): void {
    const last = this.#lastProgress;
    if (this.#signal.aborted || (last?.stage === stage && fraction <= last.fraction)) return;
    this.#lastProgress = { stage, fraction };
    this.#request.onProgress({ stage, fraction });
  }
}
