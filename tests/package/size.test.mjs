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

const BUDGETS = { "to draw and pick": 472_000, "with an STL loaded": 586_000 };

const site = await viteBuild(install(), "smallest");
const { text, bin } = gltf(quad(), "model.bin");
const MODELS = { "model.stl": stl(quad()), "model.obj": obj(quad()), "model.ply": ply(quad()), "model.gltf": text };
for (const [name, content] of Object.entries({ ...MODELS, "model.bin": bin })) writeFileSync(join(site, name), content);
copyFileSync(join(root, "fuzz/seeds/gltf/draco.glb"), join(site, "draco.glb"));
copyFileSync(join(root, "fuzz/seeds/three_mf/deflated.3mf"), join(site, "parts.3mf"));
copyFileSync(join(root, "fuzz/seeds/las/format-3.laz"), join(site, "cloud.laz"));

test("downloads", async (context) => {
  const requests = [];
  const intercept = ({ url }) => void (/\.(js|wasm)$/.test(url) && requests.push(url));
  const { page } = await openPage(context, `${await serveFor(context, { "/": site }, { intercept })}/`);
  const load = (name) => page.evaluate((url) => globalThis.widget.scene.load(url), name);

  await clickNearMiddle(page.locator("canvas"));
  await until(() => page.evaluate(() => globalThis.picked === 0));
  const stages = { "to draw and pick": [...new Set(requests)] };
  const fetchedFor = {};
  for (const name of [...Object.keys(MODELS), "draco.glb", "parts.3mf", "cloud.laz"]) {
    const before = requests.length;
    await load(name);
    fetchedFor[name] = requests.slice(before);
    if (name === "model.stl") stages["with an STL loaded"] = [...new Set(requests)];
  }

  const count = (urls, pattern) => urls.filter((url) => pattern.test(url)).length;
  await context.test("the worker and the readers come with the first load", () => {
    const pattern = /\/(worker|readers)-/;
    assert.equal(count(stages["to draw and pick"], pattern), 0);
    assert.equal(count(stages["with an STL loaded"], pattern), 2);
  });

  await context.test("the code of `segment` comes with its first call", async () => {
    const before = requests.length;
    const part = await page.evaluate(() => globalThis.widget.scene.segment([{ object: 0, triangle: 0 }]));
    assert.deepEqual([part[0].object, requests.findIndex((url) => /scans-.{8}\.wasm/.test(url))], [0, before]);
  });

  const readersIn = (urls) =>
    urls.flatMap((url) => /readers(-gltf|-draco|-3mf|-las)?(?=-.{8}\.wasm)/.exec(url)?.[0] ?? []);
  await context.test("each reader comes once, with the first file that needs it", () => {
    assert.deepEqual(Object.fromEntries(Object.entries(fetchedFor).map(([name, urls]) => [name, readersIn(urls)])), {
      "model.stl": ["readers"],
      "model.obj": [],
      "model.ply": [],
      "model.gltf": ["readers-gltf"],
      "draco.glb": ["readers-draco"],
      "parts.3mf": ["readers-3mf"],
      "cloud.laz": ["readers-las"],
    });
  });

  await context.test("a glTF or a 3MF does not fetch the readers of STL", async () => {
    await page.reload();
    await until(() => page.evaluate(() => "widget" in globalThis));
    const before = requests.length;
    for (const name of ["model.gltf", "parts.3mf"]) await load(name);
    assert.deepEqual(readersIn(requests.slice(before)), ["readers-gltf", "readers-3mf"]);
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
