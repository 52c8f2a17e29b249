// The messages between a load and its worker. They are private to one build of the package, not a format.

import type { ErrorCode } from "../errors.js";
import type { Group } from "../store.js";
import type { LoadProgress } from "../types.js";

export const FORMATS = ["stl", "obj", "ply", "gltf"];

/** A worker keeps this many of the buffers that bring a file in, to carry the result out, and sends the others back. */
export const KEPT_SLICES = 28;

export type Request =
  | { kind: "start"; module: WebAssembly.Module; hint: number }
  /** The model, and after a `needs` each file that it refers to. */
  | { kind: "file"; uri: string; expected: number }
  | { kind: "bytes"; bytes: Uint8Array }
  /** A caller's arrays, in place of a file. */
  | { kind: "begin"; field: number; length: number }
  | { kind: "slice"; field: number; bytes: Uint8Array }
  | { kind: "draco"; module: WebAssembly.Module }
  | { kind: "end" };

/** One step in putting a part together. Many small parts share one message. */
export type Piece =
  | { kind: "part"; groups: Group[] }
  | { kind: "begin"; field: number; length: number }
  | { kind: "slice"; field: number; start: number; end: number }
  | { kind: "built"; summary: number[] }
  | { kind: "placement"; placement: Placement };

export interface Placement {
  part: number;
  name: string;
  color: string | undefined;
  transform: number[];
}

export type Reply =
  | { kind: "ready" }
  | { kind: "holding"; lock: string }
  | { kind: "spare"; bytes: Uint8Array }
  | { kind: "needs"; uris: string[]; draco: boolean }
  | { kind: "progress"; progress: LoadProgress }
  | { kind: "pieces"; pieces: Piece[]; bytes: Uint8Array }
  | { kind: "done"; warnings: string[] }
  | { kind: "failed"; code: ErrorCode; message: string };

/** A message's bytes are its own, and move with it. */
export const transferOf = (message: Request | Reply): ArrayBuffer[] =>
  "bytes" in message ? [message.bytes.buffer as ArrayBuffer] : [];

/** Messages that have come and not been taken yet. */
export class Inbox<Message> {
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
