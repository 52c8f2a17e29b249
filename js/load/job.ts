// The reading side of one load. It runs in a worker, or on the page's thread where workers are forbidden.

import { Field } from "../draft.js";
import { makeError, messageOf, RaypickError } from "../errors.js";
import * as dracoReaders from "../wasm/draco.js";
import * as plainReaders from "../wasm/readers.js";
import { Outbox } from "./outbox.js";
import type { Inbox, Reply, Request } from "./protocol.js";

type Readers = typeof plainReaders;

const MESH_FIELDS = [Field.singles, Field.indices, Field.colors, Field.polygons];
const TREE_FIELDS = [Field.nodes, Field.order];

export async function runJob(inbox: Inbox<Request>, send: (reply: Reply) => void): Promise<void> {
  const job = new Job(send);
  try {
    while (!job.take(await inbox.take()));
  } catch (error) {
    // Anything else is the engine running out of memory, or a codec giving up on a broken stream.
    const code = error instanceof RaypickError ? error.code : error instanceof RangeError ? "too-large" : "bad-file";
    const message = error instanceof RaypickError ? error.message : `the model could not be read: ${messageOf(error)}`;
    // What would be a caller's mistake in arrays is a fault of the file.
    send({ kind: "failed", code: code === "invalid-argument" && !job.hasArrays ? "bad-file" : code, message });
  } finally {
    job.free();
  }
}

class Job {
  readonly #send: (reply: Reply) => void;
  readonly #outbox: Outbox;
  #hint = -1;
  #reader: plainReaders.Reader | undefined;
  #draft: plainReaders.Draft | undefined;
  #hasAsked = false;

  constructor(send: (reply: Reply) => void) {
    this.#send = send;
    this.#outbox = new Outbox(send);
  }

  get hasArrays(): boolean {
    return this.#draft !== undefined;
  }

  /** Returns whether the job is done. */
  take(request: Request): boolean {
    const reader = this.#reader as plainReaders.Reader;
    switch (request.kind) {
      case "start":
        this.#hint = request.hint;
        this.#use(plainReaders, request.module);
        break;
      case "draco": {
        const model = reader.model_bytes();
        const next = this.#use(dracoReaders, request.module);
        next.begin_file("", model.length);
        next.append(model);
        break;
      }
      case "file":
        reader.begin_file(request.uri, request.expected);
        break;
      case "bytes":
        reader.append(request.bytes);
        if (!this.#outbox.recycle(request.bytes)) this.#send({ kind: "spare", bytes: request.bytes });
        break;
      case "begin":
        this.#draft ??= new plainReaders.Draft();
        this.#draft.begin(request.field, request.length);
        break;
      case "slice":
        this.#draft?.append(request.field, request.bytes);
        this.#outbox.recycle(request.bytes);
        break;
      case "end":
        return this.#finish(reader);
    }
    return false;
  }

  free(): void {
    this.#reader?.free();
    this.#draft?.free();
  }

  #use(readers: Readers, module: WebAssembly.Module): plainReaders.Reader {
    // The synchronous form keeps two jobs on one thread from making an instance each.
    readers.initSync({ module });
    readers.start(makeError);
    this.#reader?.free();
    this.#reader = new readers.Reader(this.#hint);
    return this.#reader;
  }

  #finish(reader: plainReaders.Reader): boolean {
    if (!this.#draft && !this.#hasAsked) {
      this.#hasAsked = true;
      const [draco, ...uris] = reader.needs();
      if (draco || uris.length > 0) {
        this.#send({ kind: "needs", uris, draco });
        return false;
      }
    }
    const progress = (stage: "parse" | "build", fraction: number) =>
      this.#send({ kind: "progress", progress: { stage, fraction } });
    let warnings: string[] = [];
    progress("parse", 0);
    if (this.#draft) reader.adopt(this.#draft);
    else warnings = reader.parse((fraction: number) => progress("parse", fraction));
    progress("parse", 1);

    const parts = reader.parts_left();
    for (let part = 0; part < parts; part++) {
      if (part % Math.ceil(parts / 50) === 0) progress("build", part / parts);
      this.#sendPart(reader);
    }
    for (let index = 0; index < reader.placement_count(); index++) {
      const [part, name, rgb, transform] = reader.placement(index);
      const color = rgb < 0 ? undefined : `#${rgb.toString(16).padStart(6, "0")}`;
      this.#outbox.add({ kind: "placement", placement: { part, name, color, transform: Array.from(transform) } });
    }
    this.#outbox.flush();
    this.#send({ kind: "done", warnings });
    return true;
  }

  /** The mesh leaves before the tree is built, so that the page copies the one while this builds the other. */
  #sendPart(reader: plainReaders.Reader): void {
    const sendArrays = (fields: number[]) => {
      for (const field of fields) {
        const length = reader.field_length(field);
        if (length !== undefined)
          this.#outbox.addArray(field, length, (offset, target) => reader.copy_field(field, offset, target));
      }
    };
    const groups = reader.next_part().map(([name, start, count]) => ({ name, start, count }));
    this.#outbox.add({ kind: "part", groups });
    sendArrays(MESH_FIELDS);
    const summary = Array.from(reader.build());
    sendArrays(TREE_FIELDS);
    this.#outbox.add({ kind: "built", summary });
  }
}
