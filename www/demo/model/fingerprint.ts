// Tells models apart. Groups are stored under these texts, so a model's must never change.

import type { Scene } from "raypick";

const BATCH = 1 << 15;
const SAMPLES = 32;

const numbers = (first: number, count: number) => new Uint32Array(count).map((_, at) => first + at);

/** The corners of all of the objects' triangles in order, a few megabytes at a time; or of one part in `stride` of each batch. */
export function* cornersOf(scene: Scene, objects: readonly number[], stride = 1): Generator<Float64Array> {
  for (const object of objects) {
    const count = scene.object(object).triangles;
    for (let first = 0; first < count; first += BATCH) {
      yield scene.corners([{ object, triangles: numbers(first, Math.ceil(Math.min(BATCH, count - first) / stride)) }]);
    }
  }
}

/** `corners` has each point three times, which takes seconds for a large cloud. */
function* coordinatesOf(scene: Scene, objects: readonly number[]): Generator<Float64Array> {
  for (const object of objects) {
    const { primitive, transform } = scene.object(object);
    if (primitive === "points") yield* [Float64Array.from(transform), scene.geometry(object).positions];
    else yield* cornersOf(scene, [object]);
  }
}

/** 64 bits of every corner and of the objects' sizes. `crypto.subtle` is missing on a page without TLS. */
export function fingerprintOf(scene: Scene, objects: readonly number[]): string {
  let hash = mixed([1, 2], new Int32Array(objects.map((id) => scene.object(id).triangles)));
  for (const corners of coordinatesOf(scene, objects)) {
    // Zero has two patterns of bits, and NaN has many.
    for (let at = 0; at < corners.length; at++) corners[at] ||= 0;
    hash = mixed(hash, new Int32Array(corners.buffer, corners.byteOffset, corners.length * 2));
  }
  return hash.map((half) => (half >>> 0).toString(16).padStart(8, "0")).join("");
}

function mixed([low, high]: readonly [number, number], words: Int32Array): [number, number] {
  for (let at = 0; at < words.length; at++) {
    low = Math.imul(low ^ (words[at] as number), 0x9e3779b1);
    low ^= low >>> 15;
    high = Math.imul(high + low, 0x85ebca77);
    high ^= high >>> 13;
  }
  return [low, high];
}

/** What release aaec086 stored groups under: the area, and a weighted sum of a few triangles' corners. */
export function sampledFingerprintOf(scene: Scene, objects: readonly number[]): string {
  const samples = Array.from({ length: SAMPLES }, (_, sample) => {
    const share = (sample + 0.5) / SAMPLES;
    const object = objects[Math.floor(share * objects.length)] as number;
    return { object, triangles: [Math.floor(share * scene.object(object).triangles)] };
  });
  const sum = scene.corners(samples).reduce((total, value, at) => total + (value || 0) * Math.sqrt(at + 1), 0);
  // By number, since a whole object is without the triangles that its file hides.
  const { area } = scene.measure(
    objects.map((object) => ({ object, triangles: numbers(0, scene.object(object).triangles) })),
  );
  return `${area.toPrecision(8)} ${sum.toPrecision(8)}`;
}
