import assert from "node:assert/strict";
import { test } from "node:test";
import { gltf, obj, ply, stl } from "../package/support/models.mjs";
import { openPage, until } from "../package/support/pages.mjs";
import { serveFiles } from "../package/support/routes.mjs";
import { cube, knot, quad } from "../support/meshes.mjs";

const { text, bin } = gltf(quad(), "parts/quad.bin");
const large = knot(100_000);
const FILES = {
  "quad.stl": stl(quad()),
  "quad.obj": obj(quad()),
  "cube.ply": ply(cube()),
  "knot.stl": stl(large),
  "models/quad.gltf": text,
  "models/parts/quad.bin": bin,
  "alone.gltf": text,
  "page.stl": "<!doctype html><title>Not found</title>",
};

/** Runs in the page. */
async function setUp() {
  const workers = [];
  globalThis.Worker = class extends Worker {
    heard = [];
    constructor(...args) {
      super(...args);
      workers.push(this);
      this.addEventListener("message", ({ data }) => this.heard.push(data.kind));
    }
  };
  const { init, RaypickError, Scene } = await import("/dist/index.js");
  await init();
  Object.assign(globalThis, {
    workers,
    scene: new Scene(),
    blobOf: async (url) => (await fetch(url)).blob(),
    outcomeOf: (load) => load.catch((error) => (error instanceof RaypickError ? error.code : `other: ${error}`)),
    triangleAt: (x, y) => globalThis.scene.raycast({ origin: [x, y, 5], direction: [0, 0, -1] })?.triangle,
  });
}

/** Every test also checks that its workers have ended and that nothing went uncaught. */
function loadTest(name, body) {
  test(name, async (context) => {
    const server = await serveFiles(context, FILES);
    const { page, problems } = await openPage(context, server.url);
    await page.evaluate(setUp);
    await body(page, server);
    await until(() => page.workers().length === 0);
    assert.deepEqual(problems, []);
  });
}

/** Starts a load whose download stops half way, and waits until its worker is running. */
async function startHeldLoad(page) {
  await page.evaluate(() => {
    globalThis.controller = new AbortController();
    globalThis.outcome = outcomeOf(scene.load("held/knot.stl", { signal: controller.signal }));
  });
  await until(() => page.evaluate(() => workers.at(-1)?.heard.includes("holding")));
  await until(() => page.workers().length === 1);
}

async function assertLoadsAgain(page) {
  assert.deepEqual(await page.evaluate(async () => [await scene.load("quad.stl"), triangleAt(-0.5, 0.5)]), [[0], 1]);
}

const SOURCES = {
  "a relative URL": () => scene.load("quad.stl"),
  "a URL object": () => scene.load(new URL("quad.obj", location.href)),
  "a Blob": async () => scene.load(await blobOf("quad.stl")),
  "a File with a misleading name": async () => scene.load(new File([await blobOf("quad.obj")], "quad.ply")),
  "an ArrayBuffer": async () => scene.load(await (await blobOf("quad.stl")).arrayBuffer()),
  arrays: () => scene.load({ positions: [-1, -1, 0, 1, -1, 0, 1, 1, 0, -1, 1, 0], indices: [0, 1, 2, 0, 2, 3] }),
  "a .gltf with its .bin beside it": () => scene.load("models/quad.gltf"),
  "a .gltf dropped with its .bin": async () =>
    scene.load(await blobOf("alone.gltf"), { files: { "quad.bin": await blobOf("models/parts/quad.bin") } }),
};

for (const [source, load] of Object.entries(SOURCES)) {
  loadTest(`a worker reads ${source}`, async (page) => {
    assert.deepEqual(await page.evaluate(load), [0]);
    assert.deepEqual(await page.evaluate(() => [triangleAt(0.5, -0.5), triangleAt(-0.5, 0.5)]), [0, 1]);
    assert.deepEqual(await page.evaluate(() => workers.map(({ heard }) => heard.includes("done"))), [true]);
  });
}

loadTest("a view into a larger buffer loads, and is neither detached nor changed", async (page) => {
  const found = await page.evaluate(async () => {
    const file = new Uint8Array(await (await blobOf("quad.stl")).arrayBuffer());
    const whole = new Uint8Array([7, 7, 7, ...file, 7]);
    const before = whole.join();
    await scene.load(whole.subarray(3, -1));
    return [triangleAt(-0.5, 0.5), whole.join() === before];
  });
  assert.deepEqual(found, [1, true]);
});

