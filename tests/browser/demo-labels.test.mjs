// The demo's labels: made with each tool, kept in the browser, and saved and opened as PLY.

import assert from "node:assert/strict";
import { needsData } from "../../scripts/lib/data.mjs";
import { assertNear, pageTest } from "../support/browser.mjs";
import { drag, holding } from "../support/browser-input.mjs";
import {
  addGroup,
  CUBE,
  census,
  choose,
  clickAt,
  clickModel,
  DEMO,
  dataFile,
  downloadBy,
  file,
  names,
  objFile,
  onCanvas,
  onModel,
  open,
  openWithWidget,
  press,
  secondTab,
  shows,
} from "../support/demo.mjs";
import { BOX_BUFFER, boxesGltf } from "../support/files.mjs";
import { cube } from "../support/meshes.mjs";
import { box } from "../support/solids.mjs";
import { threeMf } from "../support/three-mf.mjs";

const SMALL = { ...DEMO, viewport: { width: 900, height: 520 } };
const [FRONT, TOP, SIDE] = [
  [0.2, 0, 1],
  [0.2, 1, 0],
  [1, 0.2, 0],
];

const row = (page, label) => page.locator(`[data-label="${label}"]`);
const act = (page, label, name) => row(page, label).getByRole("button", { name }).click();
const nameOf = (page, label) => row(page, label).getByLabel("Name", { exact: true });
const has = (page, label, count) => shows(page, `[data-label="${label}"] output`, new RegExp(`^${count} triangle`));
const values = (page) =>
  page.evaluate(() => widget.scene.objects().flatMap(({ id }) => [...widget.scene.labels.array(id)]));
const corners = (page) =>
  page.evaluate(() => [...widget.scene.corners(widget.scene.objects().map(({ id }) => ({ object: id })))]);
const kept = (page) => shows(page, "#labels-kept", "are kept");

async function start(page, model, tool = "Surface") {
  await openWithWidget(page, model);
  await choose(page, "Label a scan");
  await choose(page, tool);
}

async function labelAt(page, label, point) {
  await page.keyboard.press(String(label));
  await clickAt(page, point);
}

async function reloadWithNothingKept(page) {
  await kept(page);
  await page.evaluate(() => new Promise((done) => (indexedDB.deleteDatabase("raypick labels").onsuccess = done)));
  await page.reload();
}

/** Two triangles, with these columns after the coordinates and after the indices. */
function square(name, ofVertices, ofFaces) {
  const declare = (columns) => Object.keys(columns).map((column) => `property ${column}`);
  const rows = (starts, columns) =>
    starts.map((start, at) => [start, ...Object.values(columns).map((column) => column[at])].join(" "));
  const lines = [
    ["ply", "format ascii 1.0", "element vertex 4", "property float x", "property float y", "property float z"],
    declare(ofVertices),
    ["element face 2", "property list uchar int vertex_indices", ...declare(ofFaces), "end_header"],
    rows(["0 0 0", "1 0 0", "1 1 0", "0 1 0"], ofVertices),
    rows(["3 0 1 2", "3 0 2 3"], ofFaces),
  ];
  return file(name, `${lines.flat().join("\r\n")}\r\n`);
}

pageTest("tools label by number keys, with locks, hiding, clearing, undo and redo", SMALL, async (page) => {
  await start(page, CUBE);
  await labelAt(page, 1, FRONT);
  await labelAt(page, 2, TOP);
  await has(page, 0, 8);
  assert.equal(await page.textContent("#selection-summary"), "");
  await act(page, 1, "Lock");
  await page.keyboard.press("3");
  await choose(page, "Lasso");
  await page.getByLabel("Through").check();
  const around = [-1, 1, 1, -1].map((right, at) => onCanvas(page, 200 * right, at < 2 ? -140 : 140));
  await drag(page, await Promise.all(around));
  await Promise.all([has(page, 1, 2), has(page, 3, 10)]);

  await page.keyboard.press("Control+z");
  await has(page, 2, 2);
  await page.keyboard.press("Control+Shift+z");
  await has(page, 3, 10);
  assert.equal(await page.isDisabled("#redo"), true);
  const whole = await census(page);
  await act(page, 3, "Hide");
  assert.ok((await census(page)).drawn < whole.drawn * 0.7);
  await act(page, 3, "Hide");
  await row(page, 3).getByRole("button", { name: "Clear" }).dblclick();
  await has(page, 0, 10);
  await press(page, "Undo");
  await has(page, 3, 10);
  await press(page, "Redo");
  await has(page, 0, 10);

  await page.fill("#label-number", "31");
  await page.fill("#label-name", "Incisor");
  await press(page, "Add label");
  await page.keyboard.type("031");
  await shows(page, "#headline", "Labelling as Incisor");
  await choose(page, "Brush");
  await page.getByLabel("Through").uncheck();
  await drag(page, [await onModel(page, [1, 0.2, 0]), await onModel(page, [1, -0.2, 0])]);
  await has(page, 31, 2);
  await choose(page, "Inspect a part");
  await choose(page, "Triangle");
  await clickAt(page, TOP);
  await shows(page, "#selection-summary", "1 triangle");
  await choose(page, "Label a scan");
  await has(page, 0, 8);
});

