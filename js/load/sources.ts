// Opens a model, and the files that it refers to, as streams of bytes.

import type { Fields } from "../check.js";
import * as check from "../check.js";
import { makeError } from "../errors.js";
import { fetchOk, nodeModule, showUrl, unreadable } from "../platform.js";

export type Location = URL | Blob | Uint8Array;

export interface Source {
  /** The expected number of bytes, or 0 where that is not known. */
  readonly size: number;
  readonly chunks: AsyncIterable<Uint8Array> | Iterable<Uint8Array>;
  /** Where it was found, after redirects. */
  readonly url?: URL;
}

/** Undefined for a value that is neither a Blob nor bytes. */
export const inMemory = (value: unknown, name: string): Blob | Uint8Array | undefined =>
  /^(Blob|File)$/.test(check.kindOf(value)) ? (value as Blob) : check.bufferSource(value, name);

export async function open(location: Location, signal: AbortSignal): Promise<Source> {
  if (location instanceof Uint8Array) return { size: location.length, chunks: [location] };
  if (!(location instanceof URL)) {
    const fail = (cause: unknown) => makeError("fetch-failed", `could not read the Blob: ${cause}`);
    return { size: location.size, chunks: readStream(() => location.stream(), fail) };
  }
  if (location.protocol === "file:" && nodeModule("fs")) return openFile(location);
  const response = await fetchOk(location, signal);
  const size = Number(response.headers.get("content-length"));
  const { body } = response;
  const chunks = body
    ? readStream(
        () => body,
        (cause) => unreadable(location, cause),
      )
    : [];
  return { size: Math.max(size || 0, 0), chunks, url: response.url ? new URL(response.url) : location };
}

/** Safari cannot iterate over a stream. */
async function* readStream(stream: () => ReadableStream<Uint8Array>, fail: (cause: unknown) => Error) {
  const reader = stream().getReader();
  try {
    for (let next = await reader.read(); !next.done; next = await reader.read()) yield next.value;
  } catch (cause) {
    throw fail(cause);
  } finally {
    reader.cancel().catch(() => {});
  }
}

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

/**
 * Finds a file that a model refers to. A model is untrusted: beyond the caller's `files`, it reaches only http(s) URLs
 * and, if it was itself read from disk, the files below its own folder.
 */
export async function locateReference(uri: string, files: Fields, base: URL | undefined): Promise<Location> {
  const name = givenName(uri, Object.keys(files));
  if (name !== undefined) return inMemory(files[name], `files[${JSON.stringify(name)}]`) as Blob | Uint8Array;

  const refusal = (reason: string) =>
    makeError("fetch-failed", `the model refers to ${JSON.stringify(uri.slice(0, 200))}, ${reason}`);
  let url: URL;
  try {
    url = new URL(uri, base);
  } catch {
    throw refusal("which is missing: pass it in the `files` option, or load the model from its URL");
  }
  if (url.protocol === "http:" || url.protocol === "https:") return url;
  const [fs, path, urls] = [nodeModule("fs"), nodeModule("path"), nodeModule("url")];
  if (!(fs && path && urls && url.protocol === "file:" && base?.protocol === "file:")) {
    throw refusal("but references are fetched only over http(s)");
  }
  const folder = new URL(".", base);
  const outside = refusal(`which is not below the model's folder, ${showUrl(folder)}`);
  if (!url.href.startsWith(folder.href)) throw outside;
  // Real paths, so that a symbolic link cannot lead out either.
  const real = (of: URL) => fs.promises.realpath(of).catch((cause) => Promise.reject(unreadable(url, cause)));
  const file = await real(url);
  const relative = path.relative(await real(folder), file);
  if (relative.split(path.sep)[0] === ".." || path.isAbsolute(relative)) throw outside;
  return urls.pathToFileURL(file);
}

/** By path, escaped or not. Dropped files have no folders, so in the end a bare name will do. */
function givenName(uri: string, names: string[]): string | undefined {
  const tidy = (path: string) => path.replaceAll("\\", "/").replace(/^(\.\/)+/, "");
  let path = tidy(uri);
  try {
    path = decodeURIComponent(path);
  } catch {
    // A stray percent sign stands for itself.
  }
  return (
    names.find((name) => name === uri) ??
    names.find((name) => tidy(name) === path) ??
    names.find((name) => name === path.split("/").at(-1))
  );
}
