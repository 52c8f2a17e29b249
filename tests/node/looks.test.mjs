// What an object's looks mean to queries: its side, its opacity and its texture coordinates.

import assert from "node:assert/strict";
import { test } from "node:test";
import { init, Scene } from "raypick";
import { assertNear, failure } from "../support/assertions.mjs";
import { cube, down, lookAt, orthographic, placement, quad } from "../support/meshes.mjs";

await init();
const UVS = [0, 2, 4, 2, 4, 0, 0, 0];
const VIEW = { view: lookAt([0, 0, 5], [0, 0, 0]), projection: orthographic(2, 2, 1, 9), viewport: [0, 0, 40, 40] };

test("every kind of hit has its uv, for as long as the mesh has any", async () => {
  const scene = new Scene();
  await scene.load({ ...quad(), uvs: UVS, texture: new Blob(["never decoded here"]) });
  const hits = () => [
    scene.raycast(down(0.5, -0.5)),
    scene.raycastAll(down(0.5, -0.5))[0],
    scene.pick(25, 15, VIEW),
    scene.closest([0.5, -0.5, 3]),
  ];
  for (const { uv } of hits()) assertNear(uv, [3, 1.5]);
  scene.update(scene.instance(0, { visible: false }), { uvs: Float32Array.from(UVS, (value) => -value) });
  for (const { uv } of hits()) assertNear(uv, [-3, -1.5]);
  scene.update(0, { uvs: null });
  assert.ok(hits().every((hit) => !("uv" in hit)));
});

test("normals and opacity change no hit", () => {
  const scene = new Scene();
  scene.add(quad());
  const plain = scene.raycast(down(0.5, 0.2));
  scene.update(0, { opacity: 0, normals: Array(12).fill(1) });
  assert.deepEqual(scene.raycast(down(0.5, 0.2), { cutouts: true }), plain);
});

test("an object is hit, snapped to and selected only on its side, also under a mirror", () => {
  for (const transform of [placement([0, 0, 0]), placement([0, 0, 0], [-1, 1, 1])]) {
    const scene = new Scene();
    scene.add({ ...cube(), transform, side: "back" });
    assert.deepEqual(
      scene.raycastAll(down(0.5, 0.2)).map(({ point, frontFacing }) => [point[2], frontFacing]),
      [[-1, false]],
    );
    assert.equal(scene.raycast(down(0.5, 0.2), { side: "front" }), null);
    assert.equal(scene.pick(31, 31, VIEW, { snap: 3 }).snap.point[2], -1);
    assert.deepEqual(scene.select({ box: [12, 12, 28, 28] }, VIEW), [{ object: 0, triangles: [2, 3] }]);
    // A distance and a section are of the solid, whichever side is shown.
    assert.equal(scene.closest([0.5, 0.2, 3]).distance, 2);
    scene.update(0, { side: "front" });
    assert.ok(scene.raycast(down(0.5, 0.2), { clip: [[0, 0, -1, 0]], cap: true }).cap);
    assert.equal(scene.raycast(down(0.5, 0.2), { clip: [[0, 0, -1, 0]] }), null);
  }
});

test("a row has opacity and side, which restore them, and an instance takes neither over", () => {
  const scene = new Scene();
  const looksOf = (id) => [scene.object(id).opacity, scene.object(id).side];
  const { opacity, side } = scene.object(scene.add(quad()));
  scene.update(0, { opacity: 0.3, side: "back" });
  assert.deepEqual(
    [looksOf(0), looksOf(scene.instance(0))],
    [
      [0.3, "back"],
      [1, "both"],
    ],
  );
  scene.update(0, { opacity, side });
  assert.deepEqual(looksOf(0), [1, "both"]);
});

test("bad looks are refused by name", () => {
  const scene = new Scene();
  scene.add(quad());
  for (const wrong of [
    { opacity: 1.5 },
    { opacity: NaN },
    { side: "double" },
    { uvs: [0, 1] },
    { normals: UVS },
    { texture: {} },
  ]) {
    const refusal = failure("invalid-argument", new RegExp(Object.keys(wrong)[0]));
    assert.throws(() => scene.add({ ...quad(), ...wrong }), refusal);
    assert.throws(() => scene.update(0, wrong), refusal);
  }
  assert.throws(() => scene.raycast(down(0, 0), { cutouts: 1 }), failure("invalid-argument", /cutouts/));
  assert.equal(scene.objects().length, 1);
});
