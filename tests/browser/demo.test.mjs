// The demo and the minimal page, used as a visitor would.

import assert from "node:assert/strict";
import { needsData } from "../../scripts/lib/data.mjs";
import { assertNear, pageTest } from "../support/browser.mjs";
import { drag } from "../support/browser-input.mjs";
import {
  CUBE,
  census,
  choose,
  clickAt,
  clickModel,
  DEMO,
  dataFile,
  downloadBy,
  exposeWidget,
  file,
  hitField,
  onCanvas,
  open,
  openWithWidget,
  press,
  shows,
} from "../support/demo.mjs";
import { plateWithHole } from "../support/files.mjs";
import { cube } from "../support/meshes.mjs";
import { threeMf } from "../support/three-mf.mjs";

pageTest("the minimal page turns magenta on a hit and blue on a miss", { path: "/minimal" }, async (page) => {
  await page.locator("canvas").waitFor();
  const { blue } = await census(page);
  assert.ok(blue > 10_000);
  await page.mouse.click(...(await onCanvas(page, -50, 50)));
  assert.equal((await census(page)).magenta, blue);
  await page.mouse.click(...(await onCanvas(page, 100, -100)));
  assert.equal((await census(page)).blue, blue);
});

pageTest("the demo's tools, switches, section and undo act on the model", DEMO, async (page) => {
  await open(page, CUBE);
  const reach = (await page.locator("canvas").boundingBox()).height / 2 - 2;
  const around = async () => [await onCanvas(page, -230, -reach), await onCanvas(page, 230, reach)];
  await choose(page, "Box");
  await drag(page, await around());
  await shows(page, "#selection-summary", "6 triangles, area 12");
  await page.getByLabel("Through").check();
  await drag(page, await around());
  await shows(page, "#selection-summary", "12 triangles, area 24");
  await choose(page, "Surface");
  await choose(page, "Remove");
  await clickModel(page, -40, 30);
  await shows(page, "#selection-summary", "10 triangles");
  assert.equal(await hitField(page, "Normal"), "0, 0, 1 (front)");
  await page.keyboard.press("Control+z");
  await shows(page, "#selection-summary", "12 triangles");

  await choose(page, "View");
  await page.fill("#section", "0.3");
  await shows(page, "#selection-summary", "area 24, counting what is cut off");
  await page.fill("#section", "1");
  await press(page, "Undo");
  await press(page, "Undo");
  assert.deepEqual([await page.isDisabled("#undo"), (await census(page)).red], [true, 0]);

  await choose(page, "Off");
  const plain = await census(page);
  await choose(page, "Creases");
  const creased = await census(page);
  await choose(page, "All");
  assert.equal(new Set([plain.light, creased.light, (await census(page)).light]).size, 3);
  await choose(page, "Off");
  await page.fill("#section", "0.3");
  const filled = await census(page);
  assert.ok(filled.drawn < plain.drawn * 0.8);
  await page.getByLabel("Fill the cut").uncheck();
  assert.notEqual((await census(page)).light, filled.light);
  await page.fill("#section", "1");
  assert.deepEqual(await census(page), plain);
  await choose(page, "Orthographic");
  assert.notEqual((await census(page)).drawn, plain.drawn);

  await choose(page, "Z");
  await choose(page, "Triangle");
  await clickModel(page, 0, -110);
  assert.equal(await hitField(page, "Normal"), "0, 0, 1 (front)");
});

pageTest("the panel names the red triangle after Undo and Clear, and Fit view fits the model", DEMO, async (page) => {
  await open(page, CUBE);
  await choose(page, "Triangle");
  const plain = await census(page);
  await clickModel(page, -40, 30);
  await page.mouse.move(0, 0);
  const [first, painted] = [await hitField(page, "Triangle"), await census(page)];
  assert.equal(await hitField(page, "Object"), "0");
  assert.match(await hitField(page, "Pick time"), /^[\d.]+ ms$/);
  await clickModel(page, -40, 31);
  await clickModel(page, 90, 30);
  assert.notEqual(await hitField(page, "Triangle"), first);
  await press(page, "Undo");
  assert.equal(await hitField(page, "Triangle"), first);
  assert.ok(Math.abs((await census(page)).red - painted.red) < 50);
  await press(page, "Zoom to it");
  assert.notEqual((await census(page)).drawn, plain.drawn);
  await press(page, "Fit view");
  assert.ok(Math.abs((await census(page)).drawn - plain.drawn) < 20);
  await press(page, "Clear");
  assert.deepEqual([await page.textContent("#hit"), await page.textContent("#headline")], ["", "Click a triangle."]);
  await press(page, "Undo");
  await press(page, "Undo");
  assert.equal(await page.isDisabled("#undo"), true, "the same click twice is one step");
});

