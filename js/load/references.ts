// Finds the files that a model refers to. A model is untrusted: beyond the caller's `files`, it reaches only http(s)
// URLs, its own scheme and host and, if it was itself read from disk, the files below its own folder.

import type { Fields } from "../check.js";
import { makeError } from "../errors.js";
import { nodeModule, showUrl, unreadable } from "../platform.js";
import { type Access, inMemory, type Location, open } from "./sources.js";
import type { Source } from "./streams.js";

export async function openReference(
  uri: string,
  base: URL | undefined,
  files: Fields,
  access: Access,
): Promise<Source> {
  const name = givenName(uri, Object.keys(files));
  if (name !== undefined) return open(inMemory(files[name], `files[${JSON.stringify(name)}]`) as Location, access);

  let failure: unknown;
  for (const spelling of spellings(uri, base?.protocol === "file:")) {
    try {
      return await open(await locate(uri, spelling, base), access);
    } catch (error) {
      access.signal.throwIfAborted();
      failure ??= error;
    }
  }
  throw failure;
}

const escapeStrayPercents = (text: string): string => text.replace(/%(?![\da-f]{2})/gi, "%25");

/** Many exporters write a file's name unescaped, so a reference is read both as a URL and as a name, the likelier first. */
function spellings(uri: string, isOnDisk: boolean): Set<string> {
  const asUrl = uri.replace(/^[^?]*/, escapeStrayPercents);
  if (/^[a-z][a-z\d+.-]*:/i.test(uri)) return new Set([asUrl]);
  // A query may be a signature, and means nothing on a disk.
  const asName = uri.replace(isOnDisk ? /.*/s : /^[^?]*/, (path) => path.replace(/[%#?]/g, encodeURIComponent));
  const hasHashInName = /^[^?]*#[^?]*\.\w+$/.test(uri);
  return new Set(hasHashInName ? [asUrl.replaceAll("#", "%23"), asName, asUrl] : [asUrl, asName]);
}

async function locate(uri: string, spelling: string, base: URL | undefined): Promise<URL> {
  const refusal = (reason: string) =>
    makeError("fetch-failed", `the model refers to ${JSON.stringify(uri.slice(0, 200))}, ${reason}`);
  let url: URL;
  try {
    url = new URL(spelling, base);
  } catch {
    throw refusal("which is missing: pass it in the `files` option, or load the model from its URL");
  }
  if (url.protocol === "http:" || url.protocol === "https:") return url;
  // Such as capacitor://localhost. A blob: or data: URL has no folder, and so nothing beside it.
  const isBeside = url.protocol === base?.protocol && url.host === base.host && base.pathname.startsWith("/");
  if (isBeside && url.protocol !== "file:") return url;

  const [fs, path, urls] = [nodeModule("fs"), nodeModule("path"), nodeModule("url")];
  if (!(fs && path && urls && url.protocol === "file:" && base?.protocol === "file:")) {
    throw refusal("but references are fetched only over http(s), or from the model's own scheme and host");
  }
  const folder = new URL(".", base);
  const outside = refusal(`which is not below the model's folder, ${showUrl(folder)}`);
  if (!url.href.startsWith(folder.href)) throw outside;
  // Real paths, so that a symbolic link cannot lead out either.
  const real = async (of: URL) => fs.promises.realpath(urls.fileURLToPath(of.href));
  const [file, root] = await Promise.all([real(url), real(folder)]).catch((cause) => {
    throw unreadable(url, cause);
  });
  const relative = path.relative(root, file);
  if (relative.split(path.sep)[0] === ".." || path.isAbsolute(relative)) throw outside;
  return new URL(urls.pathToFileURL(file).href);
}

/** By path, escaped or not. Dropped files have no folders, so in the end a bare name will do, and as on Windows in any case. */
function givenName(uri: string, names: string[]): string | undefined {
  const tidy = (path: string) => path.replaceAll("\\", "/").replace(/^(\.\/)+/, "");
  const paths = [tidy(uri)];
  try {
    paths.unshift(decodeURIComponent(escapeStrayPercents(tidy(uri))));
  } catch {
    // What is not escaped UTF-8 stands for itself.
  }
  const bare = paths.map((path) => path.split("/").at(-1) as string);
  // macOS gives a file's accents as characters of their own.
  const folded = (name: string) => name.normalize().toLowerCase();
  return [
    names.find((name) => name === uri),
    ...paths.map((path) => names.find((name) => tidy(name) === path)),
    ...bare.map((last) => names.find((name) => name === last)),
    ...bare.map((last) => names.find((name) => folded(name) === folded(last))),
  ].find((name) => name !== undefined);
}
