// Misspelt names are refused, and what callers rightly pass along is not.

import assert from "node:assert/strict";
import { test } from "node:test";
import { init, project, Scene } from "../../dist/index.js";

await init();

const QUAD = { positions: [-1, -1, 0, 1, -1, 0, 1, 1, 0, -1, 1, 0], indices: [0, 1, 2, 0, 2, 3] };
const RAY = { origin: [0.5, -0.5, 5], direction: [0, 0, -1] };
const VIEW = { projection: [0.5, 0, 0, 0, 0, 0.5, 0, 0, 0, 0, -0.25, 0, 0, 0, 0, 1], viewport: [0, 0, 40, 40] };
const BOX = { box: [0, 0, 40, 40] };
const OBJ = new TextEncoder().encode("v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n");

function withQuad() {
  const scene = new Scene();
  scene.add(QUAD);
  return scene;
}

const OPTION_CALLS = {
  raycast: (scene, options) => scene.raycast(RAY, options),
  raycastAll: (scene, options) => scene.raycastAll(RAY, options),
  raycastMany: (scene, options) => scene.raycastMany(new Float32Array(6), options),
  pick: (scene, options) => scene.pick(25, 15, VIEW, options),
  pickAll: (scene, options) => scene.pickAll(25, 15, VIEW, options),
  closest: (scene, options) => scene.closest([0, 0, 1], options),
  select: (scene, options) => scene.select(BOX, VIEW, options),
  grow: (scene, options) => scene.grow({ object: 0, triangle: 0 }, options),
  instance: (scene, options) => scene.instance(0, options),
  update: (scene, options) => scene.update(0, options),
  load: (scene, options) => scene.load(OBJ, options),
  init: (_, options) => init(options),
};
const CALLS = {
  ...OPTION_CALLS,
  add: (scene, more) => scene.add({ positions: QUAD.positions.slice(0, 9), ...more }),
  "load of arrays": (scene, more) => scene.load({ ...QUAD, ...more }),
  project: (_, more) => project([0, 0, 0], { ...VIEW, ...more }),
  measure: (scene, more) => scene.measure([{ object: 0, ...more }]),
};

for (const [call, name, meant, value = true] of [
  ["select", "trough", "through"],
  ["select", "contains", "contained"],
  ["raycast", "clipPlanes", "clip"],
  ["raycast", "object", "objects"],
  ["raycast", "trough", "through"],
  ["raycastAll", "clippingPlanes", "clip"],
  ["raycastMany", "Far", "far"],
  ["pick", "snapto", "snapTo"],
  ["pickAll", "cutout", "cutouts"],
  ["closest", "fra", "far"],
  ["grow", "angel", "angle"],
  ["instance", "transfrom", "transform"],
  ["update", "visable", "visible"],
  ["update", "position", "positions"],
  ["load", "singal", "signal"],
  ["load", "onprogress", "onProgress"],
  ["load", "texture", "textures", false],
  ["load", "side", "sides", "file"],
  ["init", "asset", "assets"],
  ["add", "visable", "visible"],
  ["add", "colour", "color"],
  ["add", "uv", "uvs"],
  ["add", "indexes", "indices"],
  ["add", "index", "indices", [0, 2, 1]],
  ["add", "triangles", "indices", [0, 2, 1]],
  ["load of arrays", "nmae", "name"],
  ["project", "veiw", "view"],
  ["measure", "triangle", "triangles", 1],
]) {
  test(`${call} refuses ${name} for ${meant}, and changes nothing`, async () => {
    const scene = withQuad();
    const before = scene.objects();
    const given = call === "update" ? { name: "new", [name]: value } : { [name]: value };
    const expected = { code: "invalid-argument", message: new RegExp(`"${name}".*"${meant}"`) };
    for (let round = 0; round < 2; round++) await assert.rejects(async () => CALLS[call](scene, given), expected);
    assert.deepEqual(scene.objects(), before);
  });
}

test("a name that is like none is refused by every call, also in an object that has passed before", async () => {
  for (const call of Object.values(OPTION_CALLS)) {
    const [scene, options] = [withQuad(), { side: "both" }];
    await call(scene, options);
    options.zzz = 1;
    await assert.rejects(async () => call(scene, options), { code: "invalid-argument", message: /"zzz"/ });
    await assert.rejects(async () => call(scene, Object.create({ zzz: 1 })), { message: /"zzz"/ });
  }
});

test("one object serves every call", async () => {
  const options = { side: "front", far: 9, radius: 2, through: true, angle: 5, tool: "face", textures: false };
  const scene = withQuad();
  for (const call of Object.values(OPTION_CALLS)) await call(scene, options);
  assert.equal(scene.raycast(RAY, options).distance, 5);
  assert.equal(scene.raycast(RAY, { ...options, far: 4 }), null);
});

test("results, events and records with members of their own are passed on", async () => {
  const scene = withQuad();
  const [hit, info] = [scene.raycast(RAY), scene.object(0)];
  assert.equal(scene.face(hit).area, 4);
  assert.equal(scene.measure([hit]).triangles, 2);
  assert.deepEqual(scene.grow(hit, { ...hit, angle: 1 }), [{ object: 0, triangles: [0, 1] }]);
  scene.update(0, { ...info, name: "again" });
  assert.throws(() => scene.update(0, { ...info, visable: false }), /"visable"/);
  assert.throws(() => scene.grow(hit, { ...hit, angel: 1 }), /"angel"/);
  assert.throws(() => scene.update(0, { material: { name: "tin" } }), /"material"/);
  assert.equal(scene.object(scene.instance(0, scene.object(0))).name, "again");
  assert.equal(scene.object(scene.add({ ...info, ...scene.geometry(0) })).triangles, 2);
  const record = { ...QUAD, size: 2, vertexCount: 4, userData: {}, index: [7], uvs: new Float32Array(8), uvs2: [] };
  assert.equal(scene.object(scene.add(record)).triangles, 2);
  assert.throws(() => scene.add({ ...QUAD, vertexCount: 4, userData: {}, index: [7], uvs2: [] }), /"uvs2"/);
  assert.equal(scene.pick(25, 15, { ...VIEW, aspect: 1 }).triangle, 0);
  await init(new Event("load"));
});

test("a face or an edge is not taken for its whole object", () => {
  const scene = withQuad();
  for (const entry of [scene.face({ object: 0, triangle: 0 }), scene.topology(0).edges[0]])
    assert.throws(() => scene.measure([entry]), { code: "invalid-argument", message: /`set`/ });
});

test("update refuses indices and faces by name", () => {
  const scene = withQuad();
  for (const [name, value] of Object.entries({ indices: [0, 2, 1, 0, 3, 2], faces: [0, 1] })) {
    for (const given of [value, null]) {
      const expected = { code: "invalid-argument", message: new RegExp(`"${name}"`) };
      assert.throws(() => scene.update(0, { visible: false, [name]: given }), expected);
    }
  }
  assert.equal(scene.raycast(RAY).frontFacing, true);
});
