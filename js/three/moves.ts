// Compares transforms, and sends those that have changed in bulk.

import { bytesOf } from "../check.js";
import type { Store } from "../store.js";
import type { Mat4 } from "../types.js";

/** As `SceneCore.set_transforms` takes them. */
const NUMBERS_PER_MOVE = 13;
const MOVES_PER_CALL = 512;

export interface Placed {
  readonly id: number;
  readonly matrix: number[];
}

export function isSameMatrix(known: number[], matrix: number[]): boolean {
  for (let at = 0; at < 16; at++) if (known[at] !== matrix[at]) return false;
  return true;
}

export function copyMatrix(known: number[], matrix: number[]): void {
  for (let at = 0; at < 16; at++) known[at] = matrix[at] as number;
}

/** False for a matrix that is NaN or projects, such as a planar shadow's. The tolerance is the scene's. */
export function isAffine(matrix: Mat4): boolean {
  for (let at = 0; at < 16; at++) {
    const value = matrix[at] as number;
    if (!(at % 4 === 3 ? Math.abs(value - (at === 15 ? 1 : 0)) <= 1e-6 : Number.isFinite(value))) return false;
  }
  return true;
}

let batch: Float64Array | undefined;

export function sendMoves(store: Store, moved: readonly Placed[]): void {
  batch ??= new Float64Array(MOVES_PER_CALL * NUMBERS_PER_MOVE);
  const numbers = batch;
  for (let first = 0; first < moved.length; first += MOVES_PER_CALL) {
    let end = 0;
    for (let move = first; move < Math.min(moved.length, first + MOVES_PER_CALL); move++) {
      const { id, matrix } = moved[move] as Placed;
      numbers[end++] = id;
      for (let at = 0; at < 15; at++) if (at % 4 !== 3) numbers[end++] = matrix[at] as number;
    }
    store.change((core) => core.set_transforms(bytesOf(numbers.subarray(0, end))));
  }
}
