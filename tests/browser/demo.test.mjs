// The demo and the minimal page, used as a visitor would.

import assert from "node:assert/strict";
import { readFile } from "node:fs/promises";
import { pageTest, settled } from "../support/browser.mjs";
import { drag } from "../support/browser-input.mjs";
import { cube, knot, unwelded } from "../support/meshes.mjs";

const DEMO = { path: "/", viewport: { width: 920, height: 480 } };
const file = (name, content) => ({ name, mimeType: "application/octet-stream", buffer: Buffer.from(content) });

function objOf({ positions, indices }) {
  const rows = (tag, values) =>
    values.flatMap((_, at) => (at % 3 ? [] : `${tag} ${values.slice(at, at + 3).join(" ")}`));
  return [
    ...rows("v", [...positions]),
    ...rows(
      "f",
      Array.from(indices, (index) => index + 1),
    ),
  ].join("\n");
}
const CUBE = file("cube.obj", objOf(cube()));

const shows = (page, selector, text) => page.locator(selector).filter({ hasText: text }).waitFor();
const hitField = (page, name) => page.locator(`dt:text-is("${name}") + dd`).textContent();

async function open(page, model) {
  await shows(page, "#model-summary", "triangles");
  await page.setInputFiles("#model-files", model);
  await shows(page, "#model-summary", model.name);
}

/** A point so many pixels from the middle of the canvas. */
async function onCanvas(page, right = 0, down = 0) {
  const { x, y, width, height } = await page.locator("canvas").boundingBox();
  return [x + width / 2 + right, y + height / 2 + down];
}

/** Counts the canvas's pixels of each kind. */
async function census(page) {
  await settled(page);
  return page.evaluate(() => {
    const canvas = document.querySelector("canvas");
    const context = new OffscreenCanvas(canvas.width, canvas.height).getContext("2d");
    context.drawImage(canvas, 0, 0);
    const { data } = context.getImageData(0, 0, canvas.width, canvas.height);
    const counts = { drawn: 0, red: 0, yellow: 0, blue: 0, magenta: 0, light: 0 };
    for (let at = 0; at < data.length; at += 4) {
      if (data[at + 3] < 255) continue;
      const strong = [0, 1, 2].map((channel) => Number(data[at + channel] > 110)).join("");
      const name = { 100: "red", 110: "yellow", "001": "blue", 101: "magenta" }[strong];
      if (name) counts[name]++;
      counts.drawn++;
      counts.light += data[at + 1];
    }
    return counts;
  });
}

pageTest("the minimal page turns magenta on a hit and blue on a miss", { path: "/minimal/" }, async (page) => {
  await page.locator("canvas").waitFor();
  const { blue } = await census(page);
  assert.ok(blue > 10_000);
  await page.mouse.click(...(await onCanvas(page, -50, 50)));
  assert.equal((await census(page)).magenta, blue);
  await page.mouse.click(...(await onCanvas(page, 100, -100)));
  assert.equal((await census(page)).blue, blue);
});

const PHONE = { path: "/", viewport: { width: 320, height: 640 }, hasTouch: true, isMobile: true, colorScheme: "dark" };
pageTest("on a phone the demo fits, and a tap on its model shows the hit", PHONE, async (page) => {
  await shows(page, "#model-summary", "Pipe elbow");
  assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), 320);
  assert.equal((await census(page)).red, 0);
  await page.touchscreen.tap(...(await onCanvas(page)));
  await shows(page, "#selection-summary", "1 triangle,");
  assert.match(await hitField(page, "Triangle"), /^\d+$/);
  assert.match(await hitField(page, "Pick time"), /^[\d.]+ ms$/);
  assert.ok((await census(page)).red > 0);
});

