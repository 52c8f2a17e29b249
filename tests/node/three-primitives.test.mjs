// A link's points and lines, beside three.js's Raycaster.

import assert from "node:assert/strict";
import { test } from "node:test";
import { link, viewOf } from "raypick/three";
import * as THREE from "three";
import { assertNear } from "../support/assertions.mjs";
import { seeded } from "../support/meshes.mjs";
import { groupOf, knot, meshOf, rendererOf } from "../support/three-trees.mjs";

const ALL = { primitives: "all" };
const THRESHOLD = 0.08;
const { Points, Line, LineSegments, LineLoop } = THREE;
const KINDS = { Points, Line, LineSegments, LineLoop };

function scatter(random, count = 41) {
  const values = Array.from({ length: 3 * count }, () => 2 * random() - 1);
  return new THREE.BufferGeometry().setAttribute("position", new THREE.Float32BufferAttribute(values, 3));
}

const along = (...xs) => new THREE.BufferGeometry().setFromPoints(xs.map((x) => new THREE.Vector3(x, 0, 0)));
const down = (x, y = 0) => ({ origin: [x, y, 5], direction: [0, 0, -1] });
const numbersAt = ({ scene }, ...xs) => xs.map((x) => scene.raycast(down(x), { threshold: 0.01 })?.triangle ?? null);

/** Rays go near every vertex and between all neighbours in the index, drawn or not, and across the ends of the range. */
function assertLikeRaycaster(linked, object, random) {
  const { index, attributes, drawRange } = object.geometry;
  const count = (index ?? attributes.position).count;
  const vertexAt = (place) =>
    object.localToWorld(new THREE.Vector3().fromBufferAttribute(attributes.position, index?.getX(place) ?? place));
  const targets = [...Array(count).keys()].flatMap((at) => [
    vertexAt(at),
    vertexAt(at).lerp(vertexAt((at + 1) % count), 0.4),
  ]);
  targets.push(vertexAt(drawRange.start).lerp(vertexAt(Math.min(count, drawRange.start + drawRange.count) - 1), 0.5));
  const raycaster = new THREE.Raycaster();
  raycaster.params.Points.threshold = raycaster.params.Line.threshold = THRESHOLD;
  let total = 0;
  for (const target of targets) {
    const origin = new THREE.Vector3(random() - 0.5, random() - 0.5, random() - 0.5).setLength(12);
    raycaster.set(
      origin,
      target
        .addScalar(0.02 * random())
        .sub(origin)
        .normalize(),
    );
    const expected = raycaster.intersectObject(object);
    const ray = { origin: origin.toArray(), direction: raycaster.ray.direction.toArray() };
    const options = { threshold: THRESHOLD, objects: linked.ids(object) };
    const hits = linked.scene.raycastAll(ray, options);
    assert.deepEqual(new Set(hits.map(({ triangle }) => triangle)), new Set(expected.map(({ index }) => index)));
    if (hits.length === 0) continue;
    assert.ok(linked.source(hits[0].object).mesh === object);
    assertNear([linked.scene.raycast(ray, options).distance], [expected[0].distance], 1e-4);
    total += hits.length;
  }
  assert.ok(total > 10);
}

for (const kind of Object.keys(KINDS)) {
  test(`${kind} has the Raycaster's index: indexed or not, in any draw range, and after edits`, async () => {
    const random = seeded(22);
    for (const isIndexed of [false, true]) {
      const geometry = scatter(random);
      if (isIndexed) geometry.setIndex([...Array(30).keys()].map((at) => (7 * at + 3) % 41));
      const object = new KINDS[kind](geometry).translateX(0.5).rotateY(1);
      object.scale.setScalar(1.5);
      // Those of other kinds must not share its shape.
      const linked = await link(
        groupOf(meshOf(geometry), ...Object.keys(KINDS).map((one) => new KINDS[one](geometry)), object),
        ALL,
      );
      for (const range of [
        [0, Infinity],
        [0, 21],
        [4, 20],
        [5, 20],
      ]) {
        geometry.setDrawRange(...range);
        linked.sync();
        assertLikeRaycaster(linked, object, random);
      }
      const ids = linked.ids(object);
      geometry.rotateX(1);
      object.translateY(0.3);
      linked.sync();
      assert.deepEqual(linked.ids(object), ids);
      assertLikeRaycaster(linked, object, random);
      geometry.setIndex([...Array(30).keys()].map((at) => 40 - at));
      linked.sync();
      assertLikeRaycaster(linked, object, random);
      linked.dispose();
    }
  });
}

