// Reads results as src/bindings/results.rs lays them out.

import type { Hit, TriangleSet, Vec3 } from "./types.js";

export const HIT_LENGTH = 23;

export const vectorAt = (numbers: Float64Array, start: number): Vec3 => [
  numbers[start] as number,
  numbers[start + 1] as number,
  numbers[start + 2] as number,
];

/** The shift lets the engine store a small integer, where it would box a double. */
const indexAt = (numbers: Float64Array, place: number): number => (numbers[place] as number) >>> 0;

export function readHit(numbers: Float64Array, start = 0): Hit {
  const hit = {
    object: indexAt(numbers, start),
    triangle: indexAt(numbers, start + 1),
    polygon: indexAt(numbers, start + 2),
    vertices: [indexAt(numbers, start + 3), indexAt(numbers, start + 4), indexAt(numbers, start + 5)] as const,
    barycentric: vectorAt(numbers, start + 6),
    distance: numbers[start + 9] as number,
    point: vectorAt(numbers, start + 10),
    normal: vectorAt(numbers, start + 13),
    frontFacing: numbers[start + 16] !== 0,
  };
  return numbers[start + 17] === -1 ? hit : { ...hit, snap: readSnap(numbers, start + 17) };
}

function readSnap(numbers: Float64Array, start: number): Hit["snap"] {
  const isVertex = numbers[start + 5] === -1;
  return {
    kind: isVertex ? "vertex" : "edge",
    object: indexAt(numbers, start),
    point: vectorAt(numbers, start + 1),
    vertices: Array.from(numbers.subarray(start + 4, start + (isVertex ? 5 : 6))),
  };
}

/** From each object followed by its triangles. */
export function readSet(values: unknown[]): TriangleSet {
  const set = [];
  for (let place = 0; place < values.length; place += 2) {
    set.push({ object: values[place] as number, triangles: toArray(values[place + 1] as Uint32Array) });
  }
  return set;
}

/** Several times as fast as `Array.from`, which goes through an iterator. */
function toArray(numbers: Uint32Array): number[] {
  const array = new Array<number>(numbers.length);
  for (let place = 0; place < numbers.length; place++) array[place] = numbers[place] as number;
  return array;
}
