// How a link follows changes to the three.js tree.

import assert from "node:assert/strict";
import { test } from "node:test";
import { link } from "raypick/three";
import * as THREE from "three";
import { failure } from "../support/assertions.mjs";
import { seeded } from "../support/meshes.mjs";
import {
  assertAgrees,
  batched,
  groupOf,
  idsOf,
  instanced,
  interleaved,
  KINDS,
  knot,
  material,
  matrixFrom,
  meshOf,
  morphed,
  nested,
  skinned,
  withPositions,
} from "../support/three-trees.mjs";

/** Each test is of the syncs that it calls. */
const BY_HAND = { auto: false };

const stretch = (attribute) => {
  for (let vertex = 0; vertex < attribute.count; vertex++) attribute.setX(vertex, attribute.getX(vertex) * 1.4);
  attribute.needsUpdate = true;
};

const CHANGES_THAT_KEEP_IDS = {
  "a moved parent": [nested, (root) => root.children[0].translateX(0.7)],
  "a moved ancestor of the root": [nested, (root) => groupOf(root).rotateZ(1)],
  "a root's matrix set by hand": [
    nested,
    (root) => Object.assign(root, { matrixAutoUpdate: false }).matrix.makeRotationZ(1),
  ],
  "a hidden parent": [nested, (root) => Object.assign(root.children[0].children[0], { visible: false })],
  "a new parent": [nested, (root) => root.add(root.children[0].children[0])],
  "edited vertices of a shared geometry": [nested, (root) => stretch(root.children[0].geometry.attributes.position)],
  "edited interleaved vertices": [
    () => withPositions(interleaved),
    (mesh) => stretch(mesh.geometry.attributes.position),
  ],
  "edited vertices under a draw range": [KINDS["a draw range"], (mesh) => stretch(mesh.geometry.attributes.position)],
  "edited texture coordinates": [nested, (root) => stretch(root.children[0].geometry.attributes.uv)],
  "texture coordinates that go": [nested, (root) => root.children[0].geometry.deleteAttribute("uv")],
  "texture coordinates that come": [
    KINDS["no texture coordinates"],
    (mesh) => mesh.geometry.setAttribute("uv", knot().attributes.uv),
  ],
  "a morph weight": [() => morphed(false), (mesh) => mesh.morphTargetInfluences.fill(0)],
  "a turned bone": [skinned, (mesh) => mesh.skeleton.bones[1].rotateX(0.8)],
  "a moved skin": [skinned, (mesh) => mesh.translateY(0.5)],
  "a moved instance": [instanced, (mesh) => mesh.setMatrixAt(3, matrixFrom(seeded(9)))],
  "a moved InstancedMesh": [instanced, (mesh) => mesh.translateZ(0.6)],
  "an instance shown in a batch": [batched, (mesh) => mesh.setVisibleAt(2, true)],
  "a geometry added to a batch": [batched, (mesh) => mesh.addGeometry(new THREE.ConeGeometry())],
};

for (const [change, [make, apply]] of Object.entries(CHANGES_THAT_KEEP_IDS)) {
  test(`sync follows ${change} and keeps the ids`, async () => {
    const root = make();
    const linked = await link(root, BY_HAND);
    const ids = idsOf(linked);
    // A mesh that a sync has found unchanged takes a shorter way through the next.
    linked.sync();
    apply(root);
    assertAgrees(linked, root);
    assert.deepEqual(idsOf(linked), ids);
  });
}

const CHANGES_OF_OBJECTS = {
  "an added mesh": [nested, (root) => root.add(meshOf(knot())), [0, 1, 2, 3]],
  "the removal of a shared geometry's first user": [
    nested,
    (root) => root.add(root.children[0].children[0]).remove(root.children[0]),
    [1, 2],
  ],
  "a replaced geometry": [nested, (root) => Object.assign(root.children[1], { geometry: knot() }), [0, 1, 3]],
  "a new draw range": [nested, (root) => root.children[0].geometry.setDrawRange(600, 900), [2, 3, 4]],
  "edited indices": [
    nested,
    ({ children: [{ geometry }] }) => {
      geometry.index.array.reverse();
      geometry.index.needsUpdate = true;
    },
    [2, 3, 4],
  ],
  "an array of materials": [
    KINDS["groups under one material"],
    (mesh) => Object.assign(mesh, { material: [material, material] }),
    [1],
  ],
  "fewer groups": [KINDS["groups under an array of materials"], (mesh) => mesh.geometry.groups.pop(), [1]],
  "fewer instances": [instanced, (mesh) => Object.assign(mesh, { count: 2 }), [0, 1]],
  "another geometry for a batch's instance": [batched, (mesh) => mesh.setGeometryIdAt(0, 1), [1, 2, 3, 4, 5]],
};

