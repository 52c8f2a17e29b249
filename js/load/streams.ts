// A file as a stream of bytes, wherever it comes from.

import * as check from "../check.js";

export interface Source {
  /** The expected number of bytes, or 0 where that is not known. */
  readonly size: number;
  readonly chunks: AsyncGenerator<Uint8Array, void> | Generator<Uint8Array, void>;
  /** The first of the chunks, where it has been looked at. Empty for an empty file. */
  readonly start?: Uint8Array;
  /** Where it was found, after redirects. */
  readonly url?: URL;
  readonly isRemote?: boolean;
  /** Where `size` is in doubt, this tells from the first chunk whether progress can go by it. */
  isSizeTrue?(start: Uint8Array): boolean;
}

/** `open` may give all the bytes at once, since the Blobs and Responses of polyfills have no stream. */
export async function* readStream(
  open: () => ReadableStream<Uint8Array> | Promise<ArrayBuffer>,
  signal: AbortSignal,
  fail: (cause: unknown) => Error,
  onChunk?: () => void,
): AsyncGenerator<Uint8Array, void> {
  let reader: ReadableStreamDefaultReader<Uint8Array> | undefined;
  const cancel = () => void reader?.cancel().catch(() => {});
  // The caller's `fetch` may not have passed the signal on.
  signal.addEventListener("abort", cancel);
  try {
    const opened = await open();
    if (!("getReader" in opened)) return yield new Uint8Array(opened);
    reader = opened.getReader();
    // Safari cannot iterate over a stream.
    while (!signal.aborted) {
      const { done, value } = await reader.read();
      if (done) break;
      if (!ArrayBuffer.isView(value)) throw check.wrong("each chunk", "bytes", value);
      if (value.byteLength === 0) continue;
      onChunk?.();
      yield check.bytesOf(value);
    }
  } catch (cause) {
    throw fail(cause);
  } finally {
    signal.removeEventListener("abort", cancel);
    cancel();
  }
  signal.throwIfAborted();
}

/** The same source, with its `start`. */
export async function peek(source: Source): Promise<Source> {
  if (source.start) return source;
  const start = (await source.chunks.next()).value ?? new Uint8Array();
  async function* chunks() {
    if (start.length > 0) yield start;
    yield* source.chunks;
  }
  return { ...source, start, chunks: chunks() };
}
