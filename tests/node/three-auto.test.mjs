// When a link syncs by itself.

import assert from "node:assert/strict";
import { test } from "node:test";
import { setImmediate, setTimeout } from "node:timers/promises";
import { link } from "raypick/three";
import * as THREE from "three";
import { failure } from "../support/assertions.mjs";
import { down } from "../support/meshes.mjs";
import { inOwnProcess } from "../support/own-process.mjs";
import { groupOf, meshOf } from "../support/three-trees.mjs";

const square = (z = 0) => meshOf(new THREE.PlaneGeometry(2, 2)).translateZ(z);
const heightOf = ({ scene }) => scene.raycast(down(0.5, -0.25))?.point[2];

test("a mesh that is added, moved or removed is picked where it is, whichever task comes next", async () => {
  for (const nextTask of [setImmediate, setTimeout]) {
    const [root, mesh] = [new THREE.Group(), square()];
    const linked = await link(root);
    root.add(groupOf(mesh));
    assert.equal(heightOf(linked), 0);
    for (const z of [1, 2, 3]) {
      await nextTask();
      mesh.position.z = z;
      assert.equal(heightOf(linked), z);
    }
    await nextTask();
    mesh.removeFromParent();
    assert.ok(linked.source(0).mesh === mesh, "a hit from before still has its source");
    assert.equal(heightOf(linked), undefined);
  }
});

test("every way to ask sees a new mesh", async () => {
  const view = { projection: new THREE.Matrix4().elements, viewport: [0, 0, 10, 10] };
  const questions = [
    ({ scene }) => scene.objects().length,
    ({ scene }) => scene.pickAll(6, 4, view).length,
    ({ scene }) => scene.pick(6, 4, view).object + 1,
    ({ scene }) => scene.select({ box: [0, 0, 10, 10] }, view).length,
    ({ scene }) => scene.closest([0, 0, 1]).distance,
    ({ scene }) => scene.raycastMany(Float64Array.of(0, 0, 1, 0, 0, -1), { objects: [0] }).distance[0],
    ({ scene }) => scene.measure().area / 4,
    ({ ids }, mesh) => ids(mesh).length,
  ];
  for (const ask of questions) {
    const [root, mesh] = [new THREE.Group(), square()];
    const linked = await link(root);
    root.add(mesh);
    assert.equal(ask(linked, mesh), 1, String(ask));
  }
});

test("it syncs once in a task that asks, and never in one that does not or without auto", async (context) => {
  for (const auto of [true, false]) {
    const mesh = square();
    const linked = await link(mesh, { auto });
    const { mock } = context.mock.method(mesh, "updateMatrixWorld");
    await setTimeout(20);
    assert.equal(mock.callCount(), 0);
    mesh.position.z = 1;
    for (let ray = 0; ray < 5; ray++) assert.equal(await heightOf(linked), auto ? 1 : 0);
    assert.equal(mock.callCount(), auto ? 1 : 0);
    linked.sync(mesh.translateZ(1));
    assert.equal(heightOf(linked), 2);
  }
});

test("a mesh that cannot be read is reported once, and the others go on", async (context) => {
  const { mock } = context.mock.method(
    globalThis.reportError ? globalThis : console,
    globalThis.reportError ? "reportError" : "error",
    () => {},
  );
  const [root, bad, freed] = [new THREE.Group(), Object.assign(square(2), { name: "bolt" }), square()];
  const linked = await link(root.add(freed));
  bad.geometry.setIndex([0, 1, 500]);
  Object.assign(freed.geometry.attributes.position, { array: null, needsUpdate: true });
  root.add(bad, square(1));
  for (let task = 0; task < 3; task++) {
    assert.deepEqual([heightOf(linked), linked.ids(bad), linked.ids(freed)], [1, [], []]);
    await setImmediate();
  }
  assert.deepEqual(
    mock.calls.map(({ arguments: [error] }) => /freed|"bolt"/.exec(error.message)[0]),
    ["freed", '"bolt"'],
  );
  assert.throws(() => linked.sync(bad), failure("invalid-argument", /"bolt"/));
  bad.geometry.setIndex([0, 2, 1, 2, 3, 1]);
  assert.equal(heightOf(linked), 2);
});

test("a link keeps no process running, and a disposed one is collected though its scene is kept", () => {
  const { result } = inOwnProcess(async () => {
    const [{ link }, THREE] = await Promise.all([import("raypick/three"), import("three")]);
    const use = async () => {
      const root = new THREE.Mesh(new THREE.BoxGeometry());
      const { scene } = await link(root);
      scene.objects();
      return { scene, root: new WeakRef(root) };
    };
    const [disposed, live] = [await use(), await use()];
    disposed.scene.dispose();
    await new Promise((done) => setTimeout(done));
    gc();
    return [disposed, live].map(({ root }) => Boolean(root.deref()));
  });
  assert.deepEqual(result, [false, true]);
});

test("bad options are refused by name", async () => {
  for (const [options, message] of [
    [{ materials: false, atuo: false }, /"auto"/],
    [{ material: false }, /"materials"/],
    [{ materails: false }, /"materials"/],
    [{ auto: "no" }, /auto/],
    [{ layers: 2 }, /layers/],
  ]) {
    await assert.rejects(link(square(), options), failure("invalid-argument", message));
  }
});
