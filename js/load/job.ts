// The reading side of one load. It runs in a worker, or on the page's thread where workers are forbidden.

import { makeError, type RaypickError } from "../errors.js";
import { host, TrapGuard } from "../traps.js";
import * as dracoReaders from "../wasm/draco.js";
import * as plainReaders from "../wasm/readers.js";
import * as threeMfReaders from "../wasm/three-mf.js";
import { Outbox } from "./outbox.js";
import type { Inbox, Reply, Request } from "./protocol.js";

type Readers = typeof plainReaders;

/** Of each flavour of the readers that this thread has run. They outlast a job. */
const memories = new Set<WebAssembly.Memory>();

export async function runJob(inbox: Inbox<Request>, send: (reply: Reply) => void): Promise<void> {
  const job = new Job(send);
  try {
    for (;;) {
      // The inbox fails when the load has ended early.
      const request = await inbox.take().catch(() => undefined);
      if (!request || job.take(request)) break;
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
  readonly #outbox: Outbox;
  readonly #guard = new TrapGuard();
  #hint: plainReaders.FileFormat | undefined;
  #reader: plainReaders.Reader | undefined;
  #upload: plainReaders.MeshUpload | undefined;
  #hasAsked = false;

  constructor(send: (reply: Reply) => void) {
    this.#send = send;
    this.#outbox = new Outbox(send);
  }

  /** Returns whether the job is done. */
  take(request: Request): boolean {
    const reader = this.#reader as plainReaders.Reader;
    switch (request.kind) {
      case "start":
        this.#hint = request.hint;
        this.#use(plainReaders, request.module);
        break;
      case "3mf":
      case "draco": {
        const model = reader.model_bytes();
        const next = this.#use(request.kind === "draco" ? dracoReaders : threeMfReaders, request.module);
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
        this.#upload ??= new plainReaders.MeshUpload();
        this.#upload.begin(...request.header);
        break;
      case "slice":
        this.#upload?.append(request.bytes);
        this.#outbox.recycle(request.bytes);
        break;
      case "end":
        return this.#finish(reader);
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

  #use(readers: Readers, module: WebAssembly.Module): plainReaders.Reader {
    // The synchronous form keeps two jobs on one thread from making an instance each.
    memories.add(readers.initSync({ module }).memory);
    readers.start(host);
    this.#guard.free(this.#reader);
    this.#reader = new readers.Reader(this.#hint);
    return this.#reader;
  }

  #finish(reader: plainReaders.Reader): boolean {
    if (!this.#upload && !this.#hasAsked) {
      this.#hasAsked = true;
      if (reader.is_3mf()) {
        this.#send({ kind: "needs-3mf" });
        return false;
      }
      const { draco, uris } = reader.needs();
      if (draco || uris.length > 0) {
        this.#send({ kind: "needs", uris, draco });
        return false;
      }
    }
    const sink = {
      parsed: (fraction: number) => this.#send({ kind: "progress", progress: { stage: "parse", fraction } }),
      built: (fraction: number) => this.#send({ kind: "progress", progress: { stage: "build", fraction } }),
      write: (bytes: Uint8Array) => this.#outbox.write(bytes),
    };
    sink.parsed(0);
    if (this.#upload) plainReaders.send_upload(this.#upload, sink);
    else reader.send(sink);
    this.#outbox.flush();
    this.#send({ kind: "done", memory: [...memories].reduce((sum, { buffer }) => sum + buffer.byteLength, 0) });
    return true;
  }
}
