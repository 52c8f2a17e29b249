// Cuts an asset's stream into messages that the page can take in a few milliseconds each.

import { SLICE_BYTES } from "../upload.js";
import { KEPT_SLICES, type Reply } from "./protocol.js";

export class SliceWriter {
  readonly #send: (reply: Reply) => void;
  /** Buffers that brought the file in. Using them again saves the operating system from paging in new ones. */
  readonly #spare: ArrayBufferLike[] = [];
  #bytes: Uint8Array | undefined;
  #used = 0;

  constructor(send: (reply: Reply) => void) {
    this.#send = send;
  }

  /** Returns whether it kept the buffer. */
  recycle({ buffer }: Uint8Array): boolean {
    return buffer.byteLength === SLICE_BYTES && this.#spare.length < KEPT_SLICES && this.#spare.push(buffer) > 0;
  }

  write(bytes: Uint8Array): void {
    for (let offset = 0; offset < bytes.length; ) {
      this.#bytes ??= new Uint8Array(this.#spare.pop() ?? new ArrayBuffer(SLICE_BYTES));
      const count = Math.min(bytes.length - offset, SLICE_BYTES - this.#used);
      this.#bytes.set(count === bytes.length ? bytes : bytes.subarray(offset, offset + count), this.#used);
      offset += count;
      this.#used += count;
      if (this.#used === SLICE_BYTES) this.flush();
    }
  }

  flush(): void {
    if (this.#bytes) this.#send({ kind: "asset", bytes: this.#bytes.subarray(0, this.#used) });
    [this.#bytes, this.#used] = [undefined, 0];
  }
}
