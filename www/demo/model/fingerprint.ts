// Tells models apart. Groups are stored under these texts, so a model's must never change.

import type { ObjectInfo, Scene } from "raypick";

const BATCH = 1 << 15;
const SAMPLES = 32;

const numbers = (first: number, count: number) => new Uint32Array(count).map((_, at) => first + at);

/** The corners of all of the objects' triangles in order, a few megabytes at a time. With `stride`, one part in so many. */
export function* cornersOf(scene: Scene, objects: readonly ObjectInfo[], stride = 1): Generator<Float64Array> {
  let batch: { object: number; triangles: Uint32Array }[] = [];
  let size = 0;
  for (const { id: object, triangles: count } of objects) {
    for (let first = 0; first < count; first += BATCH) {
      const run = Math.min(BATCH, count - first);
      batch.push({ object, triangles: numbers(first, Math.ceil(run / stride)) });
      size += run;
      if (size < BATCH) continue;
      yield scene.corners(batch);
      [batch, size] = [[], 0];
    }
  }
  yield scene.corners(batch);
}

/** `corners` has each point three times, which takes seconds for a large cloud. */
function* coordinatesOf(scene: Scene, objects: readonly ObjectInfo[]): Generator<Float64Array> {
  let start = 0;
  for (const [place, { id, primitive, transform }] of objects.entries()) {
    if (primitive !== "points") continue;
    yield* cornersOf(scene, objects.slice(start, place));
    yield* [Float64Array.from(transform), scene.geometry(id).positions];
    start = place + 1;
  }
  yield* cornersOf(scene, objects.slice(start));
}

/** 64 bits of every corner and of the objects' sizes. `crypto.subtle` is missing on a page without TLS. */
export function fingerprintOf(scene: Scene, objects: readonly ObjectInfo[]): string {
  let hash = mixed([1, 2], new Int32Array(objects.map(({ triangles }) => triangles)));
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
export function sampledFingerprintOf(scene: Scene, objects: readonly ObjectInfo[]): string {
  const samples = Array.from({ length: SAMPLES }, (_, sample) => {
    const share = (sample + 0.5) / SAMPLES;
    const { id, triangles } = objects[Math.floor(share * objects.length)] as ObjectInfo;
    return { object: id, triangles: [Math.floor(share * triangles)] };
  });
  const sum = scene.corners(samples).reduce((total, value, at) => total + (value || 0) * Math.sqrt(at + 1), 0);
  // By number, since a whole object is without the triangles that its file hides.
  const { area } = scene.measure(
    objects.map(({ id, triangles }) => ({ object: id, triangles: numbers(0, triangles) })),
  );
  return `${area.toPrecision(8)} ${sum.toPrecision(8)}`;
}
