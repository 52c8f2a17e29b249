// What happens between the scripts and the wasm files: panics, files of another build, and engines that lack something.

import assert from "node:assert/strict";
import { cpSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { homedir, tmpdir } from "node:os";
import { join } from "node:path";
import { test } from "node:test";
import { modelPath, needsData } from "../../scripts/lib/data.mjs";
import { root } from "../../scripts/lib/run.mjs";
import { inOwnProcess } from "../support/own-process.mjs";

const dist = join(root, "dist");

test("a panic is an `internal` error, now and later, and other scenes go on", () => {
  const { result, stderr } = inOwnProcess(async () => {
    const { init, RaypickError, Scene } = await import("raypick");
    const { down, quad } = await import("./tests/support/meshes.mjs");
    await init();
    const codeOf = async (call) =>
      (async () => call())().then(
        () => "none",
        (error) => error instanceof RaypickError && error.code,
      );
    const [other, codes] = [new Scene(), []];
    other.add(quad());
    let message;
    for (const isDisposed of [true, false]) {
      const scene = new Scene();
      scene.add(quad());
      // Changing the scene in the middle of a query breaks Rust's rule on borrows.
      const rays = new Float64Array(6);
      rays.subarray = () => scene.remove(0);
      try {
        scene.raycastMany(rays);
      } catch (error) {
        message = error.message;
        codes.push(error.code);
      }
      for (const call of [() => scene.raycast(down(0, 0)), () => scene.add(quad()), () => scene.load(quad())])
        codes.push(await codeOf(call));
      if (isDisposed) scene.dispose();
    }
    gc();
    await new Promise((resolve) => setTimeout(resolve, 20));
    return { codes, message, triangle: other.raycast(down(-0.5, 0.5)).triangle, loaded: await other.load(quad()) };
  });
  assert.deepEqual([result.codes, result.triangle, result.loaded], [Array(8).fill("internal"), 1, [1]]);
  assert.match(result.message, /report it.*src.bindings.scene\.rs.*borrowed/);
  assert.match(stderr, /panicked at[\s\S]*Stack:/, "the panic hook has printed it");
});

test("a panic in the readers is `internal` too, and the next file loads", () => {
  const { result, stderr } = inOwnProcess(async () => {
    const { init, Scene } = await import("raypick");
    await init();
    const { Instance } = WebAssembly;
    const [getBuiltinModule, bytes] = [
      process.getBuiltinModule,
      new TextEncoder().encode("v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n"),
    ];
    process.getBuiltinModule = (name) => (name === "worker_threads" ? undefined : getBuiltinModule(name));
    // A file that the readers are never told of makes them index an empty list.
    let isSpoilt = true;
    WebAssembly.Instance = function Spoilt(module, imports) {
      const { exports } = new Instance(module, imports);
      const name = Object.keys(exports).find((key) => key.startsWith("reader_begin_file"));
      return { exports: { ...exports, [name]: (...args) => (isSpoilt ? [0, 0] : exports[name](...args)) } };
    };
    const scene = new Scene();
    const { code, message } = await scene.load(bytes).catch((error) => error);
    isSpoilt = false;
    return { code, message, ids: await scene.load(bytes) };
  });
  assert.deepEqual([result.code, result.ids], ["internal", [0]]);
  assert.match(result.message, /reader\.rs.*index out of bounds/);
  assert.match(stderr, /panicked at/);
});

test("no wasm file names a folder of the machine that built it", () => {
  for (const name of [
    "raypick.wasm",
    "readers.wasm",
    "readers-gltf.wasm",
    "readers-draco.wasm",
    "readers-3mf.wasm",
    "readers-las.wasm",
    "scans.wasm",
  ]) {
    const text = readFileSync(join(dist, name), "latin1");
    assert.match(text, /crates.[\w-]+-\d/);
    for (const part of [root, join(homedir(), "."), "registry", ".cargo", ".rustup"].filter((part) => part.length > 5))
      assert.ok(!text.includes(part), `${name}: ${part}`);
  }
});

const otherBuild = (bytes) =>
  Buffer.from(bytes.toString("latin1").replace(/(\d\+)[\da-f]{10}/g, "$10123456789"), "latin1");
const STRAYS = [
  ["raypick.wasm", otherBuild],
  ["readers.wasm", otherBuild],
  ["readers.wasm", () => readFileSync(join(dist, "raypick.wasm"))],
  ["readers-gltf.wasm", otherBuild],
  ["readers-draco.wasm", otherBuild],
  ["readers-3mf.wasm", otherBuild],
  ["worker.js", otherBuild],
  ["worker.js", () => 'process.getBuiltinModule("worker_threads").parentPort.postMessage({ kind: "ready" });'],
];

test("a file of another build is named", (context) => {
  for (const [name, replace] of STRAYS) {
    const folder = mkdtempSync(join(tmpdir(), "raypick-"));
    context.after(() => rmSync(folder, { recursive: true }));
    cpSync(dist, folder, { recursive: true });
    writeFileSync(join(folder, "package.json"), '{ "type": "module" }');
    writeFileSync(join(folder, name), replace(readFileSync(join(dist, name))));
    const { result } = inOwnProcess(async (assets) => {
      const { init, Scene } = await import("raypick");
      const { code, message } = await init({ assets })
        .then(() => new Scene().load("fuzz/seeds/stl/binary.stl"))
        .then(() => new Scene().load("fuzz/seeds/gltf/draco.glb"))
        .then(() => new Scene().load("fuzz/seeds/three_mf/deflated.3mf"))
        .catch((error) => error);
      return { code, message };
    }, folder);
    assert.equal(result.code, "fetch-failed", name);
    assert.ok(result.message.includes(`/${name}: it is from another build`), result.message);
  }
});

test("without WebAssembly or its SIMD, init says that the browser is too old", () => {
  for (const lacking of ["WebAssembly", "SIMD"]) {
    const { result } = inOwnProcess(async (lacking) => {
      if (lacking === "SIMD") WebAssembly.validate = () => false;
      else delete globalThis.WebAssembly;
      const { code, message } = await (await import("raypick")).init().catch((error) => error);
      return { code, message };
    }, lacking);
    assert.equal(result.code, "unsupported");
    assert.match(result.message, new RegExp(`too old.*${lacking}`));
  }
});

/** Loads each file in turn, with or without a worker, and gives its number of objects or its error. */
async function loadEach(hasWorker, paths) {
  const { getBuiltinModule } = process;
  if (!hasWorker) process.getBuiltinModule = (name) => (name === "worker_threads" ? undefined : getBuiltinModule(name));
  const { init, Scene } = await import("raypick");
  await init();
  const outcomes = [];
  for (const path of paths)
    outcomes.push(
      await new Scene().load(path).then(
        (ids) => ids.length,
        ({ code, message }) => `${code}: ${message}`,
      ),
    );
  return outcomes;
}

function temporaryFile(context, content) {
  const folder = mkdtempSync(join(tmpdir(), "raypick-"));
  context.after(() => rmSync(folder, { recursive: true }));
  writeFileSync(join(folder, "model"), content);
  return join(folder, "model");
}

test("damaged Draco data is a bad file, and a good one loads next", needsData, (context) => {
  const good = modelPath("gltf/Box_Draco.glb");
  const damaged = temporaryFile(context, readFileSync(good).fill(8, 2289, 2290));
  for (const hasWorker of [true, false]) {
    const { result } = inOwnProcess(loadEach, hasWorker, [damaged, good]);
    assert.match(result[0], /^bad-file: .*Draco/);
    assert.equal(result[1], 1);
  }
});

test("a glTF of 60,000 nodes loads, also without a worker", (context) => {
  const uri = `data:;base64,${Buffer.from(new Float32Array([0, 0, 0, 1, 0, 0, 0, 1, 0]).buffer).toString("base64")}`;
  const gltf = {
    asset: { version: "2.0" },
    buffers: [{ uri, byteLength: 36 }],
    bufferViews: [{ buffer: 0, byteLength: 36 }],
    accessors: [{ bufferView: 0, componentType: 5126, count: 3, type: "VEC3" }],
    meshes: [{ primitives: [{ attributes: { POSITION: 0 } }] }],
    nodes: Array.from({ length: 60_000 }, (_, x) => ({ mesh: 0, name: `part ${x}`, translation: [x, 0, 0] })),
  };
  const path = temporaryFile(context, JSON.stringify(gltf));
  for (const hasWorker of [true, false]) {
    assert.deepEqual(inOwnProcess(loadEach, hasWorker, [path, path, path]).result, [60_000, 60_000, 60_000]);
  }
});
