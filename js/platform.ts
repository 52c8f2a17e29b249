// Where the package's files are, and how to read them in a browser, a worker or Node.

import * as check from "./check.js";
import { makeError, messageOf, RaypickError } from "./errors.js";

/**
 * A module of Node's, or undefined elsewhere. Asking at run time keeps `node:` imports out of sight of bundlers, so
 * that one file serves every platform.
 */
export const nodeModule = ((name: string) => globalThis.process?.getBuiltinModule?.(name)) as <
  Name extends keyof NodeModules,
>(
  name: Name,
) => NodeModules[Name] | undefined;

interface NodeModules {
  fs: typeof import("node:fs");
  module: typeof import("node:module");
  path: typeof import("node:path");
  timers: typeof import("node:timers");
  url: typeof import("node:url");
  worker_threads: typeof import("node:worker_threads");
}

/** One letter before the colon is a Windows drive. */
export const URL_SCHEME = /^[a-z][a-z\d+.-]+:/i;

/** In Node, a string that is no URL is a path. */
export function resolveUrl(location: string | URL): URL {
  const text = String(location);
  const base = globalThis.document?.baseURI ?? globalThis.location?.href;
  const urls = nodeModule("url");
  if (urls && !base?.startsWith("http") && !URL_SCHEME.test(text)) {
    return new URL(urls.pathToFileURL(text).href);
  }
  try {
    return new URL(text, base);
  } catch {
    throw makeError("invalid-argument", `${JSON.stringify(text.slice(0, 200))} is not a valid URL`);
  }
}

/** In Node, a file of the package as the running project has installed it. */
export function installedFile(name: string): URL | undefined {
  try {
    const manifest = nodeModule("module")?.createRequire(resolveUrl("./")).resolve("raypick/package.json");
    return manifest ? new URL(`dist/${name}`, resolveUrl(manifest)) : undefined;
  } catch {
    return undefined;
  }
}

/** A URL short enough for a message. */
export const showUrl = (url: URL): string => (url.protocol === "data:" ? "a data: URL" : url.href);

export type Fetch = (url: URL, init: { signal: AbortSignal }) => Promise<Response>;

/** By its members, since those of polyfills and mocks are of other classes. */
const isResponse = (value: Partial<Response> | null | undefined): value is Response =>
  typeof value?.ok === "boolean" && typeof value.headers?.get === "function";

/** Fails with `fetch-failed`, or with the signal's reason. */
export async function fetchOk(url: URL, signal?: AbortSignal, given?: Fetch): Promise<Response> {
  let response: Response;
  try {
    // The caller's function gets a copy, which it may change, as to sign it.
    response = await (given && signal ? given(new URL(url), { signal }) : fetch(url, { signal }));
    if (!isResponse(response)) throw check.wrong("what `fetch` gives", "a Response", response);
  } catch (cause) {
    signal?.throwIfAborted();
    throw (!given && unreachable(url, cause)) || unreadable(url, cause);
  }
  if (response.ok && !signal?.aborted) return response;
  response.body?.cancel?.().catch(() => {});
  signal?.throwIfAborted();
  throw unreadable(url, `the server answered ${response.status} ${response.statusText ?? ""}`.trim());
}

export const unreadable = (url: URL, cause: unknown, reason = messageOf(cause)): RaypickError =>
  new RaypickError("fetch-failed", `could not read ${showUrl(url)}: ${reason}`, { cause });

/** The error for what a download has thrown, if that is a failure of the network. Browsers say no more than "TypeError". */
export function unreachable(url: URL, cause: unknown): RaypickError | undefined {
  if (!url.protocol.startsWith("http") || (cause as Error | undefined)?.name !== "TypeError") return undefined;
  const reason =
    globalThis.navigator?.onLine === false
      ? "the network is down. Try again once it is back"
      : `the network or the server is down, or the request is not allowed (${messageOf(cause)})`;
  return unreadable(url, cause, reason);
}
