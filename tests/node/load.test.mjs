import assert from "node:assert/strict";
import { mkdirSync, mkdtempSync, readFileSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, test } from "node:test";
import { pathToFileURL } from "node:url";
import { init, Scene } from "raypick";
import { modelPath, needsData } from "../../scripts/lib/data.mjs";
import { serve } from "../../scripts/lib/serve.mjs";
import { assertNear, failure } from "../support/assertions.mjs";
import { binaryStl, WRITERS } from "../support/files.mjs";
import { down, knot, placement, quad, seeded, unwelded } from "../support/meshes.mjs";
import { worldTriangles } from "../support/reference.mjs";

await init();
const folder = mkdtempSync(join(tmpdir(), "raypick-"));
const bytesOf = (text) => new TextEncoder().encode(text);
const QUAD_BIN = new Uint8Array(unwelded(quad()).positions.buffer);
const gltfUsing = (uri) =>
  JSON.stringify({
    asset: { version: "2.0" },
    buffers: [{ uri, byteLength: 72 }],
    bufferViews: [{ buffer: 0, byteLength: 72 }],
    accessors: [{ bufferView: 0, componentType: 5126, count: 6, type: "VEC3" }],
    materials: [{ pbrMetallicRoughness: { baseColorFactor: [1, 0, 0, 1] } }],
    meshes: [{ primitives: [{ attributes: { POSITION: 0 }, material: 0 }] }],
    nodes: [
      { name: "first", mesh: 0 },
      { name: "second", mesh: 0, translation: [10, 0, 0] },
    ],
    scenes: [{ nodes: [0, 1] }],
  });

mkdirSync(join(folder, "model", "parts"), { recursive: true });
writeFileSync(join(folder, "outside.bin"), QUAD_BIN);
writeFileSync(join(folder, "model", "parts", "a b.bin"), QUAD_BIN);
writeFileSync(join(folder, "model", "quad.gltf"), gltfUsing("parts/a%20b.bin"));
writeFileSync(join(folder, "model", "quad.stl"), binaryStl(quad()));
symlinkSync(join(folder, "outside.bin"), join(folder, "model", "link.bin"));

const ANSWERS = {
  "/moved": (response) => response.writeHead(302, { location: "/model/quad.gltf" }).end(),
  "/page": (response) => response.end("<!DOCTYPE html><title>Not found</title>"),
  "/cut": (response) => response.writeHead(200, { "content-length": 999 }).write("solid", () => response.destroy()),
  "/stalled": (response) => response.writeHead(200).write("solid"),
  "/huge": (response) => response.writeHead(200, { "content-length": 5e9 }).write("solid"),
  "/local.gltf": (response) => response.end(gltfUsing(pathToFileURL(join(folder, "outside.bin")).href)),
};
const server = await serve(
  { "/": folder },
  { intercept: ({ url }, response) => url in ANSWERS && [ANSWERS[url](response)] },
);
after(async () => {
  await server.close();
  rmSync(folder, { recursive: true });
});

test("every file of the manifest gives its triangles, bounds and area, or its refusal", needsData, async () => {
  // The manifest has this one's figures without its default weights of a half each.
  const posed = {
    "gltf/SimpleMorph.gltf": {
      bounds: [
        [0, 0, 0],
        [1, 1.5, 0],
      ],
      area: 0.75,
    },
  };
  for (const entry of JSON.parse(readFileSync(modelPath("manifest.json")))) {
    const { file, expect, triangles, bounds, area, deformed, nonPlanarPolygons } = { ...entry, ...posed[entry.file] };
    const [scene, warnings] = [new Scene(), []];
    const loading = scene.load(modelPath(file), { onWarning: (message) => warnings.push(message) });
    // The manifest counts only triangles.
    if (["obj/obj_wireframe.obj", "ply/points_ascii.ply"].includes(file)) {
      await loading;
      assert.equal(scene.objects()[0].primitive, file.endsWith("obj") ? "lines" : "points");
      continue;
    }
    if (expect) {
      await assert.rejects(loading, failure(expect));
      continue;
    }
    await loading;
    const corners = scene
      .objects()
      .flatMap(({ id, transform }) =>
        worldTriangles(id, { ...scene.geometry(id), transform }).flatMap((entry) => entry.corners),
      );
    const found = [Math.min, Math.max].map((pick) =>
      [0, 1, 2].map((axis) => corners.reduce((best, corner) => pick(best, corner[axis]), corners[0][axis])),
    );
    assert.equal(scene.measure().triangles, triangles, file);
    assertNear(found, bounds, 1e-6 * Math.hypot(...bounds.flat()), file);
    assertNear(scene.measure().area, area, area * (nonPlanarPolygons ? 1e-3 : 1e-4), file);
    if (deformed) assert.ok(warnings.length > 0, file);
    scene.dispose();
  }
});

