// The pages and recipes of the manual, run as they are written against the installed package. next.test.mjs has that for Next.js.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { dataFolder, needsData } from "../../scripts/lib/data.mjs";
import { assertNear } from "../support/assertions.mjs";
import { drag, holding } from "../support/browser-input.mjs";
import { BOX_BUFFER, binaryPly, binaryStl, boxesGltf, PUMP_NODES, plateWithHole } from "../support/files.mjs";
import { cube, knot } from "../support/meshes.mjs";
import { arc, box, flipped, pocketBlock, turned } from "../support/solids.mjs";
import { install } from "./support/install.mjs";
import { blockOf, recipe } from "./support/manual.mjs";
import { clickNearMiddle, openPage, serveFor, until } from "./support/pages.mjs";
import { countPixels } from "./support/pixels.mjs";

const app = install({ borrow: ["three"], download: ["occt-import-js@0.0.23"] });
const imports = {
  raypick: "/node_modules/raypick/dist/index.js",
  "raypick/element": "/node_modules/raypick/dist/element.js",
  "raypick/three": "/node_modules/raypick/dist/three.js",
  three: "/node_modules/three/build/three.module.js",
  "occt-import-js": "data:text/javascript,export default occtimportjs",
};
const CANVAS = '<canvas id="canvas" style="width: 400px; height: 400px"></canvas>';
const stlOf = (triangles) => binaryStl({ positions: triangles.flat(2), indices: [...triangles.flat().keys()] });
const TYPES = { html: "text/html", js: "text/javascript", wasm: "application/wasm" };

/** Opens `files["index.html"]`. Those under private/ need the token. `logs` gathers what the page prints. */
async function visit(context, files) {
  const intercept = ({ url, headers }, response) => {
    const content = files[url.slice(1)];
    if (content === undefined) return false;
    if (url.startsWith("/private/") && headers.authorization !== "Bearer secret") return response.writeHead(401).end();
    const type = TYPES[url.split(".").at(-1)] ?? "application/octet-stream";
    return response.writeHead(200, { "content-type": type }).end(Buffer.from(content));
  };
  const logs = [];
  const prepare = (page) => page.on("console", (message) => message.type() === "log" && logs.push(message.text()));
  const url = await serveFor(context, { "/": app }, { intercept });
  const { page, problems } = await openPage(context, `${url}/index.html`, { prepare });
  context.after(() => assert.deepEqual(problems, []));
  return { page, logs, canvas: page.locator("canvas").first() };
}

/** The module's exports become the page's `recipe`. */
async function runModule(context, code, files, { body = CANVAS, before } = {}) {
  const html = `<script type="importmap">${JSON.stringify({ imports })}</script><body style="margin: 0">${body}`;
  const visited = await visit(context, { ...files, "index.html": html, "recipe.js": code });
  if (before) await visited.page.evaluate(before);
  await visited.page.evaluate(async () => Object.assign(window, { recipe: await import("/recipe.js") }) && undefined);
  await until(async () => (await countPixels(visited.canvas)).shaded > 1000);
  return visited;
}

const cook = (context, heading, ...rest) => runModule(context, recipe(heading), ...rest);
const PUMP = { "pump.gltf": boxesGltf(PUMP_NODES, "box.bin"), "box.bin": BOX_BUFFER };

/** The canvas's wholly opaque pixels, once the next frame has been drawn. */
const countOpaque = (page) =>
  page.evaluate(async () => {
    await new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done)));
    const context = new OffscreenCanvas(400, 400).getContext("2d");
    context.drawImage(document.querySelector("canvas"), 0, 0);
    return context.getImageData(0, 0, 400, 400).data.filter((alpha, at) => at % 4 === 3 && alpha === 255).length;
  });

test("the element's page opens a model and reports a click", async (context) => {
  const files = { "index.html": blockOf("docs/element.md", "html"), "part.stl": binaryStl(cube()) };
  const { canvas, logs } = await visit(context, files);
  await until(async () => (await countPixels(canvas)).shaded > 1000);
  await clickNearMiddle(canvas, 10, 10);
  await until(() => logs.length > 0);
  assert.match(logs.join(), /^\d+$/);
});

test("README: a part's faces have their kind, and its bore its radius", async (context) => {
  const code = blockOf("README.md", "js", "**Inspect a part");
  const { canvas, logs } = await runModule(context, code, { "part.stl": plateWithHole() });
  for (let right = -60; right < 0; right += 3) await clickNearMiddle(canvas, right, 10);
  await until(() => logs.length === 20);
  assert.equal(logs[0], "plane undefined");
  const [, radius] = logs.find((line) => line.startsWith("cylinder")).split(" ");
  assertNear([Number(radius)], [2.5], 1e-4);
});