test("without the option only meshes are linked, and another value is refused", async () => {
  const root = groupOf(
    ...Object.keys(KINDS).map((kind) => new KINDS[kind](along(0, 1))),
    meshOf(knot()),
    new THREE.Sprite(),
  );
  const kinds = async (options) => (await link(root, options)).scene.objects().map(({ primitive }) => primitive);
  assert.deepEqual(await kinds(), ["triangles"]);
  assert.deepEqual(await kinds(ALL), ["points", "lines", "lines", "lines", "triangles"]);
  await assert.rejects(link(root, { primitives: "points" }), { code: "invalid-argument" });
  root.add(Object.assign(new THREE.Line(along(0, 1).setIndex([0, 2])), { name: "Wire" }));
  await assert.rejects(link(root, ALL), /"Wire" has the index 2/);
});

test("a strip ends at a restart index and between groups, and hidden groups are passed through", async () => {
  const restarted = along(0, 1, 2, 3).setIndex(new THREE.Uint16BufferAttribute([0, 1, 0xffff, 2, 3], 1));
  assert.deepEqual(numbersAt(await link(new THREE.Line(restarted), ALL), 0.5, 1.5, 2.5), [0, null, 3]);
  const geometry = along(0, 1, 2, 3, 4, 5);
  for (const group of [0, 1, 2]) geometry.addGroup(2 * group, 2, group);
  const materials = [true, true, false].map((visible) => new THREE.LineBasicMaterial({ visible }));
  const linked = await link(new THREE.Line(geometry, materials), ALL);
  assert.deepEqual(numbersAt(linked, 0.5, 1.5, 2.5, 4.5), [0, null, 2, null]);
});

for (const kind of ["Points", "Line"]) {
  test(`${kind} follows visibility, layers, clipping planes, alpha and morphs, and has no side`, async () => {
    const geometry = along(0, 1, 2);
    geometry.morphAttributes.position = [along(10, 11, 12).attributes.position];
    const object = new KINDS[kind](geometry);
    const linked = await link(groupOf(object), ALL);
    const [ids, { material }] = [linked.ids(object), object];
    const seen = (change, xs = [0, 2]) => {
      change();
      linked.sync();
      return numbersAt(linked, ...xs).map((number) => number !== null);
    };
    assert.deepEqual(
      seen(() => Object.assign(material, { side: THREE.BackSide })),
      [true, true],
    );
    assert.equal(linked.scene.object(ids[0]).side ?? "both", "both");
    assert.deepEqual(
      seen(() => Object.assign(material, { visible: false })),
      [false, false],
    );
    material.visible = true;
    assert.deepEqual(
      seen(() => object.layers.set(2)),
      [false, false],
    );
    object.layers.set(0);
    assert.deepEqual(
      seen(() => Object.assign(material, { transparent: true, opacity: 0 })),
      [false, false],
    );
    material.opacity = 0.5;
    const plane = new THREE.Plane(new THREE.Vector3(1, 0, 0), -0.5);
    assert.deepEqual(
      seen(() => Object.assign(material, { clippingPlanes: [plane] })),
      [false, true],
    );
    assert.deepEqual(
      seen(() => object.morphTargetInfluences.fill(0.5), [2, 5, 7]),
      [false, true, true],
    );
    assert.deepEqual(
      seen(() => Object.assign(geometry, { morphTargetsRelative: true }), [5, 8]),
      [true, true],
    );
    assert.deepEqual(linked.ids(object), ids);
  });
}

test("a pick reaches as far as three.js draws: by the pixel ratio, and by the depth where sizes shrink", async () => {
  const material = new THREE.PointsMaterial({ size: 10, sizeAttenuation: false });
  const [points, line] = [new THREE.Points(along(0), material), new THREE.Line(along(-1, 1).rotateZ(Math.PI / 2))];
  const [ofPoints, ofLine] = [await link(points, ALL), await link(line, ALL)];
  const camera = new THREE.PerspectiveCamera(50, 1.5).translateZ(5);
  const renderer = { ...rendererOf(), domElement: { height: 500 } };
  const widthIn = ({ scene }) => {
    const view = viewOf(camera, renderer);
    return [...Array(800).keys()].filter((step) => scene.pick(270.03 + step / 8, 240, view)).length / 8;
  };
  // Nothing is picked narrower than a pixel's diagonal.
  assertNear([widthIn(ofPoints), widthIn(ofLine)], [20, Math.SQRT2], 0.2);
  // Its shader has size * pixelRatio * (CSS height / 2) / depth.
  Object.assign(material, { size: 0.5, sizeAttenuation: true });
  assertNear([widthIn(ofPoints)], [25], 0.2);
  camera.translateZ(5);
  assertNear([widthIn(ofPoints)], [12.5], 0.2);
  ofPoints.scene.update(0, { size: 7 });
  assertNear([widthIn(ofPoints)], [7], 0.2);
});
