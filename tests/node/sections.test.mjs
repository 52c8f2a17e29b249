// Caps on solids with small flaws, as real files have them. The reference tells inside by solid angles.

import assert from "node:assert/strict";
import { join } from "node:path";
import { test } from "node:test";
import { pathToFileURL } from "node:url";
import { init, Scene } from "raypick";
import { dataFolder, needsData } from "../../scripts/lib/data.mjs";
import { cross, dot, seeded, subtract, unit } from "../support/meshes.mjs";
import { worldTriangles } from "../support/reference.mjs";

await init();
async function open(file) {
  const scene = new Scene();
  await scene.load(join(dataFolder, file));
  return scene;
}
const cutAt = (scene, [x, y, z], options) =>
  scene.raycast({ origin: [x, y, z + 1000], direction: [0, 0, -1] }, { clip: [[0, 0, -1, z]], cap: true, ...options });

/** 1 inside and 0 outside, and near those beside a flaw (Jacobson, Kavan and Sorkine-Hornung 2013). */
function windingNumber(triangles, point) {
  let sum = 0;
  for (const { corners } of triangles) {
    const [a, b, c] = corners.map((corner) => unit(subtract(corner, point)));
    sum += Math.atan2(dot(a, cross(b, c)), 1 + dot(a, b) + dot(b, c) + dot(c, a));
  }
  return Math.abs(sum / (2 * Math.PI));
}

/** Compares the cap of some objects with the reference at random points, until four have been inside. */
function assertCapped(scene, objects, z, label) {
  const triangles = objects.flatMap((id) => worldTriangles(id, { ...scene.geometry(id), ...scene.object(id) }));
  const [random, boxes] = [seeded(7), objects.flatMap((id) => scene.object(id).bounds)];
  const [min, max] = [Math.min, Math.max].map((pick) =>
    [0, 1, 2].map((axis) => pick(...boxes.map((end) => end[axis]))),
  );
  let [inside, outside] = [0, 0];
  for (let tries = 0; tries < 2000 && (inside < 4 || tries < 12); tries++) {
    const point = min.map((low, axis) => low + (max[axis] - low) * random());
    point[2] = z ?? point[2];
    const hasCap = cutAt(scene, point, { objects })?.cap !== undefined;
    if (!hasCap && outside++ >= 12) continue;
    assert.equal(hasCap, windingNumber(triangles, point) > 0.5, `${label} at ${point}`);
    inside += hasCap;
  }
  assert.ok(inside >= 4, `${label} is hollow`);
}

for (const [file, point] of [
  ["cases/two-material-block.gltf", [7, 9, 10]],
  ["cases/ball-pinhole.stl", [1, 2, 1]],
  ["cases/ball-pinhole.stl", [-2.7, -0.4, -9.4]],
  ["models/bench/stanford-bunny.ply", [0, 0.0625, 0]],
  ["faces/base.stl", [-53.87, 3.87, 25]],
  ["faces/rotation-pitch.stl", [-58.94, 11.59, -1]],
]) {
  test(`${file} has a cap at ${point}`, needsData, async () => {
    const scene = await open(file);
    assert.deepEqual(cutAt(scene, point).cap, { point, normal: [0, 0, 1] });
    const objects = scene.objects().map(({ id }) => id);
    assertCapped(scene, objects, point[2], file);
  });
}

test("a block of two primitives has one cap, until its lid is hidden", needsData, async () => {
  const scene = await open("cases/two-material-block.gltf");
  const upward = () =>
    scene.raycastAll({ origin: [7, 9, -5], direction: [0, 0, 1] }, { clip: [[0, 0, 1, -10]], cap: true });
  const met = () => upward().map(({ object, cap }) => [object, cap?.point[2]]);
  assert.deepEqual(met(), [
    [0, 10],
    [1, undefined],
  ]);
  scene.update(1, { visible: false });
  assert.equal(cutAt(scene, [7, 9, 10]).cap, undefined);
});

test("every part of an engine with cracks has a cap", needsData, async () => {
  const scene = await open("models/bench/2CylinderEngine.glb");
  const parts = scene.nodes().filter(({ objects }) => objects.length > 0);
  assert.equal(parts.length, 67);
  for (const { id, objects } of parts) assertCapped(scene, objects, undefined, `node ${id}`);
});

test("a solid that is all T-junctions has a cap at any size", needsData, async () => {
  const { brickCube } = await import(pathToFileURL(join(dataFolder, "cases/brick-cube.mjs")));
  const scene = new Scene();
  scene.add(brickCube(120));
  assert.deepEqual(cutAt(scene, [20.2, 30.7, 10.3]).cap.point, [20.2, 30.7, 10.3]);
});
