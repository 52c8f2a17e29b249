// Packs a worker's pieces into messages that the page can take in a few milliseconds each.

import { SLICE_BYTES } from "../draft.js";
import { KEPT_SLICES, type Piece, type Reply } from "./protocol.js";

const PIECES_PER_MESSAGE = 2000;

export class Outbox {
  readonly #send: (reply: Reply) => void;
  /** Buffers that brought the file in. Using them again saves the operating system from paging in new ones. */
  readonly #spare: ArrayBufferLike[] = [];
  #pieces: Piece[] = [];
  #bytes: Uint8Array | undefined;
  #used = 0;

  constructor(send: (reply: Reply) => void) {
    this.#send = send;
  }

  /** Returns whether it kept the buffer. */
  recycle({ buffer }: Uint8Array): boolean {
    return buffer.byteLength === SLICE_BYTES && this.#spare.length < KEPT_SLICES && this.#spare.push(buffer) > 0;
  }

  add(piece: Piece): void {
    if (this.#pieces.push(piece) >= PIECES_PER_MESSAGE) this.flush();
  }

  /** `copy` fills its target with the array's bytes from an offset on. */
  addArray(field: number, length: number, copy: (offset: number, target: Uint8Array) => void): void {
    this.add({ kind: "begin", field, length });
    for (let offset = 0; offset < length; offset += SLICE_BYTES) {
      const size = Math.min(SLICE_BYTES, length - offset);
      if (this.#used + size > SLICE_BYTES) this.flush();
      this.#bytes ??= new Uint8Array(this.#spare.pop() ?? new ArrayBuffer(SLICE_BYTES));
      const start = this.#used;
      this.#used += size;
      copy(offset, this.#bytes.subarray(start, this.#used));
      this.add({ kind: "slice", field, start, end: this.#used });
    }
  }

  flush(): void {
    this.#send({ kind: "pieces", pieces: this.#pieces, bytes: this.#bytes ?? new Uint8Array(0) });
    [this.#pieces, this.#bytes, this.#used] = [[], undefined, 0];
  }
}
