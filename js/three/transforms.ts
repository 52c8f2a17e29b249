// The transform of each linked object. They lie in one array, since a sync reads them all and waits mostly on memory.

import { allocate, bytesOf } from "../check.js";
import type { Store } from "../store.js";

/** As `SceneCore.set_transforms` takes them: an id, and the first three rows by columns. */
const LENGTH = 13;
const MOVES_PER_CALL = 512;
/** The scene's own, for the last row. */
const TOLERANCE = 1e-6;

/** False for a matrix that is NaN or projects, such as a planar shadow's. */
export function isAffine(matrix: readonly number[]): boolean {
  // It is NaN unless all are finite.
  let zero = 0;
  for (let at = 0; at < 16; at++) zero += (matrix[at] as number) * 0;
  return zero === 0 && hasAffineRow(matrix);
}

const isNear = (value: number | undefined, wanted: number) => Math.abs((value as number) - wanted) <= TOLERANCE;

const hasAffineRow = (matrix: readonly number[]): boolean =>
  isNear(matrix[3], 0) && isNear(matrix[7], 0) && isNear(matrix[11], 0) && isNear(matrix[15], 1);

export class Transforms {
  #numbers = new Float64Array(0);
  #end = 0;
  readonly #free: number[] = [];
  /** The offsets of those that have changed and not been sent. */
  readonly #moved: number[] = [];
  readonly #batch = new Float64Array(MOVES_PER_CALL * LENGTH);

  /** Returns the offset by which the other calls know it. Without a matrix, it equals none. */
  add(id: number, matrix: readonly number[] | undefined): number {
    if (this.#free.length === 0 && this.#end === this.#numbers.length) {
      const larger = allocate(Float64Array, this.#end * 2 + LENGTH);
      larger.set(this.#numbers);
      this.#numbers = larger;
    }
    const offset = this.#free.pop() ?? this.#end;
    this.#end = Math.max(this.#end, offset + LENGTH);
    this.#numbers.fill(Number.NaN, offset, offset + LENGTH)[offset] = id;
    if (matrix) this.#write(offset, matrix);
    return offset;
  }

  remove(offset: number): void {
    this.#free.push(offset);
  }

  /** Notes a matrix that differs. Returns false, and keeps the old one, where it is not affine. */
  follow(offset: number, matrix: readonly number[]): boolean {
    const numbers = this.#numbers;
    // Spelt out, since a loop takes twice as long.
    const isSame =
      numbers[offset + 12] === matrix[14] &&
      numbers[offset + 11] === matrix[13] &&
      numbers[offset + 10] === matrix[12] &&
      numbers[offset + 9] === matrix[10] &&
      numbers[offset + 8] === matrix[9] &&
      numbers[offset + 7] === matrix[8] &&
      numbers[offset + 6] === matrix[6] &&
      numbers[offset + 5] === matrix[5] &&
      numbers[offset + 4] === matrix[4] &&
      numbers[offset + 3] === matrix[2] &&
      numbers[offset + 2] === matrix[1] &&
      numbers[offset + 1] === matrix[0];
    return isSame ? hasAffineRow(matrix) : this.#move(offset, matrix);
  }

  sendMoves(store: Store): void {
    const [numbers, moved, batch] = [this.#numbers, this.#moved, this.#batch];
    for (let first = 0; first < moved.length; first += MOVES_PER_CALL) {
      const count = Math.min(moved.length - first, MOVES_PER_CALL);
      for (let move = 0; move < count; move++) {
        const offset = moved[first + move] as number;
        for (let at = 0; at < LENGTH; at++) batch[move * LENGTH + at] = numbers[offset + at] as number;
      }
      store.change((core) => core.set_transforms(bytesOf(batch.subarray(0, count * LENGTH))));
    }
    moved.length = 0;
  }

  /** They will differ again when they are next followed. */
  dropMoves(): void {
    for (const offset of this.#moved.splice(0)) this.#numbers[offset + 1] = Number.NaN;
  }

  #move(offset: number, matrix: readonly number[]): boolean {
    if (!isAffine(matrix)) return false;
    this.#write(offset, matrix);
    this.#moved.push(offset);
    return true;
  }

  #write(offset: number, matrix: readonly number[]): void {
    const numbers = this.#numbers;
    for (let from = 0, to = offset + 1; from < 16; from += 4, to += 3) {
      numbers[to] = matrix[from] as number;
      numbers[to + 1] = matrix[from + 1] as number;
      numbers[to + 2] = matrix[from + 2] as number;
    }
  }
}
