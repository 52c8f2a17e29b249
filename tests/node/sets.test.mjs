// Sets as arguments and their algebra, and the calls that say where things are.

import assert from "node:assert/strict";
import { test } from "node:test";
import { init, Scene } from "raypick";
import { assertNear, failure } from "../support/assertions.mjs";
import { cube, down, knot, placement, quad, seeded, unwelded } from "../support/meshes.mjs";
import { keysOf, worldTriangles } from "../support/reference.mjs";

await init();
const invalid = (message) => failure("invalid-argument", message);

test("a set may be in any order, in typed arrays, or name whole objects", () => {
  const scene = new Scene();
  for (const mesh of [cube(), quad(), { positions: [] }]) scene.add(mesh);
  for (const Type of [Array, Uint8Array, Int16Array, Uint32Array, Float32Array, Float64Array]) {
    const set = [
      { object: 2 },
      { object: 1 },
      { object: 0, triangles: Type.of(7, 2, 7) },
      { object: 1, triangles: [1] },
    ];
    assert.deepEqual(scene.combine(set, [], "add"), [
      { object: 0, triangles: [2, 7] },
      { object: 1, triangles: [0, 1] },
    ]);
    assert.equal(scene.measure(set).area, 8);
  }
  assert.deepEqual(scene.combine([{ object: 0, triangles: [] }], [], "add"), []);
});

test("combine agrees with plain sets", () => {
  const [scene, random] = [new Scene(), seeded(11)];
  const ids = [knot(5000), cube(), knot(200)].map((mesh) => scene.add(mesh));
  const all = keysOf(
    scene.combine(
      scene.objects().map(({ id }) => ({ object: id })),
      [],
      "add",
    ),
  );
  const someSet = () =>
    ids.flatMap((object) => {
      const [count, share] = [scene.object(object).triangles, random() ** 4];
      const triangles = Array.from({ length: count * share * 2 }, () => Math.floor(random() * count));
      return random() < 0.8 ? [{ object, triangles }] : [];
    });
  const rules = { add: (a, b) => a || b, remove: (a, b) => a && !b, intersect: (a, b) => a && b };
  for (let round = 0; round < 30; round++) {
    const [a, b] = [someSet(), someSet()];
    const [inA, inB] = [new Set(keysOf(a)), new Set(keysOf(b))];
    for (const [mode, rule] of Object.entries(rules)) {
      const found = scene.combine(a, b, mode);
      assert.deepEqual(
        keysOf(found),
        all.filter((key) => rule(inA.has(key), inB.has(key))),
      );
      assert.ok(found.every(({ triangles }) => triangles.length > 0));
    }
  }
});

test("expand joins an unwelded mesh by position, and a whole object has no ring to lose", () => {
  const scene = new Scene();
  scene.add(unwelded(cube()));
  const grown = scene.expand([{ object: 0, triangles: [0, 1] }], 1);
  assert.deepEqual(scene.combine([{ object: 0 }], grown, "remove"), [{ object: 0, triangles: [2, 3] }]);
  assert.deepEqual(scene.expand(grown, -1), [{ object: 0, triangles: [0, 1] }]);
  assert.deepEqual(scene.expand(grown, -Infinity), []);
  assert.equal(keysOf(scene.expand(scene.expand(grown, Infinity), -5)).length, 12);
});

test("corners are in the world, ascending, and counter-clockwise from the front in a mirror too", () => {
  const [scene, mesh] = [new Scene(), knot(3000)];
  const transforms = [placement([4e6, 1, 2], [1, 2, 3]), placement([0, 1, 0], [-1, 1, 1])];
  for (const transform of transforms) scene.add({ ...mesh, transform, visible: false });
  const [plain, mirrored] = transforms.map((transform, id) => worldTriangles(id, { ...mesh, transform }));
  const found = scene.corners([{ object: 1, triangles: [9, 4] }, { object: 0 }]);
  assert.ok(found instanceof Float64Array);
  const turned = ({ corners: [a, b, c] }) => [a, c, b];
  assertNear(found, [...plain.map(({ corners }) => corners), turned(mirrored[4]), turned(mirrored[9])]);
  assert.equal(scene.corners([]).length, 0);
});

test("pointAt follows a hit when its object and its vertices move", () => {
  const scene = new Scene();
  scene.add(quad());
  const hit = scene.raycast(down(0.3, -0.7));
  assert.deepEqual(scene.pointAt(JSON.parse(JSON.stringify(hit))), hit.point);
  scene.update(0, { transform: placement([10, 0, 0], [-2, 1, 1]), visible: false, positions: quad(4).positions });
  assertNear(scene.pointAt(hit), [9.4, -0.7, 4]);
  assertNear(scene.pointAt({ ...hit, barycentric: Float32Array.of(0.33, 0.33, 0.33) }), [10 - 2 / 3, -1 / 3, 4]);
});

test("closest takes a filter and a limit, and object is a row of objects", () => {
  const scene = new Scene();
  scene.add({ ...cube(), name: "box", color: "red" });
  scene.add({ ...quad(3), name: "lid" });
  const nearest = (options) => scene.closest(Float32Array.of(0.5, 0.25, 2.5), options);
  assert.deepEqual(nearest(), scene.raycast({ origin: [0.5, 0.25, 2.5], direction: [0, 0, 1] }));
  for (const options of [{ side: "front" }, { objects: [0] }, { clip: [[0, 0, -1, 2]] }]) {
    assert.deepEqual(nearest(options).point, [0.5, 0.25, 1]);
  }
  assert.equal(nearest({ far: 0.4 }), null);
  assert.deepEqual([scene.object(0), scene.object(1)], scene.objects());
  scene.update(1, { pickable: false });
  assert.equal(nearest().object, 0);
});

test("bad sets, anchors and points are refused by name", () => {
  const scene = new Scene();
  scene.add(quad());
  scene.remove(scene.add(quad()));
  const calls = [
    (set) => scene.combine(set, [], "add"),
    (set) => scene.combine([], set, "intersect"),
    (set) => scene.expand(set, 0),
    (set) => scene.corners(set),
    (set) => scene.measure(set),
  ];
  for (const [set, message] of [
    [{ object: 0 }, /must be an array/],
    [[{ object: 1 }], /no object 1/],
    [[{ object: 0, triangles: null }], /triangles must be an array/],
    [[{ object: 0, triangles: Uint32Array.of(0, 2) }], /no triangle 2/],
    [[{ object: 0, triangles: Int32Array.of(0, -1) }], /triangles\[1\].*-1/],
    [[{ object: 0, triangles: Float64Array.of(0.5) }], /triangles\[0\].*0.5/],
  ]) {
    for (const call of calls) assert.throws(() => call(set), invalid(message));
  }
  assert.throws(() => scene.combine([], [], "toggle"), invalid(/mode/));
  for (const rings of [0.5, NaN, "1", undefined]) assert.throws(() => scene.expand([], rings), invalid(/rings/));
  assert.throws(() => scene.pointAt({ object: 0, triangle: 2, barycentric: [1, 0, 0] }), invalid(/no triangle 2/));
  for (const barycentric of [[1, 0], [0, 0, 0], [NaN, 0, 1], undefined]) {
    assert.throws(() => scene.pointAt({ object: 0, triangle: 0, barycentric }), invalid(/barycentric/));
  }
  assert.throws(() => scene.closest([0, Infinity, 0]), invalid(/point\[1\]/));
  assert.throws(() => scene.closest([0, 0, 0], { far: -1 }), invalid(/far/));
  assert.throws(() => scene.object(1), invalid(/removed/));
});
