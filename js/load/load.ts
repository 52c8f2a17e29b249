// One load from start to end: bytes to the worker, an asset back, objects into the scene.

import { makeError } from "../errors.js";
import { yieldToEventLoop } from "../pace.js";
import { adopted } from "../pixels.js";
import type { Store } from "../store.js";
import { decoding, withTexture } from "../texture.js";
import type { TrapGuard } from "../traps.js";
import type { LoadProgress } from "../types.js";
import { type Sink, SLICE_BYTES, writeMesh } from "../upload.js";
import { AssetReceiver, ImageCore } from "../wasm/core.js";
import type { ReaderModule } from "../wasm/readers.js";
import { Connection } from "./connection.js";
import { readAhead } from "./download.js";
import { compileReader, likelyReader, prefetchReader } from "./reader-modules.js";
import { openReference } from "./references.js";
import { checkRequest, type LoadRequest } from "./request.js";
import { ResourceLoader } from "./resource-loader.js";
import { Slot } from "./slots.js";
import { type Access, open } from "./sources.js";
import { peek, type Source } from "./streams.js";
import { noteUnit } from "./units.js";

/** So many bytes of the smallest meshes take a few milliseconds to receive. */
const PIECE_BYTES = 1 << 18;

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
  readonly #access: Access;
  readonly #slot = new Slot();
  #lastProgress: LoadProgress | undefined;
  #unit: string | undefined;

  constructor(request: LoadRequest, signal: AbortSignal, guard: TrapGuard) {
    this.#guard = guard;
    this.#request = request;
    this.#signal = signal;
    this.#access = { signal, fetch: request.fetch };
  }

  async run(store: Store): Promise<number[]> {
    const { input, hint } = this.#request;
    this.#signal.throwIfAborted();
    if ("location" in input && input.location instanceof URL) prefetchReader(input.location, hint);
    const opened = "location" in input ? await open(input.location, this.#access) : undefined;
    // A later look at the first chunk would end the read-ahead, before the reader and the worker have come.
    const ahead = opened?.isRemote ? readAhead(await peek(opened)) : undefined;
    try {
      await this.#slot.take(ahead?.downloaded, this.#signal);
      return await this.#read(store, ahead ?? opened);
    } finally {
      this.#slot.release();
    }
  }

  async #read(store: Store, source: Source | undefined): Promise<number[]> {
    const { input } = this.#request;
    this.#signal.throwIfAborted();
    const receiver = this.#guard.run(() => new AssetReceiver());
    const connection = new Connection();
    this.#signal.addEventListener("abort", () => {
      connection.replies.fail(this.#signal.reason);
      connection.close();
    });
    try {
      // Sending goes on beside receiving, so that a failure in the worker is heard even while a download is stalled.
      this.#sendModel(connection, source).catch((error) => connection.replies.fail(error));
      await this.#receive(connection, receiver, source?.url);
      for (const warning of this.#guard.run(() => receiver.take_warnings())) this.#request.onWarning(warning);
      this.#guard.run(() => receiver.finish("state" in input ? input.state : undefined, this.#request.followsSides));
      while (store.ask((core) => receiver.step(core))) await this.#yieldToEventLoop();
      const texture = "mesh" in input && input.texture ? await (decoding(input.texture) ?? input.texture) : undefined;
      await this.#yieldToEventLoop();
      this.#progress("build", 1);
      this.#signal.throwIfAborted();
      connection.close(true);
      const join = () => store.change((core) => receiver.join(core));
      if (texture) return [withTexture(store, texture, () => join()[0] as number)];
      const [first = 0, end = 0] = join();
      if (this.#unit !== undefined) noteUnit(store, { unit: this.#unit, first, end }, this.#request.onWarning);
      return Array.from({ length: end - first }, (_, index) => first + index);
    } finally {
      connection.close();
      this.#guard.free(receiver);
    }
  }

  async #sendModel(connection: Connection, source: Source | undefined): Promise<void> {
    const { input } = this.#request;
    this.#progress("download", 0);
    if (source) {
      const send = async () => {
        const whole = await peek(source);
        await this.#start(connection, likelyReader(whole.start));
        await this.#sendFile(connection, "", whole, (fraction) => this.#progress("download", fraction));
      };
      // After a failure, nothing else would close the file.
      await (source.isRemote ? this.#slot.during(send) : send()).finally(() => void source.chunks.return());
    } else if ("mesh" in input) {
      await this.#start(connection, "plain");
      const sink: Sink = {
        begin: (...header) => connection.send({ kind: "begin", header }),
        append: (bytes) => connection.send({ kind: "slice", bytes: bytes.slice() }),
      };
      for (const _ of writeMesh(sink, input.mesh)) await this.#yieldToEventLoop();
    }
    connection.send({ kind: "end" });
  }

  async #start(connection: Connection, reader: ReaderModule): Promise<void> {
    await Promise.all([compileReader(reader), connection.ready]);
    connection.send({
      kind: "start",
      hint: this.#request.hint,
      textures: this.#request.textures,
      allPrimitives: this.#request.allPrimitives,
      unit: this.#request.unit,
    });
    await this.#sendReader(connection, reader);
  }

  async #sendReader(connection: Connection, reader: ReaderModule): Promise<void> {
    connection.send({ kind: "reader", reader, module: await compileReader(reader) });
  }

  async #sendReferences(
    connection: Connection,
    uris: string[],
    reader: ReaderModule | undefined,
    base: URL | undefined,
  ): Promise<void> {
    if (reader) await this.#sendReader(connection, reader);
    for (const uri of uris) {
      this.#signal.throwIfAborted();
      await this.#sendFile(connection, uri, await openReference(uri, base, this.#request.files, this.#access));
    }
    connection.send({ kind: "end" });
  }

  /** `onSent` hears of shares below 1, and only as long as the file's size can be believed. */
  async #sendFile(
    connection: Connection,
    uri: string,
    source: Source,
    onSent?: (fraction: number) => void,
  ): Promise<void> {
    connection.send({ kind: "file", uri, expected: source.size });
    let [slice, used, sent] = [await connection.emptySlice(), 0, 0];
    let isSizeTrue: boolean | undefined;
    for await (const chunk of source.chunks) {
      isSizeTrue ??= source.isSizeTrue?.(chunk) ?? true;
      isSizeTrue &&= sent + chunk.length <= source.size;
      for (let offset = 0; offset < chunk.length; ) {
        const count = Math.min(chunk.length - offset, SLICE_BYTES - used);
        slice.set(chunk.subarray(offset, offset + count), used);
        [offset, used, sent] = [offset + count, used + count, sent + count];
        if (used === SLICE_BYTES) {
          connection.send({ kind: "bytes", bytes: slice });
          [slice, used] = [await connection.emptySlice(), 0];
        }
        if (isSizeTrue && sent < source.size) onSent?.(sent / source.size);
        await this.#yieldToEventLoop();
      }
    }
    connection.send({ kind: "bytes", bytes: slice.subarray(0, used) });
  }

  async #receive(connection: Connection, receiver: AssetReceiver, base: URL | undefined): Promise<void> {
    const resources = new ResourceLoader(base, this.#request.files, this.#access);
    for (;;) {
      const reply = await connection.replies.take();
      await this.#yieldToEventLoop();
      if (reply.kind === "done") return;
      if (reply.kind === "failed") throw makeError(reply.code, reply.message);
      if (reply.kind === "asset") await this.#copy(reply.bytes, receiver);
      else if (reply.kind === "unit") this.#unit = reply.unit;
      else if (reply.kind === "warning") this.#request.onWarning(reply.message);
      else if (reply.kind === "resource-request") {
        this.#slot.during(async () => connection.send(await resources.fetch(reply.uri)));
      } else if (reply.kind === "image") {
        const bitmap = await adopted(reply.bitmap);
        this.#guard.run(() => receiver.add_image(reply.source, new ImageCore(bitmap, reply.bytes)));
      } else if (reply.kind === "progress") {
        if (this.#lastProgress?.stage === "download") this.#progress("download", 1);
        this.#progress(reply.progress.stage, reply.progress.fraction);
      } else if (reply.kind === "needs") {
        this.#slot
          .during(() => this.#sendReferences(connection, reply.uris, reply.reader, base))
          .catch((error) => connection.replies.fail(error));
      }
    }
  }

  async #copy(bytes: Uint8Array, receiver: AssetReceiver): Promise<void> {
    for (let start = 0; start < bytes.length; start += PIECE_BYTES) {
      this.#guard.run(() => receiver.receive(bytes.subarray(start, start + PIECE_BYTES)));
      await this.#yieldToEventLoop();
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
