// The reading side of one load. It runs in a worker, or on the page's thread where workers are forbidden.

import { makeError, messageOf, type RaypickError } from "../errors.js";
import { host, TrapGuard } from "../traps.js";
import * as dracoReaders from "../wasm/draco.js";
import * as gltfReaders from "../wasm/gltf.js";
import * as lasReaders from "../wasm/las.js";
import * as plainReaders from "../wasm/readers.js";
import * as threeMfReaders from "../wasm/three-mf.js";
import { Decoder } from "./decoder.js";
import type { MessageQueue, Reply, Request } from "./protocol.js";
import { ResourceRequests } from "./resource-requests.js";
import { SliceWriter } from "./slice-writer.js";

/** What a job uses of any module. */
type Readers = Pick<typeof plainReaders, "Reader" | "start" | "image_size"> & {
  initSync(options: { module: WebAssembly.Module }): { memory: WebAssembly.Memory };
};

const GLUE: Record<plainReaders.ReaderModule, Readers> = {
  plain: plainReaders,
  gltf: gltfReaders,
  draco: dracoReaders,
  "3mf": threeMfReaders,
  las: lasReaders,
};

const MICRONS = new Map(
  Object.entries({ micron: 1, millimeter: 1e3, centimeter: 1e4, inch: 25_400, foot: 304_800, meter: 1e6 }),
);

/** Of each module of the readers that this thread has run. They outlast a job. */
const memories = new Set<WebAssembly.Memory>();

export async function runJob(queue: MessageQueue<Request>, send: (reply: Reply) => void): Promise<void> {
  const job = new Job(send, new ResourceRequests(queue, send));
  try {
    for (;;) {
      // The queue fails when the load has ended early.
      const request = await queue.take().catch(() => undefined);
      if (!request) break;
      if (job.take(request)) return await job.finish();
    }
  } catch (thrown) {
    const { code, message } = job.errorFor(thrown);
    send({ kind: "failed", code, message });
  } finally {
    job.free();
  }
}

class Job {
  readonly #send: (reply: Reply) => void;
  readonly #slices: SliceWriter;
  readonly #resources: ResourceRequests;
  readonly #guard = new TrapGuard();
  #hint: plainReaders.FileFormat | undefined;
  #reader: plainReaders.Reader | undefined;
  #upload: plainReaders.MeshUpload | undefined;
  #module: plainReaders.ReaderModule = "plain";
  #textures = false;
  #allPrimitives = false;
  #unit: string | undefined;
  #needs: plainReaders.NeedsRecord | undefined;

  constructor(send: (reply: Reply) => void, resources: ResourceRequests) {
    this.#resources = resources;
    this.#send = send;
    this.#slices = new SliceWriter(send);
  }