test("a path, a URL, a Blob, bytes and arrays all load, and none is detached", async () => {
  const [bytes, path] = [binaryStl(quad()), join(folder, "model", "quad.stl")];
  const padded = new Uint8Array([9, 9, 9, ...bytes, 9]).subarray(3, -1);
  const dataUrl = `data:model/stl;base64,${Buffer.from(bytes).toString("base64")}`;
  const sources = [
    path,
    pathToFileURL(path),
    `${server.url}/model/quad.stl`,
    dataUrl,
    new Blob([bytes]),
    bytes.buffer,
    padded,
    new DataView(bytes.buffer),
    quad(),
  ];
  const scene = new Scene();
  const ids = await Promise.all(sources.map((source) => scene.load(source)));
  assert.deepEqual(ids.flat().sort(), [...sources.keys()]);
  assert.deepEqual(
    scene.raycastAll(down(-0.5, 0.5)).map((hit) => hit.triangle),
    sources.map(() => 1),
  );
  assert.deepEqual(bytes, binaryStl(quad()));
});

test("a mesh of many slices arrives whole in every format", async () => {
  const [mesh, random, added] = [knot(200_000), seeded(1), new Scene()];
  added.add(mesh);
  const rays = Float64Array.from({ length: 12_000 }, () => random() * 6 - 3);
  const expected = added.raycastMany(rays);
  for (const source of [
    mesh,
    { positions: [...mesh.positions], indices: [...mesh.indices] },
    ...Object.values(WRITERS).map((write) => write(mesh)),
  ]) {
    const scene = new Scene();
    await scene.load(source);
    assert.deepEqual(scene.raycastMany(rays).triangle, expected.triangle);
    scene.dispose();
  }
});

test("names, colours, groups, polygons and state come through", async () => {
  const scene = new Scene();
  assert.deepEqual(await scene.load(join(folder, "model", "quad.gltf")), [0, 1]);
  await scene.load(
    bytesOf("v 0 20 0\nv 2 20 0\nv 3 21 0\nv 1 23 0\nv -1 21 0\nv 9 20 0\nl 1 2\ng <b>\nf 1 2 3 4 5\ng tip\nf 2 6 3\n"),
  );
  await scene.load({ ...quad(), name: "own", color: "teal", visible: false, transform: placement([1, 2, 3]) });
  const objects = scene.objects();
  assert.deepEqual(
    [0, 1, 3].map((id) => [objects[id].name, objects[id].color, objects[id].visible, objects[id].transform[12]]),
    [
      ["first", "#ff0000", true, 0],
      ["second", "#ff0000", true, 10],
      ["own", "teal", false, 1],
    ],
  );
  assert.deepEqual(objects[2].groups, [
    { name: "<b>", start: 0, count: 3 },
    { name: "tip", start: 3, count: 1 },
  ]);
  assert.deepEqual(
    [down(1.5, 20.2), down(0, 21), down(4, 20.2)]
      .map((ray) => scene.raycast(ray))
      .map((hit) => [hit.triangle, hit.polygon]),
    [
      [0, 0],
      [2, 0],
      [3, 1],
    ],
  );
});

test("references come from `files`, or from beside the model after redirects", async () => {
  const model = bytesOf(gltfUsing("./parts/a%20b.bin"));
  for (const name of ["parts/a b.bin", "./parts/a%20b.bin", "a b.bin"]) {
    assert.equal((await new Scene().load(model, { files: { [name]: new Blob([QUAD_BIN]) } })).length, 2);
  }
  assert.equal((await new Scene().load(`${server.url}/moved`)).length, 2);
  await assert.rejects(new Scene().load(model), failure("fetch-failed", /a%20b\.bin.*`files`/));
});

test("a model cannot read files outside its own folder", async () => {
  const outside = join(folder, "outside.bin");
  for (const uri of [
    "../outside.bin",
    "parts/%2e%2e/%2e%2e/outside.bin",
    "..%2Foutside.bin",
    "link.bin",
    outside,
    pathToFileURL(outside).href,
    "parts",
  ]) {
    writeFileSync(join(folder, "model", "prying.gltf"), gltfUsing(uri));
    await assert.rejects(new Scene().load(join(folder, "model", "prying.gltf")), failure("fetch-failed"), uri);
  }
  await assert.rejects(new Scene().load(`${server.url}/local.gltf`), failure("fetch-failed", /only over http/));
  await assert.rejects(
    new Scene().load(bytesOf(gltfUsing(pathToFileURL(outside).href))),
    failure("fetch-failed", /only over http/),
  );
});

