import assert from "node:assert/strict";
import { test } from "node:test";
import { init, Scene } from "raypick";
import { failure } from "../support/assertions.mjs";
import { cube, knot, placement, seeded } from "../support/meshes.mjs";

await init();
const mesh = knot(20_000);

function filled() {
  const scene = new Scene();
  scene.add(mesh);
  scene.add(cube());
  scene.add({ primitive: "points", positions: [0, 0, 0] });
  scene.add({ positions: [] });
  for (let copy = 0; copy < 8; copy++) scene.instance(1, { transform: placement([copy * 2, 4, 0], [1, 1 + copy, 1]) });
  return scene;
}

function answers(scene) {
  const random = seeded(2);
  const rays = Float64Array.from({ length: 6000 }, (_, at) => (random() - 0.5) * (at % 6 < 3 ? 8 : 1));
  const seed = { object: 0, triangle: 77 };
  return [scene.raycastMany(rays), scene.face(seed), scene.grow(seed), scene.topology(1), scene.topology(9)];
}

test("it changes no answer, lets other tasks run, and reports progress that rises to 1", async () => {
  const [scene, fractions] = [filled(), []];
  let turns = 0;
  const timer = setInterval(() => turns++);
  assert.equal(await scene.prepare({ onProgress: (fraction) => fractions.push(fraction) }), undefined);
  clearInterval(timer);
  assert.ok(turns > 0 && fractions.length > 5);
  assert.ok(fractions.every((fraction, at) => fraction > (fractions[at - 1] ?? -1)));
  assert.equal(fractions.at(-1), 1);
  assert.deepEqual(answers(scene), answers(filled()));
});

test("what it has done is kept, and `objects` limits it", async () => {
  const [scene, stepsOf] = [
    filled(),
    async (objects) => {
      let steps = 0;
      await scene.prepare({ objects, onProgress: () => steps++ });
      return steps;
    },
  ];
  assert.equal(await stepsOf([1, 2]), 1);
  assert.ok((await stepsOf([0])) > 5);
  assert.equal(await stepsOf(undefined), 1);
});

test("it follows changes, and ends beside a mesh that never rests", async () => {
  const [scene, moved] = [filled(), mesh.positions.map((value, at) => value * (1 + (at % 3) / 4))];
  let steps = 0;
  const onProgress = () => {
    if (++steps === 3) scene.update(0, { positions: moved });
    if (steps === 4) scene.remove(5);
  };
  await scene.prepare({ onProgress });
  const plain = filled();
  plain.update(0, { positions: moved });
  plain.remove(5);
  assert.deepEqual(answers(scene), answers(plain));

  const restless = filled();
  const timer = setInterval(() => restless.update(0, { positions: moved }));
  await restless.prepare().finally(() => clearInterval(timer));
});

test("it can be aborted and taken up again, and refuses bad arguments", async () => {
  const [scene, controller] = [filled(), new AbortController()];
  const aborted = scene.prepare({ signal: controller.signal, onProgress: () => controller.abort("enough") });
  await assert.rejects(aborted, (reason) => reason === "enough");
  await scene.prepare();
  assert.deepEqual(answers(scene), answers(filled()));
  for (const options of [{ objects: [99] }, { objects: 0 }, { onProgress: 1 }, { signal: {} }, { object: [0] }]) {
    await assert.rejects(scene.prepare(options), failure("invalid-argument"));
  }
  const doomed = filled();
  await assert.rejects(doomed.prepare({ onProgress: () => doomed.dispose() }), failure("disposed"));
});
