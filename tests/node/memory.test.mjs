import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { test } from "node:test";
import { fileURLToPath } from "node:url";
import { setFlagsFromString } from "node:v8";
import { runInNewContext } from "node:vm";
import { init, Scene } from "raypick";
import { failure } from "../support/assertions.mjs";
import { down, knot, lookAt, perspective, placement, quad } from "../support/meshes.mjs";
import { initWatchingMemory } from "../support/wasm-memory.mjs";

let memory;

test("a call before init says so, and a failed init can be tried again", async () => {
  assert.throws(() => new Scene(), failure("not-initialized", /await init\(\)/));
  await assert.rejects(init({ wasm: "absent.wasm" }), failure("fetch-failed", /absent\.wasm.*`wasm` option/));
  await assert.rejects(init({ wasm: new Uint8Array(8) }), failure("invalid-argument", /`wasm`/));
  memory = await initWatchingMemory();
});

test("1,000 rounds of add, pick, select and remove leave wasm memory where it was", () => {
  const [scene, mesh] = [new Scene(), knot(5000)];
  const view = { view: lookAt([0, 0, 9], [0, 0, 0]), projection: perspective(45, 1, 1, 20), viewport: [0, 0, 64, 64] };
  const round = () => {
    const id = scene.add(mesh);
    // Enough ids that anything kept for each would show.
    const ids = [
      id,
      ...Array.from({ length: 50 }, (_, step) => scene.instance(id, { transform: placement([20 + step, 0, 0]) })),
    ];
    scene.measure(scene.grow(scene.pick(32, 32, view, { snap: 30 })));
    scene.select(
      {
        lasso: [
          [0, 0],
          [64, 0],
          [0, 64],
        ],
      },
      view,
    );
    assert.throws(() => scene.add({ ...mesh, indices: [0, 1, 1e6] }));
    for (const object of ids) scene.remove(object);
    new Scene().dispose();
  };
  for (let count = 0; count < 20; count++) round();
  const before = memory.buffer.byteLength;
  for (let count = 0; count < 1000; count++) round();
  assert.equal(memory.buffer.byteLength, before);
});

test("rounds of faces, sets, caps, features and attributes leave wasm memory where it was", () => {
  const [scene, mesh] = [new Scene(), knot(2000)];
  const view = { view: lookAt([0, 0, 9], [0, 0, 0]), projection: perspective(45, 1, 1, 20), viewport: [0, 0, 64, 64] };
  const cut = { clip: [[0, 0, -1, 0]], cap: true, cutouts: true };
  const [normals, uvs] = [mesh.positions, new Float32Array((mesh.positions.length / 3) * 2)];
  const round = () => {
    const object = scene.add({ ...mesh, normals, uvs, opacity: 0.5, side: "front" });
    const hit = scene.closest([0, 0, 0]);
    const rest = scene.combine([{ object }], scene.expand([{ object, triangles: [0] }], 3), "remove");
    scene.corners(scene.combine(scene.face(hit).set, rest, "intersect"));
    scene.pick(32, 32, view, { ...cut, snap: 30, snapTo: "features" });
    scene.select({ box: [0, 0, 64, 64] }, view, cut);
    scene.update(object, { triangleColors: new Uint8Array(mesh.indices.length), normals: null });
    scene.pointAt(hit);
    scene.object(object);
    scene.nodes();
    assert.throws(() => scene.update(object, { normals, uvs: [0] }));
    assert.throws(() => scene.combine(rest, [{ object, triangles: [1e6] }], "add"));
    scene.remove(object);
  };
  for (let count = 0; count < 20; count++) round();
  const before = memory.buffer.byteLength;
  for (let count = 0; count < 500; count++) round();
  assert.equal(memory.buffer.byteLength, before);
});

test("a scene that is dropped without dispose is freed in the end", async () => {
  setFlagsFromString("--expose-gc");
  const [collect, mesh] = [runInNewContext("gc"), knot(200_000)];
  for (let count = 0; count < 40; count++) {
    new Scene().add(mesh);
    await new Promise(setImmediate);
    collect();
    await new Promise((resolve) => setTimeout(resolve));
  }
  assert.ok(memory.buffer.byteLength < 10 * 200_000 * 32, String(memory.buffer.byteLength));
});

test("a triangle above 2^24 keeps its index", () => {
  const [scene, last] = [new Scene(), 2 ** 24 + 1];
  const indices = new Uint32Array(3 * last + 3);
  indices.set([0, 1, 2], 3 * last);
  scene.add({ ...quad(), indices });
  assert.equal(scene.raycast(down(0.5, -0.5)).triangle, last);
  assert.equal(scene.raycastMany(new Float32Array([0.5, -0.5, 5, 0, 0, -1])).triangle[0], last);
  assert.equal(scene.measure([{ object: 0, triangles: [last] }]).area, 2);
  scene.dispose();
});

test("full memory gives too-large, and every earlier object still answers", () => {
  const script = fileURLToPath(new URL("../support/fill-memory.mjs", import.meta.url));
  // 64 MB and 100 MB, so that memory runs out at different places.
  for (const pages of [1024, 1531]) {
    const { refusals, objects } = JSON.parse(
      execFileSync(process.execPath, [`--wasm-max-mem-pages=${pages}`, script], { timeout: 120_000 }),
    );
    assert.ok(refusals >= 8 && objects > 10, `${refusals} refusals, ${objects} objects`);
  }
});
