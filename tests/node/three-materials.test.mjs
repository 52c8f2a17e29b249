// A link picks what materials leave to be drawn. tests/browser/three-picture.test.mjs holds it to three.js's picture.

import assert from "node:assert/strict";
import { test } from "node:test";
import { link, viewOf } from "raypick/three";
import * as THREE from "three";
import { down } from "../support/meshes.mjs";
import { assertAgrees, groupOf, knot, meshOf, rendererOf } from "../support/three-trees.mjs";

const basic = (settings) => new THREE.MeshBasicMaterial(settings);
const plane = (x, y, z, constant) => new THREE.Plane(new THREE.Vector3(x, y, z), constant);
const wallOf = (settings) => meshOf(new THREE.PlaneGeometry(2, 2), basic(settings));
const QUARTERS = [
  [-0.5, -0.4],
  [0.5, -0.4],
  [-0.5, 0.4],
  [0.5, 0.4],
];

/** Two by two pixels, from the lower left, with these values in one channel. */
function textureOf(values, channel = 3, settings = {}) {
  const data = Uint8Array.from({ length: 16 }, (_, at) => (at % 4 === channel ? values[at >> 2] : 255));
  return Object.assign(new THREE.DataTexture(data, 2, 2), settings, { needsUpdate: true });
}

/** Before a floor, a 1 for each quarter where the wall is hit. */
async function linkWall(wall, options) {
  const floor = meshOf(new THREE.PlaneGeometry(9, 9)).translateZ(-2);
  const linked = await link(groupOf(wall, floor), options);
  const quarters = () => {
    linked.sync();
    return QUARTERS.map((at) => Number(linked.source(linked.scene.raycast(down(...at)).object).mesh === wall)).join("");
  };
  return { linked, quarters };
}

const [LEFT, LOW] = [plane(-1, 0, 0, 0), plane(0, -1, 0, 0)];
const HOLED = [0, 255, 255, 255];
const CASES = {
  "a culled side": [{ side: THREE.BackSide }, "0000"],
  "clipping planes": [{ clippingPlanes: [LEFT, LOW] }, "1000"],
  clipIntersection: [{ clippingPlanes: [LEFT, LOW], clipIntersection: true }, "1110"],
  "twenty clipping planes": [{ clippingPlanes: [...Array(19).fill(LEFT), LOW] }, "1000"],
  "a plane at infinity": [{ clippingPlanes: [LEFT, plane(0, 1, 0, Infinity)] }, "1010"],
  "a map's alpha": [{ map: textureOf(HOLED), alphaTest: 0.5 }, "0111"],
  "a map's alpha, which an opaque material ignores": [{ map: textureOf(HOLED) }, "1111"],
  "a flipped map": [{ map: textureOf(HOLED, 3, { flipY: true }), alphaTest: 0.5 }, "1101"],
  "an alphaMap's green": [{ alphaMap: textureOf(HOLED, 1), alphaTest: 0.5 }, "0111"],
  "an alphaMap's alpha, which does not count": [{ alphaMap: textureOf(HOLED), alphaTest: 0.5 }, "1111"],
  "the product of both maps and the opacity": [
    { map: textureOf([200, 200, 255, 255]), alphaMap: textureOf([200, 255, 200, 0], 1), opacity: 0.8, alphaTest: 0.5 },
    "0110",
  ],
  "an opacity below alphaTest": [{ opacity: 0.4, alphaTest: 0.5 }, "0000"],
  "an opacity equal to alphaTest": [{ opacity: 0.5, alphaTest: 0.5 }, "1111"],
  "faint glass": [{ opacity: 0.05, transparent: true }, "1111"],
  "no opacity at all": [{ opacity: 0, transparent: true }, "0000"],
  "a map that is still loading": [{ map: new THREE.Texture(), alphaTest: 0.5 }, "0000"],
  "a compressed map": [{ map: new THREE.CompressedTexture([], 4, 4), alphaTest: 0.5 }, "1111"],
  "a stencil helper": [{ colorWrite: false, depthWrite: false }, "0000"],
};

for (const [name, [settings, expected]] of Object.entries(CASES)) {
  test(`${name}: at once, after a change that keeps the id, and not without materials`, async () => {
    assert.equal((await linkWall(wallOf(settings))).quarters(), expected);
    assert.equal((await linkWall(wallOf(settings), { materials: false })).quarters(), "1111");
    const wall = wallOf();
    const { linked, quarters } = await linkWall(wall);
    wall.material.setValues(settings);
    assert.equal(quarters(), expected);
    wall.material = basic();
    assert.deepEqual([quarters(), linked.ids(wall)], ["1111", [0]]);
  });
}

