// Fetches the files that a model can do without: its images and material libraries.

import { messageOf } from "../errors.js";
import { yieldToEventLoop } from "../pace.js";
import type { GivenFiles } from "./given-files.js";
import type { Request } from "./protocol.js";
import { openReference } from "./references.js";
import type { Access } from "./sources.js";
import { StallWatch } from "./stalls.js";
import type { Source } from "./streams.js";

/** As many as a browser has connections for a host. */
const MOST_AT_ONCE = 6;
/** For all of one model's. */
const MOST_BYTES = 1e9;

/** A path on its author's machine. */
const ABSOLUTE_PATH = /^([a-z]:[\\/]|file:|\\|\/(?!\/))/i;

export class ResourceLoader {
  readonly #base: URL | undefined;
  readonly #files: GivenFiles;
  readonly #access: Access;
  readonly #waiting: (() => void)[] = [];
  #active = 0;
  #bytes = 0;

  constructor(base: URL | undefined, files: GivenFiles, access: Access) {
    this.#base = base;
    this.#files = files;
    this.#access = { ...access, stalls: new StallWatch(access.signal) };
  }

  /** The answer for the worker. It never rejects. */
  async fetch(uri: string): Promise<Request> {
    if (this.#active++ >= MOST_AT_ONCE) await new Promise<void>((start) => this.#waiting.push(start));
    try {
      this.#access.signal.throwIfAborted();
      return { kind: "resource", uri, bytes: await this.#readWhole(await this.#open(uri)) };
    } catch (error) {
      return { kind: "resource-failed", uri, reason: messageOf(error) };
    } finally {
      this.#active--;
      this.#waiting.shift()?.();
    }
  }

  async #open(uri: string): Promise<Source> {
    const open = (name: string) => openReference(name, this.#base, this.#files, this.#access);
    try {
      return await open(uri);
    } catch (error) {
      if (!ABSOLUTE_PATH.test(uri) || this.#access.signal.aborted) throw error;
      return open(uri.replace(/^.*[\\/]/s, "")).catch((other) => {
        throw `${messageOf(error)}; by its bare name, ${messageOf(other)}`;
      });
    }
  }

  /** Into a buffer of its own, since that moves to the worker. */
  async #readWhole(source: Source): Promise<Uint8Array<ArrayBuffer>> {
    const chunks: Uint8Array[] = [];
    let length = 0;
    for await (const chunk of source.chunks) {
      this.#bytes += chunk.length;
      if (this.#bytes > MOST_BYTES) throw `the model's images and libraries are past the limit of ${MOST_BYTES} bytes`;
      chunks.push(chunk);
      length += chunk.length;
    }
    const bytes = new Uint8Array(length);
    for (let at = 0, index = 0; at < length; index++) {
      const chunk = chunks[index] as Uint8Array;
      bytes.set(chunk, at);
      at += chunk.length;
      await yieldToEventLoop();
    }
    return bytes;
  }
}
