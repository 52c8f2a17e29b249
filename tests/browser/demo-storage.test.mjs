// The demo loses no work: across models, tabs, reloads and releases, with a full storage, and in a saved STL.

import assert from "node:assert/strict";
import { needsData } from "../../scripts/lib/data.mjs";
import { pageTest } from "../support/browser.mjs";
import {
  addGroup,
  CUBE,
  choose,
  clickModel,
  DEMO,
  dataFile,
  downloadBy,
  file,
  names,
  objFile,
  open,
  press,
  restore,
  secondTab,
  shows,
  valuesOf,
} from "../support/demo.mjs";
import { arc, turned } from "../support/solids.mjs";

const SMALL = { ...DEMO, viewport: { width: 760, height: 420 } };
const WITH_DATA = { ...SMALL, ...needsData };

const lists = (page, expected) =>
  page.waitForFunction(
    (expected) => String([...document.querySelectorAll("#groups [type=text]")].map(({ value }) => value)) === expected,
    String(expected),
  );
const nameField = (page, place) => page.locator("#groups [type=text]").nth(place);
const remove = (page, place) => page.locator("#groups .delete").nth(place).click();

async function reopen(page, model) {
  await page.reload();
  await open(page, model);
  await choose(page, "Groups");
  return names(page);
}

const fillStorage = (page) =>
  page.evaluate(() => {
    let filler = "";
    for (let size = 1 << 23; size >= 1; size >>= 1) {
      try {
        localStorage.setItem("filler", filler + "x".repeat(size));
        filler += "x".repeat(size);
      } catch {}
    }
  });

/** Stores a group as release aaec086 did, and returns what that would also have saved as a file. */
async function storeAsReleased(page, name, triangles, fingerprint) {
  const groups = [{ name: "Old", color: "#f5b301", set: [{ object: 0, triangles: [0, 5] }] }];
  const saved = { version: 1, model: { name, triangles, fingerprint }, groups };
  const key = `raypick groups ${fingerprint} ${triangles.length} ${triangles.reduce((sum, count) => sum + count)}`;
  await page.evaluate((entry) => localStorage.setItem(...entry), [key, JSON.stringify(saved)]);
  return saved;
}

function withFacetsSwapped({ name, buffer }, first) {
  const [a, b, c] = [0, 1, 2].map((step) => 84 + 50 * (first + step));
  const pieces = [[0, a], [b, c], [a, b], [c]].map((range) => buffer.subarray(...range));
  return file(name, Buffer.concat(pieces));
}

pageTest("a model that differs anywhere is another model", WITH_DATA, async (page) => {
  const part = dataFile("faces/featuretype.stl");
  const nudged = file(part.name, part.buffer);
  nudged.buffer[nudged.buffer.length - 6] ^= 1;
  await open(page, part);
  await addGroup(page, "Mine");
  const saved = JSON.parse(await downloadBy(page, "Save JSON"));
  assert.equal(saved.model.fingerprint, "99272a425b6dd618", "stored groups are found by it");
  for (const other of [withFacetsSwapped(part, 0), nudged]) {
    await open(page, other);
    assert.deepEqual(await names(page), []);
  }
  await restore(page, saved);
  await shows(page, "dialog", "another model");
  await press(page, "Cancel");
  await open(page, { ...part, name: "renamed.stl" });
  assert.deepEqual(await names(page), ["Mine"]);
});

pageTest("groups that release aaec086 stored or saved come back whole", WITH_DATA, async (page) => {
  const part = dataFile("faces/featuretype.stl");
  const swapped = withFacetsSwapped(part, 0);
  const saved = await storeAsReleased(page, part.name, [3344], "34727.272 5204.7323");
  await choose(page, "Groups");
  // That release's key fits the copy too, which must not take the groups from the original.
  await open(page, { ...swapped, name: "copy.stl" });
  await shows(page, "#message", "made on featuretype.stl");
  await remove(page, 0);
  await fillStorage(page);
  await open(page, part);
  assert.deepEqual(JSON.parse(await downloadBy(page, "Save JSON")).groups, saved.groups);
  await shows(page, "#kept", "are kept");
  await page.evaluate(() => localStorage.removeItem("filler"));
  assert.deepEqual(await reopen(page, part), ["Old"]);
  await remove(page, 0);
  assert.deepEqual(await reopen(page, part), []);
  await restore(page, saved);
  await lists(page, ["Old"]);

  for (const [name, triangles, fingerprint] of [
    ["prusa-helper-volumes.3mf", [60], "8328.0000 263038.45"],
    ["bambu-helper-volumes.3mf", [12, 12, 12, 12, 12], "8328.0000 76599.167"],
  ]) {
    await storeAsReleased(page, name, triangles, fingerprint);
    await open(page, dataFile(`cases/${name}`));
    assert.deepEqual(await names(page), ["Old"], name);
  }
});

pageTest("with a full storage, no tab drops a group or says that it is kept", SMALL, async (page) => {
  await open(page, CUBE);
  await addGroup(page, "A");
  await addGroup(page, "B");
  const tab = await secondTab(page, CUBE);
  await fillStorage(page);
  const long = "C".repeat(300);
  await addGroup(page, long);
  await shows(page, "#kept", "cannot keep");
  await remove(tab, 0);
  await lists(page, ["B", long]);
  await shows(page, "#kept", "cannot keep");

  await tab.evaluate(() => localStorage.removeItem("filler"));
  await shows(page, "#kept", "are kept");
  await lists(tab, ["B", long]);
  await tab.evaluate(() => localStorage.clear());
  await tab.waitForFunction(() => localStorage.length === 1);
  await tab.close();
  assert.deepEqual(await reopen(page, CUBE), ["B", long]);
});