  /** Returns whether all has come that the model cannot do without. */
  take(request: Request): boolean {
    const reader = this.#reader as plainReaders.Reader;
    switch (request.kind) {
      case "start":
        this.#hint = request.hint;
        this.#textures = request.textures;
        this.#allPrimitives = request.allPrimitives;
        this.#unit = request.unit;
        break;
      case "reader":
        this.#use(request.reader, request.module);
        break;
      case "file":
        reader.begin_file(request.uri, request.expected);
        break;
      case "bytes":
        reader.append(request.bytes);
        if (!this.#slices.recycle(request.bytes)) this.#send({ kind: "spare", bytes: request.bytes });
        break;
      case "begin":
        this.#upload ??= new plainReaders.MeshUpload();
        this.#upload.begin(...request.header);
        break;
      case "slice":
        this.#upload?.append(request.bytes);
        this.#slices.recycle(request.bytes);
        break;
      case "end":
        return this.#hasAll(reader);
    }
    return false;
  }

  /** For what `take` has thrown. */
  errorFor(thrown: unknown): RaypickError {
    const error = this.#guard.errorFor(thrown);
    // The engine could not give an instance or a buffer its memory.
    if (thrown instanceof RangeError) return makeError("too-large", `the model could not be read: ${thrown.message}`);
    // What would be a caller's mistake in arrays is a fault of the file.
    return error.code === "invalid-argument" && !this.#upload ? makeError("bad-file", error.message) : error;
  }

  free(): void {
    this.#guard.free(this.#reader);
    this.#guard.free(this.#upload);
  }

  /** The new reader takes the model over from the last. */
  #use(name: plainReaders.ReaderModule, module: WebAssembly.Module): void {
    const [readers, model] = [GLUE[name], this.#reader?.model_bytes()];
    // The synchronous form keeps two jobs on one thread from making an instance each.
    memories.add(readers.initSync({ module }).memory);
    readers.start(host);
    this.#guard.free(this.#reader);
    [this.#module, this.#reader] = [name, new readers.Reader(this.#hint, this.#textures, this.#allPrimitives)];
    if (!model) return;
    this.#reader.begin_file("", model.length);
    this.#reader.append(model);
  }

  #hasAll(reader: plainReaders.Reader): boolean {
    if (this.#upload || this.#needs) return true;
    const needs = reader.needs();
    const other = needs.module === this.#module ? undefined : needs.module;
    // Only glTF's own reader can tell what else a glTF needs.
    if (other !== "gltf") this.#needs = needs;
    if (!other && needs.uris.length === 0) return true;
    this.#send({ kind: "needs", uris: needs.uris, reader: other });
    return false;
  }

  async finish(): Promise<void> {
    const reader = this.#reader as plainReaders.Reader;
    const sink = {
      parsed: (fraction: number) => this.#send({ kind: "progress", progress: { stage: "parse", fraction } }),
      built: (fraction: number) => this.#send({ kind: "progress", progress: { stage: "build", fraction } }),
      write: (bytes: Uint8Array) => this.#slices.write(bytes),
    };
    let decoding: Promise<unknown> | undefined;
    if (this.#upload) {
      sink.parsed(0);
      plainReaders.send_upload(this.#upload, sink);
    } else {
      await this.#addFiles(reader, this.#needs?.optional_uris ?? []);
      sink.parsed(0);
      await this.#addFiles(reader, this.#read(reader, sink), "material library");
      reader.apply_libraries();
      this.#convert(reader);
      // The page fetches images while the trees are built.
      if (this.#textures) decoding = this.#decodeImages(reader);
      reader.send(sink);
    }
    this.#slices.flush();
    await decoding;
    this.#send({ kind: "done", memory: [...memories].reduce((sum, { buffer }) => sum + buffer.byteLength, 0) });
  }

  #read(reader: plainReaders.Reader, sink: Parameters<plainReaders.Reader["read"]>[0]): string[] {
    try {
      return reader.read(sink);
    } catch (thrown) {
      // LAZ's decoder trusts what it has decoded so far, so damage that no check can see may end in a trap.
      if (this.#module !== "las" || this.#guard.errorFor(thrown).code !== "internal") throw thrown;
      throw makeError("bad-file", "the LAZ's compressed points are damaged");
    }
  }

  /** Brings a model that states its unit to the one that is asked for. */
  #convert(reader: plainReaders.Reader): void {
    const own = reader.unit();
    if (own === undefined) return;
    const [from, to] = [MICRONS.get(own), MICRONS.get(this.#unit ?? "")];
    if (from && to) reader.scale(from / to);
    else if (to)
      this.#send({ kind: "warning", message: `the model was not scaled: ${JSON.stringify(own)} is no unit` });
    this.#send({ kind: "unit", unit: (from && this.#unit) || own });
  }

  /** Gives the reader those that can be had. Without a `kind`, it is the reader that warns of the others. */
  async #addFiles(reader: plainReaders.Reader, uris: string[], kind?: string): Promise<void> {
    for (const [uri, file] of uris.map((uri) => [uri, this.#resources.file(uri)] as const)) {
      const bytes = await file.catch((reason) => {
        const message = `the ${kind} ${JSON.stringify(uri.slice(0, 200))} was left out: ${messageOf(reason)}`;
        if (kind) this.#send({ kind: "warning", message });
      });
      if (!bytes) continue;
      reader.begin_file(uri, bytes.length);
      reader.append(bytes);
    }
  }

  #decodeImages(reader: plainReaders.Reader): Promise<unknown> {
    const choices = new Map<number, plainReaders.ImageRecord[]>();
    for (let image = reader.pop_image(); image; image = reader.pop_image()) {
      choices.set(image.source, [image, ...(choices.get(image.source) ?? [])]);
    }
    const [maps, channels] = [new Set(reader.alpha_sources(true)), new Set(reader.alpha_sources(false))];
    const decoder = new Decoder(this.#resources, this.#send, (bytes) => GLUE[this.#module].image_size(bytes));
    const useOf = (source: number) => (maps.has(source) ? "map" : channels.has(source) ? "channel" : "none");
    return Promise.all([...choices].reverse().map(([source, images]) => decoder.decode(images, useOf(source))));
  }
}
