// three.js trees of every kind that a link takes, and the check of a link against the Raycaster.

import assert from "node:assert/strict";
import * as THREE from "three";
import { assertNear } from "./assertions.mjs";
import { seeded } from "./meshes.mjs";

export const material = new THREE.MeshBasicMaterial({ side: THREE.DoubleSide });
export const knot = () => new THREE.TorusKnotGeometry(1, 0.35, 40, 8);
export const meshOf = (geometry, materials = material) => new THREE.Mesh(geometry, materials);
export const groupOf = (...children) => new THREE.Group().add(...children);
export const idsOf = ({ scene }) => scene.objects().map(({ id }) => id);
const isShown = (object) => !object || (object.visible && isShown(object.parent));
const isDrawn = ({ object, face }) =>
  isShown(object) && (object.material[face.materialIndex] ?? object.material).visible;
const vectorFrom = (random, size) =>
  new THREE.Vector3(random(), random(), random()).subScalar(0.5).multiplyScalar(size);

export function matrixFrom(random) {
  const turn = new THREE.Quaternion().setFromEuler(new THREE.Euler().setFromVector3(vectorFrom(random, 6)));
  return new THREE.Matrix4().compose(vectorFrom(random, 3), turn, vectorFrom(random, 0.6).addScalar(0.7));
}

export function assertSameHit(linked, hit, expected) {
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
export function assertAgrees(linked, root, options, changed = root) {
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

export function withPositions(make) {
  const geometry = knot();
  return meshOf(geometry.setAttribute("position", make(geometry.attributes.position.array)));
}

export function withRange(geometry, start, count, materials) {
  geometry.setDrawRange(start, count);
  return meshOf(geometry, materials);
}

export function withGroups(geometry) {
  geometry.addGroup(900, 600, 1);
  geometry.addGroup(30, 450, 0);
  geometry.addGroup(1650, Infinity, 0);
  return geometry;
}

export const interleaved = (values) => {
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

export function morphed(relative) {
  const geometry = knot();
  const target = geometry.attributes.position.clone().applyMatrix4(new THREE.Matrix4().makeScale(1.5, 0.4, 1));
  Object.assign(geometry, { morphAttributes: { position: [target] }, morphTargetsRelative: relative });
  const mesh = meshOf(geometry);
  mesh.morphTargetInfluences[0] = 0.4;
  return mesh;
}

export function skinned() {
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

export function instanced(count = 6) {
  const [mesh, random] = [new THREE.InstancedMesh(knot(), material, count), seeded(2)];
  for (let id = 0; id < count; id++) mesh.setMatrixAt(id, matrixFrom(random));
  mesh.rotation.y = 0.5;
  return mesh;
}

export function batched(prepare = (geometry) => geometry) {
  const [mesh, random] = [new THREE.BatchedMesh(10, 9000, 9000, material), seeded(3)];
  const geometries = [new THREE.BoxGeometry(), knot(), new THREE.SphereGeometry(1, 9, 7)];
  const ids = geometries.map((geometry) => mesh.addGeometry(prepare(geometry)));
  for (let id = 0; id < 6; id++) mesh.setMatrixAt(mesh.addInstance(ids[id % 3]), matrixFrom(random));
  mesh.deleteInstance(1);
  mesh.setVisibleAt(2, false);
  return mesh;
}

export function nested() {
  const [geometry, random] = [knot(), seeded(1)];
  const [inner, outer, mirrored] = [meshOf(geometry), meshOf(geometry), meshOf(new THREE.BoxGeometry())];
  const root = groupOf(outer.add(groupOf(inner)), mirrored);
  root.traverse((object) => object === root || object.applyMatrix4(matrixFrom(random)));
  mirrored.scale.x *= -2;
  return root;
}

export const KINDS = {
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

/** The browser tests hold `viewOf` to a real renderer. */
export function rendererOf() {
  const viewport = new THREE.Vector4(10, 20, 300, 200);
  return { getViewport: (target) => target.copy(viewport), getPixelRatio: () => 2, getRenderTarget: () => null };
}