pageTest("Undo, a restore and a write at the same instant leave another tab's work alone", SMALL, async (page) => {
  await open(page, CUBE);
  await addGroup(page, "Mine");
  await clickModel(page);
  const tab = await secondTab(page, CUBE);
  const outdated = await tab.evaluate(() => Object.entries(localStorage)[0]);
  await addGroup(tab, "Theirs");
  await lists(page, ["Mine", "Theirs"]);
  await press(page, "Undo");
  assert.deepEqual([await names(page), await page.textContent("#selection-summary")], [["Mine", "Theirs"], ""]);
  await press(page, "Undo");
  await lists(tab, ["Theirs"]);

  await tab.evaluate((entry) => localStorage.setItem(...entry), outdated);
  await lists(page, ["Theirs", "Mine"]);
  await tab.waitForFunction((key) => localStorage.getItem(key).includes("Theirs"), outdated[0]);

  await restore(page, JSON.parse(outdated[1]));
  await shows(page, "dialog", "2 groups already");
  await addGroup(tab, "Late");
  await lists(page, ["Theirs", "Mine", "Late"]);
  await press(page, "Replace mine");
  await lists(tab, ["Late", "Mine"]);
});

pageTest("a name and a colour are kept as they are entered, and a name is one step to undo", SMALL, async (page) => {
  await open(page, CUBE);
  await addGroup(page, "Front");
  await nameField(page, 0).press("End");
  await page.keyboard.type(" of it");
  assert.deepEqual(await reopen(page, CUBE), ["Front of it"]);
  await nameField(page, 0).press("End");
  await page.keyboard.type(" all");
  await press(page, "Undo");
  assert.deepEqual([await names(page), await page.isDisabled("#undo")], [["Front of it"], true]);
  await nameField(page, 0).fill("F");
  await page.keyboard.press("Backspace");
  await page.locator("#groups [type=color]").fill("#123456");
  assert.deepEqual([await reopen(page, CUBE), await valuesOf(page, "color")], [["Front of it"], ["#123456"]]);
});

pageTest("an entry that cannot be read is left as it is, and the page says so", SMALL, async (page) => {
  await open(page, CUBE);
  await addGroup(page, "Front");
  await page.evaluate(() => localStorage.setItem(localStorage.key(0), '{"version":2}'));
  await addGroup(page, "More");
  await shows(page, "#kept", "cannot keep");
  assert.deepEqual(await names(page), ["Front", "More"]);
  assert.deepEqual(await page.evaluate(() => Object.values(localStorage)), ['{"version":2}']);
});

pageTest("a saved STL keeps far coordinates, and is binary where that does", SMALL, async (page) => {
  await choose(page, "Object");
  for (const [x, y, width, height, isText] of [
    [500000.1, 5400000.1, 0.2, 0.1, true],
    [-500000.1, 5400000.1, 8000, 4000, true],
    [0.1, 0.1, 0.2, 0.1, false],
  ]) {
    const corners = [
      [x, y, 300],
      [x + width, y, 300],
      [x, y + height, 300],
    ];
    await open(page, objFile("site.obj", [corners]));
    await clickModel(page, -30, 15);
    const stl = await downloadBy(page, "Save STL");
    assert.equal(await page.isVisible("#message"), isText);
    const numbers = isText
      ? [...String(stl).matchAll(/vertex (.*)/g)].flatMap(([, xyz]) => xyz.split(" ").map(Number))
      : corners.flat().map((_, at) => stl.readFloatLE(96 + 4 * at));
    assert.ok(corners.flat().every((value, at) => Math.abs(value - numbers[at]) < 1e-6));
    await open(page, file("saved.stl", stl));
    for (const name of ["View", "Y", "Details"]) await choose(page, name);
    await clickModel(page, -30, 15);
    await shows(page, "#selection-summary", `area ${Number(((width * height) / 2).toPrecision(4))}`);
  }
});

pageTest("part of a cylinder is a fillet or a round, and only a whole one is a hole", SMALL, async (page) => {
  const strip = (points) =>
    points.slice(1).flatMap(([x, z], at) => {
      const [u, w] = points[at];
      return [
        [
          [u, 0, w],
          [x, 0, z],
          [x, 9, z],
        ],
        [
          [u, 0, w],
          [x, 9, z],
          [u, 9, w],
        ],
      ];
    });
  await choose(page, "Face");
  for (const [triangles, words] of [
    [strip(arc([0, 0], 3.175, 180, 270, 8)), /^Fillet, R 3\.1[78]/],
    [strip(arc([0, 0], 2, 90, 0, 8)), /^Round, R 2\.00/],
    [
      turned(
        [
          [2, 9],
          [2, 0],
        ],
        24,
      ),
      /^Hole, ⌀ 4\.00/,
    ],
  ]) {
    await open(page, objFile("sheet.obj", triangles));
    await clickModel(page);
    assert.match(await page.textContent("#headline"), words);
  }
});