pageTest("labels come back after another model and a reload, and two tabs lose none", SMALL, async (page) => {
  await start(page, CUBE);
  await labelAt(page, 1, FRONT);
  await nameOf(page, 1).fill("Front 2");
  await act(page, 1, "Lock");
  const first = await values(page);
  await open(page, objFile("other.obj", box([0, 0, 0], [1, 2, 3])));
  await choose(page, "Label a scan");
  await has(page, 0, 12);
  assert.equal(await nameOf(page, 1).inputValue(), "Label 1");
  await open(page, CUBE);
  await has(page, 1, 2);
  assert.deepEqual([await values(page), await page.isDisabled("#undo")], [first, true]);

  const tab = await secondTab(page, CUBE);
  await openWithWidget(tab, CUBE);
  await choose(tab, "Label a scan");
  await has(tab, 1, 2);
  await choose(tab, "Surface");
  await labelAt(tab, 2, TOP);
  await kept(tab);
  await labelAt(page, 3, SIDE);
  await kept(page);
  await tab.close();
  await page.reload();
  await shows(page, "#message", "Open cube.obj again");
  await open(page, CUBE);
  for (const label of [1, 2, 3]) await has(page, label, 2);
  assert.equal(await nameOf(page, 1).inputValue(), "Front 2");
  assert.equal(await row(page, 1).getByRole("button", { pressed: true }).textContent(), "Lock");
});

pageTest("where the browser cannot keep labels, it says so and asks before they go", SMALL, async (page) => {
  await start(page, CUBE);
  await page.evaluate(() => {
    IDBObjectStore.prototype.put = function () {
      this.transaction.abort();
    };
  });
  await labelAt(page, 1, FRONT);
  await shows(page, "#message", "cannot keep these labels");
  const other = objFile("other.obj", box([0, 0, 0], [1, 2, 3]));
  await page.setInputFiles("#model-files", other);
  await press(page, "Cancel");
  await has(page, 1, 2);
  await page.setInputFiles("#model-files", other);
  const [download] = await Promise.all([page.waitForEvent("download"), page.click('dialog [value="Save PLY"]')]);
  assert.equal(download.suggestedFilename(), "cube.labels.ply");
  await shows(page, "#model-summary", "other.obj");
});

pageTest(
  "a saved PLY has the labels, names and world coordinates of placed and mirrored objects",
  SMALL,
  async (page) => {
    const gltf = JSON.parse(
      boxesGltf(
        [
          { mesh: 0, translation: [500000.1, 0, 0] },
          { mesh: 0, translation: [500003.1, 0, 0], scale: [-1, 1, 1] },
        ],
        `data:application/octet-stream;base64,${Buffer.from(BOX_BUFFER).toString("base64")}`,
      ),
    );
    gltf.scenes = [{ nodes: [0, 1] }];
    await start(page, file("pair.gltf", JSON.stringify(gltf)), "Object");
    await labelAt(page, 7, [500003.1, 0, 0]);
    const name = 'Zähne 🦷 "<b>" \\ end_header';
    await nameOf(page, 7).fill(name);
    await row(page, 7).getByLabel("Colour").fill("#123456");
    const before = await corners(page);
    const ply = await downloadBy(page, "Save PLY");
    assert.match(ply.toString("latin1").split("end_header")[0], /^[ -~\n]*property double x[ -~\n]*ushort label\n$/);

    await reloadWithNothingKept(page);
    await openWithWidget(page, file("pair.labels.ply", ply));
    await has(page, 7, 12);
    assert.deepEqual(await values(page), [...Array(12).fill(0), ...Array(12).fill(7)]);
    assertNear(await corners(page), before, 1e-9);
    assert.deepEqual(
      [await nameOf(page, 7).inputValue(), await row(page, 7).getByLabel("Colour").inputValue()],
      [name, "#123456"],
    );
    assert.deepEqual(await downloadBy(page, "Save PLY"), ply);

    await act(page, 7, "Clear");
    for (const [answer, unlabelled] of [
      ["Use the kept ones", 24],
      ["Use the file's", 12],
    ]) {
      await open(page, file("pair.labels.ply", ply));
      await press(page, answer);
      await has(page, 0, unlabelled);
    }
    await press(page, "Undo");
    await has(page, 0, 24);
  },
);