test("a plane, a texture's place and its pixels are followed as they change", async () => {
  const [cut, map] = [plane(-1, 0, 0, 9), textureOf(HOLED, 3, { wrapS: THREE.RepeatWrapping })];
  const { quarters } = await linkWall(wallOf({ map, alphaTest: 0.5, clippingPlanes: [cut] }));
  map.offset.x = 0.5;
  assert.equal(quarters(), "1011");
  map.image.data[15] = 0;
  map.needsUpdate = true;
  assert.equal(quarters(), "1001");
  cut.constant = 0;
  assert.equal(quarters(), "1000");
});

test("meshes of one geometry each have their own holes, and a sync with no change makes none", async (context) => {
  const [holed, whole] = [wallOf({ map: textureOf(HOLED), alphaTest: 0.5, clippingPlanes: [LEFT] }), wallOf()];
  const { linked, quarters } = await linkWall(holed);
  holed.parent.add(Object.assign(whole, { geometry: holed.geometry }).translateZ(-1));
  assert.equal(quarters(), "0010");
  assert.equal(linked.scene.raycast(down(...QUARTERS[0])).point[2], -1);
  const { mock } = context.mock.method(linked.scene, "update");
  linked.sync();
  assert.equal(mock.callCount(), 0);
});

test("each group has the side of its own material, as for the Raycaster", async () => {
  const geometry = knot();
  for (let group = 0; group < 6; group++) geometry.addGroup(group * 318, 318, group % 3);
  const mesh = meshOf(
    geometry,
    [THREE.FrontSide, THREE.BackSide, THREE.DoubleSide].map((side) => basic({ side })),
  );
  const linked = await link(mesh);
  assertAgrees(linked, mesh);
  mesh.scale.x = -1;
  geometry.groups[0].materialIndex = 1;
  assertAgrees(linked, mesh);
  assert.deepEqual(linked.ids(mesh), [0]);
});

test("a region passes over the groups that show their culled side", async () => {
  const geometry = new THREE.PlaneGeometry(1, 1);
  for (const face of [0, 1]) geometry.addGroup(face * 3, 3, face);
  const { scene } = await link(meshOf(geometry, [basic({ side: THREE.BackSide }), basic()]));
  const view = { projection: new THREE.Matrix4().makeScale(1, 1, -1).elements, viewport: [0, 0, 100, 100] };
  for (const through of [false, true]) {
    assert.deepEqual(scene.select({ box: [0, 0, 100, 100] }, view, { through }), [{ object: 0, triangles: [1] }]);
  }
});

test("a mesh whose raycast does nothing is passed over, and one whose own raycast works is not", async () => {
  const wall = wallOf();
  const { linked, quarters } = await linkWall(wall);
  const own = wall.raycast;
  for (const raycast of [
    () => null,
    () => {},
    (_raycaster, _hits) => undefined,
    THREE.Object3D.prototype.raycast,
    null,
  ]) {
    wall.raycast = raycast;
    assert.equal(quarters(), "0000", String(raycast));
    wall.raycast = (...given) => own.apply(wall, given);
    assert.equal(quarters(), "1111");
  }
  linked.scene.update(0, { pickable: false });
  for (wall.raycast of [() => null, own]) assert.equal(quarters(), "0000", "the app's own pickable stays");
});

test("layers are those of the view's camera, and for a ray those of the option", async () => {
  const [wall, camera] = [wallOf(), new THREE.PerspectiveCamera().translateZ(5)];
  wall.layers.set(1);
  const [plain, layered] = [await linkWall(wall), await linkWall(wall.clone(), { layers: camera.layers })];
  const before = viewOf(camera, rendererOf());
  assert.deepEqual([plain.quarters(), layered.quarters()], ["0000", "0000"]);
  camera.layers.enable(1);
  const heightIn = (view) => Math.round(plain.linked.scene.pick(330, 245, view).point[2]) + 0;
  assert.deepEqual([heightIn(viewOf(camera, rendererOf())), heightIn(before)], [0, -2]);
  assert.deepEqual([plain.quarters(), layered.quarters()], ["0000", "1111"]);
});

test("a ClippingGroup clips all below it, together with their materials", async () => {
  const wall = wallOf({ clippingPlanes: [LOW] });
  const { quarters } = await linkWall(wall);
  const group = Object.assign(new THREE.Group(), { isClippingGroup: true, enabled: true, clippingPlanes: [LEFT] });
  wall.parent.add(group);
  group.add(groupOf(wall));
  assert.equal(quarters(), "1000");
  group.enabled = false;
  assert.equal(quarters(), "1100");
});
