// Hides some triangles of an object, which a scene does only by a label. The visitor's own labels wait beneath it.

import type { Labels } from "raypick";
import type { Piece } from "../model/part-tree.js";

export class Cover {
  readonly #labels: Labels;
  #pieces: readonly Piece[] = [];
  #label?: number;
  /** The labels of each object that has some covered, as they were then. */
  #beneath = new Map<number, Uint16Array>();
  #counts = new Map<number, number>();

  constructor(labels: Labels) {
    this.#labels = labels;
  }

  get pieces(): readonly Piece[] {
    return this.#pieces;
  }

  /** Undefined while nothing is covered. */
  get label(): number | undefined {
    return this.#label;
  }

  /** An object's labels as if nothing were covered. */
  array(object: number): Uint16Array {
    const [values, beneath] = [this.#labels.array(object), this.#beneath.get(object)];
    return beneath ? values.map((value, at) => (value === this.#label ? (beneath[at] as number) : value)) : values;
  }

  /** The triangles of each label but 0, likewise. */
  counts(): Map<number, number> {
    const counts = new Map(this.#counts);
    for (const { label, triangles } of this.#labels.counts()) {
      if (label !== this.#label) counts.set(label, (counts.get(label) ?? 0) + triangles);
    }
    return counts;
  }

  /** In place of what was covered before. No triangle may have this label. */
  lay(pieces: readonly Piece[], label: number): void {
    const covered = new Set(pieces.map(({ object }) => object));
    const arrays = new Map([...this.#beneath.keys(), ...covered].map((object) => [object, this.array(object)]));
    this.#beneath = new Map([...covered].map((object) => [object, (arrays.get(object) as Uint16Array).slice()]));
    this.#counts = new Map();
    for (const { object, runs = [] } of pieces) {
      for (const { start, count } of runs) {
        const run = (arrays.get(object) as Uint16Array).subarray(start, start + count);
        for (const value of run) if (value > 0) this.#counts.set(value, (this.#counts.get(value) ?? 0) + 1);
        run.fill(label);
      }
    }
    this.#pieces = pieces;
    this.#label = pieces.length > 0 ? label : undefined;
    for (const [object, values] of arrays) this.#labels.setArray(object, values);
  }
}