test("README: a click labels one end of a dumb-bell, up to its neck", async (context) => {
  const triangles = turned([...arc([0, -3.3], 3, -90, 70, 24), ...arc([0, 3.3], 3, -70, 90, 24)], 48);
  const scan = binaryPly({ positions: triangles.flat(2), indices: [...triangles.flat().keys()] });
  const code = blockOf("README.md", "js", "**Label a scan");
  const { canvas, logs } = await runModule(context, code, { "scan.ply": scan });
  await clickNearMiddle(canvas, -50, 30);
  await until(() => logs.length > 0);
  const labels = logs[0].split(",").map(Number);
  assert.equal(labels.length, triangles.length);
  const labelsOfEnd = (sign) => [...new Set(labels.filter((_, at) => sign * triangles[at][0][2] > 1))];
  assert.deepEqual([labelsOfEnd(1), labelsOfEnd(-1)], [[1], [0]]);
});

test("README: a click ghosts the housing, and the next reaches the shaft in it", async (context) => {
  const { page, canvas } = await runModule(context, blockOf("README.md", "js", "**Explore an assembly"), PUMP);
  const whole = await countOpaque(page);
  await clickNearMiddle(canvas);
  await page.mouse.move(500, 500);
  await until(async () => (await countOpaque(page)) < whole / 5);
  assert.ok((await countOpaque(page)) > whole / 50);
  await clickNearMiddle(canvas);
  await page.mouse.move(500, 500);
  await until(async () => (await countOpaque(page)) < whole / 50);
});

test("recipe: faces are tagged, and a hole has its diameter", async (context) => {
  const { page, canvas } = await cook(context, "Tag faces", { "part.stl": plateWithHole() });
  const tags = () =>
    page.evaluate(() => Object.entries(recipe.tags).map(([tag, [{ triangles }]]) => [tag, triangles.length]));
  for (let right = -60; right < 0; right += 3) await clickNearMiddle(canvas, right, 10);
  assert.deepEqual(await tags(), [
    ["plane", 64],
    ["hole, diameter 5.00", 64],
  ]);
});

test("recipe: an inside fillet has its radius, and is no hole, nor is the end of a slot", async (context) => {
  const sheetOf = (profile) =>
    profile.slice(1).flatMap(([x, y], at) => {
      const [a, b, c, d] = [
        [...profile[at], -9],
        [x, y, -9],
        [x, y, 9],
        [...profile[at], 9],
      ];
      return [
        [a, c, b],
        [a, d, c],
      ];
    });
  const profiles = {
    "fillet, radius 3.00": [[-3, 4], ...arc([0, 0], 3, 180, 270, 12), [4, -3]],
    cylinder: arc([0, 0], 3, 135, 315, 24),
  };
  for (const [tag, profile] of Object.entries(profiles)) {
    const { page, canvas } = await cook(context, "Tag faces", { "part.stl": stlOf(sheetOf(profile)) });
    for (let away = 0; away <= 60; away += 12) await clickNearMiddle(canvas, -away, away);
    const tags = await page.evaluate(() => Object.keys(recipe.tags));
    assert.deepEqual(
      tags.filter((name) => name !== "plane"),
      [tag],
    );
  }
});

test("recipe: holes are listed, and two of them dimensioned", async (context) => {
  const bush = turned(
    [
      [2, 6],
      [2, 0],
      [5, 0],
      [5, 6],
      [2, 6],
    ],
    24,
  );
  const cup = turned(
    [
      [0, 0],
      [5, 0],
      [5, 6],
      [3, 6],
      [3, 2],
      [0, 2],
    ],
    24,
  ).map((triangle) => triangle.map(([x, y, z]) => [x + 12.5, y, z]));
  const positions = [...bush, ...cup].flat(2);
  const indices = Array.from({ length: positions.length / 3 }, (_, index) => index);
  const { page, logs } = await cook(context, "List a part's holes", { "part.stl": binaryStl({ positions, indices }) });
  assert.deepEqual(logs, ["⌀ 4.00, through", "⌀ 6.00, 4.00 deep"]);
  await page
    .getByText(/^12\.50*$/)
    .first()
    .waitFor();
});

