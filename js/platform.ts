// Where the package's files are, and how to read them in a browser, a worker or Node.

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
  path: typeof import("node:path");
  url: typeof import("node:url");
  worker_threads: typeof import("node:worker_threads");
}

/** In Node, a string that is no URL is a path. */
export function resolveUrl(location: string | URL): URL {
  const text = String(location);
  const base = globalThis.document?.baseURI ?? globalThis.location?.href;
  const urls = nodeModule("url");
  // One letter before the colon is a Windows drive.
  if (urls && !base?.startsWith("http") && !/^[a-z][a-z\d+.-]+:/i.test(text)) return urls.pathToFileURL(text);
  try {
    return new URL(text, base);
  } catch {
    throw makeError("invalid-argument", `${JSON.stringify(text.slice(0, 200))} is not a valid URL`);
  }
}

/** A URL short enough for a message. */
export const showUrl = (url: URL): string => (url.protocol === "data:" ? "a data: URL" : url.href);

/** Fails with `fetch-failed`, or with the signal's reason. */
export async function fetchOk(url: URL, signal?: AbortSignal): Promise<Response> {
  let response: Response;
  try {
    response = await fetch(url, { signal });
  } catch (cause) {
    signal?.throwIfAborted();
    throw unreadable(url, cause);
  }
  if (!response.ok) {
    response.body?.cancel().catch(() => {});
    throw unreadable(url, `the server answered ${response.status} ${response.statusText}`.trim());
  }
  return response;
}

export const unreadable = (url: URL, cause: unknown): RaypickError =>
  new RaypickError("fetch-failed", `could not read ${showUrl(url)}: ${messageOf(cause)}`, { cause });