test("a failure has its code, names its cause and leaves the scene as it was", async () => {
  const scene = new Scene();
  scene.add(quad());
  const before = scene.objects();
  for (const [source, code, cause, options] of [
    [`${server.url}/absent.stl`, "fetch-failed", /absent\.stl.*404/],
    [`${server.url}/cut`, "fetch-failed", /\/cut/],
    [join(folder, "absent.stl"), "fetch-failed", /absent\.stl/],
    [`${server.url}/page`, "bad-file", /HTML/],
    [new Uint8Array(0), "bad-file", /empty/],
    [binaryStl(knot(100)).subarray(0, 1000), "bad-file", /\d/],
    [bytesOf("v 0 0 0\nv 1 0 0\nf 1 2 3\n"), "bad-file", /line 3/],
    [bytesOf("v 0 0 0\nv 1e300 0 0\nv -1e300 1 0\nf 1 2 3\n"), "bad-file", /vertex 1/],
    [bytesOf("v 0 0 0\nv 1 0 0\ncurv 0 1 1 2\n"), "no-triangles", /no triangles/],
    [bytesOf("ISO-10303-21;\nHEADER;\n"), "unsupported", /STEP/],
    [`${server.url}/huge`, "too-large", /limit/],
    [{ ...quad(), indices: [0, 1, 7] }, "invalid-argument", /indices\[2\] is 7/],
    [{ ...quad(), transform: placement([0, 0, 0]).with(7, 1) }, "invalid-argument", /affine/],
    [42, "invalid-argument", /source/],
    [quad(), "invalid-argument", /format/, { format: "step" }],
  ]) {
    await assert.rejects(scene.load(source, options), failure(code, cause));
  }
  assert.deepEqual(scene.objects(), before);
  assert.equal(scene.add(quad()), 1);
});

test("progress goes through each stage in order, and never back", async () => {
  const steps = [];
  await new Scene().load(WRITERS.OBJ(knot(400_000)), { onProgress: (step) => steps.push(step) });
  const overall = steps.map(({ stage, fraction }) => 2 * ["download", "parse", "build"].indexOf(stage) + fraction);
  assert.deepEqual(overall, overall.toSorted());
  assert.deepEqual(overall.filter(Number.isInteger), [0, 1, 2, 3, 4, 5]);
  assert.ok(overall.some((value) => value > 2 && value < 3));
});

test("an abort rejects with its reason at any stage, a disposal with `disposed`, and both end the worker", async () => {
  const workers = new Set();
  const watch = (worker) => workers.add(new Promise((resolve) => worker.once("exit", resolve)));
  process.on("worker", watch);
  const [scene, reason] = [new Scene(), new Error("enough")];
  await assert.rejects(scene.load(quad(), { signal: AbortSignal.abort(reason) }), (error) => error === reason);
  for (const [source, stage] of [
    [`${server.url}/stalled`, "download"],
    [binaryStl(quad()), "parse"],
    [knot(1e5), "build"],
  ]) {
    const controller = new AbortController();
    const onProgress = (step) => step.stage === stage && controller.abort(reason);
    await assert.rejects(scene.load(source, { signal: controller.signal, onProgress }), (error) => error === reason);
  }
  assert.deepEqual(scene.objects(), []);
  await assert.rejects(
    scene.load(knot(1e5), { onProgress: ({ stage }) => stage === "parse" && scene.dispose() }),
    failure("disposed"),
  );
  process.off("worker", watch);
  assert.equal((await Promise.all(workers)).length, 4);
});

test("a worker that dies gives an error, and the next load works", async () => {
  const scene = new Scene();
  process.once("worker", (worker) => worker.once("message", () => worker.terminate()));
  await assert.rejects(scene.load(`${server.url}/stalled`), failure("too-large", /worker stopped/));
  assert.deepEqual(await scene.load(quad()), [0]);
});

test("a glTF name's escapes are read, and half a surrogate pair is no error", async () => {
  const uri = `data:;base64,${Buffer.from(new Float32Array([0, 0, 0, 1, 0, 0, 0, 1, 0]).buffer).toString("base64")}`;
  const gltf = JSON.stringify({
    asset: { version: "2.0" },
    scenes: [{ nodes: [0] }],
    nodes: [{ mesh: 0, name: 'a "b"\ud83d' }],
    meshes: [{ primitives: [{ attributes: { POSITION: 0 } }] }],
    accessors: [{ bufferView: 0, componentType: 5126, count: 3, type: "VEC3" }],
    bufferViews: [{ buffer: 0, byteLength: 36 }],
    buffers: [{ uri, byteLength: 36 }],
  });
  const scene = new Scene();
  await scene.load(Buffer.from(gltf));
  assert.equal(scene.objects()[0].name, 'a "b"\ufffd');
  scene.dispose();
});
