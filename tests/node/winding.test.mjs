// A mesh that is wound clockwise gives what the same one gives counter-clockwise, but in its own order of corners.

import assert from "node:assert/strict";
import { test } from "node:test";
import { init, Scene } from "raypick";
import { Euler, Matrix4, Quaternion, Vector3 } from "three";
import { assertNear } from "../support/assertions.mjs";
import { lookAt, perspective, quad, seeded, sheet } from "../support/meshes.mjs";
import { arc, box, flipped, turned } from "../support/solids.mjs";

await init();

const swap = ([a, b, c]) => [a, c, b];
const ring = (inner, outer, steps) =>
  turned(
    [
      [inner, 1],
      [inner, -1],
      [outer, -1],
      [outer, 1],
      [inner, 1],
    ],
    steps,
  );

const SHAPES = {
  "a bush with a fillet": turned(
    [[0.4, 1], [0.4, -1], [1.5, -1], [1.8, -0.7], ...arc([1.4, 0.6], 0.4, 0, 90, 6), [0.4, 1]],
    24,
  ),
  "an octagonal hole in an octagon": ring(0.7, 1.8, 8),
  "a box with a cavity": [...box([-1, -1, -1], [1, 1, 1]), ...flipped(box([-0.5, -0.5, -0.5], [0.5, 0.5, 0.5]))],
  "boxes that share an edge": [...box([-1, -1, -1], [0, 0, 1]), ...box([0, 0, -1], [1, 1, 1])],
  "boxes that share a face": [...box([-1, -1, -1], [0, 1, 1]), ...box([0, -1, -1], [1, 1, 1])],
  "a ring that is inside out": flipped(ring(0.7, 1.8, 20)),
  "an open cup": turned(
    [
      [0, -1],
      [1.5, -1],
      [1.5, 1],
    ],
    20,
  ),
};
const posed = (...scale) =>
  new Matrix4().compose(
    new Vector3(0.1, -0.2, 0.3),
    new Quaternion().setFromEuler(new Euler(0.3, 0.5, 0.2)),
    new Vector3(...scale),
  ).elements;
const TRANSFORMS = [posed(1, 1, 1), posed(-1.2, 1.2, 1.2), posed(1, 1, 0.7), posed(1, -1, 1.3)];
const VIEW = { view: lookAt([3, 4, 7], [0, 0, 0]), projection: perspective(40, 1, 1, 20), viewport: [0, 0, 60, 60] };

/** Rounds, so that results which differ only by the order of a sum are equal. */
const plain = (value) =>
  JSON.parse(JSON.stringify(value, (_, own) => (typeof own === "number" ? Math.round(own * 1e4 + 0.123) / 1e4 : own)));

/** All that a scene says about its last object, with the corners put in counter-clockwise order. */
function answersOf(scene, object, isClockwise) {
  const random = seeded(3);
  const point = (reach) => [0, 1, 2].map(() => (random() - 0.5) * reach);
  const hitOf = (hit) => {
    if (!hit) return null;
    // Without indices, vertices are numbered as the corners are.
    assert.deepEqual(
      hit.vertices,
      [0, 1, 2].map((corner) => hit.triangle * 3 + corner),
    );
    assertNear(scene.pointAt(hit), hit.point);
    return { ...hit, barycentric: isClockwise ? swap(hit.barycentric) : hit.barycentric };
  };
  const queries = [undefined, "front", "back"].map((side) => ({
    rays: Array.from({ length: 30 }, () => {
      const origin = point(8);
      const ray = { origin, direction: point(2).map((value, axis) => value - origin[axis]) };
      const many = scene.raycastMany(new Float64Array([...origin, ...ray.direction]), { side });
      const nearest = scene.closest(origin, { side });
      return {
        all: scene.raycastAll(ray, { side }).map(hitOf),
        cut: hitOf(scene.raycast(ray, { side, clip: [[0.1, 0.2, -1, 0.2]], cap: true })),
        many: many.triangle[0],
        closest: [
          nearest?.point,
          nearest?.distance,
          Math.min(...(nearest?.barycentric ?? [0])) > 1e-6 && nearest.frontFacing,
        ],
      };
    }),
    through: scene.select({ box: [5, 5, 50, 45] }, VIEW, { side, through: true }),
  }));
  const { faces, edges, holes, bodies } = scene.topology(object);
  const { positions } = scene.geometry(object);
  const ownEdges = edges.map(({ id, kind, faces, length, angle, center, radius, points }) => {
    const start = new Vector3()
      .fromArray(positions, id * 3)
      .applyMatrix4(new Matrix4().fromArray(scene.object(object).transform));
    assert.ok(
      points.some((own) => start.distanceTo(new Vector3(...own)) < 1e-6),
      "an id names a side on its edge",
    );
    return JSON.stringify(plain({ kind, faces, length, angle, center, radius }));
  });
  const some = [{ object, triangles: [0, 3, 4] }];
  const figures = [scene.measure([{ object }]), scene.measure(some), [...scene.corners(some)]];
  return plain({ queries, faces, edges: ownEdges.sort(), holes, bodies, figures });
}

