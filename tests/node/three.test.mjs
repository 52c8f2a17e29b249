import assert from "node:assert/strict";
import { test } from "node:test";
import { RaypickError } from "raypick";
import { link, viewOf } from "raypick/three";
import * as THREE from "three";
import { TransformControls } from "three/addons/controls/TransformControls.js";
import { assertNear } from "../support/assertions.mjs";
import { seeded } from "../support/meshes.mjs";

const material = new THREE.MeshBasicMaterial({ side: THREE.DoubleSide });
const knot = () => new THREE.TorusKnotGeometry(1, 0.35, 40, 8);
const meshOf = (geometry, materials = material) => new THREE.Mesh(geometry, materials);
const groupOf = (...children) => new THREE.Group().add(...children);
const idsOf = ({ scene }) => scene.objects().map(({ id }) => id);
const refusal = (code) => (error) => error instanceof RaypickError && error.code === code;
const isShown = (object) => !object || (object.visible && isShown(object.parent));
const isDrawn = ({ object, face }) =>
  isShown(object) && (object.material[face.materialIndex] ?? object.material).visible;
const vectorFrom = (random, size) =>
  new THREE.Vector3(random(), random(), random()).subScalar(0.5).multiplyScalar(size);

function matrixFrom(random) {
  const turn = new THREE.Quaternion().setFromEuler(new THREE.Euler().setFromVector3(vectorFrom(random, 6)));
  return new THREE.Matrix4().compose(vectorFrom(random, 3), turn, vectorFrom(random, 0.6).addScalar(0.7));
}

function assertSameHit(linked, hit, expected) {
  assert.equal(Boolean(hit), Boolean(expected));
  if (!hit) return;
  const { mesh, instanceId } = linked.source(hit.object);
  assert.ok(mesh === expected.object, "another mesh was hit");
  assert.equal(instanceId, expected.instanceId ?? expected.batchId);
  assert.equal(hit.triangle, expected.faceIndex);
  assert.deepEqual(hit.vertices, [expected.face.a, expected.face.b, expected.face.c]);
  assert.ok(expected.point.distanceTo(new THREE.Vector3(...hit.point)) < 1e-4);
  assertNear(hit.uv ?? [], expected.uv?.toArray() ?? [], 1e-4);
  assert.ok(linked.ids(mesh).includes(hit.object));
}

/** Syncs, then casts seeded rays with both. Unlike the link, a Raycaster also hits what is hidden. */
function assertAgrees(linked, root, options, changed = root) {
  linked.sync(changed);
  root.traverse((object) => {
    // A Raycaster trusts these, however stale.
    for (const holder of [object, object.geometry]) if (holder?.boundingSphere) holder.boundingSphere = null;
    if (object.geometry) object.geometry.boundingBox = null;
  });
  const random = seeded(7);
  let hits = 0;
  for (let ray = 0; ray < 300; ray++) {
    const origin = vectorFrom(random, 1).setLength(12);
    const direction = vectorFrom(random, 3).sub(origin).normalize();
    const expected = new THREE.Raycaster(origin, direction).intersectObject(root).find(isDrawn);
    const hit = linked.scene.raycast({ origin: origin.toArray(), direction: direction.toArray() }, options);
    assertSameHit(linked, hit, expected);
    if (hit) hits++;
  }
  assert.ok(hits >= 15, `only ${hits} rays hit`);
}

function withPositions(make) {
  const geometry = knot();
  return meshOf(geometry.setAttribute("position", make(geometry.attributes.position.array)));
}

function withRange(geometry, start, count, materials) {
  geometry.setDrawRange(start, count);
  return meshOf(geometry, materials);
}

function withGroups(geometry) {
  geometry.addGroup(900, 600, 1);
  geometry.addGroup(30, 450, 0);
  geometry.addGroup(1650, Infinity, 0);
  return geometry;
}

const interleaved = (values) => {
  const array = Float32Array.from({ length: (values.length / 3) * 5 }, (_, place) =>
    place % 5 < 2 ? 99 : values[Math.floor(place / 5) * 3 + (place % 5) - 2],
  );
  return new THREE.InterleavedBufferAttribute(new THREE.InterleavedBuffer(array, 5), 3, 2);
};

