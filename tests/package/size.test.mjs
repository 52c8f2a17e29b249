// What a bundled page downloads, counted at the server.

import assert from "node:assert/strict";
import { copyFileSync, readFileSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import { test } from "node:test";
import { gzipSync } from "node:zlib";
import { root } from "../../scripts/lib/run.mjs";
import { quad } from "../support/meshes.mjs";
import { viteBuild } from "./support/bundlers.mjs";
import { install } from "./support/install.mjs";
import { gltf, obj, ply, stl } from "./support/models.mjs";
import { clickNearMiddle, openPage, serveFor, until } from "./support/pages.mjs";

const BUDGETS = { "to draw and pick": 295_000, "after loading": 440_000 };

const site = await viteBuild(install(), "smallest");
const { text, bin } = gltf(quad(), "model.bin");
const MODELS = { "model.stl": stl(quad()), "model.obj": obj(quad()), "model.ply": ply(quad()), "model.gltf": text };
for (const [name, content] of Object.entries({ ...MODELS, "model.bin": bin })) writeFileSync(join(site, name), content);
copyFileSync(join(root, "fuzz/seeds/gltf/draco.glb"), join(site, "draco.glb"));
copyFileSync(join(root, "fuzz/seeds/three_mf/deflated.3mf"), join(site, "parts.3mf"));

test("downloads", async (context) => {
  const requests = [];
  const intercept = ({ url }) => void (/\.(js|wasm)$/.test(url) && requests.push(url));
  const { page } = await openPage(context, `${await serveFor(context, { "/": site }, { intercept })}/`);
  const load = (name) => page.evaluate((url) => globalThis.widget.scene.load(url), name);

  await clickNearMiddle(page.locator("canvas"));
  await until(() => page.evaluate(() => globalThis.picked === 0));
  const stages = { "to draw and pick": [...new Set(requests)] };
  for (const name of Object.keys(MODELS)) await load(name);
  stages["after loading"] = [...new Set(requests)];
  await load("draco.glb");
  const beforeThreeMf = [...requests];
  await load("parts.3mf");

  const count = (urls, pattern) => urls.filter((url) => pattern.test(url)).length;
  await context.test("the loader, the worker and the readers come with the first load, and the readers once", () => {
    const pattern = /\/(load|worker|readers)-(?!draco|3mf-)/;
    assert.equal(count(stages["to draw and pick"], pattern), 0);
    assert.equal(count(stages["after loading"], pattern), 3);
    assert.equal(count(requests, /\/readers-(?!draco|3mf-)/), 1);
  });

  await context.test("Draco comes only with a file that needs it", () => {
    assert.deepEqual([count(stages["after loading"], /draco/), count(requests, /draco/)], [0, 1]);
  });

  await context.test("the 3MF reader comes only with a 3MF", () => {
    assert.deepEqual([count(beforeThreeMf, /readers-3mf-/), count(requests, /readers-3mf-/)], [0, 1]);
  });

  for (const [stage, budget] of Object.entries(BUDGETS)) {
    await context.test(`at most ${budget} bytes gzipped ${stage}`, (subtest) => {
      const sizes = stages[stage].map((url) => [
        basename(url),
        gzipSync(readFileSync(join(site, url)), { level: 9 }).length,
      ]);
      const total = sizes.reduce((sum, [, size]) => sum + size, 0);
      subtest.diagnostic(`${total} bytes: ${sizes.map((pair) => pair.join(" ")).join(", ")}`);
      assert.ok(total <= budget, `${total} bytes is ${total - budget} too many`);
    });
  }
});
