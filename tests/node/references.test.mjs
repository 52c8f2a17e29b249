// What a model may reach, and what becomes of references that stall. Both servers are the test's own.

import assert from "node:assert/strict";
import { mkdirSync, mkdtempSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, beforeEach, test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { pathToFileURL } from "node:url";
import { init, Scene } from "raypick";
import { serve } from "../../scripts/lib/serve.mjs";
import { gltf } from "../package/support/models.mjs";
import { failure } from "../support/assertions.mjs";
import { texturedObj } from "../support/look-files.mjs";
import { quad } from "../support/meshes.mjs";

await init();
const LIBRARY = "newmtl paint\nKd 1 0 0\n";
const [RED, PLAIN] = ["#ff0000", "#b9c2cf"];
const folder = mkdtempSync(join(tmpdir(), "raypick-"));
mkdirSync(join(folder, "in"));
writeFileSync(join(folder, "a.mtl"), LIBRARY);
writeFileSync(join(folder, "a.bin"), gltf(quad(), "a.bin").bin);
symlinkSync(join(folder, "a.mtl"), join(folder, "in", "link.mtl"));
symlinkSync(folder, join(folder, "in", "up"));

/** `/to?URL` redirects, and `/model?URI` is an OBJ with that library. */
function answer({ url }, response) {
  const [path, query] = url.split("?").map(decodeURIComponent);
  if (path === "/to") return response.writeHead(302, { location: query }).end();
  if (path === "/loop") return response.writeHead(307, { location: "/loop" }).end();
  return path === "/model" && response.end(texturedObj(query));
}
const heard = [];
const own = await serve({ "/": folder }, { intercept: answer });
const other = await serve({ "/": folder }, { intercept: (...call) => heard.push(call[0].url) && answer(...call) });
const at = (server, path, query) => `${server.url}/${path}?${encodeURIComponent(query)}`;
beforeEach(() => heard.splice(0));
after(async () => {
  await Promise.all([own.close(), other.close()]);
  rmSync(folder, { recursive: true });
});

async function look(source, options) {
  const [scene, warnings] = [new Scene(), []];
  await scene.load(source, { ...options, onWarning: (message) => warnings.push(message) });
  return { color: scene.object(0).color, warnings };
}

async function assertRefused(source, label) {
  const { color, warnings } = await look(source);
  assert.deepEqual([color, heard], [PLAIN, []], label);
  assert.match(warnings.join(), /`fetch`/, label);
}

const assertRed = async (...load) => assert.deepEqual(await look(...load), { color: RED, warnings: [] });

/** The same text as each kind of local source. */
function localSources(text) {
  const path = join(folder, "in", "model");
  writeFileSync(path, text);
  const blob = new File([text], "model");
  return [blob, Buffer.from(text), path, pathToFileURL(path), URL.createObjectURL(blob), `data:;base64,${btoa(text)}`];
}

test("a local model reaches a server only through `fetch`", async () => {
  for (const source of localSources(texturedObj(`${other.url}/a.mtl`))) {
    await assertRefused(source, String(source));
    await assertRed(source, { fetch });
    assert.deepEqual(heard.splice(0), ["/a.mtl"]);
  }
  for (const source of localSources(gltf(quad(), `${other.url}/a.bin`).text))
    await assert.rejects(look(source), failure("fetch-failed", /another origin.*`fetch`/));
  assert.deepEqual(heard, []);
});

test("a model on disk stays in its folder", async () => {
  const outside = join(folder, "a.mtl");
  const host = new URL(other.url).host;
  const paths = ["../a.mtl", "..\\a.mtl", "%2e%2e/a.mtl", "link.mtl", "up/a.mtl", outside, pathToFileURL(outside).href];
  for (const uri of [...paths, `//${host}/a.mtl`, `HTTP://${host}/a.mtl`])
    await assertRefused(localSources(texturedObj(uri))[2], uri);
});

test("a URL reaches only its own origin, however the other is spelt or reached", async () => {
  const [host, library] = [new URL(other.url).host, `${other.url}/a.mtl`];
  const twice = at(own, "to", at(own, "to", library));
  for (const uri of [library, `//${host}/a.mtl`, at(own, "to", `//${host}/a.mtl`), twice])
    await assertRefused(at(own, "model", uri), uri);
  for (const uri of [library, twice]) await assertRed(at(own, "model", uri), { fetch });
  assert.deepEqual(heard, ["/a.mtl", "/a.mtl"]);
});

test("backslashes lead to no other host", async () => {
  const { host } = new URL(other.url);
  for (const start of ["\\\\", "/\\", "http:\\\\"]) {
    for (const source of [
      at(own, "model", `${start}${host}\\b.mtl`),
      ...localSources(texturedObj(`${start}${host}\\b.mtl`)),
    ])
      assert.equal((await look(source)).color, PLAIN);
    const body = gltf(quad(), `${start}${host}\\a.bin`).text;
    writeFileSync(join(folder, "slanted.gltf"), body);
    for (const source of [`${own.url}/slanted.gltf`, ...localSources(body)])
      await assert.rejects(look(source), failure("fetch-failed"));
  }
  assert.deepEqual(heard, []);
});

test("redirects within the origin are followed, but not for ever", async () => {
  for (const uri of [`${own.url}/a.mtl`, at(own, "to", at(own, "to", "a.mtl"))]) await assertRed(at(own, "model", uri));
  assert.match((await look(at(own, "model", "loop"))).warnings[0], /redirected too often/);
});

test("a redirected model belongs to the origin where it was found", async () => {
  await assertRed(at(own, "to", at(other, "model", "a.mtl")));
  const { color, warnings } = await look(at(own, "to", at(other, "model", `${own.url}/a.mtl`)));
  assert.equal(color, PLAIN);
  assert.match(warnings[0], /another origin/);
});

test("a data: URL needs no `fetch`", async () => {
  await assertRed(Buffer.from(texturedObj(`data:text/plain;base64,${btoa(LIBRARY)}`)));
});

/** Loads with a clock that runs only while a download is open, and then jumps from one timer to the next. */
async function withQuickClock(context, libraries, respond, files) {
  const [timers, signals, clear] = [new Set(), [], clearTimeout];
  let [now, isDone] = [0, false];
  context.mock.method(globalThis, "setTimeout", (run, delay) => {
    const timer = { run, due: now + delay };
    timers.add(timer);
    return timer;
  });
  // An idle worker's timer may be a real one.
  context.mock.method(globalThis, "clearTimeout", (timer) => timers.delete(timer) || clear(timer));
  const fetch = (url, { signal }) => signals.push(signal) && respond(url);
  const names = libraries.map((name) => `https://models.invalid/${name}`).join("\nmtllib ");
  const loading = look(Buffer.from(texturedObj(names)), { fetch, files }).finally(() => (isDone = true));
  while (!isDone && !context.signal.aborted) {
    await sleep(2);
    const [next] = [...timers].sort((a, b) => a.due - b.due);
    if (!next || signals.every(({ aborted }) => aborted)) continue;
    timers.delete(next);
    now = next.due;
    next.run();
  }
  return { ...(await loading), seconds: now / 1000 };
}

const STALLS = {
  "no answer": () => new Promise(() => {}),
  "half a body": () => new Response(new ReadableStream({ start: (body) => body.enqueue(Buffer.from("newmtl")) })),
  "a polyfill's body": () => ({ ok: true, headers: new Map(), arrayBuffer: () => new Promise(() => {}) }),
};
for (const [name, respond] of Object.entries(STALLS)) {
  test(`a library that stalls with ${name} is left out within 30 s`, async (context) => {
    const { color, warnings, seconds } = await withQuickClock(context, ["a.mtl"], respond);
    assert.equal(color, PLAIN);
    assert.match(warnings[0], /a\.mtl" was left out: .*stalled/);
    assert.ok(seconds >= 18 && seconds < 30, `${seconds} s`);
  });
}

test("a hundred stalls take no longer, and cost no file that was given", async (context) => {
  const names = [...Array.from({ length: 100 }, (_, at) => `${at}.mtl`), "given.mtl"];
  const files = { "given.mtl": new Blob([LIBRARY]) };
  const { color, warnings, seconds } = await withQuickClock(context, names, STALLS["no answer"], files);
  assert.deepEqual([color, warnings.filter((warning) => /stalled/.test(warning)).length], [RED, 100]);
  assert.ok(seconds < 30, `${seconds} s`);
});

test("a slow download is not a stalled one, nor is one that is queued behind stalled ones", async (context) => {
  const bytes = [...Buffer.from(LIBRARY)];
  async function pull(body) {
    await new Promise((resolve) => setTimeout(resolve, 3000));
    if (bytes.length > 0) body.enqueue(Uint8Array.of(bytes.shift()));
    else body.close();
  }
  const respond = (url) =>
    url.pathname === "/slow.mtl" ? new Response(new ReadableStream({ pull })) : new Promise(() => {});
  const names = [..."abcdef", "slow"].map((name) => `${name}.mtl`);
  const { color, warnings, seconds } = await withQuickClock(context, names, respond);
  assert.deepEqual([color, warnings.length, seconds > 60], [RED, 6, true]);
});

test("each of thousands of buffers in `files` is found without a look at the others' names", async (context) => {
  const list = (make) => Array.from({ length: 4000 }, (_, index) => make(index));
  const model = JSON.stringify({
    asset: { version: "2.0" },
    nodes: list((mesh) => ({ mesh })),
    meshes: list((POSITION) => ({ primitives: [{ attributes: { POSITION } }] })),
    accessors: list((bufferView) => ({ bufferView, componentType: 5126, count: 3, type: "VEC3" })),
    bufferViews: list((buffer) => ({ buffer, byteLength: 36 })),
    buffers: list((index) => ({ uri: `Parts/Part%20${index}.bin`, byteLength: 36 })),
  });
  const name = (index) => [`Parts/Part ${index}.bin`, `parts/part ${index}.BIN`, `part ${index}.bin`][index % 3];
  const files = Object.fromEntries(list((z) => [name(z), Float32Array.of(0, 0, z, 1, 0, z, 0, 1, z)]));
  const [scene, { normalize }] = [new Scene(), String.prototype];
  let looks = 0;
  String.prototype.normalize = function () {
    looks++;
    return normalize.call(this);
  };
  context.after(() => Object.assign(String.prototype, { normalize }));
  await scene.load(Buffer.from(model), { files });
  assert.deepEqual(
    scene.objects().map(({ bounds }) => Math.round(bounds[0][2]) + 0),
    list((z) => z),
  );
  assert.ok(looks <= 10 * 4000, `${looks} looks`);
});
