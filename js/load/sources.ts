// Opens a URL, a file on disk, a Blob or bytes.

import * as check from "../check.js";
import { makeError, messageOf } from "../errors.js";
import { type Fetch, nodeModule, unreadable } from "../platform.js";
import { download } from "./download.js";
import type { StallWatch } from "./stalls.js";
import { readStream, type Source } from "./streams.js";

export type Location = URL | Blob | Uint8Array;

/** How one load gets at its files. */
export interface Access {
  readonly signal: AbortSignal;
  readonly fetch: Fetch | undefined;
  /** For files that the model can do without. */
  readonly stalls?: StallWatch;
}

/** Not every test DOM gives its Blobs their built-in kind. */
const isBlob = (value: unknown): value is Blob =>
  /^(Blob|File)$/.test(check.kindOf(value)) || (typeof Blob === "function" && value instanceof Blob);

/** Undefined for a value that is neither a Blob nor bytes. */
export const inMemory = (value: unknown, name: string): Blob | Uint8Array | undefined =>
  isBlob(value) ? value : check.bufferSource(value, name);

export async function open(location: Location, { signal, fetch, stalls }: Access): Promise<Source> {
  if (location instanceof Uint8Array) return { size: location.length, chunks: once(location) };
  if (isBlob(location)) {
    const fail = (cause: unknown) => makeError("fetch-failed", `could not read the Blob: ${messageOf(cause)}`);
    return { size: location.size, chunks: readStream(() => location.stream?.() ?? readWhole(location), signal, fail) };
  }
  if (location.protocol === "file:" && nodeModule("fs")) return openFile(location);
  signal.throwIfAborted();
  return stalls ? stalls.download(location, fetch) : download(location, signal, fetch);
}

function* once(bytes: Uint8Array) {
  yield bytes;
}

/** The only way into a Blob of jsdom's. */
const readWhole = (blob: Blob) =>
  new Promise<ArrayBuffer>((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () => resolve(reader.result as ArrayBuffer);
    reader.onerror = () => reject(reader.error);
    reader.readAsArrayBuffer(blob);
  });

async function openFile(url: URL): Promise<Source> {
  const fs = nodeModule("fs") as typeof import("node:fs");
  async function* chunks() {
    try {
      yield* fs.createReadStream(url, { highWaterMark: 1 << 20 });
    } catch (cause) {
      throw unreadable(url, cause);
    }
  }
  try {
    const stats = await fs.promises.stat(url);
    if (!stats.isFile()) throw "it is not a regular file";
    return { size: stats.size, chunks: chunks(), url };
  } catch (cause) {
    throw unreadable(url, cause);
  }
}