function halfFloats(values) {
  const attribute = new THREE.Float16BufferAttribute(new Uint16Array(values.length), 3);
  for (let vertex = 0; vertex < attribute.count; vertex++)
    attribute.setXYZ(vertex, ...values.slice(vertex * 3, vertex * 3 + 3));
  return attribute;
}

function morphed(relative) {
  const geometry = knot();
  const target = geometry.attributes.position.clone().applyMatrix4(new THREE.Matrix4().makeScale(1.5, 0.4, 1));
  Object.assign(geometry, { morphAttributes: { position: [target] }, morphTargetsRelative: relative });
  const mesh = meshOf(geometry);
  mesh.morphTargetInfluences[0] = 0.4;
  return mesh;
}

function skinned() {
  const geometry = new THREE.CylinderGeometry(0.7, 0.7, 3, 12, 10);
  const { position } = geometry.attributes;
  const shares = Array.from({ length: position.count }, (_, vertex) => position.getY(vertex) / 3 + 0.5);
  const [indices, weights] = [shares.flatMap(() => [0, 1, 0, 0]), shares.flatMap((share) => [1 - share, share, 0, 0])];
  geometry.setAttribute("skinIndex", new THREE.Uint16BufferAttribute(indices, 4));
  geometry.setAttribute("skinWeight", new THREE.Float32BufferAttribute(weights, 4));
  const [mesh, hip, knee] = [new THREE.SkinnedMesh(geometry, material), new THREE.Bone(), new THREE.Bone()];
  mesh.add(hip.add(knee)).bind(new THREE.Skeleton([hip, knee]));
  knee.rotation.z = 0.6;
  mesh.position.x = 0.3;
  return mesh;
}

function instanced(count = 6) {
  const [mesh, random] = [new THREE.InstancedMesh(knot(), material, count), seeded(2)];
  for (let id = 0; id < count; id++) mesh.setMatrixAt(id, matrixFrom(random));
  mesh.rotation.y = 0.5;
  return mesh;
}

function batched(prepare = (geometry) => geometry) {
  const [mesh, random] = [new THREE.BatchedMesh(10, 9000, 9000, material), seeded(3)];
  const geometries = [new THREE.BoxGeometry(), knot(), new THREE.SphereGeometry(1, 9, 7)];
  const ids = geometries.map((geometry) => mesh.addGeometry(prepare(geometry)));
  for (let id = 0; id < 6; id++) mesh.setMatrixAt(mesh.addInstance(ids[id % 3]), matrixFrom(random));
  mesh.deleteInstance(1);
  mesh.setVisibleAt(2, false);
  return mesh;
}

function nested() {
  const [geometry, random] = [knot(), seeded(1)];
  const [inner, outer, mirrored] = [meshOf(geometry), meshOf(geometry), meshOf(new THREE.BoxGeometry())];
  const root = groupOf(outer.add(groupOf(inner)), mirrored);
  root.traverse((object) => object === root || object.applyMatrix4(matrixFrom(random)));
  mirrored.scale.x *= -2;
  return root;
}