pageTest("the demo's toolbar, switches, section and undo act on the model", DEMO, async (page) => {
  await open(page, CUBE);
  const around = async () => [await onCanvas(page, -200, -170), await onCanvas(page, 200, 170)];
  await page.getByLabel("Box").check();
  await drag(page, await around());
  await shows(page, "#selection-summary", "6 triangles, area 12");
  await page.getByLabel("Through").check();
  await drag(page, await around());
  await shows(page, "#selection-summary", "12 triangles, area 24");
  await page.getByLabel("Surface").check();
  await page.getByLabel("Remove").check();
  await page.mouse.click(...(await onCanvas(page, -40, 30)));
  await shows(page, "#selection-summary", "10 triangles");
  assert.equal(await hitField(page, "Normal"), "0, 0, 1 (front)");
  await page.keyboard.press("Control+z");
  await shows(page, "#selection-summary", "12 triangles");
  await page.click("#undo");
  await page.click("#undo");
  assert.deepEqual([await page.isDisabled("#undo"), (await census(page)).red], [true, 0]);

  const plain = await census(page);
  await page.getByLabel("Edges").check();
  assert.ok((await census(page)).light < plain.light);
  await page.getByLabel("Edges").uncheck();
  await page.fill("#section", "0.3");
  assert.ok((await census(page)).drawn < plain.drawn * 0.8);
  await page.fill("#section", "1");
  assert.deepEqual(await census(page), plain);
  await page.getByLabel("Orthographic").check();
  assert.notEqual((await census(page)).drawn, plain.drawn);
});

pageTest("groups are saved, fit the same file loaded again, and refuse what does not fit", DEMO, async (page) => {
  const name = "<img src=x onerror=alert(1)>";
  await open(page, CUBE);
  await page.getByLabel("Surface").check();
  await page.mouse.click(...(await onCanvas(page, -40, 30)));
  await page.fill("#group-name", name);
  await page.click("#add-group");
  const [download] = await Promise.all([page.waitForEvent("download"), page.click("#save")]);
  const saved = JSON.parse(await readFile(await download.path(), "utf8"));
  const group = { name, color: "#f5b301", set: [{ object: 0, triangles: [0, 1] }] };
  assert.deepEqual(saved, { version: 1, model: { name: "cube.obj", triangles: [12] }, groups: [group] });

  await open(page, { ...CUBE, name: "again.obj" });
  assert.equal((await census(page)).yellow, 0);
  await page.setInputFiles("#groups-file", file("saved.json", JSON.stringify(saved)));
  await shows(page, "#groups li", "area 4");
  assert.deepEqual([await page.textContent("#groups .name"), await page.locator("img").count()], [name, 0]);

  const withGroup = (change) => ({ ...saved, groups: [{ ...group, ...change }] });
  for (const [content, words] of [
    ["{", "it is not JSON"],
    [null, "not a file of saved groups"],
    [{ ...saved, version: 2 }, "it is version 2"],
    [{ ...saved, model: { name: "ball.stl", triangles: [80] } }, "another model, ball.stl"],
    [withGroup({ color: "url(x)" }), "group 1 has no #rrggbb colour"],
    [withGroup({ set: [{ object: 1, triangles: [0] }] }), "group 1 names an object"],
    [withGroup({ set: [{ object: 0, triangles: [12] }] }), "group 1 names a triangle"],
  ]) {
    await page.setInputFiles("#groups-file", file("bad.json", content === "{" ? content : JSON.stringify(content)));
    await shows(page, "#message", words);
  }
  assert.ok((await census(page)).yellow > 1000);
  await page.getByLabel("Delete").click();
  assert.equal((await census(page)).yellow, 0);
  await page.click("#undo");
  assert.ok((await census(page)).yellow > 1000);
});

