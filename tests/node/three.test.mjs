// What a link holds and hits, and what it refuses.

import assert from "node:assert/strict";
import { test } from "node:test";
import { link, viewOf } from "raypick/three";
import * as THREE from "three";
import { TransformControls } from "three/addons/controls/TransformControls.js";
import { failure } from "../support/assertions.mjs";
import { seeded } from "../support/meshes.mjs";
import {
  assertAgrees,
  batched,
  groupOf,
  idsOf,
  instanced,
  KINDS,
  knot,
  matrixFrom,
  meshOf,
  nested,
  rendererOf,
  withGroups,
  withRange,
} from "../support/three-trees.mjs";

for (const [kind, make] of Object.entries(KINDS)) {
  test(`hits equal the Raycaster's for ${kind}`, async () => {
    const root = make();
    assertAgrees(await link(root), root);
  });
}

for (const [side, threeSide] of Object.entries({ front: THREE.FrontSide, back: THREE.BackSide })) {
  test(`side "${side}" equals that side of a material, also when mirrored`, async () => {
    const root = nested();
    root.traverse((object) => Object.assign(object, { material: new THREE.MeshBasicMaterial({ side: threeSide }) }));
    assertAgrees(await link(root, { materials: false }), root, { side });
    assertAgrees(await link(root), root);
  });
}

test("ids gives a mesh's objects in the order of its instances", async () => {
  const [plain, many, batch] = [meshOf(knot()), instanced(3), batched()];
  const linked = await link(groupOf(plain, many, batch));
  const instancesOf = (mesh) => linked.ids(mesh).map((id) => linked.source(id).instanceId);
  assert.deepEqual([plain, many, batch, meshOf(knot())].map(instancesOf), [
    [undefined],
    [0, 1, 2],
    [0, 2, 3, 4, 5],
    [],
  ]);
  linked.sync(plain.removeFromParent());
  assert.deepEqual(linked.ids(plain), []);
});

test("with materials, what is drawn is hit: not the plane of TransformControls, nor the near wall of a room", async () => {
  const [product, room] = [
    meshOf(knot()),
    meshOf(new THREE.BoxGeometry(9, 9, 9), new THREE.MeshBasicMaterial({ side: THREE.BackSide })),
  ];
  const [camera, root] = [new THREE.PerspectiveCamera().translateZ(12), groupOf(product, room)];
  const handle = new THREE.Object3D().translateZ(8).translateY(3);
  root.add(handle, new TransformControls(camera).attach(handle).getHelper());
  const hitBy = ({ scene, source }, x) =>
    source(scene.raycast({ origin: [x, 0, 12], direction: [0, 0, -1] }).object).mesh;
  assert.equal(hitBy(await link(root, { materials: false }), 1.4).type, "TransformControlsPlane");
  const linked = await link(root);
  assert.ok(hitBy(linked, 1.4) === product && hitBy(linked, 4) === room);

  root.remove(root.children[3]);
  const ids = linked.ids(room);
  for (const change of [{ side: THREE.FrontSide }, { visible: false }, { side: THREE.BackSide, visible: true }]) {
    Object.assign(room.material, change);
    assertAgrees(linked, root);
    assert.deepEqual(linked.ids(room), ids);
  }
});

test("with materials, a hidden material takes away its groups, and groups that agree have their side", async () => {
  const materials = [0, 1].map(() => new THREE.MeshBasicMaterial());
  const mesh = meshOf(withGroups(knot()), materials);
  const linked = await link(mesh);
  assertAgrees(linked, mesh);
  materials[1].side = THREE.BackSide;
  linked.sync();
  assert.equal(linked.scene.objects()[0].side, "both");
  materials[0].visible = false;
  assertAgrees(linked, mesh);
});

