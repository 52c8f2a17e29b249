import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { init, project, Scene, unproject } from "raypick";
import { dataFolder, needsData } from "../../scripts/lib/data.mjs";
import { assertNear, failure } from "../support/assertions.mjs";
import { knot, lookAt, orthographic, perspective, placement, quad } from "../support/meshes.mjs";

await init();
const viewport = [0, 0, 400, 400];
const sceneOf = (...meshes) => {
  const scene = new Scene();
  for (const mesh of meshes) scene.add(mesh);
  return scene;
};

test("unproject agrees with libGLU, and project undoes it", needsData, () => {
  const results = JSON.parse(readFileSync(join(dataFolder, "glu-unproject.json"), "utf8"));
  assert.equal(results.length, 120);
  for (const { window, world, ...view } of results) {
    assertNear(unproject(window, view), world, 1e-9 * Math.hypot(...world));
    assertNear(project(world, view), window, 1e-9 * Math.hypot(...window));
  }
});

test("an orthographic camera sees behind its own position", () => {
  const hit = sceneOf(quad(3)).pick(250, 150, { projection: orthographic(2, 2, -10, 10), viewport });
  assertNear([hit.distance, hit.point], [7, [0.5, -0.5, 3]]);
});

test("only what lies between the near and far planes is picked", () => {
  const view = { projection: perspective(20, 1, 1, 10), viewport };
  const scene = sceneOf(quad(-0.5), quad(-5), quad(-20));
  assertNear([scene.pick(200, 200, view).object, scene.pick(200, 200, view).distance], [1, 4]);
  scene.remove(1);
  assert.equal(scene.pick(200, 200, view), null);
});

test("a viewport on the right half has its own centre and nothing outside it", () => {
  const [scene, view] = [
    sceneOf(quad(-1.5)),
    { projection: perspective(20, 2 / 3, 1, 10), viewport: [400, 0, 400, 600] },
  ];
  assertNear(scene.pick(600, 300, view).point, [0, 0, -1.5]);
  assert.equal(scene.pick(200, 300, view), null);
  assert.equal(scene.pick(399, 300, view, { radius: 10 }), null);
});

test("every convention for depth gives the same triangles", () => {
  const [scene, view, ordinary] = [sceneOf(knot(2000)), lookAt([3, 4, 9], [0, 0, 0]), perspective(45, 1, 1, 100)];
  const withDepth = (scale, shift) => ordinary.with(10, scale).with(14, shift);
  const variants = [
    { projection: withDepth(-1, -2) },
    { projection: withDepth(-100 / 99, -100 / 99), depth: [0, 1] },
    { projection: withDepth(1 / 99, 100 / 99), depth: [1, 0] },
    { projection: withDepth(0, 1), depth: [1, 0] },
    { projection: ordinary.map((value) => -value) },
  ];
  const picture = (camera) =>
    Array.from(
      { length: 900 },
      (_, cell) => scene.pick((cell % 30) * 13.1, (cell / 30) * 13.1, { view, viewport, ...camera })?.triangle,
    );
  const selected = (camera, through) =>
    scene.select({ box: [100, 100, 260, 300] }, { view, viewport, ...camera }, { through, side: "front" });
  const expected = picture({ projection: ordinary });
  assert.ok(new Set(expected).size > 100);
  for (const variant of variants) {
    assert.deepEqual(picture(variant), expected);
    for (const through of [true, false])
      assert.deepEqual(selected(variant, through), selected({ projection: ordinary }, through));
  }
});

test("a camera or ray that cannot be used is named", () => {
  const [scene, projection] = [sceneOf(quad()), perspective(45, 1, 1, 10)];
  const dependentRows = [0.1, 0.3, 0.7, 0, 0.2, 0.6, 0.1, 0, 0.3, 0.9, 0.4, 0, 0.7, 2.1, 0.5, 1];
  for (const [view, named] of [
    [{ projection: placement([0, 0, 0], [1, 0, 1]), viewport }, /projection matrix is singular/],
    [{ projection, view: dependentRows, viewport }, /view matrix is singular/],
    [{ projection: projection.with(3, NaN), viewport }, /projection matrix\[3\]/],
    [{ projection, viewport: [0, 0, 0, 400] }, /viewport/],
    [{ projection, viewport, depth: [1, 1] }, /depth/],
  ]) {
    assert.throws(() => scene.pick(1, 1, view), failure("invalid-argument", named));
    assert.throws(() => unproject([1, 1, 0], view), failure("invalid-argument", named));
  }
  assert.throws(() => project([1, 1, 0], { projection, viewport }), failure("invalid-argument", /plane of the eye/));
  assert.throws(
    () => scene.raycast({ origin: [0, NaN, 5], direction: [0, 0, -1] }),
    failure("invalid-argument", /origin/),
  );
  assert.throws(
    () => scene.raycastAll({ origin: [0, 0, 5], direction: [0, 0, 0] }),
    failure("invalid-argument", /direction is zero/),
  );
  assert.deepEqual(
    scene.raycastMany(new Float32Array([0, NaN, 5, 0, 0, -1, 0, 0, 5, 0, 0, 0, 0.5, -0.5, 5, 0, 0, -1])),
    {
      object: new Int32Array([-1, -1, 0]),
      triangle: new Int32Array([-1, -1, 0]),
      distance: new Float64Array([Infinity, Infinity, 5]),
    },
  );
});