pageTest("a .gltf is dropped with its .bin; without it the error is shown and the model stays", DEMO, async (page) => {
  const { positions } = unwelded(cube());
  const gltf = JSON.stringify({
    asset: { version: "2.0" },
    scenes: [{ nodes: [0] }],
    nodes: [{ mesh: 0, name: "<b>Box</b>" }],
    meshes: [{ primitives: [{ attributes: { POSITION: 0 } }] }],
    accessors: [{ bufferView: 0, componentType: 5126, count: 36, type: "VEC3" }],
    bufferViews: [{ buffer: 0, byteLength: positions.byteLength }],
    buffers: [{ uri: "data/the%20box.bin", byteLength: positions.byteLength }],
  });
  const drop = async (files) => {
    const dataTransfer = await page.evaluateHandle(
      (files) => {
        const transfer = new DataTransfer();
        for (const [name, bytes] of files) transfer.items.add(new File([new Uint8Array(bytes)], name));
        return transfer;
      },
      files.map(({ name, buffer }) => [name, [...buffer]]),
    );
    await page.dispatchEvent("canvas", "drop", { dataTransfer });
  };
  await shows(page, "#model-summary", "Pipe elbow");
  const before = await census(page);
  await drop([file("box.gltf", gltf)]);
  await shows(page, "#message", /Could not open box.gltf: .*box.bin/);
  assert.deepEqual([await census(page), await page.isVisible("#loading")], [before, false]);

  await drop([file("the box.bin", positions.buffer), file("box.gltf", gltf)]);
  await shows(page, "#model-summary", "box.gltf · 12 triangles");
  await page.mouse.click(...(await onCanvas(page)));
  assert.match(await hitField(page, "Object"), /<b>Box<\/b>/);
  assert.equal(await page.isVisible("#message"), false);
});

pageTest("a progress bar shows each stage of a load, and goes when it ends", DEMO, async (page) => {
  await page.evaluate(() => {
    const loading = document.querySelector("#loading");
    window.stages = new Set();
    const note = () => loading.hidden || stages.add(loading.textContent.split(" ")[0]);
    new MutationObserver(note).observe(loading, { subtree: true, childList: true });
  });
  await open(page, file("knot.obj", objOf(knot(20_000))));
  assert.deepEqual(await page.evaluate(() => [...stages]), ["Reading", "Parsing", "Building"]);
  assert.equal(await page.isVisible("#loading"), false);
});

/** A plate of 20 by 20 by 4 with a hole of 5 through its middle, as an OBJ file. */
function plateWithHole() {
  const directions = Array.from({ length: 32 }, (_, step) =>
    [Math.cos, Math.sin].map((of) => of((step * Math.PI) / 16)),
  );
  const hole = (z) => directions.map(([x, y]) => [2.5 * x, 2.5 * y, z]);
  const rim = (z) => directions.map((way) => [...way.map((part) => (10 * part) / Math.max(...way.map(Math.abs))), z]);
  const vertices = [hole(0), rim(0), rim(4), hole(4)].flat();
  const faces = vertices.map((_, at) => {
    const next = at - (at % 32) + ((at + 1) % 32);
    return [at, next, next + 32, at + 32].map((vertex) => (vertex % 128) + 1);
  });
  const lines = [...vertices.map((xyz) => `v ${xyz.join(" ")}`), ...faces.map((face) => `f ${face.join(" ")}`)];
  return file("plate.obj", lines.join("\n"));
}

pageTest(
  "the face tool names a hole and a plane, relates them, and the selection is saved as STL",
  DEMO,
  async (page) => {
    await open(page, plateWithHole());
    await page.getByText("Face", { exact: true }).click();
    await page.mouse.click(...(await onCanvas(page, -18, 8)));
    await shows(page, "#face", "Hole, ⌀ 5.00");
    await page.mouse.click(...(await onCanvas(page, -60, 0)));
    await shows(page, "#face", /Plane, area 380.5\s+Angle to the last face 90.0°/);

    const [download] = await Promise.all([page.waitForEvent("download"), page.click("#save-stl")]);
    await open(page, file("saved.stl", await readFile(await download.path())));
    await shows(page, "#model-summary", "64 triangles");
    assert.equal(await page.locator("#face").isVisible(), false);
  },
);
