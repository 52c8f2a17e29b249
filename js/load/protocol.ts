// The messages between a load and its worker. They are private to one build of the package, not a format.

import type { ErrorCode } from "../errors.js";
import type { LoadProgress } from "../types.js";

import type { Sink } from "../upload.js";
import type { FileFormat, ReaderModule } from "../wasm/readers.js";

export const FORMATS: readonly FileFormat[] = ["stl", "obj", "ply", "gltf", "3mf", "las", "xyz"];

/** A worker keeps this many of the buffers that bring a file in, to carry the result out, and sends the others back. */
export const KEPT_SLICES = 28;

export type Request =
  /** To a worker that has finished a load, before the next. */
  | { kind: "restart" }
  | { kind: "start"; hint: FileFormat | undefined; textures: boolean; allPrimitives: boolean; unit: string | undefined }
  /** After `start`, and again after a `needs` that names another. */
  | { kind: "reader"; reader: ReaderModule; module: WebAssembly.Module }
  /** The model, and after a `needs` each file that it refers to. */
  | { kind: "file"; uri: string; expected: number }
  | { kind: "bytes"; bytes: Uint8Array }
  /** A caller's arrays, in place of a file. */
  | { kind: "begin"; header: Parameters<Sink["begin"]> }
  | { kind: "slice"; bytes: Uint8Array }
  | { kind: "end" }
  /** The answer to a `resource-request`: the whole file, or why it is not to be had. */
  | { kind: "resource"; uri: string; bytes: Uint8Array<ArrayBuffer> }
  | { kind: "resource-failed"; uri: string; reason: string };

export type Reply =
  /** Every build begins with this, so that another's worker can be told. */
  | { kind: "ready"; build?: string }
  | { kind: "holding"; lock: string }
  | { kind: "spare"; bytes: Uint8Array }
  | { kind: "needs"; uris: string[]; reader: ReaderModule | undefined }
  /** A file that the model can do without. */
  | { kind: "resource-request"; uri: string }
  /** `bytes` has each pixel's alpha, or is empty. */
  | { kind: "image"; source: number; bitmap: ImageBitmap; bytes: Uint8Array }
  /** That of the model as it will come, where its file states one. */
  | { kind: "unit"; unit: string }
  | { kind: "warning"; message: string }
  | { kind: "progress"; progress: LoadProgress }
  /** The next part of the asset's stream, which only Rust reads. */
  | { kind: "asset"; bytes: Uint8Array }
  /** With the bytes of WebAssembly memory that the thread has by now. */
  | { kind: "done"; memory: number }
  | { kind: "failed"; code: ErrorCode; message: string };

/** A message's bytes and bitmap are its own, and move with it. */
export const transferOf = (message: Request | Reply): ArrayBuffer[] => [
  ...("bytes" in message ? [message.bytes.buffer as ArrayBuffer] : []),
  // Node's types know no bitmaps, and it never gets one.
  ...("bitmap" in message ? [message.bitmap as unknown as ArrayBuffer] : []),
];

/** Messages that have come and not been taken yet. */
export class MessageQueue<Message> {
  readonly #messages: Message[] = [];
  #wake: (() => void) | undefined;
  #failure: { reason: unknown } | undefined;

  put(message: Message): void {
    this.#messages.push(message);
    this.#wake?.();
  }

  /** Makes `take` reject, once the messages that came before are taken. */
  fail(reason: unknown): void {
    this.#failure ??= { reason };
    this.#wake?.();
  }

  async take(): Promise<Message> {
    while (this.#messages.length === 0) {
      if (this.#failure) throw this.#failure.reason;
      await new Promise<void>((resolve) => {
        this.#wake = resolve;
      });
    }
    return this.#messages.shift() as Message;
  }
}
