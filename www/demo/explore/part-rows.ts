// Which parts of a tree have a row: by what is unfolded, and by what is searched for.

import type { Part, PartTree } from "../model/part-tree.js";

/** So that "Größe" is found by "grosse" too. */
const plain = (text: string) => text.toUpperCase().normalize("NFKD").replace(/\p{M}/gu, "");

export class PartRows {
  readonly #tree: PartTree;
  /** What the visitor unfolded, which comes back after a search. */
  readonly #browsed = new Set<Part>();
  #unfolded = this.#browsed;
  #matches?: ReadonlySet<Part>;
  /** In a search, the matches with all that is above and below them. */
  #found?: ReadonlySet<Part>;

  constructor(tree: PartTree) {
    this.#tree = tree;
    let level = tree.parts.filter(({ parent }) => !parent);
    for (let [only] = level; only && level.length === 1; [only] = level) {
      this.#browsed.add(only);
      level = only.children;
    }
  }

  /** Undefined without a search. */
  get matches(): ReadonlySet<Part> | undefined {
    return this.#matches;
  }

  list(): Part[] {
    const rows = new Set<Part>();
    for (const part of this.#tree.parts) {
      const { parent } = part;
      if (this.isFound(part) && (!parent || (rows.has(parent) && this.#unfolded.has(parent)))) rows.add(part);
    }
    return [...rows];
  }

  isFound(part: Part): boolean {
    return this.#found?.has(part) ?? true;
  }

  isUnfolded(part: Part): boolean {
    return this.#unfolded.has(part);
  }

  toggle(part: Part): void {
    if (!this.#unfolded.delete(part)) this.#unfolded.add(part);
  }

  unfoldTo(part: Part): void {
    for (let above = part.parent; above; above = above.parent) this.#unfolded.add(above);
  }

  /** The part's own row, or else that of the folded part that holds it. */
  rowFor(part: Part): Part | undefined {
    let row = part;
    for (let above = part.parent; above; above = above.parent) if (!this.#unfolded.has(above)) row = above;
    return this.isFound(part) ? row : undefined;
  }

  /** A part matches if its name has every word. */
  search(text: string): void {
    const words = plain(text).split(/\s+/).filter(Boolean);
    [this.#matches, this.#found, this.#unfolded] = [undefined, undefined, this.#browsed];
    if (words.length === 0) return;
    const { parts } = this.#tree;
    const matches = new Set(parts.filter(({ name }) => words.every((word) => plain(name).includes(word))));
    const [above, below] = [new Set<Part>(), new Set(matches)];
    for (const part of parts) if (part.parent && below.has(part.parent)) below.add(part);
    for (const part of parts.toReversed())
      if (part.parent && (matches.has(part) || above.has(part))) above.add(part.parent);
    [this.#matches, this.#found, this.#unfolded] = [matches, new Set([...above, ...below]), above];
  }
}
