// What only a browser's network shows: six connections for a host, and headers that another origin hides.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { gzipSync } from "node:zlib";
import { root } from "../../scripts/lib/run.mjs";
import { gltf, obj, stl } from "../package/support/models.mjs";
import { openPage, serveFor } from "../package/support/pages.mjs";
import { knot, quad } from "../support/meshes.mjs";

const PADDING = " ".repeat(3 << 20);

/** The Draco seed, made 3 MB long by spaces after its JSON. */
function paddedDraco() {
  const glb = readFileSync(join(root, "fuzz/seeds/gltf/draco.glb"));
  const length = glb.readUInt32LE(12);
  const padded = Buffer.concat([glb.subarray(0, 20 + length), Buffer.from(PADDING), glb.subarray(20 + length)]);
  padded.writeUInt32LE(padded.length, 8);
  padded.writeUInt32LE(length + PADDING.length, 12);
  return padded;
}

const { text, bin } = gltf(quad(), "quad.bin");
const FILES = {
  "": "<!doctype html><title>Test</title>",
  "draco.glb": paddedDraco(),
  "quad.gltf": text + PADDING,
  "quad.bin": bin,
  "knot.stl": stl(knot(100_000)),
  "knot.obj": obj(knot(100_000)),
};

/** Nothing may be cached, the package's own files included. `?gzip` compresses. */
function serveUncached(context) {
  const headers = { "cache-control": "no-store", "access-control-allow-origin": "*" };
  function intercept({ url }, response) {
    const [name, query] = url.slice(1).split("?");
    if (!Object.hasOwn(FILES, name)) return false;
    const body = query === "gzip" ? gzipSync(FILES[name]) : Buffer.from(FILES[name]);
    if (query === "gzip") response.setHeader("content-encoding", "gzip");
    const type = name ? "application/octet-stream" : "text/html";
    return response.writeHead(200, { ...headers, "content-type": type, "content-length": body.length }).end(body);
  }
  return serveFor(context, { "/dist/": join(root, "dist") }, { headers, intercept });
}

for (const name of ["draco.glb", "quad.gltf"]) {
  test(`20 uncached loads of ${name} at once all end`, { timeout: 120_000 }, async (context) => {
    const { page, problems } = await openPage(context, await serveUncached(context));
    const loaded = await page.evaluate(async (name) => {
      const { init, Scene } = await import("/dist/index.js");
      await init();
      const loads = Array.from({ length: 20 }, (_, place) => new Scene().load(`${name}?${place}`));
      return (await Promise.all(loads)).filter((ids) => ids.length > 0).length;
    }, name);
    assert.deepEqual([loaded, problems], [20, []]);
  });
}

test("another origin's download has a share only if the file confirms its length", async (context) => {
  const { page } = await openPage(context, await serveUncached(context));
  const other = await serveUncached(context);
  const shares = (name) =>
    page.evaluate(async (url) => {
      const { init, Scene } = await import("/dist/index.js");
      await init();
      const found = [];
      await new Scene().load(url, { onProgress: (step) => step.stage === "download" && found.push(step.fraction) });
      return found;
    }, `${other}/${name}`);
  for (const name of ["knot.stl?gzip", "knot.obj?gzip", "draco.glb?gzip"])
    assert.deepEqual(await shares(name), [0, 1], name);
  for (const name of ["knot.stl", "draco.glb"]) assert.ok((await shares(name)).length > 2, name);
});
