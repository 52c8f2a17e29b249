// The demo as a CAD viewer: its look, measurements, hole table and section.

import assert from "node:assert/strict";
import { needsData } from "../../scripts/lib/data.mjs";
import { assertNear, pageTest, read } from "../support/browser.mjs";
import {
  CUBE,
  census,
  choose,
  clickAt,
  DEMO,
  dataFile,
  downloadBy,
  file,
  hitField,
  objFile,
  onModel,
  open,
  openWithWidget,
  press,
  shows,
} from "../support/demo.mjs";
import { cube } from "../support/meshes.mjs";
import { box, turned } from "../support/solids.mjs";
import { modelXml, objectXml, packed, threeMf } from "../support/three-mf.mjs";

const SMALL = { ...DEMO, viewport: { width: 900, height: 520 } };

const pairs = (...numbers) => numbers.flatMap((number, at) => (at % 2 ? [] : [[number, numbers[at + 1]]]));
const moved = (triangles, by) => triangles.map((corners) => corners.map(([x, y, z]) => [x + by, y, z]));
const WASHER = turned(pairs(5, 0, 12, 0, 12, 6, 5, 6, 5, 0), 48);
const CUP = turned(pairs(0, 0, 12, 0, 12, 6, 4, 6, 4, 2, 0, 2), 48);
const WASHERS = objFile("washers.obj", [...WASHER, ...moved(WASHER, 28.575)]);
/** Its corners are 10 from the z axis, and the first is on the x axis. */
const HEXAGON = turned(pairs(0, 0, 10, 0, 10, 8, 0, 8), 6);
const FLAT = 5 * Math.sqrt(3);

function inInches(name, parts) {
  const objects = Object.entries(parts).map(([part, triangles], at) => {
    const positions = triangles.flat(2);
    const indices = Array.from({ length: positions.length / 3 }, (_, vertex) => vertex);
    return objectXml(at + 1, { positions, indices }, `name='${part}'`);
  });
  const items = objects.map((_, at) => `<item objectid="${at + 1}"/>`);
  return file(name, packed(modelXml(objects.join(""), items.join(""), 'unit="inch"')));
}

async function start(page, model, tool) {
  await openWithWidget(page, model);
  await choose(page, "Inspect a part");
  await choose(page, "View");
  await choose(page, "Z");
  await choose(page, "Details");
  await choose(page, tool);
}

/** Clicks the points, and returns the figures of the latest measurement. */
async function measure(page, ...points) {
  await clickAt(page, ...points);
  const cells = await page.locator("#measurements li").first().locator("dt, dd").allTextContents();
  return Object.fromEntries(pairs(...cells));
}

async function labels(page) {
  await page.mouse.move(0, 0);
  await census(page);
  return read(page, () => [...document.querySelectorAll("canvas + span > span")].map((label) => label.textContent));
}

pageTest("holes are measured by centre, rim or bore, and Remove, Clear and Undo apply", SMALL, async (page) => {
  await start(page, WASHERS, "Measure");
  const apart = { "Centre distance": "28.575", Nearest: "18.575" };
  assert.deepEqual(await measure(page, [0, 0, 6], [28.575, 0, 6]), { "Centre distance": "28.575" });
  assert.deepEqual(await measure(page, [0, -5, 6], [28.575, 5, 6]), apart);
  await shows(page, "#readout", /Centre distance 28.575\s+Nearest 18.575/);
  await choose(page, "Faces");
  assert.deepEqual(await measure(page, [-3, 4, 5], [25.575, 4, 5]), { ...apart, Angle: "0°, parallel" });
  assert.equal((await measure(page, [-3, 4, 5], [7.2, -9.6, 3]))["Centre distance"], "0.00");
  await choose(page, "Anything");
  assert.equal((await measure(page, [0, -12, 6], [0, -12, 6])).Diameter, "⌀ 24.00");
  const all = await labels(page);
  assert.match(String(all), /^(28.575,){3}(6\.9\d+|7\.00),⌀ 24.00$/);

  await clickAt(page, [0, 0, 6]);
  await shows(page, "#headline", "Centre of ⌀");
  await press(page, "Undo");
  await choose(page, "Face");
  await clickAt(page, [0, -9, 6]);
  assert.deepEqual(await labels(page), all);
  await page.getByRole("button", { name: "Remove" }).first().dblclick();
  assert.deepEqual(await labels(page), all.slice(0, 4));
  await press(page, "Clear");
  assert.deepEqual([await labels(page), await page.locator("#measurements li").count()], [[], 0]);
  await press(page, "Undo");
  await press(page, "Undo");
  assert.deepEqual(await labels(page), all);
  await open(page, CUBE);
  assert.deepEqual(await labels(page), []);
});