const KINDS = {
  "nested, scaled and mirrored meshes": nested,
  "a mesh without indices": () => meshOf(knot().toNonIndexed()),
  "interleaved positions": () => withPositions(interleaved),
  "normalised 16-bit positions": () =>
    withPositions(
      (values) =>
        new THREE.BufferAttribute(
          Int16Array.from(values, (value) => value * 16000),
          3,
          true,
        ),
    ),
  "8-bit positions": () => {
    const mesh = withPositions(
      (values) =>
        new THREE.BufferAttribute(
          Int8Array.from(values, (value) => value * 60),
          3,
        ),
    );
    mesh.scale.setScalar(1 / 60);
    return mesh;
  },
  "no texture coordinates": () => meshOf(knot().deleteAttribute("uv")),
  "normalised texture coordinates": () => {
    const geometry = knot();
    const values = Uint16Array.from(geometry.attributes.uv.array, (value) => value * 65535);
    return meshOf(geometry.setAttribute("uv", new THREE.BufferAttribute(values, 2, true)));
  },
  "half-float positions": () => withPositions(halfFloats),
  "a draw range": () => withRange(knot(), 300, 900),
  "a draw range without indices": () => withRange(knot().toNonIndexed(), 300, 900),
  "a draw range that starts inside a face": () => withRange(knot().setIndex([0, ...knot().index.array]), 301, 1200),
  "groups under an array of materials": () => withRange(withGroups(knot()), 90, 1700, [material, material]),
  "groups under one material": () => meshOf(withGroups(knot())),
  "one geometry drawn whole and in groups": () => {
    const geometry = withGroups(knot());
    return groupOf(meshOf(geometry).rotateX(1), meshOf(geometry, [material, material]));
  },
  "absolute morph targets": () => morphed(false),
  "relative morph targets": () => morphed(true),
  "a skin": skinned,
  "an InstancedMesh": instanced,
  "a BatchedMesh": batched,
  "a BatchedMesh without indices": () => batched((geometry) => geometry.toNonIndexed()),
};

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
    assertAgrees(await link(root), root, { side });
  });
}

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
    const linked = await link(root);
    const ids = idsOf(linked);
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
    const linked = await link(root);
    apply(root);
    assertAgrees(linked, root);
    assert.deepEqual(idsOf(linked), ids);
  });
}