test("recipe: a STEP file keeps its kernel's faces", needsData, async (context) => {
  const occt = "node_modules/occt-import-js/dist/occt-import-js";
  const files = {
    "part.step": readFileSync(join(dataFolder, "cad", "mounting-plate.step")),
    "occt-import-js.wasm": readFileSync(join(app, `${occt}.wasm`)),
  };
  const body = `${CANVAS}<script src="/${occt}.js"></script>`;
  const { page, canvas, logs } = await cook(context, "Pick the faces and edges", files, { body });
  const { faces, edges } = await page.evaluate(() => recipe.widget.scene.topology(0));
  assert.deepEqual(
    faces.map(({ id }) => id),
    [...Array(37).keys()],
  );
  assert.ok(
    faces.every(({ kind }) => kind !== "other") &&
      edges.every(({ kind, faces }) => kind !== "other" && faces.length === 2),
  );

  for (let right = -60; right <= 60; right += 30) await clickNearMiddle(canvas, right, 10);
  await page.evaluate(() => recipe.pickEdges());
  for (let right = -190; right < 0; right += 15) await clickNearMiddle(canvas, right, 10);
  for (const pattern of [/^face \d+$/, /^edge between \d+ \d+$/])
    assert.ok(
      logs.some((line) => pattern.test(line)),
      logs.join(),
    );
});

test("recipe: a scan is labelled by a click and a brush, locked, erased, undone and saved", async (context) => {
  const { page, canvas } = await cook(context, "Label a scan", { "scan.ply": binaryPly(knot(5000)) });
  const saved = async () => JSON.parse(await page.evaluate(() => recipe.save()));
  const across = [
    [50, 200],
    [350, 200],
  ];
  const x = await page.evaluate(() =>
    [...Array(400).keys()].find((x) => [-3, 3].every((by) => recipe.widget.pick({ clientX: x + by, clientY: 200 }))),
  );
  await canvas.click({ position: { x, y: 200 } });
  await until(async () => (await saved()).includes(1));
  const part = await saved();

  await page.evaluate(() => recipe.paint(2));
  await drag(page, across);
  const painted = await saved();
  assert.ok(painted.some((label, at) => label === 2 && part[at] === 1));
  await holding(page, "Alt", () => drag(page, across));
  assert.deepEqual(
    await saved(),
    painted.map((label) => label % 2),
  );
  await page.evaluate(() => [recipe.undo(), recipe.undo(), recipe.lock(1)]);
  assert.deepEqual(await saved(), part);
  await drag(page, across);
  assert.deepEqual(
    await saved(),
    painted.map((label, at) => part[at] || label),
  );
});

test("recipe: a lasso takes all of a LAZ's points in it but the ground", needsData, async (context) => {
  const files = { "survey.laz": readFileSync(join(dataFolder, "points", "autzen_trim.laz")) };
  const { page } = await cook(context, "Lasso the trees", files);
  await drag(page, [
    [150, 170],
    [250, 170],
    [250, 230],
    [150, 230],
  ]);
  const { taken, wrong } = await page.evaluate(() => {
    const { widget, trees } = recipe;
    const [{ positions }, { values }] = [widget.scene.geometry(0), widget.scene.property(0, "classification")];
    const taken = new Set(trees());
    const wrong = values.filter((kind, point) => {
      const { x, y } = widget.locate([...positions.subarray(3 * point, 3 * point + 3)]);
      const outside = Math.max(Math.abs(x - 200) - 50, Math.abs(y - 200) - 30);
      // A point's disc may reach over the border.
      return Math.abs(outside) > 2 && taken.has(point) !== (outside < 0 && kind !== 2);
    });
    return { taken: taken.size, wrong: wrong.length };
  });
  assert.ok(taken > 1000);
  assert.equal(wrong, 0);
});

/** The recipe's thickness where each ray, as an origin and a direction, meets the map. */
const thicknessAt = (page, ...rays) =>
  page.evaluate(
    (all) => all.map(([origin, direction]) => recipe.thickness[recipe.scene.raycast({ origin, direction }).triangle]),
    rays,
  );

test("recipe: a slab's heat map has its three thicknesses", async (context) => {
  const slab = { ...cube(), positions: cube().positions.map((value, at) => value * [6, 4, 0.25][at % 3]) };
  const { page, canvas } = await cook(context, "A wall-thickness", { "part.stl": binaryStl(slab) });
  const found = await page.evaluate(() => [...new Set(Array.from(recipe.thickness, (value) => value.toFixed(5)))]);
  assert.deepEqual(
    found.map(Number).sort((a, b) => a - b),
    [0.5, 8, 12],
  );
  await until(async () => (await countPixels(canvas)).red > 1000);
});

