// Where a load's bytes come from: the `fetch` option, the names of a model's files, and the download's progress.

import assert from "node:assert/strict";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, test } from "node:test";
import { pathToFileURL } from "node:url";
import { gzipSync } from "node:zlib";
import { init, Scene } from "raypick";
import { serve } from "../../scripts/lib/serve.mjs";
import { gltf, stl } from "../package/support/models.mjs";
import { failure } from "../support/assertions.mjs";
import { knot, quad } from "../support/meshes.mjs";

await init();
const folder = mkdtempSync(join(tmpdir(), "raypick-"));
const { text: MODEL, bin: BIN } = gltf(quad(), "quad.bin");
const LARGE = stl(knot(100_000));
writeFileSync(join(folder, "quad.gltf"), MODEL);
writeFileSync(join(folder, "quad.bin"), BIN);
writeFileSync(join(folder, "large.stl"), LARGE);

function intercept({ url, headers }, response) {
  if (url === "/old/moved") return response.writeHead(302, { location: "/quad.gltf" }).end();
  if (url === "/chunked") return response.writeHead(200).end(LARGE);
  if (url === "/gzip") {
    // Stored and not packed, so that the announced length is never passed.
    const body = gzipSync(LARGE, { level: 0 });
    return response.writeHead(200, { "content-encoding": "gzip", "content-length": body.length }).end(body);
  }
  return url.startsWith("/private/") && headers.authorization !== "Bearer key" && response.writeHead(401).end();
}
const server = await serve({ "/": folder, "/private/": folder }, { intercept });
after(async () => {
  await server.close();
  rmSync(folder, { recursive: true });
});

async function areaOf(source, options) {
  const scene = new Scene();
  await scene.load(source, options);
  return scene.measure().area;
}

/** A `fetch` that gives `model` first and the buffer after it, in Responses that have no `url`. */
function offering(model) {
  const asked = [];
  return { asked, fetch: async (url) => new Response(asked.push(url.href) === 1 ? model : BIN) };
}

test("`fetch` gets the model and its files past an Authorization header", async () => {
  const [url, asked] = [`${server.url}/private/quad.gltf`, []];
  await assert.rejects(areaOf(url), failure("fetch-failed", /401/));
  function withKey(url, init) {
    asked.push([this, url.pathname, init.signal.aborted]);
    return fetch(url, { ...init, headers: { authorization: "Bearer key" } });
  }
  assert.equal(await areaOf(url, { fetch: withKey }), 4);
  assert.deepEqual(asked, [
    [undefined, "/private/quad.gltf", false],
    [undefined, "/private/quad.bin", false],
  ]);
});

test("references go by a redirect, but not by what `fetch` does to a URL", async () => {
  assert.equal(await areaOf(`${server.url}/old/moved`, { fetch }), 4);
  const asked = [];
  function signing(url, init) {
    asked.push(url.href);
    url.pathname = url.pathname.replace("/bucket", "");
    return fetch(`${server.url}${url.pathname}?signature=1`, init);
  }
  assert.equal(await areaOf("store://models/bucket/quad.gltf", { fetch: signing }), 4);
  assert.deepEqual(asked, ["store://models/bucket/quad.gltf", "store://models/bucket/quad.bin"]);
});

test("`files` and the disk come before `fetch`, which also serves a model in memory", async () => {
  const { asked, fetch } = offering(MODEL);
  assert.equal(await areaOf("app://host/quad.gltf", { fetch, files: { "quad.bin": BIN } }), 4);
  assert.equal(await areaOf(join(folder, "quad.gltf"), { fetch }), 4);
  assert.equal(await areaOf(Buffer.from(gltf(quad(), `${server.url}/absent.bin`).text), { fetch }), 4);
  assert.deepEqual(asked, ["app://host/quad.gltf", `${server.url}/absent.bin`]);
});

test("whatever goes wrong with `fetch` is a RaypickError", async () => {
  const url = "app://host/quad.stl";
  for (const fetch of [null, 7, "fetch", {}])
    await assert.rejects(areaOf(url, { fetch }), failure("invalid-argument", /fetch must be a function/));
  const [cause, used] = [new Error("no token"), new Response("solid")];
  await used.text();
  const throwing = () => {
    throw cause;
  };
  await assert.rejects(areaOf(url, { fetch: throwing }), (error) => error.cause === cause);
  for (const [fetch, message] of [
    [throwing, /quad\.stl: no token/],
    [() => Promise.reject(Object.create(null)), /quad\.stl/],
    [() => {}, /a Response, not undefined/],
    [async () => BIN, /a Response/],
    [async () => ({ ok: true }), /a Response/],
    [async () => used, /quad\.stl/],
    [async () => Response.error(), /quad\.stl/],
    [async () => new Response("", { status: 403 }), /403/],
    [async () => new Response(new ReadableStream({ pull: (stream) => stream.enqueue("solid") })), /bytes/],
    [async () => new Response(new ReadableStream({ pull: (stream) => stream.error(cause) })), /no token/],
  ]) {
    await assert.rejects(areaOf(url, { fetch }), failure("fetch-failed", message));
  }
});

