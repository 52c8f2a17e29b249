// Run with a cap on wasm memory. Fills it with ever smaller things, checking that nothing traps and nothing is lost.

import assert from "node:assert/strict";
import { init, Scene } from "raypick";
import { failure } from "./assertions.mjs";
import { down, knot, lookAt, perspective, placement, quad, unwelded } from "./meshes.mjs";

await init();
const scene = new Scene();
const view = { view: lookAt([0, 0, 9], [0, 0, 0]), projection: perspective(45, 1, 1, 20), viewport: [0, 0, 300, 300] };
const large = knot(300_000);
const first = scene.add(large);
const expected = scene.raycast(down(3, 0.01));
let refusals = 0;

/** Returns whether it succeeded. Any failure but `too-large` ends the run. */
async function attempt(work) {
  try {
    await work();
    return true;
  } catch (error) {
    failure("too-large")(error);
    refusals++;
    return false;
  }
}

const aside = { transform: placement([100, 0, 0]) };
const QUERIES = [
  () => scene.select({ box: [0, 0, 300, 300] }, view),
  () => scene.select({ brush: [[150, 150]], radius: 200 }, view, { through: true }),
  () => scene.pick(150, 150, view, { snap: 300 }),
  () => scene.grow({ object: first, triangle: 0 }),
  () => scene.raycastAll(down(103, 0.01)),
  () => scene.raycastMany(new Float64Array(60_000)),
  () => scene.geometry(first),
  () => scene.update(first, { positions: large.positions }),
  () => scene.load({ ...large, ...aside }),
  () => new Scene().dispose(),
];

assert.equal(await attempt(() => scene.add({ positions: { length: 3e9 } })), false);
for (const mesh of [unwelded(large), large, knot(20_000), knot(1000), quad(), undefined]) {
  while (await attempt(() => (mesh ? scene.add({ ...mesh, ...aside }) : scene.instance(first, aside))));
  for (const query of QUERIES) await attempt(query);
  assert.deepEqual(scene.raycast(down(3, 0.01)), expected);
}

const objects = scene.objects();
for (const { id, triangles } of objects.slice(1, 200))
  assert.equal(scene.raycast(down(triangles === 2 ? 100 : 103, 0.01), { objects: [id] }).object, id);
for (const { id } of objects.slice(1)) scene.remove(id);
scene.add(large);
console.log(JSON.stringify({ refusals, objects: objects.length }));