for (const [change, [make, apply, ids]] of Object.entries(CHANGES_OF_OBJECTS)) {
  test(`sync follows ${change} and leaves the other ids alone`, async () => {
    const root = make();
    const linked = await link(root, BY_HAND);
    linked.sync();
    apply(root);
    assertAgrees(linked, root);
    assert.deepEqual(idsOf(linked), ids);
  });
}

test("sync(changed) looks only at that branch, and any other argument at all", async () => {
  const root = nested();
  const [linked, [outer, box]] = [await link(root, BY_HAND), root.children];
  const xOf = (mesh) => linked.scene.object(linked.ids(mesh)[0]).transform[12];
  const [inner, before] = [outer.children[0].children[0], xOf(box)];
  for (const mesh of [outer, box]) mesh.position.x += 1;
  linked.sync(outer);
  linked.sync(meshOf(knot()));
  assert.deepEqual(
    [xOf(inner), xOf(box), box.matrixWorld.elements[12]],
    [inner.matrixWorld.elements[12], before, before],
  );
  for (const other of [16.7, null, new Event("change"), groupOf(root)]) {
    box.position.x += 1;
    linked.sync(other);
    assert.equal(xOf(box), box.position.x);
  }
});

test("random edits, each followed by a sync of what changed, leave what a new link holds", async () => {
  for (let seed = 0; seed < 8; seed++) {
    const [random, root, geometries] = [
      seeded(seed),
      new THREE.Group(),
      [new THREE.BoxGeometry(), new THREE.PlaneGeometry()],
    ];
    const oneOf = (values) => values[Math.floor(random() * values.length)];
    const objects = Array.from({ length: 14 }, (_, at) =>
      at % 4 ? meshOf(oneOf(geometries)) : at ? new THREE.Group() : instanced(3),
    );
    const isWithin = (object, above) => Boolean(object) && (object === above || isWithin(object.parent, above));
    const linked = await link(root, BY_HAND);
    // Each returns the objects of which a sync of any one must do.
    const edits = [
      (object) => [object.applyMatrix4(matrixFrom(random)) ?? object],
      (object) => [Object.assign(object, { visible: random() < 0.7, name: String(random()) })],
      (object) => [object.isMesh ? Object.assign(object, { geometry: oneOf(geometries) }) : object],
      (object) => [Object.assign(object, { material: new THREE.MeshBasicMaterial({ side: oneOf([0, 1, 2]) }) })],
      (object) => [object.parent ?? object, object.removeFromParent()],
      ...Array(3).fill((object) => {
        const [from, to] = [object.parent, oneOf([root, root, ...objects].filter((other) => !isWithin(other, object)))];
        const wasLinked = isWithin(object, root);
        to.add(object);
        return [object, ...(wasLinked ? [from] : []), ...(isWithin(to, root) ? [to] : [])];
      }),
    ];
    const contentOf = ({ scene, ids }) =>
      objects.map((object) => ids(object).map((id) => ({ ...scene.object(id), id: 0 })));
    for (let step = 0; step < 120; step++) {
      const before = objects.map((object) => [object.geometry, linked.ids(object)]);
      if (seed % 2) linked.sync();
      if (random() < 0.8) linked.sync(oneOf(oneOf(edits)(oneOf(objects))));
      else {
        for (let left = 5; left > 0; left--) oneOf(edits)(oneOf(objects));
        linked.sync();
      }
      const [found, fresh, label] = [contentOf(linked), await link(root, BY_HAND), `seed ${seed}, step ${step}`];
      assert.deepEqual(found, contentOf(fresh), label);
      assert.equal(idsOf(linked).length, idsOf(fresh).length, label);
      fresh.dispose();
      for (const [at, [geometry, ids]] of before.entries()) {
        const isKept = ids.length > 0 && geometry === objects[at].geometry && isWithin(objects[at], root);
        if (isKept) assert.deepEqual(linked.ids(objects[at]), ids, label);
      }
    }
    linked.dispose();
  }
});

