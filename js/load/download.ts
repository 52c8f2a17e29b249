// A file from the network, or from the caller's `fetch`.

import { type Fetch, fetchOk, unreachable, unreadable } from "../platform.js";
import { readStream, type Source } from "./streams.js";

/** The readers refuse a longer file, so more is never kept for them. */
const MOST_BYTES = 2 ** 31;

const listeners = new Map<() => void, string>();

/** Tells of each chunk that any download gets from the URL's host. Returns the function that ends this. */
export function onArrival({ host }: URL, listener: () => void): () => void {
  listeners.set(listener, host);
  return () => listeners.delete(listener);
}

export async function download(url: URL, signal: AbortSignal, fetch: Fetch | undefined): Promise<Source> {
  const response = await fetchOk(url, signal, fetch);
  const size = Math.max(Number(response.headers.get("content-length")) || 0, 0);
  const encoding = response.headers.get("content-encoding");
  // The length is that of the compressed bytes, and another origin's encoding is hidden unless its server exposes it.
  const isPlain = encoding ? /^identity$/i.test(encoding) : response.type !== "cors";
  const { body } = response;
  const chunks = readStream(
    () => (typeof body?.getReader === "function" ? body : response.arrayBuffer()),
    signal,
    (cause) => (!fetch && unreachable(url, cause)) || unreadable(url, cause),
    () => {
      for (const [listener, host] of listeners) if (host === url.host) listener();
    },
  );
  // Where the caller's function has asked for another URL, it will want to do the same for the model's files.
  const hasMoved = response.url && (response.redirected || !fetch) && !response.url.startsWith("file:");
  return {
    size,
    chunks,
    url: hasMoved ? new URL(response.url, url) : url,
    isRemote: true,
    isSizeTrue: (start) => isPlain || (!encoding && declaredSize(start) === size),
  };
}

/** How long a GLB or a binary STL says that it is. */
function declaredSize(start: Uint8Array): number | undefined {
  if (start.length < 84) return undefined;
  const view = new DataView(start.buffer, start.byteOffset);
  const isGlb = String.fromCharCode(...start.subarray(0, 4)) === "glTF";
  return isGlb ? view.getUint32(8, true) : 84 + 50 * view.getUint32(80, true);
}

/**
 * Keeps a download going until its chunks are asked for. A response that nobody reads holds its connection, of which a
 * browser has six for a host, and the loads ahead of this one may need them for their buffers, readers or workers.
 */
export function readAhead(source: Source): Source & { readonly downloaded: Promise<void> } {
  const early: Uint8Array[] = [];
  let isAskedFor = false;
  async function keep(): Promise<void> {
    for (let kept = 0; !isAskedFor && kept <= MOST_BYTES; ) {
      const { done, value } = await source.chunks.next();
      if (done) return;
      kept += value.length;
      early.push(value);
    }
  }
  const downloaded = keep();
  async function* chunks() {
    isAskedFor = true;
    while (early.length > 0) yield early.shift() as Uint8Array;
    // Its last read may still be under way.
    await downloaded;
    yield* early.splice(0);
    yield* source.chunks;
  }
  // A failure is thrown where the chunks are read.
  return { ...source, chunks: chunks(), downloaded: downloaded.catch(() => {}) };
}
