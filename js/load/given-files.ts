// The `files` option: which of the caller's files a model's reference means.

import * as check from "../check.js";
import { inMemory } from "./sources.js";

type Content = Blob | Uint8Array;

export const escapeStrayPercents = (text: string): string => text.replace(/%(?![\da-f]{2})/gi, "%25");

const tidy = (path: string) => path.replaceAll("\\", "/").replace(/^(\.\/)+/, "");
/** macOS gives a file's accents as characters of their own. */
const folded = (name: string) => name.normalize().toLowerCase();

export class GivenFiles {
  readonly #byName = new Map<string, Content>();
  readonly #byPath = new Map<string, Content>();
  readonly #byFoldedPath = new Map<string, Content>();

  constructor(files: unknown) {
    // From the last, so that the first of several that look alike counts.
    for (const [name, file] of Object.entries(check.optionalFields(files, "files")).reverse()) {
      const label = `files[${JSON.stringify(name)}]`;
      const content = inMemory(file, label);
      if (!content) throw check.wrong(label, "a Blob or bytes", file);
      this.#byName.set(name, content);
      this.#byPath.set(tidy(name), content);
      this.#byFoldedPath.set(folded(tidy(name)), content);
    }
  }

  /** By path, escaped or not. Dropped files have no folders, so in the end a bare name will do, and as on Windows in any case. */
  find(uri: string): Content | undefined {
    const paths = [tidy(uri)];
    try {
      paths.unshift(decodeURIComponent(escapeStrayPercents(tidy(uri))));
    } catch {
      // What is not escaped UTF-8 stands for itself.
    }
    const bare = paths.map((path) => path.split("/").at(-1) as string);
    return [
      this.#byName.get(uri),
      ...[paths, bare].flatMap((names) => [
        ...names.map((name) => this.#byPath.get(name)),
        ...names.map((name) => this.#byFoldedPath.get(folded(name))),
      ]),
    ].find(Boolean);
  }
}
