// A long batch takes another way through a tree than one ray does, and must give the very same answers.

import assert from "node:assert/strict";
import { test } from "node:test";
import { init, Scene } from "raypick";
import { knot, placement, quad, seeded, sheet, subtract, unwelded } from "../support/meshes.mjs";

await init();
const random = seeded(5);
const within = (reach) => Array.from({ length: 3 }, () => (random() * 2 - 1) * reach);
const through = (target, origin = within(9)) => [...origin, ...subtract(target, origin)];

/** More than one slice of them, and no multiple of the lanes. */
const raysOf = (rayAt) => Float64Array.from(Array.from({ length: 1111 }, (_, at) => rayAt(at)).flat());

/** Returns the objects that were hit. */
function assertAsSingly(scene, rays, options) {
  const { object, triangle, distance } = scene.raycastMany(rays, options);
  for (let at = 0; at < object.length; at++) {
    const ray = { origin: rays.subarray(6 * at, 6 * at + 3), direction: rays.subarray(6 * at + 3, 6 * at + 6) };
    const isRay = [...ray.origin, ...ray.direction].every(Number.isFinite) && ray.direction.some(Boolean);
    const hit = (isRay && scene.raycast(ray, options)) || { object: -1, triangle: -1, distance: Infinity };
    assert.deepEqual([object[at], triangle[at], distance[at]], [hit.object, hit.triangle, hit.distance], `ray ${at}`);
  }
  return [...new Set(object)].sort();
}

test("a batch agrees with single rays under each option, before and after the tree improves", () => {
  for (const mesh of [knot(3000), unwelded(knot(3000))]) {
    const scene = new Scene();
    scene.add({ ...mesh, transform: placement([0.1, 0, 0], [-1, 2, 0.5]) });
    const rays = raysOf(() => through(within(2)));
    for (const options of [{}, { side: "back" }, { near: 5, far: 9 }, { clip: [[1, 1, 0, 0.2]] }, {}]) {
      assert.deepEqual(assertAsSingly(scene, rays, options), [-1, 0]);
    }
    assert.deepEqual(assertAsSingly(scene, rays, { objects: [] }), [-1]);
  }
});

test("a batch breaks ties as single rays do, at shared vertices and edges and between objects", () => {
  const scene = new Scene();
  scene.add(quad());
  scene.add(sheet(16, 16, (u, v) => [4 * u - 2, 4 * v - 2, 0]));
  const onGrid = () => [...within(2).map((value) => Math.round(value * 8) / 8)].with(2, 0);
  const rays = raysOf((at) => (at % 2 ? through(onGrid()) : [...onGrid().with(2, 3), 0, -0, -1]));
  assert.deepEqual(assertAsSingly(scene, rays).slice(-2), [0, 1]);
});

test("a batch meets a mesh that has just moved, and the indexed objects around it", () => {
  const scene = new Scene();
  const moved = scene.add(knot(2000));
  for (const z of [-3, -2, 2, 3]) scene.add(quad(z));
  const rays = raysOf(() => through(within(2)));
  assertAsSingly(scene, rays);
  scene.update(moved, { transform: placement([0.3, 0, 0]) });
  assert.deepEqual(assertAsSingly(scene, rays), [-1, 0, 1, 2, 3, 4]);
});

test("a batch goes on past rays that are none, or too large for f32", () => {
  const scene = new Scene();
  scene.add(knot(500));
  const odd = [Number.NaN, Infinity, 1e300, -1e39, 1e-300];
  const rays = raysOf((at) => {
    if (at % 100 < 40) return [1, 2, 3, 0, 0, 0];
    return at % 3 ? through(within(2)) : through(within(2)).with((at % 7) % 6, odd[at % 5]);
  });
  assert.deepEqual(assertAsSingly(scene, rays), [-1, 0]);
});
