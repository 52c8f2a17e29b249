// One load from start to end: bytes to the worker, pieces back, objects into the scene.

import { SLICE_BYTES, writeMesh } from "../draft.js";
import { makeError } from "../errors.js";
import { assetUrl } from "../init.js";
import { compileWasm } from "../platform.js";
import type { Store } from "../store.js";
import type { LoadProgress } from "../types.js";
import { Assembly } from "./assembly.js";
import { Connection } from "./connection.js";
import { breathe, withWorkerSlot } from "./pace.js";
import { checkRequest, type LoadRequest } from "./request.js";
import { locateReference, open, type Source } from "./sources.js";

const ADVICE = "Serve the package's dist folder whole, or say where its files are with the `assets` option of init()";

const modules = new Map<string, Promise<WebAssembly.Module>>();

/** Compiled once and shared by every worker. A failure is forgotten, so that the next load tries again. */
function compiled(url: URL): Promise<WebAssembly.Module> {
  let module = modules.get(url.href);
  if (!module) {
    module = compileWasm(url, ADVICE);
    modules.set(url.href, module);
    module.catch(() => modules.delete(url.href));
  }
  return module;
}

const readersModule = () => compiled(assetUrl("readers.wasm", () => new URL("./readers.wasm", import.meta.url)));
const dracoModule = () =>
  compiled(assetUrl("readers-draco.wasm", () => new URL("./readers-draco.wasm", import.meta.url)));

export async function load(store: Store, source: unknown, options: unknown): Promise<number[]> {
  store.core();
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
    return await Promise.race([aborted, new Load(request, signal).run(store)]);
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
  #lastProgress: LoadProgress | undefined;

  constructor(request: LoadRequest, signal: AbortSignal) {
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
      const [connection, assembly] = [new Connection(), new Assembly()];
      this.#signal.addEventListener("abort", () => {
        connection.replies.fail(this.#signal.reason);
        connection.close();
      });
      try {
        connection.send({ kind: "start", module: await module, hint: this.#request.hint });
        // Both at once, so that a failure in the worker is heard even while a download is stalled.
        const [warnings] = await Promise.all([
          this.#receive(connection, assembly, source?.url),
          this.#sendModel(connection, source),
        ]);
        connection.close(true);
        for (const warning of warnings) this.#request.onWarning(warning);
        this.#progress("build", 1);
        this.#signal.throwIfAborted();
        return assembly.commit(store, "state" in input ? input.state : undefined);
      } finally {
        connection.close();
        assembly.free();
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
      const sink = {
        begin: (field: number, length: number) => connection.send({ kind: "begin", field, length }),
        append: (field: number, bytes: Uint8Array) => connection.send({ kind: "slice", field, bytes: bytes.slice() }),
      };
      for (const _ of writeMesh(sink, input.mesh)) await this.#breathe();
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
        await this.#breathe();
      }
    }
    connection.send({ kind: "bytes", bytes: slice.subarray(0, used) });
  }

  /** Returns the warnings. */
  async #receive(connection: Connection, assembly: Assembly, base: URL | undefined): Promise<string[]> {
    for (;;) {
      const reply = await connection.replies.take();
      await this.#breathe();
      if (reply.kind === "done") return reply.warnings;
      if (reply.kind === "failed") throw makeError(reply.code, reply.message);
      if (reply.kind === "pieces") assembly.take(reply.pieces, reply.bytes);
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

  async #breathe(): Promise<void> {
    await breathe();
    this.#signal.throwIfAborted();
  }

  #progress(stage: LoadProgress["stage"], fraction: number): void {
    const last = this.#lastProgress;
    if (this.#signal.aborted || (last?.stage === stage && fraction <= last.fraction)) return;
    this.#lastProgress = { stage, fraction };
    this.#request.onProgress({ stage, fraction });
  }
}