loadTest("progress rises through each stage to 1", async (page) => {
  const { steps, triangles } = await page.evaluate(async () => {
    const steps = [];
    await scene.load("knot.stl", { onProgress: (step) => steps.push(step) });
    return { steps, triangles: scene.objects()[0].triangles };
  });
  assert.equal(triangles, large.indices.length / 3);
  const stages = steps.map(({ stage }) => stage).filter((stage, place, all) => stage !== all[place - 1]);
  assert.deepEqual(stages, ["download", "parse", "build"]);
  for (const stage of stages) {
    const fractions = steps.filter((step) => step.stage === stage).map(({ fraction }) => fraction);
    assert.ok(
      fractions.every((fraction, place) => fraction > (fractions[place - 1] ?? -1)),
      `${stage}: ${fractions}`,
    );
    assert.equal(fractions.at(-1), 1);
  }
  assert.ok(steps.some(({ stage, fraction }) => stage === "download" && fraction > 0 && fraction < 1));
});

loadTest("bad sources give their codes and add nothing", async (page) => {
  const urls = ["missing.stl", "alone.gltf", "page.stl"];
  const codes = await page.evaluate((urls) => Promise.all(urls.map((url) => outcomeOf(scene.load(url)))), urls);
  assert.deepEqual(codes, ["fetch-failed", "fetch-failed", "bad-file"]);
  await assertLoadsAgain(page);
});

loadTest("an abort during the download rejects with its reason and drops the request", async (page, server) => {
  await startHeldLoad(page);
  await page.evaluate(() => controller.abort("enough"));
  assert.equal(await page.evaluate(() => outcome), "other: enough");
  await until(() => server.dropped.length === 1);
  await assertLoadsAgain(page);
});

for (const stage of ["parse", "build"]) {
  loadTest(`an abort during the ${stage} adds nothing`, async (page) => {
    const outcome = await page.evaluate((stage) => {
      const controller = new AbortController();
      const onProgress = (step) => step.stage === stage && controller.abort("enough");
      return outcomeOf(scene.load("knot.stl", { signal: controller.signal, onProgress }));
    }, stage);
    assert.equal(outcome, "other: enough");
    await assertLoadsAgain(page);
  });
}

loadTest("a dozen loads at once each get their own object", async (page) => {
  const triangles = await page.evaluate(async () => {
    const loads = Array.from({ length: 12 }, (_, place) => scene.load(place % 2 ? "cube.ply" : "quad.obj"));
    return (await Promise.all(loads)).map(([id]) => scene.objects()[id].triangles);
  });
  assert.deepEqual(triangles, Array(6).fill([2, 12]).flat());
});

loadTest("a slow load holds up no other, and ids go by finishing order", async (page, server) => {
  await startHeldLoad(page);
  await assertLoadsAgain(page);
  server.release();
  assert.deepEqual(await page.evaluate(() => outcome), [1]);
});

const DEATHS = {
  throws: (page) =>
    page.workers()[0].evaluate(
      () =>
        void setTimeout(() => {
          throw new RangeError("out of memory");
        }),
    ),
  "is terminated from outside": (page) => page.evaluate(() => workers[0].terminate()),
};

for (const [death, cause] of Object.entries(DEATHS)) {
  loadTest(`a worker that ${death} fails its load, and the next one works`, async (page, server) => {
    await startHeldLoad(page);
    // The worker may be gone before it has answered.
    await cause(page).catch(() => {});
    await until(() => page.workers().length === 0);
    server.release();
    assert.equal(await page.evaluate(() => outcome), "too-large");
    await assertLoadsAgain(page);
  });
}

loadTest("disposing the scene rejects its load and drops the request", async (page, server) => {
  await startHeldLoad(page);
  await page.evaluate(() => scene.dispose());
  assert.equal(await page.evaluate(() => outcome), "disposed");
  await until(() => server.dropped.length === 1);
});

loadTest("disposing the scene at the last step of a load rejects it", async (page) => {
  const outcome = await page.evaluate(() => {
    const onProgress = ({ stage, fraction }) => stage === "build" && fraction === 1 && scene.dispose();
    return outcomeOf(scene.load("quad.stl", { onProgress }));
  });
  assert.equal(outcome, "disposed");
});