pageTest("angles may be obtuse, and figures have the file's unit and no exponent", SMALL, async (page) => {
  await start(page, inInches("nut.3mf", { Nut: HEXAGON }), "Measure");
  const [front, side, top, corner] = [
    [0, -FLAT, 4],
    [7.5, -FLAT / 2, 4],
    [1, 1, 8],
    [10, 0, 8],
  ];
  const touching = { Angle: "120°", Nearest: "0.00 in" };
  assert.deepEqual(await measure(page, front, side), { ...touching, "Between normals": "60°" });
  assert.deepEqual(await measure(page, front.with(2, 8), side.with(2, 8)), touching);
  assert.deepEqual(await measure(page, front, top), { ...touching, Angle: "90°" });
  assert.deepEqual(await measure(page, front.with(2, 0), top), { Distance: "8.00 in", Angle: "0°, parallel" });
  assert.deepEqual(await measure(page, corner, front), { Perpendicular: "8.6603 in", Nearest: "10.00 in" });
  assert.deepEqual(await measure(page, corner, top), { Distance: "0.00 in" });
  assert.deepEqual(await measure(page, corner, [5, -FLAT, 0]), {
    Distance: "12.806 in",
    "Δx, Δy, Δz": "5.00, 8.6603, 8.00 in",
  });

  await open(page, file("mm.3mf", threeMf(cube())));
  assert.deepEqual(await measure(page, [1, -1, 1], [1, -1, -1]), { Distance: "2.00 mm" });
  assert.equal(await page.isVisible("#message"), false);

  await open(page, objFile("speck.obj", box([0, 0, 0], [4.89e-7, 4.89e-7, 4.89e-7])));
  assert.deepEqual(await measure(page, [0, 0, 4.89e-7], [4.89e-7, 0, 4.89e-7]), { Distance: "0.000000489" });
  await choose(page, "Triangle");
  await clickAt(page, [2e-7, 0, 2e-7]);
  assert.doesNotMatch(await page.textContent("body"), /\de[-+]\d/);
});

pageTest("a length along the surface goes round an edge, and is listed, drawn and undone", SMALL, async (page) => {
  await start(page, objFile("block.obj", box([0, 0, 0], [10, 10, 10])), "Measure");
  await choose(page, "Along the surface");
  await clickAt(page, [5, 0, 6], [5, 3, 10]);
  await shows(page, "#headline", "Along the surface");
  const figures = await measure(page);
  assertNear([figures["Along the surface"], figures.Straight].map(Number), [7, 5], 0.15);
  assert.deepEqual(await labels(page), [figures["Along the surface"]]);
  await press(page, "Undo");
  assert.deepEqual([await labels(page), await page.locator("#measurements li").count()], [[], 0]);
});

pageTest("the hole table counts holes, lights a row's, and saves names as text", SMALL, async (page) => {
  const parts = { '=SUM(1,"2")': [...WASHER, ...moved(WASHER, 30), ...moved(CUP, 60)], "1-2": moved(CUP, 90) };
  await open(page, inInches("set.3mf", { ...parts, Größe: moved(WASHER, 120) }));
  await choose(page, "Holes");
  await shows(page, "#holes-summary", "5 holes");
  assert.deepEqual(String(await downloadBy(page, "Save CSV")).split("\r\n"), [
    "\ufeffPart,Diameter (in),Depth (in),Type,Count",
    `"'=SUM(1,""2"")",8.00,4.00,Blind,1`,
    `"'=SUM(1,""2"")",10.00,6.00,Through,2`,
    `"'1-2",8.00,4.00,Blind,1`,
    `"Größe",10.00,6.00,Through,1`,
    "",
  ]);
  const row = page.locator("#holes tr", { hasText: /Through2/ });
  await row.click();
  await shows(page, "#selection-summary", "192 triangles, area 376.7 in²");
  assert.ok((await census(page)).red > 50);
  await row.getByRole("button", { pressed: true }).press("Enter");
  assert.equal((await census(page)).red, 0);

  // A quarter of each wall is drawn out to a point.
  const tip = (corner) => {
    const [x, y, z] = corner;
    const radius = Math.hypot(x, y);
    return radius < 6 && x > 0 && y > 0 ? [x, y].map((part) => (part * radius) / Math.max(x, y)).concat(z) : corner;
  };
  const [through, blind] = [WASHER, CUP].map((solid) => solid.map((corners) => corners.map(tip)));
  await open(page, objFile("teardrops.obj", [...through, ...moved(blind, 30)]));
  await choose(page, "Holes");
  await shows(page, "#holes tbody", /^8.004.00Blind, part-round110.006.00Through, part-round1$/);
  await open(page, CUBE);
  await shows(page, "#holes-summary", "no round holes");
});

