// Materials as a load reads them where there are no images.

import assert from "node:assert/strict";
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { test } from "node:test";
import { init, Scene } from "raypick";
import { dataFolder, needsData } from "../../scripts/lib/data.mjs";
import { assertNear, failure } from "../support/assertions.mjs";
import { texturedGltf, texturedObj, texturedPly } from "../support/look-files.mjs";

await init();
const LIBRARY = "newmtl paint\nKd 1 0.2 0\nmap_Kd wood.png\n";
const FROM_FRONT = { origin: [0.5, -0.5, 5], direction: [0, 0, -1] };
const FROM_BEHIND = { origin: [0.5, -0.5, -5], direction: [0, 0, 1] };

async function loaded(source, options) {
  const [scene, warnings] = [new Scene(), []];
  await scene.load(source, { onWarning: (message) => warnings.push(message), ...options });
  return { scene, warnings, objects: scene.objects() };
}

/** Loads the first of `files` from a site that has only those. */
async function fromSite(files) {
  const asked = [];
  const fetch = async ({ pathname }) => {
    const name = decodeURIComponent(pathname.slice(1));
    asked.push(name);
    return new Response(files[name], { status: name in files ? 200 : 404 });
  };
  return { asked, ...(await loaded(`https://models.example/${Object.keys(files)[0]}`, { fetch })) };
}

test("no image is fetched, and a hit has the file's own uv", async () => {
  for (const [files, uv] of [
    [{ "a.gltf": texturedGltf("wood.png") }, [0.75, 0.75]],
    [{ "a.obj": texturedObj("in\\my #1.mtl"), "in/my #1.mtl": LIBRARY }, [0.75, 0.25]],
    [{ "a.ply": texturedPly("wood.png") }, [0.75, 0.25]],
  ]) {
    const { asked, scene, warnings } = await fromSite(files);
    assert.deepEqual([asked, warnings], [Object.keys(files), []]);
    assertNear(scene.raycast(FROM_FRONT).uv, uv);
  }
});

test("a library comes from `files`, whatever the case and the accents of its name", async () => {
  const files = { ["TÜR.mtl".normalize("NFD")]: new Blob([LIBRARY]) };
  const { objects, warnings } = await loaded(Buffer.from(texturedObj("C:\\My models\\tür.mtl")), { files });
  assert.deepEqual([objects[0].color, objects[0].material, warnings], ["#ff3300", { name: "paint" }, []]);
});

test("a library that is missing or damaged gives one warning, and the model", async () => {
  for (const [files, words] of [
    [{}, /"a\.mtl" was left out: .*404/],
    [{ "a.mtl": "<!doctype html>" }, /"a\.mtl" has no materials/],
    [{ "a.mtl": "newmtl paint\nKd red" }, /"a\.mtl" is damaged: line 2/],
  ]) {
    const { objects, warnings } = await fromSite({ "a.obj": texturedObj("a.mtl"), ...files });
    assert.deepEqual([objects[0].triangles, warnings.length], [2, 1]);
    assert.match(warnings[0], words);
  }
});

test("on disk, a library is read only below the model's folder", async (context) => {
  const folder = mkdtempSync(join(tmpdir(), "raypick-"));
  context.after(() => rmSync(folder, { recursive: true }));
  mkdirSync(join(folder, "in"));
  writeFileSync(join(folder, "outer.mtl"), LIBRARY);
  writeFileSync(join(folder, "in", "inner.mtl"), LIBRARY);
  for (const [library, isRead] of [
    ["inner.mtl", true],
    ["D:\\work\\inner.mtl", true],
    ["..\\outer.mtl", false],
    [join(folder, "outer.mtl"), false],
  ]) {
    writeFileSync(join(folder, "in", "a.obj"), texturedObj(library));
    const { objects, warnings } = await loaded(join(folder, "in", "a.obj"));
    assert.deepEqual([objects[0].color === "#ff3300", warnings.length], [isRead, isRead ? 0 : 1], library);
  }
});

test("an abort ends a load that waits for its library", async () => {
  const [scene, controller] = [new Scene(), new AbortController()];
  const fetch = () => new Promise(() => controller.abort("enough"));
  const source = Buffer.from(texturedObj("https://models.example/a.mtl"));
  await assert.rejects(scene.load(source, { fetch, signal: controller.signal }), (reason) => reason === "enough");
  assert.deepEqual(scene.objects(), []);
});

test("each object tells its material, with the extras as plain data", async () => {
  const extras = JSON.parse('{ "__proto__": { "a": 1 }, "größe": [1.5, null, "<b>\\n"] }');
  const primitives = [1, 0, undefined, 1, 2].map((material) => ({ attributes: { POSITION: 0 }, material }));
  const materials = [{ name: "oak", extras }, { name: 'st"eel', extras: 0 }, {}];
  const { scene, objects } = await loaded(Buffer.from(texturedGltf("", {}, { meshes: [{ primitives }], materials })));
  assert.deepEqual(
    objects.map((object) => object.material),
    [materials[1], materials[0], undefined, materials[1], { name: "" }],
  );
  assert.ok(!("material" in objects[2]));
  objects[1].material.extras.größe = 0;
  assert.deepEqual(scene.object(1).material, materials[0]);
});

test('`sides: "file"` hides the back of what is single-sided', async () => {
  for (const [doubleSided, sides, isHit] of [
    [false, undefined, true],
    [false, "both", true],
    [true, "file", true],
    [false, "file", false],
  ]) {
    const { scene } = await loaded(Buffer.from(texturedGltf("", { doubleSided })), { sides });
    assert.deepEqual([Boolean(scene.raycast(FROM_FRONT)), Boolean(scene.raycast(FROM_BEHIND))], [true, isHit]);
  }
  const { scene } = await loaded(Buffer.from(texturedPly("")), { sides: "file" });
  assert.ok(scene.raycast(FROM_BEHIND));
});

test("wrong options are named", async () => {
  const load = (options) => new Scene().load(Buffer.from(texturedPly("")), options);
  await assert.rejects(load({ textures: "no" }), failure("invalid-argument", /textures must be true or false/));
  await assert.rejects(load({ sides: "front" }), failure("invalid-argument", /sides/));
});

test("a wall of two single-sided faces is picked by the one that is seen", needsData, async () => {
  const { scene } = await loaded(join(dataFolder, "cases", "gltf-two-sided-wall.gltf"), { sides: "file" });
  const [min, max] = scene.objects()[0].bounds;
  const origin = [0.3 * min[0] + 0.7 * max[0], (min[1] + max[1]) / 2, min[2] - 5];
  assert.equal(scene.object(scene.raycast({ origin, direction: [0, 0, 1] }).object).name, "back-green");
});