test("a sync sees each change to a mesh that stood still, and its undoing after a sync of that mesh alone", async () => {
  const set = (key, value) => (mesh) => {
    const before = mesh[key];
    mesh[key] = value;
    return [mesh, () => Object.assign(mesh, { [key]: before })];
  };
  const changes = [
    set("name", "other"),
    set("visible", false),
    set("layers", { mask: 2 }),
    set("raycast", () => null),
    set("material", new THREE.MeshBasicMaterial({ side: THREE.BackSide })),
    set("geometry", new THREE.PlaneGeometry()),
    (mesh) => [mesh.translateX(1), () => mesh.translateX(-1)],
    (mesh) => [mesh.add(meshOf(mesh.geometry)).children[0], () => mesh.clear()],
  ];
  const contentOf = ({ scene }) =>
    scene
      .objects()
      .map((object) => JSON.stringify({ ...object, id: 0 }))
      .sort();
  for (const change of changes) {
    for (const isAlone of [false, true]) {
      const geometry = new THREE.BoxGeometry();
      const root = groupOf(...[0, 1, 2].map(() => meshOf(geometry)));
      const linked = await link(root, BY_HAND);
      linked.sync();
      const before = contentOf(linked);
      const [changed, undo] = change(root.children[1]);
      linked.sync(isAlone ? changed : root);
      assert.notDeepEqual(contentOf(linked), before);
      undo();
      linked.sync();
      assert.deepEqual(contentOf(linked), before);
    }
  }
});

test("a sync sees what a mesh's own updateMatrixWorld does to a geometry that it shares", async () => {
  const geometry = new THREE.BoxGeometry();
  const root = groupOf(meshOf(geometry), meshOf(geometry));
  const linked = await link(root, BY_HAND);
  linked.sync();
  root.children[1].updateMatrixWorld = () => geometry.scale(2, 2, 2);
  const widthOf = () => Math.max(...linked.scene.geometry(0).positions) * 2;
  assert.equal(widthOf(), 1);
  linked.sync();
  assert.equal(widthOf(), 2);
});

test("a sync leaves the world matrices that three.js's own update would", async () => {
  const [root, twin] = [0, 1].map(() => groupOf(nested(), skinned(), new THREE.PerspectiveCamera().add(nested())));
  const linked = await link(root, BY_HAND);
  const matricesOf = (top) =>
    top
      .getObjectsByProperty("isObject3D", true)
      .map((it) => [it.matrixWorld, it.matrixWorldInverse, it.bindMatrixInverse]);
  for (const top of [root, twin]) top.traverse((object) => object.rotateY(0.3).translateX(1));
  linked.sync();
  twin.updateMatrixWorld();
  assert.deepEqual(matricesOf(root), matricesOf(twin));
});

test("a mesh that leaves and comes back is hit again", async () => {
  const root = nested();
  const [linked, [child]] = [await link(root, BY_HAND), root.children];
  root.remove(child);
  linked.sync();
  assert.throws(() => linked.source(0), failure("invalid-argument"));
  assertAgrees(linked, root.add(child));
});

test("a sync with nothing changed reads no vertices and makes no change", async (context) => {
  const root = groupOf(nested(), instanced(), batched(), skinned(), morphed(true), withPositions(interleaved));
  const linked = await link(root, BY_HAND);
  const spies = [
    ...["add", "instance", "update", "remove", "geometry"].map((name) => context.mock.method(linked.scene, name)),
    context.mock.method(THREE.Vector3.prototype, "fromBufferAttribute"),
  ];
  linked.sync();
  assert.deepEqual(
    spies.map((spy) => spy.mock.callCount()),
    [0, 0, 0, 0, 0, 0],
  );
});

test("a NaN transform hides its mesh until it is mended", async () => {
  const mesh = meshOf(knot());
  mesh.position.x = Number.NaN;
  const linked = await link(mesh, BY_HAND);
  assert.equal(linked.scene.objects()[0].visible, false);
  mesh.position.x = 0;
  assertAgrees(linked, mesh);
});