pageTest("the section flips, and goes on a picked plane or through a picked hole", SMALL, async (page) => {
  await start(page, objFile("nut.obj", [...HEXAGON, ...moved(WASHER, 30)]), "Face");
  await choose(page, "View");
  await press(page, "On the picked face");
  await shows(page, "#message", "First pick a flat");
  const heightAt = (x, y) => page.evaluate((point) => widget.locate(point).visible, [x, y, 6]);
  await page.fill("#section", "0.5");
  await shows(page, "#section-place", "at 4.00");
  await clickAt(page, [0, 0, 4]);
  assert.deepEqual([await hitField(page, "Triangle"), await heightAt(30, -9)], ["none, the section's cut", false]);
  await page.getByLabel("Flip").check();
  assert.equal(await heightAt(30, -9), true);
  await press(page, "No section");

  // The plane of the hexagon's front runs on through the washer.
  await clickAt(page, [0, -FLAT, 4]);
  await press(page, "On the picked face");
  assert.deepEqual([await heightAt(30, -8.6), await heightAt(30, -8.7)], [true, false]);
  await clickAt(page, [2, -FLAT, 3]);
  assert.equal(await hitField(page, "Normal"), "0, -1, 0 (front)");
  await page.getByLabel("Flip").check();
  assert.deepEqual([await heightAt(30, -8.6), await heightAt(30, -8.7)], [false, true]);
  await press(page, "No section");

  await clickAt(page, [27, 4, 5]);
  await press(page, "On the picked face");
  await clickAt(page, [38, 0, 3]);
  assertNear((await hitField(page, "Point")).split(", ").map(Number)[1], 0, 1e-3);
  assert.equal(await hitField(page, "Triangle"), "none, the section's cut");
});

pageTest("the edge and body tools name what they take, and a group keeps its edges", SMALL, async (page) => {
  await start(page, WASHERS, "Body");
  await clickAt(page, [0, -9, 6]);
  await shows(page, "#headline", "Body, volume 2236.7");
  await choose(page, "Edge");
  await clickAt(page, [0, -12, 6], [0, -5, 6]);
  await shows(page, "#headline", "Circle, ⌀ 10.00");
  await press(page, "Undo");
  await shows(page, "#selection-summary", "1 edge, length 75.398");
  await choose(page, "Groups");
  await press(page, "Add group");
  await page.reload();
  await open(page, WASHERS);
  await choose(page, "Groups");
  await shows(page, "#groups li", "length 75.398");
});

const PHONE = { ...needsData, path: "/", viewport: { width: 360, height: 700 }, hasTouch: true, isMobile: true };
pageTest("a CAD part opens with its edges and is measured by touch; a scan waits for none", PHONE, async (page) => {
  const look = () => page.locator("#edges :checked").inputValue();
  await start(page, dataFile("cases/two-holes.stl"), "Measure");
  assert.equal(await look(), "faces");
  for (const x of [10, 40]) await page.touchscreen.tap(...(await onModel(page, [x, 10, 4])));
  await shows(page, "#headline", "Centre distance 30.00");
  await open(page, dataFile("faces/featuretype.stl"));
  await choose(page, "Holes");
  // Its counterbores are 7/16 inch, which lies midway between two figures.
  await shows(page, "#holes tr", /^11\.11[23]6\.35Blind8$/);
  await open(page, dataFile("scans/hand.ply"));
  for (const name of ["Inspect a part", "Holes"]) await choose(page, name);
  assert.deepEqual([await look(), await page.isVisible("#find-holes")], ["off", true]);
});
