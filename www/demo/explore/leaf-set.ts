// Some of a tree's leaves. It answers for a part of any size at once.

import type { TriangleSet } from "raypick";
import type { Leaf, Part, PartTree } from "../model/part-tree.js";

export class LeafSet {
  readonly #tree: PartTree;
  /** How many of the leaves before each are in the set. */
  readonly #before: Uint32Array;

  constructor(tree: PartTree, holds: (leaf: Leaf) => boolean = () => false) {
    this.#tree = tree;
    this.#before = new Uint32Array(tree.leaves.length + 1);
    for (const leaf of tree.leaves) this.#before[leaf.end] = (this.#before[leaf.first] as number) + Number(holds(leaf));
  }

  /** Those of which the set has anything. */
  static touchedBy(tree: PartTree, set: TriangleSet): LeafSet {
    const taken = new Map(set.map(({ object, triangles }) => [object, triangles]));
    return new LeafSet(tree, ({ piece: { object, runs } }) => {
      const triangles = taken.get(object);
      return !!triangles && (runs?.some(({ start, count }) => firstFrom(triangles, start) < start + count) ?? true);
    });
  }

  get size(): number {
    return this.#before.at(-1) as number;
  }

  hasSome({ first, end }: Part): boolean {
    return this.#before[end] !== this.#before[first];
  }

  hasAll({ first, end }: Part): boolean {
    return (this.#before[end] as number) - (this.#before[first] as number) === end - first;
  }

  /** Without the part if it has all of it, and otherwise with it. */
  toggled(part: Part): LeafSet {
    const isAdded = !this.hasAll(part);
    return new LeafSet(this.#tree, (leaf) => (isWithin(leaf, part) ? isAdded : this.hasAll(leaf)));
  }
}

export const isWithin = (leaf: Leaf, { first, end }: Part): boolean => leaf.first >= first && leaf.first < end;

/** The least of some ascending numbers that is not below `start`. */
function firstFrom(numbers: readonly number[], start: number): number {
  let [low, high] = [0, numbers.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if ((numbers[middle] as number) < start) low = middle + 1;
    else high = middle;
  }
  return numbers[low] ?? Infinity;
}