test("recipe: the heat map finds a pocket's thin floor, and a cavity, under large triangles", async (context) => {
  const cavity = flipped(box([20, 25, 2], [30, 35, 20]));
  const { page } = await cook(context, "A wall-thickness", { "part.stl": stlOf([...pocketBlock(), ...cavity]) });
  const upAt = (x, y) => [
    [x, y, -5],
    [0, 0, 1],
  ];
  const found = await thicknessAt(page, upAt(2, 1), upAt(-7, 7), upAt(14, 1), upAt(25, 30));
  assertNear(found, [0.5, 0.5, 25.4, 2], 1e-5);
});

test("recipe: a click ghosts a part, and a node is isolated", async (context) => {
  const { page, canvas } = await cook(context, "Ghost and isolate", PUMP);
  await page.evaluate(() => recipe.reset());
  const opaque = () => countOpaque(page);
  const whole = await opaque();
  await page.evaluate(() => recipe.isolate("Rotor"));
  const shaft = await opaque();
  assert.ok(shaft > 0 && shaft < whole / 5);
  await page.evaluate(() => recipe.reset());
  await clickNearMiddle(canvas);
  await page.mouse.move(500, 500);
  assertNear([await opaque()], [shaft], shaft / 10);
  await clickNearMiddle(canvas);
  await page.mouse.move(500, 500);
  assert.equal(await opaque(), 0);
  await page.evaluate(() => recipe.reset());
  assert.equal(await opaque(), whole);
});

test("recipe: a model, its buffer and its texture come with the token, and a hotspot stays on its point", async (context) => {
  const gltf = JSON.parse(boxesGltf([{ mesh: 0 }], "chair.bin"));
  gltf.accessors.push({ bufferView: 0, componentType: 5126, count: 36, type: "VEC2" });
  gltf.meshes[0].primitives = [{ attributes: { POSITION: 0, TEXCOORD_0: 1 }, material: 0 }];
  gltf.materials = [{ pbrMetallicRoughness: { baseColorTexture: { index: 0 }, metallicFactor: 0 } }];
  Object.assign(gltf, { textures: [{ source: 0 }], images: [{ uri: "red.png" }] });
  const { page: blank } = await openPage(context, "data:text/html,<body bgcolor=red>", {
    viewport: { width: 8, height: 8 },
  });
  const files = {
    "private/chair.gltf": JSON.stringify(gltf),
    "private/chair.bin": BOX_BUFFER,
    "private/red.png": await blank.screenshot(),
  };
  const before = () => sessionStorage.setItem("token", "secret");
  const { page, canvas } = await cook(context, "A hotspot", files, { body: "", before });
  await until(async () => (await countPixels(canvas)).red > 1000);
  await page.mouse.click(380, 230);
  const centre = async () => {
    await page.getByRole("button").waitFor();
    const { x, y, width, height } = await page.getByRole("button").boundingBox();
    return [x + width / 2, y + height / 2];
  };
  assertNear(await centre(), [380, 230], 1.5);
  await page.evaluate(async () => {
    const { scene } = await document.querySelector("ray-pick").ready;
    scene.update(0, { transform: [1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0.5, 0, 1] });
  });
  await until(async () => (await centre())[1] < 210);
});

test("recipe: a lasso over three.js takes what it encloses", async (context) => {
  const before = async () => {
    const THREE = await import("three");
    const renderer = new THREE.WebGLRenderer({ canvas: document.querySelector("canvas") });
    renderer.setSize(400, 400);
    const mesh = new THREE.Mesh(new THREE.PlaneGeometry(2, 2, 4, 4), new THREE.MeshBasicMaterial());
    const root = new THREE.Scene().add(Object.assign(mesh, { name: "Tile" }));
    Object.assign(window, { renderer, root, camera: new THREE.OrthographicCamera(-2, 2, 2, -2).translateZ(5) });
  };
  const { page, logs } = await cook(context, "A lasso in three.js", {}, { before });
  await drag(page, [
    [60, 60],
    [190, 60],
    [190, 190],
    [60, 190],
  ]);
  await until(() => logs.length > 0);
  assert.deepEqual(logs, ["Tile 8"]);
  await until(async () => (await countPixels(page.locator("body"))).red > 1000);
});