for (const [name, triangles] of Object.entries(SHAPES)) {
  test(`${name}: clockwise equals counter-clockwise with the corners swapped`, () => {
    for (const [at, transform] of TRANSFORMS.entries()) {
      const [usual, clockwise] = [false, true].map((isClockwise) => {
        const scene = new Scene();
        const positions = (isClockwise ? triangles.map(swap) : triangles).flat(2);
        const first = scene.add({ positions, winding: isClockwise ? "cw" : "ccw", visible: false });
        const object = scene.instance(first, { transform, side: at === 1 ? "front" : "both" });
        const answers = answersOf(scene, object, isClockwise);
        scene.dispose();
        // Rounding decides which of two coincident triangles a ray meets first.
        return name.endsWith("share a face") ? { ...answers, queries: [] } : answers;
      });
      assert.deepEqual(clockwise, usual);
    }
  });
}

test("an octagon is a hole, and no boss, however it is wound or mirrored", () => {
  const triangles = SHAPES["an octagonal hole in an octagon"];
  const scene = new Scene();
  for (const transform of TRANSFORMS) {
    const object = scene.add({ positions: flipped(triangles).flat(2), winding: "cw", transform });
    const { faces, holes } = scene.topology(object);
    assert.deepEqual([holes.length, faces.length], [1, 11]);
    assert.ok(scene.measure([{ object }]).volume > 0);
  }
});

test("on a flat sheet, a part ends in the grooves of its front", async () => {
  const { positions, indices } = sheet(80, 80, (column, row) => {
    const [x, y] = [column / 80 - 0.5, row / 80 - 0.5];
    const ripple = (radius) => 0.012 * Math.exp(-(((Math.hypot(x, y) - radius) / 0.015) ** 2));
    return [x, y, ripple(0.3) - ripple(0.2) * 1.5];
  });
  const swapped = indices.map((_, at) => indices[at + [0, 1, -1][at % 3]]);
  const scene = new Scene();
  const partOf = async (mesh) =>
    (await scene.segment([{ object: scene.add({ positions, ...mesh }), triangle: 2 * (40 * 80 + 40) }]))[0].triangles;
  const usual = await partOf({ indices });
  assert.deepEqual(await partOf({ indices: swapped, winding: "cw" }), usual);
  assert.notEqual((await partOf({ indices: swapped })).length, usual.length);
});

test("the winding goes through `load` and outlasts new positions, and the arrays stay the caller's", async () => {
  const [scene, mesh] = [new Scene(), quad()];
  const [object] = await scene.load({ ...mesh, winding: "cw" });
  scene.update(object, { positions: quad(1).positions });
  const hit = scene.raycast({ origin: [0.5, -0.2, 5], direction: [0, 0, -1] });
  assert.deepEqual([hit.normal, hit.frontFacing, hit.vertices], [[0, 0, -1], false, [...mesh.indices].slice(0, 3)]);
  assert.deepEqual([...scene.geometry(object).indices], [...mesh.indices]);
});

test("another winding is refused, and so is a change of it", async () => {
  const scene = new Scene();
  const refusal = { code: "invalid-argument", message: /winding/ };
  for (const winding of ["CW", true, null]) assert.throws(() => scene.add({ ...quad(), winding }), refusal);
  await assert.rejects(scene.load({ ...quad(), winding: "left" }), refusal);
  assert.deepEqual(scene.objects(), []);
  assert.throws(() => scene.update(scene.add(quad()), { winding: "cw" }), refusal);
});
