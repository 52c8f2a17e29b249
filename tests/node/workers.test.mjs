// Which loads share a worker, and that none waits for another's download.

import assert from "node:assert/strict";
import { once } from "node:events";
import { afterEach, test } from "node:test";
import { init, Scene } from "raypick";
import { gltf, stl } from "../package/support/models.mjs";
import { failure } from "../support/assertions.mjs";
import { knot, quad } from "../support/meshes.mjs";
import { inOwnProcess } from "../support/own-process.mjs";

await init();
const workers = [];
process.on("worker", (worker) => workers.push({ worker, exit: once(worker, "exit") }));

/** A resting worker does not keep Node alive, so this does. */
async function allEnded() {
  const alive = setInterval(() => {}, 1000);
  await Promise.all(workers.splice(0).map(({ exit }) => exit));
  clearInterval(alive);
}
afterEach(allEnded, { timeout: 60_000 });

const SMALL = stl(knot(1000));
const { text: MODEL, bin: BIN } = gltf(quad(), "quad.bin");

test("small files share a worker, which ends by itself", async () => {
  const [scene, files] = [new Scene(), { "quad.bin": BIN }];
  const sources = [SMALL, quad(), Buffer.from(MODEL), "fuzz/seeds/gltf/draco.glb", "fuzz/seeds/obj/polygons.obj"];
  for (const source of [...sources, ...sources]) await scene.load(source, { files, onWarning() {} });
  const counts = scene.objects().map(({ triangles }) => triangles);
  assert.deepEqual(counts.slice(counts.length / 2), counts.slice(0, counts.length / 2));
  assert.equal(workers.length, 1);
});

test("a hundred at once share eight", async () => {
  const scene = new Scene();
  await Promise.all(Array.from({ length: 100 }, () => scene.load(SMALL)));
  assert.deepEqual([scene.objects().length, workers.length], [100, 8]);
});

const LAST_LOADS = {
  "has grown large": (scene) => scene.load(stl(knot(400_000))),
  "has failed": (scene) => assert.rejects(scene.load(SMALL.subarray(0, 999)), failure("bad-file")),
  "was aborted": (scene) => {
    const controller = new AbortController();
    const onProgress = ({ stage, fraction }) => stage === "build" && fraction === 1 && controller.abort();
    return assert.rejects(scene.load(SMALL, { signal: controller.signal, onProgress }));
  },
  "has died in its rest": async (scene) => {
    await scene.load(SMALL);
    workers[0].worker.terminate();
  },
};
for (const [fate, last] of Object.entries(LAST_LOADS)) {
  test(`a worker that ${fate} gets no other load`, async () => {
    const scene = new Scene();
    await last(scene);
    assert.equal((await scene.load(SMALL)).length, 1);
    assert.equal(workers.length, 2);
  });
}

test("a resting worker does not keep Node alive, and one that is woken does", () => {
  const { result, stderr } = inOwnProcess(async () => {
    const { init, Scene } = await import("raypick");
    await init();
    let state = "resting";
    process.on("worker", (worker) => worker.on("exit", () => (state = "ended")));
    process.once("beforeExit", () => console.error(state));
    const [scene, positions] = [new Scene(), [0, 0, 0, 1, 0, 0, 0, 1, 0]];
    return [await scene.load({ positions }), await scene.load({ positions })];
  });
  assert.deepEqual([result, stderr.trim()], [[[0], [1]], "resting"]);
});

/** A `fetch` of the quad's glTF, in which the body of the file `name` never comes. */
const stalling = (name, onStall) => async (url) =>
  new Response(
    url.href.endsWith(name)
      ? new ReadableStream({ pull: () => void onStall() }, { highWaterMark: 0 })
      : url.href.endsWith(".bin")
        ? BIN
        : MODEL,
  );

for (const [name, count] of [
  ["quad.gltf", 50],
  ["quad.bin", 12],
]) {
  test(`${count} loads that stall in ${name} hold up no other`, { timeout: 120_000 }, async () => {
    const [stalled, loads] = [new Scene(), []];
    const stall = (resolve) => loads.push(stalled.load("app://host/quad.gltf", { fetch: stalling(name, resolve) }));
    await Promise.all(Array.from({ length: count }, () => new Promise(stall)));
    assert.deepEqual(await new Scene().load(SMALL), [0]);
    assert.deepEqual(await new Scene().load("app://host/quad.gltf", { fetch: stalling("none") }), [0]);
    stalled.dispose();
    await Promise.all(loads.map((load) => assert.rejects(load, failure("disposed"))));
  });
}

test("a worker that dies while a buffer is stalled fails its load", { timeout: 120_000 }, async () => {
  const fetch = stalling("quad.bin", () => workers[0].worker.terminate());
  await assert.rejects(new Scene().load("app://host/quad.gltf", { fetch }), failure("too-large", /worker stopped/));
});
