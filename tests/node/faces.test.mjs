// `Scene.face` through the public API, and on real parts.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { init, Scene } from "raypick";
import { faceFolder, modelPath, needsData, needsFaces } from "../../scripts/lib/data.mjs";
import { assertNear } from "../support/assertions.mjs";
import { CLASSES, PARTS, trials } from "../support/face-score.mjs";

await init();

/** The wall of a hole along z, from 0 to 8. */
function bore(radius) {
  const at = (step, z) => [radius * Math.cos((step * Math.PI) / 12), radius * Math.sin((step * Math.PI) / 12), z];
  const facet = (_, step) => [at(step, 0), at(step, 8), at(step + 1, 8), at(step, 0), at(step + 1, 8), at(step + 1, 0)];
  return Array.from({ length: 24 }, facet).flat(2);
}

test("a hole has its axis and radius, also after its vertices have moved", () => {
  const scene = new Scene();
  const object = scene.add({ positions: bore(2.5) });
  for (const radius of [2.5, 4]) {
    scene.update(object, { positions: bore(radius) });
    const { set, kind, concave, ...figures } = scene.face({ object, triangle: 7 });
    assert.deepEqual([set, kind, concave], [[{ object, triangles: [...Array(48).keys()] }], "cylinder", true]);
    assertNear([...figures.point, ...figures.axis, figures.radius], [0, 0, 4, 0, 0, 1, radius], 1e-5);
  }
});

test("a plane has no radius, and a bad seed is refused", () => {
  const scene = new Scene();
  const object = scene.add({ positions: [0, 0, 1, 3, 0, 1, 0, 3, 1] });
  const set = [{ object, triangles: [0] }];
  assert.deepEqual(scene.face({ object, triangle: 0 }), { set, kind: "plane", point: [1, 1, 1], axis: [0, 0, 1] });
  for (const seed of [
    undefined,
    { object },
    { object, triangle: 1 },
    { object: 5, triangle: 0 },
    { object, triangle: 0.5 },
  ])
    assert.throws(() => scene.face(seed), { code: "invalid-argument" });
});

test("the faces of real parts are the CAD file's", needsFaces, async () => {
  const results = { Planes: [], Cylinders: [], Others: [] };
  for (const part of PARTS) {
    const scene = new Scene();
    const [object] = await scene.load(join(faceFolder, `${part}.stl`));
    const truth = JSON.parse(readFileSync(join(faceFolder, `${part}.faces.json`)));
    for (const { kind, triangle, isRight } of trials(scene.geometry(object), truth))
      results[CLASSES[kind]].push(isRight(scene.face({ object, triangle })));
    scene.dispose();
  }
  for (const [name, least] of Object.entries({ Planes: 0.99, Cylinders: 0.94, Others: 0.9 })) {
    const share = results[name].filter(Boolean).length / results[name].length;
    assert.ok(share >= least, `${name}: ${share}`);
  }
});

test("a flat face ends at its fillets, and a scan is free form", needsData, async () => {
  const scene = new Scene();
  const [object] = await scene.load(modelPath("bench/rear_case.stl"));
  const sizes = [];
  for (let triangle = 0; triangle < scene.object(object).triangles; triangle += 50) {
    const { kind, set } = scene.face({ object, triangle });
    if (kind === "plane") sizes.push(`${set[0].triangles.length} ${scene.measure(set).area.toFixed(2)}`);
  }
  assert.equal(scene.face({ object, triangle: 3400 }).set[0].triangles.length, 527);
  for (const size of ["527 1320.46", "727 3514.85"]) assert.ok(sizes.includes(size), size);

  const [bunny] = await scene.load(modelPath("bench/stanford-bunny.ply"));
  for (let triangle = 0; triangle < 69_000; triangle += 345)
    assert.equal(scene.face({ object: bunny, triangle }).kind, "other");
});