test("a polyfill's Response, which has no stream, will do", async () => {
  const fetch = async () => ({
    ok: true,
    headers: new Map(),
    arrayBuffer: async () => Uint8Array.from(stl(quad())).buffer,
  });
  assert.equal(await areaOf("app://host/quad.stl", { fetch }), 4);
});

test("an abort reaches `fetch`, and cancels the body even if that ignores the signal", async () => {
  for (const name of ["quad.gltf", "quad.bin"]) {
    for (const isAnswered of [true, false]) {
      const controller = new AbortController();
      let fetch, signal;
      const cancelled = new Promise((cancel) => {
        fetch = async (url, init) => {
          if (!url.href.endsWith(name)) return new Response(MODEL);
          signal = init.signal;
          if (!isAnswered) controller.abort("enough");
          const pull = () => controller.abort("enough");
          return new Response(new ReadableStream({ pull, cancel }, { highWaterMark: 0 }));
        };
      });
      const loading = areaOf("app://host/quad.gltf", { fetch, signal: controller.signal });
      await assert.rejects(loading, (reason) => reason === "enough");
      assert.equal(signal.reason, "enough");
      await cancelled;
    }
  }
});

test("a model reaches its own scheme and host, and `fetch` is never asked for what it may not reach", async (context) => {
  const own = offering(MODEL);
  context.mock.method(globalThis, "fetch", own.fetch);
  assert.equal(await areaOf("capacitor://localhost/models/quad.gltf"), 4);
  assert.equal(own.asked[1], "capacitor://localhost/models/quad.bin");

  const onDisk = pathToFileURL(join(folder, "quad.bin")).href;
  for (const [model, uri] of [
    ["capacitor://localhost/a.gltf", "capacitor://other/quad.bin"],
    ["capacitor://localhost/a.gltf", "//localhost:81/quad.bin"],
    ["capacitor://localhost/a.gltf", "ionic://localhost/quad.bin"],
    ["capacitor://localhost/a.gltf", onDisk],
    ["blob:null/1", "blob:null/2"],
  ]) {
    const { asked, fetch } = offering(gltf(quad(), uri).text);
    await assert.rejects(areaOf(model, { fetch }), failure("fetch-failed", /own scheme and host/), uri);
    assert.deepEqual(asked, [model]);
  }
  const fetch = async () =>
    Object.defineProperties(new Response(MODEL), { url: { value: onDisk }, redirected: { value: true } });
  const asked = context.mock.fn(fetch);
  await areaOf("app://host/a.gltf", { fetch: asked }).catch(() => {});
  assert.equal(asked.mock.calls[1].arguments[0].href, "app://host/quad.bin", "a Response cannot lead to the disk");
});

test("a buffer is found whether or not its name is escaped", async () => {
  const names = ["part 10%.bin", "part #1.bin", "#2.bin", "5% of #3.bin", "10%ab.bin", "a%20b.bin", "größe 1%.bin"];
  const cases = [
    ...names.flatMap((name) => [
      [name, name],
      [name, encodeURIComponent(name)],
    ]),
    ["half 5%.bin", "half%205%.bin"],
  ];
  for (const [name, uri] of cases) {
    const { text } = gltf(quad(), uri);
    writeFileSync(join(folder, name), BIN);
    writeFileSync(join(folder, "named.gltf"), text);
    assert.equal(await areaOf(join(folder, "named.gltf")), 4, uri);
    assert.equal(await areaOf(`${server.url}/named.gltf`), 4, uri);
    assert.equal(await areaOf(Buffer.from(text), { files: { [name]: BIN } }), 4, uri);
  }
  for (const uri of ["quad.bin#part", "quad.bin#v1.2", "quad.bin?v=5%"]) {
    writeFileSync(join(folder, "named.gltf"), gltf(quad(), uri).text);
    for (const place of [folder, server.url]) assert.equal(await areaOf(`${place}/named.gltf`), 4, uri);
  }
});

test("the download's share is told only where its length is known", async () => {
  async function shares(source, options) {
    const found = [];
    await areaOf(source, { ...options, onProgress: (step) => step.stage === "download" && found.push(step.fraction) });
    return found;
  }
  assert.ok((await shares(`${server.url}/large.stl`)).length > 2);
  for (const path of ["chunked", "gzip", "quad.gltf"])
    assert.deepEqual(await shares(`${server.url}/${path}`), [0, 1], path);
  const fetch = async () => new Response(LARGE, { headers: { "content-length": 3 << 20 } });
  assert.deepEqual(await shares("app://host/large.stl", { fetch }), [0, 1]);
});
