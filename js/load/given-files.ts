// The `files` option: which of the caller's files a model's reference means.

import * as check from "../check.js";
import { inMemory } from "./sources.js";

type Content = Blob | Uint8Array;

export const escapeStrayPercents = (text: string): string => text.replace(/%(?![\da-f]{2})/gi, "%25");

const tidy = (path: string) => path.replaceAll("\\", "/").replace(/^(\.\/)+/, "");
/** macOS gives a file's accents as characters of their own. */
const folded = (name: string) => name.normalize().toLowerCase();

/** Undefined for a path whose escapes are not UTF-8, as in one from a file in a legacy encoding. */
export function unescaped(path: string): string | undefined {
  try {
    return decodeURIComponent(escapeStrayPercents(path));
  } catch {
    return undefined;
  }
}

/** What a name has in common in UTF-8 and in any encoding of one byte a letter: its ASCII, and where the rest is. */
export const asciiOutline = (name: string): string =>
  name
    .normalize()
    .replace(/%[89A-F][\dA-F]|\P{ASCII}/gu, "?")
    .toLowerCase();

export class GivenFiles {
  readonly #byName = new Map<string, Content>();
  readonly #byPath = new Map<string, Content>();
  readonly #byFoldedPath = new Map<string, Content>();
  /** Undefined where several have one outline. */
  readonly #byOutline = new Map<string, Content | undefined>();

  constructor(files: unknown) {
    // From the last, so that the first of several that look alike counts.
    for (const [name, file] of Object.entries(check.optionalFields(files, "files")).reverse()) {
      const label = `files[${JSON.stringify(name)}]`;
      const content = inMemory(file, label);
      if (!content) throw check.wrong(label, "a Blob or bytes", file);
      this.#byName.set(name, content);
      this.#byPath.set(tidy(name), content);
      this.#byFoldedPath.set(folded(tidy(name)), content);
      const outline = asciiOutline(tidy(name));
      this.#byOutline.set(outline, this.#byOutline.has(outline) ? undefined : content);
    }
  }

  /** By path, escaped or not. Dropped files have no folders, so in the end a bare name will do, and as on Windows in any case. */
  find(uri: string): Content | undefined {
    const plain = unescaped(tidy(uri));
    const paths = plain === undefined ? [tidy(uri)] : [plain, tidy(uri)];
    const bare = paths.map((path) => path.split("/").at(-1) as string);
    return [
      this.#byName.get(uri),
      ...[paths, bare].flatMap((names) => [
        ...names.map((name) => this.#byPath.get(name)),
        ...names.map((name) => this.#byFoldedPath.get(folded(name))),
      ]),
      ...(plain === undefined ? [...paths, ...bare] : []).map((name) => this.#byOutline.get(asciiOutline(name))),
    ].find(Boolean);
  }
}