pageTest("the face tool names a hole and a plane, and a selection is saved as STL", DEMO, async (page) => {
  await open(page, file("plate.obj", plateWithHole()));
  await choose(page, "Face");
  await clickModel(page, -20, 9);
  await shows(page, "#readout", "Hole, ⌀ 5.00");
  await clickModel(page, -70, 0);
  await shows(page, "#readout", "Plane, area 380.5");

  await open(page, file("saved.stl", await downloadBy(page, "Save STL")));
  await shows(page, "#model-summary", "64 triangles");
  await shows(page, "#readout", "Click a flat");
});

const state = (page) =>
  page.evaluate(() =>
    ["jobs", "tools", "panels", "edges", "up", "orbits"]
      .map((id) => document.querySelector(`#${id} :checked`).value)
      .join(" "),
  );

pageTest(
  "each job has a sample, which a reload keeps; the visitor's own model stays in every job",
  DEMO,
  async (page) => {
    for (const [job, sample, expected] of [
      ["Inspect a part", "Pipe elbow", "inspect face details faces y turntable"],
      ["Explore an assembly", "Gear motor", "explore part parts faces y turntable"],
      ["Label a scan", "Dental arch", "label segment labels off y free"],
    ]) {
      await choose(page, job);
      await shows(page, "#model-summary", sample);
      assert.equal(await state(page), expected);
      assert.ok((await census(page)).drawn > 30_000, "it fills the view");
    }
    await page.reload();
    await shows(page, "#model-summary", "Dental arch");
    await open(page, CUBE);
    await shows(page, "#facts", /2.00 × 2.00 × 2.00Area24Volume8$/);
    for (const job of ["Label a scan", "Explore an assembly"]) await choose(page, job);
    assert.deepEqual(
      [await page.textContent("#parts .name"), await page.evaluate(() => location.hash)],
      ["cube.obj", ""],
    );
    await page.click("#menu");
    await press(page, "Pipe elbow");
    await shows(page, "#model-summary", "Pipe elbow");
    assert.deepEqual(
      [await state(page), await page.isVisible("nav")],
      ["inspect face details faces y turntable", false],
    );
  },
);

pageTest("a click labels one tooth of the sample scan, and Next goes on to another label", DEMO, async (page) => {
  await exposeWidget(page);
  await choose(page, "Label a scan");
  await shows(page, "#model-summary", "Dental arch");
  // The two middle incisors, which touch at x = 0, are 6.6 wide and stand 8.6 high.
  for (const [label, side] of [
    [1, -1],
    [2, 1],
  ]) {
    await clickAt(page, [3.3 * side, 5, 1.9]);
    await shows(page, `[data-label="${label}"] output`, /^[1-9]/);
    const corners = await page.evaluate((label) => [...widget.scene.corners(widget.scene.labels.get(label))], label);
    const [across, heights] = [0, 1].map((axis) => corners.filter((_, at) => at % 3 === axis));
    assertNear(
      [Math.min, Math.max].map((end) => end(...across.map((x) => x * side))),
      [0, 6.8],
      1,
    );
    assertNear(
      [Math.min, Math.max].map((end) => end(...heights)),
      [1, 8.6],
      1.2,
    );
    await press(page, "Next label");
  }
});

pageTest("each file has its own up, whatever was open before", DEMO, async (page) => {
  const upOf = async (model) => {
    await openWithWidget(page, model);
    return page.evaluate(() => widget.camera.up);
  };
  assert.deepEqual(await upOf(file("cube.3mf", threeMf(cube()))), [0, 0, 1]);
  assert.deepEqual(await upOf(CUBE), [0, 1, 0]);
  await choose(page, "View");
  await choose(page, "Z");
  assert.deepEqual(await upOf(file("plate.obj", plateWithHole())), [0, 1, 0]);
});

pageTest(
  "a real file opens in the job that fits it, with its tool and look",
  { ...DEMO, ...needsData },
  async (page) => {
    for (const [path, expected] of [
      ["cad/nist-ctc-01.stl", "inspect face details faces z turntable"],
      ["scans/chair.ply", "label segment labels off y free"],
      ["looks/3mf/cube_gears_prod_req.3mf", "explore part parts faces z turntable"],
      ["models/bench/fandisk.obj", "inspect face details faces y turntable"],
      ["points/simple.laz", "label lasso labels off z turntable"],
      ["cases/three-objects.obj", "explore part parts faces y turntable"],
    ]) {
      await open(page, dataFile(path));
      assert.equal(await state(page), expected, path);
    }
  },
);