test("sync(changed) looks only at that branch, and any other argument at all", async () => {
  const root = nested();
  const [linked, [outer, box]] = [await link(root), root.children];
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
    const linked = await link(root, { materials: true });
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
      if (random() < 0.8) linked.sync(oneOf(oneOf(edits)(oneOf(objects))));
      else {
        for (let left = 5; left > 0; left--) oneOf(edits)(oneOf(objects));
        linked.sync();
      }
      const [found, fresh, label] = [
        contentOf(linked),
        await link(root, { materials: true }),
        `seed ${seed}, step ${step}`,
      ];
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

test("a sync leaves the world matrices that three.js's own update would", async () => {
  const [root, twin] = [0, 1].map(() => groupOf(nested(), skinned(), new THREE.PerspectiveCamera().add(nested())));
  const linked = await link(root);
  const matricesOf = (top) =>
    top
      .getObjectsByProperty("isObject3D", true)
      .map((it) => [it.matrixWorld, it.matrixWorldInverse, it.bindMatrixInverse]);
  for (const top of [root, twin]) top.traverse((object) => object.rotateY(0.3).translateX(1));
  linked.sync();
  twin.updateMatrixWorld();
  assert.deepEqual(matricesOf(root), matricesOf(twin));
});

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
  assert.equal(hitBy(await link(root), 1.4).type, "TransformControlsPlane");
  const linked = await link(root, { materials: true });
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
  const linked = await link(mesh, { materials: true });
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

test("viewOf leaves an XR eye, and the camera of both eyes, where the rig has put them", () => {
  const eye = Object.assign(new THREE.PerspectiveCamera(), { viewport: new THREE.Vector4(0, 0, 9, 9) });
  const inRig = matrixFrom(seeded(4));
  for (const camera of [eye, new THREE.ArrayCamera([eye])]) {
    camera.matrixWorld.copy(inRig);
    camera.matrixWorldInverse.copy(inRig).invert();
    const { view } = viewOf(camera, { ...rendererOf(), xr: { isPresenting: true } });
    assert.deepEqual([view, camera.matrixWorld], [inRig.clone().invert().elements, inRig]);
  }
});

test("a mesh that leaves and comes back is hit again", async () => {
  const root = nested();
  const [linked, [child]] = [await link(root), root.children];
  root.remove(child);
  linked.sync();
  assert.throws(() => linked.source(0), refusal("invalid-argument"));
  assertAgrees(linked, root.add(child));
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

test("a sync with nothing changed reads no vertices and makes no change", async (context) => {
  const root = groupOf(nested(), instanced(), batched(), skinned(), morphed(true), withPositions(interleaved));
  const linked = await link(root);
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

test("a NaN transform hides its mesh until it is mended", async () => {
  const mesh = meshOf(knot());
  mesh.position.x = Number.NaN;
  const linked = await link(mesh);
  assert.equal(linked.scene.objects()[0].visible, false);
  mesh.position.x = 0;
  assertAgrees(linked, mesh);
});

test("a bad mesh is refused by name and leaves the scene as it was", async () => {
  const root = nested();
  const linked = await link(root);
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
    await assert.rejects(link(root), refusal("invalid-argument"));
  }
  assert.throws(() => viewOf({}, rendererOf()), refusal("invalid-argument"));
  assert.throws(() => viewOf(new THREE.PerspectiveCamera(), null), refusal("invalid-argument"));
  const linked = await link(nested());
  assert.throws(() => linked.source("0"), refusal("invalid-argument"));
  assert.throws(() => linked.ids(0), refusal("invalid-argument"));
  for (const options of ["yes", { materials: 1 }])
    await assert.rejects(link(nested(), options), refusal("invalid-argument"));
  linked.dispose();
  linked.dispose();
  for (const call of [linked.sync, () => linked.source(0), () => linked.ids(freed)])
    assert.throws(call, refusal("disposed"));
});

test("a batch whose numbering would take too much memory is refused before it takes any", async () => {
  const [mesh, geometry] = [new THREE.BatchedMesh(400, 150_000, 800_000), knot()];
  for (let count = 0; count < 400; count++) mesh.addInstance(mesh.addGeometry(geometry));
  await assert.rejects(link(mesh), refusal("too-large"));
});

/** The browser tests hold `viewOf` to a real renderer. */
function rendererOf() {
  const viewport = new THREE.Vector4(10, 20, 300, 200);
  return { getViewport: (target) => target.copy(viewport), getPixelRatio: () => 2, getRenderTarget: () => null };
}

const LENSES = {
  perspective: () => new THREE.PerspectiveCamera(30, 1.5, 0.5, 50),
  orthographic: () => new THREE.OrthographicCamera(-3, 3, 2, -2, 0.5, 50),
};
const SETUPS = {
  "as it comes": () => {},
  "with a zoom and a view offset": (camera) => Object.assign(camera, { zoom: 1.2 }).setViewOffset(9, 6, 2, 1, 6, 4),
  "with reversed depth": (camera) => Object.assign(camera, { _reversedDepth: true }),
  "with WebGPU's depth": (camera) => Object.assign(camera, { coordinateSystem: THREE.WebGPUCoordinateSystem }),
};

for (const [lens, make] of Object.entries(LENSES)) {
  for (const [setup, apply] of Object.entries(SETUPS)) {
    test(`viewOf picks as the Raycaster does for the ${lens} camera ${setup}`, async () => {
      const [root, camera, random] = [nested(), make(), seeded(5)];
      groupOf(camera.translateZ(8)).rotateY(0.4);
      apply(camera);
      camera.updateProjectionMatrix();
      const [linked, view, raycaster] = [await link(root), viewOf(camera, rendererOf()), new THREE.Raycaster()];
      let hits = 0;
      for (let pick = 0; pick < 300; pick++) {
        const [x, y] = [random(), random()];
        raycaster.setFromCamera(new THREE.Vector2(x * 2 - 1, y * 2 - 1), camera);
        const hit = linked.scene.pick(20 + x * 600, 40 + y * 400, view);
        assertSameHit(linked, hit, raycaster.intersectObject(root)[0]);
        if (!hit) continue;
        hits++;
        const depth = -camera.worldToLocal(new THREE.Vector3(...hit.point)).z;
        const cosine = raycaster.ray.direction.dot(camera.getWorldDirection(new THREE.Vector3()));
        assert.ok(Math.abs(hit.distance * cosine - (depth - camera.near)) < 1e-6, "measured from the near plane");
      }
      assert.ok(hits >= 15, `only ${hits} picks hit`);
    });
  }
}