test("matrices that an app keeps by hand are used, and left alone", async () => {
  const byHand = matrixFrom(seeded(4));
  const setups = [
    (root) => Object.assign(root, { matrixWorldAutoUpdate: false }),
    (root) => Object.assign(groupOf(root), { matrixWorldAutoUpdate: false }),
    (root) => new THREE.Scene().add(root).traverse((object) => Object.assign(object, { matrixAutoUpdate: false })),
    (root) => root.traverse((object) => Object.assign(object, { matrixWorldAutoUpdate: object === root })),
  ];
  for (const setup of setups) {
    const [mesh, camera] = [meshOf(knot()), new THREE.PerspectiveCamera()];
    const root = groupOf(mesh, camera);
    setup(root);
    for (const object of [mesh, camera]) object.matrixWorld.copy(byHand);
    const linked = await link(root);
    assertAgrees(linked, root, {}, mesh);
    viewOf(camera, rendererOf());
    assert.ok(mesh.matrixWorld.equals(byHand) && camera.matrixWorld.equals(byHand), String(setup));
  }
});

test("a hidden ancestor above the root hides everything", async () => {
  const root = nested();
  groupOf(root).visible = false;
  const { scene } = await link(root);
  assert.deepEqual(
    scene.objects().map(({ visible }) => visible),
    [false, false, false],
  );
});

test("a geometry is built once, however many meshes and instances show it", async (context) => {
  const [root, mesh] = [new THREE.Group(), instanced(50)];
  const linked = await link(root);
  const add = context.mock.method(linked.scene, "add");
  root.add(mesh, meshOf(mesh.geometry), meshOf(mesh.geometry));
  linked.sync();
  assert.deepEqual([add.mock.callCount(), idsOf(linked).length], [1, 52]);
});

test("faces that are not drawn are not selected or measured either", async () => {
  const { scene } = await link(withRange(new THREE.PlaneGeometry(1, 1, 2, 2), 6, 9));
  const view = { projection: new THREE.Matrix4().elements, viewport: [0, 0, 100, 100] };
  assert.deepEqual(scene.select({ box: [0, 0, 100, 100] }, view, { through: true }), [
    { object: 0, triangles: [2, 3, 4] },
  ]);
  assert.equal(scene.measure().area, 3 / 8);
});

test("lines, points, empty meshes and geometry that a shader places are passed over", async () => {
  const placedByShader = meshOf(new THREE.InstancedBufferGeometry().copy(knot()));
  const root = groupOf(new THREE.Line(knot()), new THREE.Points(knot()), new THREE.Mesh(), placedByShader);
  assert.deepEqual(idsOf(await link(root.add(withRange(knot(), 0, 0)))), []);
});

test("a bad mesh is refused by name and leaves the scene as it was", async () => {
  const root = nested();
  const linked = await link(root, { auto: false });
  const before = linked.scene.objects();
  const bad = Object.assign(meshOf(new THREE.BoxGeometry().setIndex([0, 1, 500])), { name: "bolt" });
  root.add(meshOf(knot()), bad).remove(root.children[1]).translateX(0.5);
  assert.throws(() => linked.sync(), { code: "invalid-argument", message: /"bolt".*500/ });
  assert.deepEqual(linked.scene.objects(), before);
  assertAgrees(linked, root.remove(bad));
});

test("bad input and a disposed link give a RaypickError", async () => {
  const freed = meshOf(knot());
  freed.geometry.attributes.position.array = null;
  for (const root of [undefined, null, {}, knot(), freed, new THREE.SkinnedMesh(knot())]) {
    await assert.rejects(link(root), failure("invalid-argument"));
  }
  assert.throws(() => viewOf({}, rendererOf()), failure("invalid-argument"));
  assert.throws(() => viewOf(new THREE.PerspectiveCamera(), null), failure("invalid-argument"));
  const linked = await link(nested());
  assert.throws(() => linked.source("0"), failure("invalid-argument"));
  assert.throws(() => linked.ids(0), failure("invalid-argument"));
  for (const options of ["yes", { materials: 1 }])
    await assert.rejects(link(nested(), options), failure("invalid-argument"));
  linked.dispose();
  linked.dispose();
  for (const call of [linked.sync, () => linked.source(0), () => linked.ids(freed)])
    assert.throws(call, failure("disposed"));
});

test("a batch whose numbering would take too much memory is refused before it takes any", async () => {
  const [mesh, geometry] = [new THREE.BatchedMesh(400, 150_000, 800_000), knot()];
  for (let count = 0; count < 400; count++) mesh.addInstance(mesh.addGeometry(geometry));
  await assert.rejects(link(mesh), failure("too-large"));
});
