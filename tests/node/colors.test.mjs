// Colours in `add` and `update`. The browser tests look at them.

import assert from "node:assert/strict";
import { test } from "node:test";
import { init, Scene } from "raypick";
import { cube, down } from "../support/meshes.mjs";

await init();

test("colours of the wrong length or type are refused, and so is all that comes with them", () => {
  const scene = new Scene();
  scene.add(cube());
  const before = [scene.objects(), scene.geometry(0)];
  const rest = { name: "lid", positions: cube().positions.map((value) => value * 2) };
  for (const [wrong, message] of [
    [{ triangleColors: new Uint8Array(24) }, /triangleColors has 24 bytes, but 12 triangles need 3 each/],
    [{ colors: new Uint8Array(36) }, /colors has 36 bytes, but 8 vertices need 3 each/],
    [{ colors: new Uint8Array(24), triangleColors: new Uint8Array(0) }, /triangleColors has 0 bytes/],
    [{ triangleColors: Array(36).fill(0) }, /triangleColors must be a Uint8Array/],
    [{ triangleColors: new Float32Array(36) }, /triangleColors must be a Uint8Array/],
    [{ colors: new Uint8Array(24), positions: [0, 0, 0] }, /vertices/],
  ]) {
    assert.throws(() => scene.update(0, { ...rest, ...wrong }), { code: "invalid-argument", message });
    assert.throws(() => scene.add({ ...cube(), ...wrong }), { code: "invalid-argument", message });
    assert.deepEqual([scene.objects(), scene.geometry(0)], before);
  }
});

test("the default colour follows vertex colours as it does in add, and a given one stays", () => {
  const scene = new Scene();
  scene.instance(scene.add(cube()));
  scene.instance(0, { color: "red" });
  const colors = () => scene.objects().map(({ color }) => color);
  const plain = colors();
  scene.update(2, { colors: new Uint8Array(24) });
  assert.deepEqual(colors(), ["#ffffff", "#ffffff", "red"]);
  scene.update(1, { colors: null, triangleColors: null });
  assert.deepEqual(colors(), plain);
});

test("labels leave the geometry and its numbering as they are", () => {
  const scene = new Scene();
  scene.add(cube());
  const answers = () => [scene.geometry(0), scene.raycastAll(down(0.5, 0.25)), scene.objects()];
  const before = answers();
  scene.update(0, { triangleColors: new Uint8Array(36).fill(9) });
  assert.deepEqual(answers(), before);
});
