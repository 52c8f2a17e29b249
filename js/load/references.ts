// Finds the files that a model refers to. A model is untrusted: beyond the caller's `files`, it reaches only its own
// origin or, if it was read from disk, the files below its own folder. Other origins need the caller's `fetch`.

import { makeError } from "../errors.js";
import { nodeModule, showUrl, unreadable } from "../platform.js";
import { asciiOutline, escapeStrayPercents, type GivenFiles, unescaped } from "./given-files.js";
import { fetchWithinOrigin, isSameOrigin } from "./origin.js";
import { type Access, open } from "./sources.js";
import type { Source } from "./streams.js";

export async function openReference(
  uri: string,
  base: URL | undefined,
  files: GivenFiles,
  access: Access,
): Promise<Source> {
  if (/^data:/i.test(uri)) return open(new URL(uri), { signal: access.signal, fetch: undefined });
  const given = files.find(uri);
  if (given) return open(given, access);

  let failure: unknown;
  for (const spelling of spellings(uri, base?.protocol === "file:")) {
    try {
      const url = await locate(uri, spelling, base, access.fetch !== undefined);
      return await open(url, { ...access, fetch: access.fetch ?? fetchWithinOrigin });
    } catch (error) {
      access.signal.throwIfAborted();
      failure ??= error;
    }
  }
  throw failure;
}

/** Many exporters write a file's name unescaped, so a reference is read both as a URL and as a name, the likelier first. */
function spellings(uri: string, isOnDisk: boolean): Set<string> {
  const asUrl = uri.replace(/^[^?]*/, escapeStrayPercents);
  if (/^[a-z][a-z\d+.-]*:/i.test(uri)) return new Set([asUrl]);
  // A query may be a signature, and means nothing on a disk.
  const asName = uri.replace(isOnDisk ? /.*/s : /^[^?]*/, (path) => path.replace(/[%#?]/g, encodeURIComponent));
  const hasHashInName = /^[^?]*#[^?]*\.\w+$/.test(uri);
  return new Set(hasHashInName ? [asUrl.replaceAll("#", "%23"), asName, asUrl] : [asUrl, asName]);
}

async function locate(uri: string, spelling: string, base: URL | undefined, hasFetch: boolean): Promise<URL> {
  const refusal = (reason: string) =>
    makeError("fetch-failed", `the model refers to ${JSON.stringify(uri.slice(0, 200))}, ${reason}`);
  let url: URL;
  try {
    url = new URL(spelling, base);
  } catch {
    throw refusal("which is missing: pass it in the `files` option, or load the model from its URL, also with `fetch`");
  }
  if (url.protocol !== "file:" && isSameOrigin(url, base)) return url;
  if (url.protocol === "http:" || url.protocol === "https:") {
    if (hasFetch) return url;
    throw refusal(
      "which is on another origin: pass it in the `files` option, or give the `fetch` option to allow that",
    );
  }

  const [fs, path, urls] = [nodeModule("fs"), nodeModule("path"), nodeModule("url")];
  if (!(fs && path && urls && url.protocol === "file:" && base?.protocol === "file:")) {
    throw refusal("but even `fetch` is asked only over http(s), or for the model's own scheme and host");
  }
  const folder = new URL(".", base);
  const outside = refusal(
    `which is not below the model's folder, ${showUrl(folder)}: pass it in \`files\`, as \`fetch\` is not asked for files on disk`,
  );
  if (!url.href.startsWith(folder.href)) throw outside;
  if (unescaped(url.pathname) === undefined) {
    const steps = url.pathname.slice(folder.pathname.length).split("/");
    url = folder;
    for (const [at, step] of steps.entries()) {
      const names = unescaped(step) === undefined ? await fs.promises.readdir(url).catch(() => []) : [];
      const outline = asciiOutline(step.replace(/%[0-7][\dA-F]/gi, decodeURIComponent));
      const [name, other] = names.filter((name) => asciiOutline(name) === outline);
      const found = name && !other ? encodeURIComponent(name) : step;
      url = new URL(`./${found}${at < steps.length - 1 ? "/" : ""}`, url);
    }
  }
  // Real paths, so that a symbolic link cannot lead out either.
  const real = async (of: URL) => fs.promises.realpath(urls.fileURLToPath(of.href));
  const [file, root] = await Promise.all([real(url), real(folder)]).catch((cause) => {
    throw unreadable(url, cause);
  });
  const relative = path.relative(root, file);
  if (relative.split(path.sep)[0] === ".." || path.isAbsolute(relative)) throw outside;
  return new URL(urls.pathToFileURL(file).href);
}