pageTest("a PLY's labels open by vertex or by face, and its colours and columns are saved", SMALL, async (page) => {
  const [full, none] = [Array(4).fill(255), Array(4).fill(0)];
  const columns = { "uchar red": full, "uchar green": none, "uchar blue": full, "float quality": [0.5, 1, 2, 3] };
  await openWithWidget(page, square("vertices.ply", { ...columns, "int label": [0, 300, 300, 0] }, {}));
  await has(page, 300, 1);
  assert.deepEqual(await values(page), [300, 0]);
  const { magenta } = await census(page);
  assert.ok(magenta > 1000);
  const ply = await downloadBy(page, "Save PLY");

  await reloadWithNothingKept(page);
  await openWithWidget(page, file("saved.ply", ply));
  await has(page, 300, 1);
  assert.equal((await census(page)).magenta, magenta);
  const quality = await page.evaluate(() => [...widget.scene.property(widget.scene.objects()[0].id, "quality").values]);
  assert.deepEqual(quality, columns["float quality"]);

  for (const stray of [-1, 0.5, 70000]) {
    await reloadWithNothingKept(page);
    await openWithWidget(page, square("faces.ply", {}, { "float label": [stray, 4] }));
    await shows(page, "#message", `1 value, such as ${stray}, that cannot be a label`);
    await has(page, 4, 1);
    assert.deepEqual(await values(page), [0, 4]);
  }
});

pageTest("Extend and Trim correct a part just as Shift and Alt do", { ...SMALL, ...needsData }, async (page) => {
  await start(page, dataFile("scans/teddy.ply"), "Segment");
  const labelUnder = ([clientX, clientY], label) =>
    page.waitForFunction(
      ([point, label]) => widget.scene.labels.at(widget.pick(point)) === label,
      [{ clientX, clientY }, label],
    );
  const byKey = (point, key) => holding(page, key, () => page.mouse.click(...point));
  const byButton = (point, key) =>
    choose(page, { Shift: "Extend", Alt: "Trim" }[key]).then(() => page.mouse.click(...point));
  const results = [];
  for (const seed of [byKey, byButton]) {
    assert.equal(await page.getByRole("radio", { name: "Trim" }).isDisabled(), true, "there is no part to trim");
    const middle = await onCanvas(page);
    await clickModel(page);
    await labelUnder(middle, 1);
    const elsewhere = await page.evaluate(() => {
      for (let clientY = 0; clientY < innerHeight; clientY += 4)
        for (let clientX = 0; clientX < innerWidth; clientX += 4) {
          const hits = [-6, 0, 6].map((by) => widget.pick({ clientX: clientX + by, clientY: clientY + by }));
          if (hits.every((hit) => hit && widget.scene.labels.at(hit) === 0)) return [clientX, clientY];
        }
    });
    await seed(elsewhere, "Shift");
    await labelUnder(elsewhere, 1);
    await labelUnder(middle, 1);
    const extended = await values(page);
    await seed(middle, "Alt");
    await labelUnder(middle, 0);
    await labelUnder(elsewhere, 1);
    results.push([extended, await values(page)].map((labels) => labels.join("")));
    await act(page, 1, "Clear");
  }
  assert.ok(results[0].every((labels, step) => labels === results[1][step]));
});

pageTest("groups do not cover labels, and no undo among labels reaches one", SMALL, async (page) => {
  await openWithWidget(page, CUBE);
  await addGroup(page, "Front");
  await clickAt(page, TOP);
  await choose(page, "Label a scan");
  await page.mouse.move(0, 0);
  const { yellow, red } = await census(page);
  assert.deepEqual([yellow, red], [0, 0]);
  await labelAt(page, 2, FRONT);
  await has(page, 2, 2);
  await choose(page, "Measure");
  for (let step = 0; step < 4; step++) await page.keyboard.press("Control+z");
  await has(page, 0, 12);
  await choose(page, "Inspect a part");
  await press(page, "Undo");
  await shows(page, "#selection-summary", "2 triangles");
  assert.deepEqual([await names(page), (await census(page)).yellow > 1000], [["Front"], true]);
});

pageTest("a saved PLY opens the same way up", SMALL, async (page) => {
  await start(page, file("cube.3mf", threeMf(cube())));
  await open(page, file("saved.ply", await downloadBy(page, "Save PLY")));
  assert.deepEqual(await page.evaluate(() => widget.camera.up), [0, 0, 1]);
});
