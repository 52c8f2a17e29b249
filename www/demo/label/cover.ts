// Hides some triangles of an object, which a scene does only by a label. The visitor's own labels wait beneath it.

import type { Labels } from "raypick";
import type { Piece } from "../model/part-tree.js";

/** While it lies, its steps are the last of the labels' history, so nothing else may assign any. */
export class Cover {
  readonly pieces: readonly Piece[];
  readonly label: number;
  /** The labels of each object that has some covered. */
  readonly beneath = new Map<number, Uint16Array>();
  readonly #labels: Labels;

  /** No triangle may have this label. */
  constructor(labels: Labels, pieces: readonly Piece[], label: number) {
    this.#labels = labels;
    this.pieces = pieces;
    this.label = label;
    for (const object of new Set(pieces.map(({ object }) => object))) this.beneath.set(object, labels.array(object));
  }

  lay(): void {
    const covered = new Map([...this.beneath].map(([object, values]) => [object, values.slice()]));
    for (const { object, runs = [] } of this.pieces) {
      for (const { start, count } of runs) covered.get(object)?.fill(this.label, start, start + count);
    }
    for (const [object, values] of covered) this.#labels.setArray(object, values);
  }

  /** By undoing, so that the visitor's steps before it can still be undone. Where the history has gone, by a new step. */
  lift(): void {
    const objects = [...this.beneath].reverse();
    const isUndone = objects.every(() => this.#labels.undo());
    if (!isUndone) for (const [object, values] of objects) this.#labels.setArray(object, values);
  }
}
