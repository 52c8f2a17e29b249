// The demo with point clouds and lines: their tools, colours, labels and PLY files.

import assert from "node:assert/strict";
import { assertNear, pageTest } from "../support/browser.mjs";
import { drag } from "../support/browser-input.mjs";
import {
  CUBE,
  choose,
  clickAt,
  DEMO,
  downloadBy,
  file,
  hitField,
  onCanvas,
  open,
  openWithWidget,
  shows,
} from "../support/demo.mjs";

const SMALL = { ...DEMO, viewport: { width: 900, height: 520 } };
const placeOf = (at) => [500000.001 + (at % 10), 5000000.002 + Math.floor(at / 10), 100 + (at % 10) / 4];
const rows = Array.from({ length: 100 }, (_, at) => [...placeOf(at), at, 255 - at, 7, 10 * at, at % 10 < 5 ? 2 : 6]);
const SURVEY = file("survey.csv", ["x,y,z,red,green,blue,intensity,classification", ...rows].join("\n"));
const WIRE = file("wire.obj", "v 0 0 0\nv 4 0 0\nv 4 3 0\nv 0 3 0\nl 1 2 3 4\n");

const contents = (page) =>
  page.evaluate(() => {
    const { scene } = widget;
    const [{ id, primitive, properties }] = scene.objects();
    const [{ positions, indices }, colors = []] = [scene.geometry(id), scene.colors(id)];
    const columns = properties
      .filter((name) => name !== "label")
      .map((name) => [name, [...scene.property(id, name).values]]);
    const labels = scene.objects().flatMap(({ id }) => [...scene.labels.array(id)]);
    return { primitive, positions: [...positions], indices: [...indices], colors: [...colors], columns, labels };
  });

async function dragOverLeft(page) {
  const corners = [
    [-250, -150],
    [-10, -150],
    [-10, 150],
    [-250, 150],
  ];
  await drag(page, await Promise.all(corners.map((corner) => onCanvas(page, ...corner))));
}

async function saveAndOpenAfresh(page) {
  await shows(page, "#labels-kept", "are kept");
  const saved = await downloadBy(page, "Save PLY");
  await page.evaluate(() => new Promise((done) => (indexedDB.deleteDatabase("raypick labels").onsuccess = done)));
  await page.reload();
  await openWithWidget(page, file("saved.ply", saved));
  await shows(page, '[data-label="1"] output', /^[1-9]/);
  return saved.toString("latin1");
}

pageTest("a cloud has only the tools that suit it, and each of its colourings has a legend", SMALL, async (page) => {
  await choose(page, "Face");
  await choose(page, "Holes");
  await openWithWidget(page, SURVEY);
  await shows(page, "#model-summary", "100 points");
  const offered = () => page.locator("#tools label:visible, #panels label:visible").allTextContents();
  assert.equal((await offered()).join(" "), "Brush Lasso Box Point Measure Labels Details View");
  await choose(page, "Inspect a part");
  await page.click("#more-tools");
  assert.equal((await offered()).join(" "), "Part Object Brush Lasso Box Point Measure None Details Groups View");
  await clickAt(page, placeOf(57));
  await shows(page, "#selection-summary", /^1 point$/);
  assert.deepEqual([await hitField(page, "Point"), await hitField(page, "Class")], ["57", "6 Building"]);

  const pictures = new Set();
  const legends = { Height: ["100", "102.25"], Intensity: ["10", "980"], Class: ["2 Ground", "6 Building"], File: [] };
  for (const [name, legend] of Object.entries(legends)) {
    await choose(page, name);
    assert.deepEqual(await page.locator("#legend span").allTextContents(), legend);
    pictures.add((await page.locator("canvas").screenshot()).toString("base64"));
  }
  assert.equal(pictures.size, 4);
  await page.getByLabel("Size", { exact: true }).fill("8");
  assert.equal(await page.evaluate(() => widget.scene.objects()[0].size), 8);

  for (const tool of ["Object", "Part", "None", "Measure"]) {
    await choose(page, tool);
    await clickAt(page, placeOf(51));
  }
  await clickAt(page, placeOf(81));
  await shows(page, "#headline", "3.00");
  await open(page, CUBE);
  assert.ok((await offered()).includes("Face") && !(await page.locator("#point-options").isVisible()));
});

pageTest("a cloud's labels outlast a reload, and its PLY has every number of its file", SMALL, async (page) => {
  await openWithWidget(page, SURVEY);
  for (const name of ["Class", "Label a scan", "Lasso"]) await choose(page, name);
  assert.ok(await page.isChecked("#through"));
  await dragOverLeft(page);
  await shows(page, '[data-label="1"] output', /^\d\d points/);
  await shows(page, "#labels-kept", "are kept");
  const before = await contents(page);

  await page.route("**/clouds/survey.csv", (route) => route.fulfill({ body: SURVEY.buffer }));
  await page.goto(new URL("/?model=clouds/survey.csv", page.url()).href);
  await shows(page, '[data-label="1"] output', `${before.labels.filter(Boolean).length} points`);
  await choose(page, "Height");
  await page.evaluate(() => history.replaceState(null, "", "/"));
  assert.match(await saveAndOpenAfresh(page), /property double x\n(?!.*element face)/s);
  const after = await contents(page);
  assertNear(
    after.positions,
    rows.flatMap((row) => row.slice(0, 3)),
    1e-5,
  );
  assert.deepEqual(
    after.colors,
    rows.flatMap((row) => row.slice(3, 6)),
  );
  assert.deepEqual({ ...after, positions: [] }, { ...before, positions: [] });
});

pageTest("lines, also with points among them, are labelled and saved as edges", SMALL, async (page) => {
  for (const [model, labels] of [
    [WIRE, [0, 1, 0]],
    [file("both.obj", `${WIRE.buffer}v 2 1 0\np 5\n`), [0, 1, 0, 0]],
  ]) {
    await openWithWidget(page, model);
    for (const name of ["Label a scan", "Line"]) await choose(page, name);
    await clickAt(page, [4, 1.5, 0]);
    await shows(page, '[data-label="1"] output', /^1 /);
    assert.match(await saveAndOpenAfresh(page), /element edge \d\nproperty int vertex1/);
    const after = await contents(page);
    assert.deepEqual([after.primitive, after.indices.slice(0, 6), after.labels], ["lines", [0, 1, 1, 2, 2, 3], labels]);
  }
});

pageTest("an OBJ's vertex colours are saved, and an address that fails is named", SMALL, async (page) => {
  await page.goto(new URL("/?model=nowhere.laz", page.url()).href);
  await shows(page, "#message", "Could not open nowhere.laz: the server answered 404");
  await openWithWidget(page, file("painted.obj", "v 0 0 0 1 0 0\nv 1 0 0 0 1 0\nv 0 1 0 0 0 1\nf 1 2 3\n"));
  await choose(page, "Label a scan");
  await open(page, file("saved.ply", await downloadBy(page, "Save PLY")));
  assert.deepEqual((await contents(page)).colors, [255, 0, 0, 0, 255, 0, 0, 0, 255]);
});
